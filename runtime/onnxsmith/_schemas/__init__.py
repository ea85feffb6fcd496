"""Which operators exist, and in which versions."""
