"""Batches: the pages in one, and its texts held without a list and a tuple for each."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, groupby, islice, repeat
from operator import attrgetter
from typing import Any, TypeAlias

from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import BatchFunction
from html2rdf.texts import Form, Text

Pages: TypeAlias = list[tuple[Extraction, slice]]
"""Each page of a batch, with the places of its items, which stand together."""
Parents: TypeAlias = list[tuple[Extraction, str, int]]
"""For each run of items under one resource: its page, that subject, and how many they are."""

_run_of, _subject_of = attrgetter("run"), attrgetter("subject")


class Paged(list[Context]):
    """Contexts whose pages are known already."""

    pages: Pages


def pages_in(contexts: list[Context]) -> Pages:
    if isinstance(contexts, Paged):
        return contexts.pages
    if contexts[0].run is contexts[-1].run:
        return [(contexts[0].run, slice(0, len(contexts)))]
    pages, stop = [], 0
    for run, its_own in groupby(map(_run_of, contexts)):
        pages.append((run, slice(stop, stop := stop + len([*its_own]))))
    return pages


def parents_in(contexts: list[Context]) -> Parents:
    return [
        (run, subject, len([*its_own]))
        for run, part in pages_in(contexts)
        for subject, its_own in groupby(map(_subject_of, contexts[part]))
    ]


def page_by_page(function: BatchFunction) -> BatchFunction:
    """For a function that looks up what it needs of the page once, in its first context."""

    def on_each_page(items: Any, contexts: list[Context]) -> Any:
        if contexts[0].run is contexts[-1].run:
            return function(items, contexts)
        return _joined([function(items[part], contexts[part]) for _, part in pages_in(contexts)])

    return on_each_page


def _joined(batches: list[Any]) -> Any:
    forms = {b.form if type(b) is TextColumn and not b.sizes else None for b in batches}
    if len(forms) > 1 or not (form := forms.pop()):
        return list(chain.from_iterable(batches))
    whole = TextColumn([], [], [], form)
    for column in batches:
        whole.texts += column.texts
        whole.elements += column.elements
        whole.raws += column.raws
    return whole


def sole_members(items: Sequence[list[Any]]) -> list[Any] | None:
    """The member of each item, if each has exactly one."""
    try:
        return [member for (member,) in items]
    except ValueError:
        return None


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
        if type(at) is not slice:
            return self._items[at]
        sizes, part = self.sizes and self.sizes[at], at
        if sizes:
            part = slice(self._starts[at.start], self._starts[at.stop])
        return TextColumn(self.texts[part], self.elements[part], self.raws[part], self.form, sizes)

    def __iter__(self) -> Iterator[Any]:
        members = zip(self.texts, self.elements, self.raws, repeat(self.form))
        if self.sizes:
            return (list(islice(members, size)) for size in self.sizes)
        return map(list, zip(members))

    def member(self, at: int) -> Text:
        """By its place in `texts`, which is not that of its item."""
        return self.texts[at], self.elements[at], self.raws[at], self.form

    def changed_to(self, texts: list[str], form: Form) -> "TextColumn":
        return TextColumn(texts, self.elements, self.raws, form, self.sizes)

    @cached_property
    def _items(self) -> list[Any]:
        return list(self)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(self.sizes or ())]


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
