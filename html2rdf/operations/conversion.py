"""The action that gives texts a type or a language."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from html2rdf.dom.digits import digit_flaw
from html2rdf.dom.text import whole_text
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import TEXTS, Options, Stage, operation
from html2rdf.engine.settings import Settings
from html2rdf.engine.setup import Setup
from html2rdf.engine.sightings import Sightings
from html2rdf.errors import Misfit, did_you_mean, quoted
from html2rdf.operations.link_terms import constant_link, link_terms
from html2rdf.terms import XSD, literal
from html2rdf.texts import Form, Text

ANY_UNIT = "any"
CURRENCY = "currency"
"""As a type, the code of a text's currency. As a unit, whichever currency each text shows."""

_SPACED_DIGITS = re.compile(r"(\d{1,3}) (\d{3})").search

Converter = Callable[[Text, Context], str]


def wanted_type(options: Options) -> str:
    """The type that `as` names, in lower case and without its namespace."""
    return re.sub(f"^xsd:|^<?{XSD}|>$", "", options.get("as", "string")).lower()


def is_number_type(options: Options) -> bool:
    from html2rdf.values import NUMERIC_TYPES

    return wanted_type(options) in map(str.lower, NUMERIC_TYPES)


def datatype_iri(name: str, settings: Settings) -> str:
    """The datatype for a value of `as` other than `iri`."""
    from html2rdf.values import DATATYPE_NAMES

    if name.lower() == CURRENCY:
        return XSD + "string"
    if ":" in name and not (iri := settings.expand(name)).startswith(XSD):
        if iri.endswith(("#langString", "#dirLangString")):
            raise Misfit("is the type of tagged text; use `lang`")
        return iri
    short = settings.expand(name).removeprefix(XSD) if ":" in name else name
    for known, iri in DATATYPE_NAMES.items():
        if known.lower() == short.lower():
            return iri
    remedy = did_you_mean(short, ["iri", CURRENCY, *DATATYPE_NAMES])
    remedy = remedy or "; use integer, decimal, date, iri…"
    raise Misfit(f"is not a known type{remedy}")


def _check_constant(text: str, options: Options, settings: Settings) -> None:
    from html2rdf.values import reader

    wanted, locale = wanted_type(options), options.get("locale") or settings.locale
    if wanted == "iri":
        constant_link(text, options, settings)
    elif wanted == CURRENCY:
        _currency_reader(locale)(text)
    else:
        datatype = datatype_iri(options.get("as", "string"), settings)
        try:
            reader(datatype, locale, True, options.get("format"))(text)
        except Misfit as misfit:
            if is_number_type(options) and "`locale" in str(misfit):
                raise Misfit("is not a number in machine form; write it as 1234.5") from None
            raise


def _convert_fault(options: Options) -> str | None:
    wanted = wanted_type(options)
    if "lang" in options and wanted != "string":
        return "cannot have both `as` and `lang`: only a string has a language"
    if "format" in options and not any(
        word in wanted for word in ("date", "time", "year", "month")
    ):
        return "has a `format`, which needs `as: date` or another type of date"
    if "locale" in options and "as" not in options:
        return "has a `locale`, which needs `as`; for a language tag, use `lang`"
    return _unit_fault(options) if "unit" in options else None


def _unit_fault(options: Options) -> str | None:
    from html2rdf.values.quantities import unit_named

    unit = options["unit"]
    if not is_number_type(options):
        return "has a `unit`, which needs `as: decimal` or another type of number"
    try:
        if unit.lower() != ANY_UNIT and unit != CURRENCY:
            unit_named(unit)
    except Misfit as misfit:
        return f"has the `unit` {quoted(unit)}, which {misfit}"
    return None


