"""Linking a model once, and running it on pages. It knows no operation by name."""
