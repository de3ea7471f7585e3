"""Choosing a sample of pages on which `repair` checks the rules, covering each kind of change."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from html2rdf.authoring.learning.occurrences import absolute_link
from html2rdf.authoring.repair.known import KnownOutput, PageTriples, PredicateDigest, add_to_digest
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program
from html2rdf.engine.model import Model
from html2rdf.errors import Html2RdfError, Problem, UsageError, printable
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.runner.pages import attempt, page_iri
from html2rdf.sources import Inputs, Needs, open_inputs
from html2rdf.sources.locations import each_input, is_url
from html2rdf.terms import triples

PAGES_OF_A_KIND = 10
"""The number of sample pages that `repair` wants for each predicate and each outcome.

The outcomes are that the predicate is gone, has other values, or has the same values. A crawl also
follows at most this many links to pages that had the same set of predicates.
"""
MOST_PAGES = 60
"""The largest number of pages on which `repair` checks the rules."""


class StudiedPage(NamedTuple):
    """A page as it is today, with the triples that it gave in the last good run."""

    page: Page
    tree: Tree
    triples: PageTriples
    digest: PredicateDigest
    """A hash of each predicate's values on this page in the last good run."""


def studied_pages(
    model: Model, inputs: Inputs, options: Options, known: KnownOutput, problems: list[Problem]
) -> list[StudiedPage]:
    """Run the pipeline on every input, and return a sample of pages on which to check its rules.

    If an input is a URL and the pipeline has `follow`, the site is crawled, but not by the `follow`
    rules, which may be broken. The crawl follows only links to pages that are in `known`, the last
    good output, and at most `PAGES_OF_A_KIND` links to pages that had the same predicates. A page
    that cannot be read is added to `problems`.
    """
    program, inputs = Program(model), list(each_input(inputs))
    follows_links = model.follows_links and any(map(is_url, inputs))
    needs = Needs(follows_links, accept=model.settings.accept)
    if options.browser:
        needs = needs._replace(browse=model.settings.browse)
    kept: dict[str, tuple[Page, Tree]] = {}
    ways, followed, unknown = Counter[object](), Counter[object](), list[str]()
    seen = set[str]()

    def extracted(page: Page) -> tuple[Page, Tree, Extraction]:
        root = parse(page, model.settings.parser, model.settings.accept)
        tree = Tree(root, page_iri(page, options.base))
        return page, tree, program.run(page, tree.iri, tree.root)

    def to_follow(tree: Tree) -> Iterator[str]:
        for link in _links_in(tree):
            if link not in seen and (name := known.graph_of(link)):
                seen.add(link)
                followed[kind := frozenset(known.digests[name])] += 1
                if followed[kind] <= PAGES_OF_A_KIND and len(kept) < MOST_PAGES:
                    yield link

    with closing(open_inputs(inputs, options, needs)) as supply:
        for source in supply:
            if isinstance(outcome := attempt(source, options, extracted), Problem):
                problems.append(outcome)
                continue
            page, tree, run = outcome
            if needs.follows_links:
                supply.found(tree.iri, list(to_follow(tree)))
            name = known.graph_of(tree.iri, run.graph_iri)
            if name is None:
                unknown[1:] = [tree.iri]
                # A page of links alone has no triples, but `follow` is repaired from it.
                name = tree.iri if model.follows_links else None
            changes = _changes(known.digests.get(name or "", {}), run) or ["no triples"]
            is_new = any(ways[way] < PAGES_OF_A_KIND for way in changes)
            if name and is_new and len(kept) < MOST_PAGES and name not in kept:
                ways.update(changes)
                kept[name] = page, tree
    if not kept.keys() & known.digests.keys():
        raise _none_known(known, unknown)
    known_triples = known.read_triples(kept)
    return [
        StudiedPage(page, tree, known_triples[name], known.digests.get(name, {}))
        for name, (page, tree) in kept.items()
    ]


def _links_in(tree: Tree) -> list[str]:
    """Return the distinct URLs that a page links to, without their fragments."""
    links = (
        absolute_link(e.attr("href") or "", tree) for e in tree.root.select("a[href], link[href]")
    )
    return list(dict.fromkeys(link.partition("#")[0] for link in links if link))


def predicate_digest(run: Extraction) -> PredicateDigest:
    """Return a hash of the values of each predicate that a pipeline wrote for one page."""
    digest: PredicateDigest = {}
    for triple in triples(run.graph.by_subject()):
        add_to_digest(digest, triple)
    return digest


def _changes(before: PredicateDigest, run: Extraction) -> list[object]:
    """Return how each predicate that a page had in the last good run has changed since.

    Each result is a tuple `(predicate, is_still_there, has_same_values)`.
    """
    now = predicate_digest(run)
    return [
        (predicate, predicate in now, now.get(predicate) == before[predicate])
        for predicate in before
    ]


def _none_known(known: KnownOutput, unknown: list[str]) -> Html2RdfError:
    """Return the error for inputs of which no page is in the last good output."""
    if not unknown:
        return Html2RdfError("html2rdf: no page could be read")
    known_iri, input_iri = printable(next(iter(known.digests), "")), printable(unknown[0])
    return UsageError(
        f"the last good output knows none of these pages: it has such as <{known_iri}>, "
        f"and they are such as <{input_iri}>; give --base and --root as that run had them"
    )
