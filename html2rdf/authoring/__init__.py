"""Tools for writing a pipeline. They all run the production engine."""
