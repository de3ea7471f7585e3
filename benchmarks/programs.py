"""Every program that is timed. A name is `INPUT: WHAT`."""

import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import values
from inputs import BASE

HERE = Path(__file__).resolve().parent
JSOUP_JAR = os.environ.get("JSOUP_JAR", "/usr/share/java/jsoup.jar")
FORMATS = {"Turtle": "ttl", "N-Quads": "nq", "TriG": "trig", "JSON-LD": "jsonld", "RDF/XML": "rdf"}
SYNTAXES = {"JSON-LD": "json-ld", "microdata": "microdata", "Open Graph": "opengraph"}


@dataclass(frozen=True)
class Program:
    name: str
    command: list
    """With places for {input}, {output}, {classes}, {url}, and {reference}, which is the output
    of `same_as`."""
    suffix: str = "nt"
    read: Callable | None = values.resources
    same_as: str | None = None
    """The earlier program whose values it must give."""
    needs: str | None = None
    ours: bool = True
    streams: bool = True
    """Whether its memory is meant to be flat in the number of pages."""
    only_checks: bool = False
    """A slow peer with no target, which runs once, at the small size, for its values."""
    in_memory: bool = False
    """It writes its values only in one more run, which is not timed."""

    @property
    def input(self):
        return self.name.partition(":")[0]

    def how_to_install(self):
        """None if nothing is missing."""
        if self.needs == "jsoup":
            if not (shutil.which("javac") and os.path.exists(JSOUP_JAR)):
                return "apt install default-jdk-headless libjsoup-java (or set JSOUP_JAR)"
        elif self.needs and not find_spec(self.needs):
            return f"pip install {self.needs}"
        return None


def cli(name, pipeline, source=("{input}", "--base", BASE), flags=(), **details):
    command = [sys.executable, "-m", "html2rdf", "run", f"{HERE}/pipelines/{pipeline}.yaml"]
    return Program(name, [*command, *source, *flags, "-o", "{output}"], **details)


def script(name, file, job, source="{input}", **details):
    command = [sys.executable, f"{HERE}/contenders/{file}.py", job, source, "{output}"]
    return Program(name, command, **details)


def api(name, job, **details):
    return script(name, "with_html2rdf", job, **details)


def peer(name, library, job, same_as, **details):
    details |= {"needs": library, "same_as": same_as, "ours": False}
    return script(name, f"with_{library}", job, **details)


def jsoup(name, job, same_as):
    java = ["java", "-XX:+UseParallelGC", "-cp", f"{{classes}}:{JSOUP_JAR}", "TunedJsoup"]
    command = [*java, job, "{input}", "{output}"]
    return Program(name, command, same_as=same_as, needs="jsoup", ours=False)


def actions_and_peers(job):
    ours = f"{job}: actions"
    return [
        cli(ours, job),
        jsoup(f"{job}: jsoup", job, ours),
        peer(f"{job}: lxml + rdflib", "lxml", job, ours),
        script(f"{job}: parsing alone", "parsing_alone", "parse", read=None, ours=False),
    ]


def embedded_and_extruct(name, syntax, **details):
    return [
        cli(name, syntax, read=values.items, **details),
        peer(f"{name} by extruct", "extruct", syntax, name, suffix="jsonl", read=values.items),
    ]


def query_and_parsel(job):
    ours = f"articles: query_all {job}"
    return [api(ours, job, **JSON), peer(f"articles: parsel {job}", "parsel", job, ours, **JSON)]


JSON = {"suffix": "jsonl", "read": values.json_lines}
CSV = {"suffix": "csv", "read": values.rows}
LISTING, RECORDS, GRAPH = "listing: actions", "listing: records", "graph: N-Triples"

PROGRAMS = [
    *actions_and_peers("listing"),
    cli("listing: rules", "rules", same_as=LISTING),
    cli("listing: XPath", "xpath", same_as=LISTING),
    api("listing: Pipeline.run", "run", same_as=LISTING),
    cli("listing: WARC", "listing", ["{input}.warc.gz"], same_as=LISTING, needs="warcio"),
    *(cli(f"listing: {name}", "listing", suffix=s, same_as=LISTING) for name, s in FORMATS.items()),
    cli(RECORDS, "rules", **JSON),
    api("listing: Pipeline.records", "records", same_as=RECORDS, streams=False, **JSON),
    peer("listing: parsel", "parsel", "records", RECORDS, only_checks=True, **JSON),
    *actions_and_peers("table"),
    cli("table: typed values", "typed"),
    peer("table: typed by lxml", "lxml", "typed", "table: typed values", only_checks=True),
    cli("table: CSV", "columns", **CSV),
    peer("table: pandas", "pandas", "table", "table: CSV", **CSV),
    *actions_and_peers("articles"),
    cli("articles: patterns", "patterns"),
    jsoup("articles: patterns by jsoup", "patterns", "articles: patterns"),
    *query_and_parsel("links"),
    *query_and_parsel("paragraphs"),
    cli("manual: sections", "sections"),
    peer("manual: lxml + rdflib", "lxml", "sections", "manual: sections"),
    *(p for name, s in SYNTAXES.items() for p in embedded_and_extruct(f"products: {name}", s)),
    *embedded_and_extruct("rdfa: RDFa", "rdfa", needs="pyRdfa"),
    cli("feed: CSV", "feed", ["{input}.csv", "--column", "html"], **CSV),
    peer("feed: lxml + csv", "lxml", "feed", "feed: CSV", source="{input}.csv", **CSV),
    cli(GRAPH, "listing"),
    api("graph: Pipeline.graph", "graph", same_as=GRAPH, streams=False, in_memory=True),
    peer("graph: Graph.add", "rdflib", "add", GRAPH, source="{reference}", in_memory=True),
    cli(
        "graph: --writer rdflib", "listing", flags=["--writer=rdflib"], same_as=GRAPH, streams=False
    ),
    cli("site: files", "listing", ["{input}", "--base", "{url}"], only_checks=True),
    cli("site: URLs", "listing", ["--urls", "{input}.txt"], same_as="site: files", needs="httpx"),
    cli("start-up: one page", "rules", suffix="ttl"),
    peer("start-up: lxml + rdflib", "lxml", "listing", "start-up: one page"),
]
