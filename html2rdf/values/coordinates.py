"""Reads latitudes and longitudes, such as `41.29° S` or `33°51′36″S`, as signed degrees."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.values.affixes import is_negative
from html2rdf.values.characters import MAX_CAPTION_LENGTH, simplify_text
from html2rdf.values.number_styles import NumberStyle

_MAX_TEXT_LENGTH = 80
# A millionth of a degree is about 0.1 m, and a second of arc about 30 m.
_DECIMAL_PLACES = 6
# No power or time is given this precisely on a page, so `73.9857 W` is a longitude.
_SURE_DECIMAL_PLACES = 4
_HEMISPHERES = {
    **dict.fromkeys(("n", "north", "nord", "norte", "nb", "с.ш", "北緯", "北纬"), "N"),
    **dict.fromkeys(("s", "south", "sud", "süd", "sur", "sul", "zb", "ю.ш", "南緯", "南纬"), "S"),
    **dict.fromkeys(
        ("e", "east", "est", "este", "ost", "ol", "ø", "ö", "в.д", "東経", "東經", "东经"), "E"
    ),
    **dict.fromkeys(
        ("w", "west", "ouest", "oeste", "ovest", "wl", "з.д", "西経", "西經", "西经"), "W"
    ),
}
# These words take endings: `westlicher Länge`, `южной широты`.
_ADJECTIVES = {
    "N": r"northern|n[öø]rdl(?:ich\w*)?|nordlig\w*|noorderbreedte|северн\w+",
    "S": r"southern|südl(?:ich\w*)?|sydlig\w*|s[øö]r|syd|zuid|zuiderbreedte|южн\w+",
    "E": r"eastern|östl(?:ich\w*)?|[øö]stlig\w*|[øö]st|oost|leste|oosterlengte|восточн\w+",
    "W": r"western|westl(?:ich\w*)?|v[eä]stlig\w*|v[eä]st|westerlengte|западн\w+",
}
_NORDIC_LANGUAGES = ("da", "no", "nb", "nn", "sv", "is", "fo")
_AXIS = lazy_regex(
    r"(?i)lat|long?|lng|(?:lat|long)itud\w*|breite\w*|länge\w*|bredde\w*|lengde\w*|(?:шир|долг)от\w"
)
_FILLER = lazy_regex(
    r"(?i)deg|degrees?|degrés?|grad(?:os?|i|er)?|graus|decimal|dd|gps|wgs|coordinates?"
    r"|of|the|in|de|di|von|greenwich|equator"
)
_WORD = lazy_regex(r"[сювз]\. ?[шд]|[^\W\d_º]+")
_WORD_AND_DOT = lazy_regex(r"\(°?[^\W\d_]+\)|[^\W\d_º]+(?:\.(?!$))?")
# An angle with any marks, or none, between its parts: `33d 51m 36s`, `33 51 36`, `33:51:36`.
_LOOSE_ANGLE = lazy_regex(
    r"([0-9]{1,3}(?:[.,][0-9]+)?)(?:(?: ?(?:[°º˚:]|d|deg|degrees) ?| )([0-9]{1,2}(?:[.,][0-9]+)?)"
    r"(?:(?: ?(?:[':]|m|min|minutes) ?| )([0-9]{1,2}(?:[.,][0-9]+)?)"
    r"(?: ?(?:[\"″”]|''|sec(?:onds)?\b)|s(?= ?[NSEW]))?| ?(?:'|m(?:in(?:utes)?)?\b))?"
    r"| ?(?:[°º˚]|d\b))?"
)
# The letter O is east (Ost, oost) in some languages, and west (ouest, oeste) in others.
_MEANING_OF_O = {
    **dict.fromkeys(("de", "nl", "af", "sv", "lb"), "E"),
    **dict.fromkeys(("fr", "es", "pt", "it", "ca", "gl"), "W"),
}
# In these languages S is north (sever), and Z west (západ).
_SLAVIC = {"s": "N", "j": "S", "v": "E", "z": "W"}
_SLAVIC_LANGUAGES = ("cs", "sk", "sl", "hr", "bs", "sr")
_PART = r"[0-9]{1,2}(?:[.,][0-9]{1,12})?"
_ANGLE = (
    r"(?P<degrees>[0-9]{1,3}(?:[.,][0-9]{1,20})?) ?(?P<mark>[°º˚]|deg(?:rees)?\b)?"
    rf"(?(mark)(?: ?(?P<minutes>{_PART}) ?(?P<prime>')?"
    rf"(?: ?(?P<seconds>{_PART}) ?(?:[\"″”]|'')?)?)?)"
)
_COORDINATE = lazy_regex(
    r"(?P<label>[^0-9]*?)(?:(?<!\w)(?P<leading>[NSEWO]) ?|(?P<sign>[-−+]))?"
    rf"{_ANGLE} ?(?P<trailing>[^\W\d]{{1,5}}|[сювз]\. ?[шд])?\.?"
)
_AXIS_AT_END = lazy_regex(r"(?i)(?<=[a-z]) (?:latitude|longitude|of greenwich|of the equator)$")
_CJK_AXIS = lazy_regex("[南北][緯纬]|[東东西][経經经]")
_CJK_MARKS = str.maketrans("度分秒", "°'\"")
_PAIR = lazy_regex(r"[0-9°'\"″] ?[NS][ ,;/]+[0-9].*[EW]$")
_PICK_FROM_PAIR = (
    r"holds two coordinates; for the latitude use `match: '^.*?[\d\W][NS]\b'`, "
    r"and for the longitude `match: '[\d\W][NS][ ,;/]+(.+)'`"
)


def signed_degrees(text: str, tag: str | None, style: NumberStyle) -> str | None:
    """Return a coordinate as decimal degrees in machine form: `33°51′36″S` becomes `-33.86`.

    Returns `None` for a text that is no coordinate, or that needs no more than the usual reading of
    a number. Raises `InvalidValue` if the text may be a coordinate, but its value is not certain.
    """
    if len(text) > _MAX_TEXT_LENGTH:
        return None
    whole = simplify_text(text)
    text = _AXIS_AT_END.sub("", whole)
    found = _COORDINATE.fullmatch(text)
    word = (found["trailing"] or found["leading"] or "") if found else ""
    if not _hemisphere(word, tag, is_angle=True) and _is_coordinate_in_words(whole, tag):
        text = coordinate_reader(str, tag, None)(whole)
        found = _COORDINATE.fullmatch(text)
    if not found:
        if _PAIR.search(text):
            raise InvalidValue(_PICK_FROM_PAIR)
        return None
    word = found["trailing"] or found["leading"] or ""
    hemisphere = _hemisphere(word, tag, is_angle=bool(found["mark"]))
    if (word and not hemisphere) or found["label"].endswith((".", ",")):
        return None
    if not found["mark"] and not _is_coordinate_without_mark(found, word, hemisphere):
        return None
    if not hemisphere and not found["prime"]:
        return None
    try:
        has_minus = is_negative(found["label"] + (found["sign"] or ""), "", style)
    except InvalidValue as error:
        # The usual advice, to pick the digits out, would lose the minutes and the hemisphere.
        cause = str(error).partition("; ")[0]
        raise InvalidValue(f"{cause}; if it may be dropped, remove it with `replace`") from None
    if has_minus and hemisphere:
        raise InvalidValue("has both a sign and a hemisphere; remove one with `replace`")
    degrees = _degrees(found)
    if Decimal(degrees) > {"N": 90, "S": 90, "E": 180, "W": 180}.get(hemisphere, 360):
        if len(word) > 1 and hemisphere in ("S", "W"):
            raise InvalidValue("is too large for a coordinate; keep it as text")
        return None
    is_below_zero = (has_minus or hemisphere in ("S", "W")) and Decimal(degrees)
    return f"-{degrees}" if is_below_zero else degrees


def coordinate_reader(
    read_number: Callable[[str], str], tag: str | None, header_hemisphere: str | None
) -> Callable[[str], str]:
    """Return a reader for texts that are known to be latitudes or longitudes.

    Every word must be understood, since an unknown one may mean south or west.
    `header_hemisphere` is the N, S, E or W that applies to a text that names none.
    """
    is_header_negative = header_hemisphere in ("S", "W")

    def read(text: str) -> str:
        if not (is_header_negative or text.strip("0123456789.,-")):
            return read_number(text)
        plain = simplify_text(text).translate(_CJK_MARKS)
        angle = _LOOSE_ANGLE.search(plain) if len(plain) <= _MAX_TEXT_LENGTH else None
        if not angle or _PAIR.search(plain) or re.fullmatch(r"[-+0-9.]+[eE]-?[0-9]+", plain):
            return read_number(text)
        before, after = plain[: angle.start()], plain[angle.end() :]
        # `33 51` may be two numbers, but `33 51 S` is one.
        is_bare = angle[2] and not re.search(r"[^-−+0-9., ]", plain)
        if is_bare or re.search("[0-9]", after):
            raise InvalidValue("is not one coordinate; pick the whole of one out with `match`")
        label, _, before = before.rpartition(":")
        named = _named_hemispheres(f"{before} {after}", tag)
        hemisphere = named or caption_hemisphere(label, tag, True) or header_hemisphere
        sign, rest = (_WORD_AND_DOT.sub("", side).strip() for side in (before, after))
        if sign in ("-", "−") and not named and hemisphere in ("N", "E"):
            hemisphere = None  # Under `Latitude (°N)`, south is negative.
        degrees, minutes, seconds = angle.groups()
        parts = f"{minutes}'" if minutes else ""
        parts += f'{seconds}"' if seconds else ""
        # A word, unlike a letter, means the same in every language.
        word = {"N": "north", "S": "south", "E": "east", "W": "west"}.get(hemisphere or "", "")
        if rest.strip(". ") or sign not in ("", "-", "−", "+"):
            if hemisphere in ("S", "W") or minutes:
                raise InvalidValue("has marks that no coordinate has; remove them with `replace`")
            return read_number(text)
        return read_number(f"{sign}{degrees}°{parts}{word}" if word or parts else sign + degrees)

    return read


@lru_cache(maxsize=1024)
def caption_hemisphere(caption: str, tag: str | None, is_sure: bool) -> str | None:
    """Return N, S, E or W for a header such as `Longitude (°W)`, or `None` if it names none."""
    if len(caption) > MAX_CAPTION_LENGTH:
        return None
    words = _WORD.findall(caption := simplify_text(caption))
    # `West` alone may be a region, and `west is negative` explains a sign.
    is_coordinate = re.search("[°º]", caption) or any(map(_AXIS.fullmatch, words))
    if not is_coordinate or re.search(r"(?i)negativ|minus|[-−] ?= ?[SW]|[SW]\w* ?= ?[-−]", caption):
        return None
    named = set()
    # Only a part whose words are all known counts, unlike `Latitude of West Ham`.
    for part in re.split(r"[,;()\[\]]", caption):
        others = [word for word in _WORD.findall(part) if not _is_neutral(word)]
        hemispheres = {_hemisphere(word, tag, is_angle=True) for word in others}
        if "" not in hemispheres:
            named |= hemispheres
    return named.pop() if len(named) == 1 else None


def _is_coordinate_in_words(text: str, tag: str | None) -> bool:
    """Return whether a text names an axis and a hemisphere, as `33,9° südlicher Breite` does."""
    words = _WORD.findall(text.rpartition(":")[2])
    has_axis = re.search("[°º˚]", text) and any(map(_AXIS.fullmatch, words))
    if not (has_axis or _CJK_AXIS.search(text)):
        return False
    return any(_hemisphere(word, tag, is_angle=True) for word in words)


def _is_neutral(word: str) -> bool:
    """Return whether a word beside a coordinate is known to say nothing of its sign."""
    return bool(_AXIS.fullmatch(word) or _FILLER.fullmatch(word))


def _named_hemispheres(text: str, tag: str | None) -> str:
    """Return the hemisphere that the words around a coordinate name, or "" if they name none."""
    named = set()
    for word in _WORD.findall(text):
        if _is_neutral(word):
            continue
        if not (hemisphere := _hemisphere(word, tag, is_angle=True)):
            raise InvalidValue(
                f"has {quoted(word, 20)}, which may name a hemisphere; set `locale`, or "
                "`replace` it with north, south, east, west or nothing"
            )
        named.add(hemisphere)
    if len(named) > 1:
        raise InvalidValue("names two hemispheres; remove one with `replace`")
    return named.pop() if named else ""


def _hemisphere(word: str, tag: str | None, *, is_angle: bool) -> str:
    """Return N, S, E or W for a letter or word of the compass, and "" for any other word."""
    language, name = (tag or "").partition("-")[0], word.casefold().replace(" ", "")
    # Without a degree sign, `s` is a second.
    if len(word) == 1 and word.islower() and not is_angle:
        return ""
    if language in _SLAVIC_LANGUAGES and name in _SLAVIC:
        # Such pages use the English letters too, so S may be either.
        return "" if name == "s" else _SLAVIC[name]
    if name == "z" and language == "nl":
        return "S"
    if name == "v" and language in _NORDIC_LANGUAGES:
        return "W"
    if name == "o":
        return _MEANING_OF_O.get(language, "")
    adjectives = (letter for letter, forms in _ADJECTIVES.items() if re.fullmatch(forms, name))
    return _HEMISPHERES.get(name) or next(adjectives, "")


def _is_coordinate_without_mark(found: re.Match[str], word: str, hemisphere: str) -> bool:
    """Return whether a number without a degree sign, such as `41.2865 S`, is south or west.

    Raises `InvalidValue` if its letter may as well be a unit. This depends on the count of digits
    and not on their values, since the number reader remembers texts by their shape.
    """
    places = len(re.sub(r"^[0-9]+[.,]?", "", found["degrees"]))
    if hemisphere not in ("S", "W") or not places:
        return False
    if len(word) > 1 or places >= _SURE_DECIMAL_PLACES or re.search("(?i)lat|lon", found["label"]):
        return True
    # `7.5 W` is nearly always a power, and `S 12.50` may be a price or a size.
    if (word == "W" and places == 1) or found["leading"]:
        return False
    other = "for watts, set `unit: W`" if word == "W" else f"else `replace: [' ?{word}$', '']`"
    raise InvalidValue(
        f"may be a coordinate below zero; if so, use `replace: [' ?{word}$', '°{word}']`, {other}"
    )


def _degrees(found: re.Match[str]) -> str:
    """Add a coordinate's minutes and seconds to its degrees. Plain degrees keep their digits."""
    parts = [
        part.replace(",", ".") for part in found.group("degrees", "minutes", "seconds") if part
    ]
    if len(parts) == 1:
        return parts[0]
    if "." in "".join(parts[:-1]) or any(Decimal(part) >= 60 for part in parts[1:]):
        raise InvalidValue("has minutes or seconds of arc that do not exist")
    total = sum((Decimal(part) / 60**index for index, part in enumerate(parts)), Decimal())
    places = _DECIMAL_PLACES + len(parts[-1].partition(".")[2])
    return f"{round(total, places).normalize():f}"
