"""Proposing whole pipelines from the pages themselves."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

from html2rdf.authoring.suggest.given import examples_in, locations_of, named_examples
from html2rdf.authoring.suggest.pipeline import ParsedPage, suggest_pipeline
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.errors import Html2RdfError, Problem
from html2rdf.options import Location, Options
from html2rdf.page import Page
from html2rdf.runner.pages import each_page, page_iri
from html2rdf.sources import Inputs, Needs

__all__ = ["Suggestion", "suggest"]


class Suggestion(NamedTuple):
    text: str
    """A pipeline in YAML."""
    problems: list[Problem]
    """The pages that could not be read."""
    warnings: list[str]


def suggest(
    inputs: Inputs = (),
    examples: Mapping[str, object] | None = None,
    *,
    examples_file: Location | None = None,
    **options: Any,
) -> Suggestion:
    """A first pipeline for some pages. The inputs and the options are as for `Pipeline.run`.

    `examples` has a value, or a list of them, for each field. `examples_file` is a CSV file with a
    column `page` and one for each field; with no inputs, the pages that it names are read.
    """
    checked, path = Options.checked(options), os.fspath(examples_file or "")
    given = named_examples(examples or {}) + (examples_in(path, checked.encoding) if path else [])
    folder = os.path.dirname(path)
    if not (inputs or checked.urls or checked.sitemap):
        inputs = locations_of(given, folder)
    problems: list[Problem] = []
    warnings: list[str] = []

    def parsed(page: Page) -> ParsedPage:
        return page, Tree(parse(page), page_iri(page, checked.base))

    def readable() -> Iterator[ParsedPage]:
        for page in pages:
            if isinstance(page, Problem):
                problems.append(page)
            else:
                yield page

    with closing(each_page(inputs, checked, parsed, Needs(), warnings)) as pages:
        try:
            text = suggest_pipeline(readable(), given, folder, warnings)
        except Html2RdfError as error:
            # A page that failed may be why.
            error.args = ("\n".join([*map(str, problems[:8]), str(error)]),)
            raise
    return Suggestion(text, problems, warnings)
