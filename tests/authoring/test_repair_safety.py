"""Changes that invite a wrong repair, and repairs from the user's examples."""

import pytest

import html2rdf
from html2rdf.errors import UsageError

BASE = "https://site.example/"
HEAD = "prefixes: {ex: 'https://example.org/ns#'}\n"
TOWNS = ["Aldbury", "Brackwater", "Corfield", "Dunmore", "Eastleigh", "Farrowby", "Glenholm"]


def as_pages(markups):
    return [html2rdf.Page(markup, f"{BASE}{n}.html") for n, markup in enumerate(markups)]


class Site:
    """A pipeline in a folder, with the output that it gave for some old pages."""

    def __init__(self, folder):
        self.path, self.known = folder / "p.yaml", folder / "known.nq"

    def repair(self, rules, old, new, **options):
        self.path.write_text(HEAD + rules, "utf-8")
        if old:
            html2rdf.load(self.path).run(as_pages(old), self.known)
            options["known"] = self.known
        made = html2rdf.repair(self.path, iter(as_pages(new)), **options)
        return made._replace(text=made.text.removeprefix(HEAD))

    def triples(self, rules, markups):
        self.path.write_text(HEAD + rules, "utf-8")
        return set(html2rdf.load(self.path).graph(as_pages(markups), on_problem=lambda _: None))

    def values(self, rules, markups, name):
        return sorted(str(o) for _, p, o in self.triples(rules, markups) if p.endswith(name))

    def assert_repaired(self, rules, old, new):
        made = self.repair(rules, old, new)
        assert made.left == []
        assert self.triples(made.text, new) == self.triples(rules, old)
        return made.text

    def assert_left(self, rules, old, new):
        made = self.repair(rules, old, new)
        assert (made.text, len(made.left)) == (rules, 1)
        return made.left[0].message


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


MANUAL = """\
properties:
  ex:name: h1
  ex:directive:
    each: div.section  # one for each directive
    let:
      name: h2 > span
    iri: "https://example.org/id/{name}"
    properties:
      ex:name: h2 > span
      ex:syntax: table.facts code
"""


def manual(number, section="section", extra=""):
    sections = "".join(
        f'<div class="{section}"><h2 id="{name.lower()}"><span>{name}</span> Directive</h2>'
        f"<table class=facts><tr><th>Syntax:<td><code>{name} <var>path</var></code></table></div>"
        for name in (f"{town}Limit{number}" for town in TOWNS)
    )
    return f"<h1>Module {number}</h1>{sections}{extra}"


@pytest.mark.parametrize("changed", [{0}, {29}, set(range(0, 30, 2)), set(range(1, 30))])
def test_a_class_that_was_renamed_on_some_pages(site, changed):
    old = [manual(n) for n in range(30)]
    new = [manual(n, "block" if n in changed else "section") for n in range(30)]
    text = site.assert_repaired(MANUAL, old, new)
    assert text == MANUAL.replace("div.section", '"div.section, div.block"')


def test_a_record_and_a_part_of_it_that_were_both_renamed_on_some_pages(site):
    old = [manual(n) for n in range(24)]
    new = [page.replace('"section"', "block").replace("facts", "details") for page in old[:12]]
    assert "h2 > span\n    iri" in site.assert_repaired(MANUAL, old, new + old[12:])


def test_pages_that_a_nightly_run_has_kept(cli, tmp_path):
    def publish(changed):
        for n in range(12):
            markup = manual(n, "block" if n in changed else "section")
            (tmp_path / "pages" / f"{n}.html").write_text(markup, "utf-8")

    (tmp_path / "pages").mkdir()
    (tmp_path / "p.yaml").write_text(HEAD + MANUAL, "utf-8")
    options = ("pages", "--base", BASE, "--state", "state")
    publish(())
    assert cli("run", "p.yaml", *options, "-o", "good.nq").returncode == 0
    publish((3, 7))
    assert "2 kept" in cli("run", "p.yaml", *options, "-o", "out.nq").stderr
    done = cli("repair", "p.yaml", *options)
    assert (done.returncode, "1 rule repaired, 0 left" in done.stderr) == (0, True)
    (tmp_path / "p.yaml").write_text(done.stdout, "utf-8")
    assert cli("run", "p.yaml", *options, "-o", "out.nq").returncode == 0
    assert (tmp_path / "out.nq").read_bytes() == (tmp_path / "good.nq").read_bytes()


