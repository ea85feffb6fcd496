"""Tools that make one model of another: compose, extract and inline."""
