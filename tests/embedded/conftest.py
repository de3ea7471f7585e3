from dataclasses import dataclass, field
from itertools import count

import pyoxigraph
import pytest

import html2rdf
from html2rdf.dom.parsing import parse
from html2rdf.embedded import Harvest, extractor
from html2rdf.terms import BUILT_IN_PREFIXES, triples

BASE = "https://shop.example/dir/page"
PREFIXES = BUILT_IN_PREFIXES | {"": "https://schema.org/", "ex": "http://ex.example/"}


def canonical(text, syntax):
    parsed = pyoxigraph.parse(text, syntax, base_iri=BASE)
    dataset = pyoxigraph.Dataset(pyoxigraph.Quad(*quad.triple) for quad in parsed)
    dataset.canonicalize(pyoxigraph.CanonicalizationAlgorithm.UNSTABLE)
    return sorted(map(str, dataset))


@dataclass
class Page:
    document: object
    iri: str = BASE
    base: str = BASE
    graph: dict = field(default_factory=dict)
    problems: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    numbers: count = field(default_factory=count)

    def mint(self):
        return f"_:n{next(self.numbers)}"

    def report(self, message, raw=None):
        self.problems.append(f"{raw} {message}")

    def warn(self, message):
        self.warnings.append(message)

    @property
    def lines(self):
        return "".join(f"{s} {p} {o} .\n" for s, p, o in triples(self.graph))

    def check(self, turtle, *problems):
        head = "".join(f"@prefix {prefix}: <{iri}> ." for prefix, iri in PREFIXES.items())
        self.check_against(head + turtle, pyoxigraph.RdfFormat.TURTLE, *problems)

    def check_against(self, text, syntax, *problems):
        assert canonical(self.lines, pyoxigraph.RdfFormat.N_TRIPLES) == canonical(text, syntax)
        assert len(self.problems) == len(problems), self.problems
        for problem, expected in zip(self.problems, problems, strict=True):
            assert expected in problem


@pytest.fixture(scope="session")
def extract():
    """Read a page, and make sure that a strict parser takes all that comes of it."""

    def run(kind, markup, schema="https://schema.org/", contexts=None, **address):
        page = Page(parse(html2rdf.Page(markup)), **address)
        outlets = page.graph, page.mint, page.report, page.warn
        extractor(kind)(
            Harvest(page.document, page.iri, page.base, *outlets, schema, contexts or {})
        )
        parsed = pyoxigraph.parse(page.lines, pyoxigraph.RdfFormat.N_TRIPLES)
        assert sum(1 for _ in parsed) == page.lines.count("\n")
        return page

    return run