def test_a_new_class_that_a_page_outside_the_sample_uses_for_something_else(site):
    advert = "<div class=block><h2><span>Sponsors</span></h2></div>"
    old = [manual(n, extra=advert if n == 39 else "") for n in range(40)]
    site.assert_repaired(MANUAL, old, [manual(0, "block"), manual(1, "block"), *old[2:]])


def test_an_iri_is_not_repaired_with_another_spelling(site):
    old = [manual(n) for n in range(3)]
    new = [page.replace("<span>", "<b>").replace("</span>", "</b>") for page in old]
    site.assert_repaired(MANUAL, old, new)
    rules = "let: {name: .name}\niri: 'https://example.org/id/{name}'\nproperties: {ex:no: h1}\n"
    old = [f"<h1>No. {n}</h1><p class=name>{town}" for n, town in enumerate(TOWNS)]
    new = [f"<h1>No. {n}</h1><p class=title>{town.upper()}" for n, town in enumerate(TOWNS)]
    site.assert_left(rules, old, new)


def test_a_template_is_not_changed_under_a_rule_that_still_works(site):
    rules = """\
templates:
  title: {select: .title}
properties:
  ex:main: {each: main, properties: {ex:name: {use: title}}}
  ex:side: {each: aside, properties: {ex:label: {use: title}}}
"""
    page = "<main><p class={}>{} Hall</p></main><aside><p class=title>Near {}</p></aside>"
    old, new = ([page.format(name, t, t) for t in TOWNS] for name in ("title", "headline"))
    assert 'would lose "Near Aldbury"' in site.assert_left(rules, old, new)


def test_new_pages_in_the_old_markup_keep_their_values(site):
    rules = "properties:\n  ex:town: .town\n"
    old = [f"<p class=town>{town}" for town in TOWNS]
    new = [*(f"<p class=place>{town}" for town in TOWNS[:5]), "<p class=town>Harwick"]
    made = site.repair(rules, old[:5], new)
    assert site.values(made.text, new, "town") == [*TOWNS[:5], "Harwick"]


def test_a_first_of_keeps_its_order_on_pages_where_it_works(site):
    rules = "properties:\n  ex:town:\n    first_of:\n      - .town  # usual\n      - .city\n"
    old = [f"<p class=town>{town}<p class=place>Near {town}" for town in TOWNS]
    new = [*old[:4], *(f"<p class=place>{town}" for town in TOWNS[4:])]
    assert site.assert_repaired(rules, old, new) == rules + "      - .place\n"


def court(*heads, late=(4,), start=0):
    rows = "".join(
        f"<tr><td>Case {n}"
        + "".join(f"<td>2024-05-{10 + n + (head == 'Posted' and n in late)}" for head in heads)
        for n in range(start, start + 9)
    )
    return "<table><tr><th>Case" + "".join(f"<th>{head}" for head in heads) + rows


COURT = """\
properties:
  ex:case:
    rows: table
    properties:
      ex:name: {column: Case}
      ex:date: {column: Decided, as: date}
"""


def test_a_deleted_column_is_not_replaced_by_its_neighbour(site):
    old, new = [court("Decided", "Posted")], [court("Posted")]
    assert "{column: Posted} seems to be another field" in site.assert_left(COURT, old, new)
    made = site.repair(COURT, old, new, examples={"date": "2024-05-12"})
    assert (made.text, made.left) == (COURT.replace("Decided", "Posted"), [])


