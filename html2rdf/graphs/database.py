"""A temporary DuckDB database of triples, which moves to disk what does not fit in memory.

Terms are stored as N-Triples text, in the columns `s`, `p` and `o`.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, TypeAlias

from html2rdf.errors import Html2RdfError, needs_extra, printable
from html2rdf.options import Location
from html2rdf.terms import RDF_TYPE

StageProgress: TypeAlias = Callable[[str, int, int | None], None]
"""A function that is told a stage of the work, how much of it is done, and the total if known."""

_MEMORY_LIMIT = "480MB"
"""What DuckDB may count. The whole process takes up to twice as much."""
_MAX_THREADS = 2
"""Each thread needs memory of its own, which cannot move to disk."""
_LONGEST_LINE = 24 * 1024 * 1024
_ROWS_PER_FETCH = 2048

_MACROS = r"""
-- The end of a literal after its closing quote: '', '@en' or '^^<datatype>'.
CREATE MACRO literal_suffix(term) AS
    CASE WHEN ends_with(term, '"') THEN '' ELSE split_part(term, '"', -1) END;
-- What sort of value a term is: 'iri', 'blank', or the suffix of a literal.
CREATE MACRO sort_of(term) AS CASE
    WHEN starts_with(term, '"') THEN literal_suffix(term)
    WHEN starts_with(term, '<') THEN 'iri' ELSE 'blank' END;
