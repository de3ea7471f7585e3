import json
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from html2rdf.studio.result_view import MOST_TRIPLES

PIPELINE = "properties:\n  schema:name: h1\n"


def test_only_its_own_page_is_answered(studio, tmp_path):
    running = studio(PIPELINE, "<h1>A</h1>")
    home, port = f"/{running.server.token}/", running.server.server_address[1]
    save = json.dumps(
        {"text": "changed", "version": running.call("look", window="a")["disk"]["version"]}
    )
    assert running.server.server_address[0] == "127.0.0.1"
    assert running.send("GET", home)[0] == 200
    for path, headers in [
        ("/", {}),
        ("/wrong/", {}),
        (home, {"Host": f"other.example:{port}"}),
        (home, {"Origin": "https://other.example"}),
        (home, {"Origin": "http://127.0.0.1:1"}),
        (home, {"Origin": "null"}),
    ]:
        assert running.send("GET", path, **headers)[0] == 403
        assert running.send("POST", f"{path}save", save, **headers)[0] == 403
    assert running.send("GET", f"{home}../server.py")[0] == 404
    assert (tmp_path / "p.yaml").read_text() == PIPELINE


@pytest.mark.parametrize("body", ["", "[]", '{"text": 1}', '{"text": "a: b", "page": -1}'])
def test_a_malformed_request_is_refused(studio, body):
    running = studio(PIPELINE, "<h1>A</h1>")
    assert running.send("POST", f"/{running.server.token}/run", body)[0] == 400


def test_each_line_of_turtle_leads_to_its_triple(studio):
    text = (
        "properties:\n  schema:name: [h1, pre]\n  schema:hasPart: {each: li, class: schema:Thing}"
    )
    running = studio(text, "<h1>A</h1><li>x<li>y<pre>two\n lines</pre>")
    run = running.call("run", text=text, page=0)
    lines = [(line, run["triples"][n]) for line, n in run["turtle"] if n is not None]
    assert len(lines) == run["total"] == 6
    assert all(triple["object"].split("\n")[0] in line for line, triple in lines)


def test_a_large_result_is_counted_whole_and_drawn_in_part(studio):
    text = "properties:\n  part: {each: li, properties: {a: b, c: b}}\n  last: h1"
    run = studio(text, "<h1>T</h1>" + "<li><b>x</b>" * 2000).call("run", text=text, page=0)
    assert run["total"] == 6001
    assert len(run["triples"]) == MOST_TRIPLES
    assert ":last" in [triple["predicate"] for triple in run["triples"]]
    assert "Plain names" in run["warnings"][0]["message"]


@pytest.mark.parametrize(
    ("rule", "tags"),
    [
        ("{select: b, as: integer}", ["b", "b"]),
        ("{each: li, properties: {schema:name: {select: i, required: true}}}", ["li"]),
        ("{select: 'b, i', single: true}", ["b", "i", "b"]),
    ],
)
def test_a_problem_leads_to_its_elements(studio, rule, tags):
    text = f"properties:\n  schema:about: {rule}"
    running = studio(text, "<li><b>x</b><i>y</i><li><b>x</b>")
    tag_of = {node[1]: node[2] for node in running.call("page", page=0)["nodes"] if node[2:]}
    [origin] = running.call("origins", text=text, page=0)["problems"]
    assert ([tag_of[number] for number in origin["elements"]], origin["line"]) == (tags, 2)


def test_a_rule_for_other_pages_is_no_miss(studio):
    text = "properties:\n  schema:name: {when: {select: table}, select: h1}\n  schema:text: p"
    cells = studio(text, "<h1>A</h1>").call("tally", text=text, page=0)["cells"]
    assert [(cell["count"], cell["isReached"]) for cell in cells] == [(0, False), (0, True)]


def test_a_window_cannot_name_a_file(studio):
    assert studio(PIPELINE, "<h1>A</h1>").post("draft", window="../x", number=1)[0] == 400


def test_the_command_serves_until_it_is_interrupted(tmp_path):
    (tmp_path / "a.html").write_text("<h1>A</h1>")
    command = [sys.executable, "-m", "html2rdf", "studio", "new.yaml", "a.html", "--no-open"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            page = build_opener(ProxyHandler({})).open(process.stdout.readline().strip()).read()
        finally:
            process.send_signal(signal.SIGTERM)
    assert b"html2rdf studio" in page
    assert process.returncode == 0
    assert not (tmp_path / "new.yaml").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.html", "a.html"], "give the YAML file first"),
        (["nowhere/p.yaml", "a.html"], "its folder does not exist"),
        (["p.yaml", "b.html"], "no such file"),
        (["p.yaml", "a.html", "--port", "70000"], "cannot listen on port 70000"),
    ],
)
def test_a_wrong_call(cli, tmp_path, arguments, message):
    (tmp_path / "a.html").write_text("<h1>A</h1>")
    done = cli("studio", *arguments, "--no-open")
    assert done.returncode == 2
    assert message in done.stderr


def test_a_glance_gives_the_triples_of_a_run(studio):
    running = studio(PIPELINE, "<h1>A</h1>")
    glance, run = (running.call(call, text=PIPELINE, page=0) for call in ("glance", "run"))
    assert glance["total"] == 1
    assert glance.items() <= run.items()


def test_a_pick_in_a_rule_with_a_merge_key_keeps_the_inherited_rules(studio):
    text = """\
properties:
  schema:hasPart: &card
    each: .new
    properties:
      schema:name: h2
  schema:mentions:
    <<: *card
    each: .used
"""
    card = "<div class={}><h2>{}</h2><i class=brand>{}</i></div>"
    cards = [("new", "Pan", "Olsen"), ("used", "Pot", "Arlo"), ("used", "Wok", "Brandt")]
    running = studio(text, "".join(card.format(*each) for each in cards))
    brands = [node[1] for node in running.call("page", page=0)["nodes"] if node[2:3] == ["i"]]
    pick = {"clicked": brands[1], "wanted": [brands[1]], "unwanted": [], "name": "schema:brand"}
    offer = running.call("offer", text=text, page=0, pick=pick)
    assert [value["text"] for value in offer["values"]] == ["Arlo", "Brandt"]
    triples = running.call("run", text=offer["text"], page=0)["triples"]
    assert sorted((t["predicate"], t["object"]) for t in triples if t["isLiteral"]) == [
        ("schema:brand", "Arlo"),
        ("schema:brand", "Brandt"),
        ("schema:name", "Pan"),
        ("schema:name", "Pot"),
        ("schema:name", "Wok"),
    ]
