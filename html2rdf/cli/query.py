import argparse
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

from html2rdf.cli import DONE, FAILED, PROBLEMS, flags
from html2rdf.cli.printing import print_problems, say, write_text
from html2rdf.compat.pages import RUN_ONLY_GROUPS, open_trees, selecting
from html2rdf.compat.queries import json_of, reader, values_of
from html2rdf.errors import Problem, UsageError, quoted
from html2rdf.formats.json_records import record_json
from html2rdf.formats.triples import escape_controls
from html2rdf.options import DECLARATIONS, Options

_BREAKS = re.compile(r"\r\n|[\t\n\r]")


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("selector", metavar="SELECTOR", help="a selector, as in a pipeline")
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=flags.INPUT_HELP)
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--extract",
        metavar="WHAT",
        action="append",
        help="@text or an attribute; repeat it for several; default: the outer HTML",
    )
    what.add_argument("--parse-json", action="store_true", help="read each match as JSON")
    what.add_argument("--variable", metavar="NAME", help="read a JavaScript variable in each match")
    parser.add_argument("--first", action="store_true", help="only the first value of each page")
    parser.add_argument("--json", action="store_true", help="print one JSON array, not lines")
    parser.add_argument("--with-page", action="store_true", help="name the page of each value")
    groups = {declaration.heading for declaration in DECLARATIONS.values()}
    flags.add_options(parser, *groups.difference(RUN_ONLY_GROUPS))


def run(arguments: argparse.Namespace) -> int:
    problems: list[Problem] = []
    is_json = arguments.parse_json or arguments.variable
    printed = pages = 0
    for label, values in _values(arguments, problems):
        pages += 1
        for value in islice(values, 1 if arguments.first else None):
            if arguments.json:
                shown = {"page": label, "value": value} if arguments.with_page else value
                write_text(f"{',' if printed else '['}\n{_json(shown)}")
            else:
                line = _json(value) if is_json else _line(value)
                write_text(f"{_line(label)}\t{line}\n" if arguments.with_page else f"{line}\n")
            printed += 1
    if arguments.json:
        write_text("\n]\n" if printed else "[]\n")
    print_problems(problems)
    if not pages and not problems:
        raise UsageError("the inputs hold no pages")
    if pages and not printed:
        say(f"warning: {quoted(arguments.selector)} gave no value")
    return FAILED if not pages else PROBLEMS if problems else DONE


def _values(
    arguments: argparse.Namespace, problems: list[Problem]
) -> Iterator[tuple[str, Iterator[Any]]]:
    def report(label: str, message: str, raw: str) -> None:
        problems.append(Problem(label, message, None, raw))

    select, names = selecting(arguments.selector), _names(arguments.extract or [])
    read = reader(names[0] if len(names) == 1 else names)
    options = Options.checked(flags.options_in(arguments))
    with closing(open_trees(flags.inputs_in(arguments), options, [select])) as pages:
        for page in pages:
            if isinstance(page, Problem):
                problems.append(page)
                continue
            label, tree = page
            if arguments.parse_json or arguments.variable:
                yield label, json_of(select(tree), arguments.variable, partial(report, label))
            else:
                yield label, values_of(select(tree), read, tree, partial(report, label))


def _names(extracts: list[str]) -> list[str]:
    return [name.strip() for extract in extracts for name in extract.split(",")]


def _json(value: Any) -> str:
    return escape_controls(record_json(value))


def _line(value: str | dict[str, str | None]) -> str:
    """One line for each value, and no control codes for a terminal to obey."""
    if isinstance(value, dict):
        return "\t".join(_line(member or "") for member in value.values())
    return value if value.isprintable() else escape_controls(_BREAKS.sub(" ", value))
