"""The studio: a local web page for writing a pipeline beside its input page and its result."""