def test_a_renamed_column_with_the_same_values_is_taken(site):
    text = site.assert_repaired(COURT, [court("Decided")], [court("Ruled")])
    assert text == COURT.replace("Decided", "Ruled")


def test_a_column_that_was_renamed_or_deleted_on_one_page(site):
    old = [court("Decided", start=start) for start in range(4)]
    text = site.assert_repaired(COURT, old, [court("Ruled"), *old[1:]])
    assert "first_of: [{column: Decided}, {column: Ruled}]" in text
    assert "finds nothing in some places" in site.assert_left(COURT, old, [court(), *old[1:]])


def test_a_column_that_was_found_by_position_is_not_replaced_either(site):
    rules = COURT.replace("ex:date: {column: Decided", "schema:datePublished: {column: 2")
    old, new = [court("Posted", "Decided")], [court("Posted")]
    assert "another field" in site.assert_left(rules, old, new)


def test_a_class_that_only_mentions_the_field_is_another_field(site):
    def pages(*names):
        return [
            f"<h1>{town} kettle</h1>"
            + "".join(
                f"<p class={name}>£{20 + n + (name != 'price' and n == 4)}.50" for name in names
            )
            for n, town in enumerate(TOWNS)
        ]

    rules = "properties: {ex:name: h1, ex:price: {select: .price, as: decimal}}"
    old = pages("price", "member-price")
    assert "another field" in site.assert_left(rules, old, pages("member-price"))
    assert ".product-price" in site.repair(rules, pages("price"), pages("product-price")).text


def test_a_column_that_another_rule_reads_is_not_taken(site):
    rules = COURT + "      ex:posted: {column: Posted, as: date}\n"
    old, new = [court("Decided", "Posted", late=())], [court("Posted", late=())]
    assert "what ex:posted reads" in site.assert_left(rules, old, new)


def test_a_column_that_other_pages_have_beside_the_old_one_is_not_taken(site):
    old = [court("Decided", "Posted", late=(), start=start) for start in (0, 3, 9)]
    new = [court("Posted", late=()), *old[1:]]
    assert "beside the old one" in site.assert_left(COURT, old, new)


@pytest.mark.parametrize(
    ("rule", "field"),
    [
        (".born", "<p class={name}>{value}</p>"),
        ("{label: born}", "<dl><dt>{name}<dd>{value}</dl>"),
        (".born", "<p><b>{name}:</b> <span class={name}>{value}</span></p>"),
    ],
)
def test_a_deleted_field_is_not_replaced_by_one_with_nearly_the_same_values(site, rule, field):
    rules = f"properties:\n  ex:name: h1\n  ex:birthTown: {rule}\n"
    homes = [*TOWNS[:-1], "Harwick"]
    new = [f"<h1>Poet {n}</h1>" + field.format(name="lives", value=t) for n, t in enumerate(homes)]
    old = [page + field.format(name="born", value=t) for page, t in zip(new, TOWNS, strict=True)]
    assert "another field" in site.assert_left(rules, old, new)


def test_a_list_that_grew_is_not_cut_back_to_the_known_records(site):
    rules = "properties:\n  ex:stop: {each: li, properties: {ex:name: b}}\n"
    old = "<ul class=north>" + "".join(f"<li><b>{town}</b>" for town in TOWNS[:3]) + "</ul>"
    more = "<ul class=south>" + "".join(f"<li><b>{t}{end}</b>" for t in TOWNS for end in "ae")
    assert site.repair(rules, [old], [old + more]).text == rules


def test_a_record_that_moved_to_the_archive_is_not_brought_back(site):
    rules = "properties:\n  ex:job: {each: .open li, properties: {ex:name: b}}\n"
    jobs = [f"<li><b>Clerk in {town}</b>" for town in TOWNS]
    new = f"<ul class=open>{''.join(jobs[2:])}</ul><ul class=past>{''.join(jobs[:2])}</ul>"
    assert site.repair(rules, [f"<ul class=open>{''.join(jobs)}</ul>"], [new]).text == rules


