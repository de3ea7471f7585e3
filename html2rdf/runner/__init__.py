"""Pages to workers, results in order, problems to the report."""
