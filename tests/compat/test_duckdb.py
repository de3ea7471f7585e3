import gc
import json
import logging

import duckdb
import pytest

import html2rdf
from html2rdf import UsageError, extract_json, query, query_all

PAGE = r"""<html><head><title>Ferry  times</title>
<script type="application/ld+json">{"name": "Fish &amp; chips", "price": 4.50}</script>
<script type="application/ld+json">{"name": </script>
<script>var config = JSON.parse('{\x22pier\x22:2}'); let plain={tide: 'low'}</script>
</head><body><a class="nav-link" href="/piers" data-test-id="p">Piers</a><a></a>
<a href="/fares">Fares <b>now</b></a><img src="map.png">
<div class="content" id="main"><p>North</p><p>South</p><span><p>Café</p></span></div>"""


@pytest.fixture(scope="module")
def sql():
    with duckdb.connect() as connection:
        html2rdf.register_duckdb(connection)
        html2rdf.register_duckdb(connection)
        connection.execute("CREATE TABLE pages AS SELECT ? AS html", [PAGE])
        yield lambda call: connection.execute(f"SELECT {call} FROM pages").fetchone()[0]


def test_registering_again_leaves_a_transaction_whole(tmp_path):
    with duckdb.connect(tmp_path / "a.db") as first, duckdb.connect(tmp_path / "a.db") as second:
        html2rdf.register_duckdb(first)
        second.begin()
        second.execute("CREATE TABLE pages AS SELECT '<p>a' AS html")
        html2rdf.register_duckdb(second)
        assert second.sql("SELECT html_query(html, 'p', 'text') FROM pages").fetchall() == [("a",)]


def test_cursors_and_other_connections_to_one_file(tmp_path):
    def title(connection):
        return connection.execute("SELECT html_query(?, 'title', 'text')", [PAGE]).fetchall()[0][0]

    first, second = duckdb.connect(tmp_path / "a.db"), duckdb.connect(tmp_path / "a.db")
    for connection in (first.cursor(), first, first.cursor(), second, second.cursor(), first):
        html2rdf.register_duckdb(connection)
        assert title(connection) == "Ferry times"
    first.close()
    del first, connection
    gc.collect()
    assert title(second) == "Ferry times"
    second.close()


@pytest.mark.parametrize("column", ["html", "encode(html)"])
@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("html_query(#, 'title', '@text')", "Ferry times"),
        ("html_query(#, 'title', 'text')", "Ferry times"),
        ("html_query(#, 'a.nav-link', '@href')", "/piers"),
        ("html_query(#, 'img', 'src')", "map.png"),
        ("html_query(#, 'a', 'data-test-id')", "p"),
        ("html_query(#, 'span')", "<span><p>Café</p></span>"),
        ("html_query(#)[:12]", "<html><head>"),
        ("html_query(#, 'table', '@text')", None),
        ("html_query(#, 'a', ['@href', '@text'])", '{"href":"/piers","text":"Piers"}'),
        ("html_query_all(#, 'a', '@href')", ["/piers", "/fares"]),
        ("list_extract(html_query_all(#, 'a', '@href'), 2)", "/fares"),
        ("html_query_all(#, 'a[href]', ['@href', '@text'])[2]->>'text'", "Fares now"),
        ("html_query_all(#, 'div > p', '@text')", ["North", "South"]),
        ("html_query_all(#, 'div p:first-child', '@text')", ["North", "Café"]),
        ("html_query_all(#, 'p:last-child, p:nth-child(2)', '@text')", ["South", "Café"]),
        ("html_query_all(#, 'table')", []),
        (
            """html_extract_json(#, 'script[type="application/ld+json"]')""",
            '[{"name":"Fish & chips","price":4.50}]',
        ),
        ("html_extract_json(#, 'script', 'var config')->0", '{"pier":2}'),
        ("html_extract_json(#, 'script', 'plain')->0->>'tide'", "low"),
        ("html_extract_json(#, 'script', 'absent')", "[]"),
    ],
)
def test_sql(sql, column, call, expected):
    assert sql(call.replace("#", column)) == expected


