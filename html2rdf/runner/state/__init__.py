"""The state (`--state`): a folder in which one run of a dataset leaves its results for the next.

`State` is the entry point. It has `Recall` answer for the pages that need no work, and stores the
new results in a `ResultStore`. All of a run's changes to that store are one transaction, which is
committed only once the outputs are in place. So a run that fails or is killed leaves the last good
run as it was.
"""
