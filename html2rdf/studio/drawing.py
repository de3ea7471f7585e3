"""A page as the studio shows it.

The browser gets the engine's tree, node by node, and never parses the page's markup. So the element
that the user clicks is the element that the engine sees, whatever the parser.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from html2rdf.dom import GROUP, Element, Node, Tree
from html2rdf.dom.positions import contents_with_parents
from html2rdf.studio.asset_sources import AssetSource
from html2rdf.studio.assets import AssetLinks, Assets
from html2rdf.studio.page_view import JsonObject, PageView, truncate_for_display
from html2rdf.studio.picking.embedded import embedded_values

_MOST_DRAWN_NODES = 150_000
_MOST_METADATA = 300
_IMAGE_SOURCES = ("data-src", "data-original", "data-lazy-src", "src", "data-srcset", "srcset")
"""The attributes that may name an image's file. A script would copy the first ones to `src`."""

_UNDRAWN_TAGS = {
    "script",
    "meta",
    "link",
    "base",
    "template",
    "noembed",
    "noframes",
    "source",
    "track",
}
_UNDRAWN_TAGS |= {"set", "animate", "animatetransform", "animatemotion"}
_REPLACEMENT_TAGS = dict.fromkeys(("form", "object", "embed", "applet", "frameset", GROUP), "div")
_REPLACEMENT_TAGS |= dict.fromkeys(("iframe", "frame", "fencedframe", "portal", "noscript"), "span")
_METADATA_SELECTOR = (
    "title:not(svg *), meta[content]:not([http-equiv]), link[itemprop][href], link[rel=canonical], "
    "link[rel=alternate], link[rel=next], link[rel=prev], link[rel=author], link[rel=license], "
    "input[type=hidden i][value]:not([value=''])"
)
_URL_ATTRIBUTES = {"src", "href", "xlink:href"}
# These attributes run code, load, submit, take the focus, swallow clicks or hide a DOM property.
_is_active_attribute = re.compile(
    r"on.*|data-h2r.*|.*srcset|srcdoc|ping|poster|background|data|(?:form)?action|target|download"
    r"|name|is|autofocus|autoplay|contenteditable|disabled|inert|manifest|attributionsrc"
).fullmatch


def drawing_of(view: PageView, assets: Assets, source: AssetSource | None) -> JsonObject:
    """Return the nodes and metadata from which the browser draws a safe copy of a page.

    `source` has the page's style sheets and images. Without one, the page is drawn without them.
    """
    links = AssetLinks(assets, source, Tree(view.root, source.page_url).base) if source else None
    nodes = list(islice(_nodes(view, links), _MOST_DRAWN_NODES + 1))
    is_cut = len(nodes) > _MOST_DRAWN_NODES
    return {"nodes": nodes[:_MOST_DRAWN_NODES], "cut": is_cut, "metadata": _metadata(view)}


def _metadata(view: PageView) -> list[tuple[int, str, str, JsonObject]]:
    """Return the values that a page holds but does not show, which the studio lists for picking.

    Each row has an element's number, a label, the value, and any further keys of its pick.
    """
    rows: list[tuple[int, str, str, JsonObject]] = []
    for item in embedded_values(Tree(view.root, view.iri)):
        # Such a value has no element of its own, so the pick names the page's first script.
        number = view.numbers.get(view.root.select_one("script") or view.root, 0)
        keys = {"embedded": item.embedded, "json": item.json}
        rows.append((number, item.label, item.sample, keys))
    for element in view.root.select(_METADATA_SELECTOR)[:_MOST_METADATA]:
        names = (element.attr(name) for name in ("property", "name", "itemprop", "rel"))
        value = element.attr("content") or element.attr("href") or element.attr("value")
        label = next(filter(None, names), element.tag)
        rows.append((view.numbers[element], label, value or element.text, {}))
    return [
        (number, truncate_for_display(label), truncate_for_display(value), keys)
        for number, label, value, keys in rows
    ]


def _nodes(view: PageView, links: AssetLinks | None) -> Iterator[list[Any]]:
    """Yield each node that the browser draws, in document order.

    A text is `[parent, text]`, and an element is `[parent, number, tag, namespace, attributes]`.
    """
    drawn: dict[Node | None, int] = {view.root: -1}
    for parent, node in contents_with_parents(view.root):
        if parent not in drawn:
            continue
        if isinstance(node, str):
            is_css = type(parent) is Element and parent.tag == "style"
            yield [drawn[parent], links.in_css(node) if links and is_css else node]
        elif (name := node.tag.lower().rpartition(":")[2]) not in _UNDRAWN_TAGS:
            drawn[node] = number = view.numbers[node]
            tag, namespace = _REPLACEMENT_TAGS.get(name, node.tag), node.namespace.name
            attributes = _inert_attributes(node)
            if links:
                attributes |= _asset_attributes(node, links)
            yield [drawn[parent], number, tag, namespace, list(attributes.items())]
        elif links and name == "link" and (attributes := _style_sheet_attributes(node, links)):
            yield [drawn[parent], view.numbers[node], "link", "HTML", list(attributes.items())]


def _inert_attributes(element: Element) -> dict[str, str]:
    """Return an element's attributes, without those that could load or run anything."""
    kept = {}
    for name in element.attrs:
        value, lower_name = element.attr(name) or "", name.lower()
        if lower_name in _URL_ATTRIBUTES and not value.startswith(("data:image/", "#")):
            if element.tag == "a":
                # A link keeps an address that leads nowhere, so that it still looks like a link.
                kept[name] = "#"
        elif not _is_active_attribute(lower_name):
            kept[name] = value
    return kept


def _asset_attributes(element: Element, links: AssetLinks) -> dict[str, str]:
    """Return the attributes by which an element gets its images through the studio."""
    attributes = {}
    if style := element.attr("style"):
        attributes["style"] = links.in_css(style)
    for name in _IMAGE_SOURCES if element.tag == "img" else ():
        link = (element.attr(name) or "").strip()
        if link and name.endswith("srcset"):
            link = link.split()[0].removesuffix(",")
        if address := link and links.address_of(link):
            # The studio's script sets `src` from this, and shows a placeholder if the image fails.
            return attributes | {"data-h2r-src": address}
    return attributes


def _style_sheet_attributes(link: Element, links: AssetLinks) -> dict[str, str]:
    """Return the attributes for a `link` to a style sheet, or none for any other `link`."""
    relations = (link.attr("rel") or "").lower().split()
    # A site may load a style sheet with `preload` or for `print`, and turn it on with a script.
    is_turned_on = link.attr("onload") is not None
    is_sheet = "stylesheet" in relations or (is_turned_on and link.attr("as") == "style")
    if not is_sheet or "alternate" in relations or link.attr("disabled") is not None:
        return {}
    address = links.address_of(link.attr("href") or "")
    media = "all" if is_turned_on else link.attr("media") or "all"
    return {"rel": "stylesheet", "media": media, "href": address} if address else {}
