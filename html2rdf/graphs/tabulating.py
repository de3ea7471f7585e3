"""`tables`: one table for each class of an RDF file, with a row for each resource."""

import csv
import io
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from html2rdf.errors import UsageError, printable, quoted
from html2rdf.formats.controls import escape_terminal_codes
from html2rdf.formats.flat_records import escape_formula
from html2rdf.graphs.columns import column_type, distinct_names, form_sql
from html2rdf.graphs.database import Database, StageProgress, open_scratch_database, sql_text
from html2rdf.graphs.names import Names, in_usual_case
from html2rdf.options import Location
from html2rdf.terms import RDF_TYPE

TABLE_FORMATS = ("parquet", "csv")
"""The formats in which tables can be written."""
_UNTYPED = "Untyped"
"""The name of the table for resources without a class."""
_DEVICES = ["con", "prn", "aux", "nul", *(f"{p}{n}" for p in ("com", "lpt") for n in range(10))]
"""The names that Windows does not allow for a file."""
_MANIFEST = ".html2rdf-tables"
"""The file that lists the tables which html2rdf wrote to a folder. Only they are ever removed."""
_MANIFEST_HEADER = "html2rdf tables, format 1"
_BYTES_PER_PASS = 100_000_000
"""The size of the rows that are assembled at once. DuckDB cannot move half-made lists to disk."""
_BUCKETS = 65_536
"""Each subject falls into one of this many buckets, and each pass takes a range of them."""
_MAX_UNSORTED_TRIPLES = 4_000_000
"""Above this, cells are sorted by class and bucket, so that a pass reads only its own."""
_BYTES_PER_CELL = 64
_BYTES_PER_LIST = 256
_ROW_GROUP_BYTES = 16_000_000
_CSV_ROWS_PER_WRITE = 2048


class Column(NamedTuple):
    """One column of a table, which holds the values of a property in one language."""

    name: str
    predicate: str
    language: str | None
    type: str
    """The type of one value as DuckDB names it, such as `DECIMAL(18,2)`."""
    is_list: bool


@dataclass
class TableFile:
    """A table that was written."""

    path: Path
    class_iri: str | None
    """The class of the table's resources, or None if they have none."""
    rows: int
    columns: list[Column] = field(default_factory=list)
    """The columns after the first one, which is always `iri`."""
    warnings: list[str] = field(default_factory=list)
    """A sentence for each column whose typed values had to be written as text."""


def tables(
    file: Location,
    output: Location,
    *,
    format: Literal["parquet", "csv"] = "parquet",
    progress: StageProgress | None = None,
) -> list[TableFile]:
    """Write a table for each class of an RDF file to the folder `output`, and return the tables.

    Old files are replaced only once all tables are written. A table of this format that an earlier
    call wrote there is removed if its class is gone.
    """
    if format not in TABLE_FORMATS:
        raise UsageError(f"tables have no format {quoted(str(format))}; choose parquet or csv")
    folder = Path(output)
    with open_scratch_database("tables", progress) as database:
        database.load_graph(file)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            staging = TemporaryDirectory(prefix=".html2rdf-", dir=folder)
        except OSError as error:
            raise UsageError(
                f"{printable(str(folder))}: cannot be used as a folder: {error.strerror}"
            ) from None
        with staging:
            written = list(_write_tables(database, Path(staging.name).absolute(), format))
            _replace_tables(written, folder, format)
    return written


