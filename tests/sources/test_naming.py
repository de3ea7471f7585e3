from pathlib import Path

import pytest
from sources.web.titles import run

from html2rdf import UsageError

BASE = "https://shop.example/"
FILES = ["site/index.html", "site/garden/index.html", "site/garden/tools/saw é.html"]


@pytest.fixture(autouse=True)
def _site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in FILES:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"<h1>{name}</h1>", "utf-8")


def names(inputs, base=BASE, **options):
    return {title: iri.removeprefix(BASE) for iri, title in run(inputs, base=base, **options).pages}


def test_a_file_has_one_iri_however_it_is_given():
    whole = names("site")
    assert whole[FILES[2]] == "garden/tools/saw%20é.html"
    for given in (
        FILES,
        Path("site").rglob("*.html"),
        "site/**/*.html",
        map(Path.resolve, map(Path, FILES)),
    ):
        assert names(given) == whole
    for given in (FILES[1], FILES[1:], "site/garden", "site/garden/*/*.html", iter(FILES[2:])):
        part = names(given, root="site/")
        assert part and part.items() <= whole.items()


def test_one_file_keeps_its_bare_name_or_takes_its_own_address():
    assert names(FILES[1]) == {FILES[1]: "index.html"}
    assert names(FILES[1], f"{BASE}garden/index.html") == {FILES[1]: "garden/index.html"}
    assert names(FILES[1], f"{BASE}index.html", root="site") == {FILES[1]: "index.html"}
    assert names(FILES[2], f"{BASE}saw%20é.html") == {FILES[2]: "saw%20é.html"}


def test_a_root_must_hold_the_files():
    with pytest.raises(UsageError, match="is not in --root"):
        names(FILES[0], root="site/garden")
    with pytest.raises(UsageError, match="no such folder"):
        names("site", root="sight")


def test_one_file_in_a_folder_needs_a_root_before_it_replaces_a_graph():
    with pytest.raises(UsageError, match="with --root"):
        run(FILES[1], base=BASE, store="no such://address")


def test_a_row_keeps_its_name_when_others_come_and_go():
    def rows(text):
        Path("feed.csv").write_text(text)
        return run("feed.csv", column="html", base=BASE).pages

    before = rows("id,html\n1,<h1>a</h1>\n2,<h1>b</h1>\n")
    after = rows("html,id\n<h1>new</h1>,3\n<h1>b</h1>,2\n<h1>a</h1>,1\n<h1>a</h1>,1\n")
    assert set(before) < set(after) and len(dict(after)) == 4


def test_a_row_whose_url_is_none_is_a_problem():
    Path("feed.csv").write_text("url,html\nN/A,<h1>a</h1>\n/b,<h1>b</h1>\n")
    result = run("feed.csv", column="html", url_column="url", base=BASE)
    assert result.pages == [(f"{BASE}b", "b")] and '"N/A"' in result.problems[0]
