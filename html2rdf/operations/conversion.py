"""The Convert operation, which turns texts into IRIs, typed literals or tagged literals."""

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
"""The value of `as` that turns a price into its ISO 4217 currency code, such as `EUR`."""


_FEW_TEXTS = 2
"""With this many texts for each page or fewer, it is quicker to convert them one at a time."""

Converter = Callable[[Text, Context], str]
"""A function that turns one text, in its context, into an RDF term."""


def wanted_type(options: ActionOptions) -> str:
    """Return the type that an action's `as` key names, in lower case and without `xsd:`."""
    return re.sub(f"^xsd:|^<?{XSD}|>$", "", options.get("as", "string")).lower()


def is_number_type(options: ActionOptions) -> bool:
    """Return whether an action's `as` key names a numeric datatype."""
    from html2rdf.values import NUMERIC_TYPES

    return wanted_type(options) in map(str.lower, NUMERIC_TYPES)


def datatype_iri(name: str, settings: Settings) -> str:
    """Return the datatype IRI for a value of the `as` key, such as `decimal`, but not for `iri`.

    Raises `InvalidValue` if the name is not a known type.
    """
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
    """Raise `InvalidValue` if a Convert action with these keys would reject a constant text."""
    from html2rdf.values import literal_reader

    wanted, locale = wanted_type(options), options.get("locale") or settings.locale
    if wanted == "iri":
        constant_link(text, options, settings)
    elif wanted == CURRENCY:
        _currency_reader(locale)(text)
    else:
        datatype = datatype_iri(options.get("as", "string"), settings)
        try:
            timezone = options.get("timezone") or settings.timezone
            literal_reader(datatype, locale, True, options.get("format"), timezone)(text)
        except InvalidValue as error:
            if is_number_type(options) and "`locale" in str(error):
                raise InvalidValue("is not a number in machine form; write it as 1234.5") from None
            raise


def _convert_fault(options: ActionOptions) -> str | None:
    wanted = wanted_type(options)
    if "lang" in options and wanted != "string":
        return "cannot have both `as` and `lang`: only a string has a language"
    is_date = any(word in wanted for word in ("date", "time", "year", "month"))
    if "format" in options and not is_date:
        return "has a `format`, which needs `as: date` or another type of date"
    if "timezone" in options and "time" not in wanted:
        return "has a `timezone`, which needs `as: dateTime` or `as: time`"
    if "range" in options and not (is_date or is_number_type(options) or wanted == "duration"):
        return "has a `range`, which needs `as: decimal`, `as: date` or a similar type"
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
    except InvalidValue as error:
        return f"has the `unit` {quoted(unit)}, which {error}"
    return None


