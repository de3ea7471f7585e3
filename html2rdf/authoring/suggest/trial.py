"""Trying rules on the pages, with the production engine."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from html2rdf.authoring.suggest.records import Records
from html2rdf.engine.link import Program
from html2rdf.errors import quoted
from html2rdf.language.loading import model_from_mapping
from html2rdf.page import Page

Keys = dict[str, Any]


class Result(NamedTuple):
    rows: list[list[Any]]
    """The values of each record."""
    fits: bool
    """Whether there was no problem."""

    @property
    def values(self) -> list[Any]:
        return [value for row in self.rows for value in row]

    @property
    def hits(self) -> int:
        return sum(map(bool, self.rows))


def try_rules(rules: Sequence[Mapping[str, Any]], records: Records) -> list[Result]:
    """What each value rule gives. One run serves them all, since tables are slow to read."""
    if not rules:
        return []
    properties = {f"rule{number}": rule for number, rule in enumerate(rules)}
    pipeline = {"properties": {"records": {**records.keys, "properties": properties}}}
    program = Program(model_from_mapping(pipeline), records=True)
    found: list[Keys] = []
    troubled = set()
    for tree in dict.fromkeys(tree for _, tree in records.areas):
        run = program.run(Page(b"", tree.iri), tree.iri, tree.root)
        found += _listed(run.record["records"])
        troubled |= {(problem.rule or "").partition(" ")[0] for problem in run.problems}
    return [
        Result([_listed(record[name]) for record in found], name not in troubled)
        for name in properties
    ]


def sample_of(result: Result, records: Records) -> str:
    """A comment that shows what a rule gives."""
    distinct = list(dict.fromkeys(map(str, result.values)))
    shown = ", ".join(quoted(value, 40) for value in distinct[:2]) + ", …" * (len(distinct) > 2)
    if result.hits == len(result.rows):
        return shown
    return f"{shown} (in {result.hits:,} of {len(result.rows):,}{'' if records.keys else ' pages'})"


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
