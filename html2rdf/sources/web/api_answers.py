"""Tells the end of an API's list from an error that is sent with the status 200.

The words of a message are not read, since they may be in any language, and "not found" may mean a
page or a key. The answer is compared with the earlier pages of its list.
"""

import json
from contextlib import suppress
from http import HTTPStatus
from typing import TypeAlias

_Path: TypeAlias = tuple[str, ...]
_Members: TypeAlias = dict[_Path, object]

_MOST_LEVELS = 4
# JSON-RPC, JSON:API and GraphQL put an error under these names, and may send data beside it.
_ERROR_MEMBERS = (("error",), ("errors",))


class ApiAnswers:
    """What the JSON pages of one list have had in common, and whether they show it complete."""

    def __init__(self) -> None:
        self._pages = 0
        self._filled: set[_Path] = set()
        """The members that have had content on some page."""
        self._always_filled: set[_Path] = set()
        self._constants: _Members = {}
        """The texts, numbers and flags that were the same on every page."""
        self._lengths: dict[_Path, list[int]] = {}
        """The lengths of each array, on the pages where it had items."""
        self._has_lost_pointer = False
        """Whether the latest page is the first with an empty `next`, `has_more` or the like."""

    def add(self, markup: object) -> None:
        """Take note of a page that gave something new."""
        members = _members(markup)
        filled = {path for path, value in members.items() if value}
        if not self._pages:
            self._always_filled = filled
            self._constants = {p: v for p, v in members.items() if not isinstance(v, list | dict)}
        emptied = (self._always_filled & members.keys()) - filled - self._lengths.keys()
        # What only the first page had, such as `"first": true`, is no pointer to the next page.
        self._has_lost_pointer = self._pages > 1 and bool(emptied)
        self._always_filled = self._always_filled & filled
        self._constants = {p: v for p, v in self._constants.items() if members.get(p) == v}
        self._filled |= filled
        self._pages += 1
        for path in filled:
            if isinstance(items := members[path], list):
                self._lengths.setdefault(path, []).append(len(items))

    def may_be_error(self, markup: object) -> bool:
        """Return whether a page that gives nothing new may stand in place of further items."""
        if not self._pages or self._is_complete():
            return False
        if not (members := _members(markup)):
            return True
        new = {path for path, value in members.items() if value and path not in self._filled}
        if not new.isdisjoint(_ERROR_MEMBERS) or self._has_other_status(members):
            return True
        if any(not isinstance(members.get(path, {}), dict) for path in self._lengths):
            return False  # The list's array is there, though it is empty or null.
        # A flag such as `"done": true`, or the count of the items, is no message.
        return any(
            isinstance(value, str) or (type(value) is int and value >= HTTPStatus.BAD_REQUEST)
            for value in map(members.get, new)
        )

    def _is_complete(self) -> bool:
        """Return whether the pages so far show by themselves that no item is left."""
        if self._has_lost_pointer:
            return True
        if self._pages < 2 or not self._lengths:
            return False  # On one page, a total looks like the size of a page.
        *earlier, last = lengths = max(self._lengths.values(), key=sum)
        if len(set(earlier)) == 1 and last < earlier[0]:
            return True
        numbers = {value for value in self._constants.values() if type(value) is int}
        return sum(lengths) in numbers - {HTTPStatus.OK, *lengths}

    def _has_other_status(self, members: _Members) -> bool:
        """Return whether a page changes what always stayed the same, and has words to say why.

        `"code": 0, "msg": "ok"` may become `"code": 7, "msg": "busy"`. One change is not enough:
        `has_more` turns false at the end, and a clock moves on.
        """
        changed = {p for p, value in self._constants.items() if members.get(p, value) != value}
        if self._pages < 2 or not changed:
            return False
        words = {
            path
            for path, value in members.items()
            if isinstance(value, str) and value.replace(" ", "").strip(".!").isalpha()
            if path in changed or path not in self._filled
        }
        return bool(words) and len(words | changed) > 1


def _members(markup: object) -> _Members:
    """Return a JSON page's value and the members of its outer objects, each under its path."""
    found: list[tuple[_Path, object]] = []
    if isinstance(markup, str | bytes):
        with suppress(ValueError, RecursionError):
            found.append(((), json.loads(markup)))
    for path, value in found:
        if isinstance(value, dict) and len(path) < _MOST_LEVELS:
            found += [((*path, key), member) for key, member in value.items()]
    return dict(found)
