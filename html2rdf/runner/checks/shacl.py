"""Validating the whole output, or each page's graph, against SHACL shapes."""

import logging
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rdflib import OWL, RDF, SH, BNode, Graph, Literal, URIRef
from rdflib.plugins.sparql.algebra import traverse
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.stores.memory import Memory
from rdflib.term import Node

from html2rdf.engine.context import Extraction
from html2rdf.engine.settings import Settings
from html2rdf.errors import (
    InvalidValue,
    Problem,
    UsageError,
    and_more,
    needs_extra,
    printable,
    quoted,
)
from html2rdf.formats.rdf_files import read_graph
from html2rdf.formats.rdflib_graph import add_page, new_graph
from html2rdf.options import Location
from html2rdf.report import Report
from html2rdf.terms import RDF_TYPE, graph_of

with needs_extra("shacl", "--shapes"):
    from pyshacl import ShapesGraph
    from pyshacl.graph_abstraction import DataGraph
    from pyshacl.pytypes import SHACLExecutor

# pyshacl logs each error before raising it, so it gets a logger that prints nothing.
_SILENT = logging.Logger(__name__, logging.CRITICAL)
_PATH_SUFFIXES: dict[Node, str] = {
    SH.zeroOrMorePath: "*",
    SH.oneOrMorePath: "+",
    SH.zeroOrOnePath: "?",
}
_BEYOND_SHACL = {SH.js: "sh:js", SH.target: "sh:target", SH.expression: "sh:expression"}
"""The predicates of SHACL extensions that are not supported, with their names for messages."""
_VALUES_SHOWN = 5


class _ValidationResult(NamedTuple):
    """One result of SHACL validation, as plain texts that can be sorted and compared."""

    focus: str
    path: str
    message: str
    has_value: bool
    value: str
    is_violation: bool


def page_validator(path: Location, settings: Settings) -> Callable[[Extraction], None]:
    """Read a file of SHACL shapes, and return a function that validates one page's graph.

    That function adds the results to the page's problems and warnings. Raise `UsageError` at once
    if the shapes cannot be used.
    """
    shapes, background = _Shapes(path), _background_of(settings)
    add_page(background, graph_of(settings.static))

    def validate(run: Extraction) -> None:
        graph = _graph_over(background, shapes.prefixes)
        add_page(graph, run.graph.by_subject())
        report = shapes.report(graph, lambda _: run.page.label)
        run.problems += report.problems
        run.warnings += report.warnings

    return validate


class OutputValidator:
    """Collects the triples of all pages in one graph, and validates it against SHACL shapes.

    Each result is reported under the page that mainly describes the failing resource.
    """

    def __init__(self, path: Location, settings: Settings) -> None:
        self._shapes = _Shapes(path)
        self._graph = _graph_over(_background_of(settings), self._shapes.prefixes)
        self._main_pages: dict[str, tuple[tuple[bool, int], str]] = {}
        """For each subject, the weight and the label of the page that describes it best."""

    def add(self, label: str, ntriples: bytes) -> None:
        """Add a page's triples to the graph that will be validated."""
        page = graph_of(ntriples)
        add_page(self._graph, page)
        # A page with an inverse link also has the resource as a subject. So prefer the page that
        # gives the resource its type, and then the page that says the most about it.
        for subject, statements in page.items():
            has_type = any(statement.startswith(RDF_TYPE) for statement in statements)
            weight = has_type, len(statements)
            if subject not in self._main_pages or weight > self._main_pages[subject][0]:
                self._main_pages[subject] = weight, label

    def report(self) -> Report:
        """Validate the triples of all the added pages, and return the problems and warnings."""
        return self._shapes.report(self._graph, self._main_page_of)

    def _main_page_of(self, focus: str) -> str:
        """Return the label of the page that mainly describes a resource, or else "the output"."""
        return self._main_pages[focus][1] if focus in self._main_pages else "the output"


def _background_of(settings: Settings) -> Graph:
    """Return the triples of the RDF files under a pipeline's `lookups` and `vocabularies`."""
    graph = Graph()
    for file in settings.vocabularies:
        add_page(graph, graph_of(file.ntriples))
    for path in settings.rdf_lookup_files:
        try:
            graph += read_graph(path)
        except InvalidValue as error:
            raise UsageError(f"{printable(path)}: {error}") from None
    return graph


