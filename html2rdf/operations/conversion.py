"""The action that gives texts a type or a language."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from html2rdf.engine.batches import TextColumn, page_by_page, pages_in
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.observations import Observations
from html2rdf.engine.operation import TEXTS, ActionOptions, Stage, operation
from html2rdf.engine.settings import Settings
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.operations.link_terms import constant_link, link_terms, ordinary_links
from html2rdf.terms import XSD, literal
from html2rdf.texts import Form, Text

CURRENCY = "currency"


Converter = Callable[[Text, Context], str]


def wanted_type(options: ActionOptions) -> str:
    """The type that `as` names, in lower case and without its namespace."""
    return re.sub(f"^xsd:|^<?{XSD}|>$", "", options.get("as", "string")).lower()


def is_number_type(options: ActionOptions) -> bool:
    from html2rdf.values import NUMERIC_TYPES

    return wanted_type(options) in map(str.lower, NUMERIC_TYPES)


def datatype_iri(name: str, settings: Settings) -> str:
    """The datatype for a value of `as` other than `iri`."""
    from html2rdf.values import DATATYPE_NAMES

    if name.lower() == CURRENCY:
        return XSD + "string"
    if ":" in name and not (iri := settings.expand(name)).startswith(XSD):
        if iri.endswith(("#langString", "#dirLangString")):
            raise InvalidValue("is the type of tagged text; use `lang`")
        return iri
    short = settings.expand(name).removeprefix(XSD) if ":" in name else name
    for known, iri in DATATYPE_NAMES.items():
        if known.lower() == short.lower():
            return iri
    remedy = did_you_mean(short, ["iri", CURRENCY, *DATATYPE_NAMES])
    remedy = remedy or "; use integer, decimal, date, iri…"
    raise InvalidValue(f"is not a known type{remedy}")


def _check_constant(text: str, options: ActionOptions, settings: Settings) -> None:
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
        except InvalidValue as misfit:
            if is_number_type(options) and "`locale" in str(misfit):
                raise InvalidValue("is not a number in machine form; write it as 1234.5") from None
            raise


def _convert_fault(options: ActionOptions) -> str | None:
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


def _unit_fault(options: ActionOptions) -> str | None:
    from html2rdf.values import ANY_UNIT, OWN_CURRENCY
    from html2rdf.values.quantities import unit_named

    unit = options["unit"]
    if not is_number_type(options):
        return "has a `unit`, which needs `as: decimal` or another type of number"
    try:
        if unit.lower() not in (ANY_UNIT, OWN_CURRENCY):
            unit_named(unit)
    except InvalidValue as misfit:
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
        "struck": Key(Shape.BOOLEAN, "A match may be wholly struck out.", in_rules=False),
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
    options, settings, wanted = action.options, setup.settings, wanted_type(action.options)
    if wanted == "iri":
        return _by_column(ordinary_links, each_member(link_terms(action, settings), action.label))
    if "lang" in options:
        return _by_member(_tagged(action), action)
    if wanted == CURRENCY:
        return _by_member(_currency(options, settings), action)
    from html2rdf.operations.typed_terms import TypedTerms

    typed = TypedTerms(action, datatype_iri(options.get("as", "string"), settings), settings)

    def of_column(column: TextColumn, context: Context) -> list[str] | None:
        if _stays_iri(column.form, options):
            return ordinary_links(column, context)
        return typed.of_column(column, context)

    return _by_column(of_column, _by_member(typed.of_member, action))


def _stays_iri(form: Form, options: ActionOptions) -> bool:
    """What a lookup gave as an IRI is one, unless `as` asks for another type."""
    return form == "iri" and "as" not in options


def _by_member(to_term: Converter, action: Action) -> Batched:
    def convert(member: Text, context: Context) -> list[Text]:
        text, element, raw, form = member
        if _stays_iri(form, action.options):
            return [(f"<{text}>", element, raw, form)]
        return [(to_term(member, context), element, raw, form)] if text else []

    return each_member(convert, action.label)


def _by_column(
    to_terms: Callable[[TextColumn, Context], list[str] | None], by_member: Batched
) -> Batched:
    """Try a page's texts at once. If a text does not fit, go member by member to report it."""

    @page_by_page
    def by_column(items: Any, contexts: list[Context]) -> Any:
        if all(items.texts):
            with suppress(InvalidValue):
                if terms := to_terms(items, contexts[0]):
                    return items.changed_to(terms, items.form)
        return by_member.function(items, contexts)

    def convert(items: Any, contexts: list[Context]) -> Any:
        # A column of a few texts costs more than it saves.
        is_long = type(items) is TextColumn and len(items.texts) > 2 * len(pages_in(contexts))
        return (by_column if is_long else by_member.function)(items, contexts)

    return Batched(convert)


def _tagged(action: Action) -> Converter:
    from html2rdf.values import language_tag

    language, rule = action.options["lang"], action.label
    if language != "auto":
        tag = language_tag(language)
        return lambda member, _: literal(member[0], language=tag)
    tag_of = lru_cache(maxsize=256)(language_tag)

    def tagged(member: Text, context: Context) -> str:
        tag = tag_of(context.tree.language_of(member[1]) or "")
        context.run.state(Observations).note("language", rule, "tagged" if tag else "", "")
        return literal(member[0], language=tag)

    return tagged


def _currency(options: ActionOptions, settings: Settings) -> Converter:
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
