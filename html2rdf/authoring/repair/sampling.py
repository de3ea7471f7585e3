"""Choosing the pages to study: some of each kind, and some of each way in which they changed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from html2rdf.authoring.learning.occurrences import resolved
from html2rdf.authoring.repair.known import Digest, Known, PageFacts, add_to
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
MOST_PAGES = 60


class Studied(NamedTuple):
    page: Page
    tree: Tree
    facts: PageFacts
    digest: Digest
    """Of the last good output."""


def studied_pages(
    model: Model, inputs: Inputs, options: Options, known: Known, problems: list[Problem]
) -> list[Studied]:
    """Runs the pipeline on every input. From a URL, a crawl follows the links to known pages."""
    program, inputs = Program(model), list(each_input(inputs))
    needs = Needs(follows_links=model.follows_links and any(map(is_url, inputs)))
    kept: dict[str, tuple[Page, Tree]] = {}
    ways, followed, unknown = Counter[object](), Counter[object](), list[str]()
    seen = set[str]()

    def extracted(page: Page) -> tuple[Page, Tree, Extraction]:
        tree = Tree(parse(page, model.settings.parser), page_iri(page, options.base))
        return page, tree, program.run(page, tree.iri, tree.root)

    def to_follow(tree: Tree) -> Iterator[str]:
        for link in links_in(tree):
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
                # A page of links alone has no triples, but `follow` is mended from it.
                name = tree.iri if model.follows_links else None
            changes = _changes(known.digests.get(name or "", {}), run) or ["no triples"]
            is_new = any(ways[way] < PAGES_OF_A_KIND for way in changes)
            if name and is_new and len(kept) < MOST_PAGES and name not in kept:
                ways.update(changes)
                kept[name] = page, tree
    if not kept.keys() & known.digests.keys():
        raise _none_known(known, unknown)
    facts = known.facts(kept)
    return [Studied(*pair, facts[name], known.digests.get(name, {})) for name, pair in kept.items()]


def links_in(tree: Tree) -> list[str]:
    """Where the page's links lead, without their fragments."""
    links = (resolved(e.attr("href") or "", tree) for e in tree.root.select("a[href], link[href]"))
    return list(dict.fromkeys(link.partition("#")[0] for link in links if link))


def digest_of(run: Extraction) -> Digest:
    digest: Digest = {}
    for triple in triples(run.graph.by_subject()):
        add_to(digest, triple)
    return digest


def _changes(before: Digest, run: Extraction) -> list[object]:
    now = digest_of(run)
    return [
        (predicate, predicate in now, now.get(predicate) == before[predicate])
        for predicate in before
    ]


def _none_known(known: Known, unknown: list[str]) -> Html2RdfError:
    if not unknown:
        return Html2RdfError("html2rdf: no page could be read")
    theirs, ours = (printable(name) for name in (next(iter(known.digests), ""), unknown[0]))
    return UsageError(
        f"the last good output knows none of these pages: it has such as <{theirs}>, "
        f"and they are such as <{ours}>; give --base and --root as that run had them"
    )
