"""Batches of texts, held without a list and a tuple for each."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, repeat
from typing import Any

from html2rdf.engine.context import Context
from html2rdf.texts import Form


def sole_members(items: Sequence[list[Any]]) -> list[Any] | None:
    """The member of each item, if each has exactly one."""
    members = list(chain.from_iterable(items))
    return members if len(members) == len(items) and all(items) else None


class TextColumn(Sequence[Any]):
    """A batch with no empty item. Some actions take `texts` whole, and the others see items."""

    def __init__(
        self,
        texts: list[str],
        elements: list[Any],
        raws: list[str],
        form: Form,
        sizes: list[int] | None = None,
    ) -> None:
        self.texts, self.elements, self.raws, self.form = texts, elements, raws, form
        self.sizes = sizes
        """How many texts each item has. None if that is always one."""

    def __len__(self) -> int:
        return len(self.sizes or self.texts)

    def __getitem__(self, at: Any) -> Any:
        return self._items[at]

    def __iter__(self) -> Iterator[Any]:
        members = zip(self.texts, self.elements, self.raws, repeat(self.form))
        if self.sizes:
            return (list(islice(members, size)) for size in self.sizes)
        return map(list, zip(members))

    def changed_to(self, texts: list[str], form: Form) -> "TextColumn":
        return TextColumn(texts, self.elements, self.raws, form, self.sizes)

    @cached_property
    def _items(self) -> list[Any]:
        return list(self)


def as_column(items: Any) -> TextColumn | None:
    """A batch of texts as a column, unless an item is empty or their forms differ."""
    if type(items) is TextColumn:
        return items
    if not all(items):
        return None
    texts, elements, raws, forms = map(list, zip(*chain.from_iterable(items), strict=True))
    sizes = list(map(len, items)) if len(texts) > len(items) else None
    return TextColumn(texts, elements, raws, forms[0], sizes) if len(set(forms)) == 1 else None


def text_batch(texts: list[str], elements: list[Any], form: Form, *, keep_empty: bool) -> Any:
    """An item for each text; an empty one for an empty text, unless those are kept."""
    if keep_empty or all(texts):
        return TextColumn(texts, elements, texts, form)
    return [[(t, e, t, form)] if t else [] for t, e in zip(texts, elements, strict=True)]


def values_and_owners(items: Any, contexts: list[Context]) -> tuple[list[str], list[Context]]:
    """Every text or term in a batch, and the context of each."""
    if type(items) is TextColumn:
        sizes = items.sizes
        return items.texts, [*chain(*map(repeat, contexts, sizes))] if sizes else contexts
    values = [member[0] for item in items for member in item]
    if len(values) == len(items) and all(items):
        return values, contexts
    return values, [context for item, context in zip(items, contexts, strict=True) for _ in item]
