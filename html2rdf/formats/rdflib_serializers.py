"""Writing with rdflib's serializers, adapted so that the output is exact and the same in each run.

Graphs are kept in rdflib's `SimpleMemory` store, which keeps the order of insertion. Literals are
not interpreted, so their text stays as it is. Each override below prevents one way in which rdflib
would lose or change a triple.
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
from html2rdf.formats.controls import C1_CONTROLS, escape_terminal_codes
from html2rdf.formats.jsonld import jsonld_context
from html2rdf.formats.prefixes import Prefixes
from html2rdf.formats.rdflib_graph import add_triples, bare_literal, resource_node
from html2rdf.formats.triples import escape_controls
from html2rdf.terms import PageGraph

_WITH_NAMED_GRAPHS = ("nquads", "trig", "trix", "hext", "patch")
_WITH_ESCAPES = ("nt", "nquads", "hext", "patch")
"""The rdflib formats in which a control character can be escaped after the text is written."""
_MAX_NESTING = 24
_CDATA_OR_C1 = re.compile(rb"<!\[CDATA\[.*?\]\]>|" + C1_CONTROLS.pattern, re.DOTALL)
_DECLARATIONS = re.compile(rb"(?:^  xmlns:.*\n)+", re.MULTILINE)


def serialize(name: str, pages: Mapping[str, PageGraph], prefixes: Mapping[str, str]) -> bytes:
    """Return a whole document, written by the rdflib serializer that is called `name`.

    `pages` maps the name of each graph, as an `<iri>` term, to its triples.
    """
    is_xml = name in ("xml", "pretty-xml", "trix")
    names = _XmlNames(prefixes) if is_xml else _TurtleNames(prefixes)
    graph: Graph
    if name in _WITH_NAMED_GRAPHS:
        graph = _OrderedDataset(pages, names)
    else:
        graph_class = _PrettyXmlGraph if name == "pretty-xml" else Graph
        graph = graph_class("SimpleMemory", namespace_manager=names)
        for page in pages.values():
            add_triples(graph, _with_node_ids(page) if is_xml else page, bare_literal)
    if name == "json-ld":
        return escape_terminal_codes(_serialize_jsonld(graph, prefixes))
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
        return escape_terminal_codes(stream.getvalue())
    return _fix_xml(stream.getvalue()) if is_xml else stream.getvalue()


class _OrderedDataset(Dataset):
    """An rdflib dataset that lists its named graphs in the order of their pages."""

    def __init__(self, pages: Mapping[str, PageGraph], names: NamespaceManager) -> None:
        super().__init__()
        self.namespace_manager = names
        self._graphs: dict[object, Graph] = {}
        for name, page in pages.items():
            graph = Graph("SimpleMemory", resource_node(name), namespace_manager=names)
            add_triples(graph, page, bare_literal)
            self._graphs[graph.identifier] = graph

    def contexts(self, triple: object = None) -> Any:
        return iter(self._graphs.values())

    def get_context(self, identifier: Any, quoted: bool = False, base: str | None = None) -> Graph:
        return self._graphs.get(identifier) or super().get_context(identifier, quoted, base)


class _PrefixManager(NamespaceManager):
    """An rdflib namespace manager that has only the given prefixes, and none of rdflib's own."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        super().__init__(Graph(bind_namespaces="none"), bind_namespaces="none")
        for name, iri in prefixes.items():
            self.bind(name, iri, override=False)


class _TurtleNames(_PrefixManager):
    """Shortens IRIs with the pipeline's prefixes only, for formats like Turtle.

    rdflib would also make up prefixed names that Turtle does not allow.
    """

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
    """A mixin for rdflib's Turtle-like serializers that stops them from changing any triple."""

    def label(self, node: Any, position: int) -> str:
        if isinstance(node, Literal):
            # rdflib respells infinities, and leaves some quotes at the end of a text unescaped.
            suffix = f"^^{self.label(node.datatype, OBJECT)}" if node.datatype else ""
            return escape_controls(terms.literal(str(node), language=node.language)) + suffix
        if node == RDF.nil:
            return f"<{node}>"  # `()` is not allowed as a predicate or a datatype.
        return super().label(node, position)

    def isValidList(self, l_: object) -> bool:
        # Never write `( … )`: rdflib would do so even for a shared, named or circular list.
        return False

    def p_squared(self, *arguments: Any, **options: Any) -> bool:
        # rdflib calls this to nest a blank node as `[ … ]`, by recursion, so limit the depth.
        return self.depth < _MAX_NESTING and super().p_squared(*arguments, **options)


