"""The triples under a pipeline's `static`, as one more result beside those of the pages.

The outputs take this result like a page's. Nothing else does, so it is never counted, judged or
kept as a page.
"""

from hashlib import sha256

from html2rdf.engine.context import Extraction
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.page import Page
from html2rdf.report import Report
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Document, Extracted, Findings
from html2rdf.terms import PageGraph, graph_of, triples

_GRAPH_PREFIX = "urn:html2rdf:static:"


def static_result(job: Job) -> Extracted | None:
    """Return a job's static triples in the form that its outputs need, or None if it has none.

    Records have no place for them.
    """
    settings = job.model.settings
    if job.records or not settings.static:
        return None
    graph, digest = graph_of(settings.static), sha256(settings.static).digest()
    name = _GRAPH_PREFIX + (_main_resource(graph) or digest.hex())
    run = Extraction(Page("", origin=", ".join(settings.static_paths)), name, blank=False)
    run.graph = ExtractedGraph(graph)
    document: Document = b"" if job.options.store else graph
    if job.writer:
        document = job.writer.page(run)
    findings = Findings(run.graph.triple_count(), problems=run.problems)
    return Extracted(
        run.page.label, name, findings, name, document, settings.static, b"", (), digest=digest
    )


def static_report(result: Extracted) -> Report:
    """Return what the static triples add to a run's report: triples and problems, but no page."""
    return Report(triples=result.findings.triples, problems=list(result.findings.problems))


def _main_resource(graph: PageGraph) -> str | None:
    """Return the first IRI that a graph describes and does not link to, or else its first IRI.

    The named graph is called after it. So the name survives most edits, and a store replaces the
    old triples, while two datasets in one store get different graphs.
    """
    linked = {value for _, _, value in triples(graph)}
    iris = [(subject in linked, subject[1:-1]) for subject in graph if subject[0] == "<"]
    return min(iris)[1] if iris else None
