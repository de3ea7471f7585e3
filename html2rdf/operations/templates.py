"""Templates: texts and IRIs with `{variables}` in them, such as `#product-{id}`."""

import re
from collections.abc import Callable

from html2rdf import iris
from html2rdf.engine.context import Context
from html2rdf.engine.settings import Settings
from html2rdf.errors import InvalidValue, quoted
from html2rdf.lazy_regex import lazy_regex
from html2rdf.links import check_link, goes_nowhere
from html2rdf.operations.link_terms import resolve_link, warn_of_prefix
from html2rdf.operations.slugs import note_slugs_in_iri
from html2rdf.terms import split_literal
from html2rdf.texts import Form

PAGE_VARIABLE = "page"
"""The name of the built-in template variable that holds the page's IRI."""
VARIABLE_NAME = re.compile(r"[^\W\d][\w-]*")
"""The pattern that the name of a template variable must match."""

_TOKEN = re.compile(rf"\{{\{{|\}}\}}|\{{(\+?{VARIABLE_NAME.pattern})\}}|[{{}}]")
# The start of an IRI with a scheme and any host complete, so that no variable can change them.
_ROOTED = lazy_regex(r"[A-Za-z][\w.+-]*:(?://[^/?#]*[/?#]|[^/])")
_STARTS_WITH_FRAGMENT = lazy_regex(rf"(?:\{{{PAGE_VARIABLE}\}})?#")
_LINK = lazy_regex(r"https?://|/\S", re.I)

VariableValue = tuple[str, bool, Form]
"""One value of a template variable: its text, whether that is an IRI, and its form."""


def parse_template(template: str) -> tuple[list[str], list[str]]:
    """Split a template into fixed texts and variable names: `a{x}b` gives `["a", "b"], ["x"]`."""
    texts, variables = _parse(template)
    return texts, [variable.lstrip("+") for variable in variables]


def _parse(template: str) -> tuple[list[str], list[str]]:
    """Split a template into fixed texts and variable names, and keep the `+` of `{+name}`."""
    texts, names, position = [""], [], 0
    for token in _TOKEN.finditer(template):
        texts[-1] += template[position : token.start()]
        position = token.end()
        if token[1]:
            names.append(token[1])
            texts.append("")
        elif token[0] in ("{{", "}}"):
            texts[-1] += token[0][0]
        else:
            raise InvalidValue("has a brace that is no `{variable}`; double it to keep it as text")
    texts[-1] += template[position:]
    return texts, names


def variable_values(
    item: list[tuple[str, object, str, Form]], *, typed: bool
) -> list[VariableValue]:
    """Convert an item's texts or, with `typed`, its RDF terms to the values of a variable."""
    if not typed:
        return [(text, False, form) for text, _, _, form in item if text]
    return [
        (term[1:-1], True, "data")
        if term[0] == "<"
        else (split_literal(term)[0], False, "constant")
        for term, _, _, _ in item
    ]


def text_template(template: str) -> Callable[[Context], tuple[str, Form] | None]:
    """Return a function that fills in a text template from a context's variables.

    The function returns the text and its form, or None if a variable has no value.
    """
    texts, names = parse_template(template)

    def fill(context: Context) -> tuple[str, Form] | None:
        filled, forms = texts[0], set()
        for name, text in zip(names, texts[1:], strict=True):
            value = _single_value(name, context)
            if value is None:
                return None
            filled += value[0] + text
            forms.add(value[2])
        return filled, "prose" if "prose" in forms else "data"

    return fill


