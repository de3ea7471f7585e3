import json
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.request import ProxyHandler, build_opener

import pytest

from html2rdf.studio.result_view import MOST_TRIPLES

PIPELINE = "properties:\n  schema:name: h1\n"


def send(server, method, path, body=None, **headers):
    connection = HTTPConnection(*server.server_address)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def call(server, name, **request):
    status, body = send(server, "POST", f"/{server.token}/{name}", json.dumps(request))
    assert status == 200, body
    return json.loads(body)


def test_only_its_own_page_is_answered(studio, tmp_path):
    server = studio(PIPELINE, "<h1>A</h1>")
    home, port = f"/{server.token}/", server.server_address[1]
    save = json.dumps({"text": "changed", "version": call(server, "open")["version"]})
    assert server.server_address[0] == "127.0.0.1"
    assert send(server, "GET", home)[0] == 200
    for path, headers in [
        ("/", {}),
        ("/wrong/", {}),
        (home, {"Host": f"other.example:{port}"}),
        (home, {"Origin": "https://other.example"}),
        (home, {"Origin": "http://127.0.0.1:1"}),
        (home, {"Origin": "null"}),
    ]:
        assert send(server, "GET", path, **headers)[0] == 403
        assert send(server, "POST", f"{path}save", save, **headers)[0] == 403
    assert send(server, "GET", f"{home}../server.py")[0] == 404
    assert (tmp_path / "p.yaml").read_text() == PIPELINE


@pytest.mark.parametrize("body", ["", "[]", '{"text": 1}', '{"text": "a: b", "page": -1}'])
def test_a_malformed_request_is_refused(studio, body):
    server = studio(PIPELINE, "<h1>A</h1>")
    assert send(server, "POST", f"/{server.token}/run", body)[0] == 400


def test_each_line_of_turtle_leads_to_its_triple(studio):
    text = (
        "properties:\n  schema:name: [h1, pre]\n  schema:hasPart: {each: li, class: schema:Thing}"
    )
    server = studio(text, "<h1>A</h1><li>x<li>y<pre>two\n lines</pre>")
    run = call(server, "run", text=text, page=0)
    lines = [(line, run["triples"][n]) for line, n in run["turtle"] if n is not None]
    assert len(lines) == run["total"] == 6
    assert all(triple["object"].split("\n")[0] in line for line, triple in lines)


def test_a_large_result_is_counted_whole_and_drawn_in_part(studio):
    text = "properties:\n  part: {each: li, properties: {a: b, c: b}}\n  last: h1"
    run = call(studio(text, "<h1>T</h1>" + "<li><b>x</b>" * 2000), "run", text=text, page=0)
    assert run["total"] == 6001
    assert len(run["triples"]) == MOST_TRIPLES
    assert ":last" in [triple["predicate"] for triple in run["triples"]]
    assert "Plain names" in run["warnings"][0]["message"]


def test_a_click_in_a_section_gives_a_rule_for_every_section(studio):
    text = "properties:\n  schema:hasPart: {each: h2, until: h2}\n"
    server = studio(text, "<h2>A</h2><p class=lead>x<p>y<h2>B</h2><p class=lead>z")
    nodes = call(server, "page", page=0, parser=None)["nodes"]
    lead = next(node[1] for node in nodes if node[4:] == [[["class", "lead"]]])
    proposal = call(server, "propose", text=text, page=0, parser=None, element=lead)
    assert (proposal["owner"], proposal["count"]) == ("schema:hasPart", 2)
    run = call(server, "run", text=proposal["offers"][0]["text"], page=0)
    assert [triple["object"] for triple in run["triples"] if triple["isLiteral"]] == ["x", "z"]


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
