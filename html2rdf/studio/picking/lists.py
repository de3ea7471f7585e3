"""Asking the learner of `suggest` which list a picked value belongs to."""

from collections.abc import Iterable, Iterator
from itertools import islice

from html2rdf.authoring.learning.areas import Records
from html2rdf.authoring.learning.example_values import DATES
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.record_choices import record_choices
from html2rdf.dom import Element, Node, Text
from html2rdf.dom.lines import ends_a_line, has_text, nodes_by_line
from html2rdf.dom.text import normalize

_MOST_EXAMPLES = 5


def learnt_lists(clicked: Node, record: Iterable[Node], outline: Outline) -> Iterator[Records]:
    """Yield the lists that a clicked node may be in, the likeliest first.

    The examples for the learner are the texts, dates and links of the nodes in `record`.
    """
    examples = islice(_values_in(record, outline), _MOST_EXAMPLES)
    found = {str(number): [example] for number, example in enumerate(examples)}
    lineage = {clicked, *clicked.ancestors}
    for records, home in record_choices(found, outline) if found else ():
        if not lineage.isdisjoint(home.nodes):
            yield records


def line_around(node: Node) -> list[Node]:
    """Return the nodes that stand on one line with a node, between blocks and `br` elements."""
    lineage = [node, *node.ancestors]
    block = next(filter(ends_a_line, lineage), lineage[-1])
    lines = (line for line in nodes_by_line(block) if not set(line).isdisjoint(lineage))
    # A link may hold the `br` that ends its line.
    link = node.closest("a[href]")
    return [link] if link and link.select_one("br") else next(lines, [node])


def _values_in(nodes: Iterable[Node], outline: Outline) -> Iterator[Occurrence]:
    """Yield the links, dates and other texts that some nodes show."""
    for node in (inner for outer in nodes for inner in (outer, *outer.descendants)):
        element = node if type(node) is Element else node.parent
        if type(element) is not Element or element not in outline.kind_of:
            continue
        if type(node) is Text and any(map(str.isalnum, text := normalize(node.data))):
            date = DATES.search(text)
            span, keys = (date.span(), {"as": "date"}) if date else ((0, len(text)), {})
            yield Occurrence(0, element, {}, text, span, keys, first_text=node)
        elif node is element and element.matches("a[href]") and has_text(element):
            link = element.attr("href") or ""
            yield Occurrence(0, element, {"attribute": "href"}, link, (0, len(link)), {})
