"""The action that gives texts a type or a language."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from html2rdf import iris
from html2rdf.dom.digits import digit_flaw
from html2rdf.dom.text import whole_text
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import TEXTS, Options, Stage, operation
from html2rdf.engine.settings import Settings
from html2rdf.engine.setup import Setup
from html2rdf.errors import Misfit, did_you_mean
from html2rdf.terms import XSD, literal
from html2rdf.texts import Form, Text

_NEEDS_BASE = "relative links became file: IRIs; give the pages' public address with --base"
_SPACED_DIGITS = re.compile(r"(\d{1,3}) (\d{3})").search

Converter = Callable[[str, Any, str, Form, Context], str]


def resolve_link(link: str, context: Context, *, as_name: bool = False) -> str:
    """What the pipeline wrote is a name, and is not normalised as the page's links are."""
    tree = context.tree
    iri = iris.resolve_reference(tree.base, link) if as_name else tree.resolve(link)
    if iri.startswith("file:") and "file:" not in link:
        context.run.warn(_NEEDS_BASE)
    return iri


def datatype_iri(name: str, settings: Settings) -> str:
    """The datatype for a value of `as` other than `iri`."""
    from html2rdf.values import DATATYPE_NAMES

    if ":" in name and not (iri := settings.expand(name)).startswith(XSD):
        if iri.endswith(("#langString", "#dirLangString")):
            raise Misfit("is the type of tagged text; use `lang`")
        return iri
    short = settings.expand(name).removeprefix(XSD) if ":" in name else name
    for known, iri in DATATYPE_NAMES.items():
        if known.lower() == short.lower():
            return iri
    remedy = did_you_mean(short, ["iri", *DATATYPE_NAMES]) or "; use integer, decimal, date, iri…"
    raise Misfit(f"is not a known type{remedy}")


def _check_constant(text: str, options: Options, settings: Settings) -> None:
    from html2rdf.values import reader

    wanted = options.get("as", "string")
    if wanted.lower() == "iri":
        settings.expand_link(text)
    else:
        locale = options.get("locale") or settings.locale
        reader(datatype_iri(wanted, settings), locale, True, options.get("format"))(text)


def _convert_fault(options: Options) -> str | None:
    wanted = options.get("as", "string").lower()
    if "lang" in options and wanted not in ("string", "xsd:string"):
        return "cannot have both `as` and `lang`: only a string has a language"
    if "format" in options and not any(
        word in wanted for word in ("date", "time", "year", "month")
    ):
        return "has a `format`, which needs `as: date` or another type of date"
    if "locale" in options and "as" not in options:
        return "has a `locale`, which needs `as`; for a language tag, use `lang`"
    return None


@operation(
    "Convert",
    stage=Stage.TYPE,
    keys={
        "as": Key(
            Shape.DATATYPE,
            "`iri`, `integer`, `decimal`, `boolean`, `date`, `dateTime` or another datatype.",
        ),
        "locale": Key(Shape.LOCALE, "How the numbers and dates are written, such as `de`."),
        "format": Key(Shape.DATE_FORMAT, "How the dates are written, in strptime codes."),
        "lang": Key(
            Shape.LANGUAGE, "A language tag, or `auto` for the nearest `lang` in the page."
        ),
    },
    takes=TEXTS,
    gives=Kind.TERMS,
    fault=_convert_fault,
    check_constant=_check_constant,
    prefixes=lambda options: ["xsd"] * (options.get("as", "iri").lower() not in ("iri", "string")),
)
def _convert(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Each text as an IRI, a typed literal or a tagged one. One that does not fit is a problem."""
    options = action.options
    if "lang" in options:
        to_term = _tagged(options["lang"])
    elif options.get("as", "string").lower() == "iri":
        to_term = _link(setup.settings)
    else:
        to_term = _typed(options, setup.settings)

    def convert(member: Text, context: Context) -> list[Text]:
        text, element, raw, form = member
        return [(to_term(text, element, raw, form, context), element, raw, form)] if text else []

    return each_member(convert, action.label)


def _tagged(language: str) -> Converter:
    from html2rdf.values import language_tag

    if language != "auto":
        tag = language_tag(language)
        return lambda text, *_: literal(text, language=tag)
    tag_of = lru_cache(maxsize=256)(language_tag)

    def tagged(text: str, element: Any, raw: str, form: Form, context: Context) -> str:
        return literal(text, language=tag_of(context.tree.language_of(element) or ""))

    return tagged


def _link(settings: Settings) -> Converter:
    def link(text: str, element: Any, raw: str, form: Form, context: Context) -> str:
        if form == "constant":
            return f"<{resolve_link(settings.expand_link(text), context, as_name=True)}>"
        if text.isspace():
            raise Misfit("is blank, not a link")
        return f"<{resolve_link(text, context)}>"

    return link


def _typed(options: Options, settings: Settings) -> Converter:
    from html2rdf.values import is_numeric, is_temporal, language_tag, reader
    from html2rdf.values.number_styles import number_style

    datatype = datatype_iri(options.get("as", "string"), settings)
    own_locale, date_format = options.get("locale"), options.get("format")
    stated_locale = own_locale or settings.locale
    is_number = is_numeric(datatype)
    has_digits = is_number or is_temporal(datatype)
    readers: dict[tuple[str | None, Form], Callable[[str], str]] = {}
    mark_of = lru_cache(256)(lambda tag: number_style(language_tag(tag or "")).decimal_marks[0])

    def typed(text: str, element: Any, raw: str, form: Form, context: Context) -> str:
        tree = context.tree
        key = (stated_locale or tree.language_of(element), form)
        # Only an element with others inside can have digits that its markup joins or hides.
        if has_digits and form == "prose" and element.select_one("*"):
            mark = mark_of(key[0]) if is_number else None
            if flaw := digit_flaw(element, text, raw, tree, mark):
                raise Misfit("; ".join(flaw))
        read = readers.get(key)
        if read is None:
            machine = form == "constant" or (form == "data" and not own_locale)
            read = reader(datatype, key[0], machine, date_format)
            if len(readers) < 256:
                readers[key] = read
        term = read(text)
        if is_number and " " in text and form == "prose" and (gap := _SPACED_DIGITS(text)):
            _refuse_neighbouring_numbers(gap, element, key[0])
        return term

    return typed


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
                "or set a `locale` that groups digits with spaces"
            )
    elif gap[1] + gap[2] in "".join(source.split()):
        raise Misfit("holds numbers on separate lines; select one, or pick it out with `match`")
