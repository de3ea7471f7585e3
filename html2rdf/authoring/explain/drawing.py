"""Formatting the rows of a pipeline's outline as a text table, for a terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from html2rdf.authoring.explain.outline import OutlineRow

_MAX_DEPTH = 30
_MAX_TITLE_WIDTH = 56
_MAX_SAMPLES_WIDTH = 60


class _TreePrefix(NamedTuple):
    """The characters, such as `│  ├─ `, that show where one row stands in the tree."""

    title: str
    """The characters before the row's title."""
    below: str
    """The characters before each further line of the row, such as a note."""


def draw(rows: Sequence[OutlineRow]) -> Iterator[str]:
    """Yield the lines of a table that shows a pipeline's steps as a tree, with their counts.

    A note follows its step after `?`, and a problem follows its step after `!`.
    """
    prefixes = _tree_prefixes(rows)
    titles = [prefix.title + row.title for row, prefix in zip(rows, prefixes, strict=True)]
    width = max(len(title) for title in ["step", *titles] if len(title) <= _MAX_TITLE_WIDTH)
    digits = max(len("out"), *(len(f"{max(row.taken or 0, row.given or 0):,}") for row in rows))
    yield f"line  {'step':{width}}  {'in':>{digits}}  {'out':>{digits}}  values"
    for row, title, prefix in zip(rows, titles, prefixes, strict=True):
        text = f"{row.line or '':>4}  {title:{width}}"
        if row.taken is not None:
            if len(title) > width:
                # The counts of a step with a very long title get a line of their own.
                yield text
                text = f"{'':4}  {prefix.below:{width}}"
            samples = _join_samples(row.samples)
            text += f"  {row.taken:>{digits},}  {row.given:>{digits},}  {samples}"
        yield text.rstrip()
        yield from (f"{'':4}  {prefix.below}? {note}" for note in row.notes)
        yield from (f"{'':4}  {prefix.below}! {problem}" for problem in row.problems)


def _tree_prefixes(rows: Sequence[OutlineRow]) -> list[_TreePrefix]:
    """Return the tree-drawing characters that go before each row of an outline."""
    prefixes = []
    # The rows are visited from the last, so this says for each depth whether a later row is there.
    has_later_row: list[bool] = []
    for row in reversed(rows):
        depth = min(row.depth, _MAX_DEPTH)
        has_children = len(has_later_row) > depth + 1
        del has_later_row[depth + 1 :]
        while len(has_later_row) <= depth:
            has_later_row.append(False)
        bars = ["│  " if continues else "   " for continues in has_later_row[1:]]
        before_title = "".join(bars[:-1])
        if depth > 0:
            before_title += "├─ " if has_later_row[depth] else "└─ "
        prefixes.append(_TreePrefix(before_title, "".join(bars) + ("│ " if has_children else "  ")))
        has_later_row[depth] = True
    return prefixes[::-1]


def _join_samples(samples: Sequence[str]) -> str:
    """Join sample values with commas. `…` replaces the values that do not fit in the column."""
    text = samples[0] if samples else ""
    for sample in samples[1:]:
        if len(text) + len(sample) > _MAX_SAMPLES_WIDTH:
            return f"{text}, …"
        text += f", {sample}"
    return text
