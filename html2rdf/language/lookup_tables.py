"""Reading the tables that a pipeline names under `lookups`, before any page runs."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from html2rdf import iris
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.settings import Settings
from html2rdf.errors import Misfit, quoted
from html2rdf.language import keys
from html2rdf.language.nodes import Node, from_python
from html2rdf.language.reader import Reader

LARGEST_LOOKUP_FILE = 1_000_000_000
LABELS = ("skos:prefLabel", "skos:altLabel", "skos:hiddenLabel", "rdfs:label")
"""The keys of an RDF lookup that names none."""

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods")


def lookups_in_file(reader: Reader, node: Node, folder: str) -> dict[str, Lookup]:
    entries = reader.mapping(node, "`lookups`")
    return {name: _lookup(reader, name, entry, folder) for name, entry in entries.items()}


def lookups_from_python(reader: Reader, given: Mapping[str, Any]) -> dict[str, Lookup]:
    """A mapping or a Graph may stand in the place of an entry, or of its `file`."""
    lookups = {}
    for name, entry in given.items():
        if not (
            isinstance(entry, Mapping)
            and "file" in entry
            and entry.keys() <= keys.LOOKUP_KEYS.keys()
        ):
            entry = {"file": entry}
        content = None if isinstance(entry["file"], str | os.PathLike) else entry["file"]
        written = (
            entry if content is None else {**entry, "file": f"the given {type(content).__name__}"}
        )
        node = from_python({"lookups": {name: written}}).value["lookups"].value[str(name)]
        lookups[name] = _lookup(reader, name, node, None, content)
    return lookups


def _lookup(
    reader: Reader, name: str, node: Node, folder: str | None, content: Any = None
) -> Lookup:
    """After a fault it is empty, so that the rules that use it have none."""
    faults_before = len(reader.faults)
    entries = reader.mapping(node, f"the lookup {quoted(name)}", keys.LOOKUP_KEYS)
    written = {key: reader.value(key, keys.LOOKUP_KEYS[key], one) for key, one in entries.items()}
    if len(reader.faults) == faults_before:
        try:
            if content is not None:
                return _from_content(content, written, reader.settings)
            if "file" not in written:
                reader.fault(node.position, f"the lookup {quoted(name)} needs a `file`")
            else:
                return _from_file(written, folder, reader.settings)
        except Misfit as misfit:
            reader.fault(node.position, f"{quoted(written['file'])} {misfit}")
    return Lookup(gives_iris=False)


def _from_content(content: Any, written: Mapping[str, Any], settings: Settings) -> Lookup:
    if isinstance(content, Mapping):
        # By name, since importing rdflib takes longer than most runs.
        lookup = Lookup(gives_iris={type(v).__name__ for v in content.values()} == {"URIRef"})
        lookup.add((str(key), str(value)) for key, value in content.items() if value is not None)
        return _checked(lookup)
    if not hasattr(content, "subject_objects"):
        raise Misfit("is no file, mapping or rdflib Graph")
    lookup = Lookup(gives_iris="value" not in written)
    lookup.add(_graph_pairs(content, *_predicates(written, settings), written.get("lang")))
    return _checked(lookup)


def _from_file(written: Mapping[str, Any], folder: str | None, settings: Settings) -> Lookup:
    try:
        path = os.path.realpath(os.path.join(folder or "", written["file"]))
        if folder is not None and not path.startswith(os.path.join(os.path.realpath(folder), "")):
            raise Misfit("is outside the pipeline's folder; put it there, or in a folder below")
        status = os.stat(path)
    except (OSError, ValueError) as error:
        raise Misfit(f"cannot be read: {getattr(error, 'strerror', error)}") from None
    if not os.path.isfile(path):
        raise Misfit("is not a file")
    if status.st_size > LARGEST_LOOKUP_FILE:
        raise Misfit(f"is over {LARGEST_LOOKUP_FILE / 1e6:,g} MB; keep only the keys and answers")
    is_table = path.lower().removesuffix(".gz").endswith(_TABLE_SUFFIXES)
    if stray := written.keys() & {"lang" if is_table else "encoding"}:
        raise Misfit(f"is {'a table' if is_table else 'RDF'}, which takes no `{stray.pop()}`")
    predicates = None if is_table else _predicates(written, settings)
    stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _read(path, stamp, tuple(written.items()), predicates)


@lru_cache(maxsize=8)
def _read(path: str, stamp: object, entries: Any, predicates: Any) -> Lookup:
    """Cached, since the studio loads the pipeline again after each edit."""
    written = dict(entries)
    lookup = Lookup(
        gives_iris=bool(predicates) and "value" not in written, written=written, path=path
    )
    if predicates:
        from html2rdf.formats.rdf_files import read_graph

        lookup.add(
            _graph_pairs(read_graph(path), predicates[0], predicates[1], written.get("lang"))
        )
    else:
        lookup.add(_table_pairs(path, written))
    return _checked(lookup)


def _checked(lookup: Lookup) -> Lookup:
    for answer in set(lookup.answers.values()) if lookup.gives_iris else ():
        if not iris.is_absolute(answer):
            raise Misfit(f"has {quoted(answer)} for an answer, which is no valid, absolute IRI")
    return lookup


def _table_pairs(path: str, written: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    from html2rdf.sources.feed_rows import Damaged
    from html2rdf.sources.feeds import table_rows

    if not written.keys() >= {"key", "value"}:
        raise Misfit("is a table, so `key` and `value` must name its columns")
    try:
        for row in table_rows(path, [written["value"], *written["key"]], written.get("encoding")):
            if row.fault:
                raise Misfit(f"line {row.line} {row.fault}")
            answer, *texts = map(str.strip, row.wanted)
            # A row with no answer yet leaves its keys unmatched.
            yield from ((text, answer) for text in texts if text and answer)
    except Damaged as error:
        raise Misfit(str(error).replace("--encoding ", "encoding: ")) from None


def _predicates(
    written: Mapping[str, Any], settings: Settings
) -> tuple[tuple[str, ...], str | None]:
    """Those of the keys, and that of the answer."""

    def expand(name: str) -> str:
        try:
            return settings.expand(name)
        except Misfit as misfit:
            raise Misfit(f"is RDF, and its predicate {quoted(name)} {misfit}") from None

    value = written.get("value")
    return tuple(map(expand, written.get("key", ()))), value and expand(value)


def _graph_pairs(
    graph: Any, wanted: Sequence[str], value: str | None, language: str | None
) -> list[tuple[str, str]]:
    from rdflib import BNode, URIRef

    def texts_of(predicate: str) -> list[tuple[Any, str]]:
        pairs = graph.subject_objects(URIRef(predicate))
        return [(s, str(o).strip()) for s, o in pairs if type(o) is not BNode and is_in_language(o)]

    def is_in_language(term: Any) -> bool:
        tag = getattr(term, "language", None)
        return not (language and tag) or f"{tag}-".lower().startswith(f"{language}-".lower())

    labelled = [pair for key in wanted or map(Settings().expand, LABELS) for pair in texts_of(key)]
    for predicate in filter(None, [*wanted, value]):
        # A vocabulary may well lack alternative labels, but any other absence is a slip.
        if predicate not in map(Settings().expand, LABELS) and not texts_of(predicate):
            raise Misfit(f"has no triple with the predicate <{predicate}>")
    if value:
        answers: dict[Any, list[str]] = {}
        for subject, text in texts_of(value):
            answers.setdefault(subject, []).append(text)
        pairs = [(key, answer) for subject, key in labelled for answer in answers.get(subject, ())]
    else:
        pairs = [(key, str(subject)) for subject, key in labelled if type(subject) is URIRef]
    if not pairs:
        raise Misfit("has no resource with such a `key`")
    if any(answer.startswith("file:") for _, answer in pairs):
        raise Misfit("names resources by relative IRIs; give it a base, as with @base")
    return pairs
