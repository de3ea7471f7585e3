"""A dataset's memory from run to run.

`Recall` stands before the workers and gives the pages that need no work from the last good run.
It asks `Matcher` whether a page has changed, and `Missing` whether one that is absent is gone.
`State` is a sink that files the others. Its changes are one transaction, committed only once the
outputs are in place, so a run that fails or is killed leaves the last good run as it was.
"""
