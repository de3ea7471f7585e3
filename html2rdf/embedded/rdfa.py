"""Converts RDFa 1.1 to triples.

The pyRdfa library works out the structure from an outline: a copy of the page with only its RDFa
elements. Texts never pass through pyRdfa, because rdflib would rewrite `007` as `7`. The outline
holds an index in place of each text.
"""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote
from xml.dom import minidom

from html2rdf import iris
from html2rdf.dom import Element, Node, top_element
from html2rdf.dom.visibility import INERT_TEMPLATE, select_live
from html2rdf.embedded.harvest import Harvest
from html2rdf.embedded.opengraph import OPEN_GRAPH_NAMESPACES
from html2rdf.embedded.schemaorg import normalise_schema_iri
from html2rdf.embedded.times import time_literal
from html2rdf.errors import InvalidValue, needs_extra
from html2rdf.terms import RDF, RDF_TYPE, Triple, literal

with needs_extra("rdfa", "`embedded: [rdfa]`"):
    from pyRdfa import Options, builtInTransformers
    from pyRdfa.host import HostLanguage
    from pyRdfa.parse import parse_one_node
    from pyRdfa.state import ExecutionContext
    from rdflib import BNode, Literal

_LINK_ATTRIBUTES = {"about", "resource", "href", "src"}
_NAME_ATTRIBUTES = {"property", "typeof", "rel", "rev", "prefix", "vocab", "inlist"}
_MAKES_TRIPLES = "[property], [typeof], [rel], [rev], [vocab]"
_BUILT_IN_TERMS = {"describedby", "license", "role"}
_MAY_BE_CURIE = re.compile(r"\[|[\w.-]*:(?!//)").match
_FORBIDDEN = re.compile(r'[<>"{}|\\^`]')
_BROKEN_LINK = "urn:html2rdf:broken:"
_COPY = "<http://www.w3.org/ns/rdfa#copy>"
_PATTERN = "<http://www.w3.org/ns/rdfa#Pattern>"
_NO_VOCABULARY = "terms with no prefix and no `vocab` around them mean nothing, and were left out"


def extract(harvest: Harvest) -> None:
    """Add the triples of a page's RDFa to its graph."""
    root = top_element(harvest.document)
    if root is None:
        return
    reader = _Reader(harvest)
    try:
        triples = reader.read(reader.outline(root))
    except ValueError as error:
        harvest.report("holds a malformed IRI, so the page's RDFa was not read", str(error))
        return
    except RecursionError:
        # pyRdfa recurses once per level. The parser's maximum of 512 fits Python's usual limit.
        harvest.report("has RDFa that is nested too deeply to be read")
        return
    for triple in _expand_copies(triples):
        harvest.add(*triple)


class _Statements(list[tuple[Any, Any, Any]]):
    """A list that collects pyRdfa's triples in place of an rdflib graph.

    A list keeps their order, while the order of a graph changes from run to run.
    """

    add = list.append

    def bind(self, *_: object) -> None:
        """Ignore a prefix that pyRdfa announces, since the output uses the pipeline's prefixes."""


class _QuietOptions(Options):  # type: ignore[misc]
    """The options for pyRdfa, changed to discard its warnings."""

    def add_warning(self, *_: object, **__: object) -> None:
        """Discard a warning. They are about style, and keeping them takes longer than the parse."""

    add_info = add_warning


