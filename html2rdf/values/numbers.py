"""Turns written numbers into XSD integers, decimals and doubles.

Digits are copied and never computed, so no precision is lost.
"""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from math import inf

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.terms import XSD
from html2rdf.values.characters import simplify_text
from html2rdf.values.number_styles import DEFAULT_STYLE, MACHINE_STYLE, NumberStyle, number_style

_INTEGER_RANGES: dict[str, tuple[float, float]] = {
    "nonNegativeInteger": (0, inf),
    "positiveInteger": (1, inf),
    "nonPositiveInteger": (-inf, 0),
    "negativeInteger": (-inf, -1),
    "long": (-(2**63), 2**63 - 1),
    "int": (-(2**31), 2**31 - 1),
    "short": (-(2**15), 2**15 - 1),
    "byte": (-(2**7), 2**7 - 1),
    "unsignedLong": (0, 2**64 - 1),
    "unsignedInt": (0, 2**32 - 1),
    "unsignedShort": (0, 2**16 - 1),
    "unsignedByte": (0, 2**8 - 1),
}
# Beyond these sizes, a number would be rounded to zero or to infinity.
_FLOAT_RANGES = {"double": (5e-324, 1.7976931348623157e308), "float": (1e-45, 3.4028235e38)}
FLOAT_TYPES = tuple(_FLOAT_RANGES)
"""The names of the XSD floating-point datatypes: `double` and `float`."""
NUMERIC_TYPES = ("integer", "decimal", *FLOAT_TYPES, *_INTEGER_RANGES)
"""The names of all XSD number datatypes, such as `integer`, `decimal` and `unsignedByte`."""

_MAX_TEXT_LENGTH = 10_000
_MAX_AFFIX_LENGTH = 80
_MAX_EXPONENT = 1000
_MAX_CACHED_SHAPES = 1000
_ZEROS = str.maketrans("123456789", "0" * 9)
_NUMBER = lazy_regex(r"([0-9]+(?:[., '٫٬،⹁][0-9]+)*)([eE][-+−]?[0-9]+)?")
_MAY_BE_COORDINATE = lazy_regex(r"[°º˚緯纬経經经]|\b[SWOZ](?![^\W\d])|\d[SWOZ]|(?i:south|west)")
_POWER_OF_TEN = lazy_regex(r"(?:(?<=[0-9]) ?[×x·⋅] ?10|(?<![0-9.,])(1)0)([⁻⁺]?[⁰¹²³⁴-⁹]+)")
_RAISED_TO_PLAIN = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_MARK = lazy_regex(r"([^0-9])")
_NO_CENTS = lazy_regex(r"[.,:] ?[-–—−]{1,2}(?![-\w])|/-")
_RUPEES = re.compile(r"₹|₨|৳|\b(?:Rs|INR)\b").search
_DOUBTFUL_MARK = (
    r"has a mark before its digits that may be a decimal point; if it is, use "
    r"`replace: ['^\D*([.,])', '0\1']`, else `replace: ['^\D*[.,]', '']`"
)
_SPECIAL_FLOATS = {"INF": "INF", "Infinity": "INF", "-INF": "-INF", "-Infinity": "-INF"}
_MIGHT_BE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}").fullmatch


