"""Validating the whole output, or each page's graph, against SHACL shapes."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from rdflib import OWL, RDF, SH, BNode, Graph, Literal, URIRef
from rdflib.plugins.sparql.algebra import traverse
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.term import Node

from html2rdf.engine.context import Extraction
from html2rdf.errors import InvalidValue, Problem, UsageError, needs_extra, printable, quoted
from html2rdf.formats.rdf_files import read_graph
from html2rdf.formats.rdflib_graph import add_page, new_graph
from html2rdf.options import Location
from html2rdf.report import Report
from html2rdf.terms import RDF_TYPE, graph_of

with needs_extra("shacl", "--shapes"):
    from pyshacl import ShapesGraph
    from pyshacl.graph_abstraction import DataGraph
    from pyshacl.pytypes import SHACLExecutor

# pyshacl logs each error before it raises it.
_SILENT = logging.Logger(__name__, logging.CRITICAL)
_PATH_SUFFIXES: dict[Node, str] = {
    SH.zeroOrMorePath: "*",
    SH.oneOrMorePath: "+",
    SH.zeroOrOnePath: "?",
}
_BEYOND_SHACL = {SH.js: "sh:js", SH.target: "sh:target", SH.expression: "sh:expression"}


class _Result(NamedTuple):
    focus: str
    path: str
    message: str
    has_value: bool
    value: str
    is_violation: bool


def page_validator(path: Location) -> Callable[[Extraction], None]:
    """Read the shapes now. Raises `UsageError` if they cannot be used."""
    shapes = _Shapes(path)

    def validate(run: Extraction) -> None:
        graph = new_graph(shapes.prefixes)
        add_page(graph, run.graph.by_subject())
        report = shapes.report(graph, lambda _: run.page.label)
        run.problems += report.problems
        run.warnings += report.warnings

    return validate


class OutputValidator:
    """Gathers every page in one graph. A result names the page that its focus is at home on."""

    def __init__(self, path: Location) -> None:
        self._shapes = _Shapes(path)
        self._graph = new_graph(self._shapes.prefixes)
        self._homes: dict[str, tuple[tuple[bool, int], str]] = {}

    def add(self, label: str, ntriples: bytes) -> None:
        """Add a page's triples to the graph that will be validated."""
        add_page(self._graph, page := graph_of(ntriples))
        # An inverse link describes a resource too, so the page that types it counts for more.
        for subject, statements in page.items():
            weight = any(said.startswith(RDF_TYPE) for said in statements), len(statements)
            if subject not in self._homes or weight > self._homes[subject][0]:
                self._homes[subject] = weight, label

    def report(self) -> Report:
        return self._shapes.report(self._graph, self._home_of)

    def _home_of(self, focus: str) -> str:
        return self._homes[focus][1] if focus in self._homes else "the output"


class _Shapes:
    def __init__(self, path: Location) -> None:
        self._file = Path(path).name
        try:
            self._graph = graph = read_graph(path)
        except InvalidValue as misfit:
            raise UsageError(f"{path}: {misfit}") from None
        graph.bind("sh", SH, override=False)
        self.prefixes = {name: str(iri) for name, iri in graph.namespaces()}
        for predicate, name in _BEYOND_SHACL.items():
            if (None, predicate, None) in graph:
                raise UsageError(f"{path}: {name} is not run; use SHACL Core or SHACL-SPARQL")
        try:
            for query in (*graph.objects(None, SH.select), *graph.objects(None, SH.ask)):
                traverse(parseQuery(str(query)), _refuse_outside_data)
            self._shapes = list(ShapesGraph(graph, logger=_SILENT).shapes)
            # A constraint is read only when it has a focus node, so give each shape one.
            for shape in self._shapes:
                shape.validate(SHACLExecutor(), DataGraph.from_rdflib(Graph()), URIRef("urn:x:"))
        except Exception as error:
            raise UsageError(f"{path}: has a faulty shape: {_first_line(error)}") from None
        if not any(any(map(list, shape.target())) for shape in self._shapes):
            imports = ", and owl:imports is not followed" * ((None, OWL.imports, None) in graph)
            raise UsageError(
                f"{path}: would check nothing: no shape has a target, "
                f"such as sh:targetClass{imports}"
            )

    def report(self, graph: Graph, page_of: Callable[[str], str]) -> Report:
        try:
            results = sorted(set(self._results(graph)))
        except Exception as error:  # Such as recursive shapes on data that is too deep for them.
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

    def _results(self, graph: Graph) -> Iterator[_Result]:
        """From the shapes themselves, since pyshacl's entry point reads them anew each time."""
        data = DataGraph.from_rdflib(graph)
        for shape in self._shapes:
            for _, node, triples in shape.validate(SHACLExecutor(), data)[1]:
                said: dict[Node, list[Any]] = {}
                for subject, predicate, value in triples:
                    if subject == node:
                        term = value[1] if isinstance(value, tuple) else value
                        said.setdefault(predicate, []).append(term)
                yield self._result(said)

    def _result(self, said: dict[Node, list[Any]]) -> _Result:
        (focus,), (shape,) = said[SH.focusNode], said[SH.sourceShape]
        (component,) = said[SH.sourceConstraintComponent]
        values = said.get(SH.value, [])
        return _Result(
            focus.n3(),
            "".join(map(self._path, said.get(SH.resultPath, []))),
            self._message(shape, component, said.get(SH.resultMessage, [])),
            bool(values),
            "".join(value.n3() if isinstance(value, BNode) else value for value in values),
            said[SH.resultSeverity][0] not in (SH.Warning, SH.Info),
        )

    def _message(self, shape: Node, component: URIRef, messages: list[Literal]) -> str:
        """The author's words, else the constraint. pyshacl's own vary from run to run."""
        name = component.removeprefix(str(SH)).removesuffix("ConstraintComponent")
        parameter = URIRef(f"{SH}{name[0].lower()}{name[1:]}")
        settings = sorted(map(self._term, self._graph.objects(shape, parameter)))
        if messages and (not settings or (shape, SH.message, None) in self._graph):
            chosen = min(messages, key=lambda m: (m.language not in (None, "en"), str(m)))
            return printable(str(chosen))
        if not settings:
            return self._term(component)
        return f"sh:{parameter.removeprefix(str(SH))} {', '.join(settings)}"

    def _term(self, term: Node) -> str:
        if (term, RDF.first, None) in self._graph:
            return f"({' '.join(map(self._term, self._graph.items(term)))})"
        if isinstance(term, BNode):
            return "[…]"
        if isinstance(term, Literal):
            return printable(str(term)) if term.datatype else quoted(str(term))
        return term.n3(self._graph.namespace_manager)

    def _path(self, path: Node) -> str:
        """In SPARQL's syntax."""
        graph = self._graph
        if (path, RDF.first, None) in graph:
            return f"({'/'.join(map(self._path, graph.items(path)))})"
        if isinstance(path, BNode):
            for kind, inner in graph.predicate_objects(path):
                if kind == SH.alternativePath:
                    return f"({'|'.join(map(self._path, graph.items(inner)))})"
                if kind == SH.inversePath:
                    return f"^{self._path(inner)}"
                if kind in _PATH_SUFFIXES:
                    return self._path(inner) + _PATH_SUFFIXES[kind]
        return self._term(path)


def _refuse_outside_data(query_part: object) -> None:
    if getattr(query_part, "name", None) in ("DatasetClause", "ServiceGraphPattern"):
        raise ValueError("a query sees only the output; remove its FROM or SERVICE")


def _first_line(error: Exception) -> str:
    return printable(str(error).strip().partition("\n")[0] or type(error).__name__)
