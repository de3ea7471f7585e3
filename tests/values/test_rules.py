"""Runs the cases of rules.yaml, whose values depend on a rule's keys or on the page around them."""

import io
import re
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import html2rdf
from html2rdf.errors import InvalidValue, PipelineError
from html2rdf.terms import XSD
from html2rdf.values import literal_reader

GROUPS = yaml.load(Path(__file__).with_name("rules.yaml").read_bytes(), yaml.BaseLoader)


def cases(kind):
    return [
        pytest.param(group, key, value, id=key)
        for group in GROUPS
        for key, value in group.get(kind, {}).items()
    ]


def outcome(group, markup, **keys):
    rule = group["rule"] | keys
    if "label" not in rule:
        rule.setdefault("select", "p")
    pipeline = html2rdf.load({"properties": {group.get("property", "rdf:value"): rule}})
    html = f"<html lang={group['lang']}>{markup if '<p>' in markup else '<p>' + markup}"
    output = io.BytesIO()
    report = pipeline.run(html2rdf.Page(html, "https://a.example/"), output, format="nt")
    values = re.findall(r'> "(.*?)"', output.getvalue().decode())
    return values, [problem.message for problem in report.problems]


@pytest.mark.parametrize(("group", "markup", "values"), cases("reads"))
def test_reads(group, markup, values):
    assert outcome(group, markup) == (values.split(), [])


@pytest.mark.parametrize(("group", "markup", "values"), cases("ends"))
def test_both_ends_of_a_range(group, markup, values):
    found = [outcome(group, markup, range=end) for end in ("start", "end")]
    assert found == [([value], []) for value in values.split()]


@pytest.mark.parametrize(("group", "message", "markups"), cases("refuses"))
def test_refuses(group, message, markups):
    for markup in markups:
        values, problems = outcome(group, markup)
        assert not values and message in problems[0], markup


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"as": "dateTime", "timezone": "chicago"}, 'did you mean "America/Chicago"'),
        ({"as": "dateTime", "timezone": "EST"}, "not a known time zone"),
        ({"as": "dateTime", "timezone": "CET"}, "such as Europe/Berlin"),
        ({"as": "dateTime", "timezone": "../a/b"}, "not a known time zone"),
        ({"as": "integer", "timezone": "UTC"}, "needs `as: dateTime`"),
        ({"range": "start"}, "needs `as: decimal`"),
    ],
)
def test_faults_in_the_keys(keys, message):
    with pytest.raises(PipelineError, match=message):
        html2rdf.load({"properties": {"rdf:value": {"select": "p", **keys}}})


def test_a_label_that_lacks_its_unit_gets_a_suggestion():
    def warnings(label):
        pipeline = html2rdf.load({"properties": {"rdf:value": {"label": label}}})
        page = html2rdf.Page("<dl><dt>Height (ft)<dd>9", "https://a.example/")
        return pipeline.run(page, io.BytesIO(), format="nt").warnings

    assert warnings("Height")[0].endswith('matched nothing; did you mean "height(ft)"?')
    assert warnings("height(ft)") == []


@given(st.datetimes(datetime(2000, 1, 1), datetime(2030, 1, 1)), st.integers(1, 12 * 60 - 1))
def test_a_meeting_with_one_am_or_pm_is_read_back(start, minutes):
    start = start.replace(second=0, microsecond=0)
    end = start + timedelta(minutes=minutes)
    text = f"{start:%B %d, %Y %I:%M} - {end:%I:%M} {'am' if end.hour < 12 else 'pm'}"
    for name, moment in (("start", start), ("end", end)):
        read = literal_reader(XSD + "dateTime", "en", False, None, None, name)
        assert read(text).startswith(f'"{moment.isoformat()}"')


PIECES = ["3", "12", "2020", "9999", "May", "Dec", " ", " ", "-", "–", ":", ".", "/", "pm", "30"]
PIECES += [" to ", "from ", "Filed", "[", "]", " ET", "°", "′", "S", "W", "h", "月", "7:00", "½"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_or_refused(text):
    for name in ("dateTime", "time", "date", "decimal", "duration"):
        with suppress(InvalidValue):
            read = literal_reader(XSD + name, "en", False, None, "America/Chicago", "end")
            assert read(text).startswith('"')
