"""Asking a server whether a page has changed (RFC 9110, section 13)."""

from typing import NamedTuple, Self

from html2rdf.sources.web.messages import Headers

_CONDITIONS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


def validators_in(headers: Headers) -> Headers:
    found = {name: headers[name] for name in _CONDITIONS if headers.get(name)}
    # A second change within the same second would have the same date.
    if headers.get("last-modified") == headers.get("date"):
        found.pop("last-modified", None)
    return found


def conditions_for(validators: Headers) -> Headers:
    return {asked: validators[name] for name, asked in _CONDITIONS.items() if validators.get(name)}


class Stamp(NamedTuple):
    """What a state remembers of a fetched page."""

    url: str
    """The key of the URL that it came from, after redirects."""
    validators: Headers

    @classmethod
    def parse(cls, text: str) -> Self:
        url, *values = text.split("\n")
        return cls(url, dict(zip(_CONDITIONS, values, strict=False)))

    def __str__(self) -> str:
        return "\n".join([self.url, *(self.validators.get(name, "") for name in _CONDITIONS)])
