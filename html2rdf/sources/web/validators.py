"""Builds conditional requests, which ask a server whether a page has changed (RFC 9110, 13).

A "validator" is a response header that identifies a version: `ETag` or `Last-Modified`.
"""

import re
from typing import NamedTuple, Self
from zlib import crc32

from html2rdf.sources.web.messages import CONTROL_CHARACTER, Headers

_CONDITION_FOR_VALIDATOR = {"etag": "if-none-match", "last-modified": "if-modified-since"}
_CODING_SUFFIX = re.compile(r'-(?:gzip|br|deflate|zstd)(?="$)')
_DATE_TRUST_LIMITS = (3, 4, 5, 6)
"""How many times in a row a date alone may stand for a page. The page's URL picks one of these
limits, so that the pages of a site are not all downloaded again in the same run.
"""


def validators_in(headers: Headers) -> Headers:
    """Return those of a response's `ETag` and `Last-Modified` headers that can reveal a change."""
    validators = {name: headers[name] for name in _CONDITION_FOR_VALIDATOR if headers.get(name)}
    # If the page changed in the second that it was sent, another change could get the same date.
    if headers.get("last-modified") == headers.get("date"):
        validators.pop("last-modified", None)
    return validators


def conditional_headers(url_key: str, validators: Headers, times_trusted: int) -> Headers:
    """Turn a stored `ETag` into `If-None-Match`, and `Last-Modified` into `If-Modified-Since`.

    `times_trusted` counts the answers "not modified" since the page was last downloaded. A date
    alone is soon no longer sent, because a page that is restored from a backup has an older date.
    """
    limit = _DATE_TRUST_LIMITS[crc32(url_key.encode()) % len(_DATE_TRUST_LIMITS)]
    if not validators.get("etag") and times_trusted >= limit:
        return {}
    conditions = {
        condition: validators[name]
        for name, condition in _CONDITION_FOR_VALIDATOR.items()
        if validators.get(name) and not CONTROL_CHARACTER(validators[name])
    }
    # Apache sends `"x-gzip"` with a compressed page, but compares the condition with `"x"`.
    if _CODING_SUFFIX.search(etag := conditions.get("if-none-match", "")):
        conditions["if-none-match"] = f"{etag}, {_CODING_SUFFIX.sub('', etag)}"
    return conditions


class HttpStamp(NamedTuple):
    """The URL, ETag and modification date of a fetched page, which `--state` stores as text.

    The next run uses them to ask the server whether the page has changed.
    """

    url: str
    """The normalized URL that the page came from, after all redirects."""
    validators: Headers
    times_trusted: int = 0
    """How many runs in a row have taken the page as unchanged by its date alone."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a stamp from its stored form: URL, ETag, date and any count, each on a line."""
        url, *values = text.split("\n")
        count = "".join(values[len(_CONDITION_FOR_VALIDATOR) :])
        validators = dict(zip(_CONDITION_FOR_VALIDATOR, values, strict=False))
        return cls(url, validators, int(count) if count.isdecimal() else 0)

    def trusted_again(self) -> Self:
        """Return the stamp to store after the server has answered "not modified"."""
        if self.validators.get("etag"):
            return self
        return self._replace(times_trusted=self.times_trusted + 1)

    def __str__(self) -> str:
        values = (self.validators.get(name, "") for name in _CONDITION_FOR_VALIDATOR)
        count = [str(self.times_trusted)] if self.times_trusted else []
        return "\n".join([self.url, *values, *count])
