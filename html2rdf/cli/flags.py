"""Flags for the options of a run, which several commands share."""

import argparse
import sys
from dataclasses import fields
from typing import Any

from html2rdf.options import Flag, Options, types_of

INPUT_HELP = "a file, a folder, a glob, an archive, a URL, or - for standard input"


def add_pipeline(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="PIPELINE", help="a YAML file, or a LinkedPipes export")
    parser.add_argument(
        "--component", metavar="NAME", help="which HTML component of a LinkedPipes export to use"
    )


def add_options(parser: argparse.ArgumentParser, *groups: str) -> None:
    """Add the flags of some groups of options, or of all."""
    sections: dict[str, Any] = {}
    for option in fields(Options):
        flag: Flag = option.metadata["flag"]
        if groups and flag.group not in groups:
            continue
        if flag.group not in sections:
            sections[flag.group] = parser.add_argument_group(flag.group)
        settings: dict[str, Any] = {"action": "store_true", "help": flag.help}
        if flag.metavar:
            action = "append" if option.default == () else "store"
            settings |= {
                "action": action,
                "metavar": flag.metavar,
                "type": types_of(option.name)[0],
            }
            settings["help"] += f" (default: {option.default})" if option.default else ""
        name = f"--{option.name.replace('_', '-')}"
        sections[flag.group].add_argument(name, default=None, **settings)


def inputs_in(arguments: argparse.Namespace) -> list[str]:
    """With none named, a pipe is the input."""
    is_piped = sys.stdin is not None and not sys.stdin.isatty()
    return arguments.inputs or ["-"] * (is_piped and not (arguments.urls or arguments.sitemap))


def options_in(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {option.name: getattr(arguments, option.name, None) for option in fields(Options)}
    return {name: value for name, value in given.items() if value is not None}
