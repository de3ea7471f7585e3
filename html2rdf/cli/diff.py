"""The `html2rdf diff` command, which compares the triples of two RDF files."""

import argparse
import sys

from html2rdf.cli import DONE, PROBLEMS, flags
from html2rdf.cli.printing import write_text
from html2rdf.cli.stages import stage_bar
from html2rdf.cli.streams import discard_output
from html2rdf.graphs.comparing import diff


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf diff` to its parser."""
    parser.add_argument("old", metavar="OLD", help=flags.RDF_HELP)
    parser.add_argument("new", metavar="NEW", help="the file to compare with OLD, in any format")
    parser.add_argument(
        "--ignore-generated-names",
        action="store_true",
        help="compare resources that have no `iri` by their values, like blank nodes",
    )


def run(arguments: argparse.Namespace) -> int:
    """Print the difference between the two files, and return the status 1 if there is any."""
    with stage_bar() as progress:
        difference = diff(
            arguments.old,
            arguments.new,
            ignore_generated_names=arguments.ignore_generated_names,
            progress=progress,
        )
    # The status must say that the graphs differ, even if the reader stops early, as `head` does.
    try:
        write_text(f"{difference}\n")
    except BrokenPipeError:
        discard_output(sys.stdout)
    return PROBLEMS if difference else DONE
