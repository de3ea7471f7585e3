"""Converts numbers to the unit that a rule asks for: with `unit: g`, `1.5 kg` becomes 1500.

A conversion must be exact. Only a floating-point result may be rounded.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, partial

from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.values.affixes import is_negative
from html2rdf.values.captions import caption_before, caption_unit, has_magnitude
from html2rdf.values.characters import DIGIT_RUN, simplify_text
from html2rdf.values.currencies import currency_unit, is_coin, is_money_unit
from html2rdf.values.number_styles import MACHINE_STYLE, number_style
from html2rdf.values.numbers import FLOAT_TYPES, number_reader
from html2rdf.values.unit_labels import (
    NUMBER_PATTERN,
    UnitLabel,
    compound_measure_parts,
    label_beside,
    label_in,
)
from html2rdf.values.units import REGIONAL_UNIT_NAMES, UNITS, Unit

_MAX_TEXT_LENGTH = 200
_MAX_CACHED_SHAPES = 256
_MAX_FLOAT_EXPONENT = 300
_EXACT = Context(prec=4000, Emax=4000, Emin=-4000)
_CAPTION_BRACKETS = re.compile(r"[(\[][^0-9()\[\]]+[23]?[)\]](?=.*[0-9])")
_DIGITS_AND_WORD = re.compile(r"([0-9]{1,15}(?:[.,][0-9]{1,15})?)( ?[A-Za-z]{1,12})").fullmatch


def unit_named(name: str, tag: str | None = None) -> Unit:
    """Return the unit or currency that a rule names under `unit`, such as `kg` or `EUR`.

    Raises `InvalidValue` for an unknown or ambiguous name. The region of the language tag decides
    the size of units such as the gallon.
    """
    label = label_beside("", simplify_text(name), None)
    if label.rest or not label.units:
        remedy = did_you_mean(name, UNITS) or "; write one such as kg, km/h, % or EUR, or `any`"
        raise InvalidValue(f"is not a known unit or currency{remedy}")
    if exact := [unit for unit in label.units if unit.name == name]:
        label = label._replace(units=tuple(exact))
    if len(label.units) > 1:
        names = " or ".join(unit.name for unit in label.units[:3])
        raise InvalidValue(f"has several meanings; write {names}")
    local = label_beside("", simplify_text(name), tag).units
    return next((unit for unit in local if unit.name == label.units[0].name), label.units[0])


def caption_reader(unit: str) -> Callable[[str, str | None, bool], UnitLabel | None]:
    """Return `caption_unit` as a function of a caption, a language tag and `is_sure`."""
    wanted = cache(partial(unit_named, unit))
    return lambda caption, tag, is_sure: caption_unit(caption, wanted(tag), tag, is_sure)


def quantity_reader(
    name: str, tag: str | None, machine: bool, unit: str | None, caption: UnitLabel | None = None
) -> Callable[[str, str], str]:
    """Return a function that reads a number with a unit, and converts it to a literal in `unit`.

    The function takes a text, and the same text before a rule cleaned it. If `unit` is `None`,
    only coins are converted, to their own currency: `50p` becomes 0.50. `caption` is the unit that
    a header or label gives to a bare number.
    """
    read_as_written = number_reader(name, tag, machine, coordinates=not unit)
    read_decimal = number_reader("decimal", tag, machine, coordinates=not unit)
    read_result = number_reader(name, None, machine=True)
    wanted = unit_named(unit, tag) if unit else None

    # Two caches let most texts skip `read_any`. The first holds the shapes of text, such as
    # `0 kg`, that need no conversion. The second holds endings, such as ` g`, that are just a unit.
    unconverted_shapes: set[str] = set()
    units_by_ending: dict[str, Unit] = {}

    def amount(text: str) -> Fraction:
        return Fraction(Decimal(read_decimal(text).split('"')[1]))

    def read_bare(text: str, label: UnitLabel, target: Unit) -> str:
        """Convert a number that has no unit beside it from the unit of its header or label."""
        term = read_decimal(text)
        given = _unit_of_caption(label, target)
        if given[1:] == target[1:]:
            return term if name == "decimal" else read_as_written(text)
        return read_result(_format_in_unit(amount(text) * given.size + given.zero, target, name))

    def read(text: str, raw: str) -> str:
        if text == raw and not text.strip("0123456789.,-"):
            return read_bare(text, caption, wanted) if caption and wanted else read_as_written(text)
        simple = _DIGITS_AND_WORD(text) if text == raw else None
        if simple and wanted and (known := units_by_ending.get(simple[2])):
            number = amount(simple[1])
            if known[1:] == wanted[1:]:  # The units are equal in all but their names.
                return read_as_written(simple[1])
            return read_result(_format_in_unit(number * known.size + known.zero, wanted, name))
        if text == raw and DIGIT_RUN.sub("0", text) in unconverted_shapes:
            return read_as_written(text)
        return read_any(text, raw, simple[2] if simple else None)

    def read_any(text: str, raw: str, ending: str | None) -> str:
        if len(text) > _MAX_TEXT_LENGTH:
            raise InvalidValue("is a long text, not one number; pick the number out with `match`")
        plain = simplify_text(text)
        if wanted and (parts := compound_measure_parts(plain, tag)):
            term = read_sum(plain, parts, wanted)
            if term is not None:
                return term
        label = label_in(plain, raw, tag)
        if label.units:
            return read_labelled(text, raw, plain, label, ending)
        own_caption = caption_before(plain, raw, wanted, tag) if wanted else None
        if own_caption:
            text = _CAPTION_BRACKETS.sub("", plain)
        term = read_decimal(text) if own_caption or caption else read_as_written(text)
        if wanted and (word := re.search(r"[^\W\d]+|°", label.rest)):
            raise InvalidValue(
                f"has {quoted(word[0], 20)}, which is not known as a unit; if the number is "
                f"in {unit}, use `replace: ['{re.escape(word[0])}', ' {unit} ']`"
            )
        if wanted and (stated := own_caption or caption):
            return read_bare(text, stated, wanted)
        return term

    def read_sum(plain: str, parts: list[tuple[str, Unit]], target: Unit) -> str | None:
        """Add up the parts of a measure such as `1 h 30 min`, and return a literal in `target`.

        Return `None` if a part is as large as the unit before it, as in `1 h 90 min`.
        """
        before = re.split("[0-9]", plain)[0]
        sign = -1 if is_negative(before, "", MACHINE_STYLE if machine else number_style(tag)) else 1
        amounts = [amount(digits) * part_unit.size for digits, part_unit in parts]
        units = [part_unit for _, part_unit in parts]
        if any(later >= earlier.size for earlier, later in zip(units, amounts[1:], strict=False)):
            return None
        # This call raises an error if the parts cannot be converted to the target.
        _choose_unit(UnitLabel(units[0].name, (units[0],)), target, tag)
        return read_result(_format_in_unit(sign * sum(amounts, Fraction()), target, name))

    def read_labelled(text: str, raw: str, plain: str, label: UnitLabel, ending: str | None) -> str:
        """Convert a number with a unit or currency, such as `2 kg`, to the wanted unit.

        This also fills the caches that let similar texts be read faster.
        """
        # Where a length is wanted, `7m` is not seven million.
        bare = _mask_unit(label, plain) if wanted and not is_money_unit(wanted) else text
        number = amount(bare)
        given = _choose_unit(label, wanted, tag)
        target = wanted or currency_unit(given.dimension)
        has_room = len(units_by_ending) < _MAX_CACHED_SHAPES
        if ending and has_room and not label.rest and not is_money_unit(target):
            units_by_ending[ending] = given
        is_same_unit = given[1:] == target[1:]  # The names may differ.
        if not is_same_unit and (wanted or is_coin(given)):
            return read_result(_format_in_unit(number * given.size + given.zero, target, name))
        if text == raw and len(unconverted_shapes) < _MAX_CACHED_SHAPES:
            with suppress(InvalidValue):
                read_as_written(text)
                unconverted_shapes.add(DIGIT_RUN.sub("0", text))
        return read_as_written(bare)

    return read


def _mask_unit(label: UnitLabel, text: str) -> str:
    """Replace the unit after a number with the meaningless word `unit`: `7m` becomes `7unit`.

    The number reader then cannot mistake the unit for a magnitude such as million.
    """
    number = NUMBER_PATTERN.search(text)
    assert number
    unit = text[number.end() :].removesuffix(label.rest)
    marks = unit[: len(unit) - len(unit.lstrip(" -–—−+*.,:/"))]
    return text if unit == marks else f"{text[: number.end()]}{marks}unit{label.rest}"


def _choose_unit(label: UnitLabel, wanted: Unit | None, tag: str | None) -> Unit:
    """Return the one meaning of a unit label that converts to `wanted`, or raise `InvalidValue`.

    If no unit is wanted, a currency is preferred.
    """
    if not wanted:
        return next((unit for unit in label.units if is_money_unit(unit)), label.units[0])
    fitting = _meanings_that_convert(label, wanted)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise InvalidValue(
            f"may be in {fitting[0].name} or in {fitting[1].name}; for {fitting[1].name}, use "
            f"`replace: ['{re.escape(label.text)}', '{fitting[1].name}']`"
        )
    raise InvalidValue(_cannot_convert_message(label, wanted, tag))


def _meanings_that_convert(label: UnitLabel, wanted: Unit) -> list[Unit]:
    fitting = [unit for unit in label.units if unit.dimension == wanted.dimension]
    # Under `unit: ml`, `500 ML` is not in megalitres.
    return [wanted] if fitting[1:] == [wanted] and fitting[0].name not in UNITS else fitting


def _unit_of_caption(caption: UnitLabel, wanted: Unit) -> Unit:
    """Return the one meaning of a header's or label's unit that converts to `wanted`."""
    fitting = _meanings_that_convert(caption, wanted)
    if len(fitting) == 1:
        return fitting[0]
    fault = f"has {quoted(caption.text, 40)} in its header or label"
    if has_magnitude(caption.text):
        raise InvalidValue(
            f"{fault}, so its digits are not its value; `unit: any` writes them unscaled, "
            "unless `replace` adds an exponent, such as e6 for millions"
        )
    raise InvalidValue(
        f"{fault}, which cannot be converted to {wanted.name}; "
        "to write the number unconverted, set `unit: any`"
    )


def _cannot_convert_message(label: UnitLabel, wanted: Unit, tag: str | None) -> str:
    """Return the error message for a number whose unit does not convert to the wanted unit."""
    given = label.units[0]
    given_name = given.name if len(label.units) == 1 else label.text
    rates = [unit for unit in label.units if unit.dimension.startswith(f"{wanted.dimension}/")]
    if rates:
        return f"is a rate; set `unit: {rates[0].name}`"
    units_in_any_locale = label_beside("", label.text, None).units
    if any(unit.dimension == wanted.dimension for unit in units_in_any_locale):
        remedy = f"use `replace: ['{re.escape(label.text)}', '{wanted.name} ']`"
        if is_coin(given):
            remedy = f"set `locale: {(tag or 'en').partition('-')[0]}-{wanted.name[:2]}`"
        return f"is in {given_name} in locale {tag}; if it means {wanted.name} here, {remedy}"
    fault = f"is in {given_name}, which cannot be converted to {wanted.name}"
    if all(
        unit.name in REGIONAL_UNIT_NAMES or unit.dimension == "volume" for unit in (given, wanted)
    ):
        return f"{fault}, since sizes differ by country; for US ones, set `locale: en-US`"
    return f"{fault}; select the others, or keep each as it is with `unit: any`"


def _format_in_unit(base_amount: Fraction, unit: Unit, name: str) -> str:
    """Convert an amount from its dimension's base unit to `unit`, and return it as plain digits.

    Raises `InvalidValue` if the datatype `name` cannot hold the result exactly. Only a
    floating-point datatype may round.
    """
    number = (base_amount - unit.zero) / unit.size
    digits = _EXACT.divide(number.numerator, number.denominator)
    if name in FLOAT_TYPES and digits != number:
        return (
            f"{digits:.17g}"
            if abs(digits.adjusted()) > _MAX_FLOAT_EXPONENT
            else repr(float(number))
        )
    if digits != number:
        raise InvalidValue(f"has no exact value in {unit.name}; to round it, use `as: double`")
    if name != "decimal" and name not in FLOAT_TYPES and number.denominator > 1:
        raise InvalidValue(f"is {digits:f} {unit.name}, which is not an integer; use `as: decimal`")
    has_cents = name == "decimal" and is_money_unit(unit) and (number * 100).denominator == 1
    return f"{digits:.2f}" if has_cents else f"{digits:f}"
