"""From a pipeline as written to a checked model."""
