"""Cleaning each text by itself."""

from collections.abc import Callable
from functools import partial

from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import TEXTS, ActionOptions, Stage, Study, operation
from html2rdf.engine.setup import Setup
from html2rdf.operations.finding import as_slice
from html2rdf.patterns import Pattern, SlowPatterns
from html2rdf.texts import Text

cleaning = partial(operation, stage=Stage.CLEAN, takes=TEXTS)

_MATCH = Key(Shape.PATTERN, "Keeps group 1 of the first hit, else all of it. No hit, no value.")
_PIECES = {
    "all": Key(Shape.BOOLEAN, "Makes `match` give every hit."),
    "part": Key(Shape.PART, "An index or a slice of each text's pieces."),
}


def in_any_order(other: str, written: ActionOptions) -> bool:
    """For a key such as `default`, whose place nobody would read as an order."""
    return True


def each_text(
    action: Action,
    setup: Setup,
    change: Callable[[str, SlowPatterns], list[str]],
) -> Batched:
    """Put any number of texts in the place of each."""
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
        "data": Key(Shape.REPLACEMENTS, r"`[pattern, text]`, or several. `\1` is group 1.", True)
    },
    hint="the replacement leaves no text",
)
def _replace(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Each text, with every hit of a pattern replaced."""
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
    several=lambda options: not isinstance(options.get("part"), int) or None,
    fault=_split_fault,
    hint=Study.PATTERN,
)
def _split(action: Action, kind: Kind, setup: Setup) -> Batched:
    """The pieces of each text."""
    separator, options = action.options["data"], action.options
    part, hits = _part(options), _hits(options["match"], options) if "match" in options else None

    def split(text: str, slow: SlowPatterns) -> list[str]:
        pieces = [piece.strip() for piece in text.split(separator)]
        return ([hit for piece in pieces for hit in hits(piece, slow)] if hits else pieces)[part]

    return each_text(action, setup, split)


@cleaning(
    "Match",
    rule_key="match",
    keys={"data": _MATCH._replace(required=True), **_PIECES},
    several=lambda options: (options.get("all") and type(options.get("part")) is not int) or None,
    searches=True,
    hint=Study.PATTERN,
)
def _match(action: Action, kind: Kind, setup: Setup) -> Batched:
    """What a pattern finds in each text."""
    hits, part = _hits(action.options["data"], action.options), _part(action.options)
    return each_text(action, setup, lambda text, slow: hits(text, slow)[part])


def _part(options: ActionOptions) -> slice:
    return as_slice(options.get("part", (None, None)))


def _hits(source: str, options: ActionOptions) -> Callable[[str, SlowPatterns], list[str]]:
    pattern = Pattern(source)
    group = min(1, pattern.compiled.groups)
    if options.get("all"):
        return lambda text, slow: [hit[group] or "" for hit in pattern.find_all(text, slow)]
    return lambda text, slow: [hit[group] or ""] if (hit := pattern.search(text, slow)) else []


@cleaning(
    "Missing",
    rule_key="missing",
    keys={"data": Key(Shape.TEXTS, "Texts that stand for no value, such as `N/A`.", True)},
    commutes=in_any_order,
    hint="its texts are all listed under `missing`",
)
def _missing(action: Action, kind: Kind, setup: Setup) -> Batched:
    """The texts that are not listed, either as they were read or as they are now."""
    listed = {text.strip() for text in action.options["data"]}

    def unless_listed(member: Text, context: Context) -> list[Text]:
        return [] if member[0].strip() in listed or member[2].strip() in listed else [member]

    return each_member(unless_listed, action.label)


@cleaning(
    "Truncate",
    rule_key="truncate",
    keys={"data": Key(Shape.LENGTH, "The most characters to keep.", True)},
)
def _truncate(action: Action, kind: Kind, setup: Setup) -> Batched:
    """The start of each text."""
    length = action.options["data"]
    return each_text(action, setup, lambda text, _: [text[:length]])


def _case_commutes(other: str, written: ActionOptions) -> bool:
    if other in ("split", "join"):
        separator = str(written[other])
        return separator.lower() == separator.upper()
    return other == "truncate" or (other == "slug" and written["case"] == "lower")


@cleaning(
    "Case",
    rule_key="case",
    keys={"data": Key(Shape.CHOICE, "The letter case to give.", True, ("lower", "upper"))},
    commutes=_case_commutes,
)
def _case(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Each text in lower or upper case."""
    change = getattr(str, action.options["data"])
    return each_text(action, setup, lambda text, _: [change(text)])
