import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import html2rdf
from html2rdf import RunError, UsageError

ROOT = Path(__file__).parents[2]
PIPELINE = html2rdf.load({"properties": {"name": {"select": "b", "index": 0}}})
CLEAN = 'id,html\n1,"<b>Thé, vert</b>"\n2,\n'
RESULT = [["id", "html", "name"], ["1", "<b>Thé, vert</b>", "Thé, vert"], ["2", "", ""]]


def run(*paths, **options):
    output = io.BytesIO()
    report = PIPELINE.run(paths, output, **{"column": "html", "format": "csv", **options})
    return list(csv.reader(io.StringIO(output.getvalue().decode(), newline=""))), report.problems


@pytest.fixture
def feed(tmp_path):
    def write(content, name="feed.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "id;html\n1;<b>Thé, vert</b>\n2;",
        "sep=:\nid:html\n1:<b>Thé, vert</b>\n2:\n",
        "id\thtml\n1\t<b>Thé, vert</b>\n2\t\n",
        "Spring range,\n,\n" + CLEAN,
        "HTML\n\n" + CLEAN,
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("2,", "id,html\n2"),
        '"id", "html"\n"1", "<b>Thé, vert</b>"\n"2", ""\n',
        '{"id": 1, "html": "<b>Thé, vert</b>"}\n\n{"html": null, "id": "2"}\n',
    ],
)
def test_a_feed_as_people_save_it_gives_the_same(feed, content):
    assert run(feed(content)) == (RESULT, [])


def test_a_column_is_found_in_any_case_and_other_encodings_are_named(feed):
    path = feed(CLEAN.encode("cp1252"))
    assert run(path, column=" HTML", encoding="windows-1252") == (RESULT, [])
    with pytest.raises(UsageError, match="--encoding"):
        run(path)
    with pytest.raises(UsageError, match="is not text in sjis"):
        run(feed(b"html\n\x81 "), encoding="sjis")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,htlm\n1,x\n", 'did you mean "htlm"'),
        ("id;body\n1;x\n", 'its header has "id", "body"'),
        ("id,kind\n1,text\n2,html\n3,x\n", "has no column"),
        ("1,<b>x</b>\n", "first row must name"),
        ("html,html\nx,y\n", "2 columns named"),
        ('{"id": 1}\n', "has no column"),
        ('{\n"html": "x"\n}\n', "one whole object on each line"),
        (b"PK\x03\x04", "save the sheet as CSV"),
    ],
)
def test_an_ambiguous_feed_is_refused(feed, content, message):
    with pytest.raises(UsageError, match=f"feed.csv: .*{message}"):
        run(feed(content))


def test_unnamed_and_repeated_columns_are_kept(feed):
    rows, _ = run(feed(",tag,tag,html,\n0,a,b,<b>x</b>,z\n"))
    assert rows[0] == ["column_1", "tag", "tag_3", "html", "column_5", "name"]
    assert rows[1] == ["0", "a", "b", "<b>x</b>", "z", "x"]


def test_a_row_that_fails_is_reported_and_still_written(feed):
    big = "x" * 2000
    path = feed(
        f'id,url,html\n1,,<b>a,b</b>\n2,,{big}\n3,no url,<b>c</b>\n4,,"<b id="d">"\n5,,<b>e</b>\n'
    )
    options = {"url_column": "url", "size_limit": 0.001}
    rows, problems = run(path, **options)
    assert [row[2:] for row in rows[1:]] == [
        ["<b>a,b</b>", ""],
        [big, ""],
        ["<b>c</b>", ""],
        ['"<b id="d">"', ""],
        ["<b>e</b>", "e"],
    ]
    assert [problem.page for problem in problems] == [f"{path}:{line}" for line in (2, 3, 4, 5)]
    records = PIPELINE.records(path, column="html", on_problem=id, **options)
    assert records == [{"name": None}] * 4 + [{"name": "e"}]


def test_a_stray_line_is_a_problem(feed):
    rows, (problem,) = run(feed("id,url,html\n1,,<b>cut\nshort</b>\n"))
    assert rows[2] == ["short</b>", "", "", ""] and "line break" in problem.message


