"""Records as JSON and JSON Lines: one line for each page."""

from json.encoder import encode_basestring
from typing import Any

from html2rdf.formats.writer import PageData, Writer
from html2rdf.scripts.model import json_text


class JsonLinesWriter(Writer):
    writes_records = True

    def encode(self, data: PageData) -> bytes:
        return _encode(record_json(data.record) + "\n")


class JsonWriter(Writer):
    writes_records = True
    header, separator, footer = b"[", b",", b"\n]\n"

    def encode(self, data: PageData) -> bytes:
        return _encode("\n" + record_json(data.record))


def record_json(value: Any) -> str:
    """Compact JSON. `json.dumps` would round a decimal to the digits of a float."""
    try:
        return _by_recursion(value)
    except RecursionError:
        return json_text(value)


def _by_recursion(value: Any) -> str:
    kind = type(value)
    if kind is str:
        return encode_basestring(value)
    if kind is list:
        return f"[{','.join(map(_by_recursion, value))}]"
    if kind is not dict:
        return json_text(value)
    members = []
    for name, member in value.items():
        # Most fields hold one text, which is not worth two more calls.
        if type(member) is list and len(member) == 1 and type(member[0]) is str:
            members.append(f"{encode_basestring(name)}:[{encode_basestring(member[0])}]")
        else:
            members.append(f"{encode_basestring(name)}:{_by_recursion(member)}")
    return f"{{{','.join(members)}}}"


def _encode(text: str) -> bytes:
    # A lone surrogate has no UTF-8, and Python's escape for it is also JSON's.
    return text.encode("utf-8", "backslashreplace")
