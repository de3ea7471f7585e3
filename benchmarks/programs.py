"""Every program that is timed. A name is `INPUT: WHAT`."""

import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import values
from inputs import BASE, CHANGE_EVERY
from server import OXIGRAPH

HERE = Path(__file__).resolve().parent
JSOUP_JAR = os.environ.get("JSOUP_JAR", "/usr/share/java/jsoup.jar")
HTML2RDF = [sys.executable, "-m", "html2rdf"]
FOLDER = {"base": BASE}
FORMATS = {"N-Triples": "nt", "N-Quads": "nq", "JSON-LD": "jsonld", "RDF/XML": "rdf"}
SYNTAXES = {"JSON-LD": "json-ld", "microdata": "microdata"}
INTO_OUTPUT = ["sh", "-c", 'exec "$@" > "$0"', "{output}"]


@dataclass(frozen=True)
class Program:
    name: str
    command: list
    """With places for {input}, {output}, {classes}, {url}, {used}, {kept} for a state or a cache,
    {store}, {outputs[NAME]}, and {folder}, which holds the pipelines."""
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
    changes_every: int = CHANGE_EVERY
    """For a rerun: one page in so many has changed since yesterday."""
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
        elif self.needs == "oxigraph":
            return None if OXIGRAPH else "pip install oxigraph"
        elif self.needs and not find_spec(self.needs):
            return f"pip install {self.needs}"
        return None


def cli(name, pipeline, source="{input}", options=FOLDER, **details):
    words = ["run", pipeline_file(pipeline), *filter(None, [source]), *flags(options)]
    return Program(name, [*HTML2RDF, *words, "-o", "{output}"], **details)


def pipeline_file(name):
    return name if name == "{used}" else f"{{folder}}/{name}.yaml"


def flags(options):
    words = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    return [word.removesuffix("=True") for word in words]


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
    command = [*INTO_OUTPUT, *HTML2RDF, *words, "{input}", *flags(options)]
    details |= {"suffix": "yaml", "read": values.lines, "streams": False}
    keywords = options | dict(zip(["pipeline"], words[1:], strict=False))
    check = {"uses": name, "same_as": gives.name, "suffix": gives.suffix, "read": gives.read}
    return [
        gives,
        Program(name, command, **details),
        api(f"{name}, from Python", words[0], options=keywords, same_as=name, **details),
        cli(f"{name}, its pipeline", "{used}", only_checks=True, **check),
    ]


def printing(name, command, *files, **details):
    """A command that prints a text, and the call that must give the same text."""
    details |= {"suffix": "txt", "read": values.lines, "streams": False, "most_runs": 1}
    keywords = dict(zip(["other"], files[1:], strict=False))
    return [
        Program(name, [*INTO_OUTPUT, *HTML2RDF, command, *files], **details),
        api(f"{name}, from Python", command, files[0], keywords, same_as=name, **details),
    ]


def with_state(job, pipeline, plain, source="{input}", options=FOLDER, **details):
    details |= {"options": options | {"state": "{kept}"}, "same_as": plain}
    return [
        *both_ways(f"{job}: first run with a state", pipeline, source, **details),
        *both_ways(f"{job}: rerun", pipeline, source, reruns=True, **details),
    ]


def nights():
    """The nights of a shop that do more than find a few changed pages."""
    state, night = FOLDER | {"state": "{kept}"}, {"reruns": True, "most_runs": 1, "suffix": "ttl"}
    changes = state | {"changes": "{output}.rdfp"}
    dry_run = both_ways("shop: dry run", "shop", options=state | {"dry_run": True}, **night)
    night["same_as"] = SHOP
    return [
        *both_ways("shop: rerun, all changed", "shop", options=state, changes_every=1, **night),
        *both_ways("shop: changes", "shop", options=changes, **night),
        *(replace(program, same_as=None) for program in dry_run),
    ]


def into_store(name, pipeline):
    """A run that writes only to an empty store, whose content then counts as the output."""
    details = {"suffix": "nq", "same_as": SHOP, "needs": "oxigraph", "most_runs": 1}
    options, file = FOLDER | {"store": "{store}"}, pipeline_file(pipeline)
    return [
        Program(name, [*HTML2RDF, "run", file, "{input}", *flags(options)], **details),
        api(f"{name}, from Python", "store", options={"pipeline": file, **options}, **details),
    ]


def peer(name, library, job, same_as, **details):
    details |= {"needs": library, "same_as": same_as, "ours": False}
    return script(name, f"with_{library}", job, **details)


