"""The targets, and whether the measurements hold them."""

from dataclasses import dataclass

from inputs import INPUTS
from programs import (
    CARDS,
    CATALOGUE,
    CRAWL,
    DATA_FEATURES,
    DETAILS,
    FORMATS,
    KNOWN_AS,
    LISTING,
    PROGRAMS,
    SHOP,
    SHOP_FEATURES,
    SYNTAXES,
)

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
    Target("table: actions", "speed", 9, "table: jsoup"),
    Target("articles: actions", "speed", 2.5, "articles: jsoup"),
    Target(LISTING, "speed", 1.25, "listing: frostwork"),
    Target("articles: actions", "speed", 0.95, "articles: frostwork"),
    Target(DETAILS, "speed", 0.5, "details: frostwork"),
    Target(DETAILS, "speed", 0.8, "details: parsing alone"),
    Target(LISTING, "speed", 15, "listing: lxml + rdflib"),
    Target("listing: XPath", "speed", 15, "listing: lxml + rdflib"),
    Target("manual: sections", "speed", 6, "manual: lxml + rdflib"),
    Target("feed: CSV", "speed", 2, "feed: lxml + csv"),
    Target("table: CSV", "speed", 2.5, "table: pandas"),
    *(Target(f"products: {s}", "speed", 2, f"products: {s} by extruct") for s in SYNTAXES),
    Target("rdfa: RDFa", "speed", 2, "rdfa: RDFa by extruct"),
    Target("articles: query_all links", "speed", 2, "articles: parsel links"),
    # As fast as actions, to within what two runs of one program differ by.
    Target("listing: rules", "time", 1.05, LISTING),
    Target("table: typed values", "time", 2, "table: actions"),
    *(Target(f"shop: {name}", "time", 2, SHOP) for name in FORMATS),
    *(Target(f"shop: {name}", "time", 1.5, SHOP) for name in SHOP_FEATURES),
    *(Target(f"shop data: {name}", "time", None, CARDS) for name in DATA_FEATURES),
    Target("events: range and timezone", "time", None, "events: plain"),
    Target("listing: records", "time", 1.5, "listing: rules"),
    Target("listing: Pipeline.records", "time", None, "listing: rules"),
    Target("listing: WARC", "time", 1.5, LISTING),
    *(Target(f"graph: {name}", "seconds", None) for name in ("describe", "diff", "tables")),
    Target("details: first run with a state", "time", 1.5, DETAILS),
    Target("shop: first run with a state", "time", 1.5, SHOP),
    Target("details: rerun", "speed", 9, DETAILS),
    Target("shop: rerun", "speed", 2, SHOP),
    *(Target(f"shop: {name}", "time", 1.5, "shop: rerun") for name in ("changes", "dry run")),
    *(Target(f"shop: {name}", "time", None, SHOP) for name in ("rerun, all changed", "store")),
    *(Target(f"catalogue: {key}", "time", 1.5, CATALOGUE) for key in ("unit", "lookup file")),
    Target("catalogue: lists", "time", 2, CATALOGUE),
    Target(KNOWN_AS, "time", 1.5, "reference: plain"),
    Target(KNOWN_AS, "megabytes", 300),
    Target(CRAWL, "time", None, "site: files"),
    Target("site: rerun", "speed", 1, CRAWL),
    Target("api: paging", "time", None, "api: JSON files"),
    Target("list: suggest", "seconds", None),
    Target("examples: suggest", "seconds", None),
    Target("redesign: repair", "seconds", None),
    Target("start-up: one page", "seconds", 0.25),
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
