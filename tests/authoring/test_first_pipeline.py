"""What `suggest` proposes with no examples: templates, articles, classes, names and tables."""

import random
import re

import pytest
import yaml

import html2rdf
from html2rdf.language.loading import model_from_yaml

SITE = "https://site.example/"
MENU = "<nav><a href=/>Home</a> <a href=/about>About us</a></nav>"
WORDS = ["tide", "harbour", "rope", "keel", "ferry", "storm", "net", "pier", "gull", "salt", "mast"]


def sentence(seed, length=40):
    return " ".join(random.Random(seed).choices(WORDS, k=length)).capitalize() + "."


def pages_of(markups):
    if isinstance(markups, str):
        markups = [markups]
    named = markups if isinstance(markups, dict) else dict(enumerate(markups))
    return [html2rdf.Page(markup, f"{SITE}{name}") for name, markup in named.items()]


def propose(markups, **examples):
    """Return a proposal, and its record of each page. The proposal must load with no warning."""
    pages = pages_of(markups)
    text = html2rdf.suggest(iter(pages), examples).text
    assert not model_from_yaml(text, "proposal").warnings
    assert not re.search(r"ex:(?:text|name)\d", text)
    rules = yaml.safe_load(text)
    rules.pop("embedded", None)
    records = html2rdf.load(rules).records(pages)
    return text, [{name: value for name, value in record.items() if value} for record in records]


def author(n):
    return f"{MENU}<h1>Author {n}</h1><dl><dt>Born<dd>{1900 + n}<dt>Home<dd>Town {n}</dl>"


def book(n):
    facts = f"<table><tr><th>ISBN<td>978-{n}<tr><th>Binding<td>Cloth {n}</table>"
    return f"{MENU}<article class=book><h2 class=title>Book {n}</h2>{facts}</article>"


@pytest.mark.parametrize("order", ["in blocks", "in turns"])
def test_each_template_gets_rules_for_its_own_pages(order):
    kinds = [author] * 150 + [book] * 150 if order == "in blocks" else [author, book] * 150
    text, records = propose([kind(n) for n, kind in enumerate(kinds)])
    assert "when: {select: .book}" in text
    assert records[-1] == {
        "rdf:type": ["https://schema.org/Book"],
        "schema:name": ["Book 299"],
        "schema:isbn": ["978-299"],
        "ex:binding": ["Cloth 299"],
    }
    assert (records[0]["schema:name"], records[0]["ex:home"]) == (["Author 0"], ["Town 0"])


def test_optional_parts_do_not_make_a_second_template():
    notes = ["", "<p class=note>Out of print since {}</p>"]
    text, _ = propose([book(n) + notes[n % 2].format(1950 + n) for n in range(12)])
    assert "when" not in text
    assert "root_class: schema:Book" in text


def test_templates_without_marks_are_told_apart_by_their_folder():
    pages = {f"ports/{n}": f"<h1>Port {n}</h1><p>Berths: 1{n}</p><div></div>" for n in range(5)}
    pages |= {f"ships/{n}": f"<h1></h1><p></p><div>Crew: 2{n}</div>" for n in range(5)}
    text, records = propose(pages)
    assert 'url: "/ships/"' in text
    assert (records[4]["ex:berths"], records[9]["ex:crew"]) == ([14], [24])


def test_a_rule_of_all_templates_has_no_condition():
    ships = [f"<h1>Ship {n}</h1><ul class=facts><li>Crew: {n}<li>Flag: F{n}</ul>" for n in range(4)]
    ports = [author(n) + f"<pre>{n}</pre><h4>{n}</h4><blockquote>{n}" for n in range(4)]
    text, _ = propose(ships + ports)
    assert "when" in text
    assert yaml.safe_load(text)["properties"]["schema:name"] == "h1"


def test_labels_that_records_repeat_give_the_page_only_its_own_value():
    def module(n):
        facts = "<table><tr><th>Status:<td>{}<tr><th>Since:<td>v{}</table>"
        options = "".join(
            f"<div class=option><h2><span id=Opt{'ABC'[k]}{'xyz'[n]}>Opt{'ABC'[k]}{'xyz'[n]}</span>"
            f" option</h2>{facts.format(f'state {k}{n}', k)}</div>"
            for k in range(3)
        )
        return f"<h1>Module {n}</h1><div class=top>{facts.format(f'base {n}', n)}</div>{options}"

    text, records = propose([module(n) for n in range(3)])
    assert records[1]["ex:status"] == "base 1"
    assert records[1]["schema:hasPart"][2]["ex:status"] == ["state 21"]
    assert "ex:opt" not in text


