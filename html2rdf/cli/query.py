"""The `html2rdf query` command, which prints what a selector matches in pages."""

import argparse
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import print_problems, say, write_text
from html2rdf.compat.pages import RUN_ONLY_HEADINGS, open_trees, selector_function
from html2rdf.compat.queries import element_reader, read_json_values, read_values
from html2rdf.errors import Problem, UsageError, quoted
from html2rdf.formats.json_records import record_json
from html2rdf.formats.triples import escape_controls
from html2rdf.options import DECLARATIONS, Options

_BREAKS = re.compile(r"\r\n|[\t\n\r]")


def define(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `html2rdf query` to its parser."""
    parser.add_argument("selector", metavar="SELECTOR", help="a selector, as in a pipeline")
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=flags.INPUT_HELP)
    extraction = parser.add_mutually_exclusive_group()
    extraction.add_argument(
        "--extract",
        metavar="WHAT",
        action="append",
        help="@text or an attribute; repeat it for several; default: the outer HTML",
    )
    extraction.add_argument("--parse-json", action="store_true", help="read each match as JSON")
    extraction.add_argument(
        "--variable", metavar="NAME", help="read a JavaScript variable in each match"
    )
    parser.add_argument("--first", action="store_true", help="only the first value of each page")
    parser.add_argument("--json", action="store_true", help="print one JSON array, not lines")
    parser.add_argument("--with-page", action="store_true", help="name the page of each value")
    headings = {declaration.heading for declaration in DECLARATIONS.values()}
    flags.add_options(parser, *headings.difference(RUN_ONLY_HEADINGS))


def run(arguments: argparse.Namespace) -> int:
    """Print the values that the selector matches in each page, and return the exit status."""
    problems: list[Problem] = []
    printed = pages = 0
    for label, values in _values_by_page(arguments, problems):
        pages += 1
        for value in islice(values, 1 if arguments.first else None):
            write_text(_format_value(arguments, label, value, is_first=not printed))
            printed += 1
    if arguments.json:
        write_text("\n]\n" if printed else "[]\n")
    print_problems(problems)
    if not pages and not problems:
        raise UsageError("the inputs hold no pages")
    if pages and not printed:
        say(f"warning: {quoted(arguments.selector)} gave no value")
    if not pages:
        return FAILED
    return PROBLEMS if problems else DONE


def _format_value(arguments: argparse.Namespace, label: str, value: Any, *, is_first: bool) -> str:
    """Return the output for one value: a line, or with `--json` the next member of an array."""
    if arguments.json:
        member = {"page": label, "value": value} if arguments.with_page else value
        before = "[" if is_first else ","
        return f"{before}\n{_as_json(member)}"
    line = _as_json(value) if arguments.parse_json or arguments.variable else _as_line(value)
    return f"{_as_line(label)}\t{line}\n" if arguments.with_page else f"{line}\n"


def _values_by_page(
    arguments: argparse.Namespace, problems: list[Problem]
) -> Iterator[tuple[str, Iterator[Any]]]:
    """Yield the label of each readable page with its matched values. Add failures to `problems`."""

    def report(label: str, message: str, raw: str) -> None:
        problems.append(Problem(label, message, None, raw))

    select, names = selector_function(arguments.selector), _split_extracts(arguments.extract or [])
    read = element_reader(names[0] if len(names) == 1 else names)
    options = Options.checked(flags.given_options(arguments))
    with closing(open_trees(flags.given_inputs(arguments), options, [select])) as pages:
        for page in pages:
            if isinstance(page, Problem):
                problems.append(page)
                continue
            label, tree = page
            if arguments.parse_json or arguments.variable:
                yield (
                    label,
                    read_json_values(select(tree), arguments.variable, partial(report, label)),
                )
            else:
                yield label, read_values(select(tree), read, tree, partial(report, label))


def _split_extracts(extracts: list[str]) -> list[str]:
    """Split the values of `--extract` at commas: `["href, title"]` becomes `["href", "title"]`."""
    return [name.strip() for extract in extracts for name in extract.split(",")]


def _as_json(value: Any) -> str:
    """Return a value as compact JSON, with its control characters escaped."""
    return escape_controls(record_json(value))


def _as_line(value: str | dict[str, str | None]) -> str:
    """Return a value as one line of text, with its control characters escaped.

    Tabs and line breaks in a text become spaces. The values of a dictionary are separated by tabs.
    """
    if isinstance(value, dict):
        return "\t".join(_as_line(member or "") for member in value.values())
    return value if value.isprintable() else escape_controls(_BREAKS.sub(" ", value))
