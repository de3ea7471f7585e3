"""Checks that a run makes on its options before it starts, and on its results afterwards."""
