"""Records as a table: a feed with the extracted fields added, or a row for each resource.

The header is known only at the end, since feeds differ in their columns, and so do the rows of
JSON Lines. Until then each page is a pickled `_Part`.
"""

import pickle
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, compress, repeat
from typing import IO, Any, NoReturn, TypeAlias

from html2rdf.formats.json_records import record_json
from html2rdf.formats.writer import Extracted, Vocabulary, Writer
from html2rdf.report import RunError
from html2rdf.scripts.model import Number

VALUE_SEPARATOR = "|"
DEEPEST_COLUMN = 100
"""Each row repeats the fields around it, so a table grows with the square of its depth."""

_Path: TypeAlias = str
"""The names that lead to a field, each after a `_STEP`. A text hashes faster than a tuple."""
_STEP = "\x00"
_Row: TypeAlias = dict[_Path, str]
_Part: TypeAlias = tuple[dict[str, str], dict[_Path, list[str]], int]
"""The cells that a page came with, its fields as columns, and its number of rows."""

_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\ufeff]*[=+@＝＋＠－-]").match
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)*").fullmatch


class CsvWriter(Writer):
    writes_records = True
    delimiter = ","

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.rewrite = self._table

    def page(self, extracted: Extracted) -> bytes:
        page = extracted.page
        cells = {"page": extracted.iri}
        if page.cells is not None:
            # The feed's own cells are the user's data, but the page is as untrusted as any.
            cells = {k: _as_text(v) if v == page.markup else v for k, v in page.cells.items()}
        rows = _rows(extracted.record, spread=page.cells is None)
        paths = dict.fromkeys(chain.from_iterable(rows))
        fields = {path: list(map(dict.get, rows, repeat(path), repeat(""))) for path in paths}
        return pickle.dumps((cells, fields, len(rows)))

    def _table(self, document: IO[bytes]) -> Iterator[bytes]:
        columns: dict[str, None] = {}
        found: dict[_Path, None] = {}
        filled: set[_Path] = set()
        for cells, fields, _ in _parts(document):
            columns |= dict.fromkeys(cells)
            found |= dict.fromkeys(fields)
            filled.update(compress(fields, map(any, fields.values())))
        # A field that holds only records gets no column, since their own fields do.
        holders = {path.rpartition(_STEP)[0] for path in found}
        order = {name: at for at, name in enumerate(self.vocabulary.fields)}
        paths = [path for path in found if path in filled or path not in holders]
        paths.sort(key=lambda path: order.get(path.split(_STEP)[1], 0))
        yield _encode([self._line(list(map(_as_text, _header(list(columns), paths))))])
        for cells, fields, count in _parts(document):
            given = [[cells.get(name, "")] * count for name in columns]
            extracted = [fields.get(path) or [""] * count for path in paths]
            yield _encode(map(self._line, zip(*given, *extracted, strict=True)))

    def _line(self, cells: Sequence[str]) -> str:
        if self._needs_quotes("".join(cells)):
            cells = [
                '"' + c.replace('"', '""') + '"' if self._needs_quotes(c) else c for c in cells
            ]
        return (self.delimiter.join(cells) or '""') + "\n"

    def _needs_quotes(self, c: str) -> bool:
        # Some spreadsheets split at semicolons and tabs, whatever the file's delimiter.
        return '"' in c or self.delimiter in c or "\n" in c or "\r" in c or ";" in c or "\t" in c


class TsvWriter(CsvWriter):
    delimiter = "\t"


class _PlainUnpickler(pickle.Unpickler):
    """Parts may come from a state's folder, and a file there must not be able to run code."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise RunError("a stored row is damaged; remove the state's folder to start afresh")


def _parts(document: IO[bytes]) -> Iterator[_Part]:
    document.seek(0)
    with suppress(EOFError):
        while True:
            yield _PlainUnpickler(document).load()


def _rows(record: dict[str, Any], *, spread: bool) -> list[_Row]:
    """With `spread`, each record in a list takes a row, which repeats the fields around it."""
    rows = []
    pending: list[tuple[_Path, dict[str, Any], _Row]] = [("", record, {})]
    while pending:
        path, record, outer = pending.pop()
        row = outer.copy()
        listed: list[tuple[_Path, dict[str, Any]]] = []
        _fill(row, path, record, listed if spread else None)
        if listed:
            pending += [(at, inner, row) for at, inner in reversed(listed)]
        else:
            rows.append(row)
    return rows


def _fill(
    row: _Row, at: _Path, record: dict[str, Any], listed: list[tuple[_Path, Any]] | None
) -> None:
    for path, value in zip(_paths(at, *record), record.values(), strict=True):
        if type(value) is str:
            row[path] = value if value[:1].isalnum() else _as_text(value)
        elif type(value) is int:
            row[path] = str(value)
        elif type(value) is Number:
            row[path] = value.text
        elif type(value) is list and len(value) == 1 and type(value[0]) is str:
            row[path] = _as_text(value[0])
        elif type(value) is dict and path.count(_STEP) < DEEPEST_COLUMN:
            row[path] = ""
            _fill(row, path, value, listed)
        elif type(value) is not list:
            row[path] = _cell(value)
        elif not any(type(member) is dict for member in value):
            row[path] = _cell(value[0]) if len(value) == 1 else _joined(value)
        elif (
            listed is None or path.endswith(f"{_STEP}@graph") or path.count(_STEP) >= DEEPEST_COLUMN
        ):
            row[path] = record_json(value)
        else:
            row[path] = ""
            listed += [(path, m if type(m) is dict else {"value": m}) for m in value]


@lru_cache(maxsize=1024)
def _paths(at: _Path, *names: str) -> list[_Path]:
    """Cached so that records share their path strings, which are then hashed and pickled once."""
    return [f"{at}{_STEP}{name}" for name in names]


def _cell(value: Any) -> str:
    return "" if value is None else _as_text(value) if type(value) is str else record_json(value)


def _joined(values: list[Any]) -> str:
    texts = [value if type(value) is str else record_json(value) for value in values]
    return _as_text(VALUE_SEPARATOR.join(texts))


def _as_text(text: str) -> str:
    """Keep a spreadsheet from taking a text for a formula."""
    return f"'{text}" if _FORMULA(text) and not _NEGATIVE_NUMBER(text) else text


def _encode(lines: Iterable[str]) -> bytes:
    return "".join(lines).encode("utf-8", "backslashreplace")


def _header(columns: list[str], paths: list[_Path]) -> list[str]:
    header, taken = columns.copy(), {name.casefold() for name in columns}
    for path in paths:
        name = ".".join(re.sub("^@", "_", step) for step in path.split(_STEP)[1:])
        while name.casefold() in taken:
            name += "_extracted"
        taken.add(name.casefold())
        header.append(name)
    return header
