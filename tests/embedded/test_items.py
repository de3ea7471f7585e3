"""Embedded items as JSON: subclasses of one's own, and references that multiply."""

import json

import html2rdf


def page_of(nodes):
    block = json.dumps({"@context": "https://schema.org", "@graph": nodes})
    return html2rdf.Page(f"<script type=application/ld+json>{block}</script>", "http://e.example/")


def test_a_vocabulary_of_ones_own_adds_subclasses(tmp_path):
    subclass = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"
    (tmp_path / "own.nt").write_text(
        f"<http://e.example/Hut> {subclass} <http://schema.org/Hotel> ."
    )
    rule = {"embedded": "schema:Place", "json": "name"}
    pipeline = html2rdf.load({"vocabularies": tmp_path / "own.nt", "properties": {"name": rule}})
    page = page_of([{"@type": "http://e.example/Hut", "name": "Fell"}])
    assert list(pipeline.records(page)) == [{"name": ["Fell"]}]


def test_references_cost_only_when_they_are_followed_and_then_have_a_limit():
    everyone = [{"@id": f"#{n}"} for n in range(40)]
    page = page_of([{**one, "@type": "Person", "name": "x", "knows": everyone} for one in everyone])

    def problems(path):
        rule = {"embedded": "schema:Person", "json": path, "count": True}
        found = []
        list(html2rdf.load({"properties": {"n": rule}}).records(page, on_problem=found.append))
        return [problem.message for problem in found]

    assert problems("knows.name") == []
    [message] = problems("knows.knows.knows.knows.knows.knows.name")
    assert "follow fewer references" in message
