"""Running proposed rules on the pages. This is the only module of the learner to use the engine."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from html2rdf.authoring.learning.areas import Area, Keys, Records
from html2rdf.authoring.yaml_text import flow_yaml
from html2rdf.dom import GROUP, Element, Text, Tree
from html2rdf.engine.context import Context, Extraction
from html2rdf.engine.items import Function, Item, Kind
from html2rdf.engine.link import Program, Tracer
from html2rdf.engine.lost_characters import without_lost_characters
from html2rdf.engine.model import Action
from html2rdf.engine.operation import Writes
from html2rdf.errors import PipelineError, quoted
from html2rdf.language.loading import model_from_mapping, model_from_yaml
from html2rdf.page import Page

# The property under which a trial pipeline nests its records.
_RECORDS = "records"
_VALUES_IN_COMMENT = 2
_LONGEST_QUOTED_VALUE = 40


class TrialResult(NamedTuple):
    """The values that one rule produced when it was run on some pages or records."""

    rows: list[list[Any]]
    """One list for each page or record, with the values that the rule produced there."""
    fits: bool
    """Whether the rule ran without any problem, such as a text that does not fit its datatype."""
    is_valid: bool = True
    """Whether the rule could be loaded. An invalid rule is not run, and has no values."""

    @property
    def values(self) -> list[Any]:
        """The rule's values from all the pages or records, in one list."""
        return [value for row in self.rows for value in row]

    @property
    def hits(self) -> int:
        """The number of pages or records in which the rule produced at least one value."""
        return sum(map(bool, self.rows))


def try_rules(rules: Sequence[Mapping[str, Any]], records: Records) -> list[TrialResult]:
    """Run some value rules on the given pages or records, and return one result for each rule.

    All the rules run together in one pipeline, since tables are slow to read.
    """
    if not rules:
        return []
    properties = {f"rule{number}": rule for number, rule in enumerate(rules)}
    try:
        program = _build_program(properties, records)
    except PipelineError:
        # A rule may have a selector that the pipeline's dialect lacks. The others are still tried.
        if len(rules) == 1:
            return [TrialResult([[] for _ in records.areas], fits=False, is_valid=False)]
        half = len(rules) // 2
        return try_rules(rules[:half], records) + try_rules(rules[half:], records)
    trees = dict.fromkeys(tree for _, tree in records.areas)
    outputs: list[Keys] = []
    with_problems = set()
    for tree in trees:
        run = _run(program, tree)
        outputs += _innermost_records(run, depth=max(1, len(records.outer)))
        problems = without_lost_characters(run.problems)
        with_problems |= {(problem.rule or "").partition(" ")[0] for problem in problems}
    if len(outputs) != len(records.areas):
        # Which rows of a table are data depends on the columns that are asked for.
        by_area = dict(zip(_selected_areas(properties, records, trees), outputs, strict=True))
        outputs = [by_area.get(area) or dict.fromkeys(properties) for area in records.areas]
    return [
        TrialResult([_as_list(output[name]) for output in outputs], fits=name not in with_problems)
        for name in properties
    ]


def _innermost_records(run: Extraction, depth: int) -> list[Keys]:
    """Return the output records that are nested `depth` levels deep in a trial run's output."""
    records = [run.record]
    for _ in range(depth):
        records = [inner for record in records for inner in _as_list(record[_RECORDS])]
    return records


def records_by(rule: Records, trees: Iterable[Tree]) -> Records:
    """Run a rule's `each` or `rows` keys on some pages, and return the records that they select."""
    return rule._replace(areas=_selected_areas({}, rule, trees))


def _selected_areas(
    properties: Mapping[str, Any], rule: Records, trees: Iterable[Tree]
) -> list[Area]:
    """Run a rule that selects records, and return the element of each record that it selects."""
    areas: list[Area] = []

    # The rule gets a `class`, and the action that writes it sees each record's element once.
    def trace(action: Action, kind: Kind, function: Function) -> Function:
        def note_record(item: Item, context: Context) -> Item:
            if kind is Kind.ELEMENTS:
                # `tree` is the page that the loop below is running.
                areas.append(Area(item[0], tree))
                if item[0] not in tree.sections:
                    tree.sections.update(context.tree.sections)
            output: Item = function(item, context)
            return output

        return note_record if action.operation.writes is Writes.CLASS else function

    program = _build_program(properties, rule._replace(keys=rule.keys | {"class": "record"}), trace)
    for tree in trees:
        _run(program, tree)
    return areas


def texts_as_records(texts: Sequence[str], attribute: str | None, page: Tree) -> Records:
    """Build a page with one `p` record for each text, to try cleaning and type keys on the texts.

    Each `p` also has its text in `attribute`, if given. The language and base URL are `page`'s.
    """
    root = Element(GROUP, {"lang": page.language_of(page.root) or ""})
    for text in texts:
        paragraph = Element("p", {attribute: text} if attribute else {})
        root.append(paragraph)
        paragraph.append(Text(text))
    tree = Tree(root, page.base)
    return Records({"each": "p"}, [Area(paragraph, tree) for paragraph in root])


def sample_comment(result: TrialResult, records: Records) -> str:
    """Return a comment that shows a rule's first values: `"Ann", "Bo", … (in 3 of 5 pages)`."""
    distinct = list(dict.fromkeys(map(str, result.values)))
    sample = ", ".join(map(quote_value, distinct[:_VALUES_IN_COMMENT]))
    if len(distinct) > _VALUES_IN_COMMENT:
        sample += ", …"
    if result.hits == len(result.rows):
        return sample
    unit = "" if records.keys else " pages"
    return f"{sample} (in {result.hits:,} of {len(result.rows):,}{unit})"


def quote_value(value: object) -> str:
    """Return a value in quotes, shortened to fit in a comment of a suggested pipeline."""
    return quoted(str(value), _LONGEST_QUOTED_VALUE)


def _build_program(
    properties: Mapping[str, Any], records: Records, tracer: Tracer | None = None
) -> Program:
    """Build a runnable pipeline that applies the rules in `properties` to each of the records."""
    pipeline = {**records.keys, "properties": properties} if properties else records.keys
    for outer in reversed(records.outer or ({},)):
        pipeline = {**outer, "properties": {_RECORDS: pipeline}}
    if "lookups" in pipeline or "include" in pipeline:
        # Lookup tables and included files are found relative to the pipeline's file.
        return Program(
            model_from_yaml(flow_yaml(pipeline), records.file), records=True, tracer=tracer
        )
    return Program(model_from_mapping(pipeline), records=True, tracer=tracer)


def _run(program: Program, tree: Tree) -> Extraction:
    return program.run(Page(b"", tree.iri), tree.iri, tree.root)


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
