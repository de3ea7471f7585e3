"""Saving and restoring a page that waits for a lookup across pages.

Such a page can only be finished once every page of the run has declared its keys. Until then it is
kept as bytes, without its tree. `--state` stores these bytes, so their layout must not change. They
are JSON, which cannot run code and stays readable after a Python upgrade.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice, repeat
from typing import Any

from html2rdf.dom import GROUP, Element, Tree
from html2rdf.dom.positions import ElementPaths
from html2rdf.engine.batches import TextColumn
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import REFUSED, HaltedItem
from html2rdf.engine.lookups import Lookup
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.page import Page

_to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


def dump_declared_keys(run: Extraction) -> bytes:
    """Encode the lookup keys that a page declares as one line of JSON, or as b"" if it has none."""
    declared = {name: [*zip(*pairs, strict=True)] for name, pairs in run.keys.items() if pairs}
    return _to_json(declared).encode() if declared else b""


def load_declared_keys(keys: Iterable[bytes]) -> Mapping[str, Lookup]:
    """Build the lookup tables of a run, by name, from the encoded keys of all its pages."""
    known: dict[str, Lookup] = defaultdict(lambda: Lookup(gives_iris=True))
    for declared in filter(None, keys):
        for name, (texts, iris) in json.loads(declared).items():
            known[name].add(zip(texts, iris, strict=True))
    return known


def dump_waiting_page(run: Extraction, *, with_paths: bool = False) -> bytes:
    """Encode a partly extracted page as JSON: its results so far, and its paused batches.

    The page's tree, problems and lookup keys are not included. `with_paths` also stores the path
    of each text's element, for provenance.
    """
    tree = None
    if run.waiting:
        _, _, contexts = run.waiting[0]
        tree = contexts[0].tree
    path_of = _path_finder(tree) if tree and with_paths else None
    # A context refers to its record by the record's number in this order.
    numbers = {id(record): number for number, record in enumerate(_records_in(run.record))}
    batches = []
    for chain_number, items, contexts in run.waiting:
        subjects = [context.subject for context in contexts]
        records = [numbers[id(context.resource)] for context in contexts] if run.record else None
        batches.append((chain_number, subjects, records, _to_columns(items, path_of)))
    record = ""
    if run.record:
        from html2rdf.formats.json_records import record_json

        record = record_json(run.record)
    page = run.page.cells and dict(run.page.cells), run.page.variant, run.iri, run.is_blank
    origins = [(*triple, *origin) for triple, origin in run.origins.items()]
    results = run.graph.by_subject(), run.graph_iri, record, origins
    return _to_json((page, results, tree.base if tree else "", batches)).encode()


def load_waiting_page(stored: bytes, label: str) -> Extraction:
    """Restore a partly extracted page from its JSON, with an empty tree, so that it can resume.

    `label` is the name of the page in messages.
    """
    (cells, variant, iri, is_blank), results, base, batches = json.loads(stored)
    run = Extraction(Page("", iri, origin=label, cells=cells, variant=variant), iri, blank=is_blank)
    graph, run.graph_iri, record, origins = results
    run.graph = ExtractedGraph(graph)
    run.origins = {(subject, statement): (*origin,) for subject, statement, *origin in origins}
    if record:
        from html2rdf.scripts.model import Number

        run.record = json.loads(record, parse_float=Number)
    tree, all_records = Tree(Element(GROUP), base), list(_records_in(run.record))
    for chain_number, subjects, numbers, columns in batches:
        resources = [all_records[n] for n in numbers] if numbers else [graph[s] for s in subjects]
        contexts = [
            Context(run, tree, subject, resource, [], 1, {})
            for subject, resource in zip(subjects, resources, strict=True)
        ]
        run.waiting.append((chain_number, _from_columns(tree, *columns), contexts))
    return run


def _path_finder(tree: Tree) -> Callable[[Any], str]:
    """Return a function that gives an element's path in the page, even for a copy in a section."""
    path_of = ElementPaths(tree.root)
    return lambda element: path_of(tree.element_in_page(element))


def _records_in(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield a record and all the records that are nested in it, always in the same order."""
    pending: list[Any] = [record]
    while pending:
        value = pending.pop()
        if type(value) is dict:
            yield value
            pending += value.values()
        elif type(value) is list:
            pending += value


def _to_columns(items: Any, path_of: Callable[[Any], str] | None) -> tuple[Any, ...]:
    """Convert a batch of text items to five lists for storage: sizes, texts, paths, raws and forms.

    A size of None marks a halted item. To save space, the raw texts are left out if they equal the
    texts, and the forms are cut to one if all are the same.
    """
    sizes: list[Any]
    if type(items) is TextColumn:
        sizes, forms = items.sizes or [1] * len(items), [items.form]
        texts, elements, raws = items.texts, items.elements, items.raws
    else:
        sizes = [None if type(item) is HaltedItem else len(item) for item in items]
        members = zip(*chain.from_iterable(items), strict=True)
        texts, elements, raws, forms = [*map(list, members)] or [[], [], [], []]
    paths = list(map(path_of, elements)) if path_of else ()
    return (
        sizes,
        texts,
        paths,
        () if raws == texts else raws,
        forms[:1] if len(set(forms)) == 1 else forms,
    )


def _from_columns(tree: Tree, sizes: list[Any], *columns: list[Any]) -> Any:
    """Rebuild a batch of text items from its stored sizes, texts, paths, raw texts and forms."""
    texts, paths, raws, forms = columns
    if len(forms) == 1 and all(sizes):
        elements = paths or [tree.root] * len(texts)
        return TextColumn(
            texts, elements, raws or texts, forms[0], sizes if len(texts) > len(sizes) else None
        )
    each_form = repeat(forms[0]) if len(forms) == 1 else forms
    members = zip(texts, paths or repeat(tree.root), raws or texts, each_form, strict=False)
    return [REFUSED if size is None else list(islice(members, size)) for size in sizes]