def test_groups_of_different_facts_are_no_records():
    groups = "".join(
        f"<div class=group><h3>Part {n}</h3><p class=hint>See {n}</p><dl><dt>{WORDS[n]} size"
        f"<dd>{sentence(n, 3)}<dt>{WORDS[n]} shape<dd>{sentence(n + 9, 3)}</dl></div>"
        for n in range(5)
    )
    _, [record] = propose(f"<h1>Boat</h1>{groups}")
    assert record["ex:ropeSize"] == [sentence(2, 3)]
    assert "schema:hasPart" not in record


def teasers(count):
    card = "<div class=story><h3><a href=/s/{0}>Other story {0}</a></h3><p>{1}</p></div>"
    return "".join(card.format(n, sentence(n + 100)) for n in range(count))


COMMENTS = "".join(
    f"<li class=comment><b class=author>Reader {n}</b><p>{sentence(n + 200, 90)}" for n in range(9)
)
PARAGRAPHS = [sentence(n) for n in range(5)] + [f"She is still trying: {sentence(9)}"]
STORY = (
    "<meta property=og:type content=article>"
    '<meta property="article:published_time" content="2024-05-03T10:00:00Z">'
)


@pytest.mark.parametrize(
    ("head", "body", "beside"),
    [
        ("", "<div class=text>{}{}{}{}{}{}</div>", teasers(3)),
        ("", "<div class=text>{}{}{}{}{}{}</div>", f"<ul id=comments>{COMMENTS}</ul>"),
        (STORY, "<div class=text>{}{}{}{}{}{}</div>", teasers(30)),
        (STORY, "<div class=part>{}{}{}</div><div>Advert</div><div class=part>{}{}{}</div>", ""),
        (STORY, "<div class=text>{}{}<figure>A boat</figure>{}{}<aside>Buy</aside>{}{}</div>", ""),
    ],
    ids=["teasers", "comments", "a long feed", "in parts", "with captions"],
)
def test_an_article_gets_its_headline_and_text_and_no_list(head, body, beside):
    body = body.format(*(f"<p>{text}</p>" for text in PARAGRAPHS))
    _, [record] = propose(
        f"<title>Ferry returns | Coast News</title>{head}{MENU}<h1>Coast News</h1>"
        f"<main><h2 class=lead>Ferry returns</h2>{body}</main><section>{beside}</section>"
    )
    published = record.pop("schema:datePublished", None)
    assert published == (["2024-05-03T10:00:00Z"] if head else None)
    assert record == {
        "@type": "schema:Article",
        "schema:headline": ["Ferry returns"],
        "schema:articleBody": "\n\n".join(PARAGRAPHS),
    }


@pytest.mark.parametrize("head", ["", STORY])
def test_a_list_of_long_summaries_is_no_article(head):
    _, [record] = propose(f"{head}<h1>Stories</h1><p>Our latest.</p>{teasers(8)}")
    assert record["@type"] == "schema:CollectionPage"
    assert [part["@type"] for part in record["schema:hasPart"]] == ["schema:Article"] * 8


def test_a_product_with_a_long_text_keeps_its_facts_and_not_its_teasers():
    data = '{"@context": "https://schema.org", "@type": "Product", "name": "Oar"}'
    _, [record] = propose(
        f'<script type="application/ld+json">{data}</script><h1>Oar</h1>'
        f"<dl><dt>Material<dd>Ash<dt>Width<dd>narrow</dl><div>{'<p>'.join(PARAGRAPHS)}</div>"
        f"<div>{teasers(4)}</div>"
    )
    assert (record["@type"], record["schema:material"]) == ("schema:Product", ["Ash"])
    assert not record.keys() & {"schema:hasPart", "schema:articleBody"}


