"""A page's rows in the studio's table of records. They are the rows that a CSV file would have."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias

from html2rdf.engine.context import Context
from html2rdf.engine.items import REFUSED, Function, Item, Kind
from html2rdf.engine.model import Action, Model
from html2rdf.engine.records import Record
from html2rdf.errors import InvalidValue, Problem, printable, quoted
from html2rdf.formats.json_records import record_json
from html2rdf.studio.page_view import JsonObject, PageView, truncate_for_display

_MOST_ROWS = 5000
"""The most rows of one page that the table holds."""
_DEEPEST = 20
"""The depth of nested records beyond which a record is shown as JSON in one cell."""

_Row: TypeAlias = dict[str, list[str]]
"""A row's cells by column. A cell has its text, and then the message of any problem."""


def records_view(model: Model, page: PageView) -> JsonObject:
    """Run a pipeline on a page, and return its rows and the problems that belong to no cell."""
    failures = _FailureTracer()
    run = page.run(model, failures, records=True)
    rows = list(islice(failures.rows(run.record, "", {}), _MOST_ROWS + 1))
    messages = map(_message_of, run.problems)
    return {
        "rows": rows[:_MOST_ROWS],
        "isCut": len(rows) > _MOST_ROWS,
        "problem": next((text for text in messages if text not in failures.shown), ""),
    }


class _FailureTracer:
    """An engine tracer that notes which field of which record had a problem.

    The run itself reports a problem only once, however many records have it.
    """

    def __init__(self) -> None:
        self._failures: dict[int, dict[str, str]] = defaultdict(dict)
        self._records: list[Record] = []
        """The records that failed. They are kept, so that no other record gets the same `id`."""
        self._by_raw: dict[tuple[str | None, str | None], Problem] = {}
        self._latest: dict[str | None, Problem] = {}
        self.shown: set[str] = set()
        """The messages that stand in a cell."""

    def __call__(self, action: Action, kind: Kind, function: Function) -> Function:
        label, name = action.label, action.rule[-1] if action.rule else ""

        def note(problem: Problem, context: Context) -> None:
            self._records.append(context.resource)
            self._failures[id(context.resource)].setdefault(name, _message_of(problem))

        def note_failures(item: Item, context: Context) -> Any:
            problems = context.run.problems
            count_before = len(problems)
            try:
                result = function(item, context)
            except InvalidValue as error:
                note(Problem("", str(error)), context)
                raise
            for problem in problems[count_before:]:
                self._by_raw[problem.rule, problem.raw] = self._latest[problem.rule] = problem
                note(problem, context)
            if label in self._latest:
                # A problem that was reported for an earlier record is known by its text.
                for member in item if kind is not Kind.ELEMENTS else ():
                    known = member[2] and self._by_raw.get((label, member[2]))
                    if known:
                        note(known, context)
                if result is REFUSED and item is not REFUSED:
                    note(self._latest[label], context)
            return result

        return note_failures

    def rows(self, record: Record, prefix: str, outer: _Row) -> Iterator[_Row]:
        """Yield a row for each innermost listed record, with the cells of the records around it."""
        row = outer.copy()
        listed = list(self._fill(row, record, prefix))
        for column, member in listed:
            yield from self.rows(member, f"{column}\n", row)
        if not listed:
            yield row

    def _fill(self, row: _Row, record: Record, prefix: str) -> Iterator[tuple[str, Record]]:
        """Add a record's cells to a row, and yield the records in its lists with their columns.

        The name of a column has a line for each field that leads to it.
        """
        failures = self._failures.get(id(record), {})
        may_nest = prefix.count("\n") < _DEEPEST
        for name, value in record.items():
            column, values = prefix + name, value if type(value) is list else [value]
            if type(value) is dict and may_nest:
                yield from self._fill(row, value, f"{column}\n")
            elif may_nest and name != "@graph" and any(type(each) is dict for each in values):
                for each in values:
                    yield column, each if type(each) is dict else {"value": each}
            else:
                texts = (v if type(v) is str else record_json(v) for v in values if v is not None)
                row[column] = [truncate_for_display(" | ".join(texts))]
                if name in failures:
                    row[column].append(failures[name])
                    self.shown.add(failures[name])


def _message_of(problem: Problem) -> str:
    return printable(f"{quoted(problem.raw)} {problem.message}" if problem.raw else problem.message)
