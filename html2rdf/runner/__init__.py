"""Running a pipeline on many pages: from the inputs, through workers, to the outputs and a report.

`run.py` is the driver of every run. Start reading there.
"""
