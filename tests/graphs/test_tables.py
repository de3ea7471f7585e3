"""`tables`: the rows, columns and types of each class's table, and the files in its folder."""

import csv
import json
import os
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from html2rdf import UsageError, tables
from html2rdf.graphs import tabulating
from html2rdf.terms import literal

pytestmark = pytest.mark.usefixtures("in_a_folder")

PREFIXES = "@prefix : <urn:x:> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n"


def tabulate(turtle, **options):
    Path("in.ttl").write_text(PREFIXES + turtle, "utf-8")
    return tables("in.ttl", "out", **options)


def parquet_rows(name):
    relation = duckdb.read_parquet(f"out/{name}.parquet")
    return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]


def csv_rows(name):
    with open(f"out/{name}.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("as_if_large", [False, True])
def test_a_row_for_each_resource(monkeypatch, as_if_large):
    if as_if_large:
        monkeypatch.setattr(tabulating, "_BYTES_PER_PASS", 100)
        monkeypatch.setattr(tabulating, "_MAX_UNSORTED_TRIPLES", 1)
    tabulate("""
        :a a :Item ; :name "Oats"@en, "Aveia"@pt-br ; :price 2.50, 2.50 ; :size 10, 9 ; :by _:m .
        :b a :Item ; :price 3 ; :size 1 ; :on "2026-01-31"^^xsd:date .
        _:m :name "Mill" .""")
    first, second = parquet_rows("Item")
    assert first == {
        "iri": "urn:x:a",
        "by": "_:m",
        "name@en": "Oats",
        "name@pt-BR": "Aveia",
        "on": None,
        "price": Decimal("2.50"),
        "size": [9, 10],
    }
    assert (second["on"], second["size"]) == (date(2026, 1, 31), [1])
    assert parquet_rows("Untyped") == [{"iri": "_:m", "name": "Mill"}]


def test_a_resource_of_two_classes_is_in_both_tables():
    tabulate(":a a :A, :B ; :p 1 .")
    row = {"iri": "urn:x:a", "p": 1, "type": ["urn:x:A", "urn:x:B"]}
    assert parquet_rows("A") == parquet_rows("B") == [row]


@pytest.mark.parametrize(
    ("values", "expected", "warns"),
    [
        ("1, -2", "BIGINT", False),
        ("1, 12345678901234567890", "DECIMAL(38,0)", False),
        ("1, 0.125", "DECIMAL(18,3)", False),
        ('1, 1e3, "-INF"^^xsd:double', "DOUBLE", False),
        ('true, "0"^^xsd:boolean', "BOOLEAN", False),
        ('"2026-01-01T10:00:00"^^xsd:dateTime', "TIMESTAMP", False),
        ('"2026-01-01T10:00:00+02:00"^^xsd:dateTime', "TIMESTAMPTZ", False),
        ('"PT1H"^^xsd:duration, "007"', "VARCHAR", False),
        ('1, "ask"', "VARCHAR", True),
        ('"1.5"^^xsd:integer', "VARCHAR", True),
        ('"2026-02-30"^^xsd:date', "VARCHAR", True),
        ("1e3, 12345678901234567890", "VARCHAR", True),
    ],
)
def test_a_column_has_the_type_that_loses_nothing(values, expected, warns):
    (table,) = tabulate(f":a :p {values} .")
    assert (table.columns[0].type, bool(table.warnings)) == (expected, warns)


@settings(max_examples=10)
@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=2, max_size=8, unique=True))
def test_any_text_is_kept(texts):
    turtle = f":a :p {', '.join(map(literal, texts))} ."
    tabulate(turtle)
    tabulate(turtle, format="csv")
    assert parquet_rows("Untyped")[0]["p"] == sorted(texts)
    assert json.loads(csv_rows("Untyped")[0]["p"]) == sorted(texts)


def test_page_text_stays_text_in_csv():
    tabulate(':a :p "=1+1" ; :q "@x\\u001B" ; :r -1E3 ; :s "a,\\"b\\"\\nc" .', format="csv")
    assert csv_rows("Untyped") == [
        {"iri": "urn:x:a", "p": "'=1+1", "q": "'@x\\u001B", "r": "-1E3", "s": 'a,"b"\nc'}
    ]


def test_names_are_safe_and_distinct_in_any_letter_case():
    classes = ["urn:x:Item", "urn:y:item", "urn:x:..", "urn:x:%2Fetc", "urn:x:-rf", "urn:x:CON"]
    classes += ["urn:x:Untyped", "urn:x:it's*", "urn:x:" + "𠀀" * 300, "urn:y:" + "𠀀" * 300]
    written = tabulate("".join(f":a a <{iri}> ." for iri in classes) + ":b :iri 1; :P 2; :p 3 .")
    names = [table.path.name.lower() for table in written]
    assert len(set(names)) == len(classes) + 1 and "con.parquet" not in names
    assert all(name[0] not in ".-" for name in names)
    assert all(table.path.parent == Path("out") and table.path.is_file() for table in written)
    assert sorted(map(str, parquet_rows("Untyped")[0].values())) == ["1", "2", "3", "urn:x:b"]


def test_only_our_own_outdated_tables_are_removed():
    tabulate(":a a :A . :b a :B .")
    Path("out/mine.parquet").touch()
    tabulate(":a a :A .")
    assert sorted(os.listdir("out")) == [".html2rdf-tables", "A.parquet", "mine.parquet"]


def test_a_bad_file_leaves_the_tables_as_they_were():
    tabulate(":a a :A .")
    with pytest.raises(UsageError, match="line 2"):
        tabulate(":b a :A . oops")
    assert parquet_rows("A") == [{"iri": "urn:x:a"}]


def test_the_command_lists_its_tables(cli):
    tabulate(':a a :A ; :p 1, "x" .')
    done = cli("tables", "in.ttl", "-o", "t")
    assert done.returncode == 0
    assert "A.parquet: 1 row, 2 columns\nwarning: A.parquet: the column p is text" in done.stderr
    done = cli("tables", "in.ttl", "-o", "in.ttl")
    assert done.returncode == 2 and "cannot be used as a folder" in done.stderr
