"""Helpers for batches of items, which actions process together for speed.

A batch is two parallel lists: the items and their contexts. One batch may cover several pages, but
the items of each page are next to each other. A batch of texts may be held as a `TextColumn`.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, groupby, islice, repeat
from operator import attrgetter
from typing import Any, TypeAlias

from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import BatchFunction
from html2rdf.texts import Form, Text

PageSlices: TypeAlias = list[tuple[Extraction, slice]]
"""The pages in a batch. Each page comes with the slice of the batch that holds its items."""
ParentGroups: TypeAlias = list[tuple[Extraction, str, int]]
"""The groups of consecutive items in a batch that have the same current resource.

Each group is a tuple of the page, the resource's term and the number of items.
"""

_run_of, _subject_of = attrgetter("run"), attrgetter("subject")


class PagedContexts(list[Context]):
    """The contexts of a batch, together with the slice of the batch that each page occupies."""

    pages: PageSlices


def pages_in(contexts: list[Context]) -> PageSlices:
    """Return each page of a batch, with the slice of the batch that holds that page's items."""
    if isinstance(contexts, PagedContexts):
        return contexts.pages
    if contexts[0].run is contexts[-1].run:
        return [(contexts[0].run, slice(0, len(contexts)))]
    pages, stop = [], 0
    for run, group in groupby(map(_run_of, contexts)):
        start = stop
        stop += len([*group])
        pages.append((run, slice(start, stop)))
    return pages


def parents_in(contexts: list[Context]) -> ParentGroups:
    """Group the consecutive items of a batch by their current resource, and count each group."""
    return [
        (run, subject, len([*group]))
        for run, part in pages_in(contexts)
        for subject, group in groupby(map(_subject_of, contexts[part]))
    ]


def page_by_page(function: BatchFunction) -> BatchFunction:
    """Wrap a batch function so that each call gets the items of only one page.

    The wrapped function can then take all that it needs to know of the page from its first context.
    """

    def on_each_page(items: Any, contexts: list[Context]) -> Any:
        if contexts[0].run is contexts[-1].run:
            return function(items, contexts)
        return _concatenate(
            [function(items[part], contexts[part]) for _, part in pages_in(contexts)]
        )

    return on_each_page


def _concatenate(batches: list[Any]) -> Any:
    """Join several batches of items into one batch.

    The result is a `TextColumn` if all are columns of the same form with one text in each item.
    """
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
    """Unwrap one-member lists: `[[a], [b]]` becomes `[a, b]`.

    Returns None if any of the lists is empty or has several members.
    """
    try:
        return [member for (member,) in items]
    except ValueError:
        return None


class TextColumn(Sequence[Any]):
    """A batch of text items, stored as parallel lists of texts, elements and raw texts.

    This saves a list and a tuple for each item. The busiest actions work on `texts` directly, and
    to all others the column looks like an ordinary sequence of items. No item in a column is empty.
    """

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
        """The number of texts in each item, or None if every item has exactly one text."""

    def __len__(self) -> int:
        return len(self.sizes or self.texts)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not slice:
            return self._items[index]
        sizes = self.sizes[index] if self.sizes else self.sizes
        part = index
        if sizes:
            part = slice(self._starts[index.start], self._starts[index.stop])
        return TextColumn(self.texts[part], self.elements[part], self.raws[part], self.form, sizes)

    def __iter__(self) -> Iterator[Any]:
        members = zip(self.texts, self.elements, self.raws, repeat(self.form))
        if self.sizes:
            return (list(islice(members, size)) for size in self.sizes)
        return map(list, zip(members))

    def member(self, index: int) -> Text:
        """Return the text at an index of `texts`, with its element, raw text and form.

        The index counts texts, not items: an item may hold several texts.
        """
        return self.texts[index], self.elements[index], self.raws[index], self.form

    def with_texts(self, texts: list[str], form: Form) -> "TextColumn":
        """Return a copy of the column with new texts and a new form, but the same elements."""
        return TextColumn(texts, self.elements, self.raws, form, self.sizes)

    @cached_property
    def _items(self) -> list[Any]:
        return list(self)

    @cached_property
    def _starts(self) -> list[int]:
        """The index in `texts` at which each item starts, followed by the total number of texts."""
        return [0, *accumulate(self.sizes or ())]


def as_column(items: Any) -> TextColumn | None:
    """Convert a batch of text items to a `TextColumn`.

    Returns None if an item is empty or if the texts differ in form, since a column cannot hold
    that.
    """
    if type(items) is TextColumn:
        return items
    if not all(items):
        return None
    texts, elements, raws, forms = map(list, zip(*chain.from_iterable(items), strict=True))
    sizes = list(map(len, items)) if len(texts) > len(items) else None
    return TextColumn(texts, elements, raws, forms[0], sizes) if len(set(forms)) == 1 else None


def text_batch(texts: list[str], elements: list[Any], form: Form, *, keep_empty: bool) -> Any:
    """Return a batch with one item for each text.

    An empty text becomes an empty item, unless `keep_empty` is set.
    """
    if keep_empty or all(texts):
        return TextColumn(texts, elements, texts, form)
    return [
        [(text, element, text, form)] if text else []
        for text, element in zip(texts, elements, strict=True)
    ]


def values_and_owners(items: Any, contexts: list[Context]) -> tuple[list[str], list[Context]]:
    """Flatten a batch into two parallel lists: all its texts or terms, and the context of each."""
    if type(items) is TextColumn:
        sizes = items.sizes
        return items.texts, [*chain(*map(repeat, contexts, sizes))] if sizes else contexts
    values = [member[0] for item in items for member in item]
    if len(values) == len(items) and all(items):
        return values, contexts
    return values, [context for item, context in zip(items, contexts, strict=True) for _ in item]