class _Reader:
    """The converter from the RDFa of one page to triples."""

    def __init__(self, harvest: Harvest) -> None:
        self.harvest = harvest
        self.document = minidom.Document()
        # Each element with `property`, and its copy. The outline holds indexes into this list.
        self.sources: list[tuple[Element, minidom.Element]] = []
        self.broken_links: list[str] = []
        self.blank_nodes: dict[Any, str] = {}
        self.states: dict[Any, Any] = {}

    def outline(self, root: Element) -> minidom.Element:
        """Return a minidom copy of a page for pyRdfa, with only the elements that RDFa needs."""
        top = self.document.createElement("html")
        self.document.appendChild(top)
        wanted = _with_ancestors(select_live(root, _MAKES_TRIPLES))
        # Each entry is an element, the copy of its nearest copied ancestor, whether a `vocab`
        # applies, and whether a `rel` or `rev` above it still needs an object.
        pending = [(root, top, False, False)]
        while pending:
            element, copy, has_vocabulary, awaits_object = pending.pop()
            names = [
                name
                for name in element.attrs
                if name in _NAME_ATTRIBUTES or name in _LINK_ATTRIBUTES or name.startswith("xmlns:")
            ]
            if names:
                if element != root:
                    tag = element.tag if element.tag in ("head", "body") else "div"
                    copy = copy.appendChild(self.document.createElement(tag))
                if "vocab" in names:
                    has_vocabulary = bool(element.attr("vocab"))
                self.copy_attributes(element, copy, names, has_vocabulary)
                if ("rel" in names or "rev" in names) and not ("href" in names or "src" in names):
                    awaits_object = True
            # A plain link is in no triple, unless a `rel` around it has no object of its own.
            if awaits_object and not element.matches(INERT_TEMPLATE):
                children = [child for child in element.children if isinstance(child, Element)]
            else:
                children = [
                    child
                    for child in element.children
                    if isinstance(child, Element) and child in wanted
                ]
            pending += ((child, copy, has_vocabulary, awaits_object) for child in children[::-1])
        _declare_open_graph_prefixes(top)
        return top

    def copy_attributes(
        self, element: Element, copy: minidom.Element, names: list[str], has_vocabulary: bool
    ) -> None:
        """Copy the RDFa attributes of an element to its minidom copy, with links resolved.

        The copy of an element with `property` gets an index in place of its text.
        """
        for name in names:
            value = (element.attr(name) or "").strip()
            if name in ("href", "src") or (name in _LINK_ATTRIBUTES and not _MAY_BE_CURIE(value)):
                value = self.resolve_link(value)
            elif name in _LINK_ATTRIBUTES:
                value = _percent_encode(value).replace(" ", "%20")
            else:
                words = value.split()
                if name in ("property", "typeof") and not has_vocabulary:
                    terms = {word.lower() for word in words if ":" not in word}
                    if terms - _BUILT_IN_TERMS:
                        self.harvest.warn(_NO_VOCABULARY)
                value = " ".join(
                    normalise_schema_iri(_percent_encode(word), self.harvest.schema)
                    for word in words
                )
            copy.setAttribute(name, value)
        if "property" in names:
            placeholder = f"{len(self.sources)} "
            self.sources.append((element, copy))
            copy.appendChild(self.document.createTextNode(placeholder))
            if element.tag == "time" or "content" in element.attrs or "datatype" in element.attrs:
                copy.setAttribute("content", placeholder)

    def resolve_link(self, link: str) -> str:
        """Return a link as an absolute IRI, or a numbered placeholder IRI if it is malformed."""
        try:
            return iris.resolve_reference(self.harvest.base, link)
        except InvalidValue:
            # Most links are in no triple, so this one is reported only if it turns up in one.
            self.broken_links.append(link)
            return f"{_BROKEN_LINK}{len(self.broken_links) - 1}"

    def read(self, top: minidom.Element) -> list[Triple]:
        """Run pyRdfa on the outline of a page, and return its triples as N-Triples terms."""
        options = _QuietOptions(embedded_rdf=False, vocab_expansion=False, vocab_cache=False)
        options.host_language = HostLanguage.html5
        statements = _Statements()
        base = self.harvest.base.partition("#")[0]
        state = ExecutionContext(top, statements, base=base, options=options, rdfa_version="1.1")
        for transform in builtInTransformers:
            transform(top, options, state)
        parse_one_node(top, statements, None, state, [])
        self.states[self.document] = state
        terms = (tuple(map(self.term_of, statement)) for statement in statements)
        return [(s, p, o) for s, p, o in terms if s and p and o]

    def term_of(self, node: Any) -> str | None:
        """Convert an rdflib node from pyRdfa to an N-Triples term, or `None` if it is invalid."""
        if isinstance(node, Literal):
            return self.literal_of(*self.sources[int(node.partition(" ")[0])])
        if isinstance(node, BNode):
            if node not in self.blank_nodes:
                self.blank_nodes[node] = self.harvest.mint()
            return self.blank_nodes[node]
        if node is None:
            return None
        iri = str(node)
        number = iri.removeprefix(_BROKEN_LINK)
        if number.isdecimal() and int(number) < len(self.broken_links):
            iri = self.broken_links[int(number)]
        return self.harvest.reference_term(iri, self.harvest.base)

    def literal_of(self, element: Element, copy: minidom.Element) -> str | None:
        """Return the literal for an element with `property`, read from the original page."""
        datatype = None
        if name := (element.attr("datatype") or "").strip():
            copy.setAttribute("datatype", _percent_encode(name).replace(" ", "%20"))
            datatype = str(self.state_at(copy).getURI("datatype") or name)
        if datatype == RDF + "XMLLiteral":
            return literal(element.inner_xml, datatype)
        if datatype == RDF + "HTML":
            return literal(element.inner_html, datatype)
        text = element.attr("content")
        is_time = text is None and (element.tag == "time" or "datetime" in element.attrs)
        if text is None:
            text = element.attr("datetime") or None
        if text is None:
            text = self.harvest.content_of(element, element.attr("property") or "")
        if text is None:
            return None
        if datatype:
            return self.harvest.typed_literal(text, datatype)
        if is_time and "datatype" not in element.attrs and (typed := time_literal(text)):
            return typed
        return self.harvest.text_literal_in(element, text)

    def state_at(self, copy: Any) -> Any:
        """Return pyRdfa's state at an element of the outline, which knows the prefixes there."""
        if copy not in self.states:
            outer = self.state_at(copy.parentNode)
            self.states[copy] = ExecutionContext(copy, _Statements(), inherited_state=outer)
        return self.states[copy]


