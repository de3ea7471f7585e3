"""What the Python contenders share. Each is run as `SCRIPT JOB INPUT OUTPUT [KEY=VALUE]...`."""

import json
import sys
from pathlib import Path

BASE = "https://site.example/"


def run(*functions, **jobs):
    name, source, output, *words = sys.argv[1:]
    pairs = (word.split("=", 1) for word in words)
    options = {key: _typed(value) for key, value in pairs}
    jobs |= {function.__name__: function for function in functions}
    jobs[name](source if "://" in source else Path(source), output, **options)


def _typed(word):
    return int(word) if word.isdigit() else {"True": True}.get(word, word)


def write_json_lines(values, output):
    with open(output, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def keep_graph(graph, output):
    """A timed run has `-` as its output, and only builds the graph."""
    if output != "-":
        graph.serialize(output, format="nt", encoding="utf-8")
