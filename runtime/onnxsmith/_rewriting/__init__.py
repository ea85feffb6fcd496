"""Tools that make one model of another: compose, extract, inline and edit."""
