"""The SVG diagram of a description: a box for each class, and an arrow for each link."""

import math
from collections import Counter
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from unicodedata import east_asian_width

from html2rdf.errors import counted, printable
from html2rdf.graphs.layout import Arrow, Box, place
from html2rdf.graphs.names import Names, local_name
from html2rdf.graphs.summary import NO_CLASS, ClassSummary, Summary

_MAX_CLASSES = 60
_MAX_LINKS = 150
_LONGEST_LABEL = 28
_HEADER_HEIGHT = 28
_ROW_HEIGHT = 19
_PADDING = 9
_MARGIN = 16
_GRID_GAP = 12
_MIN_GRID_WIDTH = 900
_TITLE_LETTER_WIDTH = 8.2
"""A generous mean width of a letter in a class's name. The reader's fonts are not known."""
_ROW_LETTER_WIDTH = 6.8
_ARROWHEAD = 8
_COLOURS = ("#2563a8", "#b4532a", "#2e7d56", "#7c4dab", "#a8356b", "#1d7a85", "#8a6d12")
"""The colours of the classes. An arrow has the colour of its target."""
_INK, _GREY, _BORDER = "#1d2530", "#5d6877", "#c3cbd6"


@dataclass
class _Node:
    """One class in the diagram."""

    number: int
    """The place of the class in the description."""
    summary: ClassSummary
    title: str
    rows: dict[str, int] = field(default_factory=dict)
    """The row of each predicate that links to a class."""
    box: Box = field(default_factory=lambda: Box(0, 0))

    @property
    def colour(self) -> str:
        return _COLOURS[self.number % len(_COLOURS)]

    def middle_of(self, predicate: str) -> float:
        """Return the distance from the top of the box to the middle of a predicate's row."""
        return _HEADER_HEIGHT + 2 + (self.rows[predicate] + 0.5) * _ROW_HEIGHT


@dataclass
class _Edge:
    """One link in the diagram."""

    source: _Node
    predicate: str
    target: _Node
    triples: int


def anchor_of(number: int) -> str:
    """Return the `id` that an HTML page gives to the class at this place in a description."""
    return f"class-{number + 1}"


def draw_diagram(summary: Summary, *, linked: bool = False) -> str:
    """Return an `svg` element, which has no script and needs no other file.

    With `linked`, each box is a link to its class's anchor in the same page.
    """
    nodes, edges, left_out = _choose_content(summary)
    # The first arrangement shows the order of rows in which their arrows cross least.
    arrows, _, _ = _arrange(nodes, edges)
    _sort_rows(edges, arrows)
    arrows, width, height = _arrange(nodes, edges)
    parts = [f"<style>{_hover_style(nodes)}</style>"]
    parts += (_draw_edge(edge, arrow) for edge, arrow in zip(edges, arrows, strict=True))
    parts += (_draw_node(node, edges, linked) for node in nodes)
    if left_out:
        height += 2 * _ROW_HEIGHT
        width = max(width, _text_width(left_out, _ROW_LETTER_WIDTH))
        parts.append(f'<text y="{height:.0f}" fill="{_GREY}">{left_out}</text>')
    width, height = math.ceil(width) + 2 * _MARGIN, math.ceil(height) + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="classes" width="{width}" '
        f'height="{height}" viewBox="-{_MARGIN} -{_MARGIN} {width} {height}" font-size="12" '
        'font-family="Helvetica, Arial, sans-serif" aria-label="The classes and their links">\n'
        + "\n".join(parts)
        + "\n</svg>"
    )


def _choose_content(summary: Summary) -> tuple[list[_Node], list[_Edge], str]:
    """Return the largest classes and links, and a sentence on the others if there are any."""
    shown = summary.classes[:_MAX_CLASSES]
    names = Names(summary.prefixes)
    uses = Counter(local_name(one.iri) for one in shown if one.iri)
    nodes = {}
    for number, one in enumerate(shown):
        title = local_name(one.iri) if one.iri else NO_CLASS
        if one.iri and uses[title] > 1:
            title = names.prefixed(one.iri) or f"{title} ({number + 1})"
        nodes[one.iri] = _Node(number, one, _shortened(title))
    edges = [
        _Edge(node, used.iri, nodes[link.target], link.triples)
        for node in nodes.values()
        for used in node.summary.properties
        for link in used.links
        if link.target in nodes
    ]
    edges = sorted(edges, key=lambda edge: -edge.triples)[:_MAX_LINKS]
    for edge in edges:
        edge.source.rows.setdefault(edge.predicate, len(edge.source.rows))
    links = sum(len(used.links) for one in summary.classes for used in one.properties)
    left_out = ""
    if len(shown) < len(summary.classes) or len(edges) < links:
        left_out = (
            f"The largest {len(shown):,} of {counted(len(summary.classes), 'class')} "
            f"and {len(edges):,} of {counted(links, 'link')} are shown."
        )
    return list(nodes.values()), edges, left_out


