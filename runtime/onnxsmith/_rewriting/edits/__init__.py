"""Edits that change a model in place. Each finds out all that can go wrong before it changes anything."""
