"""Texts as IRIs."""

import re
from collections.abc import Callable
from typing import Any

from html2rdf import iris, links
from html2rdf.dom.tree import attribute_of
from html2rdf.engine.batches import TextColumn
from html2rdf.engine.context import Context
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ActionOptions
from html2rdf.engine.settings import Settings
from html2rdf.lazy_regex import lazy_regex
from html2rdf.texts import Text

_NEEDS_BASE = "relative links became file: IRIs; give the pages' public address with --base"
# These are links wherever they stand, so they need no closer look.
_ORDINARY = lazy_regex(
    r"(?!\S{0,8}[Nn]/[Aa]/?$)"
    r"(?:https?://|\.{0,2}/|#\w|[\w/-]++\.(?:html?|php|jpe?g|png)(?![^?#]))[^\s{<;|,]*+",
    re.ASCII,
)
PLAIN_IRI = lazy_regex(r"https?://[a-z0-9.-]++(?:/(?!\.)[\w.:-]*+)++(?:#[\w.:-]*+)?", re.ASCII)


def resolve_link(link: str, context: Context, *, as_name: bool = False) -> str:
    """What the pipeline wrote is a name, and is not normalised as the page's links are."""
    tree = context.tree
    iri = iris.resolve_reference(tree.base, link) if as_name else tree.resolve(link)
    if iri.startswith("file:") and "file:" not in link:
        context.run.warn(_NEEDS_BASE)
    return iri


def warn_of_prefix(iri: str, settings: Settings, context: Context) -> None:
    scheme = iri.partition(":")[0]
    if settings.namespace(scheme) and not links.has_usual_scheme(iri):
        context.run.warn(
            f"an IRI starts with {scheme}:, and a prefix in a page's text is not expanded; "
            f"use `replace: ['^{scheme}:', '{settings.namespace(scheme)}']`"
        )


def constant_link(text: str, options: ActionOptions, settings: Settings) -> str:
    is_name = options.get("vocab") and not text.startswith(("#", "/", "."))
    return settings.expand(text) if is_name else settings.expand_link(text)


def ordinary_links(column: TextColumn, context: Context) -> list[str] | None:
    """The terms of a whole batch, if all of it is plainly links."""
    if column.form == "iri" or (
        column.form == "constant" and all(map(PLAIN_IRI.fullmatch, column.texts))
    ):
        return [f"<{iri}>" for iri in column.texts]
    if column.form == "constant" or context.tree.base.startswith("file:"):
        return None
    if not all(map(_ORDINARY.fullmatch, column.texts)) or iris.may_hold_session(
        "".join(column.texts)
    ):
        return None
    return [f"<{iri}>" for iri in map(context.tree.resolve, column.texts)]


def link_terms(action: Action, settings: Settings) -> Callable[[Text, Context], list[Text]]:
    options = action.options
    is_checked = not options.get("unchecked")

    def convert(member: Text, context: Context) -> list[Text]:
        text, element, raw, form = member
        if not text:
            return []
        if form == "iri" or (form == "constant" and PLAIN_IRI.fullmatch(text)):
            return [(f"<{text}>", element, raw, form)]
        if form == "constant":
            found = [resolve_link(constant_link(text, options, settings), context, as_name=True)]
        elif not is_checked:
            # A link to follow keeps its session's id, which the server may need.
            found = [resolve_link(text, context)]
        else:
            written = (
                [text] if text == raw and _ORDINARY.fullmatch(text) else links_in(member, context)
            )
            found = [iris.without_session(resolve_link(link, context)) for link in written]
            if found and not found[0].startswith("http"):
                warn_of_prefix(found[0], settings, context)
        return [(f"<{iri}>", element, raw, form) for iri in found]

    def links_in(member: Text, context: Context) -> list[str]:
        text, element, raw, form = member
        # `abs:href` has already made the page's address of a `#`.
        if links.goes_nowhere(raw if raw[:1] == "#" and text.endswith(raw) else text):
            context.run.warn(
                f"{action.label}: a link that goes nowhere, such as # or javascript:, gives no IRI"
            )
            return []
        origin = "prose" if form == "prose" else _origin(text, element)
        found = [text]
        if origin == "data" and links.reads_as_srcset(text, expected="srcset" in options):
            found, origin = links.srcset_links(text), "href"
        for link in found:
            links.check_link(link, origin)
        return found

    return convert


def _origin(text: str, element: Any) -> links.Origin:
    is_followed = any(attribute_of(element, name) == text for name in links.LINK_ATTRIBUTES)
    return "href" if is_followed else "data"
