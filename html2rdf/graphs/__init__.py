"""Describing, comparing and tabulating RDF files. This package knows nothing of pages."""
