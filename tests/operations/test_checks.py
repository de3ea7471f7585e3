import io

import pytest

import html2rdf

NAME = {"select": "a", "attribute": "href", "as": "iri", "single": True, "inverse": "schema:about"}
RECORD = {"each": "li", "let": {"id": {"attribute": "id"}}, "iri": "#{id}"}
PIPELINE = html2rdf.load(
    {"properties": {"schema:hasPart": RECORD | {"properties": {"schema:url": NAME}}}}
)


def page(between):
    others = "".join(f"<li id=n{n}><a href=/same></a>" for n in range(between))
    twice = "<li id=a><a href=/one></a>" * 2
    return html2rdf.Page(f"{twice}{others}<li id=a><a href=/two></a>", "https://a.example/")


@pytest.mark.parametrize("between", [0, 600])
@pytest.mark.parametrize("traced", [False, True])
def test_single_takes_back_a_value_however_far_apart_the_records_are(between, traced, tmp_path):
    output, options = io.BytesIO(), {"provenance": tmp_path / "p.jsonl"} if traced else {}
    report = PIPELINE.run(page(between), output, format="nt", **options)
    assert len(report.problems) == 1
    assert b"/one" not in output.getvalue() and b"/two" not in output.getvalue()
    assert report.triples == 1 + 3 * between


@pytest.mark.parametrize("between", [0, 600])
def test_and_from_every_record(between):
    [record] = PIPELINE.records(page(between), on_problem=lambda _: None)
    urls = [part["schema:url"] for part in record["schema:hasPart"]]
    assert urls == [None, None, *["https://a.example/same"] * between, None]