def number_reader(
    name: str, tag: str | None, machine: bool, *, coordinates: bool = True
) -> Callable[[str], str]:
    """Return a function that turns a written number, such as `£1,249.00`, into a literal.

    `name` is the XSD datatype. The number is read in the locale `tag` or, with `machine`, in the
    form `1249.00`. Without `coordinates`, the letter of `12.95 W` is a unit and never "west".
    The function raises `InvalidValue` for a text that it cannot read.
    """
    suffix = f'"^^<{XSD}{name}>'
    style = MACHINE_STYLE if machine else number_style(tag)

    def read_any(text: str) -> str:
        if coordinates and _MAY_BE_COORDINATE.search(text):
            from html2rdf.values.coordinates import signed_degrees

            if degrees := signed_degrees(text, tag, style):
                return f'"{_lexical_form(degrees, name, MACHINE_STYLE)}{suffix}'
        try:
            return f'"{_lexical_form(text, name, style)}{suffix}'
        except InvalidValue:
            _refuse_compound_measure(text, tag)
            raise

    point = style.decimal_marks[0]
    if name in _INTEGER_RANGES or point not in ".,":
        return read_any

    # Most texts are bare digits, a price or a grouped number. These patterns read them quickly.
    group_mark = "," if point == "." else "."
    plain_number, grouped_number = _fast_path_patterns(name, style, group_mark)
    match_plain = re.compile(plain_number).fullmatch
    match_price = re.compile(f"[$£€]?({grouped_number})|({grouped_number}) ?€").fullmatch
    match_labelled = re.compile(rf"\D{{0,20}}+({grouped_number})\D{{0,20}}+").fullmatch
    # A text's shape is the text with each digit made 0, such as `00 kg`. For the shapes in this
    # set, `read_any` has shown that the text around the digits does not change their value.
    safe_shapes: set[str] = set()

    def read(text: str) -> str:
        if not match_plain(text):
            if not (found := match_price(text)):
                found, shape = match_labelled(text), text.translate(_ZEROS)
                if not found or shape not in safe_shapes:
                    term = read_any(text)
                    # A zero proves nothing: it would not show that its label is a minus sign.
                    is_safe = found and found[1].strip("0.,") and term == read(found[1])
                    if is_safe and len(safe_shapes) < _MAX_CACHED_SHAPES:
                        safe_shapes.add(shape)
                    return term
            text = (found[1] or found[2]).replace(group_mark, "")
        return f'"{text if point == "." else text.replace(",", ".")}{suffix}'

    return read


def _fast_path_patterns(name: str, style: NumberStyle, group_mark: str) -> tuple[str, str]:
    """Return regular expressions for a plain number (`-1234.5`) and a grouped one (`1,234.5`).

    Neither matches `1.234` or `1,234` in a style in which those are ambiguous.
    """
    is_default = _has_two_readings(style)
    if name == "integer":
        sign = fraction = ""
    else:
        decimals = "[0-9]{1,2}" if is_default else "[0-9]{1,30}"
        sign, fraction = "-?", f"(?:{re.escape(style.decimal_marks[0])}{decimals})?+"
    whole = "[0-9]{1,30}+"
    plain = sign + whole + fraction
    if group_mark in style.group_marks:
        min_groups = 2 if is_default else 1
        groups = f"(?:{re.escape(group_mark)}[0-9]{{3}}){{{min_groups},9}}"
        whole = f"(?:[1-9][0-9]{{0,2}}{groups}|{whole})"
    return plain, whole + fraction


def _has_two_readings(style: NumberStyle) -> bool:
    """Return whether a style leaves it open if `1.234` and `1,234` are over a thousand."""
    return style is DEFAULT_STYLE or style.also_english


def _refuse_compound_measure(text: str, tag: str | None) -> None:
    """Raise `InvalidValue`, with the advice to add the parts up, for a text like `1 h 30 min`.

    The usual advice, to pick one number out, would turn that text into 1.
    """
    from html2rdf.values.unit_labels import compound_measure_parts

    if len(text) <= _MAX_AFFIX_LENGTH and (
        parts := compound_measure_parts(simplify_text(text), tag)
    ):
        raise InvalidValue(
            f"holds more than one number; add them up with `unit: {parts[-1][1].name}`"
        )


