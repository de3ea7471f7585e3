"""Tools that help to write a pipeline: `explain`, `suggest` and `repair`.

They all run pipelines in the same engine as a normal run does.
"""
