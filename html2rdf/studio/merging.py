"""Two texts that grew from one: how they differ, and both sets of changes in one text."""

from difflib import SequenceMatcher, unified_diff
from itertools import pairwise


def difference(old: str, new: str) -> list[str]:
    """The lines of a unified diff, without its heading."""
    return list(unified_diff(old.split("\n"), new.split("\n"), lineterm=""))[3:]


def merged(base: str, mine: str, theirs: str) -> str | None:
    """None if both changed the same lines. Lines that both added in one place are all kept."""
    lines = base.split("\n")
    changes = list(dict.fromkeys([*_changes(lines, theirs), *_changes(lines, mine)]))
    changes.sort(key=lambda change: change[:2])
    if any(later[0] < earlier[1] for earlier, later in pairwise(changes)):
        return None
    for start, end, replacement in reversed(changes):
        lines[start:end] = replacement
    return "\n".join(lines)


def _changes(lines: list[str], text: str) -> list[tuple[int, int, tuple[str, ...]]]:
    new = text.split("\n")
    return [
        (start, end, tuple(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, lines, new).get_opcodes()
        if kind != "equal"
    ]
