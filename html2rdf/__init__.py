"""Typed, linked RDF from HTML pages."""
