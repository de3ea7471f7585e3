"""Trying rules on the pages. This is the learner's one use of the engine."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.yaml_text import flow
from html2rdf.dom import GROUP, Element, Text, Tree
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.link import Program, Tracer
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Writes
from html2rdf.errors import PipelineError, quoted
from html2rdf.language.loading import model_from_mapping, model_from_yaml
from html2rdf.page import Page

_RECORDS = "records"


class TrialResult(NamedTuple):
    rows: list[list[Any]]
    """The values of each record."""
    fits: bool
    """Whether there was no problem."""
    is_valid: bool = True

    @property
    def values(self) -> list[Any]:
        return [value for row in self.rows for value in row]

    @property
    def hits(self) -> int:
        return sum(map(bool, self.rows))


def try_rules(rules: Sequence[Mapping[str, Any]], records: Records) -> list[TrialResult]:
    """What each value rule gives. One run serves them all, since tables are slow to read."""
    if not rules:
        return []
    properties = {f"rule{number}": rule for number, rule in enumerate(rules)}
    try:
        program = _linked(properties, records)
    except PipelineError:
        # Such as a selector that the pipeline's dialect lacks. The other rules are still tried.
        if len(rules) == 1:
            return [TrialResult([[] for _ in records.areas], fits=False, is_valid=False)]
        half = len(rules) // 2
        return try_rules(rules[:half], records) + try_rules(rules[half:], records)
    found: list[Keys] = []
    troubled = set()
    for tree in dict.fromkeys(tree for _, tree in records.areas):
        run = _run(program, tree)
        some = [run.record]
        for _ in range(max(1, len(records.outer))):
            some = [inner for record in some for inner in _listed(record[_RECORDS])]
        found += some
        troubled |= {(problem.rule or "").partition(" ")[0] for problem in run.problems}
    if len(found) != len(records.areas):
        # Which rows of a table are data depends on the columns that are asked for.
        trees = dict.fromkeys(tree for _, tree in records.areas)
        by_area = dict(zip(_areas(properties, records, trees), found, strict=True))
        found = [by_area.get(area) or dict.fromkeys(properties) for area in records.areas]
    return [
        TrialResult([_listed(record[name]) for record in found], name not in troubled)
        for name in properties
    ]


def records_by(rule: Records, trees: Iterable[Tree]) -> Records:
    """The records that some keys make from the elements of pages."""
    return rule._replace(areas=_areas({}, rule, trees))


def _areas(properties: Mapping[str, Any], rule: Records, trees: Iterable[Tree]) -> list[Area]:
    areas: list[Area] = []

    def noting(action: Action, kind: Kind, function: Function) -> Function:
        def note(item: Item, context: Context) -> Item:
            if kind is Kind.ELEMENTS:
                areas.append(Area(item[0], tree))
                tree.sections.update(context.tree.sections if item[0] not in tree.sections else {})
            given: Item = function(item, context)
            return given

        return note if action.operation.writes is Writes.CLASS else function

    program = _linked(properties, rule._replace(keys=rule.keys | {"class": "record"}), noting)
    for tree in trees:
        _run(program, tree)
    return areas


def texts_as_records(texts: Sequence[str], attribute: str | None, page: Tree) -> Records:
    """A `p` for each text, to try clean and type keys on. It has the text in `attribute` too."""
    root = Element(GROUP, {"lang": page.language_of(page.root) or ""})
    for text in texts:
        root.append(holder := Element("p", {attribute: text} if attribute else {}))
        holder.append(Text(text))
    tree = Tree(root, page.base)
    return Records({"each": "p"}, [Area(holder, tree) for holder in root])


def sample_of(result: TrialResult, records: Records) -> str:
    """A comment that shows what a rule gives."""
    distinct = list(dict.fromkeys(map(str, result.values)))
    shown = ", ".join(quoted(value, 40) for value in distinct[:2]) + ", …" * (len(distinct) > 2)
    if result.hits == len(result.rows):
        return shown
    return f"{shown} (in {result.hits:,} of {len(result.rows):,}{'' if records.keys else ' pages'})"


def _linked(
    properties: Mapping[str, Any], records: Records, tracer: Tracer | None = None
) -> Program:
    pipeline = {**records.keys, "properties": properties} if properties else records.keys
    for around in reversed(records.outer or ({},)):
        pipeline = {**around, "properties": {_RECORDS: pipeline}}
    if "lookups" in pipeline:
        return Program(model_from_yaml(flow(pipeline), records.file), records=True, tracer=tracer)
    return Program(model_from_mapping(pipeline), records=True, tracer=tracer)


def _run(program: Program, tree: Tree) -> Extraction:
    return program.run(Page(b"", tree.iri), tree.iri, tree.root)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
