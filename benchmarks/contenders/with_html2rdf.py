"""html2rdf from Python."""

from pathlib import Path

import job

import html2rdf

PIPELINES = Path(__file__).parent.parent / "pipelines"


def run(source, output, pipeline, **options):
    if problems := html2rdf.load(pipeline).run(source, output, **options).problems:
        raise SystemExit(str(problems[0]))


def store(source, _, pipeline, **options):
    run(source, None, pipeline, **options)


def describe(file, output):
    Path(output).write_text(str(html2rdf.describe(file)), "utf-8")


def diff(file, output, other):
    Path(output).write_text(str(html2rdf.diff(file, other)), "utf-8")


def tables(file, _, folder):
    html2rdf.tables(file, folder)


def suggest(folder, output, examples=None):
    Path(output).write_text(html2rdf.suggest(folder, examples_file=examples).text, "utf-8")


def repair(folder, output, pipeline, **options):
    Path(output).write_text(html2rdf.repair(pipeline, folder, **options).text, "utf-8")


def listing(folder, output):
    html2rdf.load(PIPELINES / "listing.yaml").run(folder, output, base=job.BASE)


def graph(folder, output):
    job.keep_graph(html2rdf.load(PIPELINES / "shop.yaml").graph(folder, base=job.BASE), output)


def records(folder, output):
    job.write_json_lines(html2rdf.load(PIPELINES / "rules.yaml").records(folder), output)


def links(folder, output):
    pages = (path.read_text("utf-8") for path in folder.iterdir())
    job.write_json_lines((html2rdf.query_all(page, "a[href]", "href") for page in pages), output)


job.run(run, store, describe, diff, tables, suggest, repair, listing, graph, records, links)
