"""Build graphs node by node, each typed and checked as it is added, and models of graphs."""
