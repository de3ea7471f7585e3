"""Reads booleans, durations, and the XSD datatypes that are only checked against a pattern."""

import re
from collections.abc import Callable

from html2rdf.errors import InvalidValue
from html2rdf.terms import XSD, literal
from html2rdf.values.characters import simplify_text

_TRUE = "true 1 yes y t on ✓ ✔ ☑ ✅ ja oui sí si sì sim tak ano да так evet kyllä wahr vrai 是 はい"
_FALSE = (
    "false 0 no n f off ✗ ✘ ❌ nein non não nee nej nei nie ne нет ні hayır ei falsch faux "
    "否 いいえ"
)
_BOOLEANS = dict.fromkeys(_TRUE.split(), "true") | dict.fromkeys(_FALSE.split(), "false")

_ZONE = r"(?:Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00))?"
_YEARS_MONTHS = r"(?:\d++Y)?(?:\d++M)?"
_DAYS_TIME = r"(?:\d++D)?(?:T(?=\d)(?:\d++H)?(?:\d++M)?(?:\d++(?:\.\d++)?S)?)?"
_NAME_START = (
    "A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f"
    "\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
)
_NAME_REST = _NAME_START + "0-9.\xb7\u0300-\u036f\u203f\u2040-"
_LOCAL_NAME = f"[{_NAME_START}][{_NAME_REST}]*+"
_BASE64 = "[A-Za-z0-9+/]"

# Each datatype's lexical form, and an example for messages.
_FORMS = {
    "boolean": ("true|false", "true, no or 1; translate other words with `map`"),
    "duration": (rf"-?P(?=.){_YEARS_MONTHS}{_DAYS_TIME}", "PT1H30M or 1 h 30 min"),
    "dayTimeDuration": (rf"-?P(?=.){_DAYS_TIME}", "P2DT12H"),
    "yearMonthDuration": (rf"-?P(?=.){_YEARS_MONTHS}", "P1Y6M"),
    "gMonth": (rf"--(?:0[1-9]|1[0-2]){_ZONE}", "--05"),
    "gDay": (rf"---(?:0[1-9]|[12]\d|3[01]){_ZONE}", "---17"),
    "gMonthDay": (
        rf"--(?!02-3|(?:0[469]|11)-31)(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]){_ZONE}",
        "--05-17",
    ),
    "hexBinary": ("(?:[0-9A-Fa-f]{2})*+", "0FB7"),
    "base64Binary": (
        f"(?:{_BASE64}{{4}})*+(?:{_BASE64}{{2}}[AEIMQUYcgkosw048]=|{_BASE64}[AQgw]==)?",
        "aGk=",
    ),
    "language": ("[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*+", "pt-BR"),
    "anyURI": (r"[^\x00-\x1f]*+", "https://example.org/"),
    **dict.fromkeys(("normalizedString", "token"), (r"[^\x00-\x1f]*+", "a line of text")),
    "NMTOKEN": (f"[:{_NAME_REST}]++", "2-b"),
    "Name": (f"[:{_NAME_START}][:{_NAME_REST}]*+", "part:two"),
    **dict.fromkeys(("NCName", "ID", "IDREF", "ENTITY"), (_LOCAL_NAME, "part-two")),
}
LEXICAL_TYPES = tuple(_FORMS)
"""The names of the XSD datatypes that are validated by a pattern, such as `boolean`."""


def lexical_reader(name: str, tag: str | None) -> Callable[[str], str]:
    """Return a function that turns a text into an N-Triples literal of the XSD datatype `name`.

    The function normalises the text (`yes` becomes `true` for a boolean), and raises `InvalidValue`
    if the result does not match the datatype's pattern.
    """
    form, example = _FORMS[name]
    is_valid = re.compile(form, re.ASCII).fullmatch
    normalise = _NORMALISERS.get(name, _collapse_spaces)

    def read(text: str) -> str:
        if normalise is _normalise_duration and not re.match(r"(?i)\s*-?PT?[0-9]", text):
            from html2rdf.values.durations import written_duration

            text = written_duration(text, tag) or text
        text = normalise(text)
        if not is_valid(text):
            raise InvalidValue(f"is not an xsd:{name}, such as {example}")
        return literal(text, XSD + name)

    return read


def _collapse_spaces(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text).strip(" ")


def _normalise_boolean(text: str) -> str:
    # U+FE0F asks for the emoji form of a tick or a cross.
    return _BOOLEANS.get(simplify_text(text).casefold().rstrip(".\ufe0f"), "")


def _normalise_duration(text: str) -> str:
    text = text.strip().upper()
    # ISO 8601 has weeks, and XSD does not.
    weeks = re.fullmatch(r"(-?)P([0-9]{1,9})W", text)
    return f"{weeks[1]}P{int(weeks[2]) * 7}D" if weeks else text


_NORMALISERS: dict[str, Callable[[str], str]] = {
    "boolean": _normalise_boolean,
    **dict.fromkeys(("duration", "dayTimeDuration", "yearMonthDuration"), _normalise_duration),
    "base64Binary": lambda text: "".join(text.split()),
    "normalizedString": lambda text: re.sub(r"[\t\r\n]", " ", text),
}
