"""Operations that clean each text separately, such as Replace, Split and Match."""

from collections.abc import Callable
from functools import partial

from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import TEXTS, ActionOptions, MissDiagnosis, Stage, always, operation
from html2rdf.engine.setup import Setup
from html2rdf.operations.finding import as_slice
from html2rdf.patterns import Pattern, SlowPatterns
from html2rdf.texts import Text

cleaning = partial(operation, stage=Stage.CLEAN, takes=TEXTS)
"""The decorator that declares an operation which takes texts, in a rule's cleaning stage."""

_MATCH = Key(
    Shape.PATTERN,
    "Keeps group 1 of the first match, or the whole match if the pattern has no group. "
    "A text that does not match gives no value.",
)
_PIECES = {
    "all": Key(Shape.BOOLEAN, "Makes `match` keep every match, not only the first."),
    "part": Key(Shape.PART, "Keeps only this index or slice of each text's pieces or matches."),
}


def always_commutes(other: str, written: ActionOptions) -> bool:
    """Return True: the `commutes` of a cleaning key that may be written anywhere in a rule.

    An example is `default`. Nobody would take its place among the keys as the order of the steps.
    """
    return True


def each_text(
    action: Action,
    setup: Setup,
    change: Callable[[str, SlowPatterns], list[str]],
) -> Batched:
    """Return a batch function that replaces each text with the texts that `change` makes of it.

    Empty results are dropped, unless the pipeline sets `keep_empty`.
    """
    keep_empty = setup.settings.keep_empty

    def clean(member: Text, context: Context) -> list[Text]:
        text, element, raw, form = member
        pieces = change(text, context.tree.slow_patterns)
        if form == "iri" and pieces != [text]:
            form = "data"
        return [(piece, element, raw, form) for piece in pieces if piece or keep_empty]

    return each_member(clean, action.label)


@cleaning(
    "Replace",
    rule_key="replace",
    keys={
        "data": Key(
            Shape.REPLACEMENTS,
            r"A pair `[pattern, text]`, or a list of pairs. `\1` is group 1.",
            required=True,
        )
    },
    hint="the replacement leaves no text",
    is_pure=always,
)
def _replace(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Replaces every match of a pattern in each text."""
    pairs = [(Pattern(source), replacement) for source, replacement in action.options["data"]]

    def replace(text: str, slow: SlowPatterns) -> list[str]:
        for pattern, replacement in pairs:
            text = pattern.replace(replacement, text, slow)
        return [text]

    return each_text(action, setup, replace)


def _split_fault(options: ActionOptions) -> str | None:
    if options.get("all") and "match" not in options:
        return "has `all`, which needs `match`"
    return None if options["data"] else "needs a text to split at"


@cleaning(
    "Split",
    rule_key="split",
    keys={
        "data": Key(Shape.ANY_TEXT, "The text to split at. Pieces are trimmed.", required=True),
        "match": _MATCH,
        **_PIECES,
    },
    absorbs=("match",),
    several=lambda options: None if isinstance(options.get("part"), int) else True,
    fault=_split_fault,
    hint=MissDiagnosis.PATTERN,
    is_pure=always,
)
def _split(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Splits each text into pieces at a separator."""
    separator, options = action.options["data"], action.options
    part = _part(options)
    find_matches = _match_finder(options["match"], options) if "match" in options else None

    def split(text: str, slow: SlowPatterns) -> list[str]:
        pieces = [piece.strip() for piece in text.split(separator)]
        if find_matches:
            pieces = [match for piece in pieces for match in find_matches(piece, slow)]
        return pieces[part]

    return each_text(action, setup, split)


@cleaning(
    "Match",
    rule_key="match",
    keys={"data": _MATCH._replace(required=True), **_PIECES},
    several=lambda options: (
        True if options.get("all") and type(options.get("part")) is not int else None
    ),
    searches=True,
    hint=MissDiagnosis.PATTERN,
    is_pure=always,
)
def _match(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Replaces each text with the part of it that matches a pattern."""
    find_matches = _match_finder(action.options["data"], action.options)
    part = _part(action.options)
    return each_text(action, setup, lambda text, slow: find_matches(text, slow)[part])


def _part(options: ActionOptions) -> slice:
    return as_slice(options.get("part", (None, None)))


def _match_finder(source: str, options: ActionOptions) -> Callable[[str, SlowPatterns], list[str]]:
    """Return a function that lists a pattern's first match in a text or, with `all`, each one."""
    pattern = Pattern(source)
    group = min(1, pattern.compiled.groups)
    if options.get("all"):
        return lambda text, slow: [match[group] or "" for match in pattern.find_all(text, slow)]
    return lambda text, slow: [match[group] or ""] if (match := pattern.search(text, slow)) else []


@cleaning(
    "Missing",
    rule_key="missing",
    keys={"data": Key(Shape.TEXTS, "Texts that stand for no value, such as `N/A`.", required=True)},
    commutes=always_commutes,
    hint="its texts are all listed under `missing`",
    is_pure=always,
)
def _missing(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Drops the texts that stand for no value. It checks each text before and after cleaning."""
    placeholders = {text.strip() for text in action.options["data"]}

    def drop_placeholder(member: Text, context: Context) -> list[Text]:
        text, _, raw, _ = member
        return [] if text.strip() in placeholders or raw.strip() in placeholders else [member]

    return each_member(drop_placeholder, action.label)


@cleaning(
    "Truncate",
    rule_key="truncate",
    keys={"data": Key(Shape.LENGTH, "The most characters to keep.", required=True)},
    is_pure=always,
)
def _truncate(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Cuts each text to a maximum number of characters."""
    length = action.options["data"]
    return each_text(action, setup, lambda text, _: [text[:length]])


def _case_commutes(other: str, written: ActionOptions) -> bool:
    """Return whether `case` and another cleaning key give the same result in either order."""
    if other in ("split", "join"):
        separator = str(written[other])
        return separator.lower() == separator.upper()
    return other == "truncate" or (other == "slug" and written["case"] == "lower")


@cleaning(
    "Case",
    rule_key="case",
    keys={
        "data": Key(
            Shape.CHOICE,
            "The letter case to convert to.",
            required=True,
            choices=("lower", "upper"),
        )
    },
    commutes=_case_commutes,
    is_pure=always,
)
def _case(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Converts each text to lower or upper case."""
    change = getattr(str, action.options["data"])
    return each_text(action, setup, lambda text, _: [change(text)])
