"""The `html2rdf tables` command, which writes a table for each class of an RDF file."""

import argparse

from html2rdf.cli import DONE, flags
from html2rdf.cli.printing import say
from html2rdf.cli.stages import stage_bar
from html2rdf.errors import counted
from html2rdf.graphs.tabulating import TABLE_FORMATS, tables


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf tables` to its parser."""
    parser.add_argument("file", metavar="FILE", help=flags.RDF_HELP)
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", required=True, help="the folder for the tables"
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=TABLE_FORMATS,
        default="parquet",
        metavar="FORMAT",
        help="parquet or csv (default: parquet)",
    )


def run(arguments: argparse.Namespace) -> int:
    """Write the tables, list them on standard error, and return the exit status."""
    with stage_bar() as progress:
        written = tables(
            arguments.file, arguments.output, format=arguments.format, progress=progress
        )
    for table in written:
        columns = counted(1 + len(table.columns), "column")
        say(f"{table.path}: {counted(table.rows, 'row')}, {columns}")
        for warning in table.warnings:
            say(f"warning: {warning}")
    if not written:
        say(f"warning: {arguments.file} has no triples, so no table was written")
    return DONE
