"""RDFa 1.1 to triples.

pyRdfa works out the structure, on an outline of the page. Texts never pass through it, since
rdflib would rewrite `007`: the outline holds a number in place of each.
"""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote
from xml.dom import minidom

from html2rdf import iris
from html2rdf.dom import Element, Node, top_element
from html2rdf.dom.drawn import INERT, select_live
from html2rdf.embedded.harvest import Harvest
from html2rdf.embedded.opengraph import NAMESPACES
from html2rdf.embedded.schemaorg import respelt
from html2rdf.embedded.times import time_literal
from html2rdf.errors import InvalidValue, needs_extra
from html2rdf.terms import RDF, RDF_TYPE, Triple, literal

with needs_extra("rdfa", "`embedded: [rdfa]`"):
    from pyRdfa import Options, builtInTransformers
    from pyRdfa.host import HostLanguage
    from pyRdfa.parse import parse_one_node
    from pyRdfa.state import ExecutionContext
    from rdflib import BNode, Literal

_LINKS = {"about", "resource", "href", "src"}
_NAMES = {"property", "typeof", "rel", "rev", "prefix", "vocab", "inlist"}
_MAKES_TRIPLES = "[property], [typeof], [rel], [rev], [vocab]"
_BUILT_IN_TERMS = {"describedby", "license", "role"}
_MAY_BE_CURIE = re.compile(r"\[|[\w.-]*:(?!//)").match
_FORBIDDEN = re.compile(r'[<>"{}|\\^`]')
_BROKEN_LINK = "urn:html2rdf:broken:"
_COPY = "<http://www.w3.org/ns/rdfa#copy>"
_PATTERN = "<http://www.w3.org/ns/rdfa#Pattern>"
_NO_VOCABULARY = "terms with no prefix and no `vocab` around them mean nothing, and were left out"


def extract(harvest: Harvest) -> None:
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
        # pyRdfa takes a frame for each level, so a parsed page's 512 fit within the usual limit.
        harvest.report("has RDFa that is nested too deeply to be read")
        return
    for triple in _with_copies(triples):
        harvest.add(*triple)


class _Statements(list[tuple[Any, Any, Any]]):
    """Stands in for rdflib's graph, whose order changes from run to run."""

    add = list.append

    def bind(self, *_: object) -> None:
        """pyRdfa announces each prefix, but the output has the pipeline's own."""


class _QuietOptions(Options):  # type: ignore[misc]
    def add_warning(self, *_: object, **__: object) -> None:
        """pyRdfa's warnings are about style, and keeping them takes longer than the parse."""

    add_info = add_warning


class _Reader:
    def __init__(self, harvest: Harvest) -> None:
        self.harvest = harvest
        self.document = minidom.Document()
        self.sources: list[tuple[Element, minidom.Element]] = []
        self.broken_links: list[str] = []
        self.minted: dict[Any, str] = {}
        self.states: dict[Any, Any] = {}

    def outline(self, root: Element) -> minidom.Element:
        """Copy the elements that bear on RDFa."""
        top = self.document.createElement("html")
        self.document.appendChild(top)
        wanted = _with_ancestors(select_live(root, _MAKES_TRIPLES))
        pending = [(root, top, False, False)]
        while pending:
            element, copy, has_vocabulary, awaits_object = pending.pop()
            names = [
                name
                for name in element.attrs
                if name in _NAMES or name in _LINKS or name.startswith("xmlns:")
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
            if awaits_object and not element.matches(INERT):
                children = [child for child in element.children if isinstance(child, Element)]
            else:
                children = [c for c in element.children if isinstance(c, Element) and c in wanted]
            pending += ((child, copy, has_vocabulary, awaits_object) for child in children[::-1])
        # Pages use Open Graph's prefixes without declaring them.
        undeclared = (
            f"{prefix}: {iri}"
            for prefix, iri in NAMESPACES.items()
            if not top.hasAttribute(f"xmlns:{prefix}")
            and f"{prefix}:" not in top.getAttribute("prefix").split()
        )
        top.setAttribute("prefix", " ".join([*undeclared, top.getAttribute("prefix")]))
        return top

    def copy_attributes(
        self, element: Element, copy: minidom.Element, names: list[str], has_vocabulary: bool
    ) -> None:
        for name in names:
            value = (element.attr(name) or "").strip()
            if name in ("href", "src") or (name in _LINKS and not _MAY_BE_CURIE(value)):
                value = self.absolute(value)
            elif name in _LINKS:
                value = _encoded(value).replace(" ", "%20")
            else:
                words = value.split()
                if name in ("property", "typeof") and not has_vocabulary:
                    terms = {word.lower() for word in words if ":" not in word}
                    if terms - _BUILT_IN_TERMS:
                        self.harvest.warn(_NO_VOCABULARY)
                value = " ".join(respelt(_encoded(word), self.harvest.schema) for word in words)
            copy.setAttribute(name, value)
        if "property" in names:
            number = f"{len(self.sources)} "
            self.sources.append((element, copy))
            copy.appendChild(self.document.createTextNode(number))
            if element.tag == "time" or "content" in element.attrs or "datatype" in element.attrs:
                copy.setAttribute("content", number)

    def absolute(self, link: str) -> str:
        try:
            return iris.resolve_reference(self.harvest.base, link)
        except InvalidValue:
            # Most links are in no triple, so this one is reported only if it turns up in one.
            self.broken_links.append(link)
            return f"{_BROKEN_LINK}{len(self.broken_links) - 1}"

    def read(self, top: minidom.Element) -> list[Triple]:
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
        if isinstance(node, Literal):
            return self.literal_of(*self.sources[int(node.partition(" ")[0])])
        if isinstance(node, BNode):
            if node not in self.minted:
                self.minted[node] = self.harvest.mint()
            return self.minted[node]
        if node is None:
            return None
        iri = str(node)
        number = iri.removeprefix(_BROKEN_LINK)
        if number.isdecimal() and int(number) < len(self.broken_links):
            iri = self.broken_links[int(number)]
        return self.harvest.reference(iri, self.harvest.base)

    def literal_of(self, element: Element, copy: minidom.Element) -> str | None:
        datatype = None
        if name := (element.attr("datatype") or "").strip():
            copy.setAttribute("datatype", _encoded(name).replace(" ", "%20"))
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
            return self.harvest.typed(text, datatype)
        is_time = is_time and "datatype" not in element.attrs
        return (is_time and time_literal(text)) or self.harvest.text_in(element, text)

    def state_at(self, copy: Any) -> Any:
        """Give pyRdfa's knowledge of the prefixes and vocabulary at an element."""
        if copy not in self.states:
            outer = self.state_at(copy.parentNode)
            self.states[copy] = ExecutionContext(copy, _Statements(), inherited_state=outer)
        return self.states[copy]


def _with_ancestors(elements: Iterable[Element]) -> set[Node]:
    found: set[Node] = set()
    node: Node | None
    for node in elements:
        while node is not None and node not in found:
            found.add(node)
            node = node.parent
    return found


def _encoded(text: str) -> str:
    return _FORBIDDEN.sub(lambda found: quote(found[0]), text)


def _with_copies(triples: list[Triple]) -> list[Triple]:
    """Replace each `rdfa:copy` by what its pattern says."""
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
