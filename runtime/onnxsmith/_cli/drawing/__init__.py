"""From a graph to boxes and edges, to their places, to SVG."""
