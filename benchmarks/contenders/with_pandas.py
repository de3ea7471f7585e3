"""pandas.read_html, with its quickest parser."""

import job
import pandas


def table(folder, output):
    (frame,) = pandas.read_html(folder / "0.html", attrs={"id": "stations"}, flavor="lxml")
    frame.to_csv(output, index=False, float_format="%.2f")


job.run(table)
