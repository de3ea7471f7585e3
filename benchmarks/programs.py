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
HTML2RDF = [sys.executable, "-m", "html2rdf"]
FOLDER = {"base": BASE}
FORMATS = {"Turtle": "ttl", "N-Quads": "nq", "TriG": "trig", "JSON-LD": "jsonld", "RDF/XML": "rdf"}
SYNTAXES = {"JSON-LD": "json-ld", "microdata": "microdata", "Open Graph": "opengraph"}


@dataclass(frozen=True)
class Program:
    name: str
    command: list
    """With places for {input}, {output}, {classes}, {url}, {used}, {kept} for a state or a cache,
    and {folder}, which holds the pipelines."""
    suffix: str = "nt"
    read: Callable | None = values.resources
    same_as: str | None = None
    """The earlier program whose values it must give."""
    uses: str | None = None
    """The earlier program whose output it reads, as {used}."""
    needs: str | None = None
    ours: bool = True
    streams: bool = True
    """Whether its memory is meant to be flat in the number of pages."""
    only_checks: bool = False
    """A slow peer with no target, which runs once, at the small size, for its values."""
    in_memory: bool = False
    """It writes its values only in one more run, which is not timed."""
    reruns: bool = False
    """Each timed run follows one on yesterday's pages. Otherwise, {kept} starts empty."""
    most_runs: int | None = None
    """For a program that is far from any target, to keep the whole run short."""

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


def cli(name, pipeline, source="{input}", options=FOLDER, **details):
    words = ["run", pipeline_file(pipeline), *filter(None, [source]), *flags(options)]
    return Program(name, [*HTML2RDF, *words, "-o", "{output}"], **details)


def pipeline_file(name):
    return name if name == "{used}" else f"{{folder}}/{name}.yaml"


def flags(options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def script(name, file, job, source="{input}", words=(), **details):
    command = [sys.executable, f"{HERE}/contenders/{file}.py", job, source, "{output}", *words]
    return Program(name, command, **details)


def api(name, job, source="{input}", options=None, **details):
    words = [f"{keyword}={value}" for keyword, value in (options or {}).items()]
    return script(name, "with_html2rdf", job, source, words, **details)


def both_ways(name, pipeline, source="{input}", options=FOLDER, **details):
    """A run through the command line, and the same one through `Pipeline.run`."""
    keywords = {"pipeline": pipeline_file(pipeline), **options}
    twin = details | {"same_as": name, "most_runs": 1}
    return [
        cli(name, pipeline, source, options, **details),
        api(f"{name}, from Python", "run", source, keywords, **twin),
    ]


def authoring(name, words, options, gives, **details):
    """A command that prints a pipeline, and its call. That pipeline must give the right values."""
    into_output = ["sh", "-c", 'exec "$@" > "$0"', "{output}"]
    command = [*into_output, *HTML2RDF, *words, "{input}", *flags(options)]
    details |= {"suffix": "yaml", "read": values.lines, "streams": False}
    keywords = options | dict(zip(["pipeline"], words[1:], strict=False))
    check = {"uses": name, "same_as": gives.name, "suffix": gives.suffix, "read": gives.read}
    return [
        gives,
        Program(name, command, **details),
        api(f"{name}, from Python", words[0], options=keywords, same_as=name, **details),
        cli(f"{name}, its pipeline", "{used}", only_checks=True, **check),
    ]


def with_state(job, pipeline, plain):
    state = FOLDER | {"state": "{kept}"}
    changes = state | {"changes": "{output}.rdfp"}
    return [
        *both_ways(f"{job}: first run with a state", pipeline, options=state, same_as=plain),
        *both_ways(f"{job}: rerun", pipeline, options=state, same_as=plain, reruns=True),
        *both_ways(f"{job}: changes", pipeline, options=changes, same_as=plain, reruns=True),
    ]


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
        parsing_alone(job),
    ]


def frostwork(job, same_as):
    return peer(f"{job}: frostwork", "frostwork", job, same_as)


def parsing_alone(job):
    return script(f"{job}: parsing alone", "parsing_alone", "parse", read=None, ours=False)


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
DETAILS, CATALOGUE, KNOWN_AS = "details: rules", "catalogue: plain", "reference: known_as"
SITE = {"same_as": "site: files", "needs": "aiohttp"}

