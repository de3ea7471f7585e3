"""Files, folders, globs and standard input as the inputs of a run."""

import gzip
import os

import pytest
from runs import BASE, posix, subjects, write

pytestmark = pytest.mark.usefixtures("pipeline")


def test_a_folder_at_any_depth_and_in_any_case(cli):
    for name in ("in/b.HTM", "in/sub dir/50%#é.html", "in/notes.txt", "in/._b.html"):
        write(name)
    write("in/a.xhtml", "<p><b>1</b><i/></p>")
    write("in/c.html.gz", gzip.compress(b"<b>1</b>"))
    os.symlink("..", "in/sub dir/loop")
    done = cli("run", "p.yaml", "in", "--base", "http://e.example/x", "--format", "nt")
    names = ["a.xhtml", "b.HTM", "c.html.gz", "sub%20dir/50%25%23é.html"]
    assert subjects(done.stdout) == [f"http://e.example/x/{name}" for name in names]
    assert '"sub dir/50%#é.html"' in done.stdout
    assert done.returncode == 0
    assert "html2rdf: 4 pages, 8 triples, no problems" in done.stderr


def test_globs_files_and_standard_input(cli):
    write("in/x/a.html")
    write("[b].html")
    done = cli(
        "run", "p.yaml", "in/**/*.html", "[b].html", "-", *BASE, "--format=nt", stdin=b"<b>2"
    )
    assert subjects(done.stdout) == [
        f"http://e.example/{n}" for n in ("x/a.html", "%5Bb%5D.html", "")
    ]
    done = cli("run", "p.yaml", "[b].html", "-", "--format=nt", stdin=gzip.compress(b"<b>2"))
    assert [iri[:8] for iri in subjects(done.stdout)] == ["file:///", "urn:sha2"]


@posix
def test_a_file_name_that_is_not_text(cli):
    write(os.fsdecode(b"in/\xff\n.html"))
    done = cli("run", "p.yaml", "in", *BASE, "--format=nt")
    assert subjects(done.stdout) == ["http://e.example/%FF%0A.html"]
