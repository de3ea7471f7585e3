"""rdflib's serializers, kept from changing the graph and from ordering it by hash.

Graphs live in `SimpleMemory`, which keeps the order of insertion. Literals are not interpreted,
so none is respelt. Each override below closes one more way to lose a triple.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from io import BytesIO
from typing import Any

from rdflib import RDF, BNode, Dataset, Graph, Literal, URIRef, plugin
from rdflib.namespace import NamespaceManager
from rdflib.plugins.serializers.jsonld import Converter
from rdflib.plugins.serializers.turtle import OBJECT, RecursiveSerializer, TurtleSerializer
from rdflib.plugins.shared.jsonld.context import Context
from rdflib.serializer import Serializer

from html2rdf import terms
from html2rdf.formats import xml_syntax
from html2rdf.formats.controls import C1, escape_commands
from html2rdf.formats.jsonld import context_of
from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.rdflib_graph import add_triples, bare_literal, resource
from html2rdf.formats.triples import escape_controls
from html2rdf.terms import PageGraph

_WITH_NAMED_GRAPHS = ("nquads", "trig", "trix", "hext", "patch")
_WITH_ESCAPES = ("nt", "nquads", "hext", "patch")
_DEEPEST_NESTING = 24
_CDATA_OR_C1 = re.compile(rb"<!\[CDATA\[.*?\]\]>|" + C1.pattern, re.DOTALL)
_DECLARATIONS = re.compile(rb"(?:^  xmlns:.*\n)+", re.MULTILINE)


def serialize(name: str, pages: Mapping[str, PageGraph], prefixes: Mapping[str, str]) -> bytes:
    """Write the pages, given by graph name, with the serializer that rdflib has under `name`."""
    is_xml = name in ("xml", "pretty-xml", "trix")
    names = _XmlNames(prefixes) if is_xml else _TurtleNames(prefixes)
    graph: Graph
    if name in _WITH_NAMED_GRAPHS:
        graph = _Pages(pages, names)
    else:
        graph_class = _Outline if name == "pretty-xml" else Graph
        graph = graph_class("SimpleMemory", namespace_manager=names)
        for page in pages.values():
            add_triples(graph, _with_node_ids(page) if is_xml else page, bare_literal)
    if name == "json-ld":
        return escape_commands(_json_ld(graph, prefixes))
    if isinstance(names, _XmlNames):
        names.declare([*graph.predicates(), *_element_types(graph.objects(None, RDF.type))])
    serializer = plugin.get(name, Serializer)
    if issubclass(serializer, RecursiveSerializer):
        serializer = type(serializer.__name__, (_ExactTurtle, serializer), {})
    # A patch would otherwise be given a random name.
    options: dict[str, Any] = {"header_id": _content_id(pages)} if name == "patch" else {}
    stream = BytesIO()
    serializer(graph).serialize(stream, encoding="utf-8", **options)
    if name in _WITH_ESCAPES:
        return escape_commands(stream.getvalue())
    return _mended_xml(stream.getvalue()) if is_xml else stream.getvalue()


class _Pages(Dataset):
    """Named graphs in the order of their pages."""

    def __init__(self, pages: Mapping[str, PageGraph], names: NamespaceManager) -> None:
        super().__init__()
        self.namespace_manager = names
        self._graphs: dict[object, Graph] = {}
        for name, page in pages.items():
            graph = Graph("SimpleMemory", resource(name), namespace_manager=names)
            add_triples(graph, page, bare_literal)
            self._graphs[graph.identifier] = graph

    def contexts(self, triple: object = None) -> Any:
        return iter(self._graphs.values())

    def get_context(self, identifier: Any, quoted: bool = False, base: str | None = None) -> Graph:
        return self._graphs.get(identifier) or super().get_context(identifier, quoted, base)


class _Names(NamespaceManager):
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        super().__init__(Graph(bind_namespaces="none"), bind_namespaces="none")
        for name, iri in prefixes.items():
            self.bind(name, iri, override=False)


class _TurtleNames(_Names):
    """Our prefixes and no others. rdflib also makes up names that Turtle does not allow."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._prefixes = Prefixes(prefixes)
        super().__init__(self._prefixes.declared)

    def compute_qname(self, uri: str, generate: bool = True) -> tuple[str, URIRef, str]:
        name = self._prefixes.name(f"<{uri}>")
        if name is None:
            raise ValueError(f"{uri} has no prefixed name")
        prefix, _, local = name.partition(":")
        return prefix, URIRef(self._prefixes.declared[prefix]), local


class _ExactTurtle(TurtleSerializer):
    def label(self, node: Any, position: int) -> str:
        if isinstance(node, Literal):
            # rdflib respells infinities, and leaves some quotes at the end of a text unescaped.
            suffix = f"^^{self.label(node.datatype, OBJECT)}" if node.datatype else ""
            return escape_controls(terms.literal(str(node), language=node.language)) + suffix
        if node == RDF.nil:
            return f"<{node}>"  # `()` is not allowed as a predicate or a datatype.
        return super().label(node, position)

    def isValidList(self, l_: object) -> bool:
        return False  # rdflib takes shared, named and circular tails for lists too.

    def p_squared(self, *arguments: Any, **options: Any) -> bool:
        return self.depth < _DEEPEST_NESTING and super().p_squared(*arguments, **options)


