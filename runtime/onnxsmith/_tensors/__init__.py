"""Conversion between numpy arrays and stored tensors, driven by the table of element types.

Only `layout` can be imported without numpy.
"""
