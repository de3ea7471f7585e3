"""Putting a page aside, without its tree, until every page of the run has declared its keys."""

import pickle
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import Any

from html2rdf.dom import GROUP, Element, Tree
from html2rdf.dom.places import ElementPaths
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import REFUSED, Halted, Item


def put_aside(run: Extraction, *, with_paths: bool) -> bytes:
    """Without its problems and keys. `with_paths` keeps each text's element, for provenance."""
    tree = run.waiting[0][2][0].tree if run.waiting else None
    path_of = None
    if tree and with_paths:
        paths = ElementPaths(tree.root)
        path_of = lambda element: paths(tree.original(element))  # noqa: E731
    batches = [
        (
            line,
            _columns(items, path_of),
            [c.subject for c in contexts],
            [c.resource for c in contexts],
        )
        for line, items, contexts in run.waiting
    ]
    page = replace(run.page, markup="")
    kept = run.graph, run.graph_iri, run.record, run.origins
    return pickle.dumps((page, run.iri, run.is_blank, kept, tree and tree.base, batches), 5)


def take_up(stored: bytes) -> Extraction:
    page, iri, is_blank, kept, base, batches = pickle.loads(stored)
    run = Extraction(page, iri, blank=is_blank)
    run.graph, run.graph_iri, run.record, run.origins = kept
    tree = Tree(Element(GROUP), base)
    for line, columns, subjects, resources in batches:
        contexts = [
            Context(run, tree, subject, resource, [], 1, {})
            for subject, resource in zip(subjects, resources, strict=True)
        ]
        run.waiting.append((line, _items(tree, *columns), contexts))
    return run


def _columns(items: list[Item], path_of: Callable[[Any], str] | None) -> tuple[Any, ...]:
    """A list for each field pickles in a third of the time that a tuple for each text takes."""
    sizes = [None if type(item) is Halted else len(item) for item in items]
    texts, elements, raws, forms = [*zip(*chain.from_iterable(items), strict=True)] or [()] * 4
    paths = list(map(path_of, elements)) if path_of else None
    return sizes, texts, paths, None if raws == texts else raws, forms


def _items(
    tree: Tree, sizes: list[int | None], texts: Any, paths: Any, raws: Any, forms: Any
) -> list[Item]:
    members = zip(texts, paths or repeat(tree.root), raws or texts, forms, strict=False)
    return [REFUSED if size is None else list(islice(members, size)) for size in sizes]
