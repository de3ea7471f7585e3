"""html2rdf from Python."""

from pathlib import Path

import job

import html2rdf

PIPELINES = Path(__file__).parent.parent / "pipelines"


def run(folder, output):
    html2rdf.load(PIPELINES / "listing.yaml").run(folder, output, base=job.BASE)


def graph(folder, output):
    job.keep_graph(html2rdf.load(PIPELINES / "listing.yaml").graph(folder, base=job.BASE), output)


def records(folder, output):
    job.write_json_lines(html2rdf.load(PIPELINES / "rules.yaml").records(folder), output)


def links(folder, output):
    pages = (path.read_text("utf-8") for path in folder.iterdir())
    job.write_json_lines((html2rdf.query_all(page, "a[href]", "href") for page in pages), output)


def paragraphs(folder, output):
    pages = (path.read_text("utf-8") for path in folder.iterdir())
    job.write_json_lines((html2rdf.query_all(page, "p", "@text") for page in pages), output)


job.run(run, graph, records, links, paragraphs)
