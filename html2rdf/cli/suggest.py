import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import closing

from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.authoring.suggest import suggest_pipeline
from html2rdf.authoring.suggest.examples import Example
from html2rdf.cli import DONE, PROBLEMS, flags
from html2rdf.cli.printing import print_problems, say, write_text
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.dom.text import normalize
from html2rdf.engine.settings import Settings
from html2rdf.errors import Misfit, Problem, UsageError, quoted
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.runner.pages import each_page, page_iri
from html2rdf.sources import Needs


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="INPUT", nargs="*", help=flags.INPUT_HELP)
    parser.add_argument(
        "--example",
        metavar="NAME=VALUE",
        action="append",
        help="a value to find a rule for; give one for each field of the same record",
    )
    flags.add_options(parser, "input", "network", "web", "browser")


def run(arguments: argparse.Namespace) -> int:
    examples = _examples(arguments.example or [])
    options = Options.checked(flags.options_in(arguments))
    problems: list[Problem] = []
    warnings: list[str] = []

    def parsed(page: Page) -> tuple[Page, Tree]:
        return page, Tree(parse(page), page_iri(page, options.base))

    def readable() -> Iterator[tuple[Page, Tree]]:
        for page in pages:
            if isinstance(page, Problem):
                problems.append(page)
            else:
                yield page

    with closing(
        each_page(flags.inputs_in(arguments), options, parsed, Needs(), warnings)
    ) as pages:
        try:
            write_text(
                suggest_pipeline(
                    readable(), [Example(n, v) for n, vs in examples.items() for v in vs]
                )
            )
        finally:
            print_problems(problems)
            for warning in warnings:
                say(f"warning: {warning}")
    return PROBLEMS if problems else DONE


def _examples(given: Sequence[str]) -> dict[str, list[str]]:
    examples: dict[str, list[str]] = {}
    for example in given:
        name, _, value = (part.strip() for part in example.partition("="))
        if not re.search(r"[^\W_]", name) or not normalize(value):
            raise UsageError(f"--example {quoted(example)} must be NAME=VALUE, such as price=49.90")
        try:
            if ":" in name:
                Settings({OWN_PREFIX: OWN_NAMESPACE}).expand(name)
        except Misfit:
            raise UsageError(
                f"--example {quoted(name)} has an unknown prefix; use a plain name, or schema:name"
            ) from None
        examples.setdefault(name, []).append(value)
    return examples
