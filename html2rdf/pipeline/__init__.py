"""From a pipeline as written to a checked model, and from the model to a program."""
