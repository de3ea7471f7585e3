"""Problems that an earlier report has are only counted."""

import json
from pathlib import Path

import pytest
from runs import write

import html2rdf


@pytest.fixture(autouse=True)
def known(pipeline):
    write("in/a.html", "<b>ask</b>")
    write("in/b.html", b"")
    write("in/c.html", "<b>3</b>")
    assert len(pipeline.run("in", "o.nt", report="known.json").problems) == 2


def run(**options):
    return html2rdf.load("p.yaml").run("in", "o.nt", known_problems="known.json", **options)


def test_they_set_no_status_and_do_not_stop_the_run(cli):
    done = cli("run", "p.yaml", "in", "--known-problems", "known.json", "--fail-fast")
    assert done.returncode == 0 and "no new problems, 2 known" in done.stderr
    assert '"ask"' not in done.stderr


def test_they_stay_known_when_the_rule_moves_to_another_line():
    write("p.yaml", "# The shop\n\n" + Path("p.yaml").read_text())
    assert (run().problems, run(state="state").known_problems) == ([], 2)


@pytest.mark.parametrize(("page", "text"), [("a", "soon"), ("d", "ask")])
def test_another_page_or_text_is_new(page, text):
    write(f"in/{page}.html", f"<b>{text}</b>")
    assert [(one.page, one.raw) for one in run().problems] == [(f"in/{page}.html", text)]


def test_the_new_report_still_knows_them():
    for _ in range(2):
        assert run(report="known.json").known_problems == 2
    saved = json.loads(Path("known.json").read_text())
    assert (saved["problems"], len(saved["known"])) == ([], 2)


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1}', '{"format": 1, "problems": [1]}'])
def test_a_file_that_is_no_report(content):
    write("known.json", content)
    with pytest.raises(html2rdf.UsageError, match="is not a report"):
        run()
