"""Flags for the options of a run, which several commands share."""

import argparse
import sys
from typing import Any

from html2rdf.options import DECLARATIONS, Options, flag_of, types_of

INPUT_HELP = "a file, a folder, a glob, an archive, a URL, or - for standard input"


def add_pipeline(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="PIPELINE", help="a YAML file, or a LinkedPipes export")
    parser.add_argument(
        "--component", metavar="NAME", help="which HTML component of a LinkedPipes export to use"
    )


def add_options(parser: argparse.ArgumentParser, *headings: str) -> None:
    """Add the flags of the run options under some headings of `--help`, or under all."""
    sections: dict[str, Any] = {}
    for name, declaration in DECLARATIONS.items():
        heading = declaration.heading
        if headings and heading not in headings:
            continue
        if heading not in sections:
            sections[heading] = parser.add_argument_group(heading)
        sections[heading].add_argument(flag_of(name), default=None, **_flag_settings(name))


def _flag_settings(name: str) -> dict[str, Any]:
    """Return the keywords with which argparse defines an option's flag."""
    declaration, default = DECLARATIONS[name], getattr(Options, name)
    if not declaration.metavar:
        return {"action": "store_true", "help": declaration.help}
    value_type = types_of(name)[0]
    return {
        "action": "append" if value_type is tuple else "store",
        "metavar": declaration.metavar,
        "type": str if value_type is tuple else value_type,
        "help": f"{declaration.help} (default: {default})" if default else declaration.help,
    }


def inputs_in(arguments: argparse.Namespace) -> list[str]:
    """With none named, a pipe is the input."""
    is_piped = sys.stdin is not None and not sys.stdin.isatty()
    return arguments.inputs or ["-"] * (is_piped and not (arguments.urls or arguments.sitemap))


def options_in(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name, None) for name in DECLARATIONS}
    return {name: value for name, value in given.items() if value is not None}