def test_a_quote_that_never_closes_fails_the_run(feed, tmp_path):
    with pytest.raises(RunError, match="line 3 has a quote out of place"):
        PIPELINE.run(feed('id,html\n1,x\n2,"<b>\n3,y\n'), tmp_path / "out.csv", column="html")
    assert not (tmp_path / "out.csv").exists()


def test_tsv_may_have_bare_quotes(feed):
    rows, problems = run(feed('title\thtml\n"Best" nail\t<b id="a">5"</b>\n', "feed.tsv"))
    assert (rows[1], problems) == (['"Best" nail', '<b id="a">5"</b>', '5"'], [])


def test_feeds_and_json_rows_may_differ_in_their_columns(feed):
    lines = '{"html": "<b>a</b>"}\n{"price": 2.50, "tags": ["x"]}\n{oops\n'
    rows, problems = run(feed("id,html\n1,<b>c</b>\n"), feed(lines, "feed.jsonl"))
    assert rows == [
        ["id", "html", "price", "tags", "unreadable", "name"],
        ["1", "<b>c</b>", "", "", "", "c"],
        ["", "<b>a</b>", "", "", "", "a"],
        ["", "", "2.50", '["x"]', "", ""],
        ["", "", "", "", "{oops", ""],
    ]
    assert len(problems) == 1


def test_long_cells_give_the_same_in_workers(feed):
    path = feed("id,html\n" + "".join(f"{n},<p>{'x' * 1_500_000}<b>{n}</b>\n" for n in range(4)))
    limit = csv.field_size_limit()
    for workers in (1, 2):
        records = PIPELINE.records(path, column="html", workers=workers)
        assert [record["name"] for record in records] == list("0123")
    assert csv.field_size_limit() == limit < 1_500_000


@pytest.mark.parametrize(
    ("encoding", "content"),
    [("latin1", b"\x80 \x81"), ("sjis", b"\x87\x40\x83\x7c"), ("gb2312", b"\x80\x81\x40")],
)
def test_a_feed_is_decoded_as_a_page_is(feed, encoding, content):
    page, table = feed(b"<b>" + content, "a.html"), feed(b"html\n<b>" + content)
    from_page = PIPELINE.records(page, encoding=encoding)
    assert PIPELINE.records(table, column="html", encoding=encoding) == from_page
    assert from_page[0]["name"][0] in "€①"


@pytest.mark.parametrize("options", [{}, {"base": "http://example.org/"}, {"url_column": "url"}])
def test_rows_do_not_mix_their_resources(feed, options):
    rule = {"each": "b", "properties": {"schema:name": {"cell": "id"}}}
    paths = [
        feed("id,url,html\n" + f"{name},http://example.org/p,<b>x</b>\n" * 2, name) for name in "ab"
    ]
    graph = html2rdf.load({"properties": {"schema:about": rule}}).graph(
        paths, column="html", **options
    )
    names = [str(o) for _, p, o in graph if p.endswith("name")]
    assert sorted(names) == ["a", "a", "b", "b"] and len(graph) == 8


def test_the_sample_feed_from_standard_input(cli):
    flags = ["--column", "description", "--url-column", "url", "--format", "jsonl"]
    content = (ROOT / "samples/feed.csv").read_bytes()
    done = cli("run", ROOT / "pipelines/feed.yaml", "-", *flags, stdin=content)
    first, _, last = map(json.loads, done.stdout.splitlines())
    assert first["manual"] == "https://shop.example/p/manual.pdf" and first["kilograms"] == 1.2
    assert done.returncode == 0 and last["colours"] == []


@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1), st.sampled_from(",;\t"))
def test_any_cell_comes_back_as_it_was(tmp_path_factory, cells, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with open(path, "w", encoding="utf-8", newline="") as file:
        rows = [["note", "html"], *([cell, "<b>x</b>"] for cell in cells)]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert run(path)[0][1:] == [[cell, "<b>x</b>", "x"] for cell in cells]
