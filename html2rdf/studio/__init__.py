"""A local web page for writing a pipeline beside the page and the result."""
