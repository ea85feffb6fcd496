"""The interface through which a runtime offers to run models."""
