"""benchmarks/learning_scores.py, on tiny sites whose scores can be worked out on paper."""

import json
import runpy
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "benchmarks" / "learning_scores.py"


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    """Runs the script in a temporary folder, and returns its status, output lines and errors."""
    monkeypatch.chdir(tmp_path)
    main = runpy.run_path(str(SCRIPT))["main"]

    def run(*arguments):
        status = main(arguments)
        printed = capsys.readouterr()
        return status, printed.out.splitlines(), printed.err

    return run


def book(title, price="9.50", tags=()):
    items = "".join(f"<li class=tag>{tag}</li>" for tag in tags)
    return f"<h1>{title}</h1><p class=price>{price}</p><ul class=tags>{items}</ul>"


def write_site(folder, pages, alternatives=()):
    """Writes a site from pairs of markup and labels. The pages are named 0, 1, 2 and so on."""
    Path(folder).mkdir(parents=True)
    for number, (markup, _) in enumerate(pages):
        Path(folder, f"{number}.html").write_text(markup)
    labels = {number: page_labels for number, (_, page_labels) in enumerate(pages)}
    truth = {"alternatives": alternatives, "pages": labels}
    Path(folder, "truth.json").write_text(json.dumps(truth))


def test_values_are_counted_for_each_field_and_the_fields_are_averaged(score):
    first = {"title": ["Emma"], "price": ["9.50"], "tags": ["novel", "comedy"]}
    # The second and third pages are for training, so their wrong labels must not count.
    wrong = {"title": ["Wrong"], "price": ["1"], "tags": ["wrong"]}
    write_site(
        "set/books",
        [
            (book("Emma", "9.50", ["novel", "comedy"]), first),
            (book("Ulysses", "12.25", ["epic", "city"]), wrong),
            (book("Walden", "7.75", ["essay"]), wrong),
            (
                book("Jane  Eyre", "8.20", ["gothic", "love", "sale"]),
                {"title": ["JANE EYRE:"], "price": ["8.20"], "tags": ["gothic", "love"]},
            ),
            (
                book("Dracula", "ask us", ["horror"]),
                {"title": ["Dracula"], "price": ["6"], "tags": ["horror", "letters"]},
            ),
        ],
    )
    assert score("set", "--fields") == (
        0,
        [
            "  books title: F1 100.0 (correct 2, extra 0, missed 0)",
            "  books price: F1 66.7 (correct 1, extra 0, missed 1)",
            "  books tags: F1 75.0 (correct 3, extra 1, missed 1)",
            "set: F1 80.6 (sites 1, fields 3)",
        ],
        "",
    )


@pytest.mark.parametrize(("alternatives", "f1"), [(["title"], "100.0"), ([], "66.7")])
def test_one_of_several_alternatives_is_a_full_answer(score, alternatives, f1):
    pages = [
        (book("Emma"), {"title": ["Emma"]}),
        (book("Walden"), {"title": ["Life in the Woods", "Walden"]}),
    ]
    write_site("set/books", pages, alternatives)
    assert score("set") == (0, [f"set: F1 {f1} (sites 1, fields 1)"], "")


@pytest.mark.parametrize("labels", [["$1,250.00", "$8.20", "$6.00"], ["1250", "8.2", "6"]])
def test_labels_may_be_spelt_as_in_the_page_or_as_plain_numbers(score, labels):
    markup = [book("Emma", "$1,250.00"), book("Walden", "$8.20"), book("Dracula", "$6.00")]
    pages = [(page, {"price": [label]}) for page, label in zip(markup, labels, strict=True)]
    write_site("set/books", pages)
    assert score("set") == (0, ["set: F1 100.0 (sites 1, fields 1)"], "")


def test_a_field_that_cannot_be_learnt_scores_zero_and_spares_the_others(score):
    pages = [
        (book("Emma"), {"title": ["Emma"], "author": ["Austen"], "isbn": []}),
        (book("Walden"), {"title": ["Walden"], "author": ["Thoreau"], "isbn": ["123"]}),
    ]
    write_site("some/books", pages)
    write_site("none/books", [(markup, {"author": labels["author"]}) for markup, labels in pages])
    expected = ["some: F1 50.0 (sites 1, fields 2)", "none: F1 0.0 (sites 1, fields 1)"]
    assert score("some", "none") == (0, expected, "")


TITLE = {"title": ["Emma"]}


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        ("{", "truth.json: is not JSON"),
        ([], '"pages" must map at least two page names'),
        ({"pages": {0: TITLE}}, '"pages" must map at least two page names'),
        ({"pages": {0: TITLE, 7: TITLE}}, "no file 7.htm or 7.html"),
        ({"pages": {0: TITLE, 1: ["Emma"]}}, 'page "1": must map fields to values'),
        ({"pages": {0: TITLE, 1: {"title": "Emma"}}}, '"title" must be a list of texts'),
        ({"pages": {0: TITLE, 1: {"Book title": []}}}, '"Book title" in lower case'),
        ({"pages": {0: {}, 1: TITLE}}, "the first page supplies the examples"),
        ({"pages": {0: TITLE, 1: TITLE}, "alternatives": ["titel"]}, '"alternatives" must be'),
        ({"pages": {0: {"author": ["Austen"]}, 1: {}}}, "set: nothing to score"),
    ],
)
def test_wrong_labels_are_reported(score, truth, message):
    write_site("set/books", [(book("Emma"), TITLE)] * 2)
    Path("set/books/truth.json").write_text(truth if isinstance(truth, str) else json.dumps(truth))
    status, lines, errors = score("set")
    assert (status, lines) == (2, [])
    assert message in errors


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        ("absent", "absent: is not a folder"),
        ("set/books", "has no sites"),
        ("set", "each site needs this file"),
    ],
)
def test_a_wrong_folder_is_reported(score, folder, message):
    Path("set/books").mkdir(parents=True)
    status, lines, errors = score(folder)
    assert (status, lines) == (2, [])
    assert message in errors


@pytest.mark.parametrize("number", [0, 1, 3])
def test_a_page_that_cannot_be_read_is_reported_and_not_scored(score, number):
    write_site("set/books", [(book("Emma"), TITLE)] * 4)
    Path(f"set/books/{number}.html").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    status, lines, errors = score("set")
    assert (status, lines) == (2, [])
    assert f"{number}.html" in errors


@pytest.mark.parametrize("examples", ["1", "2"])
def test_a_list_is_scored_record_by_record(score, examples):
    rows = [("Emma", "A-11"), ("Ulysses", "A-12"), ("Walden", "A-13"), ("Beloved", "A-14")]
    Path("set/shelf").mkdir(parents=True)
    items = "".join(f"<li><b>{title}</b> <i>{code}</i>" for title, code in rows)
    Path("set/shelf/0.html").write_text(f"<ul>{items}</ul>")
    # One label is null, and the last record has none: 5 correct and 2 extra values.
    records = [{"title": title, "code": code} for title, code in rows[:3]]
    records[1]["code"] = None
    truth = {"url": "https://shelf.example/", "records": records}
    Path("set/shelf/truth.json").write_text(json.dumps(truth))
    assert score("set", "--lists", examples) == (0, ["set: F1 83.3 (sites 1)"], "")
    Path("set/shelf/truth.json").write_text("{}")
    assert score("set", "--lists", examples)[0] == 2