def test_sql_gives_null_for_null_and_for_binary_data(sql):
    assert sql("html_query_all(NULL, 'p')") is None
    assert sql(r"html_query('%PDF-1.7\x00'::BLOB, 'p')") is None


def test_sql_names_a_wrong_selector(sql):
    with pytest.raises(duckdb.Error, match=r'"p\[" '):
        sql("html_query(html, 'p[')")


def test_first_is_the_first_value_that_is_not_empty():
    assert query("<p> </p><p>a</p><p>b</p>", "p", "@text") == "a"


def test_bytes_follow_their_charset():
    assert query("<meta charset=koi8-r><p>да".encode("koi8-r"), "#x, p", "text") == "да"


def test_several_attributes_give_a_dict_for_each_match():
    assert query_all("<a href=x>1</a><a>2</a>", "a", ["href", "@text"]) == [
        {"href": "x", "text": "1"},
        {"href": None, "text": "2"},
    ]


def test_the_text_of_a_script_is_its_source():
    assert query("<script> a < b </script>", "script", "@text") == "a < b"


def test_broken_json_is_logged_but_ordinary_scripts_are_not(caplog):
    with caplog.at_level(logging.WARNING, "html2rdf"):
        assert extract_json(PAGE, "script") == [{"name": "Fish & chips", "price": 4.5}]
    assert ["is not JSON" in message for message in caplog.messages] == [True]


def test_a_variable_with_code_in_it_is_no_value():
    assert extract_json("<script>x = {a: f()}</script>", variable="x") == []


@pytest.mark.parametrize("arguments", [(PAGE, "a["), (PAGE, "a", "a b"), (PAGE, "a", 3), (3, "a")])
def test_a_wrong_call_is_refused(arguments):
    with pytest.raises(html2rdf.Html2RdfError):
        query_all(*arguments)


def test_a_wrong_selector_is_a_usage_error():
    with pytest.raises(UsageError):
        query(PAGE, "a:nope")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["span"], "<span><p>Café</p></span>\n"),
        (["a", "--extract", "href"], "/piers\n/fares\n"),
        (["a", "--extract", "href", "--first", "--with-page"], "p.html\t/piers\n"),
        (["a[href]", "--extract", "@href,@text"], "/piers\tPiers\n/fares\tFares now\n"),
        (["script", "--variable", "config"], '{"pier":2}\n'),
        (["table", "--json"], "[]\n"),
    ],
)
def test_the_command(cli, tmp_path, flags, expected):
    (tmp_path / "p.html").write_text(PAGE, "utf-8")
    done = cli("query", flags[0], "p.html", *flags[1:])
    assert (done.returncode, done.stdout) == (0, expected)


def test_the_command_keeps_a_value_on_one_line_and_json_keeps_it_whole(cli):
    page = b"<pre>a\nb\x1b[2J</pre>"
    assert cli("query", "pre", "--extract", "@text", stdin=page).stdout == "a b\\u001B[2J\n"
    done = cli("query", "pre", "-", "--extract", "@text", "--json", stdin=page)
    assert json.loads(done.stdout) == ["a\nb\x1b[2J"]


def test_the_command_goes_on_past_problems(cli, tmp_path):
    (tmp_path / "a.html").write_bytes(b"%PDF-1.7")
    (tmp_path / "b.html").write_text(PAGE, "utf-8")
    done = cli("query", "script", ".", "--parse-json")
    assert (done.returncode, done.stdout) == (1, '{"name":"Fish & chips","price":4.50}\n')
    assert "a.html: is a PDF" in done.stderr and "is not JSON" in done.stderr
    assert cli("query", "p", "a.html").returncode == 3
    assert cli("query", "p[", "b.html").returncode == 2
