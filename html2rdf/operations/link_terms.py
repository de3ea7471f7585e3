"""Turning texts into IRIs: checking that they are links, and resolving them against the page."""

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
# A text of this shape is a link wherever in a page it was found, so it needs no further check.
_OBVIOUS_LINK = lazy_regex(
    r"(?!\S{0,8}[Nn]/[Aa]/?$)"
    r"(?:https?://|\.{0,2}/|#\w|[\w/-]++\.(?:html?|php|jpe?g|png)(?![^?#]))[^\s{<;|,]*+",
    re.ASCII,
)
PLAIN_IRI = lazy_regex(r"https?://[a-z0-9.-]++(?:/(?!\.)[\w.:-]*+)++(?:#[\w.:-]*+)?", re.ASCII)
"""A pattern for simple, absolute http(s) IRIs, which need no resolving or escaping."""


def resolve_link(link: str, context: Context, holder: Any = None, *, as_name: bool = False) -> str:
    """Resolve a link against the page's base IRI, and warn if that makes it a `file:` IRI.

    A link from the page is normalised as a browser would. `holder` is the element that it was read
    from. With `as_name`, which is for an IRI that the pipeline wrote, the link is not normalised.
    """
    tree = context.tree
    if as_name:
        iri = iris.resolve_reference(tree.base, link)
    else:
        iri = tree.resolve(link if link.isascii() else tree.as_browser_sends(link, holder))
    if iri.startswith("file:") and "file:" not in link:
        context.run.warn(_NEEDS_BASE)
    return iri


def warn_of_prefix(iri: str, settings: Settings, context: Context) -> None:
    """Warn if an IRI from a page's text starts with a known prefix, which is not expanded there."""
    scheme = iri.partition(":")[0]
    if settings.namespace(scheme) and not links.has_usual_scheme(iri):
        context.run.warn(
            f"an IRI starts with {scheme}:, and a prefix in a page's text is not expanded; "
            f"use `replace: ['^{scheme}:', '{settings.namespace(scheme)}']`"
        )


def constant_link(text: str, options: ActionOptions, settings: Settings) -> str:
    """Expand a constant that is used as an IRI, such as `schema:InStock`.

    A constant without a prefix stays a relative link, unless the action's `vocab` key is set.
    """
    is_name = options.get("vocab") and not text.startswith(("#", "/", "."))
    return settings.expand(text) if is_name else settings.expand_link(text)


def ordinary_links(column: TextColumn, context: Context) -> list[str] | None:
    """Convert a column of texts to IRI terms, or return None if any text needs a closer check."""
    if column.form == "iri" or (
        column.form == "constant" and all(map(PLAIN_IRI.fullmatch, column.texts))
    ):
        return [f"<{iri}>" for iri in column.texts]
    if column.form == "constant" or context.tree.base.startswith("file:"):
        return None
    if not all(map(_OBVIOUS_LINK.fullmatch, column.texts)):
        return None
    joined = "".join(column.texts)
    if iris.may_hold_tracking(joined) or (not joined.isascii() and context.tree.legacy_encoding):
        return None
    return [f"<{iri}>" for iri in map(context.tree.resolve, column.texts)]


def link_terms(action: Action, settings: Settings) -> Callable[[Text, Context], list[Text]]:
    """Return the function that converts one text to IRI terms, for `as: iri`.

    A text usually gives one IRI. A `srcset` gives several, and a link such as `#` gives none.
    """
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
            # A link to follow keeps its session id, which the server may need.
            found = [resolve_link(text, context, element)]
        else:
            is_obvious = text == raw and _OBVIOUS_LINK.fullmatch(text)
            written = [text] if is_obvious else _checked_links(member, context, action)
            found = [
                iris.without_tracking(resolve_link(link, context, element)) for link in written
            ]
            if found and not found[0].startswith("http"):
                warn_of_prefix(found[0], settings, context)
        return [(f"<{iri}>", element, raw, form) for iri in found]

    return convert


def _checked_links(member: Text, context: Context, action: Action) -> list[str]:
    """Return the links in a text, or raise `InvalidValue` if the text does not look like a link."""
    text, element, raw, form = member
    # `abs:href` has already turned a bare `#` into the page's address, so check the raw text.
    if links.goes_nowhere(raw if raw[:1] == "#" and text.endswith(raw) else text):
        context.run.warn(
            f"{action.label}: a link that goes nowhere, such as # or javascript:, gives no IRI"
        )
        return []
    origin = "prose" if form == "prose" else _origin(text, element)
    found = [text]
    if origin == "data" and links.reads_as_srcset(text, expected="srcset" in action.options):
        found, origin = links.srcset_links(text), "href"
    for link in found:
        links.check_link(link, origin)
    return found


def _origin(text: str, element: Any) -> links.LinkOrigin:
    """Return "href" if a text is the value of one of an element's link attributes, else "data"."""
    is_followed = any(attribute_of(element, name) == text for name in links.BROWSER_LINK_ATTRIBUTES)
    return "href" if is_followed else "data"
