"""Telling a mistyped name of a term from a new name.

A typo stops a pipeline, so this test is stricter than `errors.did_you_mean`, which only adds a hint
to what is already an error. Vocabularies are full of names that look alike, such as `minPrice` and
`maxPrice`, and their next release will have more.
"""

import re
from collections.abc import Iterable

_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_A-Za-z0-9]+"
_MIN_LENGTH_FOR_ANY_EDIT = 5
"""A shorter word is often one letter away from another real word, as `port` is from `sport`."""
_MIN_LENGTH_FOR_TWO_EDITS = 9
"""In a shorter word, two edits usually give another word, as `rooms` gives `doors`."""
_KEYBOARD_ROWS = "qwertyuiop asdfghjkl zxcvbnm"
_OPPOSITE_PREFIXES = ("un", "in", "im", "ex", "de", "en", "re", "co")
"""Adding or changing one of these gives another word: `unavailable`, `exporter`, `decoding`."""


def intended_name(name: str, known_names: Iterable[str]) -> str | None:
    """Return the known name for which `name` looks like a typo, or None. The first one wins a tie.

    For example, `nmae`, `Name`, `date_published` and `publishedDate` are typos, and `gtin16` and
    `numberOfBays` are not.
    """
    words = _words(name)
    letters = "".join(words)
    best: tuple[int, bool] | None = None
    intended = None
    for known in known_names:
        if known == name or abs(len(known) - len(letters)) > 2:
            continue
        edits = _typo_edits(words, _words(known))
        if edits is not None:
            rank = (edits, known[0].isupper() != name[0].isupper())
            if best is None or rank < best:
                best, intended = rank, known
    return intended


def _words(name: str) -> list[str]:
    """Return the words of a name in lower case: `hasGS1Link` has `has`, `gs`, `1` and `link`."""
    return [word.lower() for word in re.findall(_WORD, name)]


def _typo_edits(words: list[str], known_words: list[str]) -> int | None:
    """Return how many edits turn one name into the other, or None if they are not a typo."""
    typed, known = "".join(words), "".join(known_words)
    if typed == known:
        return 0
    if len(set(typed) ^ set(known)) > 4 or _digits(typed) != _digits(known):
        return None
    if _differ_by_lone_letter(words, known_words):
        return None
    if sorted(words) == sorted(known_words):
        return 2
    if _within_edits(typed, known, 1):
        is_long = len(known) >= _MIN_LENGTH_FOR_ANY_EDIT
        return 1 if is_long or _is_keyboard_typo(typed, known) else None
    changed = "".join(word for word in known_words if word not in words)
    if len(changed) >= _MIN_LENGTH_FOR_TWO_EDITS and _within_edits(typed, known, 2):
        return None if _differ_by_prefix(words, known_words) else 2
    return None


def _digits(name: str) -> list[str]:
    """Return the digits in a name."""
    return [character for character in name if character.isdigit()]


def _differ_by_lone_letter(words: list[str], known_words: list[str]) -> bool:
    """Return whether two names belong to one series, as `EvidenceLevelA` and `EvidenceLevelD`."""
    different = set(words) ^ set(known_words)
    return len(different) == 2 and all(len(word) == 1 for word in different)


def _first_difference(first: str, second: str) -> int:
    """Return the length of the start that two texts share."""
    shorter = min(len(first), len(second))
    return next((at for at in range(shorter) if first[at] != second[at]), shorter)


def _within_edits(first: str, second: str, edits: int) -> bool:
    """Return whether this many insertions, deletions, replacements or swaps make texts equal."""
    start = _first_difference(first, second)
    first, second = first[start:], second[start:]
    if max(len(first), len(second)) <= edits:
        return True
    if not edits:
        return False
    rests = [(first[1:], second), (first, second[1:]), (first[1:], second[1:])]
    if first[:2] == second[1::-1]:
        rests.append((first[2:], second[2:]))
    return any(_within_edits(*rest, edits - 1) for rest in rests)


def _is_keyboard_typo(typed: str, known: str) -> bool:
    """Return whether the one edit between two short words is of a kind that fingers make."""
    if sorted(typed) == sorted(known):
        return True
    at = _first_difference(typed, known)
    if len(typed) != len(known):
        return at > 0 and len(typed) > 2
    pair = typed[at] + known[at]
    return at > 0 and (pair in _KEYBOARD_ROWS or pair[::-1] in _KEYBOARD_ROWS)


def _differ_by_prefix(words: list[str], known_words: list[str]) -> bool:
    """Return whether two names differ only in a prefix of one word, as opposites do."""

    def stems(word: str) -> set[str]:
        return {word.removeprefix(prefix) for prefix in _OPPOSITE_PREFIXES} | {word}

    return len(words) == len(known_words) and all(
        stems(word) & stems(known) for word, known in zip(words, known_words, strict=True)
    )