def _lexical_form(text: str, name: str, style: NumberStyle) -> str:
    """Return the number in a text in the form of an XSD datatype: `-$1,234` becomes `-1234`."""
    if len(text) > _MAX_TEXT_LENGTH:
        raise InvalidValue(f"is too long for a number: over {_MAX_TEXT_LENGTH:,} characters")
    text = simplify_text(text)
    if not text.isascii():
        text = _POWER_OF_TEN.sub(_with_exponent, text)
    if name in _FLOAT_RANGES and text in _SPECIAL_FLOATS:
        return _SPECIAL_FLOATS[text]
    sign, digits, exponent, in_rupees = _split_number(text, name, style)
    plain = _plain_digits(digits, style, in_pairs=in_rupees)
    if plain is None and style.also_english:
        plain = _plain_digits(digits, DEFAULT_STYLE)
    if plain is None:
        remedy = _remedy_for_grouping(digits, style)
        raise InvalidValue(f"is not {_describe_type(name)} in {style.name}; {remedy}")
    if _has_two_readings(style) and not exponent and _MIGHT_BE_THOUSANDS(digits):
        raise InvalidValue(
            "has a mark that is a decimal point in some languages and groups thousands in "
            "others; set `locale`, such as `locale: en` or `locale: de`"
        )
    if name in _FLOAT_RANGES:
        return _float_form(sign + plain, exponent, name)
    if exponent:
        plain = _expand_exponent(plain, exponent)
    if name == "decimal":
        return sign + plain
    whole, _, fraction = plain.partition(".")
    # `1.000` is more likely a thousand in another locale than a one.
    if fraction.strip("0") or (fraction and not exponent and _MIGHT_BE_THOUSANDS(digits)):
        remedy = "set `locale`, or " if _MIGHT_BE_THOUSANDS(digits) else ""
        raise InvalidValue(f"is not an integer in {style.name}; {remedy}use `as: decimal`")
    return _integer_form(sign + whole, name)


def _with_exponent(power: re.Match[str]) -> str:
    """Rewrite a matched power of ten, so that `1.5 × 10⁻³` becomes `1.5e-3`."""
    # In `10²`, the raised digit may be a footnote mark.
    if power[1] and power[2][0] != "⁻":
        return power[0]
    return f"{power[1] or ''}e{power[2].translate(_RAISED_TO_PLAIN)}"


def _split_number(text: str, name: str, style: NumberStyle) -> tuple[str, str, str, bool]:
    """Find the number in a text, and return its sign, its digits as written and its exponent.

    The fourth result says whether the number is in rupees, whose digits may be grouped in pairs.
    """
    # The patterns of that module take milliseconds to compile, and plain numbers need none.
    from html2rdf.values.affixes import PICK_NUMBER, fraction_message, is_negative

    found = _NUMBER.search(text)
    if not found:
        if any(unicodedata.category(character) == "No" for character in text):
            raise InvalidValue(fraction_message(text, style))
        raise InvalidValue(
            f"is not {_describe_type(name)}: it has no digits; if it stands for no value, "
            "list it under `missing`"
        )
    digits, exponent = found[1], (found[2] or "").replace("−", "-")
    before, after = text[: found.start()], text[found.end() :]
    sign = ""
    if len(before) > _MAX_AFFIX_LENGTH or len(after) > _MAX_AFFIX_LENGTH:
        raise InvalidValue(f"is a long text, not one number; pick one out with {PICK_NUMBER}")
    if before or after:
        before, digits, after = _resolve_adjacent_marks(before, digits, after)
        sign = "-" if is_negative(before, after, style) else ""
    return sign, digits, exponent, bool(before and _RUPEES(before))


def _describe_type(name: str) -> str:
    return f"a {name}" if name == "decimal" or name in _FLOAT_RANGES else "an integer"


