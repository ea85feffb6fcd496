"""Converting a model to another opset, by the steps that the schema states between operator versions."""
