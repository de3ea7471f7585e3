"""The `html2rdf import` command, which turns a LinkedPipes export into a pipeline."""

import argparse

from html2rdf.api import read_pipeline_file
from html2rdf.cli import DONE
from html2rdf.cli.printing import write_text
from html2rdf.language.linkedpipes import export_to_yaml
from html2rdf.language.loading import model_from_yaml


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf import` to its parser."""
    parser.add_argument(
        "export",
        metavar="EXPORT",
        help="a pipeline or a bare configuration, as JSON-LD, TriG or Turtle",
    )
    parser.add_argument(
        "--component", metavar="NAME", help="which HTML component to use: its label, number or IRI"
    )


def run(arguments: argparse.Namespace) -> int:
    """Print a LinkedPipes export as a YAML pipeline, check it, and return the exit status."""
    path = arguments.export
    text = export_to_yaml(read_pipeline_file(path), path, arguments.component)
    # Print before checking, since the error messages point to the lines to fix.
    write_text(text)
    model_from_yaml(text, f"{path} (imported)")
    return DONE
