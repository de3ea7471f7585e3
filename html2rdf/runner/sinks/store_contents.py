"""Reading and comparing the N-Triples that a triple store gives back.

A store does not give back the bytes that it was sent. It changes the order of the triples, the
spaces and escapes, the labels of blank nodes, and the spelling of typed values.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b

from html2rdf.terms import XSD, Triple, unescape

DIGEST_BYTES = 8
"""The length of the digests that `answer_digest` and `graph_digest` return."""
MAX_CONTENT_BYTES = 4_000_000
"""The size of the largest graph that has a `graph_digest`, which needs the graph in memory."""

_BLANK_NODE = "_:"
_TRIPLE = re.compile(r'\s*+(<[^>]*+>|_:\S++)\s*+(<[^>]*+>)\s*+([<_"].*)\.\s*$').match
_BLANK_NODE_LABEL = re.compile(rb'^\s*+_:\S++|_:[^\s">]++\s*+\.?\s*+$')
_IS_EXACT_NUMBER = re.compile(r"#(?:decimal|\w*(?:integer|int|long|short|byte))>$", re.I).search


def stored_triples(lines: Iterable[bytes]) -> Iterator[Triple]:
    """Yield the triples of some N-Triples, with escapes decoded and every blank node as `_:`.

    Other lines are skipped, such as comments, or the last line of an answer that was cut short.
    """
    for line in lines:
        text = line.decode(errors="replace")
        if found := _TRIPLE(text):
            subject, predicate, value = found.groups()
            if "\\" in text:
                subject, predicate, value = map(unescape, found.groups())
            yield (
                _BLANK_NODE if subject.startswith(_BLANK_NODE) else subject,
                predicate,
                _BLANK_NODE if value.startswith(_BLANK_NODE) else value.rstrip(),
            )


def answer_digest(lines: Iterable[bytes]) -> bytes:
    """Return a hash by which two answers of one store can be compared.

    Every value counts. The order of the lines and the labels of blank nodes do not.
    """
    total = 0
    for line in lines:
        if b"_:" in line:
            line = _BLANK_NODE_LABEL.sub(b"_:", line)
        total += int.from_bytes(_hash(line.strip()))
    return (total % (1 << 8 * DIGEST_BYTES)).to_bytes(DIGEST_BYTES)


def graph_digest(lines: Iterable[bytes]) -> bytes:
    """Return a hash of a graph that is the same for the triples sent and the triples given back.

    IRIs, texts, integers and decimals count. Other typed values do not, since stores rewrite them
    in too many ways: `PT90M` may come back as `PT1H30M`, and a double with fewer digits.
    """
    triples = {
        f"{subject} {predicate} {_plain_value(value)}"
        for subject, predicate, value in stored_triples(lines)
    }
    return _hash("\n".join(sorted(triples)).encode(errors="surrogatepass"))


def _plain_value(term: str) -> str:
    """Return the part of a triple's object that every store preserves."""
    if not term.startswith('"'):
        return term
    text, _, suffix = term.rpartition('"')
    if not suffix.startswith("^") or suffix == f"^^<{XSD}string>":
        return f'{text}"{suffix.lower()}' if suffix.startswith("@") else f'{text}"'
    if _IS_EXACT_NUMBER(suffix):
        with suppress(ValueError):
            return f"{float(text[1:]) or 0.0:.12g}"  # The `or` turns -0.0 into 0.0.
    return ""


def _hash(data: bytes) -> bytes:
    return blake2b(data, digest_size=DIGEST_BYTES).digest()
