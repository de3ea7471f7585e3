"""Comparing and merging two texts that were both edited from the same original."""

from difflib import SequenceMatcher, unified_diff
from itertools import pairwise
from typing import NamedTuple

_DIFF_HEADING_LINES = 3


class _Change(NamedTuple):
    """An edit to a text: the lines from `start` up to `end` are replaced by `lines`."""

    start: int
    end: int
    lines: tuple[str, ...]


def difference(old: str, new: str) -> list[str]:
    """Return the lines of a unified diff between two texts, without the diff's heading."""
    return list(unified_diff(old.split("\n"), new.split("\n"), lineterm=""))[_DIFF_HEADING_LINES:]


def merge_texts(base: str, mine: str, theirs: str) -> str | None:
    """Return `base` with the edits of both other texts, or None if both changed the same lines.

    If both texts added lines in the same place, all those lines are kept.
    """
    lines = base.split("\n")
    changes = list(dict.fromkeys([*_changes(lines, theirs), *_changes(lines, mine)]))
    changes.sort(key=lambda change: (change.start, change.end))
    if any(later.start < earlier.end for earlier, later in pairwise(changes)):
        return None
    for change in reversed(changes):
        lines[change.start : change.end] = change.lines
    return "\n".join(lines)


def _changes(lines: list[str], text: str) -> list[_Change]:
    """Return the edits that turn `lines` into the lines of `text`."""
    new = text.split("\n")
    return [
        _Change(start, end, tuple(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, lines, new).get_opcodes()
        if kind != "equal"
    ]