def _graph_over(background: Graph, prefixes: Mapping[str, str]) -> Graph:
    """Return an empty graph for the output, in which a search also finds the background."""
    return new_graph(prefixes, _StoreWithBackground(background) if background else "default")


class _StoreWithBackground(Memory):
    """Holds the triples to validate, and shows those of another graph too, without copying them."""

    def __init__(self, background: Graph) -> None:
        super().__init__()
        self._background = background

    def triples(self, triple_pattern: Any, context: Any = None) -> Any:
        yield from super().triples(triple_pattern, context)
        for triple in self._background.triples(triple_pattern):
            if not self._has_own(triple):
                yield triple, iter(())

    def is_only_in_background(self, node: Node) -> bool:
        """Return whether the background mentions a node, and the triples to validate do not."""
        patterns = [(node, None, None), (None, None, node)]
        is_own = any(map(self._has_own, patterns))
        return not is_own and any(pattern in self._background for pattern in patterns)

    def _has_own(self, pattern: Any) -> bool:
        return any(super().triples(pattern))


class _Shapes:
    """The SHACL shapes of one file, which are read once and can then validate many graphs."""

    def __init__(self, path: Location) -> None:
        self._file = Path(path).name
        try:
            self._graph = graph = read_graph(path)
        except InvalidValue as error:
            raise UsageError(f"{path}: {error}") from None
        graph.bind("sh", SH, override=False)
        self.prefixes = {name: str(iri) for name, iri in graph.namespaces()}
        for predicate, name in _BEYOND_SHACL.items():
            if (None, predicate, None) in graph:
                raise UsageError(f"{path}: {name} is not run; use SHACL Core or SHACL-SPARQL")
        try:
            for query in (*graph.objects(None, SH.select), *graph.objects(None, SH.ask)):
                traverse(parseQuery(str(query)), _refuse_outside_data)
            self._shapes_graph = ShapesGraph(graph, logger=_SILENT)
            self._shapes = list(self._shapes_graph.shapes)
            # A constraint is read only when it has a focus node, so give each shape one.
            for shape in self._shapes:
                shape.validate(SHACLExecutor(), DataGraph.from_rdflib(Graph()), URIRef("urn:x:"))
        except Exception as error:
            raise UsageError(f"{path}: has a faulty shape: {_first_line(error)}") from None
        if not any(any(map(list, shape.target())) for shape in self._shapes):
            message = f"{path}: would check nothing: no shape has a target, such as sh:targetClass"
            if (None, OWL.imports, None) in graph:
                message += ", and owl:imports is not followed"
            raise UsageError(message)

    def report(self, graph: Graph, page_of: Callable[[str], str]) -> Report:
        """Validate a graph. Return a report with violations as problems, and the rest as warnings.

        `page_of` returns the label of the page under which a focus node is reported.
        """
        try:
            results = sorted(set(self._validate(graph)))
        except Exception as error:  # For example, the data is too deep for a recursive shape.
            message = f"could not be validated: {_first_line(error)}"
            return Report(problems=[Problem(page_of(""), message, self._file)])
        report = Report()
        for result in results:
            problem = Problem(
                page_of(result.focus),
                f"fails at {result.focus}: {result.message}",
                f"{result.path or 'shape'} ({self._file})",
                result.value if result.has_value else None,
            )
            if result.is_violation:
                report.problems.append(problem)
            else:
                report.warnings.append(str(problem))
        return report

    def _validate(self, graph: Graph) -> Iterator[_ValidationResult]:
        """Yield the results of validating a graph against each shape.

        The shapes are called directly, since `pyshacl.validate` would read them again on each call.
        """
        data, store = DataGraph.from_rdflib(graph), graph.store
        for shape in self._shapes:
            focus = None
            if isinstance(store, _StoreWithBackground):
                # A thesaurus is not the output, so what the output never mentions is not judged.
                focus = [n for n in shape.focus_nodes(data) if not store.is_only_in_background(n)]
            for _, node, triples in shape.validate(SHACLExecutor(), data, focus)[1]:
                properties: dict[Node, list[Any]] = {}
                for subject, predicate, value in triples:
                    if subject == node:
                        term = value[1] if isinstance(value, tuple) else value
                        properties.setdefault(predicate, []).append(term)
                yield self._read_result(properties, data)

    def _read_result(self, properties: dict[Node, list[Any]], data: DataGraph) -> _ValidationResult:
        """Build a `_ValidationResult` from the properties of one of pyshacl's result nodes."""
        (focus,), (shape,) = properties[SH.focusNode], properties[SH.sourceShape]
        (component,) = properties[SH.sourceConstraintComponent]
        values = properties.get(SH.value, [])
        message = self._message(shape, component, properties.get(SH.resultMessage, []))
        if component == SH.MaxCountConstraintComponent:
            message += f" (it has {self._values_of(focus, shape, data)})"
        return _ValidationResult(
            focus.n3(),
            "".join(map(self._format_path, properties.get(SH.resultPath, []))),
            message,
            bool(values),
            "".join(value.n3() if isinstance(value, BNode) else value for value in values),
            properties[SH.resultSeverity][0] not in (SH.Warning, SH.Info),
        )

    def _values_of(self, focus: Node, shape: Node, data: DataGraph) -> str:
        """Return the first few values that a node has at a shape's path, for a message."""
        found = self._shapes_graph.lookup_shape_from_node(shape).value_nodes(data, focus)[focus]
        values = sorted(map(_format_value, found))
        return ", ".join(values[:_VALUES_SHOWN]) + and_more(len(values) - _VALUES_SHOWN)

    def _message(self, shape: Node, component: URIRef, messages: list[Literal]) -> str:
        """Return the message for a failed constraint: the shape's `sh:message`, if it has one.

        Otherwise return the constraint itself, such as `sh:minCount 1`. pyshacl's own messages are
        avoided because they vary from run to run.
        """
        name = component.removeprefix(str(SH)).removesuffix("ConstraintComponent")
        parameter = URIRef(f"{SH}{name[0].lower()}{name[1:]}")
        parameter_values = sorted(map(self._format_term, self._graph.objects(shape, parameter)))
        if messages and (not parameter_values or (shape, SH.message, None) in self._graph):
            chosen = min(messages, key=lambda text: (text.language not in (None, "en"), str(text)))
            return printable(str(chosen))
        if not parameter_values:
            return self._format_term(component)
        return f"sh:{parameter.removeprefix(str(SH))} {', '.join(parameter_values)}"

    def _format_term(self, term: Node) -> str:
        """Return a short form of a term from the shapes graph, for use in a message."""
        if (term, RDF.first, None) in self._graph:
            return f"({' '.join(map(self._format_term, self._graph.items(term)))})"
        if isinstance(term, BNode):
            return "[…]"
        if isinstance(term, Literal):
            return printable(str(term)) if term.datatype else quoted(str(term))
        return term.n3(self._graph.namespace_manager)

    def _format_path(self, path: Node) -> str:
        """Return a SHACL property path in SPARQL's syntax, such as `(ex:offer/ex:price)`."""
        graph = self._graph
        if (path, RDF.first, None) in graph:
            return f"({'/'.join(map(self._format_path, graph.items(path)))})"
        if isinstance(path, BNode):
            for kind, inner in graph.predicate_objects(path):
                if kind == SH.alternativePath:
                    return f"({'|'.join(map(self._format_path, graph.items(inner)))})"
                if kind == SH.inversePath:
                    return f"^{self._format_path(inner)}"
                if kind in _PATH_SUFFIXES:
                    return self._format_path(inner) + _PATH_SUFFIXES[kind]
        return self._format_term(path)


def _format_value(value: Node) -> str:
    """Return a short form of a value from the output, with its language if it has one."""
    if not isinstance(value, Literal):
        return printable(value.n3())
    return quoted(str(value)) + (f"@{value.language}" if value.language else "")


def _refuse_outside_data(query_part: object) -> None:
    """Raise `ValueError` if a part of a parsed SPARQL query is a FROM or SERVICE clause."""
    if getattr(query_part, "name", None) in ("DatasetClause", "ServiceGraphPattern"):
        raise ValueError("a query sees only the output; remove its FROM or SERVICE")


def _first_line(error: Exception) -> str:
    """Return the first line of an exception's message, or the name of its class if it has none."""
    return printable(str(error).strip().partition("\n")[0] or type(error).__name__)