PROGRAMS = [
    *actions_and_peers("listing"),
    cli("listing: rules", "rules", same_as=LISTING),
    cli("listing: XPath", "xpath", same_as=LISTING),
    frostwork("listing", LISTING),
    api("listing: Pipeline.run", "listing", same_as=LISTING),
    cli("listing: WARC", "listing", "{input}.warc.gz", {}, same_as=LISTING),
    *(
        cli(f"listing: {name}", "listing", suffix=s, same_as=LISTING, most_runs=1)
        for name, s in FORMATS.items()
    ),
    cli(RECORDS, "rules", **JSON),
    api("listing: Pipeline.records", "records", same_as=RECORDS, streams=False, **JSON),
    peer("listing: parsel", "parsel", "records", RECORDS, only_checks=True, **JSON),
    *with_state("listing", "listing", LISTING),
    *actions_and_peers("table"),
    cli("table: typed values", "typed"),
    peer("table: typed by lxml", "lxml", "typed", "table: typed values", only_checks=True),
    cli("table: CSV", "columns", **CSV),
    peer("table: pandas", "pandas", "table", "table: CSV", **CSV),
    *actions_and_peers("articles"),
    frostwork("articles", "articles: actions"),
    cli("articles: patterns", "patterns"),
    jsoup("articles: patterns by jsoup", "patterns", "articles: patterns"),
    *query_and_parsel("links"),
    *query_and_parsel("paragraphs"),
    *both_ways(DETAILS, "details"),
    frostwork("details", DETAILS),
    parsing_alone("details"),
    *with_state("details", "details", DETAILS),
    cli("manual: sections", "sections"),
    peer("manual: lxml + rdflib", "lxml", "sections", "manual: sections"),
    *(p for name, s in SYNTAXES.items() for p in embedded_and_extruct(f"products: {name}", s)),
    *embedded_and_extruct("rdfa: RDFa", "rdfa", needs="pyRdfa"),
    *both_ways("feed: CSV", "feed", "{input}.csv", {"column": "html"}, **CSV),
    script(
        "feed: lxml + csv",
        "with_lxml_and_csv",
        "feed",
        "{input}.csv",
        same_as="feed: CSV",
        ours=False,
        **CSV,
    ),
    cli(CATALOGUE, "catalogue"),
    *both_ways("catalogue: unit", "unit", same_as=CATALOGUE),
    *both_ways("catalogue: lookup file", "lookup", same_as=CATALOGUE, streams=False),
    *both_ways("catalogue: lists", "lists"),
    cli("reference: plain", "mentions"),
    *both_ways(KNOWN_AS, "known-as", streams=False),
    peer("reference: by lxml", "lxml", "reference", KNOWN_AS, only_checks=True),
    *both_ways("cross table: cells", "cells"),
    peer("cross table: by lxml", "lxml", "cells", "cross table: cells", only_checks=True),
    *both_ways("glossary: searches", "searches"),
    peer("glossary: by lxml", "lxml", "searches", "glossary: searches", only_checks=True),
    *both_ways(
        "validation: shapes",
        "known-as",
        options=FOLDER | {"shapes": "{folder}/shapes.ttl"},
        needs="pyshacl",
        streams=False,
    ),
    *authoring(
        "examples: suggest",
        ["suggest"],
        {"examples": "{input}.csv"},
        cli("examples: by hand", "bylines", only_checks=True, **CSV),
    ),
    *authoring(
        "redesign: repair",
        ["repair", pipeline_file("catalogue")],
        FOLDER | {"known": "{used}"},
        cli("redesign: old pages", "catalogue", "{input}.old", suffix="nq"),
        uses="redesign: old pages",
    ),
    cli(GRAPH, "listing"),
    api("graph: Pipeline.graph", "graph", same_as=GRAPH, streams=False, in_memory=True),
    peer("graph: Graph.add", "rdflib", "add", GRAPH, source="{used}", uses=GRAPH, in_memory=True),
    cli(
        "graph: --writer rdflib",
        "listing",
        options=FOLDER | {"writer": "rdflib"},
        same_as=GRAPH,
        streams=False,
    ),
    cli("site: files", "listing", options={"base": "{url}"}, only_checks=True),
    cli("site: URLs", "listing", "", {"urls": "{input}.txt"}, **SITE),
    *both_ways("site: sitemap", "listing", "", {"sitemap": "{url}sitemap.xml", "rate": 0}, **SITE),
    cli(
        "site: cache",
        "listing",
        "",
        {"urls": "{input}.txt", "cache": "{kept}"},
        reruns=True,
        **SITE,
    ),
    cli("start-up: one page", "rules", suffix="ttl"),
    peer("start-up: lxml + rdflib", "lxml", "listing", "start-up: one page"),
]
