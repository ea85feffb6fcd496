"""Reading and writing models, and the data files that hold their weights."""
