"""`simplify`: one pass over the nodes plans all changes, and only then are they written."""
