"""An output file is replaced only by a complete run."""

import errno
import gzip
import os
import subprocess
from pathlib import Path

import pytest
from runs import corpus, posix, with_room_for, write

from html2rdf import RunError

pytestmark = pytest.mark.usefixtures("pipeline")


def test_every_page_failing_leaves_the_old_output(cli, old_output):
    write("a.html", bytes(20))
    done = cli("run", "p.yaml", "a.html", "-o", old_output)
    assert done.returncode == 3
    assert "every page failed" in done.stderr


def test_fail_fast_leaves_the_old_output(cli, old_output):
    write("a.html", "<b>no</b>")
    assert cli("run", "p.yaml", "a.html", "-o", old_output, "--fail-fast").returncode == 3


@posix
def test_a_full_disk_leaves_the_old_output(cli, old_output):
    corpus()
    done = cli("run", "p.yaml", "many", "-o", old_output, **with_room_for(999))
    assert done.returncode == 3
    assert "cannot write out/o.nt" in done.stderr
    with open("/dev/full", "wb") as full:
        done = cli(
            "run", "p.yaml", "many", capture_output=False, stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 3
    assert "No space left" in done.stderr


@posix
def test_output_keeps_its_mode_and_its_link_and_can_be_compressed(pipeline):
    write("a.html")
    write("real", "old")
    os.chmod("real", 0o600)
    os.symlink("real", "o.nt.gz")
    pipeline.run("a.html", "o.nt.gz")
    assert gzip.decompress(Path("real").read_bytes()).count(b"\n") == 2
    assert os.stat("real").st_mode & 0o777 == 0o600


@posix
@pytest.mark.parametrize("name", ["o.nt", "o.nt.gz"])
def test_a_file_is_synced_whole_before_it_replaces_the_old_one(pipeline, monkeypatch, name):
    write("a.html")
    write(name, "old")
    synced = []

    def record(descriptor):
        path = Path(os.readlink(f"/proc/self/fd/{descriptor}"))
        synced.append((path if path.is_dir() else path.read_bytes(), Path(name).read_bytes()))

    monkeypatch.setattr(os, "fsync", record)
    pipeline.run("a.html", name)
    new = Path(name).read_bytes()
    assert synced == [(new, b"old"), (Path.cwd(), new)]


def test_a_failed_sync_leaves_the_old_output(pipeline, monkeypatch, old_output):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write("a.html")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(RunError, match=r"cannot write out/o\.nt: No space"):
        pipeline.run("a.html", old_output)


def test_a_file_system_that_cannot_sync_is_still_written_to(pipeline, monkeypatch):
    def refuse(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    write("a.html")
    monkeypatch.setattr(os, "fsync", refuse)
    pipeline.run("a.html", "o.nt")
    assert '"1"' in Path("o.nt").read_text()
