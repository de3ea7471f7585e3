"""The destinations of a run's results: an output document, or an RDF store."""