EVENTS = """\
include: m.yaml
timezone: Europe/Berlin
properties:
  ex:event:
    each: .event
    where: {select: .state, match: Open}  # no others
    unless: {select: .full}
    properties:
      ex:name: {use: title}
      ex:day: {above: h3, as: date}
      ex:start: {select: .when, as: dateTime, range: start}
      ex:end: {select: .when, as: dateTime, range: end}
  ex:host:
    each: {embedded: schema:Organization}
    properties:
      ex:label: {json: name}
"""
PROGRAMME = (
    '<html lang=en><script type="application/ld+json">{"@context": "https://schema.org",'
    '"@type": "Organization", "name": "Town Halls"}</script>'
) + "".join(
    f"<h3>May {day}, 2024</h3>"
    + "".join(
        f"<div class=event><b>{town} fair {day}</b> <i class=state>{'Open' if n else 'Shut'}</i>"
        f"<p class=when>June {day + n}, 2024 {n + 1}:00 pm - {n + 3}:30 pm</p>"
        f"{'<u class=full>Full</u>' if n == 3 else ''}</div>"
        for n, town in enumerate(TOWNS[:4])
    )
    for day in (3, 10, 17)
)


@pytest.mark.parametrize(
    ("old", "new"), [("nothing", "else"), ("event", "entry"), ("when", "hours"), ("h3", "h4")]
)
def test_other_keys_stay_through_a_repair(site, tmp_path, old, new):
    (tmp_path / "m.yaml").write_text("templates: {title: {select: b}}", "utf-8")
    text = site.assert_repaired(EVENTS, [PROGRAMME], [PROGRAMME.replace(old, new)])
    assert text == EVENTS.replace(f".{old}", f".{new}").replace(f"above: {old}", f"above: {new}")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"state": "status"}, "has a condition that leaves out the known records"),
        ({"=full": "=sold", "when": "hours"}, "leaves nothing out"),
        ({"Organization": "Place"}, "is now on none"),
    ],
)
def test_what_cannot_be_repaired_is_reported(site, tmp_path, changes, message):
    (tmp_path / "m.yaml").write_text("templates: {title: {select: b}}", "utf-8")
    page = PROGRAMME
    for old, new in changes.items():
        page = page.replace(old, new)
    made = site.repair(EVENTS, [PROGRAMME], [page])
    assert message in made.left[0].message
    assert made.text.replace(".hours", ".when") == EVENTS


JOBS = """\
properties:
  ex:name: h1
  ex:job:
    each: .job   # one for each post
    iri: {select: a.more}
    properties:
      ex:name: h2
      # in euros
      ex:pay: {select: .pay, as: integer}
"""
OLD_JOBS = "<h1>Jobs</h1>" + "".join(
    f"<div class=job><h2>Clerk {n}</h2><p class=pay>{n}100</p>"
    f"<a class=more href=/o{n}>More</a></div>"
    for n in range(1, 5)
)
NEW_JOBS = "<html lang=en><h1>Jobs</h1><ul>" + "".join(
    f"<li class=vacancy><b>Baker in {town}</b> <i class=wage>€{n},950</i>"
    f"<a class=more href=/n{n}>More</a>"
    for n, town in enumerate(TOWNS, 1)
)
JOB_EXAMPLES = {"ex:name": "Baker in Corfield", "pay": 3950}


@pytest.mark.parametrize("old", [[OLD_JOBS], []])
def test_examples_stand_in_for_values_that_are_gone(site, old):
    made = site.repair(JOBS, old, [NEW_JOBS], examples=JOB_EXAMPLES)
    expected = JOBS.replace(".job", ".vacancy").replace("h2", "b").replace(".pay", ".wage")
    assert (made.text, made.left) == (expected, [])