def _write_tables(database: Database, folder: Path, format: str) -> Iterator[TableFile]:
    database.progress("sorting out the values", 0, None)
    is_large = database.value("SELECT count(*) FROM triples") > _MAX_UNSORTED_TRIPLES
    database.run(f"""
        CREATE TABLE cells AS
            SELECT id, s, p, if(starts_with(sort, '@'), sort[2:], '') AS language, text,
                {form_sql()} AS form, (hash(s) % {_BUCKETS})::INT AS bucket
            FROM (
                SELECT id, s, p, sort_of(o) AS sort, text_of(o, sort) AS text
                FROM triples JOIN members USING (s))
            {"ORDER BY id, bucket" if is_large else ""};
        DROP TABLE triples; DROP TABLE members""")
    names = Names(database.prefixes)
    classes = database.rows("SELECT id, class[2:-2], size FROM classes ORDER BY id")
    stems = distinct_names((iri for _, iri, _ in classes if iri), names, [_UNTYPED, *_DEVICES])
    properties = _survey_properties(database)
    for done, (number, iri, size) in enumerate(classes):
        database.progress("writing tables", done, len(classes))
        table = TableFile(folder / f"{stems.get(iri, _UNTYPED)}.{format}", iri or None, size)
        _choose_columns(table, properties[number], names)
        table_bytes = sum(one.bytes for one in properties[number]) + size * sum(
            _BYTES_PER_LIST if column.is_list else _BYTES_PER_CELL for column in table.columns
        )
        _assemble_rows(database, table, number, passes=1 + table_bytes // _BYTES_PER_PASS)
        if format == "csv":
            _write_csv(database, table)
        else:
            _write_parquet(database, table)
        yield table


class _Property(NamedTuple):
    """What one class's values of a predicate in one language are like."""

    predicate: str
    language: str
    forms: list[str]
    whole_digits: int
    fraction_digits: int
    bytes: int
    is_list: bool


def _survey_properties(database: Database) -> dict[int, list[_Property]]:
    """Return the properties of each class, by the number of the class."""
    with_several = set(
        database.rows("""
            SELECT DISTINCT id, p[2:-2], language FROM (
                SELECT id, p, language FROM cells GROUP BY id, p, language, s HAVING count(*) > 1)
        """)
    )
    properties = defaultdict(list)
    for row in database.rows(f"""
        SELECT id, p[2:-2], language, map_keys(histogram(form)),
            max(length(ltrim(split_part(number, '.', 1), '+-0'))),
            max(length(split_part(number, '.', 2))), sum(strlen(text) + {_BYTES_PER_CELL})
        FROM (SELECT *, if(form IN ('integer', 'decimal'), text, '') AS number FROM cells)
        GROUP BY id, p, language"""):
        properties[row[0]].append(_Property._make([*row[1:], row[:3] in with_several]))
    return properties


def _choose_columns(table: TableFile, properties: list[_Property], names: Names) -> None:
    # The table says what the class is, unless some resources have further classes.
    if table.class_iri:
        properties = [one for one in properties if one.is_list or f"<{one.predicate}>" != RDF_TYPE]
    stems = distinct_names({one.predicate for one in properties}, names, ["iri"])
    for one in sorted(properties, key=lambda one: (stems[one.predicate], one.language)):
        language = in_usual_case(one.language) if one.language else None
        name = stems[one.predicate] + (f"@{language}" if language else "")
        sql_type, reason = column_type(one.forms, one.whole_digits, one.fraction_digits)
        table.columns.append(Column(name, one.predicate, language, sql_type, one.is_list))
        if reason and table.path.suffix != ".csv":
            table.warnings.append(f"{table.path.name}: the column {name} is text, since {reason}")


def _assemble_rows(database: Database, table: TableFile, number: int, passes: int) -> None:
    """Create the table `assembled`, with `iri` and the texts of the columns as `c0`, `c1`, ..."""
    selected = ["if(starts_with(s, '<'), s[2:-2], s) AS iri"]
    for place, column in enumerate(table.columns):
        predicate, language = f"<{column.predicate}>", (column.language or "").lower()
        belongs = f"p = {sql_text(predicate)} AND language = {sql_text(language)}"
        if column.is_list:
            selected.append(f"list_sort(list(text) FILTER ({belongs})) AS c{place}")
        else:
            selected.append(f"any_value(CASE WHEN {belongs} THEN text END) AS c{place}")
    for part in range(passes):
        database.run(f"""
            {"INSERT INTO assembled" if part else "CREATE OR REPLACE TABLE assembled AS"}
            SELECT {", ".join(selected)} FROM cells
            WHERE id = {number} AND bucket >= {_BUCKETS * part // passes}
                AND bucket < {_BUCKETS * (part + 1) // passes}
            GROUP BY s""")


def _write_parquet(database: Database, table: TableFile) -> None:
    selected = ["iri"]
    for place, column in enumerate(table.columns):
        value = f"c{place}::{column.type}"
        if column.is_list:
            value = f"list_sort({value}[])"
        selected.append(f'{value} AS "{column.name}"')
    database.run(f"""
        COPY (SELECT {", ".join(selected)} FROM assembled ORDER BY iri)
        TO {sql_text(table.path)} (FORMAT parquet, ROW_GROUP_SIZE_BYTES {_ROW_GROUP_BYTES})""")


def _write_csv(database: Database, table: TableFile) -> None:
    """Write values in their lexical forms, and lists as JSON, which no value can be mistaken in."""
    selected = ["iri"]
    guarded = []
    for place, column in enumerate(table.columns):
        selected.append(f"to_json(c{place})::TEXT" if column.is_list else f"c{place}")
        # Typed values were checked against their patterns, and `-1E3` has to stay a number.
        if column.type == "VARCHAR" and not column.is_list:
            guarded.append(place + 1)
    rows = database.stream(f"SELECT {', '.join(selected)} FROM assembled ORDER BY iri")
    batch: list[list[Any]] = [["iri", *(column.name for column in table.columns)]]
    with table.path.open("wb") as file:
        while batch:
            text = io.StringIO()
            csv.writer(text).writerows(batch)
            file.write(escape_terminal_codes(text.getvalue().encode()))
            batch = list(map(list, islice(rows, _CSV_ROWS_PER_WRITE)))
            for row in batch:
                for place in guarded:
                    row[place] = row[place] and escape_formula(row[place])


def _replace_tables(written: list[TableFile], folder: Path, format: str) -> None:
    """Move the new tables into the folder, and remove the old ones that they do not replace."""
    manifest = folder / _MANIFEST
    lines = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
    earlier = set(lines[1:]) & set(os.listdir(folder)) if lines[:1] == [_MANIFEST_HEADER] else set()
    names = {table.path.name for table in written}
    stale = {name for name in earlier - names if name.endswith(f".{format}")}
    for name in stale:
        (folder / name).unlink()
    manifest.write_text(
        "\n".join([_MANIFEST_HEADER, *sorted(earlier - stale | names), ""]), "utf-8"
    )
    for table in written:
        table.path = table.path.replace(folder / table.path.name)
