"""An output file is replaced only by a complete run."""

import gzip
import os
import subprocess
from pathlib import Path

import pytest
from runs import corpus, posix, with_room_for, write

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