def test_a_broken_rule_without_an_example_is_reported(site):
    made = site.repair(JOBS, [OLD_JOBS], [NEW_JOBS], examples={"job/name": "Baker in Corfield"})
    [left] = made.left
    assert (left.rule, "give an --example" in left.message) == ("ex:pay", True)


def test_examples_leave_the_pages_in_the_old_markup_as_they_are(site):
    old = [OLD_JOBS.replace("/o", f"/p{n}-") for n in range(25)]
    new = [*old[:-1], NEW_JOBS]
    made = site.repair(JOBS, old, new, examples={"job/name": "Baker in Corfield", "pay": 3950})
    assert made.left == []
    assert site.triples(made.text, old) == site.triples(JOBS, old)
    assert len(site.values(made.text, [NEW_JOBS], "pay")) == len(TOWNS)


def test_an_example_does_not_change_what_is_still_read_rightly(site):
    made = site.repair(JOBS, [OLD_JOBS], [OLD_JOBS], examples={"job/name": "More"})
    assert (made.text, 'would lose "Clerk 1"' in made.left[0].message) == (JOBS, True)


def test_an_example_corrects_a_rule_that_now_reads_another_field(site):
    rules = "properties:\n  ex:town: p:first-child\n"
    new = [f"<div><p class=mayor>Ann Reed</p><p class=town>{town}</p></div>" for town in TOWNS]
    made = site.repair(rules, ["<div><p>Harwick</p></div>"], new, examples={"town": "Corfield"})
    assert (site.values(made.text, new, "town"), made.left) == (TOWNS, [])


def test_examples_turn_a_table_into_cards(site):
    new = "".join(
        f"<article><h2>Re {t}</h2><time>2025-01-1{n}</time></article>" for n, t in enumerate(TOWNS)
    )
    examples = {"name": "Re Corfield", "date": "2025-01-12"}
    made = site.repair(COURT, [court("Decided")], [new], examples=examples)
    assert (len(site.values(made.text, [new], "date")), made.left) == (len(TOWNS), [])


def test_examples_for_a_variable_and_a_link(site):
    rules = "let: {code: .code}\niri: 'urn:shop:{code}'\nproperties:\n"
    rules += "  ex:maker: {iri: {select: a.maker}, class: ex:Firm}\n"
    new = [f"<i class=sku>K-{n}7</i><a class=brand href=/firms/{n}>Firm</a>" for n in range(3)]
    made = site.repair(rules, [], new, examples={"code": "K-17", "iri": f"{BASE}firms/1"})
    expected = rules.replace(".code", ".sku").replace("a.maker", ".brand")
    assert (made.text, made.left) == (expected, [])


def test_an_example_for_a_heading_above_the_records(site):
    rules = "properties:\n  ex:event: {each: .event, properties: {ex:day: {above: h2, as: date}}}\n"
    made = site.repair(rules, [], [PROGRAMME], examples={"day": "2024-05-10"})
    assert (made.text, made.left) == (rules.replace("h2", "h3"), [])


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ({"ex:pya": "3950"}, 'is no value rule of the pipeline; did you mean "ex:pay"'),
        ({"job/name": "Baker in Corfeld"}, 'did you mean "Baker in Corfield"'),
        ({"pay": ""}, "must be NAME=VALUE"),
        ({}, "give --known FILE"),
    ],
)
def test_examples_that_will_not_do(site, examples, message):
    with pytest.raises(UsageError, match=message):
        site.repair(JOBS, [], [NEW_JOBS], examples=examples)


def test_a_name_that_several_rules_have(site):
    new = [NEW_JOBS.replace("h1", "h3")]
    with pytest.raises(UsageError, match="write /ex:name or /ex:job/ex:name"):
        site.repair(JOBS, [], new, examples={"name": "Jobs"})
    assert "ex:name: h3" in site.repair(JOBS, [], new, examples={"/ex:name": "Jobs"}).text