def _convert_prefixes(options: ActionOptions) -> list[str]:
    return [] if wanted_type(options) in ("iri", "string", CURRENCY) else ["xsd"]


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
        "timezone": Key(
            Shape.TIME_ZONE, "The zone of times that have none, such as `America/Chicago`."
        ),
        "range": Key(
            Shape.CHOICE,
            "The end to read from a range of numbers, dates or times. One value is both ends.",
            choices=("start", "end"),
        ),
        "lang": Key(
            Shape.LANGUAGE, "A language tag, or `auto` for the nearest `lang` in the page."
        ),
        "srcset": Key(
            Shape.BOOLEAN, "Lets a text list several links, as `srcset` does.", in_rules=False
        ),
        "struck": Key(
            Shape.BOOLEAN,
            "Accepts a number or date that the page shows struck out.",
        ),
        "vocab": Key(
            Shape.BOOLEAN, "Expands a constant without a prefix under `vocab`.", in_rules=False
        ),
        "unchecked": Key(
            Shape.BOOLEAN, "Accepts any text as a link, without checking it.", in_rules=False
        ),
    },
    takes=TEXTS,
    gives=Kind.TERMS,
    several=lambda options: True if options.get("srcset") else None,
    fault=_convert_fault,
    check_constant=_check_constant,
    prefixes=_convert_prefixes,
)
def _convert(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Converts each text to an IRI, a typed literal or a literal with a language tag. A text that
    cannot be converted is a problem.
    """
    options, settings, wanted = action.options, setup.settings, wanted_type(action.options)
    if wanted == "iri":
        return _by_column(ordinary_links, each_member(link_terms(action, settings), action.label))
    if "lang" in options:
        return _by_member(_language_tagger(action), action)
    if wanted == CURRENCY:
        return _by_member(_currency_converter(options, settings), action)
    from html2rdf.operations.typed_terms import TypedTerms

    datatype = datatype_iri(options.get("as", "string"), settings)
    steps = setup.wiring.chain_to(action) if "as" in options else []
    labels = [step.options["data"] for step in steps if step.operation.rule_key == "label"]
    converter = TypedTerms(action, datatype, settings, labels[-1] if labels else "")

    def convert_column(column: TextColumn, context: Context) -> list[str] | None:
        if _stays_iri(column.form, options):
            return ordinary_links(column, context)
        return converter.convert_column(column, context)

    return _by_column(convert_column, _by_member(converter.convert_member, action))


def _stays_iri(form: Form, options: ActionOptions) -> bool:
    """Return whether a text is already an IRI, as from a lookup, and has no `as` to change that."""
    return form == "iri" and "as" not in options


def _by_member(to_term: Converter, action: Action) -> Batched:
    """Return a batch function that converts texts to terms one at a time, and drops empty texts."""

    def convert(member: Text, context: Context) -> list[Text]:
        text, element, raw, form = member
        if _stays_iri(form, action.options):
            return [(f"<{text}>", element, raw, form)]
        return [(to_term(member, context), element, raw, form)] if text else []

    return each_member(convert, action.label)


def _by_column(
    to_terms: Callable[[TextColumn, Context], list[str] | None], by_member: Batched
) -> Batched:
    """Return a batch function that tries to convert all of a page's texts in one call.

    If that fails, the texts are converted one at a time, so that each invalid text is reported.
    """

    @page_by_page
    def by_column(items: Any, contexts: list[Context]) -> Any:
        if all(items.texts):
            with suppress(InvalidValue):
                if terms := to_terms(items, contexts[0]):
                    return items.with_texts(terms, items.form)
        return by_member.function(items, contexts)

    def convert(items: Any, contexts: list[Context]) -> Any:
        is_column = type(items) is TextColumn
        is_long = is_column and len(items.texts) > _FEW_TEXTS * len(pages_in(contexts))
        return by_column(items, contexts) if is_long else by_member.function(items, contexts)

    return Batched(convert)


def _language_tagger(action: Action) -> Converter:
    """Return a converter that gives each text a language tag: the rule's, or else the page's."""
    from html2rdf.values import language_tag

    language, rule = action.options["lang"], action.label
    if language != "auto":
        tag = language_tag(language)
        return lambda member, _: literal(member[0], language=tag)
    tag_of = lru_cache(maxsize=256)(language_tag)

    def tag_by_page(member: Text, context: Context) -> str:
        tag = tag_of(context.tree.language_of(member[1]) or "")
        context.run.state(Observations).note("language", rule, "tagged" if tag else "", "")
        return literal(member[0], language=tag)

    return tag_by_page


def _currency_converter(options: ActionOptions, settings: Settings) -> Converter:
    stated_locale = options.get("locale") or settings.locale

    def to_currency_code(member: Text, context: Context) -> str:
        text, element, _, _ = member
        return _currency_reader(stated_locale or context.tree.language_of(element))(text)

    return to_currency_code


@lru_cache(maxsize=256)
def _currency_reader(locale: str | None) -> Callable[[str], str]:
    from html2rdf.values import language_tag
    from html2rdf.values.prices import currency_code

    tag = language_tag(locale or "")
    return lambda text: literal(currency_code(text, tag))
