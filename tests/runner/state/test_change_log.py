"""The log of `--changes FOLDER/` has no gap, whatever happens to a run or to the folder."""

import errno
import os
import random
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from runs import posix, with_room_for, write

import html2rdf
from html2rdf import RunError, UsageError

BASE = "https://mill.example/"
COMMAND = ["run", "p.yaml", "in", "--base", BASE, "--state", "state", "-o", "o.nq"]
KILLED_RUN = """
import os, signal, sys
from html2rdf.cli import main

left = int(sys.argv[1])

def deadly(function):
    def call(*arguments):
        global left
        if (left := left - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return function(*arguments)
    return call

os.fsync, os.replace = deadly(os.fsync), deadly(os.replace)
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture(autouse=True)
def prices(pipeline):
    write("p.yaml", "properties: {schema:name: b, schema:price: {select: b, as: integer}}")


def run(price=None, *, state="state", **options):
    if price is not None:
        write("in/a.html", f"<b>{price}</b>")
        write("in/b.html", "<b>0</b>")
    return html2rdf.load("p.yaml").run("in", "o.nq", base=BASE, state=state, **options)


def names(folder="log"):
    return sorted(name for name in os.listdir(folder) if name != ".html2rdf-log")


def contents(folder="log"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def output():
    return set(Path("o.nq").read_text().splitlines())


class Replica:
    """A consumer of the log. It checks the chain of ids, and deletes each file that it applies."""

    def __init__(self):
        self.quads, self._last_id, self._last_name = set(), None, ""

    def catch_up(self, folder="log"):
        for path in sorted(Path(folder).glob("[!.]*")):
            assert path.name > self._last_name
            rows = path.read_text().splitlines()
            if path.suffix == ".nq":
                self.quads, self._last_id = set(rows), "any"
            else:
                headers = dict(row.split()[1:3] for row in rows if row.startswith("H "))
                assert self._last_id in (headers.get("prev"), "any") and rows[-1] == "TC ."
                deleted, added = ({row[2:] for row in rows if row[0] == mark} for mark in "DA")
                assert deleted | added and deleted <= self.quads and not added & self.quads
                self.quads, self._last_id = self.quads - deleted | added, headers["id"]
            self._last_name = path.name
            path.unlink()
        return self.quads


def test_each_run_that_changes_something_adds_a_patch_with_or_without_the_option():
    assert not run(1, changes="log/").warnings
    run(1, changes="log/")
    run(22)
    run(22, changes="c.rdfp")
    run(333, changes="c.ru")
    run(4444, changes=Path("log"))
    assert names() == [f"000000000{number}.rdfp" for number in (1, 2, 3, 4)]
    assert Replica().catch_up() == output()


def test_a_log_that_starts_late_begins_with_the_dataset():
    run(1)
    before = output()
    [warning] = run(22, changes="log/").warnings
    assert (names(), "0000000001.nq" in warning) == (["0000000001.nq", "0000000002.rdfp"], True)
    assert set(Path("log/0000000001.nq").read_text().splitlines()) == before
    assert "H prev" not in Path("log/0000000002.rdfp").read_text()
    run(333)
    assert Replica().catch_up() == output()


def test_the_folder_is_found_from_another_working_folder(monkeypatch):
    run(1, changes="log/")
    write("elsewhere/in/a.html", "<b>22</b>")
    shutil.copy("p.yaml", "elsewhere")
    monkeypatch.chdir("elsewhere")
    run(22, state="../state")
    assert Replica().catch_up("../log") == output()


def test_a_copy_of_the_whole_project_has_its_own_log():
    run(1, changes="log/")
    for name in ("state", "log"):
        shutil.copytree(name, f"copy/{name}")
    run(22, state="copy/state")
    assert (len(names()), len(names("copy/log"))) == (1, 2)


def test_a_missing_folder_stops_the_run_until_its_new_place_is_given():
    run(1, changes="log/")
    before = output()
    os.rename("log", "moved")
    for is_dry in (True, False):
        with pytest.raises(UsageError, match=r"log: .* missing; .* --changes FOLDER/"):
            run(22, dry_run=is_dry)
    assert (output(), Path("log").exists()) == (before, False)
    run(changes="moved/")
    run(333)
    assert [name[-6:] for name in names("moved")] == ["1.rdfp", "2.rdfp", "3.rdfp"]
    assert Replica().catch_up("moved") == output()


def test_a_folder_that_was_lost_starts_again_with_the_dataset():
    run(1, changes="log/")
    shutil.rmtree("log")
    run(22, changes="log/")
    assert names() == ["0000000002.nq", "0000000003.rdfp"]
    assert Replica().catch_up() == output()


def test_a_log_can_be_stopped_and_started_again():
    run(1, changes="log/")
    run(22, stop_log=True)
    run(333)
    assert names() == ["0000000001.rdfp"]
    run(4444, changes="log/")
    assert Replica().catch_up() == output()
    shutil.rmtree("log")
    run(stop_log=True)
    run(1)
    assert not Path("log").exists()


def test_a_folder_belongs_to_one_state_even_when_its_patches_are_deleted():
    run(1, changes="log/")
    shutil.copytree("state", "backup")
    run(22)
    Replica().catch_up()
    before = contents()
    for other in ("other", "backup"):
        with pytest.raises(UsageError, match="log of another state"):
            run(333, state=other, changes="log/")
    assert contents() == before


@pytest.mark.parametrize("name", ["0000000001.rdfp", "2026-05-01.rdfp"])
def test_a_folder_with_other_patches_is_refused(name):
    write(f"log/{name}", "theirs")
    with pytest.raises(UsageError, match=f"holds {name}"):
        run(1, changes="log/")
    assert contents() == {name: b"theirs"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"changes": "in/a.html/log/"}, "cannot be the folder"),
        ({"changes": "\0/"}, "cannot be written"),
        ({"changes": "log/", "stop_log": True}, "leave it out"),
        ({"state": None, "stop_log": True}, "needs --state"),
    ],
)
def test_a_wrong_call(options, message):
    with pytest.raises(UsageError, match=message):
        run(1, **options)


def test_a_dry_run_changes_no_folder():
    run(1, changes="log/")
    write("log/.0000000002.rdfp.0123456789abcdef.staged", "from a killed run")
    before = contents()
    run(22, dry_run=True)
    run(333, dry_run=True, changes="new/")
    assert (contents(), Path("new").exists()) == (before, False)


def test_a_failed_run_adds_nothing():
    run(1, changes="log/")
    before = contents()
    with pytest.raises(RunError):
        run("ask", fail_fast=True)
    assert contents() == before


@posix
def test_a_patch_is_not_seen_if_the_state_cannot_be_saved(cli):
    run(1, changes="log/")
    for number in range(100):
        write(f"in/{number}.html", f"<b>{number}</b>")
    done = cli(*COMMAND, **with_room_for(os.path.getsize("state/triples.sqlite")))
    assert (done.returncode, len(list(Path("log").glob("*.rdfp")))) == (3, 1)
    run()
    assert (len(names()), Replica().catch_up()) == (2, output())


@pytest.mark.parametrize("function", ["fsync", "replace"])
def test_a_disk_that_is_full_at_any_step_leaves_no_gap(monkeypatch, function):
    replica, real = Replica(), getattr(os, function)
    run(0, changes="log/")
    for step in count(1):
        calls = count(1)

        def failing(*arguments, calls=calls, step=step):
            if next(calls) == step:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        with monkeypatch.context() as patched, suppress(RunError):
            patched.setattr(os, function, failing)
            run("1" * step)
        replica.catch_up()
        run("2" * (step + 1))
        assert (replica.catch_up(), names()) == (output(), [])
        if next(calls) <= step:
            break
    assert step > 3


@posix
@pytest.mark.parametrize("seed", range(2))
def test_a_kill_at_any_step_leaves_no_gap(seed):
    rng, replica = random.Random(seed), Replica()
    run(0, changes="log/")
    # A run syncs or renames 13 times, and more often if it must complete a killed run first.
    for night, step in enumerate(rng.sample(range(1, 16), 15), 2):
        write(f"in/{rng.choice('abcd')}.html", f"<b>{'1' * night}</b>")
        flag = rng.choice([[], ["--changes", "log/"]])
        done = subprocess.run(
            [sys.executable, "-c", KILLED_RUN, str(step), *COMMAND, *flag], capture_output=True
        )
        assert done.returncode in (0, -signal.SIGKILL), done.stderr
        replica.catch_up()
        if rng.random() < 0.6:
            run()
            assert (replica.catch_up(), names()) == (output(), [])
    run()
    assert replica.catch_up() == output()
