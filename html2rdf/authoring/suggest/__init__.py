"""`html2rdf suggest`: proposing a first pipeline from pages, with or without example values."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

from html2rdf.authoring.suggest.given_examples import (
    example_locations,
    examples_from_file,
    examples_from_mapping,
)
from html2rdf.authoring.suggest.pipeline import ParsedPage, suggest_pipeline
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.errors import Html2RdfError, Problem
from html2rdf.options import Location, Options
from html2rdf.page import Page
from html2rdf.runner.pages import each_page, page_iri
from html2rdf.sources import Inputs, Needs

__all__ = ["Suggestion", "suggest"]

_MAX_PROBLEMS_SHOWN = 8


class Suggestion(NamedTuple):
    """The result of `suggest`: a proposed pipeline, with any problems and warnings."""

    text: str
    """The proposed pipeline, as YAML."""
    problems: list[Problem]
    """The problems of the pages that could not be read."""
    warnings: list[str]
    """Messages about the inputs, and about example values that the pipeline does not find."""


def suggest(
    inputs: Inputs = (),
    examples: Mapping[str, object] | None = None,
    *,
    examples_file: Location | None = None,
    **options: Any,
) -> Suggestion:
    """Propose a first pipeline for some pages. Inputs and options are as for `Pipeline.run`.

    `examples` maps each field's name to a value or a list of values. `examples_file` is a CSV file
    with a column `page` and a column for each field. If there are no inputs, the pages that this
    file names are read.
    """
    run_options = Options.checked(options)
    path = os.fspath(examples_file or "")
    all_examples = examples_from_mapping(examples or {})
    if path:
        all_examples += examples_from_file(path, run_options.encoding)
    folder = os.path.dirname(path)
    if not (inputs or run_options.urls or run_options.sitemap):
        inputs = example_locations(all_examples, folder)
    problems: list[Problem] = []
    warnings: list[str] = []

    def parse_page(page: Page) -> ParsedPage:
        return ParsedPage(page, Tree(parse(page), page_iri(page, run_options.base)))

    def readable_pages() -> Iterator[ParsedPage]:
        for page in pages:
            if isinstance(page, Problem):
                problems.append(page)
            else:
                yield page

    with closing(each_page(inputs, run_options, parse_page, Needs(), warnings)) as pages:
        try:
            text = suggest_pipeline(readable_pages(), all_examples, folder, warnings)
        except Html2RdfError as error:
            # A page that could not be read may be the cause, so the message lists those first.
            error.args = ("\n".join([*map(str, problems[:_MAX_PROBLEMS_SHOWN]), str(error)]),)
            raise
    return Suggestion(text, problems, warnings)
