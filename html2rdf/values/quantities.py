"""Numbers in the unit that a rule asks for. Conversion is exact, or it is refused."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from itertools import pairwise

from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.values.affixes import is_negative
from html2rdf.values.characters import FIGURES, simplified
from html2rdf.values.currencies import is_coin, is_money, money
from html2rdf.values.labels import (
    NUMBER,
    Label,
    label_beside,
    label_in,
    summed_parts,
)
from html2rdf.values.number_styles import MACHINE, number_style
from html2rdf.values.numbers import FLOAT_TYPES, number_reader
from html2rdf.values.units import REGIONAL, UNITS, Unit

_LONGEST_TEXT = 200
_EXACT = Context(prec=4000, Emax=4000, Emin=-4000)
_DIGITS_AND_WORD = re.compile(r"([0-9]{1,15}(?:[.,][0-9]{1,15})?)( ?[A-Za-z]{1,12})").fullmatch


def unit_named(name: str, tag: str | None = None) -> Unit:
    """The unit that a rule asks for."""
    label = label_beside("", simplified(name), None)
    if label.rest or not label.units:
        remedy = did_you_mean(name, UNITS) or "; write one such as kg, km/h, % or EUR, or `any`"
        raise InvalidValue(f"is not a known unit or currency{remedy}")
    if exact := [unit for unit in label.units if unit.name == name]:
        label = label._replace(units=tuple(exact))
    if len(label.units) > 1:
        names = " or ".join(unit.name for unit in label.units[:3])
        raise InvalidValue(f"has several meanings; write {names}")
    local = label_beside("", simplified(name), tag).units
    return next((unit for unit in local if unit.name == label.units[0].name), label.units[0])


def quantity_reader(
    name: str, tag: str | None, machine: bool, unit: str | None
) -> Callable[[str, str], str]:
    """Give a function of a text and its raw form, which converts the number to a unit."""
    as_written, as_decimal = (
        number_reader(name, tag, machine),
        number_reader("decimal", tag, machine),
    )
    as_result = number_reader(name, None, True)
    wanted = unit_named(unit, tag) if unit else None

    unchanged = {"0", "-0"}
    """The shapes of text, such as `0 kg`, that are known to need no conversion."""
    measures: dict[str, Unit] = {}
    """The endings, such as ` g`, that are known to be a measure and nothing more."""

    def amount(text: str) -> Fraction:
        return Fraction(Decimal(as_decimal(text).split('"')[1]))

    def read(text: str, raw: str) -> str:
        simple = _DIGITS_AND_WORD(text) if text == raw else None
        if simple and wanted and (known := measures.get(simple[2])):
            number = amount(simple[1])
            if known[1:] == wanted[1:]:
                return as_written(simple[1])
            return as_result(_written(number * known.size + known.zero, wanted, name))
        if text == raw and FIGURES.sub("0", text) in unchanged:
            return as_written(text)
        if len(text) > _LONGEST_TEXT:
            raise InvalidValue("is a long text, not one number; pick the number out with `match`")
        plain = simplified(text)
        if wanted and (parts := summed_parts(plain, tag)):
            before = re.split("[0-9]", plain)[0]
            sign = -1 if is_negative(before, "", MACHINE if machine else number_style(tag)) else 1
            sizes = [(amount(digits) * part.size, part.size) for digits, part in parts]
            if all(later < size for (_, size), (later, _) in pairwise(sizes)):
                _chosen(Label(parts[0][1].name, (parts[0][1],)), wanted, tag)
                return as_result(
                    _written(sign * sum((s for s, _ in sizes), Fraction()), wanted, name)
                )
        label = label_in(plain, raw, tag)
        if not label.units:
            term = as_written(text)
            if wanted and (word := re.search(r"[^\W\d]+|°", label.rest)):
                raise InvalidValue(
                    f"has {quoted(word[0], 20)}, which is not known as a unit; if the number is "
                    f"in {unit}, use `replace: ['{re.escape(word[0])}', ' {unit} ']`"
                )
            return term
        # Where a length is wanted, `7m` is not seven million.
        bare = _without(label, plain) if wanted and not is_money(wanted) else text
        number = amount(bare)
        given = _chosen(label, wanted, tag)
        target = wanted or money(given.dimension)
        if simple and not label.rest and not is_money(target) and len(measures) < 256:
            measures[simple[2]] = given
        if given[1:] == target[1:] or not (wanted or is_coin(given)):
            if text == raw and len(unchanged) < 256:
                with suppress(InvalidValue):
                    as_written(text)
                    unchanged.add(FIGURES.sub("0", text))
            return as_written(bare)
        return as_result(_written(number * given.size + given.zero, target, name))

    return read


def _without(label: Label, text: str) -> str:
    """Put a word with no meaning in the place of the unit after a number."""
    number = NUMBER.search(text)
    assert number
    unit = text[number.end() :].removesuffix(label.rest)
    marks = unit[: len(unit) - len(unit.lstrip(" -–—−+*.,:/"))]
    return text if unit == marks else f"{text[: number.end()]}{marks}x{label.rest}"


def _chosen(label: Label, wanted: Unit | None, tag: str | None) -> Unit:
    if not wanted:
        return next((unit for unit in label.units if is_money(unit)), label.units[0])
    fitting = [unit for unit in label.units if unit.dimension == wanted.dimension]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise InvalidValue(
            f"may be in {fitting[0].name} or in {fitting[1].name}; write which with "
            f"`replace: ['{re.escape(label.text)}', '{fitting[1].name}']`"
        )
    given = label.units[0]
    shown = given.name if len(label.units) == 1 else label.text
    fault = f"is in {shown}, which cannot be converted to {wanted.name}"
    if rates := [u for u in label.units if u.dimension.startswith(f"{wanted.dimension}/")]:
        raise InvalidValue(f"is a rate; set `unit: {rates[0].name}`")
    if any(unit.dimension == wanted.dimension for unit in label_beside("", label.text, None).units):
        remedy = f"use `replace: ['{re.escape(label.text)}', '{wanted.name} ']`"
        if is_coin(given):
            remedy = f"set `locale: {(tag or 'en').partition('-')[0]}-{wanted.name[:2]}`"
        raise InvalidValue(
            f"is in {shown} in locale {tag}; if it means {wanted.name} here, {remedy}"
        )
    if all(unit.name in REGIONAL or unit.dimension == "volume" for unit in (given, wanted)):
        raise InvalidValue(
            f"{fault}, since sizes differ by country; for US ones, set `locale: en-US`"
        )
    raise InvalidValue(f"{fault}; select the others, or keep each as it is with `unit: any`")


def _written(base_amount: Fraction, unit: Unit, name: str) -> str:
    """An amount in machine form. Only a float may be rounded."""
    number = (base_amount - unit.zero) / unit.size
    digits = _EXACT.divide(number.numerator, number.denominator)
    if name in FLOAT_TYPES and digits != number:
        return f"{digits:.17g}" if abs(digits.adjusted()) > 300 else repr(float(number))
    if digits != number:
        raise InvalidValue(f"has no exact value in {unit.name}; to round it, use `as: double`")
    if name != "decimal" and name not in FLOAT_TYPES and number.denominator > 1:
        raise InvalidValue(f"is {digits:f} {unit.name}, which is not an integer; use `as: decimal`")
    has_cents = name == "decimal" and is_money(unit) and (number * 100).denominator == 1
    return f"{digits:.2f}" if has_cents else f"{digits:f}"
