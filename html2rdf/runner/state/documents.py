"""Converting a page's part of the output to the form that a state stores, and back."""

import json

from html2rdf.engine.context import Extraction
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.page import Page
from html2rdf.report import RunError
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Document, Extracted
from html2rdf.runner.state.result_store import TRIPLES, ResultStore
from html2rdf.terms import graph_of


def store_name(job: Job) -> str:
    """Return the name of the result store that a job uses.

    All RDF formats share one store, since each can be written from stored triples. Each format of
    records has its own.
    """
    return (job.format or "records") if job.records else TRIPLES


def document_to_store(result: Extracted, job: Job) -> bytes:
    """Return the bytes from which `restore_result` can make a page's document again."""
    if isinstance(result.document, bytes) and job.writer and not job.writes_lines:
        return result.document
    if job.records:
        from html2rdf.formats.json_records import record_json

        return record_json(result.document).encode("utf-8", "backslashreplace")
    return result.ntriples


def restore_result(
    id: int, label: str | None, results: ResultStore, job: Job, *, is_current: bool
) -> Extracted:
    """Return a stored result in the form that this run's outputs need.

    `is_current` is False if the result was stored by another pipeline or for another format.
    """
    result = results.result(id, label)
    if job.gathers_triples:
        result = result._replace(ntriples=results.ntriples(id))
    stored = result.document
    assert isinstance(stored, bytes)
    document: Document = stored
    if job.records:
        document = stored if job.writer else _read_record(stored, result.label)
    elif not job.writer:
        document = b"" if job.options.store else graph_of(results.ntriples(id))
    elif not is_current:
        run = Extraction(Page("", origin=result.label), result.iri, blank=False)
        run.graph, run.graph_iri = ExtractedGraph(graph_of(results.ntriples(id))), result.graph_iri
        document = job.writer.page(run)
    elif job.writes_lines:
        document = job.lines_of(stored, result.graph_iri)
    return result if document is stored else result._replace(document=document)


def _read_record(stored: bytes, label: str) -> Document:
    from html2rdf.scripts.model import Number

    try:
        record: Document = json.loads(stored, parse_float=Number)
    except RecursionError:
        raise RunError(f"{label}: its record is nested too deeply for a state") from None
    return record