def jsoup(name, job, same_as, **details):
    java = ["java", "-XX:+UseParallelGC", "-cp", f"{{classes}}:{JSOUP_JAR}", "TunedJsoup"]
    command = [*java, job, "{input}", "{output}"]
    return Program(name, command, same_as=same_as, needs="jsoup", ours=False, **details)


def actions_and_peers(job):
    ours = f"{job}: actions"
    return [
        cli(ours, job),
        jsoup(f"{job}: jsoup", job, ours),
        peer(f"{job}: lxml + rdflib", "lxml", job, ours, only_checks=job != "listing"),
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
SHOP, CARDS, CRAWL = "shop: Turtle", "shop data: cards", "site: crawl"
SHOP_FEATURES = {"single across pages": "single", "where": "where", "visible text": "visible"}
DATA_FEATURES = {"each embedded item": "embedded", "framework data": "framework"}
TURTLE = {"suffix": "ttl"}
WEB = {"rate": 0, "max_pages": 1_000_000}
TABLES = {"uses": GRAPH, "needs": "duckdb", "read": None, "streams": False, "most_runs": 1}

PROGRAMS = [
    *actions_and_peers("listing"),
    cli("listing: rules", "rules", same_as=LISTING),
    cli("listing: XPath", "xpath", same_as=LISTING),
    frostwork("listing", LISTING),
    api("listing: actions, from Python", "listing", same_as=LISTING, most_runs=1),
    cli("listing: WARC", "listing", "{input}.warc.gz", {}, same_as=LISTING),
    cli(RECORDS, "rules", **JSON),
    api("listing: Pipeline.records", "records", same_as=RECORDS, streams=False, **JSON),
    peer("listing: parsel", "parsel", "records", RECORDS, only_checks=True, **JSON),
    *actions_and_peers("table"),
    cli("table: typed values", "typed"),
    peer("table: typed by lxml", "lxml", "typed", "table: typed values", only_checks=True),
    cli("table: CSV", "columns", **CSV),
    peer("table: pandas", "pandas", "table", "table: CSV", **CSV),
    *actions_and_peers("articles"),
    frostwork("articles", "articles: actions"),
    cli("articles: patterns", "patterns"),
    jsoup("articles: patterns by jsoup", "patterns", "articles: patterns", only_checks=True),
    *query_and_parsel("links"),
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
    *printing("list: suggest", "suggest", "{input}"),
    *both_ways(SHOP, "shop", **TURTLE),
    cli("shop: from attributes", "shop-attributes", same_as=SHOP, only_checks=True),
    *(
        cli(f"shop: {name}", "shop", suffix=s, same_as=SHOP, most_runs=1)
        for name, s in FORMATS.items()
    ),
    *(
        program
        for name, file in SHOP_FEATURES.items()
        for program in both_ways(f"shop: {name}", f"shop-{file}", same_as=SHOP, **TURTLE)
    ),
    *with_state("shop", "shop", SHOP, **TURTLE),
    *nights(),
    *into_store("shop: store", "shop"),
    cli(CARDS, "data-cards"),
    *(
        program
        for name, file in DATA_FEATURES.items()
        for program in both_ways(f"shop data: {name}", f"data-{file}", same_as=CARDS)
    ),
    cli("events: plain", "events"),
    *both_ways("events: range and timezone", "event-ranges", same_as="events: plain"),
    cli("graph: Turtle", "shop", most_runs=1, **TURTLE),
    cli(GRAPH, "shop", same_as="graph: Turtle", most_runs=1),
    api(
        "graph: Pipeline.graph", "graph", same_as=GRAPH, streams=False, in_memory=True, most_runs=1
    ),
    *printing("graph: describe", "describe", "{used}", uses=GRAPH, needs="duckdb"),
    *printing(
        "graph: diff", "diff", "{used}", "{outputs[graph: Turtle]}", uses=GRAPH, needs="duckdb"
    ),
    Program("graph: tables", [*HTML2RDF, "tables", "{used}", "-o", "{kept}"], **TABLES),
    api("graph: tables, from Python", "tables", "{used}", {"folder": "{kept}"}, **TABLES),
    cli("site: files", "shop", options={"base": "{url}"}),
    *both_ways(CRAWL, "crawl", "{url}0.html", WEB, same_as="site: files", needs="aiohttp"),
    *with_state("site", "crawl", CRAWL, "{url}0.html", WEB, needs="aiohttp", most_runs=1),
    *both_ways("api: JSON files", "api"),
    *both_ways(
        "api: paging",
        "api-paging",
        "{url}api?page=0",
        WEB,
        same_as="api: JSON files",
        needs="aiohttp",
    ),
    cli("start-up: one page", "rules", suffix="ttl"),
    peer("start-up: lxml + rdflib", "lxml", "listing", "start-up: one page"),
]
