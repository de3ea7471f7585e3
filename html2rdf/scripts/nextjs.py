"""Reads what a Next.js page queues for the browser: scripts, and React's flight data.

Flight data describes the page's React elements. It is one stream of rows, which is cut anywhere
into pieces that scripts push to `self.__next_f`. A text that starts with `$` has a special
meaning: `"$1f"` is the value of row 1f, and `"$1f:props:item"` is a part of that value.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.scripts.blocks import read_json, read_json_at
from html2rdf.scripts.model import Code, Json

FLIGHT_VARIABLE = "__next_f"
"""The name of the global variable to which a Next.js page pushes its flight data."""
PUSH_STARTS = ("self.__next_", "(self.__next_", ";self.__next_", ";(self.__next_")
"""The ways in which a script starts that pushes flight data or queues a script."""

_PUSH = lazy_regex(r"self\.(__next_[fs])(?:\s*+\|\|\s*+\[\]\))?\s*+\.push\(\s*+")
_TEXT_PIECE, _BINARY_PIECE = 1, 3
# A row of text or of binary data states its length in bytes. Any other row ends with its line.
_ROW = lazy_regex(rb"([0-9a-f]*+):(?:([TAOobUSsLlGgMmV])([0-9a-f]{1,12}),|([A-Z#rx]?)([^\n]*+)\n?)")
_REFERENCE = lazy_regex(r"(?s)\$[L@]?([0-9a-f]++)(?::(.*))?")
_ELEMENT_KEYS = ("type", "key", "props")
_NOT_FINITE = ("$NaN", "$Infinity", "$-Infinity")
# The props of a layout's router that hold pages which are shown only in place of the real one.
_FALLBACK_PAGES = ("notFound", "forbidden", "unauthorized")
_DAMAGED = "is Next.js flight data with a damaged value or reference"


def component_props(script: str) -> list[Json]:
    """Return the props of each client component in the flight data that a script pushes.

    These hold the data that the server hands to the page's code. `script` may be several scripts
    joined together. Raises `InvalidValue` if the data is damaged.
    """
    from html2rdf.scripts.references import bounded, unpack

    flight = _Flight(_stream_of(_pushes(script)))
    if not flight.is_whole:
        raise InvalidValue("is Next.js flight data that is cut short or damaged")
    try:
        # Row 0 is the whole page. To start there gives the components in the page's order.
        unpack([f"${row_id}" for row_id in ("0", *flight.json_rows)], flight.decode)
    except (ValueError, TypeError, RecursionError):
        raise InvalidValue(_DAMAGED) from None
    # The type of a client component is an imported module. That of an HTML element is its tag.
    props = [each["props"] for each in flight.elements if not isinstance(each["type"], str)]
    shared = bounded([each for each in props if type(each) is dict and each])
    assert isinstance(shared, list)
    return shared.copy()


def added_scripts(script: str, type_part: str) -> list[tuple[str, str]]:
    """Return (media type, text) for inline scripts that Next.js adds to a page in the browser.

    `script` is the page's scripts that start with one of `PUSH_STARTS`, joined together. Flight
    data is decoded only where it has `type_part`, a part of the wanted media type.
    """
    pushes = []
    with suppress(InvalidValue):  # The pieces before a damaged one still count.
        for push in _pushes(script):
            pushes.append(push)
    found = []
    for push in pushes:
        match push:
            case "__next_s", [_, {"type": str(media_type), "children": str(text)}]:
                found.append((media_type, text))
    stream = _stream_of(pushes)
    if type_part.encode() in stream:
        found += _Flight(stream).inline_scripts(type_part)
    return list(dict.fromkeys(found))


def _pushes(script: str) -> Iterator[tuple[str, Json]]:
    """Yield the name of the queue and the pushed value, for each push in a script."""
    position, is_json = 0, True
    while push := _PUSH.search(script, position):
        if is_json:
            try:
                value, position = read_json_at(script, push.end())
            except InvalidValue:
                is_json = False  # A minifier has rewritten the scripts.
        if not is_json:
            from html2rdf.scripts.literals import read_literal

            value, position = read_literal(script, push.end())
        yield push[1], value


def _stream_of(pushes: Iterable[tuple[str, Json]]) -> bytes:
    """Join the pushed pieces of flight data."""
    pieces = []
    for push in pushes:
        match push:
            case "__next_f", [kind, str(text)] if kind == _TEXT_PIECE:
                pieces.append(text.encode())
            case "__next_f", [kind, str(text)] if kind == _BINARY_PIECE:
                from base64 import b64decode

                with suppress(ValueError):
                    pieces.append(b64decode(text))
    return b"".join(pieces)


class _Flight:
    """The rows of one stream of flight data. Each is parsed when it is first needed."""

    def __init__(self, stream: bytes) -> None:
        self.json_rows: dict[str, str] = {}
        """The JSON text of each row that holds a value, by the row's id."""
        self.elements: list[dict[str, Any]] = []
        """The React elements that have been decoded, as objects with `type`, `key` and `props`."""
        self._rows: dict[str, Any] = {}
        self._targets: dict[str, Any] = {}
        self._decoded: dict[int, Any] = {}
        position = 0
        while row := _ROW.match(stream, position):
            row_id, position = row[1].decode(), row.end()
            if row[2]:
                start, position = position, position + int(row[3], 16)
                if row[2] == b"T" and position <= len(stream):
                    self._rows[row_id] = _PlainText(stream[start:position], "utf-8", "replace")
            elif row[4] == b"I":
                self._rows[row_id] = {}  # A module of the page's code.
            elif row_id and row[5] and not row[4]:
                self.json_rows[row_id] = row[5].decode(errors="replace")
        self.is_whole = position == len(stream)
        """Whether the stream consists of complete rows."""

    def inline_scripts(self, type_part: str) -> Iterator[tuple[str, str]]:
        """Yield (media type, text) for each script element whose media type has a given part.

        If the text cannot be decoded, its row is given instead, so that the reader reports it.
        """
        for row_id, row in self.json_rows.items():
            if type_part not in row:
                continue
            try:
                for props in _objects_in(self._row(row_id)):
                    media_type = props.get("type")
                    if isinstance(media_type, str) and type_part in media_type:
                        yield from ((media_type, text) for text in self._script_text(props))
            except (InvalidValue, ValueError, RecursionError):
                yield f"application/{type_part}", f"{row_id}:{row}"

    def _script_text(self, props: dict[str, Any]) -> list[str]:
        """Return the text of a script element with the given props, in a list of at most one."""
        markup = self._target(props.get("dangerouslySetInnerHTML"))
        text = self._target(markup.get("__html") if type(markup) is dict else props.get("children"))
        if isinstance(text, Code):
            raise ValueError
        return [text] if isinstance(text, str) else []

    def decode(self, packed: Any) -> Any:
        """Decode one level of a value, as `unpack` needs it. The parsed rows stay unchanged."""
        value = self._target(packed)
        if type(value) is _PlainText:
            return value.plain
        if type(value) is not dict and type(value) is not list and type(value) is not tuple:
            return value
        if id(value) not in self._decoded:
            self._decoded[id(value)] = self._container(value)
        return self._decoded[id(value)]

    def _container(self, value: Any) -> Any:
        from html2rdf.scripts.references import map_as_object

        if type(value) is tuple:
            entries = map(self._target, value)
            return map_as_object((self.decode(key), member) for key, member in entries)
        if _is_element(value):
            self.elements.append(dict(zip(_ELEMENT_KEYS, value[1:], strict=False)))
            return self.elements[-1]
        return _without_fallback_pages(value).copy() if type(value) is dict else value.copy()

    def _target(self, packed: Any) -> Any:
        """Return what a text with `$` stands for, and any other value as it is."""
        if type(packed) is not str or not packed.startswith("$"):
            return packed
        if packed not in self._targets:
            self._targets[packed] = self._special_value(packed)
        return self._targets[packed]

    def _special_value(self, text: str) -> Any:
        """Return what a text with `$` stands for. A `Map` is returned as a tuple of its entries."""
        if reference := _REFERENCE.fullmatch(text):
            value = self._target(self._row(reference[1]))
            for key in reference[2].split(":") if reference[2] else ():
                value = self._target(_member(value, key))
            return value
        if text in _NOT_FINITE:
            return Code(text[1:])
        match text[1:2], text[2:]:
            case "$", _:
                return _PlainText(text[1:])
            case "D" | "S", content:  # A date, or the name of a symbol.
                return _PlainText(content)
            case "n", digits:
                return int(digits)
            case "u", _:
                return None
            case "-", "0":
                return 0
            case "W", row_id:
                return self._target(f"${row_id}")
            case "Q", row_id:
                entries = self._target(f"${row_id}")
                return tuple(entries) if type(entries) is list else entries
        return Code(text, kind="the React value")

    def _row(self, row_id: str) -> Any:
        if row_id not in self._rows:
            if row_id not in self.json_rows:  # An error, a stream, binary data or a lost row.
                return Code(f"${row_id}", kind="the React value")
            self._rows[row_id] = read_json(self.json_rows[row_id], entities=False)
        return self._rows[row_id]


