"""Loads the tables that a pipeline declares under `lookups`, before any page is processed.

A table maps keys to answers. It comes from a CSV or similar file, an RDF file, or a Python object.
"""

import os
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from html2rdf import iris
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, quoted
from html2rdf.language import keys
from html2rdf.language.includes import PipelinePart
from html2rdf.language.lookup_graphs import LookupPredicates, expand_predicates, graph_pairs
from html2rdf.language.named_files import PYTHON_FOLDER, Folder, NamedFile
from html2rdf.language.nodes import Node, nodes_from_python
from html2rdf.language.reader import PipelineReader

_CACHED_FILES = 8
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods")


def lookups_from_yaml(
    reader: PipelineReader, parts: Iterable[PipelinePart], overridden: Container[str]
) -> dict[str, Lookup]:
    """Load the tables under `lookups` in the parts of a pipeline, apart from those `overridden`."""
    declared = {
        name: (entry, part.folder)
        for part in parts
        if "lookups" in part.entries
        for name, entry in reader.read_mapping(part.entries["lookups"], "`lookups`").items()
        if name not in overridden
    }
    return {name: _load_lookup(reader, name, *declared[name]) for name in declared}


def lookups_from_python(reader: PipelineReader, given: Mapping[str, Any]) -> dict[str, Lookup]:
    """Load the tables under the `lookups` key of a pipeline that is given as a Python mapping.

    A dict of answers or an rdflib Graph may be given in place of a whole entry, or of its `file`.
    """
    lookups = {}
    for name, entry in given.items():
        if not _is_options_mapping(entry):
            entry = {"file": entry}
        content = None if isinstance(entry["file"], str | os.PathLike) else entry["file"]
        if content is not None:
            # Messages quote the file's name, so the object gets a description in its place.
            entry = {**entry, "file": f"the given {type(content).__name__}"}
        # The outer mappings give the node the right path for messages.
        node = nodes_from_python({"lookups": {name: entry}}).value["lookups"].value[str(name)]
        lookups[name] = _load_lookup(reader, name, node, PYTHON_FOLDER, content)
    return lookups


def _is_options_mapping(given: Any) -> bool:
    """Return whether a value holds a lookup's options, like `{"file": ...}`, and not its answers.

    The key `file` alone does not decide this, because a dict of answers may have that key too.
    """
    if not isinstance(given, Mapping) or "file" not in given:
        return False
    file = given["file"]
    is_file = isinstance(file, str | os.PathLike) and os.path.isfile(file)
    return is_file or given.keys() <= keys.LOOKUP_KEYS.keys()


def _load_lookup(
    reader: PipelineReader, name: str, node: Node, folder: Folder, content: Any = None
) -> Lookup:
    """Load one lookup table from its file, or from the Python object `content` if that is given.

    After a mistake the table is empty but still declared, so that its uses are not reported too.
    """
    faults_before = len(reader.faults)
    entries = reader.read_mapping(node, f"the lookup {quoted(name)}", keys.LOOKUP_KEYS)
    options = {
        key: reader.read_value(key, keys.LOOKUP_KEYS[key], entry) for key, entry in entries.items()
    }
    if len(reader.faults) == faults_before:
        try:
            if content is not None:
                return _load_object(content, options, reader.settings)
            if "file" in options:
                return _load_file(options, folder, reader.settings)
            reader.add_fault(node.position, f"the lookup {quoted(name)} needs a `file`")
        except InvalidValue as error:
            reader.add_fault(node.position, f"{quoted(options['file'])} {error}")
    return Lookup(gives_iris=False)


def _load_object(content: Any, options: Mapping[str, Any], settings: Settings) -> Lookup:
    """Build a lookup table from a Python mapping or an rdflib Graph."""
    if isinstance(content, Mapping):
        return _build_lookup(list(_mapping_pairs(content)))
    if not hasattr(content, "subject_objects"):
        raise InvalidValue("is no file, mapping or rdflib Graph")
    predicates = expand_predicates(options, settings)
    return _build_lookup(graph_pairs(content, predicates, options.get("lang")))


def _mapping_pairs(mapping: Mapping[Any, Any]) -> Iterator[tuple[str, str]]:
    """Yield the (key, answer) pairs of a Python mapping as texts. A list holds several answers."""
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
                # A `URIRef` is a str too, and must keep its class.
                yield str(key), answer if isinstance(answer, str) else str(answer)


def _load_file(options: Mapping[str, Any], folder: Folder, settings: Settings) -> Lookup:
    """Load a lookup table from a tabular or RDF file."""
    file = folder.find(options["file"])
    is_table = file.path.lower().removesuffix(".gz").endswith(_TABLE_SUFFIXES)
    if is_table and "lang" in options:
        raise InvalidValue("is a table, which takes no `lang`")
    if not is_table and "encoding" in options:
        raise InvalidValue("is RDF, which takes no `encoding`")
    predicates = None if is_table else expand_predicates(options, settings)
    return _read_file(file, tuple({**options, "file": file.name}.items()), predicates)


@lru_cache(maxsize=_CACHED_FILES)
def _read_file(file: NamedFile, option_items: Any, predicates: LookupPredicates | None) -> Lookup:
    """Read a lookup table from a file: as RDF if `predicates` is given, and else as rows.

    The result is cached, because the studio loads the pipeline again after each edit.
    """
    options, path = dict(option_items), file.path
    if predicates is None:
        lookup = Lookup(gives_iris=False, written=options, path=path)
        lookup.add(_table_pairs(path, options))
        return lookup
    from html2rdf.formats.rdf_files import read_graph

    pairs = graph_pairs(read_graph(path), predicates, options.get("lang"))
    lookup = _build_lookup(pairs, options, path)
    lookup.is_rdf_file = True
    return lookup


def _build_lookup(
    pairs: Sequence[tuple[str, str]],
    options: Mapping[str, Any] | None = None,
    path: str | None = None,
) -> Lookup:
    """Build a lookup table from (key, answer) pairs. Answers are IRIs only if all are `URIRef`s."""
    # The class is compared by name, because importing rdflib takes longer than most runs.
    gives_iris = {type(answer).__name__ for _, answer in pairs} == {"URIRef"}
    lookup = Lookup(gives_iris=gives_iris, written=options, path=path)
    lookup.add((key, str(answer)) for key, answer in pairs)
    if gives_iris:
        for answer in sorted(lookup.all_answers()):
            if not iris.is_absolute_iri(answer):
                raise InvalidValue(
                    f"has {quoted(answer)} for an answer, which is no valid, absolute IRI"
                )
    return lookup


def _table_pairs(path: str, options: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the (key, answer) pairs from the `key` and `value` columns of a CSV or similar file."""
    from html2rdf.sources.feed_rows import FeedError
    from html2rdf.sources.feeds import table_rows

    if "key" not in options or "value" not in options:
        raise InvalidValue("is a table, so `key` and `value` must name its columns")
    try:
        for row in table_rows(path, [options["value"], *options["key"]], options.get("encoding")):
            if row.fault:
                raise InvalidValue(f"line {row.line} {row.fault}")
            answer, *row_keys = map(str.strip, row.wanted)
            # A row whose answer is not filled in yet leaves its keys unmatched.
            yield from ((key, answer) for key in row_keys if key and answer)
    except FeedError as error:
        raise InvalidValue(str(error).replace("--encoding ", "encoding: ")) from None
