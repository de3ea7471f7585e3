"""The results as Markdown tables, for the terminal and the docs."""

import json
import os
import platform
import re
import subprocess
from importlib.metadata import distributions
from zipfile import ZipFile

from programs import JSOUP_JAR
from targets import MOST_MEMORY_GROWTH, MOST_TIME_GROWTH

import html2rdf

START, END = "<!-- figures: start -->", "<!-- figures: end -->"
LIBRARIES = ("html2rdf", "turbohtml", "lxml", "rdflib", "frostwork", "parsel", "extruct", "pandas")
UNITS = {"speed": "× as fast", "time": "× the time", "seconds": " s", "megabytes": " MB"}
HOLDS = {True: "yes", False: "**no**", None: ""}
SUMMARY = {
    ("listing: actions", "listing: jsoup"): ("Product listings", "Tuned jsoup"),
    ("listing: actions", "listing: frostwork"): ("Product listings", "Tuned frostwork"),
    ("listing: actions", "listing: lxml + rdflib"): ("Product listings", "lxml and rdflib"),
    ("articles: actions", "articles: jsoup"): ("News articles, whole", "Tuned jsoup"),
    ("articles: actions", "articles: frostwork"): ("News articles, whole", "Tuned frostwork"),
    ("details: rules", "details: frostwork"): ("Six fields of heavy pages", "Tuned frostwork"),
    ("table: actions", "table: jsoup"): ("One long table", "Tuned jsoup"),
    ("table: CSV", "table: pandas"): ("One long table, to CSV", "pandas"),
    ("feed: CSV", "feed: lxml + csv"): ("New columns for a feed", "lxml and csv"),
    ("details: rerun", "details: rules"): ("A rerun with 1% changed", "A plain run"),
    ("shop: rerun", "shop: Turtle"): ("A rerun of small pages", "A plain run"),
    ("shop: first run with a state", "shop: Turtle"): ("A first run with a state", "A plain run"),
    ("site: rerun", "site: crawl"): ("A crawl with 1% changed", "A plain crawl"),
    ("reference: known_as", "reference: plain"): ("Linking mentions across pages", "No lookup"),
    ("listing: actions", None): ("Memory for product listings", ""),
    ("start-up: one page", None): ("One page, with start-up", ""),
}
"""The targets that the docs show, each with its job and its peer in plain words."""


def machine(with_java):
    installed = {package.name.lower(): package.version for package in distributions()}
    # An editable install keeps the version that it was made with.
    installed["html2rdf"] = html2rdf.__version__
    software = [f"Python {platform.python_version()}"]
    software += [f"{name} {installed[name]}" for name in LIBRARIES if name in installed]
    if with_java:
        java = subprocess.check_output(["java", "--version"], text=True).split()[:2]
        with ZipFile(JSOUP_JAR) as jar:
            version = re.search(r"Bundle-Version: (\S+)", jar.read("META-INF/MANIFEST.MF").decode())
        software += [" ".join(java), f"jsoup {version[1] if version else 'of unknown version'}"]
    command = "LC_ALL=C lscpu || sysctl -n machdep.cpu.brand_string"
    described = subprocess.run(command, shell=True, capture_output=True, text=True).stdout
    model = re.search(r"Model name:(.*)|\A(.*)\n\Z", described)
    processor = model[model.lastindex].strip() if model else platform.processor()
    hardware = f"{os.cpu_count()} cores of {processor} ({platform.machine()}), {platform.system()}"
    return {"hardware": hardware, "software": software}


def table(*rows):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def result_of(verdict):
    measure = verdict["measure"]
    return f"{verdict['value']:.{0 if measure == 'megabytes' else 2}f}{UNITS[measure]}"


def limit_of(verdict):
    limit = verdict["limit"]
    return f"{'≥' if verdict['measure'] == 'speed' else '≤'} {limit}" if limit else ""


def summary_rows(results):
    yield "Job", "Input", "Against", "Result", "Target"
    verdicts = {(verdict["ours"], verdict["other"]): verdict for verdict in results["targets"]}
    for (ours, other), (job, against) in SUMMARY.items():
        if verdict := verdicts.get((ours, other)):
            target = limit_of(verdict) + ("" if verdict["holds"] else ", **missed**")
            yield job, results["programs"][ours][-1]["input"], against, result_of(verdict), target


def target_rows(results):
    yield "html2rdf", "Against", "Result", "By CPU time", "Target", "Holds"
    for verdict in results["targets"]:
        yield (
            verdict["ours"],
            (verdict["other"] or "").partition(": ")[2],
            result_of(verdict),
            f"{verdict['cpu_value']:.2f}×" if verdict["other"] else "",
            limit_of(verdict),
            HOLDS[verdict["holds"]],
        )


def program_rows(results):
    yield "Program", "Large input", "Seconds", "MB", "Time grows", "Net of start-up", "Holds"
    growths = {growth["ours"]: growth for growth in results["growth"]}
    for name, sizes in results["programs"].items():
        growth = growths.get(name)
        yield (
            name,
            sizes[-1]["input"],
            " → ".join(f"{size['seconds']:.2f}" for size in sizes[-2:]),
            " → ".join(f"{size['megabytes']:.0f}" for size in sizes[-2:])
            + (" †" if growth and not growth["flat"] else ""),
            f"{growth['time']:.1f}×" if growth else "",
            f"{growth['net_cpu']:.1f}×" if growth and growth["net_cpu"] else "",
            HOLDS[growth and growth["holds"]],
        )


def conditions(results):
    return (
        f"Measured on {results['hardware']}, with {', '.join(results['software'])}. "
        f"Seed {results['seed']}, scale {results['scale']:g}."
    )


def summary(results):
    judged = [row["holds"] for row in results["targets"] if row["holds"] is not None]
    grown = [row["holds"] for row in results["growth"]]
    count = (
        f"In all, {sum(judged)} of {len(judged)} targets hold, and {sum(grown)} of {len(grown)} "
        "programs stay within the limits on growth."
    )
    return "\n\n".join([table(*summary_rows(results)), count, conditions(results)])


def figures(results):
    return "\n\n".join(
        [
            conditions(results),
            table(*target_rows(results)),
            f"From the small input to ten times its size, time may grow {MOST_TIME_GROWTH} times "
            f"and memory {MOST_MEMORY_GROWTH} times.\n"
            '"Net of start-up" is the growth in CPU time, less that of the smallest input.\n'
            "† Holds one growing page or the whole result, so only its time is judged.",
            table(*program_rows(results)),
        ]
    )


def save(results, root):
    page = root / "docs/performance.md"
    before, _, rest = page.read_text("utf-8").partition(START)
    after = rest.partition(END)[2]
    page.write_text(f"{before}{START}\n{summary(results)}\n{END}{after}", "utf-8")
    (root / "benchmarks/results.json").write_text(json.dumps(results, indent=1) + "\n")