def _resolve_adjacent_marks(before: str, digits: str, after: str) -> tuple[str, str, str]:
    """Decide whether the punctuation that touches a number's digits belongs to the number.

    The dot of `$.99` does, so its digits become `0.99`. The `,-` of `5,-` (no cents) is dropped.
    Returns the new text before the digits, the digits, and the text after them.
    """
    if before.endswith((".", ",", "٫")):
        # The dot of `Rs.500` and `S/.500` closes an abbreviation. A code such as USD takes none.
        word = before[:-1]
        is_code = len(word) >= 3 and word[-3:].isupper()
        is_abbreviation = bool(word) and unicodedata.category(word[-1])[0] in "LM"
        if before[-1] != "." or not (is_abbreviation or word.endswith("/")):
            if is_abbreviation or word.endswith((".", ",")):
                raise InvalidValue(_DOUBTFUL_MARK)
            before, digits = word, f"0{before[-1]}{digits}"
        elif is_code:
            raise InvalidValue(_DOUBTFUL_MARK)
    if no_cents := _NO_CENTS.match(after):
        after = after[no_cents.end() :]
    elif after == "-" and not before and len(digits) == 4 and digits.isdigit():
        raise InvalidValue(r"may be an open range of years; if so, use `match: '\d+'`")
    return before, digits, after


def _plain_digits(digits: str, style: NumberStyle, *, in_pairs: bool = False) -> str | None:
    """Rewrite a locale's digits with a decimal point and no grouping: `1.234,5` as `1234.5`.

    Returns `None` if the marks among the digits do not follow the style.
    """
    parts = _MARK.split(digits)
    fraction = ""
    if len(parts) > 1 and parts[-2] in style.decimal_marks:
        fraction = "." + parts[-1]
        del parts[-2:]
    groups, marks = parts[::2], set(parts[1::2])
    if marks:
        if len(marks) > 1 or parts[1] not in style.group_marks or groups[0][0] == "0":
            return None
        sizes = (3, 2) if in_pairs or style.groups_in_pairs else (3,)
        inner_sizes = set(map(len, groups[1:-1]))
        if len(groups[-1]) != 3 or not any(
            len(groups[0]) <= size and inner_sizes <= {size} for size in sizes
        ):
            return None
    return "".join(groups) + fraction


def _remedy_for_grouping(digits: str, style: NumberStyle) -> str:
    """Return the advice for a number whose dots, commas or spaces are wrong for its locale.

    The advice names another locale if the number is valid there.
    """
    english = DEFAULT_STYLE
    german = english._replace(decimal_marks=",", group_marks=". '")
    indian = english._replace(groups_in_pairs=True)
    for tag, other in (("en", english), ("de", german), ("en-IN", indian)):
        if _plain_digits(digits, other):
            return f"set `locale: {tag}`" + (" on the rule" if style is MACHINE_STYLE else "")
    if re.fullmatch("[0-9]+ [0-9]", digits):
        return "its digits are wrongly grouped, or start a fraction; `replace` that with a decimal"
    return "its digits are wrongly grouped, or are several numbers; pick one out with `match`"


def _expand_exponent(plain: str, exponent: str) -> str:
    """Write a number without its exponent: `1.5` and `e3` become `1500`."""
    if abs(float(exponent[1:])) > _MAX_EXPONENT:
        raise InvalidValue(f"has an exponent beyond ±{_MAX_EXPONENT}")
    return f"{Decimal(plain + exponent):f}"


def _float_form(mantissa: str, exponent: str, name: str) -> str:
    """Join a mantissa and its exponent. Raises `InvalidValue` if the datatype cannot hold them."""
    least, most = _FLOAT_RANGES[name]
    if mantissa.strip("-0.") and not least <= abs(float(mantissa + exponent)) <= most:
        raise InvalidValue(f"is out of range for xsd:{name}; use `as: decimal`")
    return mantissa + exponent


def _integer_form(number: str, name: str) -> str:
    """Return an integer's text, with `-0` as `0`, or raise `InvalidValue` if it is out of range."""
    if not number.strip("-0"):
        number = number.lstrip("-")
    if name in _INTEGER_RANGES:
        least, most = _INTEGER_RANGES[name]
        # `int` alone refuses a text of thousands of digits.
        if not least <= int(Decimal(number)) <= most:
            raise InvalidValue(f"is out of range for xsd:{name}; use `as: integer`")
    return number
