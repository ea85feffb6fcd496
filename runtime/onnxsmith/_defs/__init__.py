"""Operator schemas and their registry."""
