"""The `html2rdf describe` command, which says what an RDF file holds and what looks wrong in it."""

import argparse
import os
import sys
from contextlib import suppress
from typing import Any

from html2rdf.cli import DONE, flags
from html2rdf.cli.stages import stage_bar
from html2rdf.errors import UsageError
from html2rdf.formats.controls import escape_terminal_codes
from html2rdf.graphs.describing import DESCRIPTION_FORMATS, describe
from html2rdf.runner.sinks.output import open_output

_FORMAT_OF_EXTENSION = {".json": "json", ".ttl": "void", ".html": "html", ".htm": "html"}


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf describe` to its parser."""
    parser.add_argument("file", metavar="FILE", help=flags.RDF_HELP)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write to this file, not to standard output"
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=DESCRIPTION_FORMATS,
        metavar="FORMAT",
        help="text, json, void or html (default: by the extension of -o, or else text)",
    )


def run(arguments: argparse.Namespace) -> int:
    """Write the description, and return the status 0, since findings need not be mistakes."""
    file, output = arguments.file, None if arguments.output == "-" else arguments.output
    with suppress(OSError):
        if output and os.path.samefile(file, output):
            raise UsageError(
                f"{output}: the description would replace the graph; choose another -o"
            )
    extension = os.path.splitext((output or "").lower().removesuffix(".gz"))[1]
    format: Any = arguments.format or _FORMAT_OF_EXTENSION.get(extension, "text")
    with open_output(output or sys.stdout.buffer, may_close=not output) as stream:
        with stage_bar() as progress:
            description = describe(file, progress=progress)
        stream.write(escape_terminal_codes(description.render(format).encode()))
    return DONE
