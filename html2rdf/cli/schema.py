"""The `html2rdf schema` command, which prints the JSON Schema of a pipeline file."""

import argparse
import json

from html2rdf.cli import DONE
from html2rdf.cli.printing import write_text
from html2rdf.language.schema import pipeline_schema


def define(parser: argparse.ArgumentParser) -> None:
    """Add nothing to the parser, since `html2rdf schema` takes no arguments."""


def run(arguments: argparse.Namespace) -> int:
    """Print the JSON Schema of a pipeline file, and return the exit status."""
    write_text(json.dumps(pipeline_schema(), indent=1) + "\n")
    return DONE