def test_the_command_with_a_file_of_examples(cli, tmp_path):
    (tmp_path / "p.yaml").write_text(HEAD + JOBS, "utf-8")
    (tmp_path / "jobs.html").write_text(NEW_JOBS, "utf-8")
    rows = "page,job/name,pay\njobs.html,Baker in Aldbury,1950\njobs.html,Baker in Dunmore,4950\n"
    (tmp_path / "e.csv").write_text(rows, "utf-8")
    done = cli("repair", "p.yaml", "--examples", "e.csv")
    assert (done.returncode, "each: .vacancy   # one for each post" in done.stdout) == (0, True)


def command(number, summary="summary"):
    return f'<h1>Command {number}</h1><p class="{summary}">To {TOWNS[number % 7]} by {number}</p>'


@pytest.mark.parametrize("second_layout", [range(20, 30), [29], [3, 4]])
def test_a_redesign_with_two_new_layouts(site, second_layout):
    old = [command(n) for n in range(30)]
    new = [
        page.replace('<p class="summary">', "<h4>").replace("</p>", "</h4>")
        if n in second_layout
        else command(n, summary="lead")
        for n, page in enumerate(old)
    ]
    site.assert_repaired("properties:\n  ex:name: h1\n  ex:summary: .summary\n", old, new)


def test_values_that_were_deleted_from_pages_outside_the_sample_do_not_stop_a_repair(site):
    old = [command(n) for n in range(30)]
    new = [command(n, summary="lead") if n < 12 else f"<h1>Command {n}</h1>" for n in range(30)]
    made = site.repair("properties:\n  ex:name: h1\n  ex:summary: .summary\n", old, new)
    assert (made.text, made.left) == ("properties:\n  ex:name: h1\n  ex:summary: .lead\n", [])


def test_a_new_rule_is_no_wider_than_the_old_on_pages_outside_the_sample(site):
    def page(number, name):
        other = f'<p>Also <b class="{name}">Elsewhere {number}</b></p>' if number > 24 else ""
        towns = "".join(f'<b class="{name}">{town} {number}</b> ' for town in TOWNS)
        return f"<h1>Route {number}</h1><section>{towns}</section>{other}"

    old, new = ([page(n, name) for n in range(30)] for name in ("stop", "halt"))
    rules = "properties:\n  ex:name: h1\n  ex:stop: section b.stop\n"
    assert site.assert_repaired(rules, old, new) == rules.replace("b.stop", ".halt")


def test_a_value_that_was_added_to_a_list_is_kept_and_named(site):
    def page(name, towns):
        return "<h1>Route</h1>" + "".join(f'<b class="{name}">{town}</b> ' for town in towns)

    rules = "properties:\n  ex:name: h1\n  ex:stop: .stop\n"
    made = site.repair(rules, [page("stop", TOWNS[:6])], [page("halt", TOWNS)])
    assert made.text == rules.replace(".stop", ".halt")
    assert 'beside the known values it gives "Glenholm"' in made.mended[0].message


def test_the_old_selector_with_one_name_changed_is_taken_if_it_is_the_most_exact(site):
    def page(number, name):
        def terms(start):
            return "".join(
                f'<dt><span><code class="{name}">{start}{town}{number}</code></span>'
                f"<span><code>of {town}</code></span>"
                f'<dd><span><code class="{name}">Other{town}</code></span>'
                for town in TOWNS
            )

        words = f"<div class=words><div><dl>{terms('New')}</dl></div></div>"
        return f"<h1>Command {number}</h1>{words}<div><div><dl>{terms('Old')}</dl></div></div>"

    old, new = ([page(n, name) for n in range(3)] for name in ("literal", "kw"))
    rules = "properties:\n  ex:name: h1\n  ex:word: .words dt code.literal\n"
    assert site.assert_repaired(rules, old, new) == rules.replace("literal", "kw")
