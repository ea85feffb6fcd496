"""The generator: reads `schema/` into one frozen model, and renders Python from it."""
