"""Watching the values that each rule writes, so that a page can be compared with other pages."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar
from zlib import crc32

from html2rdf.engine.batches import TextColumn, pages_in
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.lost_characters import may_have_lost_characters, report_lost_characters
from html2rdf.terms import PageGraph, split_literal

_Result = TypeVar("_Result")
TakeBatch: TypeAlias = Callable[[Any, list[Context]], _Result]
"""A function that takes a batch of items and their contexts."""

_SEPARATOR = "\n"
_CHARACTERS_KEPT = 1000
"""How much of a rule's values is kept for each page. Of the rest, only the length counts."""


def watching_values(
    write: TakeBatch[_Result], number: int, rule: str | None, *, keeps_samples: bool
) -> TakeBatch[_Result]:
    """Wrap an action that takes values, to record them in `Extraction.written` under `number`.

    With the `rule`'s name, values that contain U+FFFD are reported as well.
    """

    def watch_and_write(items: Any, contexts: list[Context]) -> _Result:
        texts = items.texts if type(items) is TextColumn and not items.sizes else None
        for run, part in pages_in(contexts):
            if not (values := texts[part] if texts else _texts_in(items[part])):
                continue
            # One search of all values is far quicker than one for each value.
            joined = _SEPARATOR.join(values)
            if rule and may_have_lost_characters(joined):
                report_lost_characters(items[part], rule, run)
            if keeps_samples and number not in run.samples:
                run.samples[number] = _first_sample(items[part])
            _record(joined, number, run)
        return write(items, contexts)

    return watch_and_write


def watching_iris(identify: TakeBatch[list[Any]], number: int) -> TakeBatch[list[Any]]:
    """Wrap a function that gives resources their IRIs, to record those IRIs like values."""

    def identify_and_record(items: Any, contexts: list[Context]) -> list[Any]:
        terms = identify(items, contexts)
        for run, part in pages_in(contexts):
            if named := [*filter(None, terms[part])]:
                _record(_SEPARATOR.join(named).replace(run.iri, ""), number, run)
        return terms

    return identify_and_record


class EmbeddedLiterals(dict[int, list[str]]):
    """The statements with a literal in a page's embedded data, by the number of their writer."""


def record_embedded_values(graph: PageGraph, number: int, run: Extraction) -> None:
    """Record the literals of a page's embedded data, as `watching_values` does for a rule."""
    literals = [statement for said in graph.values() for statement in said if '"' in statement]
    if literals:
        _record(_SEPARATOR.join(literals), number, run)
        run.state(EmbeddedLiterals).setdefault(number, []).extend(literals)
        # A name is the value that the visible page is most likely to show as well.
        named = next((said for said in literals if 'name> "' in said), literals[0])
        run.samples.setdefault(number, (split_literal(named.partition(" ")[2])[0], None))


def hash_of_values(numbers: list[int], run: Extraction) -> int:
    """Return a hash of the values that some of a page's rules have written.

    The page's own address and name are left out. A page repeats those whatever it says, so they
    must not make two pages look different.
    """
    parts = []
    for number in numbers:
        start, length = run.written[number]
        parts.append(f"{length if length > len(start) else 0} {start}")
    values = _SEPARATOR.join(parts).replace(run.iri, "")
    if run.page.name:
        values = values.replace(run.page.name, "")
    return crc32(values.encode("utf-8", "surrogatepass"))


def _record(values: str, number: int, run: Extraction) -> None:
    """Add values to those of a rule. The result does not depend on where the batches end."""
    if number not in run.written:
        run.written[number] = values[:_CHARACTERS_KEPT], len(values)
        return
    start, length = run.written[number]
    if len(start) < _CHARACTERS_KEPT:
        start = f"{start}{_SEPARATOR}{values[:_CHARACTERS_KEPT]}"[:_CHARACTERS_KEPT]
    run.written[number] = start, length + len(_SEPARATOR) + len(values)


def _texts_in(items: Any) -> list[str]:
    if type(items) is TextColumn:
        return items.texts
    return [member[0] for item in items for member in item]


def _first_sample(items: Any) -> tuple[str, Any]:
    """Return the raw text and the element of the first value in a batch."""
    if type(items) is TextColumn:
        return items.raws[0], items.elements[0]
    text, element, raw, _ = next(member for item in items for member in item)
    return raw or text, element
