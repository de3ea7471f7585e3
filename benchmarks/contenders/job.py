"""What the Python contenders share. Each is run as `SCRIPT JOB INPUT OUTPUT`."""

import json
import sys
from pathlib import Path

BASE = "https://site.example/"


def run(*jobs):
    name, source, output = sys.argv[1:]
    {job.__name__: job for job in jobs}[name](Path(source), output)


def write_json_lines(values, output):
    with open(output, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def keep_graph(graph, output):
    """A timed run has `-` as its output, and only builds the graph."""
    if output != "-":
        graph.serialize(output, format="nt", encoding="utf-8")