class _XmlNames(_PrefixManager):
    """Splits IRIs into a prefix and a name that XML allows, for rdflib's XML serializers."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        usable = xml_syntax.xml_prefixes(prefixes)
        super().__init__({name: iri for name, iri in usable.items() if "&" not in iri})

    def declare(self, iris: Iterable[Any]) -> None:
        """Bind `ns1`, `ns2` and so on, in order, to the namespaces of IRIs that have no prefix."""
        number = 0
        for iri in dict.fromkeys(iris):
            namespace = URIRef(_split_xml_name(iri)[0])
            while self.store.prefix(namespace) is None:
                number += 1
                if self.store.namespace(f"ns{number}") is None:
                    self.store.bind(f"ns{number}", namespace)

    def compute_qname(self, uri: str, generate: bool = True) -> tuple[str, URIRef, str]:
        if str(uri) == xml_syntax.XML_NAMESPACE + "lang":
            return "xml", URIRef(xml_syntax.XML_NAMESPACE), "lang"
        namespace, local = _split_xml_name(uri)
        return self.store.prefix(URIRef(namespace)) or "", URIRef(namespace), local

    compute_qname_strict = compute_qname


class _PrettyXmlGraph(Graph):
    """A graph that hides from rdflib's `pretty-xml` serializer the structures it writes wrongly."""

    def __contains__(self, triple: Any) -> bool:
        # Claim that nothing refers to a subject, so that each is written at the top level.
        # Otherwise a cycle of blank nodes would be left out.
        return triple[0] is not None and super().__contains__(triple)

    def subjects(self, predicate: Any = None, object: Any = None, unique: bool = False) -> Any:
        # Hide a node's parents: rdflib nests a blank node with one parent, to any depth.
        return super().subjects(predicate, object, unique) if object is None else iter(())

    def objects(self, subject: Any = None, predicate: Any = None, unique: bool = False) -> Any:
        if predicate == RDF.first:
            # Hide lists: a collection would lose its literals, and other triples about its nodes.
            return iter(())
        found = super().objects(subject, predicate, unique)
        return _element_types(found) if predicate == RDF.type else found


def _split_xml_name(iri: str) -> tuple[str, str]:
    """Split an IRI into a namespace and an XML name. Raise `ValueError` if that is impossible."""
    parts = xml_syntax.split_name(str(iri))
    if parts is None:
        raise ValueError(f"{iri} does not end in an XML name")
    return parts


def _element_types(types: Iterable[object]) -> Iterator[URIRef]:
    """Yield those of the given RDF classes whose IRI can be the name of an XML element."""
    for iri in types:
        if isinstance(iri, URIRef) and "&" not in iri and not xml_syntax.name_problem(str(iri)):
            yield iri


def _with_node_ids(page: PageGraph) -> PageGraph:
    """Return a copy of a graph in which blank node labels start with a letter, for `rdf:nodeID`."""
    renamed: PageGraph = {}
    for triple in terms.triples(page):
        subject, predicate, value = (
            f"_:b{term[2:]}" if term[0] == "_" else term for term in triple
        )
        renamed.setdefault(subject, {})[f"{predicate} {value}"] = None
    return renamed


def _fix_xml(document: bytes) -> bytes:
    """Sort the namespace declarations in rdflib's XML, and escape its control characters."""
    end_of_root_tag = document.find(b">", document.find(b"?>") + len(b"?>"))
    if found := _DECLARATIONS.search(document, 0, end_of_root_tag):
        in_order = b"".join(sorted(found[0].splitlines(keepends=True)))
        document = document.replace(found[0], in_order, 1)
    document = _CDATA_OR_C1.sub(_escape_c1, document)
    # rdflib leaves a carriage return bare only inside CDATA, where a parser would change it.
    return document.replace(b"\r", b"]]>&#13;<![CDATA[")


def _escape_c1(found: re.Match[bytes]) -> bytes:
    """Replace the C1 control characters in matched XML with references such as `&#155;`.

    A terminal would obey the bare characters. A CDATA section is closed around each reference.
    """
    template = b"]]>&#%d;<![CDATA[" if found[0].startswith(b"<") else b"&#%d;"
    return C1_CONTROLS.sub(lambda control: template % control[0][-1], found[0])


class _ExactConverter(Converter):
    """rdflib's converter from a graph to JSON-LD, changed to keep every triple and their order."""

    def from_graph(self, graph: Graph) -> list[Any]:
        # rdflib would order the subjects by hash, and never reach a cycle of blank nodes.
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


def _serialize_jsonld(graph: Graph, prefixes: Mapping[str, str]) -> bytes:
    """Return a graph as a JSON-LD document. A prefix that is also an IRI's scheme is left out."""
    iris = (
        term.datatype if isinstance(term, Literal) else term for triple in graph for term in triple
    )
    schemes = {iri.partition(":")[0] for iri in iris if isinstance(iri, URIRef)}
    context = {name: iri for name, iri in jsonld_context(prefixes).items() if name not in schemes}
    nodes = _ExactConverter(Context(context), False, False).from_graph(graph)
    document = {"@context": context, "@graph": nodes}
    return f"{json.dumps(document, indent=2, ensure_ascii=False)}\n".encode()


def _content_id(pages: Mapping[str, PageGraph]) -> str:
    """Return an IRI that is made from a hash of the pages' triples, to name an RDF patch."""
    return f"urn:sha256:{sha256(json.dumps(pages).encode()).hexdigest()}"
