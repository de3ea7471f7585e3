"""A page as the studio shows it.

The browser gets the engine's tree, node by node, and never parses the page's markup. So the element
that the user clicks is the element that the engine sees, whatever the parser.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from html2rdf.authoring.explain import Clues
from html2rdf.dom import GROUP, Element, Node
from html2rdf.dom.parsing import parse
from html2rdf.dom.places import contents
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program, Tracer
from html2rdf.engine.model import Model
from html2rdf.engine.waiting import keys_of, known_from
from html2rdf.errors import PageError, Problem
from html2rdf.options import Options
from html2rdf.page import Page, Source
from html2rdf.runner.pages import attempt, load_page, page_iri

MOST_NODES = 150_000
MOST_MARKED = 5000
_MOST_METADATA = 300
_LONGEST_TEXT = 400

_LEFT_OUT = {"script", "meta", "link", "base", "template", "noembed", "noframes", "source", "track"}
_LEFT_OUT |= {"set", "animate", "animatetransform", "animatemotion"}
_STAND_INS = dict.fromkeys(("form", "object", "embed", "applet", "frameset", GROUP), "div")
_STAND_INS |= dict.fromkeys(("iframe", "frame", "fencedframe", "portal", "noscript"), "span")
_METADATA = (
    "title:not(svg *), meta[content]:not([http-equiv]), link[itemprop][href], link[rel=canonical], "
    "link[rel=alternate], link[rel=next], link[rel=prev], link[rel=author], link[rel=license]"
)
_ADDRESSES = {"src", "href", "xlink:href"}
# What runs code, loads, submits, takes the focus, swallows clicks or shadows a DOM property.
_IS_ACTIVE = re.compile(
    r"on.*|data-h2r.*|.*srcset|srcdoc|ping|poster|background|data|(?:form)?action|target|download"
    r"|name|is|autofocus|autoplay|contenteditable|disabled|inert|manifest|attributionsrc"
).fullmatch


class PageView:
    def __init__(self, source: Source, options: Options, parser: str | None) -> None:
        self.options, self.parser = options, parser
        self.page = load_page(source, options)
        self.iri = page_iri(self.page, options.base)
        self.root = parse(self.page, parser)
        self.clues = Clues(self.root, is_rendered=options.browser)
        self.elements: list[Element] = self.root.select("*")
        self.keys_elsewhere: Sequence[bytes] = ()

    @cached_property
    def numbers(self) -> dict[Node, int]:
        return {element: number for number, element in enumerate(self.elements)}

    def run(self, model: Model, tracer: Tracer | None = None) -> Extraction:
        program = Program(model, tracer=tracer)

        def whole_run(page: Page) -> Extraction:
            run = program.run(page, self.iri, self.root)
            if run.waiting:
                program.resume(run, known_from([keys_of(run), *self.keys_elsewhere]))
            return run

        run = attempt(self.page, self.options, whole_run)
        if isinstance(run, Problem):
            raise PageError(run.message)
        return run

    def numbers_of(self, elements: Iterable[Node]) -> list[int]:
        return [self.numbers[e] for e in islice(elements, MOST_MARKED) if e in self.numbers]

    def origin(self, elements: list[Node], line: int, raw: str | None) -> dict[str, Any]:
        return {
            "elements": self.numbers_of(elements),
            "path": self.clues.path_of(elements[0]) if elements else "",
            "line": line,
            "raw": raw and shortened(raw),
        }

    def drawing(self) -> dict[str, Any]:
        nodes = list(islice(self._nodes(), MOST_NODES + 1))
        cut = len(nodes) > MOST_NODES
        return {"nodes": nodes[:MOST_NODES], "cut": cut, "metadata": self._metadata()}

    def _metadata(self) -> list[tuple[int, str, str]]:
        """The elements that hold a value but take no room: `[number, label, value]`."""
        rows = []
        for element in self.root.select(_METADATA)[:_MOST_METADATA]:
            names = (element.attr(name) for name in ("property", "name", "itemprop", "rel"))
            value = element.attr("content") or element.attr("href") or element.text
            label = next(filter(None, names), element.tag)
            rows.append((self.numbers[element], shortened(label), shortened(value)))
        return rows

    def _nodes(self) -> Iterator[list[Any]]:
        """`[parent, text]` or `[parent, number, tag, namespace, attributes]` for each node."""
        drawn: dict[Node | None, int] = {self.root: -1}
        for parent, node in contents(self.root):
            if parent not in drawn:
                continue
            if isinstance(node, str):
                yield [drawn[parent], node]
            elif (name := node.tag.lower().rpartition(":")[2]) not in _LEFT_OUT:
                drawn[node] = number = self.numbers[node]
                tag, namespace = _STAND_INS.get(name, node.tag), node.namespace.name
                yield [drawn[parent], number, tag, namespace, _inert_attributes(node)]


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def _inert_attributes(element: Element) -> list[tuple[str, str]]:
    kept = []
    for name in element.attrs:
        value, folded = element.attr(name) or "", name.lower()
        if folded in _ADDRESSES and not value.startswith(("data:image/", "#")):
            # A link still looks like one.
            kept += [(name, "#")] * (element.tag == "a")
        elif not _IS_ACTIVE(folded):
            kept.append((name, value))
    return kept
