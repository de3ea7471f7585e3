"""Texts and IRIs with `{variables}` in them."""

import re
from collections.abc import Callable

from html2rdf import iris
from html2rdf.engine.context import Context
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.links import check_link, goes_nowhere
from html2rdf.operations.link_terms import resolve_link, warn_of_prefix
from html2rdf.terms import split_literal
from html2rdf.texts import Form

PAGE_VARIABLE = "page"
VARIABLE_NAME = re.compile(r"[^\W\d][\w-]*")

_TOKEN = re.compile(rf"\{{\{{|\}}\}}|\{{(\+?{VARIABLE_NAME.pattern})\}}|[{{}}]")
_ROOTED = lazy_regex(r"[A-Za-z][\w.+-]*:(?://[^/?#]*[/?#]|[^/])")
_NAMES_AN_ID = lazy_regex(rf"(?:\{{{PAGE_VARIABLE}\}})?#")
_LINK = lazy_regex(r"https?://|/\S", re.I)

Value = tuple[str, bool, Form]
"""A variable's text, whether it is an IRI, and its form."""


def parse_template(template: str) -> tuple[list[str], list[str]]:
    """Give the fixed texts, and the variables that stand between them."""
    texts, variables = _parse(template)
    return texts, [variable.lstrip("+") for variable in variables]


def _parse(template: str) -> tuple[list[str], list[str]]:
    texts, names, at = [""], [], 0
    for token in _TOKEN.finditer(template):
        texts[-1] += template[at : token.start()]
        at = token.end()
        if token[1]:
            names.append(token[1])
            texts.append("")
        elif len(token[0]) == 2:
            texts[-1] += token[0][0]
        else:
            raise InvalidValue("has a brace that is no `{variable}`; double it to keep it as text")
    texts[-1] += template[at:]
    return texts, names


def as_variable(item: list[tuple[str, object, str, Form]], *, typed: bool) -> list[Value]:
    if not typed:
        return [(text, False, form) for text, _, _, form in item if text]
    return [
        (term[1:-1], True, "data")
        if term[0] == "<"
        else (split_literal(term)[0], False, "constant")
        for term, _, _, _ in item
    ]


def text_template(template: str) -> Callable[[Context], tuple[str, Form] | None]:
    texts, names = parse_template(template)

    def fill(context: Context) -> tuple[str, Form] | None:
        filled, forms = texts[0], set()
        for name, text in zip(names, texts[1:], strict=True):
            value = _value(name, context)
            if value is None:
                return None
            filled += value[0] + text
            forms.add(value[2])
        return filled, "prose" if "prose" in forms else "data"

    return fill


def optional_iri_template(template: str, settings: Settings) -> Callable[[Context], str | None]:
    """Give a function that fills a template, or gives None if a variable has no value."""
    texts, variables = _parse(template)
    texts[0] = settings.expand_link(texts[0]) if texts[0][-2:] != "//" else texts[0]
    sample, names = "x".join(texts), [variable.lstrip("+") for variable in variables]
    encode = iris.encode_fragment if _NAMES_AN_ID.match(template) else _segment
    encoders = [str if variable[0] == "+" else encode for variable in variables]
    # With a whole, valid start, and values that are only data, the result needs no further work.
    is_final = bool(_ROOTED.match(texts[0])) and iris.is_absolute(sample) and "%" not in sample
    is_final = is_final and variables == names
    is_fragment = sample[:1] == "#" and variables == names and "%" not in sample
    is_fragment = is_fragment and iris.is_absolute(f"urn:x{sample}")
    starts_with_link = template.startswith("{+")
    parts = list(zip(names, encoders, texts[1:], strict=True))

    def fill(context: Context) -> str | None:
        iri = texts[0]
        for name, encoded, text in parts:
            value = _value(name, context)
            if value is None:
                return None
            if iri:
                iri += encoded(value[0]) + text
            else:
                iri = (value[0] if value[1] else _start(name, value[0], encoded)) + text
        if is_final:
            return iri
        if is_fragment:
            if fill not in (memo := context.tree.memo):
                memo[fill] = resolve_link("#", context, as_name=True)
            return f"{memo[fill]}{iri[1:]}"
        if not texts[0]:
            warn_of_prefix(iri, settings, context)
        try:
            return resolve_link(iri, context, as_name=not starts_with_link)
        except InvalidValue as misfit:
            raise InvalidValue(f"{quoted(iri)} {misfit}") from None

    return fill


def iri_template(template: str, settings: Settings) -> Callable[[Context], str]:
    """`optional_iri_template` for a resource, which cannot do without its IRI."""
    fill, names = optional_iri_template(template, settings), parse_template(template)[1]

    def required(context: Context) -> str:
        if iri := fill(context):
            return iri
        name = next(name for name in names if _value(name, context) is None)
        raise InvalidValue(f"{{{name}}} has no value, so the resource has no IRI and is left out")

    return required


def _start(name: str, text: str, encode: Callable[[str], str]) -> str:
    """A text at the very start of an IRI: a link under `{+name}`, else a name beside the page."""
    try:
        if encode is str:
            if goes_nowhere(text):
                raise InvalidValue("is a link that goes nowhere")
            check_link(text, "data")
        elif _LINK.match(text):
            raise InvalidValue(f"is a link, which would be encoded as a name; write {{+{name}}}")
    except InvalidValue as misfit:
        raise InvalidValue(f"{{{name}}} is {quoted(text)}, which {misfit}") from None
    return encode(text)


def _segment(text: str) -> str:
    # As they stand, these would be steps along the path, and name another resource.
    return text.replace(".", "%2E") if text in (".", "..") else iris.encode_segment(text)


def _value(name: str, context: Context) -> Value | None:
    values: list[Value] | None = context.variables.get(name)
    if values is None:
        return context.tree.iri, True, "data"
    if len(values) > 1 and len(distinct := list(dict.fromkeys(v[0] for v in values))) > 1:
        shown = ", ".join(quoted(text, 40) for text in distinct[:3])
        raise InvalidValue(f"{{{name}}} has several values ({shown}); choose one with `index`")
    return values[0] if values else None
