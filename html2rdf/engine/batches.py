"""The commonest batch, with one member in each item, held without a list and a tuple for each."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from html2rdf.engine.context import Context
from html2rdf.texts import Form


def sole_members(items: Sequence[list[Any]]) -> list[Any] | None:
    """The member of each item, if each has exactly one."""
    members = list(chain.from_iterable(items))
    return members if len(members) == len(items) and all(items) else None


class TextColumn(Sequence[Any]):
    """A batch of one text in each item. Output takes `texts` whole; other actions see items."""

    __slots__ = ("elements", "form", "raws", "texts")

    def __init__(self, texts: list[str], elements: list[Any], raws: list[str], form: Form) -> None:
        self.texts, self.elements, self.raws, self.form = texts, elements, raws, form

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, at: Any) -> Any:
        return [(self.texts[at], self.elements[at], self.raws[at], self.form)]

    def __iter__(self) -> Iterator[Any]:
        return map(list, zip(zip(self.texts, self.elements, self.raws, repeat(self.form))))


def text_batch(texts: list[str], elements: list[Any], form: Form, *, keep_empty: bool) -> Any:
    """An item for each text; an empty one for an empty text, unless those are kept."""
    if keep_empty or all(texts):
        return TextColumn(texts, elements, texts, form)
    return [[(t, e, t, form)] if t else [] for t, e in zip(texts, elements, strict=True)]


def values_and_owners(items: Any, contexts: list[Context]) -> tuple[list[str], list[Context]]:
    """Every text or term in a batch, and the context of each."""
    if type(items) is TextColumn:
        return items.texts, contexts
    values = [member[0] for item in items for member in item]
    if len(values) == len(items) and all(items):
        return values, contexts
    return values, [context for item, context in zip(items, contexts, strict=True) for _ in item]
