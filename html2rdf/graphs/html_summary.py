"""A description as one HTML page, which has no script and needs no other file."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from html2rdf.errors import counted, printable
from html2rdf.graphs.diagram import anchor_of, draw_diagram
from html2rdf.graphs.names import Names, local_name
from html2rdf.graphs.summary import NO_CLASS, ClassSummary, PropertySummary, Summary
from html2rdf.graphs.text_summary import (
    class_name,
    percent,
    shown_findings,
    telling_values,
    totals,
    value_kinds,
)
from html2rdf.version import __version__

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_VALUES_IN_PAGE = 3


def as_html(summary: Summary) -> str:
    """Return a page with the totals, the findings, the diagram and a table for each class."""
    names = Names(summary.prefixes)
    style = Path(__file__).with_name("summary.css").read_text("utf-8")
    numbers = totals(summary) | {"predicate": len(summary.predicates)}
    tiles = [_tile(count, noun) for noun, count in numbers.items()]
    tiles.append(f'<a href="#findings">{_tile(len(summary.findings), "finding")}</a>')
    body = "\n".join([*_overview(summary), *_findings(summary, names), *_classes(summary, names)])
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(summary.name)}: what the graph holds</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
</head>
<body>
<header>
<h1>{escape(summary.name)}</h1>
<div class="totals">{"".join(tiles)}</div>
</header>
<main>
{body}
</main>
<footer>Made by <code>html2rdf describe</code>, version {__version__}.</footer>
</body>
</html>
"""


def _tile(count: int, noun: str) -> str:
    number, _, words = counted(count, noun).partition(" ")
    return f"<div><b>{number}</b> {words}</div>"


def _overview(summary: Summary) -> Iterator[str]:
    if not summary.classes:
        return
    yield "<h2>Classes and links</h2>"
    yield (
        '<p class="hint">A box is a class, with its number of resources and the properties that '
        "link it to other classes. Point at a box to see only its links, or click it for details."
        "</p>"
    )
    yield f"<figure>{draw_diagram(summary, linked=True)}</figure>"


def _findings(summary: Summary, names: Names) -> Iterator[str]:
    yield '<h2 id="findings">Findings</h2>'
    findings, left_out = shown_findings(summary)
    if not findings:
        yield "<p>No unknown terms, dangling links or conflicting names were found.</p>"
    for finding in findings:
        yield f"<details><summary><b>{finding.kind}</b> {escape(finding.message)}</summary><table>"
        for triple in finding.examples:
            yield f"<tr>{''.join(f'<td>{escape(names.show(term))}</td>' for term in triple)}</tr>"
        yield "</table></details>"
    if left_out:
        yield f'<p class="hint">{left_out}</p>'


def _classes(summary: Summary, names: Names) -> Iterator[str]:
    if not summary.classes:
        return
    yield "<h2>Classes in detail</h2>"
    anchors = {
        f"→ {class_name(one.iri, names)}": (anchor_of(number), _title(one))
        for number, one in enumerate(summary.classes)
    }
    yield "<nav>"
    for number, one in sorted(enumerate(summary.classes), key=lambda item: _title(item[1])):
        yield f'<a href="#{anchor_of(number)}">{_title(one)} <small>{one.resources:,}</small></a>'
    yield "</nav>"
    for number, one in enumerate(summary.classes):
        yield f'<section id="{anchor_of(number)}">'
        yield f"<h3>{_title(one)} <span>{counted(one.resources, 'resource')}</span>"
        yield f"<small>{escape(printable(one.iri or ''))}</small></h3>"
        if one.properties:
            yield "<table><thead><tr><th>Property</th><th>Resources that have it</th>"
            yield "<th>Kinds of value</th><th>Common values</th></tr></thead><tbody>"
            yield from (_property_row(used, names, anchors) for used in one.properties)
            yield "</tbody></table>"
        yield "</section>"


def _title(one: ClassSummary) -> str:
    return escape(printable(local_name(one.iri))) if one.iri else NO_CLASS


def _property_row(used: PropertySummary, names: Names, anchors: dict[str, tuple[str, str]]) -> str:
    """Return a table row. `anchors` has the anchor and title for each kind that names a class."""
    kinds = []
    for kind, count in value_kinds(used, names):
        label = escape(kind)
        if kind in anchors:
            label = '→ <a href="#{}">{}</a>'.format(*anchors[kind])
        kinds.append(f"<li>{label} <small>{count:,}</small></li>")
    values = [
        f"<li><bdi>{escape(names.show(value, bare=True))}</bdi>"
        + (f" <small>×{count:,}</small></li>" if count > 1 else "</li>")
        for value, count in telling_values(used)[:_VALUES_IN_PAGE]
    ]
    if len(values) < used.distinct_values:
        values.append(f"<li><small>{counted(used.distinct_values, 'distinct value')}</small></li>")
    name = printable(names.prefixed(used.iri) or local_name(used.iri))
    return (
        f'<tr><th title="{escape(printable(used.iri))}">{escape(name)}</th>'
        f'<td><span class="bar"><span style="width:{used.share:.1%}"></span></span> '
        f"{escape(percent(used.share))} <small>{used.resources:,}</small></td>"
        f'<td><ul class="kinds">{"".join(kinds)}</ul></td><td><ul>{"".join(values)}</ul></td></tr>'
    )
