"""Comparing a run with the report of an earlier one."""

import json
from pathlib import Path

import pytest
from runs import write

import html2rdf
from html2rdf.report import Matches
from html2rdf.runner.checks.drift import read_baseline

pytestmark = pytest.mark.usefixtures("pipeline")


class TestDrift:
    def run(self, cli, with_value, without, *more):
        Path("p.yaml").write_text(
            "properties: {schema:a: {each: li, properties: {schema:n: {select: b, default: 0}}}}"
        )
        write("a.html", "<li><b>1</b>" * with_value + "<li>" * without)
        return cli("run", "p.yaml", "a.html", *more)

    def test_a_sharp_drop_keeps_the_output_and_the_baseline(self, cli, old_output):
        self.run(cli, 20, 1, "--report", "r.json")
        baseline = Path("r.json").read_text()
        done = self.run(cli, 2, 19, "--baseline", "r.json", "--report", "r.json", "-o", old_output)
        assert done.returncode == 3
        assert "schema:n (b) matched 2 of 21 times, down from 20 of 21" in done.stderr
        assert Path("r.json").read_text() == baseline

    @pytest.mark.parametrize(("old", "new"), [((20, 0), (16, 4)), ((2, 18), (0, 10))])
    def test_a_small_drop_or_chance_is_no_drift(self, cli, old, new):
        self.run(cli, *old, "--report", "r.json")
        assert self.run(cli, *new, "--baseline", "r.json").returncode == 0

    @pytest.mark.parametrize(
        ("before", "after"),
        [
            ("{when: {select: .detail}, value: x}", "{when: {select: .detail}, value: x}"),
            (
                "{class: schema:A, properties: {schema:b: b}}",
                "{properties: {schema:c: p, schema:b: b}}",
            ),
        ],
        ids=["a condition", "a rule that gains a sibling"],
    )
    def test_what_stops_matching_is_noticed(self, cli, before, after):
        write("a.html", "<p class=detail><b>1</b>")
        Path("p.yaml").write_text(f"properties: {{schema:a: {before}}}")
        cli("run", "p.yaml", "a.html", "--report", "r.json")
        write("a.html", "<p>1")
        Path("p.yaml").write_text(f"properties: {{schema:a: {after}}}")
        done = cli("run", "p.yaml", "a.html", "--baseline", "r.json")
        assert done.returncode == 3
        assert "matched 0 of 1 times" in done.stderr

    def test_pagination_that_ends_is_drift(self):
        def report(hits, misses):
            return html2rdf.Report(rules={"follow": Matches("next page", hits, misses)})

        Path("r.json").write_text(json.dumps(report(2, 10).as_json()))
        with pytest.raises(html2rdf.RunError, match="next page matched 0 of 4"):
            read_baseline("r.json").check(report(0, 4))

    def test_a_field_named_like_follow_is_left_to_chance(self):
        old = html2rdf.Report(rules={"followers": Matches("followers", 2, 10)})
        Path("r.json").write_text(json.dumps(old.as_json()))
        new = html2rdf.Report(rules={"followers": Matches("followers", 0, 4)})
        assert read_baseline("r.json").check(new) is None

    def test_a_file_that_is_no_report(self, cli):
        done = self.run(cli, 1, 0, "--baseline", "p.yaml")
        assert done.returncode == 2
        assert "is not a report" in done.stderr