def optional_iri_template(template: str, settings: Settings) -> Callable[[Context], str | None]:
    """Return a function that fills in an IRI template, or returns None if a variable has no value.

    The value of `{name}` is percent-encoded, and that of `{+name}` is inserted as it is. A relative
    result is resolved against the page.
    """
    texts, variables = _parse(template)
    if not texts[0].endswith("//"):
        texts[0] = settings.expand_link(texts[0])
    sample, names = "x".join(texts), [variable.lstrip("+") for variable in variables]
    encode = iris.encode_fragment if _STARTS_WITH_FRAGMENT.match(template) else _encode_segment
    encoders = [str if variable[0] == "+" else encode for variable in variables]
    # If every value is encoded, a valid sample shows that every result is valid. An absolute
    # result then needs no further work, and a fragment only needs the page's IRI before it.
    is_predictable = variables == names and "%" not in sample
    is_final = is_predictable and bool(_ROOTED.match(texts[0])) and iris.is_absolute_iri(sample)
    is_fragment = is_predictable and sample[:1] == "#" and iris.is_absolute_iri(f"urn:x{sample}")
    starts_with_link = template.startswith("{+")
    parts = list(zip(names, encoders, texts[1:], strict=True))

    def fill(context: Context) -> str | None:
        iri = texts[0]
        for name, encoder, text in parts:
            value = _single_value(name, context)
            if value is None:
                return None
            value_text, is_iri, _ = value
            if iri:
                iri += encoder(value_text) + text
            elif is_iri:
                iri = value_text + text
            else:
                iri = _iri_start(name, value_text, encoder) + text
        if not is_final:
            iri = resolved(iri, context)
        if context.run.slugs:
            values = (context.variables[name][0][0] for name in names if name in context.variables)
            note_slugs_in_iri(iri, values, context.run)
        return iri

    def resolved(iri: str, context: Context) -> str:
        if is_fragment:
            if fill not in (memo := context.tree.memo):
                memo[fill] = resolve_link("#", context, as_name=True)
            return f"{memo[fill]}{iri[1:]}"
        if not texts[0]:
            warn_of_prefix(iri, settings, context)
        try:
            return resolve_link(iri, context, as_name=not starts_with_link)
        except InvalidValue as error:
            raise InvalidValue(f"{quoted(iri)} {error}") from None

    return fill


def iri_template(template: str, settings: Settings) -> Callable[[Context], str]:
    """Return a function that fills in an IRI template for a resource, which must have an IRI.

    The function raises `InvalidValue` if a variable has no value.
    """
    fill, names = optional_iri_template(template, settings), parse_template(template)[1]

    def required(context: Context) -> str:
        if iri := fill(context):
            return iri
        name = next(name for name in names if _single_value(name, context) is None)
        raise InvalidValue(f"{{{name}}} has no value, so the resource has no IRI and is left out")

    return required


def _iri_start(name: str, text: str, encode: Callable[[str], str]) -> str:
    """Check and encode the value of a variable that stands at the very start of an IRI template.

    The value of `{+name}` must be a link. The value of `{name}` must not be a link, since it
    becomes a name relative to the page.
    """
    try:
        if encode is str:
            if goes_nowhere(text):
                raise InvalidValue("is a link that goes nowhere")
            check_link(text, "data")
        elif _LINK.match(text):
            raise InvalidValue(f"is a link, which would be encoded as a name; write {{+{name}}}")
    except InvalidValue as error:
        raise InvalidValue(f"{{{name}}} is {quoted(text)}, which {error}") from None
    return encode(text)


def _encode_segment(text: str) -> str:
    # Unencoded, `.` and `..` would move along the path, and so name another resource.
    return text.replace(".", "%2E") if text in (".", "..") else iris.encode_segment(text)


def _single_value(name: str, context: Context) -> VariableValue | None:
    """Return the one value of a variable, or None. Raises `InvalidValue` if its values differ."""
    values: list[VariableValue] | None = context.variables.get(name)
    if values is None:  # The checker allows only `{page}` to be used without a `let`.
        return context.tree.iri, True, "data"
    if len(values) > 1 and len(distinct := list(dict.fromkeys(v[0] for v in values))) > 1:
        shown = ", ".join(quoted(text, 40) for text in distinct[:3])
        raise InvalidValue(f"{{{name}}} has several values ({shown}); choose one with `index`")
    return values[0] if values else None