def _declare_open_graph_prefixes(top: minidom.Element) -> None:
    """Declare Open Graph's prefixes on the root element, since pages use them undeclared."""
    declared = top.getAttribute("prefix")
    missing = (
        f"{prefix}: {iri}"
        for prefix, iri in OPEN_GRAPH_NAMESPACES.items()
        if not top.hasAttribute(f"xmlns:{prefix}") and f"{prefix}:" not in declared.split()
    )
    top.setAttribute("prefix", " ".join([*missing, declared]))


def _with_ancestors(elements: Iterable[Element]) -> set[Node]:
    found: set[Node] = set()
    node: Node | None
    for node in elements:
        while node is not None and node not in found:
            found.add(node)
            node = node.parent
    return found


def _percent_encode(text: str) -> str:
    """Percent-encode the punctuation that an IRI must not contain, such as `<` and `|`."""
    return _FORBIDDEN.sub(lambda found: quote(found[0]), text)


def _expand_copies(triples: list[Triple]) -> list[Triple]:
    """Replace each `rdfa:copy` triple with the properties of the `rdfa:Pattern` that it names.

    The triples of a pattern that has been copied are removed.
    """
    patterns: dict[str, list[tuple[str, str]]] = {
        s: [] for s, p, o in triples if (p, o) == (RDF_TYPE, _PATTERN)
    }
    for s, p, o in triples:
        if s in patterns and (p, o) != (RDF_TYPE, _PATTERN):
            patterns[s].append((p, o))
    used = {o for _, p, o in triples if p == _COPY and o in patterns}
    pending = [triple for triple in triples if triple[0] not in used]
    copied = set()
    kept = []
    for s, p, o in pending:
        if p != _COPY or o not in patterns:
            kept.append((s, p, o))
        elif (s, o) not in copied:
            copied.add((s, o))
            pending += [(s, *statement) for statement in patterns[o]]
    return kept
