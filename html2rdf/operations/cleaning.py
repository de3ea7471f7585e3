"""Cleaning texts. A rule's keys apply in the order in which they are declared here."""

from collections.abc import Callable
from functools import partial

from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Function, Item, Kind, each_member, element_of, has_value
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.operation import ANY_KIND, TEXTS, Options, Stage, Study, operation
from html2rdf.engine.setup import Setup
from html2rdf.errors import Misfit, did_you_mean
from html2rdf.operations.constants import constant, own_constant
from html2rdf.operations.finding import as_slice
from html2rdf.patterns import Pattern, SlowPatterns
from html2rdf.texts import Form, Text

_cleaning = partial(operation, stage=Stage.CLEAN, takes=TEXTS)

_MATCH = Key(Shape.PATTERN, "Keeps group 1 of the first hit, else all of it. No hit, no value.")
_PIECES = {
    "all": Key(Shape.BOOLEAN, "Makes `match` give every hit."),
    "part": Key(Shape.PART, "An index or a slice of each text's pieces."),
}


def each_text(
    action: Action,
    setup: Setup,
    change: Callable[[str, SlowPatterns], list[str]],
    new_form: Form | None = None,
) -> Batched:
    """Put any number of texts in the place of each."""
    keep_empty = setup.settings.keep_empty

    def clean(member: Text, context: Context) -> list[Text]:
        text, element, raw, form = member
        pieces = change(text, context.tree.slow_patterns)
        return [(piece, element, raw, new_form or form) for piece in pieces if piece or keep_empty]

    return each_member(clean, action.label)


@_cleaning(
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


def _split_fault(options: Options) -> str | None:
    if options.get("all") and "match" not in options:
        return "has `all`, which needs `match`"
    return None if options["data"] else "needs a text to split at"


@_cleaning(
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


@_cleaning(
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


def _part(options: Options) -> slice:
    return as_slice(options.get("part", (None, None)))


def _hits(source: str, options: Options) -> Callable[[str, SlowPatterns], list[str]]:
    pattern = Pattern(source)
    group = min(1, pattern.compiled.groups)
    if options.get("all"):
        return lambda text, slow: [hit[group] or "" for hit in pattern.find_all(text, slow)]
    return lambda text, slow: [hit[group] or ""] if (hit := pattern.search(text, slow)) else []


@_cleaning(
    "Truncate",
    rule_key="truncate",
    keys={"data": Key(Shape.LENGTH, "The most characters to keep.", True)},
)
def _truncate(action: Action, kind: Kind, setup: Setup) -> Batched:
    """The start of each text."""
    length = action.options["data"]
    return each_text(action, setup, lambda text, _: [text[:length]])


@_cleaning(
    "Map",
    rule_key="map",
    keys={
        "data": Key(
            Shape.TEXT_MAP, "`{text: text}`. Any other takes `default`, or is a problem.", True
        ),
        "default": Key(Shape.ANY_TEXT, "The result for a text that the map lacks."),
    },
    constants=lambda options: options["data"].values(),
)
def _map(action: Action, kind: Kind, setup: Setup) -> Batched:
    """The constant that a table gives for each text."""
    table, default = action.options["data"], action.options.get("default")

    def look_up(text: str, slow: SlowPatterns) -> list[str]:
        result = table.get(text, default)
        if result is None:
            remedy = did_you_mean(text[:200], table) or "; add it, or give a `default`"
            raise Misfit(f"is not in the map{remedy}")
        return [result]

    return each_text(action, setup, look_up, "constant")


@_cleaning(
    "Then",
    rule_key="then",
    keys={"data": Key(Shape.ANY_TEXT, "A constant in place of whatever is left.", True)},
    several=False,
    constants=own_constant,
)
def _then(action: Action, kind: Kind, setup: Setup) -> Function:
    """A constant, if there are any texts."""
    return constant(action.options["data"], kind, setup)


@_cleaning(
    "Join",
    rule_key="join",
    keys={"data": Key(Shape.ANY_TEXT, "The text to put between the values.", required=True)},
    several=False,
)
def _join(action: Action, kind: Kind, setup: Setup) -> Function:
    """One text for all of the list."""
    separator = action.options["data"]

    def join(texts: Item, context: Context) -> Item:
        if not texts:
            return texts
        joined = separator.join([text[0] for text in texts])
        forms = {text[3] for text in texts}
        form = next(form for form in ("prose", "data", "constant") if form in forms)
        return [(joined, texts[0][1], joined, form)]

    return join


@_cleaning(
    "Count", rule_key="count", takes=ANY_KIND, gives=Kind.TEXTS, several=False, wants_empty=True
)
def _count(action: Action, kind: Kind, setup: Setup) -> Function:
    """The number of matches, or of the values left. It may be 0."""

    def count(item: Item, context: Context) -> Item:
        return [(str(len(item)), element_of(item, kind, context), str(len(item)), "constant")]

    return count


@_cleaning(
    "Default",
    rule_key="default",
    keys={"data": Key(Shape.ANY_TEXT, "The value for when there is none.", required=True)},
    wants_empty=True,
    constants=own_constant,
)
def _default(action: Action, kind: Kind, setup: Setup) -> Function:
    """The texts or, if there are none, a constant."""
    value = action.options["data"]

    def default(texts: Item, context: Context) -> Item:
        if has_value(texts, kind):
            return texts
        return [(value, element_of(texts, kind, context), value, "constant")]

    return default
