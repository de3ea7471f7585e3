"""The JSON and JSON Lines formats, which write each page's record on one line."""

from json.encoder import encode_basestring
from typing import Any

from html2rdf.formats.writer import PageData, Writer
from html2rdf.scripts.model import Number, json_text


class JsonLinesWriter(Writer):
    """Writes JSON Lines, with the record of one page on each line."""

    writes_records = True

    def encode(self, data: PageData) -> bytes:
        return _to_utf8(record_json(data.record) + "\n")


class JsonWriter(Writer):
    """Writes one JSON array that holds the record of each page."""

    writes_records = True
    header, separator, footer = b"[", b",", b"\n]\n"

    def encode(self, data: PageData) -> bytes:
        return _to_utf8("\n" + record_json(data.record))


def record_json(value: Any) -> str:
    """Return a record, or any value in one, as compact JSON that keeps the digits of numbers.

    `json.dumps` would round a decimal to the digits of a float.
    """
    try:
        return _recursive_json(value)
    except RecursionError:
        return json_text(value)


def _recursive_json(value: Any) -> str:
    """Return a value as compact JSON. This is fast, but deep nesting raises `RecursionError`."""
    kind = type(value)
    if kind is str:
        return encode_basestring(value)
    if kind is list:
        return f"[{','.join(map(_recursive_json, value))}]"
    if kind is Number:
        return str(value.text)
    if kind is int:
        return str(value)
    if kind is not dict:
        return "null" if value is None else json_text(value)
    members = []
    for name, member in value.items():
        # Most fields are a list of one text, and this case saves two calls for each.
        if type(member) is list and len(member) == 1 and type(member[0]) is str:
            members.append(f"{encode_basestring(name)}:[{encode_basestring(member[0])}]")
        else:
            members.append(f"{encode_basestring(name)}:{_recursive_json(member)}")
    return f"{{{','.join(members)}}}"


def _to_utf8(text: str) -> bytes:
    # UTF-8 cannot encode a lone surrogate, and Python's escape for one is also valid JSON.
    return text.encode("utf-8", "backslashreplace")