def test_links_to_files_in_running_lines_are_documents():
    lines = "".join(f"<a href=/{n}.pdf>Ruling {n}</a> {sentence(n)}<br>" for n in range(6))
    _, [record] = propose(f"<h1>Rulings</h1><div>{lines}</div>")
    assert [part["@id"] for part in record["schema:hasPart"]] == [
        f"{SITE}{n}.pdf" for n in range(6)
    ]
    assert record["schema:hasPart"][0]["@type"] == "schema:DigitalDocument"


@pytest.mark.parametrize(
    ("heading", "item", "expected"),
    [
        ("Upcoming meetings", "<li>", "schema:Event"),
        ("My book", "<li>", None),
        ("All", '<li itemscope itemtype="https://schema.org/Museum">', "schema:Museum"),
        ("All", '<li itemscope itemtype="https://schema.org/Musuem">', None),
        ("All", "<li class=job-card>", "schema:JobPosting"),
        ("All", "<li class=recipe-step>", None),
    ],
)
def test_records_get_a_class_only_on_evidence(heading, item, expected):
    items = "".join(f"{item}<h3>Entry {n}</h3><p>{sentence(n, 6)}</p>" for n in range(5))
    _, [record] = propose(f"<h2>{heading}</h2><ul>{items}</ul>")
    assert record["schema:hasPart"][0].get("@type") == expected


RECIPE = (
    "<h1>Soup</h1><dl><dt>Prep time<dd>20 minutes<dt>Cook time<dd>until soft"
    "<dt>Date created<dd>last spring<dt>Status<dd>Tested<dt>Makes<dd>4 bowls of soup</dl>"
)


def test_names_are_from_schema_org_unless_it_means_something_else():
    _, [record] = propose(RECIPE)
    assert record["@type"] == "schema:Recipe"
    assert record["schema:prepTime"] == ["PT20M"]
    assert record["schema:cookTime"] == ["until soft"]
    assert record["schema:dateCreated"] == ["last spring"]
    assert record["ex:status"] == ["Tested"]


def test_the_name_of_an_example_may_be_any_property_of_schema_org():
    _, [record] = propose(RECIPE, recipeYield="4 bowls of soup", dateCreated="last spring")
    assert record.keys() == {"schema:recipeYield", "schema:dateCreated"}


def test_a_value_that_nothing_names_is_pointed_out():
    items = "".join(
        f"<li><h3>Boat {n}</h3><p><i>red {n}</i></p><div><u>oak {n}</u></div>" for n in range(5)
    )
    text, [record] = propose(f"<ul>{items}</ul>")
    assert list(record["schema:hasPart"][0]) == ["schema:name", "ex:detail", "ex:secondDetail"]
    assert text.count("Check: the page has no name for this value") == 2


def rows(markup):
    return propose(markup)[1][0]["schema:hasPart"]


def test_a_table_keeps_its_links_though_some_rows_have_none():
    found = rows(
        "<table><tr><th>Size<th>Built<th>Name<tr><td>1<td>a<td><a href=/ada>Ada</a>"
        "<tr><td>2<td>b<td>Bea<tr><td>3<td>c<td><a href=/cy>Cy</a></table>"
    )
    assert [row["schema:url"] for row in found] == [[f"{SITE}ada"], [], [f"{SITE}cy"]]


def test_years_in_headers_are_values():
    table = (
        "<table><tr><th>Port<th>{}<th>{}<th>{}<tr><td>Vik<td>1<td>2<td>3<tr><td>Oban<td>4<td>5<td>6"
    )
    found = rows(f"{table.format(2021, 2022, 2023)}</table>{table.format(2011, 2012, 2013)}")
    assert len(found) == 12
    assert found[-1] == {
        "@type": "schema:Observation",
        "ex:port": "Oban",
        "schema:observationDate": "2013",
        "schema:value": 6,
    }


def test_tables_that_look_alike_are_told_apart_by_a_header():
    table = "<table class=data><tr><th>{}<th>{}<tr><td>a<td>1<tr><td>b<td>2</table>"
    text, [record] = propose(table.format("Ship", "Crew") + table.format("Port", "Berths"))
    assert "Left out" not in text
    assert [row.get("ex:crew") for row in record["schema:hasPart"]] == [1, 2, None, None]
    assert [row.get("ex:berths") for row in record["schema:hasPart"]] == [None, None, 1, 2]


