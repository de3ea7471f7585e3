"""Normalises the many ways in which Unicode can write a digit, a space or a hyphen."""

import re
import unicodedata

_INVISIBLE = (
    "\xad\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2066\u2067\u2068\u2069\ufeff"
)
# The full-width forms of ASCII characters, such as `５`, lie at a fixed distance from them.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = {
    **_FULL_WIDTH,
    **dict.fromkeys(map(ord, _INVISIBLE)),
    **dict.fromkeys(map(ord, "‐‑﹣"), "-"),
    **dict.fromkeys(map(ord, "’‘ʼ´′"), "'"),
}
MAX_CAPTION_LENGTH = 120
"""The length above which a text is not taken as a header or label."""
DIGIT_RUN = re.compile(r"[0-9](?<![^\W\d][23])(?<!\^[23])[0-9.,]*|[0-9][0-9.,]*[0-9]")
"""A regular expression for the digits of a number, with the dots and commas among them.

It does not match the digit that ends a unit such as `m2`.
"""
_OTHER_DIGIT = re.compile(r"[^\D0-9]")


def simplify_text(text: str) -> str:
    """Return a text with ASCII digits, single spaces and no invisible characters.

    Unicode's NFKC normalisation is not used, because it turns `49⁹⁹` into `4999`.
    """
    if not text.isascii():
        text = _OTHER_DIGIT.sub(_ascii_digit, text.translate(_PLAIN))
    return " ".join(text.split())


def words_in(text: str) -> list[str]:
    """Split a text into words, which are runs of letters, digits and combining marks."""
    # `\w` would cut the words of Indic scripts at each vowel sign.
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def _ascii_digit(found: re.Match[str]) -> str:
    return str(unicodedata.decimal(found[0]))
