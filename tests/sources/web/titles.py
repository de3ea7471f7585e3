"""Running a pipeline that reads each page's heading."""

import io
from typing import NamedTuple

import pyoxigraph

import html2rdf
from html2rdf.report import RunError

RULES = {"properties": {"schema:name": "h1"}}
FOLLOWING = RULES | {"follow": "a"}
YAML = "properties: {schema:name: h1}\n"


class Result(NamedTuple):
    pages: list[tuple[str, str]]
    problems: list[str]
    warnings: list[str]

    @property
    def titles(self):
        return [title for _, title in self.pages]


def run(inputs, rules=RULES, **options):
    output = io.BytesIO()
    try:
        report = html2rdf.load(rules).run(inputs, output, format="nt", **options)
    except RunError as error:
        report = error.report
    triples = pyoxigraph.parse(output.getvalue(), pyoxigraph.RdfFormat.N_TRIPLES)
    pages = [(triple.subject.value, triple.object.value) for triple in triples]
    return Result(pages, list(map(str, report.problems)), report.warnings)


def crawl(inputs, **options):
    return run(inputs, FOLLOWING, **{"rate": 0} | options)


def page(title, *links):
    return f"<h1>{title}</h1>" + "".join(f'<a href="{link}">link</a>' for link in links)


def moved(location, status=302, **headers):
    return status, {"Location": location} | headers
