"""Integers, decimals and doubles. Digits are copied, never computed, so none is lost."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from math import inf

from html2rdf.errors import InvalidValue
from html2rdf.lazy_regex import lazy_regex
from html2rdf.terms import XSD
from html2rdf.values.characters import simplified
from html2rdf.values.number_styles import MACHINE, UNDECLARED, NumberStyle, number_style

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
NUMERIC_TYPES = ("integer", "decimal", *FLOAT_TYPES, *_INTEGER_RANGES)

_LONGEST_TEXT = 10_000
_LONGEST_AFFIX = 80
_LARGEST_EXPONENT = 1000
_MOST_SHAPES = 1000
_ZEROS = str.maketrans("123456789", "0" * 9)
_NUMBER = lazy_regex(r"([0-9]+(?:[., '٫٬،⹁][0-9]+)*)([eE][-+−]?[0-9]+)?")
_MARK = lazy_regex(r"([^0-9])")
_NO_CENTS = lazy_regex(r"[.,:] ?[-–—−]{1,2}(?![-\w])|/-")
_RUPEES = re.compile(r"₹|₨|৳|\b(?:Rs|INR)\b").search
_DOUBTFUL_MARK = (
    r"has a mark before its digits that may be a decimal point; if it is, use "
    r"`replace: ['^\D*([.,])', '0\1']`, else `replace: ['^\D*[.,]', '']`"
)
_SPECIAL_FLOATS = {"INF": "INF", "Infinity": "INF", "-INF": "-INF", "-Infinity": "-INF"}
_MIGHT_BE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}").fullmatch


def number_reader(name: str, tag: str | None, machine: bool) -> Callable[[str], str]:
    end = f'"^^<{XSD}{name}>'
    style = MACHINE if machine else number_style(tag)

    def read_any(text: str) -> str:
        try:
            return f'"{_lexical(text, name, style)}{end}'
        except InvalidValue:
            _refuse_measure_in_parts(text, tag)
            raise

    point = style.decimal_marks[0]
    if name in _INTEGER_RANGES or point not in ".,":
        return read_any
    # Most texts are bare digits, a price or a grouped number. Two patterns read those quickly.
    decimals = "[0-9]{1,2}" if style is UNDECLARED else "[0-9]{1,30}"
    fraction = "" if name == "integer" else f"(?:{re.escape(point)}{decimals})?+"
    whole, group = "[0-9]{1,30}+", "," if point == "." else "."
    is_plain = re.compile(f"{'' if name == 'integer' else '-?'}{whole}{fraction}").fullmatch
    if group in style.group_marks:
        least = 2 if style is UNDECLARED else 1
        whole = f"(?:[1-9][0-9]{{0,2}}(?:{re.escape(group)}[0-9]{{3}}){{{least},9}}|{whole})"
    is_usual = re.compile(f"[$£€]?({whole}{fraction})|({whole}{fraction}) ?€").fullmatch

    has_label = re.compile(rf"\D{{0,20}}+({whole}{fraction})\D{{0,20}}+").fullmatch
    harmless: set[str] = set()
    """The shapes of text, such as `00 kg`, whose label has been seen to change nothing."""

    def read(text: str) -> str:
        if not is_plain(text):
            if not (usual := is_usual(text)):
                usual, shape = has_label(text), text.translate(_ZEROS)
                if not usual or shape not in harmless:
                    term = read_any(text)
                    # A zero would not show that its label is a minus.
                    is_telling = usual and usual[1].strip("0.,") and term == read(usual[1])
                    if is_telling and len(harmless) < _MOST_SHAPES:
                        harmless.add(shape)
                    return term
            text = (usual[1] or usual[2]).replace(group, "")
        return f'"{text if point == "." else text.replace(",", ".")}{end}'

    return read


def _refuse_measure_in_parts(text: str, tag: str | None) -> None:
    """The usual advice, to pick one number out, would make 1 of `1 h 30 min`."""
    from html2rdf.values.labels import summed_parts

    if len(text) <= _LONGEST_AFFIX and (parts := summed_parts(simplified(text), tag)):
        raise InvalidValue(
            f"holds more than one number; add them up with `unit: {parts[-1][1].name}`"
        )


def _lexical(text: str, name: str, style: NumberStyle) -> str:
    # Its patterns take milliseconds to compile, and plain numbers need none of them.
    from html2rdf.values.affixes import PICK_NUMBER, fraction_fault, is_negative

    if len(text) > _LONGEST_TEXT:
        raise InvalidValue(f"is too long for a number: over {_LONGEST_TEXT:,} characters")
    text = simplified(text)
    if name in _FLOAT_RANGES and text in _SPECIAL_FLOATS:
        return _SPECIAL_FLOATS[text]
    found = _NUMBER.search(text)
    if not found and any(unicodedata.category(character) == "No" for character in text):
        raise InvalidValue(fraction_fault(text, style))
    if not found:
        raise InvalidValue(
            f"is not {_kind(name)}: it has no digits; if it stands for no value, "
            "list it under `missing`"
        )
    digits, exponent = found[1], (found[2] or "").replace("−", "-")
    before, after = text[: found.start()], text[found.end() :]
    sign = ""
    if len(before) > _LONGEST_AFFIX or len(after) > _LONGEST_AFFIX:
        raise InvalidValue(f"is a long text, not one number; pick one out with {PICK_NUMBER}")
    if before or after:
        before, digits, after = _claim_marks(before, digits, after)
        sign = "-" if is_negative(before, after, style) else ""
    plain = _plain_digits(digits, style, in_pairs=bool(before and _RUPEES(before)))
    if plain is None:
        raise InvalidValue(f"is not {_kind(name)} in {style.name}; {_remedy(digits, style)}")
    if style is UNDECLARED and not exponent and _MIGHT_BE_THOUSANDS(digits):
        raise InvalidValue(
            "has a mark that is a decimal point in some languages and groups thousands in "
            "others; set `locale`, such as `locale: en` or `locale: de`"
        )
    if name in _FLOAT_RANGES:
        return _within_float_range(sign + plain, exponent, name)
    if exponent:
        plain = _expanded(plain, exponent)
    if name == "decimal":
        return sign + plain
    whole, _, fraction = plain.partition(".")
    # `1.000` is more likely a thousand in another locale than a one.
    if fraction.strip("0") or (fraction and not exponent and _MIGHT_BE_THOUSANDS(digits)):
        remedy = "set `locale`, or " if _MIGHT_BE_THOUSANDS(digits) else ""
        raise InvalidValue(f"is not an integer in {style.name}; {remedy}use `as: decimal`")
    return _within_integer_range(sign + whole, name)


def _kind(name: str) -> str:
    return f"a {name}" if name == "decimal" or name in _FLOAT_RANGES else "an integer"


def _claim_marks(before: str, digits: str, after: str) -> tuple[str, str, str]:
    """Settle whether the marks that touch the digits are part of the number."""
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
    """Give digits in machine form, or nothing if their marks break the style."""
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
        inner = set(map(len, groups[1:-1]))
        if len(groups[-1]) != 3 or not any(len(groups[0]) <= n and inner <= {n} for n in sizes):
            return None
    return "".join(groups) + fraction


def _remedy(digits: str, style: NumberStyle) -> str:
    english = UNDECLARED
    german = english._replace(decimal_marks=",", group_marks=". '")
    indian = english._replace(groups_in_pairs=True)
    for tag, other in (("en", english), ("de", german), ("en-IN", indian)):
        if _plain_digits(digits, other):
            return f"set `locale: {tag}`" + (" on the rule" if style is MACHINE else "")
    if re.fullmatch("[0-9]+ [0-9]", digits):
        return "its digits are wrongly grouped, or start a fraction; `replace` that with a decimal"
    return "its digits are wrongly grouped, or are several numbers; pick one out with `match`"


def _expanded(plain: str, exponent: str) -> str:
    if abs(float(exponent[1:])) > _LARGEST_EXPONENT:
        raise InvalidValue(f"has an exponent beyond ±{_LARGEST_EXPONENT}")
    return f"{Decimal(plain + exponent):f}"


def _within_float_range(mantissa: str, exponent: str, name: str) -> str:
    least, most = _FLOAT_RANGES[name]
    if mantissa.strip("-0.") and not least <= abs(float(mantissa + exponent)) <= most:
        raise InvalidValue(f"is out of range for xsd:{name}; use `as: decimal`")
    return mantissa + exponent


def _within_integer_range(number: str, name: str) -> str:
    if not number.strip("-0"):
        number = number.lstrip("-")
    if name in _INTEGER_RANGES:
        least, most = _INTEGER_RANGES[name]
        # `int` alone refuses a text of thousands of digits.
        if not least <= int(Decimal(number)) <= most:
            raise InvalidValue(f"is out of range for xsd:{name}; use `as: integer`")
    return number