-- N-Triples and JSON have the same escapes.
CREATE MACRO unquoted(text) AS
    CASE WHEN contains(text, '\') THEN json_extract_string(text, '$') ELSE text[2:-2] END;
-- The text of a literal, an IRI without its brackets, or the label of a blank node.
CREATE MACRO text_of(term, sort) AS CASE
    WHEN sort = 'iri' THEN term[2:-2] WHEN sort = 'blank' THEN term
    ELSE unquoted(term[:-1 - length(sort)]) END;
"""


def sql_text(text: Location) -> str:
    """Return a text as an SQL string."""
    return "'" + os.fspath(text).replace("'", "''") + "'"


def sql_list(texts: Iterable[str]) -> str:
    """Return texts as a list for SQL's `IN`."""
    return f"({', '.join(map(sql_text, texts)) or 'NULL'})"


class Database:
    """An open database, with a folder for temporary files."""

    def __init__(self, connection: Any, folder: Path, progress: StageProgress | None) -> None:
        self._connection, self.folder = connection, folder
        self.progress: StageProgress = progress or (lambda stage, done, total: None)
        self.prefixes: dict[str, str] = {}
        """The prefixes that the loaded files declare."""

    def run(self, sql: str) -> None:
        """Run statements that have no result."""
        self._connection.execute(sql)

    def rows(self, sql: str) -> list[Any]:
        """Return all rows of a query."""
        return list(self._connection.execute(sql).fetchall())

    def value(self, sql: str) -> Any:
        """Return the only value of a query."""
        return self.rows(sql)[0][0]

    def stream(self, sql: str) -> Iterator[Any]:
        """Yield the rows of a large query. No other query may run until the last row is taken."""
        self._connection.execute(sql)
        while rows := self._connection.fetchmany(_ROWS_PER_FETCH):
            yield from rows

    def load_lines(self, table: str, path: Path, columns: dict[str, str]) -> None:
        """Create a table from a file of rows whose values are separated by spaces."""
        self.run(f"CREATE TABLE {table} AS FROM {_csv(path, columns, ' ')}")

    def load(self, path: Location, table: str) -> None:
        """Create a table of a file's triples, with their repeats and without their graph names.

        The path may also be the folder of parts that a cluster has written.
        """
        self.run(f"CREATE TABLE {table} (s TEXT, p TEXT, o TEXT)")
        parts = sorted(map(str, Path(path).glob("part-*"))) if os.path.isdir(path) else []
        for file_path in parts or [os.fspath(path)]:
            self._load_file(file_path, table)

    def _load_file(self, path: Location, table: str) -> None:
        from html2rdf.graphs.reading import RdfFile

        file = RdfFile(path)
        # DuckDB takes in one part while the next is parsed.
        with ThreadPoolExecutor(1) as loader:
            loading = None
            for part in file.parts(self.folder, partial(self.progress, f"reading {file.path}")):
                if loading:
                    loading.result()
                loading = loader.submit(self._insert_quads, part, table)
            if loading:
                loading.result()
        if self.value(f"SELECT count(*) FROM {table} WHERE starts_with(o, '<<')"):
            raise file.error("has triples as values (RDF 1.2), which html2rdf cannot read")
        self.prefixes |= file.prefixes

    def _insert_quads(self, part: Path, table: str) -> None:
        """Move the triples of a file from pyoxigraph's N-Quads serializer into a table."""
        # The serializer escapes tabs. A graph name is a last word with no quote in it.
        self.run(f"""
            INSERT INTO {table}
            SELECT s, p, CASE WHEN ends_with(rest, '"') OR NOT contains(rest, ' ') THEN rest
                ELSE regexp_replace(rest, ' [<_][^ "]*$', '') END
            FROM (
                SELECT split_part(line, ' ', 1) AS s, split_part(line, ' ', 2) AS p,
                    line[length(s) + length(p) + 3 : -3] AS rest
                FROM {_csv(part, {"line": "TEXT"}, chr(9))})""")
        part.unlink()

    def load_graph(self, path: Location) -> None:
        """Create the tables `triples`, without repeats, `classes` and `members`.

        `classes` has the `id`, the term (`class`) and the `size` of each class. `members` has a
        subject `s` with the `id` of each of its classes. A subject without any has the class ''.
        """
        self.load(path, "loaded")
        self.progress("removing repeats", 0, None)
        self.run(f"""
            CREATE TABLE triples AS SELECT DISTINCT * FROM loaded;
            DROP TABLE loaded;
            CREATE TABLE types AS
                SELECT s, o AS class FROM triples WHERE p = '{RDF_TYPE}' AND starts_with(o, '<');
            INSERT INTO types SELECT DISTINCT s, '' FROM triples ANTI JOIN types USING (s);
            CREATE TABLE classes AS SELECT *, row_number() OVER (ORDER BY class)::INT AS id
                FROM (SELECT class, count(*) AS size FROM types GROUP BY class);
            CREATE TABLE members AS SELECT s, id FROM types JOIN classes USING (class);
            DROP TABLE types""")


def _csv(path: Path, columns: dict[str, str], separator: str) -> str:
    return f"""read_csv(
        {sql_text(path)}, columns = {columns}, delim = '{separator}', quote = '', escape = '',
        header = false, auto_detect = false, hive_partitioning = false,
        max_line_size = {_LONGEST_LINE}, buffer_size = {_LONGEST_LINE})"""


@contextmanager
def open_scratch_database(command: str, progress: StageProgress | None) -> Iterator[Database]:
    """Yield an empty database for a command such as `diff`, and remove its files afterwards."""
    with needs_extra("graphs", command):
        import duckdb
        import pyoxigraph  # noqa: F401

    with TemporaryDirectory(prefix="html2rdf-") as folder:
        settings: dict[str, Any] = {
            "memory_limit": _MEMORY_LIMIT,
            "threads": min(os.cpu_count() or 1, _MAX_THREADS),
            "temp_directory": os.path.join(folder, "spill"),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=settings) as connection:
                connection.execute(f"SET enable_progress_bar = false; {_MACROS}")
                try:
                    yield Database(connection, Path(folder), progress)
                finally:
                    # After Ctrl-C, closing would wait for the threads that still run the query.
                    connection.interrupt()
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise Html2RdfError(
                f"{command} ran out of room: {printable(str(error).splitlines()[0])}; "
                f"its temporary files go to {gettempdir()}, unless TMPDIR names another folder"
            ) from None
        except RuntimeError as error:
            # DuckDB replaces the exception that a signal raises during a query.
            if str(error) == "Query interrupted":
                raise error.__cause__ or KeyboardInterrupt() from None
            raise
