"""A parsed page in the studio, whose elements the browser refers to by their numbers."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

from html2rdf.authoring.explain import Clues
from html2rdf.dom import Element, Node
from html2rdf.dom.parsing import parse
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program, Tracer
from html2rdf.engine.model import Model
from html2rdf.engine.waiting import dump_declared_keys, load_declared_keys
from html2rdf.errors import PageError, Problem
from html2rdf.options import Options
from html2rdf.page import ANY_DOCUMENT, HTML_ONLY, Page, Source
from html2rdf.runner.pages import attempt, load_page, page_iri

JsonObject: TypeAlias = dict[str, Any]
"""Data that the studio's server sends to the browser as one JSON object."""

_MOST_HIGHLIGHTED = 5000
_LONGEST_TEXT = 400


class PageView:
    """A parsed input page in the studio, which can be run through a pipeline."""

    def __init__(self, source: Source, options: Options, parser: str | None) -> None:
        self.options, self.parser = options, parser
        self.page = load_page(source, options)
        self.iri = page_iri(self.page, options.base)
        self.root = parse(self.page, parser, ANY_DOCUMENT if self.page.is_json else HTML_ONLY)
        self.clues = Clues(self.root, is_rendered=options.browser)
        self.elements: list[Element] = self.root.select("*")
        self.keys_elsewhere: Sequence[bytes] = ()
        """The encoded `known_as` keys of the other pages, for lookups across pages."""

    @cached_property
    def numbers(self) -> dict[Node, int]:
        """The position of each element in the page, by which the browser refers to the element."""
        return {element: number for number, element in enumerate(self.elements)}

    def run(
        self, model: Model, tracer: Tracer | None = None, *, records: bool = False
    ) -> Extraction:
        """Run a pipeline on the page, with its lookups. Raises `PageError` if the page fails."""
        program = Program(model, tracer=tracer, records=records)

        def whole_run(page: Page) -> Extraction:
            run = program.run(page, self.iri, self.root)
            if run.waiting:
                program.resume(
                    run, load_declared_keys([dump_declared_keys(run), *self.keys_elsewhere])
                )
            return run

        run = attempt(self.page, self.options, whole_run)
        if isinstance(run, Problem):
            raise PageError(run.message)
        return run

    def numbers_of(self, elements: Iterable[Node]) -> list[int]:
        """Return the numbers by which the browser highlights some elements, up to a limit."""
        first = islice(elements, _MOST_HIGHLIGHTED)
        return [self.numbers[element] for element in first if element in self.numbers]

    def origin(self, elements: list[Node], line: int, raw: str | None) -> JsonObject:
        """Return where a value or problem came from: its elements, rule line and raw text."""
        return {
            "elements": self.numbers_of(elements),
            "path": self.clues.path_of(elements[0]) if elements else "",
            "line": line,
            "raw": raw and truncate_for_display(raw),
        }


def truncate_for_display(text: str) -> str:
    """Return a text, cut off with "…" if it is too long to show in the studio."""
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
