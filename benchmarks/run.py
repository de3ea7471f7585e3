"""Time html2rdf beside its peers on generated pages, and check that they give the same values.

Exits 1 if a program fails or values differ. A missed target is shown in the table.
"""

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import report
from inputs import INPUTS
from programs import HERE, JSOUP_JAR, PROGRAMS
from targets import TARGETS, growths, verdicts
from timing import BenchmarkError, Heat


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", metavar="WORD", nargs="+", help="programs with a word in their name, and peers")
    add("--scale", metavar="X", type=float, default=1, help="multiply the size of every input")
    add("--runs", metavar="N", type=int, default=3, help="most runs of a program (default: 3)")
    add("--seed", metavar="N", type=int, default=1, help="another seed gives other pages")
    add("--save", action="store_true", help="put the figures in results.json and the docs")
    arguments = parser.parse_args()
    if arguments.runs < 1 or arguments.scale <= 0:
        parser.error("--runs and --scale must be above 0")
    for word in arguments.only or ():
        if not chosen(word):
            parser.error(f"--only {word} matches none of: {'; '.join(p.name for p in PROGRAMS)}")
    if not find_spec("pyoxigraph"):
        parser.error("this needs pyoxigraph: pip install pyoxigraph")
    return arguments


def chosen(*words):
    """The programs that match, with those that they are timed or checked against."""
    names = {p.name for p in PROGRAMS for word in words if word.lower() in p.name.lower()}
    names |= {p.name for p in PROGRAMS if p.same_as in names and not p.ours}
    names |= {p.name for p in PROGRAMS if p.uses in names and p.only_checks}
    names |= {target.other for target in TARGETS if target.ours in names}
    for program in reversed(PROGRAMS):
        if program.name in names:
            names |= {program.same_as, program.uses}
    return [program for program in PROGRAMS if program.name in names]


def installed(programs):
    for program in programs:
        if remedy := program.how_to_install():
            print(f"Skipping {program.name}; to run it: {remedy}", file=sys.stderr)
        else:
            yield program


def compile_programs(classes, with_java):
    # An ordinary install has byte code. An editable one may never be allowed to write it.
    for folder in (Path(find_spec("html2rdf").origin).parent, HERE / "contenders"):
        compileall.compile_dir(folder, quiet=2)
    if with_java:
        javac = ["javac", "-encoding", "UTF-8", "-cp", JSOUP_JAR, "-d", classes]
        subprocess.run([*javac, HERE / "contenders/TunedJsoup.java"], check=True)


def heats(name, programs, scale):
    """One page or row, which shows our start-up; the small size; and ten times that."""
    if not INPUTS[name].grows:
        return [(INPUTS[name].count, programs)]
    small = max(1, round(INPUTS[name].count * scale))
    return [
        (1, [program for program in programs if program.ours and not program.only_checks]),
        (small, programs),
        (small * 10, [program for program in programs if not program.only_checks]),
    ]


def measure_all(programs, classes, arguments):
    """Each timed program's figures, smallest input first."""
    measured = {}
    for name, source in INPUTS.items():
        sharing = [program for program in programs if program.input == name]
        for count, entrants in heats(name, sharing, arguments.scale):
            if not entrants:
                continue
            print(f"{name}: {count:,} {source.unit}", file=sys.stderr)
            with tempfile.TemporaryDirectory() as folder:
                heat = Heat(entrants, Path(folder), classes)
                runs = arguments.runs if count > 1 or not source.grows else 1
                for program, figures in heat.measure(count, arguments.seed, runs).items():
                    measured.setdefault(program, []).append(figures)
                heat.compare_values()
    return measured


def results_of(measured, seed, scale):
    return report.machine(with_java=any("jsoup" in name for name in measured)) | {
        "seed": seed,
        "scale": scale,
        "targets": list(verdicts(measured)),
        "growth": list(growths(measured)),
        "programs": measured,
    }


def saved_figures(root, seed, scale):
    """The saved figures of the programs that still exist, to which a partial run adds its own."""
    saved = json.loads((root / "benchmarks/results.json").read_text())
    names = {program.name for program in PROGRAMS}
    figures = {name: sizes for name, sizes in saved["programs"].items() if name in names}
    now = results_of(figures, seed, scale)
    for condition in ("hardware", "software", "seed", "scale"):
        if saved[condition] != now[condition]:
            raise BenchmarkError(
                f"results.json was measured with {condition} {saved[condition]}, and this run has "
                f"{now[condition]}; one table cannot hold both, so use --save without --only"
            )
    return figures


def main():
    arguments = parse_arguments()
    programs = list(installed(chosen(*arguments.only or [""])))
    is_merged = arguments.save and arguments.only
    earlier = saved_figures(HERE.parent, arguments.seed, arguments.scale) if is_merged else {}
    with_java = any(program.needs == "jsoup" for program in programs)
    with tempfile.TemporaryDirectory() as classes:
        compile_programs(classes, with_java)
        measured = measure_all(programs, classes, arguments)
    print(report.figures(results_of(measured, arguments.seed, arguments.scale)))
    if arguments.save:
        report.save(results_of(earlier | measured, arguments.seed, arguments.scale), HERE.parent)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
