"""The targets, and whether the measurements hold them."""

from dataclasses import dataclass

from inputs import INPUTS
from programs import CATALOGUE, DETAILS, FORMATS, KNOWN_AS, LISTING, PROGRAMS, SYNTAXES

ACTIONS = ("listing", "table", "articles")
MOST_TIME_GROWTH = 12
MOST_MEMORY_GROWTH = 1.25


@dataclass(frozen=True)
class Target:
    ours: str
    measure: str
    """`speed` or `time` relative to the other program, or our own `seconds` or `megabytes`."""
    limit: float | None
    other: str | None = None


TARGETS = [
    Target(LISTING, "speed", 2.5, "listing: jsoup"),
    Target("table: actions", "speed", 8, "table: jsoup"),
    Target("articles: actions", "speed", 2.5, "articles: jsoup"),
    Target(LISTING, "speed", 1.3, "listing: frostwork"),
    Target("articles: actions", "speed", 1, "articles: frostwork"),
    Target(DETAILS, "speed", 0.55, "details: frostwork"),
    Target(DETAILS, "speed", 0.85, "details: parsing alone"),
    *(Target(f"{job}: actions", "speed", 15, f"{job}: lxml + rdflib") for job in ACTIONS),
    *(Target(f"{job}: actions", "time", None, f"{job}: parsing alone") for job in ACTIONS),
    Target("articles: patterns", "speed", 2, "articles: patterns by jsoup"),
    Target("listing: XPath", "speed", 15, "listing: lxml + rdflib"),
    Target("listing: Pipeline.run", "speed", 15, "listing: lxml + rdflib"),
    Target("manual: sections", "speed", 6, "manual: lxml + rdflib"),
    Target("feed: CSV", "speed", 2, "feed: lxml + csv"),
    Target("table: CSV", "speed", 2.5, "table: pandas"),
    *(Target(f"products: {s}", "speed", 2, f"products: {s} by extruct") for s in SYNTAXES),
    Target("rdfa: RDFa", "speed", 2, "rdfa: RDFa by extruct"),
    Target("articles: query_all links", "speed", 2, "articles: parsel links"),
    Target("articles: query_all paragraphs", "speed", 2, "articles: parsel paragraphs"),
    # As fast as actions, to within what two runs of one program differ by.
    Target("listing: rules", "time", 1.05, LISTING),
    Target("table: typed values", "time", 2, "table: actions"),
    *(Target(f"listing: {name}", "time", 2, LISTING) for name in FORMATS),
    Target("listing: records", "time", 1.5, "listing: rules"),
    Target("listing: Pipeline.records", "time", None, "listing: rules"),
    Target("listing: WARC", "time", 1.5, LISTING),
    Target("graph: Pipeline.graph", "time", 1.2, "graph: Graph.add"),
    Target("details: first run with a state", "time", 1.5, DETAILS),
    Target("listing: first run with a state", "time", 1.5, LISTING),
    Target("details: rerun", "speed", 9, DETAILS),
    Target("listing: rerun", "speed", 2, LISTING),
    *(Target(f"{job}: changes", "time", 1.5, f"{job}: rerun") for job in ("details", "listing")),
    *(Target(f"catalogue: {key}", "time", 1.5, CATALOGUE) for key in ("unit", "lookup file")),
    Target("catalogue: lists", "time", 2, CATALOGUE),
    Target(KNOWN_AS, "time", 1.5, "reference: plain"),
    Target(KNOWN_AS, "megabytes", 300),
    *(Target(f"site: {name}", "time", 1.5, "site: URLs") for name in ("sitemap", "cache")),
    Target("examples: suggest", "seconds", None),
    Target("redesign: repair", "seconds", None),
    Target("start-up: one page", "seconds", 0.25),
    Target("site: URLs", "seconds", 4),
    Target(LISTING, "megabytes", 100),
    Target("table: actions", "megabytes", 500),
]


def verdicts(measured):
    """Each target whose programs ran, judged at the largest size."""
    for target in TARGETS:
        if target.ours not in measured or (target.other and target.other not in measured):
            continue
        ours = measured[target.ours][-1]
        verdict = vars(target).copy()
        if target.other:
            theirs = measured[target.other][-1]
            for figure, clock in (("value", "seconds"), ("cpu_value", "cpu_seconds")):
                ratio = ours[clock] / theirs[clock]
                verdict[figure] = 1 / ratio if target.measure == "speed" else ratio
        else:
            verdict["value"] = ours[target.measure]
        if target.limit is None:
            verdict["holds"] = None
        elif target.measure == "speed":
            verdict["holds"] = verdict["value"] >= target.limit
        else:
            verdict["holds"] = verdict["value"] <= target.limit
        yield verdict


def growths(measured):
    """How each of our programs takes ten times the input."""
    for program in PROGRAMS:
        if program.ours and len(measured.get(program.name, ())) == 3:
            least, small, large = measured[program.name]
            time, memory = (large[key] / small[key] for key in ("seconds", "megabytes"))
            flat = program.streams and INPUTS[program.input].unit in ("pages", "feed rows")
            holds = time <= MOST_TIME_GROWTH and (not flat or memory <= MOST_MEMORY_GROWTH)
            work, more_work = (
                size["cpu_seconds"] - least["cpu_seconds"] for size in (small, large)
            )
            net = more_work / work if work > 0 else None
            yield {"ours": program.name, "time": time, "net_cpu": net, "flat": flat, "holds": holds}