def test_signs_in_cells_of_their_own_are_no_columns():
    found = rows(
        "<table><tr><th><th><th colspan=2>Sales<th><th colspan=2>Costs"
        "<tr><td>Nets<td><td>$<td>30<td><td>$<td>10<tr><td>Rope<td><td><td>20<td><td><td>5</table>"
    )
    assert found[1] == {"ex:label": "Rope", "ex:sales": 20, "ex:costs": 5}


def test_a_plain_header_may_have_an_empty_corner():
    found = rows(
        "<table><tr><td><td>Ship<td>Crew<tr><td>1<td>Ada<td>9<tr><td>2<td>Bea<td>7</table>"
    )
    assert found[1] == {"ex:label": 2, "ex:ship": "Bea", "ex:crew": 7}


def chapter(number, section_count):
    """Return a page of a manual, and the paragraphs of its text."""
    texts = [sentence(f"{number} {n}") for n in range(1 + 4 * section_count)]
    mark = '<a class=headerlink href="#top">¶</a>'
    sections = "".join(
        f'<section id="{"related-documents" if n == 2 else "scope"}"><h2>Part{mark}</h2>'
        f"<p>{'<p>'.join(texts[1 + 4 * n : 5 + 4 * n])}</section>"
        for n in range(section_count)
    )
    texts += [sentence(f"end {number} {n}") for n in range(0 if section_count else 5)]
    own = "<p>".join(texts[:1] if section_count else texts)
    text = f"<section><h1>Chapter {number}{mark}</h1><p>{own}</p>{sections}</section>"
    return f"{MENU}<div class=body>{text}</div>", texts


def test_a_chapter_keeps_its_introduction_and_sections_but_no_permalink_marks():
    chapters = [chapter(number, count) for number, count in enumerate([2, 2, 3, 0, 2])]
    _, records = propose([markup for markup, _ in chapters])
    for number, (record, (_, texts)) in enumerate(zip(records, chapters, strict=True)):
        assert record["schema:headline"] == [f"Chapter {number}"]
        assert all(record["schema:articleBody"].count(text) == 1 for text in texts)
        assert "¶" not in record["schema:articleBody"]


def test_a_text_inside_a_list_of_an_article_is_read_once():
    texts = [sentence(n) for n in range(9)]
    inner = f"<ul><li><div class=part><p>{texts[8]}</div></ul>"
    first, second = ("<p>".join(texts[n : n + 4]) for n in (0, 4))
    _, records = propose(
        [
            f"<h1>Ferry</h1><div class=part><p>{first}<p>{second}</p>{inner}</div>",
            *(
                f"<h1>Pier {n}</h1><div class=part><p>{first}<p>{sentence(n)}</div>"
                for n in (20, 21)
            ),
            f"<h1>Net</h1><ul><li><div class=part><p>{second}</div></ul>",
        ]
    )
    assert [records[0]["schema:articleBody"].count(text) for text in texts] == [1] * 9


def test_books_with_long_descriptions_are_no_articles():
    def page(n):
        text = "<p>".join(sentence(f"{n} {k}") for k in range(5))
        facts = f"<ul><li><b>ISBN:</b> 978-{n}<li><b>Publisher:</b> {WORDS[n]}</ul>"
        return f"<h1>Book {n}</h1><div class=about><p>{text}</p>{facts}</div>"

    _, records = propose([page(n) for n in range(3)])
    assert (records[1]["@type"], records[1]["schema:isbn"]) == ("schema:Book", ["978-1"])


def test_the_columns_of_a_page_with_one_set_of_labels_are_no_records():
    def job(n):
        labels = ["Company", "Skills", "Town", "Pay rate", "Contact"]
        facts = "".join(f"<dt>{label}:<dd>{label[:3]} {WORDS[n]}" for label in labels)
        return (
            f"<div id=content><div><h1>Overview</h1><dl>{facts}</dl><div class=text>Go</div></div>"
            f"<div><h1>Description</h1><dl><dt>Travel:<dd>to {WORDS[n]}<dt>Hours:<dd>late {n}</dl>"
            f"<div class=text>{'<br>'.join(sentence(f'{n} {k}', 8) for k in range(12))}</div>"
            "</div></div>"
        )

    _, records = propose([job(n) for n in range(5)])
    assert not any("schema:hasPart" in record for record in records)
    assert records[1]["ex:company"] == ["Com harbour"]
