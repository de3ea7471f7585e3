"""The arguments that several commands share, such as the flags for the options of a run."""

import argparse
import sys
from typing import Any

from html2rdf.options import DECLARATIONS, Options, flag_of, types_of

INPUT_HELP = "a file, a folder, a glob, an archive, a URL, or - for standard input"
"""The help text of the INPUT argument."""
RDF_HELP = "an RDF file in any format that `run` writes, or - for standard input"
"""The help text of an argument that names an RDF file."""


def add_pipeline(parser: argparse.ArgumentParser) -> None:
    """Add the PIPELINE argument and the `--component` flag to a parser."""
    parser.add_argument("pipeline", metavar="PIPELINE", help="a YAML file, or a LinkedPipes export")
    parser.add_argument(
        "--component", metavar="NAME", help="which HTML component of a LinkedPipes export to use"
    )


def add_options(parser: argparse.ArgumentParser, *headings: str) -> None:
    """Add to a parser the flags of the run options that `--help` lists under the given headings.

    With no headings, add the flags of all options.
    """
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


def given_inputs(arguments: argparse.Namespace) -> list[str]:
    """Return the inputs on the command line. With none, piped standard input is the input."""
    inputs: list[str] = arguments.inputs
    if inputs:
        return inputs
    is_piped = sys.stdin is not None and not sys.stdin.isatty()
    if is_piped and not (arguments.urls or arguments.sitemap):
        return ["-"]
    return []


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the run options that the user set on the command line, by name."""
    given = {name: getattr(arguments, name, None) for name in DECLARATIONS}
    return {name: value for name, value in given.items() if value is not None}


def add_example_options(parser: argparse.ArgumentParser) -> None:
    """Add `--example` and `--examples`, which give values that the pages show, to a parser."""
    parser.add_argument(
        "--example",
        metavar="NAME=VALUE",
        action="append",
        help="a value to find a rule for; give one for each field of the same page or record",
    )
    parser.add_argument(
        "--examples",
        metavar="FILE",
        help="a CSV file of such values, with a column `page` and a column for each field",
    )


def given_examples(arguments: argparse.Namespace) -> dict[str, list[str]]:
    """Return the values that `--example NAME=VALUE` gave for each name."""
    examples: dict[str, list[str]] = {}
    for example in arguments.example or ():
        name, _, value = (part.strip() for part in example.partition("="))
        examples.setdefault(name, []).append(value)
    return examples
