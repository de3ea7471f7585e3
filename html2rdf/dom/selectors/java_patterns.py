"""Translates the Java regular expressions in jsoup's selectors for Python's `regex` module."""

import re

_TOKEN = re.compile(
    r"""\\(?P<sign>[pP])\{(?P<property>[^}]*)\}
    |\\x\{(?P<hex>[0-9A-Fa-f]+)\}
    |\\u(?P<high>[Dd][89ABab][0-9A-Fa-f]{2})\\u(?P<low>[Dd][C-Fc-f][0-9A-Fa-f]{2})
    |\\0(?P<octal>[0-3]?[0-7]{1,2})
    |\\c(?P<control>.)
    |\\k(?P<group><\w+>)
    |\(\?(?P<flags>[A-Za-z-]+)(?=[:)])
    |\\(?P<letter>.)""",
    re.X | re.S,
)
_ASCII_SETS = {
    "d": "0-9",
    "w": "A-Za-z0-9_",
    "s": r" \t-\r",
    "Alnum": "A-Za-z0-9",
    "Alpha": "A-Za-z",
    "Blank": r" \t",
    "Cntrl": r"\x00-\x1f\x7f",
    "Digit": "0-9",
    "Graph": "!-~",
    "Lower": "a-z",
    "Print": " -~",
    "Punct": r"!-/:-@\[-`{-~",
    "Space": r" \t-\r",
    "Upper": "A-Z",
    "XDigit": "0-9A-Fa-f",
}
_SETS = {
    "h": r"\t\u180e\p{Zs}",
    "v": r"\n-\r\x85\u2028\u2029",
    "javaAlphabetic": r"\p{Alphabetic}",
    "javaDigit": r"\p{Nd}",
    "javaIdeographic": r"\p{Ideographic}",
    "javaLetter": r"\p{L}",
    "javaLetterOrDigit": r"\p{L}\p{Nd}",
    "javaLowerCase": r"\p{Lowercase}",
    "javaSpaceChar": r"\p{Z}",
    "javaTitleCase": r"\p{Lt}",
    "javaUpperCase": r"\p{Uppercase}",
    "javaWhitespace": r"\t-\r\x1c-\x1f[\p{Z}--[\xa0\u2007\u202f]]",
}
_LETTERS = {"e": r"\x1b", "Z": r"(?=\r?\n?\z)"}


def from_java(source: str) -> str:
    r"""Translate a Java regular expression to a pattern with the same meaning for `regex`.

    For example, `\d` becomes `[0-9]`, since in Java it matches only ASCII digits by default.
    """
    is_unicode = any("U" in (t["flags"] or "").partition("-")[0] for t in _TOKEN.finditer(source))
    sets = _SETS if is_unicode else _SETS | _ASCII_SETS
    # Version 1 has nested sets. Its full case folding, by which `ß` is `SS`, is not Java's.
    return "(?V1)(?-f)" + _TOKEN.sub(lambda token: _translate_token(token, sets), source)


def _translate_token(token: re.Match[str], sets: dict[str, str]) -> str:
    if letter := token["letter"]:
        if members := sets.get(letter.lower()):
            return f"[^{members}]" if letter.isupper() else f"[{members}]"
        return _LETTERS.get(letter, token[0])
    if sign := token["sign"]:
        if members := sets.get(token["property"]):
            return f"[^{members}]" if sign.isupper() else f"[{members}]"
        return rf"\{sign}{{{token['property'].removeprefix('Is')}}}"
    if token["flags"]:
        # Unicode is always on, and only `\n` ends a line, so these three flags have no effect.
        flags = re.sub("[Uud]", "", token["flags"]).removesuffix("-")
        return f"(?{flags}" if flags or token.string[token.end()] == ":" else "(?:"
    if token["group"]:
        return rf"\g{token['group']}"
    return rf"\U{_code_point(token):08x}"


def _code_point(token: re.Match[str]) -> int:
    if token["high"]:
        return ord(bytes.fromhex(token["high"] + token["low"]).decode("utf-16-be"))
    if token["control"]:
        return ord(token["control"]) ^ 64
    return int(token["hex"], 16) if token["hex"] else int(token["octal"], 8)