class _PlainText(str):
    """A text in which a leading `$` has no special meaning."""

    @cached_property
    def plain(self) -> str:
        """The same text as an ordinary string."""
        return str(self)


def _without_fallback_pages(props: dict[str, Any]) -> dict[str, Any]:
    if "parallelRouterKey" not in props:
        return props
    return {key: value for key, value in props.items() if key not in _FALLBACK_PAGES}


def _is_element(value: Any) -> bool:
    return type(value) is list and len(value) > len(_ELEMENT_KEYS) and value[0] == "$"


def _member(value: Any, key: str) -> Any:
    """Return a member of a packed object, array or element, for one step of a reference."""
    if _is_element(value) and key in _ELEMENT_KEYS:
        return value[1 + _ELEMENT_KEYS.index(key)]
    if type(value) is list and key.isdecimal() and int(key) < len(value):
        return value[int(key)]
    if type(value) is dict and key in value:
        return value[key]
    return Code(key, kind="a reference to the missing member")


def _objects_in(value: Json) -> Iterator[dict[str, Any]]:
    """Yield every object within a JSON value, in the order of the text."""
    pending: list[Any] = [value]
    while pending:
        member = pending.pop()
        if type(member) is dict:
            yield member
            pending += reversed(_without_fallback_pages(member).values())
        elif type(member) is list:
            pending += reversed(member)
