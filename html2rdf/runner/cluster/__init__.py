"""Extracting a run's pages on a Dask cluster. Each worker reads a partition and writes a part."""
