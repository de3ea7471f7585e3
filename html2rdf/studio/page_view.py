"""A page as the studio shows it.

The browser gets the engine's tree, node by node, and never parses the page's markup. So the element
that the user clicks is the element that the engine sees, whatever the parser.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

from html2rdf.authoring.explain import Clues
from html2rdf.dom import GROUP, Element, Node
from html2rdf.dom.parsing import parse
from html2rdf.dom.positions import contents_with_parents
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

_MOST_DRAWN_NODES = 150_000
_MOST_HIGHLIGHTED = 5000
_MOST_METADATA = 300
_LONGEST_TEXT = 400

_UNDRAWN_TAGS = {
    "script",
    "meta",
    "link",
    "base",
    "template",
    "noembed",
    "noframes",
    "source",
    "track",
}
_UNDRAWN_TAGS |= {"set", "animate", "animatetransform", "animatemotion"}
_REPLACEMENT_TAGS = dict.fromkeys(("form", "object", "embed", "applet", "frameset", GROUP), "div")
_REPLACEMENT_TAGS |= dict.fromkeys(("iframe", "frame", "fencedframe", "portal", "noscript"), "span")
_METADATA_SELECTOR = (
    "title:not(svg *), meta[content]:not([http-equiv]), link[itemprop][href], link[rel=canonical], "
    "link[rel=alternate], link[rel=next], link[rel=prev], link[rel=author], link[rel=license]"
)
_URL_ATTRIBUTES = {"src", "href", "xlink:href"}
# These attributes run code, load, submit, take the focus, swallow clicks or hide a DOM property.
_is_active_attribute = re.compile(
    r"on.*|data-h2r.*|.*srcset|srcdoc|ping|poster|background|data|(?:form)?action|target|download"
    r"|name|is|autofocus|autoplay|contenteditable|disabled|inert|manifest|attributionsrc"
).fullmatch


class PageView:
    """A parsed input page in the studio, which can be run through a pipeline and drawn."""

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

    def run(self, model: Model, tracer: Tracer | None = None) -> Extraction:
        """Run a pipeline on the page, with its lookups. Raises `PageError` if the page fails."""
        program = Program(model, tracer=tracer)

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

    def drawing(self) -> JsonObject:
        """Return the nodes and metadata from which the browser draws a safe copy of the page."""
        nodes = list(islice(self._nodes(), _MOST_DRAWN_NODES + 1))
        is_cut = len(nodes) > _MOST_DRAWN_NODES
        return {"nodes": nodes[:_MOST_DRAWN_NODES], "cut": is_cut, "metadata": self._metadata()}

    def _metadata(self) -> list[tuple[int, str, str]]:
        """Return `(number, label, value)` for the title and the `meta` and `link` elements.

        These elements hold a value but are not visible, so the studio lists them for picking.
        """
        rows = []
        for element in self.root.select(_METADATA_SELECTOR)[:_MOST_METADATA]:
            names = (element.attr(name) for name in ("property", "name", "itemprop", "rel"))
            value = element.attr("content") or element.attr("href") or element.text
            label = next(filter(None, names), element.tag)
            rows.append(
                (self.numbers[element], truncate_for_display(label), truncate_for_display(value))
            )
        return rows

    def _nodes(self) -> Iterator[list[Any]]:
        """Yield each node that the browser draws, in document order.

        A text is `[parent, text]`, and an element is `[parent, number, tag, namespace,
        attributes]`.
        """
        drawn: dict[Node | None, int] = {self.root: -1}
        for parent, node in contents_with_parents(self.root):
            if parent not in drawn:
                continue
            if isinstance(node, str):
                yield [drawn[parent], node]
            elif (name := node.tag.lower().rpartition(":")[2]) not in _UNDRAWN_TAGS:
                drawn[node] = number = self.numbers[node]
                tag, namespace = _REPLACEMENT_TAGS.get(name, node.tag), node.namespace.name
                yield [drawn[parent], number, tag, namespace, _inert_attributes(node)]


def truncate_for_display(text: str) -> str:
    """Return a text, cut off with "…" if it is too long to show in the studio."""
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def _inert_attributes(element: Element) -> list[tuple[str, str]]:
    """Return an element's attributes, without those that could load or run anything."""
    kept = []
    for name in element.attrs:
        value, lower_name = element.attr(name) or "", name.lower()
        if lower_name in _URL_ATTRIBUTES and not value.startswith(("data:image/", "#")):
            if element.tag == "a":
                # A link keeps an address that leads nowhere, so that it still looks like a link.
                kept.append((name, "#"))
        elif not _is_active_attribute(lower_name):
            kept.append((name, value))
    return kept