@operation(
    "Convert",
    stage=Stage.TYPE,
    keys={
        "as": Key(
            Shape.DATATYPE,
            "`iri`, `integer`, `decimal`, `boolean`, `date`, `dateTime` or another datatype. "
            "`currency` gives the ISO 4217 code.",
        ),
        "unit": Key(
            Shape.TEXT,
            "The unit or currency to give numbers in, such as `kg` or `EUR`. `any` allows a mix.",
        ),
        "locale": Key(Shape.LOCALE, "How the numbers and dates are written, such as `de`."),
        "format": Key(Shape.DATE_FORMAT, "How the dates are written, in strptime codes."),
        "lang": Key(
            Shape.LANGUAGE, "A language tag, or `auto` for the nearest `lang` in the page."
        ),
        "srcset": Key(Shape.BOOLEAN, "A text may list several links.", in_rules=False),
        "vocab": Key(Shape.BOOLEAN, "A plain constant is a name under `vocab`.", in_rules=False),
        "unchecked": Key(Shape.BOOLEAN, "Any text counts as a link.", in_rules=False),
    },
    takes=TEXTS,
    gives=Kind.TERMS,
    several=lambda options: options.get("srcset") or None,
    fault=_convert_fault,
    check_constant=_check_constant,
    prefixes=lambda options: ["xsd"] * (wanted_type(options) not in ("iri", "string", CURRENCY)),
)
def _convert(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Each text as an IRI, a typed literal or a tagged one. One that does not fit is a problem."""
    options = action.options
    if wanted_type(options) == "iri":
        return each_member(link_terms(action, setup.settings), action.label)
    if "lang" in options:
        to_term = _tagged(action)
    elif wanted_type(options) == CURRENCY:
        to_term = _currency(options, setup.settings)
    else:
        to_term = _typed(action, setup.settings)

    def convert(member: Text, context: Context) -> list[Text]:
        text, element, raw, form = member
        return [(to_term(member, context), element, raw, form)] if text else []

    def unless_iri(member: Text, context: Context) -> list[Text]:
        return [(f"<{member[0]}>", *member[1:])] if member[3] == "iri" else convert(member, context)

    return each_member(convert if "as" in options else unless_iri, action.label)


def _tagged(action: Action) -> Converter:
    from html2rdf.values import language_tag

    language, rule = action.options["lang"], action.label
    if language != "auto":
        tag = language_tag(language)
        return lambda member, _: literal(member[0], language=tag)
    tag_of = lru_cache(maxsize=256)(language_tag)

    def tagged(member: Text, context: Context) -> str:
        tag = tag_of(context.tree.language_of(member[1]) or "")
        context.run.state(Sightings).note("language", rule, "tagged" if tag else "", "")
        return literal(member[0], language=tag)

    return tagged


def _currency(options: Options, settings: Settings) -> Converter:
    stated_locale = options.get("locale") or settings.locale
    return lambda member, context: _currency_reader(
        stated_locale or context.tree.language_of(member[1])
    )(member[0])


@lru_cache(maxsize=256)
def _currency_reader(locale: str | None) -> Callable[[str], str]:
    from html2rdf.values import language_tag
    from html2rdf.values.prices import currency_code

    tag = language_tag(locale or "")
    return lambda text: literal(currency_code(text, tag))


def _typed(action: Action, settings: Settings) -> Converter:
    from html2rdf.values import is_numeric, is_temporal, reader, unit_reader, unit_shown

    options, rule = action.options, action.label
    datatype = datatype_iri(options.get("as", "string"), settings)
    own_locale, date_format = options.get("locale"), options.get("format")
    stated_locale = own_locale or settings.locale
    is_number = is_numeric(datatype)
    has_digits = is_number or is_temporal(datatype)
    counts_units, unit = is_number and "unit" not in options, options.get("unit", ANY_UNIT)
    converts = unit.lower() != ANY_UNIT
    readers: dict[tuple[str | None, Form], Callable[..., str]] = {}

    def reader_for(locale: str | None, form: Form) -> Callable[..., str]:
        machine = form == "constant" or (form == "data" and not own_locale)
        read: Callable[..., str] = reader(datatype, locale, machine, date_format)
        if converts:
            read = unit_reader(datatype, locale, machine, None if unit == CURRENCY else unit)
        if len(readers) < 256:
            readers[locale, form] = read
        return read

    def typed(member: Text, context: Context) -> str:
        text, element, raw, form = member
        tree = context.tree
        locale = stated_locale or tree.language_of(element)
        # Only an element with others inside can have digits that its markup joins or hides.
        if has_digits and form == "prose" and element.select_one("*"):
            mark = _decimal_mark(locale) if is_number else None
            if flaw := digit_flaw(element, text, raw, tree, mark):
                raise Misfit("; ".join(flaw))
        read = readers.get((locale, form)) or reader_for(locale, form)
        # A constant's raw text is what `map` replaced, so its unit is not the constant's.
        term = read(text, text if form == "constant" else raw) if converts else read(text)
        if is_number and raw.strip("0123456789.,-"):
            if " " in text and form == "prose" and (gap := _SPACED_DIGITS(text)):
                _refuse_neighbouring_numbers(gap, element, locale)
            if counts_units and form != "constant" and (shown := unit_shown(text, raw, locale)):
                context.run.state(Sightings).note("unit", rule, shown, raw)
        return term

    return typed


@lru_cache(maxsize=256)
def _decimal_mark(locale: str | None) -> str:
    from html2rdf.values import language_tag
    from html2rdf.values.number_styles import number_style

    return number_style(language_tag(locale or "")).decimal_marks[0]


def _refuse_neighbouring_numbers(gap: re.Match[str], element: Any, locale: str | None) -> None:
    """Text has one kind of space, so only the page can tell `100 200` from two numbers."""
    from html2rdf.values import groups_with_commas, language_tag

    source = whole_text(element) if element.select_one("*") else element.text
    if f"{gap[1]}\xa0{gap[2]}" in source:
        return
    if gap[0] in source:
        if groups_with_commas(language_tag(locale or "")):
            raise Misfit(
                "may be two numbers; pick one out with `match`, "
                r"or join them with `replace: ['(?<=\d) (?=\d)', '']`"
            )
    elif gap[1] + gap[2] in "".join(source.split()):
        raise Misfit("holds numbers on separate lines; select one, or pick it out with `match`")
