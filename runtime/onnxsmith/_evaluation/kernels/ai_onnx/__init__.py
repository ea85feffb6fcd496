"""The kernels of the default domain."""
