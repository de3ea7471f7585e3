"""`single` and the check on slugs hold for an IRI across all pages of a run."""

import pytest
from runs import write

import html2rdf

pytestmark = pytest.mark.usefixtures("pipeline")


def towns(iri="https://id.example/{slug}", **rules):
    return html2rdf.load(
        {
            "let": {"slug": {"select": "h1", "slug": True}},
            "iri": iri,
            "properties": {"schema:size": {"select": "p", "single": True} | rules},
        }
    )


def problems(pipeline, *markups, output="o.nt", **options):
    for number, markup in enumerate(markups):
        write(f"in/{number}.html", markup)
    return [str(problem) for problem in pipeline.run("in", output, **options).problems]


@pytest.mark.parametrize("output", ["o.nt", "o.ttl", "o.json"])
def test_a_clash_names_both_pages_and_both_values(output):
    pages = "<h1>Newton</h1><p>120", "<h1>Oakham</h1><p>7", "<h1>Newton</h1><p>9000"
    [problem] = problems(towns(), *pages, output=output)
    assert problem.startswith("in/2.html: schema:size")
    assert '<https://id.example/newton>: "9000" here, and "120" in in/0.html' in problem


@pytest.mark.parametrize(
    ("rules", "first", "second", "clashes"),
    [
        ({"as": "decimal"}, "<p>1.5", "<p>1.50", False),
        ({"as": "decimal"}, "<p>1.5", "<p>1.51", True),
        ({"lang": "auto"}, "<p lang=en>big", "<p lang=de>groß", False),
        ({"lang": "auto"}, "<p lang=en>big", "<p lang=en>small", True),
        ({}, "<p>" + 'a"' * 500, "<p>" + 'a"' * 500, False),
        ({}, "<p>" + 'a"' * 500 + "b", "<p>" + 'a"' * 500 + "c", True),
        ({}, "<p>1", "", False),
    ],
    ids=range(7),
)
def test_what_counts_as_another_value(rules, first, second, clashes):
    pages = f"<h1>Newton</h1>{first}", f"<h1>newton</h1>{second}"
    assert len(problems(towns(**rules), *pages)) == clashes


def test_records_of_one_page_may_also_have_a_value_for_each_language():
    name = {"lang": "auto", "single": True}
    rule = {"each": "p", "iri": "urn:harbour", "properties": {"schema:name": name}}
    pipeline = html2rdf.load({"properties": {"schema:about": rule}})
    assert not problems(pipeline, "<p lang=en>Harbour<p lang=de>Hafen")


def test_a_listing_may_not_contradict_the_page_that_it_links_to():
    price = {"schema:price": {"select": "b", "single": True}}
    offer = {"each": "a", "iri": {"attribute": "href"}, "properties": price}
    own = {"schema:price": {"select": "p > b", "single": True}}
    pipeline = html2rdf.load({"properties": own | {"schema:hasPart": offer}})
    assert len(problems(pipeline, "<a href=1.html><b>5</b></a>", "<p><b>6</b>")) == 1


@pytest.mark.parametrize(("iri", "count"), [("urn:language:{slug}", 1), ("#{slug}", 0)])
def test_two_texts_with_one_slug_clash_only_if_they_get_one_iri(iri, count):
    found = problems(towns(iri), "<h1>C</h1><p>1", "<h1>C#</h1><p>1", "<h1>c</h1><p>1")
    assert len(found) == count
    assert all('"C#" gets the same IRI as "C" in in/0.html' in problem for problem in found)


def test_workers_and_a_state_give_the_same_problems():
    pages = [f"<h1>Town {n % 20}</h1><p>{n % 30}</p>{' ' * 200_000}" for n in range(40)]
    expected = problems(towns(), *pages, workers=1)
    assert len(expected) == 20
    assert problems(towns(), workers=2) == expected
    for _ in range(2):
        assert problems(towns(), state="state") == expected
    assert len(problems(towns(), "<h1>Town 0</h1><p>20", state="state")) == 19


def test_a_page_that_waits_for_a_lookup_is_checked_too():
    pipeline = html2rdf.load(
        {
            "iri": "urn:port",
            "known_as": {"port": "h1"},
            "properties": {
                "schema:size": {"select": "p", "single": True},
                "schema:about": {"select": "i", "lookup": "port"},
            },
        }
    )
    assert len(problems(pipeline, "<h1>A</h1><p>1</p><i>B</i>", "<h1>B</h1><p>2</p><i>A</i>")) == 1


@pytest.mark.parametrize("output", ["o.nt", "o.json"])
@pytest.mark.parametrize(("single", "count"), [(True, 1), (False, 0)])
def test_single_holds_for_a_link_to_a_resource(output, single, count):
    county = {"each": "a", "single": single, "iri": {"attribute": "href"}, "class": "schema:Place"}
    pipeline = html2rdf.load(
        {"iri": "https://id.example/newton", "properties": {"schema:containedInPlace": county}}
    )
    pages = [f"<a href=https://id.example/{name}>County</a>" for name in ("kent", "kent", "fife")]
    found = problems(pipeline, *pages, output=output)
    assert len(found) == count
    assert all("in/2.html" in one and "in/0.html" in one and "fife" in one for one in found)
