"""The function bodies of operators, as messages."""
