"""Walking, renaming and rewriting graphs: the work behind `compose`, `utils` and `inliner`."""