class _XmlNames(_Names):
    """Names that XML allows. Namespaces with no prefix of ours are numbered in order of use."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        usable = xml_syntax.xml_prefixes(prefixes)
        super().__init__({name: iri for name, iri in usable.items() if "&" not in iri})

    def declare(self, iris: Iterable[Any]) -> None:
        number = 0
        for iri in dict.fromkeys(iris):
            namespace = URIRef(_split(iri)[0])
            while self.store.prefix(namespace) is None:
                number += 1
                if self.store.namespace(f"ns{number}") is None:
                    self.store.bind(f"ns{number}", namespace)

    def compute_qname(self, uri: str, generate: bool = True) -> tuple[str, URIRef, str]:
        if str(uri) == xml_syntax.XML_NAMESPACE + "lang":
            return "xml", URIRef(xml_syntax.XML_NAMESPACE), "lang"
        namespace, local = _split(uri)
        return self.store.prefix(URIRef(namespace)) or "", URIRef(namespace), local

    compute_qname_strict = compute_qname


class _Outline(Graph):
    """Hides from `pretty-xml` the shapes that it writes wrongly."""

    def __contains__(self, triple: Any) -> bool:
        # Every subject passes for a root, or a cycle of blank nodes would be left out.
        return triple[0] is not None and super().__contains__(triple)

    def subjects(self, predicate: Any = None, object: Any = None, unique: bool = False) -> Any:
        # Blank nodes that seem to have one parent are nested with no limit on the depth.
        return super().subjects(predicate, object, unique) if object is None else iter(())

    def objects(self, subject: Any = None, predicate: Any = None, unique: bool = False) -> Any:
        if predicate == RDF.first:
            return iter(())  # A collection drops its literals, and all else said of its nodes.
        found = super().objects(subject, predicate, unique)
        return _element_types(found) if predicate == RDF.type else found


def _split(iri: str) -> tuple[str, str]:
    parts = xml_syntax.split_name(str(iri))
    if parts is None:
        raise ValueError(f"{iri} does not end in an XML name")
    return parts


def _element_types(types: Iterable[object]) -> Iterator[URIRef]:
    """Keep the classes that can name an element."""
    for iri in types:
        if isinstance(iri, URIRef) and "&" not in iri and not xml_syntax.name_obstacle(str(iri)):
            yield iri


def _with_node_ids(page: PageGraph) -> PageGraph:
    """Start each blank node's label with a letter, as `rdf:nodeID` requires."""
    renamed: PageGraph = {}
    for triple in terms.triples(page):
        subject, predicate, value = (f"_:b{t[2:]}" if t[0] == "_" else t for t in triple)
        renamed.setdefault(subject, {})[f"{predicate} {value}"] = None
    return renamed


def _mended_xml(document: bytes) -> bytes:
    """Sort the declarations, and protect carriage returns, which are bare only within CDATA."""
    if found := _DECLARATIONS.search(document, 0, document.find(b">", document.find(b"?>") + 2)):
        in_order = b"".join(sorted(found[0].splitlines(keepends=True)))
        document = document.replace(found[0], in_order, 1)
    document = _CDATA_OR_C1.sub(_with_references, document)
    return document.replace(b"\r", b"]]>&#13;<![CDATA[")


def _with_references(found: re.Match[bytes]) -> bytes:
    """Write C1 controls, which a terminal would obey, as character references."""
    form = b"]]>&#%d;<![CDATA[" if found[0].startswith(b"<") else b"&#%d;"
    return C1.sub(lambda control: form % control[0][-1], found[0])


class _ExactConverter(Converter):
    def from_graph(self, graph: Graph) -> list[Any]:
        # rdflib goes by hash, and never reaches a cycle of blank nodes.
        nodes: dict[str, Any] = {}
        for subject in graph.subjects(unique=True):
            self.process_subject(graph, subject, nodes)  # type: ignore[arg-type]
        return list(nodes.values())

    def add_to_node(self, graph: Graph, s: Any, p: Any, o: Any, *rest: Any) -> None:
        self.use_rdf_type = not isinstance(o, URIRef)  # `@type` takes only IRIs.
        super().add_to_node(graph, s, p, o, *rest)

    def to_raw_value(self, graph: Graph, s: Any, o: Any, nodemap: dict[str, Any]) -> Any:
        if isinstance(o, BNode):
            return {"@id": o.n3()}  # rdflib would recurse into it, and make lossy lists.
        self.use_native_types = False  # A JSON number has no lexical form.
        # A bare empty string would be overwritten by the predicate's next value.
        return super().to_raw_value(graph, s, o, nodemap) or {"@value": ""}

    def to_collection(self, graph: Graph, l_: Any) -> None:
        return None


def _json_ld(graph: Graph, prefixes: Mapping[str, str]) -> bytes:
    iris = (term.datatype if isinstance(term, Literal) else term for t in graph for term in t)
    schemes = {iri.partition(":")[0] for iri in iris if isinstance(iri, URIRef)}
    context = {name: iri for name, iri in context_of(prefixes).items() if name not in schemes}
    nodes = _ExactConverter(Context(context), False, False).from_graph(graph)
    document = {"@context": context, "@graph": nodes}
    return f"{json.dumps(document, indent=2, ensure_ascii=False)}\n".encode()


def _content_id(pages: Mapping[str, PageGraph]) -> str:
    return f"urn:sha256:{sha256(json.dumps(pages).encode()).hexdigest()}"
