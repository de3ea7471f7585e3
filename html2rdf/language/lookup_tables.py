"""Reading the tables that a pipeline names under `lookups`, before any page runs."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from html2rdf import iris
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, quoted
from html2rdf.language import keys
from html2rdf.language.lookup_graphs import Predicates, graph_pairs, predicates_in
from html2rdf.language.nodes import Node, from_python
from html2rdf.language.reader import Reader

LARGEST_LOOKUP_FILE = 1_000_000_000

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods")


def lookups_in_file(reader: Reader, node: Node, folder: str) -> dict[str, Lookup]:
    entries = reader.mapping(node, "`lookups`")
    return {name: _lookup(reader, name, entry, folder) for name, entry in entries.items()}


def lookups_from_python(reader: Reader, given: Mapping[str, Any]) -> dict[str, Lookup]:
    """A mapping or a Graph may stand in the place of an entry, or of its `file`."""
    lookups = {}
    for name, entry in given.items():
        if not _is_entry(entry):
            entry = {"file": entry}
        content = None if isinstance(entry["file"], str | os.PathLike) else entry["file"]
        written = (
            entry if content is None else {**entry, "file": f"the given {type(content).__name__}"}
        )
        node = from_python({"lookups": {name: written}}).value["lookups"].value[str(name)]
        lookups[name] = _lookup(reader, name, node, None, content)
    return lookups


def _is_entry(given: Any) -> bool:
    """A mapping of answers may have the key `file` too."""
    if not isinstance(given, Mapping) or "file" not in given:
        return False
    file = given["file"]
    is_file = isinstance(file, str | os.PathLike) and os.path.isfile(file)
    return is_file or given.keys() <= keys.LOOKUP_KEYS.keys()


def _lookup(
    reader: Reader, name: str, node: Node, folder: str | None, content: Any = None
) -> Lookup:
    """After a fault it is empty but declared, so that no rule that uses it has a fault too."""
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
        except InvalidValue as misfit:
            reader.fault(node.position, f"{quoted(written['file'])} {misfit}")
    return Lookup(gives_iris=False)


def _from_content(content: Any, written: Mapping[str, Any], settings: Settings) -> Lookup:
    if isinstance(content, Mapping):
        return _filled(list(_mapping_pairs(content)))
    if not hasattr(content, "subject_objects"):
        raise InvalidValue("is no file, mapping or rdflib Graph")
    return _filled(graph_pairs(content, *predicates_in(written, settings), written.get("lang")))


def _mapping_pairs(mapping: Mapping[Any, Any]) -> Iterator[tuple[str, str]]:
    for key, given in mapping.items():
        for answer in given if isinstance(given, list | tuple | set) else [given]:
            if isinstance(answer, Iterable) and not isinstance(answer, str):
                kind = type(answer).__name__
                raise InvalidValue(
                    f"has a {kind} for {quoted(str(key))}; an answer is a text or a number"
                )
            if isinstance(answer, bool):
                yield str(key), str(answer).lower()
            elif answer is not None and str(answer):
                yield str(key), answer if isinstance(answer, str) else str(answer)


def _from_file(written: Mapping[str, Any], folder: str | None, settings: Settings) -> Lookup:
    try:
        path = os.path.realpath(os.path.join(folder or "", written["file"]))
        if folder is not None and not path.startswith(os.path.join(os.path.realpath(folder), "")):
            raise InvalidValue(
                "is outside the pipeline's folder; put it there, or in a folder below"
            )
        status = os.stat(path)
    except (OSError, ValueError) as error:
        raise InvalidValue(f"cannot be read: {getattr(error, 'strerror', error)}") from None
    if not os.path.isfile(path):
        raise InvalidValue("is not a file")
    if status.st_size > LARGEST_LOOKUP_FILE:
        raise InvalidValue(
            f"is over {LARGEST_LOOKUP_FILE / 1e6:,g} MB; keep only the keys and answers"
        )
    is_table = path.lower().removesuffix(".gz").endswith(_TABLE_SUFFIXES)
    if stray := written.keys() & {"lang" if is_table else "encoding"}:
        raise InvalidValue(f"is {'a table' if is_table else 'RDF'}, which takes no `{stray.pop()}`")
    predicates = None if is_table else predicates_in(written, settings)
    # An edit of the file changes this, and so misses the cache.
    stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _read(path, stamp, tuple(written.items()), predicates)


@lru_cache(maxsize=8)
def _read(path: str, stamp: object, entries: Any, predicates: Predicates | None) -> Lookup:
    """Cached, since the studio loads the pipeline again after each edit."""
    written = dict(entries)
    if not predicates:
        lookup = Lookup(gives_iris=False, written=written, path=path)
        lookup.add(_table_pairs(path, written))
        return lookup
    from html2rdf.formats.rdf_files import read_graph

    pairs = graph_pairs(read_graph(path), *predicates, written.get("lang"))
    return _filled(pairs, written=written, path=path)


def _filled(pairs: Sequence[tuple[str, str]], **origin: Any) -> Lookup:
    """It gives IRIs if every answer is a `URIRef`."""
    # By name, since importing rdflib takes longer than most runs.
    gives_iris = {type(answer).__name__ for _, answer in pairs} == {"URIRef"}
    lookup = Lookup(gives_iris=gives_iris, **origin)
    lookup.add((key, str(answer)) for key, answer in pairs)
    for answer in sorted(lookup.all_answers()) if gives_iris else ():
        if not iris.is_absolute(answer):
            raise InvalidValue(
                f"has {quoted(answer)} for an answer, which is no valid, absolute IRI"
            )
    return lookup


def _table_pairs(path: str, written: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    from html2rdf.sources.feed_rows import Damaged
    from html2rdf.sources.feeds import table_rows

    if not written.keys() >= {"key", "value"}:
        raise InvalidValue("is a table, so `key` and `value` must name its columns")
    try:
        for row in table_rows(path, [written["value"], *written["key"]], written.get("encoding")):
            if row.fault:
                raise InvalidValue(f"line {row.line} {row.fault}")
            answer, *texts = map(str.strip, row.wanted)
            # A row with no answer yet leaves its keys unmatched.
            yield from ((text, answer) for text in texts if text and answer)
    except Damaged as error:
        raise InvalidValue(str(error).replace("--encoding ", "encoding: ")) from None
