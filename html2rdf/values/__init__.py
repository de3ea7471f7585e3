"""Readers of typed values. The only importers of locale code."""
