"""What every layer uses: errors, limits, the wire format, the walk over graphs and tensors, and types as text."""
