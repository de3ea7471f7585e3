"""Reads the RDF files under a pipeline's `static` and `vocabularies`, as N-Triples.

A file gives the same bytes in every run, since they are part of the output and of the fingerprint.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from hashlib import blake2b

import rdflib

from html2rdf import iris
from html2rdf.errors import Fault, InvalidValue, quoted
from html2rdf.formats.rdf_files import read_graph
from html2rdf.language.includes import PipelinePart, named_files
from html2rdf.language.named_files import MAX_DATA_BYTES, NamedFile
from html2rdf.language.reader import PipelineReader
from html2rdf.reachability import reachable
from html2rdf.terms import Triple, literal

_CACHED_FILES = 16
_DIGEST_BYTES = 8


def read_rdf_files(
    reader: PipelineReader, parts: Iterable[PipelinePart], key: str
) -> dict[NamedFile, bytes]:
    """Return the N-Triples of each file that the parts of a pipeline list under a key."""
    contents: dict[NamedFile, bytes] = {}
    for part in parts:
        for node, file in named_files(reader, part, key, MAX_DATA_BYTES):
            if any(file.path == other.path for other in contents):
                continue
            try:
                contents[file] = _read_ntriples(file)
            except InvalidValue as error:
                reader.add_fault(node.position, f"{quoted(node.value)} {error}")
                continue
            if not contents[file]:
                reader.warnings.append(Fault(node.position, f"{quoted(node.value)} has no triples"))
    return contents


@lru_cache(maxsize=_CACHED_FILES)
def _read_ntriples(file: NamedFile) -> bytes:
    """Return an RDF file as sorted N-Triples. It is cached, as the studio loads after each edit."""
    with _literals_as_written():
        graph = read_graph(file.path)
    triples = {(_term(s), _term(p), _term(o)) for s, p, o in graph}
    for subject, predicate, _ in triples:
        if subject[0] == '"' or predicate[0] != "<":
            raise InvalidValue("has a literal for a subject, or a predicate that is no IRI")
    labels = _stable_labels(triples, file.name)
    lines = sorted(f"{labels.get(s, s)} {p} {labels.get(o, o)} .\n" for s, p, o in triples)
    try:
        return "".join(lines).encode()
    except UnicodeEncodeError:
        raise InvalidValue("has half of a surrogate pair; write the character itself") from None


@contextmanager
def _literals_as_written() -> Iterator[None]:
    """Stop rdflib from rewriting literals, and from logging a traceback for an ill-typed one."""
    log = logging.getLogger("rdflib.term")
    before = rdflib.NORMALIZE_LITERALS, log.disabled
    rdflib.NORMALIZE_LITERALS, log.disabled = False, True
    try:
        yield
    finally:
        rdflib.NORMALIZE_LITERALS, log.disabled = before


def _term(node: rdflib.term.Node) -> str:
    """Return an rdflib node as an N-Triples term. Raises `InvalidValue` for an unusable IRI."""
    text = str(node)
    if isinstance(node, rdflib.Literal):
        return literal(text, _term(node.datatype)[1:-1] if node.datatype else None, node.language)
    if isinstance(node, rdflib.BNode):
        return f"_:{text}"
    if text.startswith("file:"):
        raise InvalidValue("names resources by relative IRIs; give it a base, as with @base")
    if not iris.is_absolute_iri(text):
        raise InvalidValue(f"has {quoted(text)}, which is no valid, absolute IRI")
    return f"<{text}>"


def _stable_labels(triples: Iterable[Triple], file_name: str) -> dict[str, str]:
    """Return a new label for each blank node, made from the triples around the node.

    rdflib's labels are random. These change only if the node, or a blank node linked to it, does.
    """
    edges: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for subject, predicate, value in triples:
        if subject[0] == "_":
            edges[subject].append((predicate, value))
        if value[0] == "_":
            edges[value].append((f"^{predicate}", subject))
    labels: dict[str, str] = {}
    copies = Counter[str]()
    for start in edges:
        if start in labels:
            continue
        group = reachable([start], lambda node: (end for _, end in edges[node] if end in edges))
        hashes = _distinct_hashes(list(group), edges)
        shape = _digest(sorted(hashes.values()))
        copies[shape] += 1
        for node, own in hashes.items():
            labels[node] = f"_:s{_digest((file_name, shape, copies[shape], own))}"
    return labels


def _distinct_hashes(
    nodes: Sequence[str], edges: Mapping[str, Sequence[tuple[str, str]]]
) -> dict[str, str]:
    """Return a different hash for each of some linked blank nodes, by colour refinement."""
    hashes, distinct = dict.fromkeys(nodes, ""), 0
    while distinct < len(nodes):
        hashes = {
            node: _digest((own, sorted((p, hashes.get(end, end)) for p, end in edges[node])))
            for node, own in hashes.items()
        }
        counts = Counter(hashes.values())
        if len(counts) == distinct:
            # Nothing tells these nodes apart, so it does not matter which one is singled out.
            tied = (node for node in nodes if counts[hashes[node]] > 1)
            hashes[min(tied, key=hashes.__getitem__)] += "!"
        distinct = len(counts)
    return hashes


def _digest(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=_DIGEST_BYTES).hexdigest()