def _arrange(nodes: list[_Node], edges: list[_Edge]) -> tuple[list[Arrow], float, float]:
    """Size and place the boxes. Return an arrow for each edge, and the size of the drawing."""
    for node in nodes:
        count = f"  {node.summary.resources:,}"
        header = _text_width(node.title, _TITLE_LETTER_WIDTH) + _text_width(
            count, _ROW_LETTER_WIDTH
        )
        rows = [_text_width(_shortened(local_name(iri)), _ROW_LETTER_WIDTH) for iri in node.rows]
        node.box.width = max([header, *rows]) + 2 * _PADDING
        node.box.height = _HEADER_HEIGHT + (len(rows) * _ROW_HEIGHT + 4 if rows else 0)
    arrows = [
        Arrow(e.source.box, e.source.middle_of(e.predicate), e.target.box, _HEADER_HEIGHT / 2)
        for e in edges
    ]
    between = [arrow for arrow in arrows if arrow.source is not arrow.target]
    connected = {box for arrow in between for box in (arrow.source, arrow.target)}
    width = height = x = y = 0.0
    if between:
        width, height = place([node.box for node in nodes if node.box in connected], between)
        y = height + 2 * _GRID_GAP
    # The classes without links to others fill rows below.
    for box in (node.box for node in nodes if node.box not in connected):
        if x and x + box.width > max(width, _MIN_GRID_WIDTH):
            x, y = 0, height + _GRID_GAP
        box.x, box.y = x, y
        width, height = max(width, x + box.width), max(height, y + box.height)
        x += box.width + 2 * _GRID_GAP
    return arrows, width, height


def _sort_rows(edges: list[_Edge], arrows: list[Arrow]) -> None:
    """Put the rows of each box in the order of the heights to which their arrows lead."""
    heights = [(arrow.lanes[0] if arrow.lanes else arrow.target).y for arrow in arrows]
    for edge in edges:
        edge.source.rows.clear()
    for _, edge in sorted(zip(heights, edges, strict=True), key=lambda pair: pair[0]):
        edge.source.rows.setdefault(edge.predicate, len(edge.source.rows))


def _draw_edge(edge: _Edge, arrow: Arrow) -> str:
    source, target = arrow.source, arrow.target
    start, end = source.y + arrow.source_offset, target.y + arrow.target_offset
    rightwards = target.column > source.column
    tip = target.x if rightwards else target.x + target.width
    base = tip - _ARROWHEAD if rightwards else tip + _ARROWHEAD
    if source is target:
        x = tip + _MARGIN
        path = (
            f"M{tip:.0f} {start:.0f}C{x + 4:.0f} {start:.0f} {x:.0f} {end:.0f} {base:.0f} {end:.0f}"
        )
    else:
        points = [(source.x + source.width if rightwards else source.x, start)]
        for lane in arrow.lanes:
            sides = [(lane.x, lane.y), (lane.x + lane.width, lane.y)]
            points += sides if rightwards else reversed(sides)
        points.append((base, end))
        path = f"M{points[0][0]:.0f} {start:.0f}"
        for (x0, y0), (x1, y1) in pairwise(points):
            middle = (x0 + x1) / 2
            path += f"C{middle:.0f} {y0:.0f} {middle:.0f} {y1:.0f} {x1:.0f} {y1:.0f}"
    words = f"{edge.source.title} {local_name(edge.predicate)} {edge.target.title}"
    colour = edge.target.colour
    return (
        f'<g class="link near-{edge.source.number} near-{edge.target.number}">'
        f"<title>{_text(words)}: {counted(edge.triples, 'triple')}</title>"
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.3" stroke-opacity=".75"/>'
        f'<path d="M{tip:.0f} {end:.0f}L{base:.0f} {end - 4:.0f}v8z" fill="{colour}"/></g>'
    )


def _draw_node(node: _Node, edges: list[_Edge], linked: bool) -> str:
    box, near = node.box, {node.number}
    for edge in edges:
        if edge.source is node or edge.target is node:
            near |= {edge.source.number, edge.target.number}
    baseline = _HEADER_HEIGHT / 2 + 4.5
    size = f'width="{box.width:.0f}" rx="5"'
    parts = [
        f"<title>{_text(node.summary.iri or NO_CLASS)}</title>",
        f'<rect {size} height="{box.height:.0f}" fill="#fff" stroke="{_BORDER}"/>',
        f'<rect {size} height="{_HEADER_HEIGHT}" fill="{node.colour}"/>',
        f'<text x="{_PADDING}" y="{baseline}" fill="#fff" font-size="13" font-weight="bold">'
        f"{_text(node.title)}</text>",
        f'<text x="{box.width - _PADDING:.0f}" y="{baseline}" fill="#fff" text-anchor="end">'
        f"{node.summary.resources:,}</text>",
    ]
    parts += (
        f'<text x="{_PADDING}" y="{node.middle_of(iri) + 4}" fill="{_INK}">'
        f"{_text(_shortened(local_name(iri)))}</text>"
        for iri in node.rows
    )
    css_classes = " ".join(["box", f"box-{node.number}", *(f"near-{n}" for n in sorted(near))])
    group = (
        f'<g class="{css_classes}" transform="translate({box.x:.0f} {box.y:.0f})">'
        f"{''.join(parts)}</g>"
    )
    return f'<a href="#{anchor_of(node.number)}">{group}</a>' if linked else group


def _hover_style(nodes: list[_Node]) -> str:
    """Return the CSS that fades all but the neighbours of the box under the pointer."""
    return "".join(
        f"svg.classes:has(.box-{node.number}:hover) g:not(.near-{node.number}){{opacity:.15}}"
        for node in nodes
    )


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def _text_width(text: str, letter_width: float) -> float:
    return letter_width * sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _text(text: str) -> str:
    return escape(printable(text))
