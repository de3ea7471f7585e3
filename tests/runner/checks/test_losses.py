"""Comparing a run with the report of an earlier one."""

import io
import json
from pathlib import Path

import pytest
from runs import write

import html2rdf
from html2rdf.report import Matches
from html2rdf.runner.checks.baselines import read_baseline
from html2rdf.runner.checks.losses import losses_since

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

    @pytest.mark.parametrize(("old", "new"), [((20, 0), (17, 3)), ((2, 18), (0, 20))])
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

    @pytest.mark.parametrize(("rule", "is_lost"), [("follow", True), ("followers", False)])
    def test_pagination_that_ends_is_drift_but_a_rare_field_is_left_to_chance(self, rule, is_lost):
        def report(hits, misses):
            return html2rdf.Report(pages=12, rules={rule: Matches("next page", hits, misses)})

        Path("r.json").write_text(json.dumps(report(2, 10).as_json()))
        losses = list(losses_since(read_baseline("r.json"), report(0, 4), 10, {}))
        assert losses == (
            ["next page matched 0 of 4 times, down from 2 of 12 times"] if is_lost else []
        )

    def test_a_file_that_is_no_report(self, cli):
        done = self.run(cli, 1, 0, "--baseline", "p.yaml")
        assert done.returncode == 2
        assert "is not a report" in done.stderr


class TestCounts:
    DATA = '<script type="application/ld+json">{"@context":"https://schema.org",%s}</script>'
    RULES = html2rdf.load(
        {
            "embedded": ["json-ld"],
            "properties": {"schema:hasPart": {"each": "li", "properties": {"schema:name": "b"}}},
        }
    )

    def run(self, pages=20, cards=50, facts=8, **options):
        data = self.DATA % ",".join(f'"p{n}":{n}' for n in range(facts)) if facts else ""
        site = [
            html2rdf.Page(data + f"<li><b>Oats {n}</b>" * cards, f"urn:page:{n}")
            for n in range(pages)
        ]
        return self.RULES.run(site, io.BytesIO(), **options)

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            ({"pages": 2}, "the pages are down to 2, from 20"),
            ({"cards": 44}, "gave 880 values, down from 1,000"),
            ({"cards": 2}, r"schema:hasPart \(li\) gave 2 values for each page, down from 50"),
            ({"facts": 1}, "json-ld gave 1 triples for each page, down from 8"),
            ({"facts": 0}, "json-ld matched 0 of 20 times"),
        ],
    )
    def test_far_less_is_drift_unless_forced(self, change, message):
        self.run(report="r.json")
        with pytest.raises(html2rdf.RunError, match=message):
            self.run(**change, baseline="r.json")
        assert self.run(**change, baseline="r.json", force=True).pages

    @pytest.mark.parametrize(
        "change", [{"pages": 18}, {"pages": 90}, {"cards": 45}, {"pages": 40, "cards": 25}]
    )
    def test_more_or_a_little_less_is_none(self, change):
        self.run(report="r.json")
        assert self.run(**change, baseline="r.json").pages

    def test_a_report_that_counts_no_values_still_serves(self):
        """As the first release wrote it."""
        rules = {
            "schema:hasPart": {"label": "p.yaml:2: schema:hasPart (li)", "hits": 20, "misses": 0},
            "schema:hasPart / schema:name": {"label": "p.yaml:4", "hits": 1000, "misses": 0},
        }
        counts = {"format": 1, "pages": 20, "failed_pages": 0, "triples": 2000}
        write("r.json", json.dumps(counts | {"rules": rules, "warnings": [], "problems": []}))
        assert self.run(baseline="r.json").pages == 20
        with pytest.raises(html2rdf.RunError, match=r"schema:name \(b\) gave 2 values"):
            self.run(cards=2, baseline="r.json")


def test_another_base_than_the_baselines_is_suspect(cli):
    write("a.html", "<h1>Oats</h1>")
    write("p.yaml", "properties: {schema:name: h1}")
    run = "run", "p.yaml", "a.html", "--base"
    cli(*run, "https://mill.example/", "--report", "r.json")
    assert cli(*run, "https://mill.example/", "--baseline", "r.json").returncode == 0
    done = cli(*run, "https://mil.example/", "--baseline", "r.json")
    assert done.returncode == 3 and "--base was https://mill.example/ in r.json" in done.stderr
