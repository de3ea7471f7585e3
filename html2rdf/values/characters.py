"""Evening out the many ways to write a digit, a space or a hyphen."""

import re
import unicodedata

_INVISIBLE = (
    "\xad\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = {
    **_FULL_WIDTH,
    **dict.fromkeys(map(ord, _INVISIBLE)),
    **dict.fromkeys(map(ord, "‐‑﹣"), "-"),
    **dict.fromkeys(map(ord, "’‘ʼ´′"), "'"),
}
FIGURES = re.compile(r"[0-9](?<![^\W\d][23])(?<!\^[23])[0-9.,]*|[0-9][0-9.,]*[0-9]")
"""The digits of a number, but not the one that ends a unit such as `m2`."""
_OTHER_DIGIT = re.compile(r"[^\D0-9]")


def simplified(text: str) -> str:
    """Give a text with ASCII digits, single spaces and no invisible marks.

    NFKC would not do: it turns `49⁹⁹` into `4999`.
    """
    if not text.isascii():
        text = _OTHER_DIGIT.sub(_ascii_digit, text.translate(_PLAIN))
    return " ".join(text.split())


def words_in(text: str) -> list[str]:
    # `\w` would cut the words of Indic scripts at each vowel sign.
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def _ascii_digit(found: re.Match[str]) -> str:
    return str(unicodedata.decimal(found[0]))
