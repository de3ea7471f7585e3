"""A page's share of the output, on its way to and from the shelf."""

import json

from html2rdf.engine.context import Extraction
from html2rdf.extracted_graph import ExtractedGraph
from html2rdf.page import Page
from html2rdf.report import RunError
from html2rdf.runner.job import Job
from html2rdf.runner.results import Result
from html2rdf.runner.state.shelf import TRIPLES, Shelf
from html2rdf.terms import graph_of


def kind_of(job: Job) -> str:
    """Any RDF format can be written from stored triples, but records only as they were stored."""
    return (job.format or "records") if job.records else TRIPLES


def stored_document(result: Result, job: Job) -> bytes:
    if job.writer and not job.writes_lines:
        return bytes(result.document)
    if job.records:
        from html2rdf.formats.json_records import record_json

        return record_json(result.document).encode("utf-8", "backslashreplace")
    return result.ntriples


def restored(stored: Result, shelf: Shelf, job: Job, *, is_current: bool) -> Result:
    """A result from the shelf, as this run's sinks need it.

    One that is not current was stored by another pipeline or for another format, and is kept.
    """
    id = stored.entry.old.id
    if job.options.output_shapes:
        stored = stored._replace(ntriples=shelf.ntriples(id))
    if job.records:
        document = stored.document if job.writer else _record_of(stored)
    elif not job.writer:
        document = None if job.options.store else graph_of(shelf.ntriples(id))
    elif not is_current:
        run = Extraction(Page("", origin=stored.label), stored.iri or "", blank=False)
        run.graph, run.graph_iri = ExtractedGraph(graph_of(shelf.ntriples(id))), stored.graph
        document = job.writer.page(run)
    elif job.writes_lines:
        document = job.lines_of(stored.document, stored.graph)
    else:
        return stored
    return stored if document is stored.document else stored._replace(document=document)


def _record_of(stored: Result) -> object:
    from html2rdf.scripts.model import Number

    try:
        return json.loads(stored.document, parse_float=Number)
    except RecursionError:
        raise RunError(f"{stored.label}: its record is nested too deeply for a state") from None
