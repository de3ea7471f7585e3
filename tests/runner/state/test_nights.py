"""Many nights of random edits, failures and kills. Every copy of the dataset stays right."""

import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pyoxigraph
import pytest
from runs import posix, write
from stores import quads_in

import html2rdf

BASE = "https://mill.example/"
RULES = """properties:
  schema:name: h1
  schema:offers: {each: li, properties: {schema:price: {as: integer}}}
  schema:brand: {each: i, iri: "urn:brand", properties: {schema:name: {text: own}}}
"""
VARIANTS = [
    "",
    "graph: urn:all\n",
    "subjects: blank\n",
    'graph: "{page}#g"\nroot_class: owl:Thing\n',
]
LINKING = """known_as: {maker: u}
resources:
  - {iri: "{page}#news", properties: {schema:mentions: {select: i, lookup: maker, unmatched: skip}}}
"""
FAILURES = [b"", b"\0" * 99, b"<p>Back soon"]
KILL_POINTS = [
    "ResultStore.add",
    "ResultStore.retire",
    "ResultStore.delete_retired",
    "GraphRecords.commit",
    "StoreClient.send",
    "StoreClient.delete",
    "Reporter.finish",
    "open_output",
    "ResultStore.commit",
]
KILLED_RUN = """
import os, signal, sys, threading
from html2rdf.cli import main

point, left = sys.argv[1], int(sys.argv[2])

def watch(frame, event, _):
    global left
    if event == "return" and frame.f_code.co_qualname == point and (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)

import html2rdf.cli.run, html2rdf.runner.sinks.store
threading.setprofile(watch)
sys.setprofile(watch)
sys.exit(main(sys.argv[3:]))
"""


def markup(rng):
    """From few choices, so that pages share quads and often change back."""
    offers = "".join(f"<li>{rng.choice(['1', '2', 'ask'])}" for _ in range(rng.randint(1, 2)))
    maker = f"<u>{rng.choice('xyz')}</u>" * (rng.random() < 0.3)
    names = f"<h1>{rng.choice('ab')}</h1><i>{rng.choice('xyz')}</i>{maker}"
    return f"{names}<ul><li>3{offers}</ul>".encode()


def canonical(quads):
    dataset = pyoxigraph.Dataset(quads)
    dataset.canonicalize(pyoxigraph.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


def lay_out(folder, pages):
    """Files that are as they should be are left alone."""
    for path in Path(folder).glob("*"):
        if path.name not in pages:
            path.unlink()
    for name, content in pages.items():
        if not Path(folder, name).exists() or Path(folder, name).read_bytes() != content:
            write(f"{folder}/{name}", content)


def survives_a_kill(rng, store, changes, force):
    """Whether the run became the last good one."""
    point = rng.choice(KILL_POINTS)
    times = {"open_output": rng.randint(3, 4), "GraphRecords.commit": rng.randint(1, 2)}.get(
        point, 1
    )
    command = [sys.executable, "-c", KILLED_RUN, point, str(times), "run", "p.yaml", "in"]
    command += ["--base", BASE, "--state", "state", "--store", store, "--changes", changes]
    command += ["--max-loss", "100"]
    done = subprocess.run(
        [*command, "-o", "o.nq", *["--force"] * force], capture_output=True, timeout=60
    )
    assert done.returncode in (0, 1, -signal.SIGKILL) and b"Traceback" not in done.stderr
    return done.returncode >= 0 or point == "ResultStore.commit"


def test_every_kill_point_is_a_function_of_the_runner():
    source = "".join(p.read_text() for p in Path(html2rdf.__file__).parent.glob("runner/**/*.py"))
    for point in KILL_POINTS:
        owner, _, name = point.rpartition(".")
        assert f"def {name}(" in source and (not owner or f"class {owner}" in source), point


@posix
@pytest.mark.parametrize("seed", range(6))
def test_the_file_the_store_and_the_changes_agree_with_a_plain_run(pipeline, store, seed):
    rng, changes = random.Random(seed), ["c.rdfp", "c.ru"][seed % 2]
    site = {f"{number}.html": markup(rng) for number in range(10)}
    variant, last_good = VARIANTS[seed % len(VARIANTS)], {}
    patched, updated = set(), pyoxigraph.Store()
    for night in range(16):
        for _ in range(rng.randint(0, 4)):
            name = f"{rng.randrange(14)}.html"
            site[name] = markup(rng)
            if len(site) > 9 and rng.random() < 0.35:
                del site[name]
        down = rng.sample(
            sorted(site.keys() & last_good.keys()), rng.randint(0, 2) * bool(last_good)
        )
        is_kill_night = night % 3 == 1
        if night % 6 == 5:
            variant, down = rng.choice(VARIANTS), []
        if links := seed >= len(VARIANTS):
            # A kept page keeps its old links, as no plain run does; and few targets often drift.
            variant, down = LINKING, []
        write("p.yaml", variant + RULES)
        pipeline = html2rdf.load("p.yaml")
        options = {"base": BASE, "state": "state", "store": store, "changes": changes}
        options["max_loss"] = 100  # Ten small pages vary a lot from night to night.
        if night % 7 == 6:
            lay_out("in", site | dict.fromkeys(list(site)[2:], rng.choice(FAILURES)))
            with pytest.raises(html2rdf.RunError):
                pipeline.run("in", "o.nq", **options)
            continue
        lay_out("in", site | {name: rng.choice(FAILURES) for name in down})
        if not is_kill_night:
            assert pipeline.run("in", "o.nq", force=links, **options).changes["kept"] == len(down)
        elif not survives_a_kill(rng, store, changes, links):
            continue
        assert not list(Path().glob(".*.tmp"))
        last_good = site | {name: last_good[name] for name in down}
        shutil.rmtree("plain", ignore_errors=True)
        lay_out("plain", last_good)
        pipeline.run("plain", "plain.nq", base=BASE)
        assert Path("o.nq").read_bytes() == Path("plain.nq").read_bytes()
        wanted = canonical(pyoxigraph.parse(path="plain.nq"))
        assert canonical(quads_in(store)) == wanted
        if changes.endswith(".ru"):
            updated.update(Path(changes).read_text())
            assert canonical(updated) == wanted
        else:
            rows = Path(changes).read_text().splitlines()
            deleted, added = ({row[2:] for row in rows if row[0] == mark} for mark in "DA")
            assert deleted <= patched and not added & patched
            patched = patched - deleted | added
            assert patched == set(Path("o.nq").read_text().splitlines())
