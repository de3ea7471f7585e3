"""Builds conditional requests, which ask a server whether a page has changed (RFC 9110, 13).

A "validator" is a response header that identifies a version: `ETag` or `Last-Modified`.
"""

from typing import NamedTuple, Self

from html2rdf.sources.web.messages import Headers

_CONDITION_FOR_VALIDATOR = {"etag": "if-none-match", "last-modified": "if-modified-since"}


def validators_in(headers: Headers) -> Headers:
    """Return those of a response's `ETag` and `Last-Modified` headers that can reveal a change."""
    validators = {name: headers[name] for name in _CONDITION_FOR_VALIDATOR if headers.get(name)}
    # If the page changed in the second that it was sent, another change could get the same date.
    if headers.get("last-modified") == headers.get("date"):
        validators.pop("last-modified", None)
    return validators


def conditional_headers(validators: Headers) -> Headers:
    """Turn a stored `ETag` into `If-None-Match`, and `Last-Modified` into `If-Modified-Since`."""
    return {
        condition: validators[name]
        for name, condition in _CONDITION_FOR_VALIDATOR.items()
        if validators.get(name)
    }


class HttpStamp(NamedTuple):
    """The URL, ETag and modification date of a fetched page, which `--state` stores as text.

    The next run uses them to ask the server whether the page has changed.
    """

    url: str
    """The normalized URL that the page came from, after all redirects."""
    validators: Headers

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a stamp from its stored form: URL, ETag and modification date, each on a line."""
        url, *values = text.split("\n")
        return cls(url, dict(zip(_CONDITION_FOR_VALIDATOR, values, strict=False)))

    def __str__(self) -> str:
        values = (self.validators.get(name, "") for name in _CONDITION_FOR_VALIDATOR)
        return "\n".join([self.url, *values])
