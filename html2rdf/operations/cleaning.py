"""Actions that clean texts."""

from collections.abc import Callable, Mapping
from typing import Any

from html2rdf.engine.context import Context
from html2rdf.engine.definition import (
    REFUSED,
    TEXTS,
    Function,
    Item,
    Key,
    Kind,
    OnEmpty,
    Setup,
    Shape,
    action_type,
    element_of,
)
from html2rdf.engine.model import Action
from html2rdf.errors import Misfit, did_you_mean
from html2rdf.operations.finding import as_slice
from html2rdf.patterns import Memo, Pattern
from html2rdf.texts import Form

_MATCH = Key(Shape.PATTERN, "Keeps group 1 of the first hit, else all of it. No hit, no value.")
_PIECES = {
    "all": Key(Shape.BOOLEAN, "Makes `match` give every hit."),
    "part": Key(Shape.PART, "An index or a slice of each text's pieces."),
}


def each_text(
    action: Action,
    setup: Setup,
    change: Callable[[str, Memo], list[str]],
    new_form: Form | None = None,
) -> Function:
    """Put any number of texts in the place of each. One that does not fit is reported."""
    keep_empty = setup.settings.keep_empty

    def clean(texts: Item, context: Context) -> Item:
        cleaned, fits = [], True
        for text, element, raw, form in texts:
            try:
                pieces = change(text, context.tree.memo)
            except Misfit as misfit:
                context.run.report(str(misfit), raw, action.label)
                fits = False
                continue
            for piece in pieces:
                if piece or keep_empty:
                    cleaned.append((piece, element, raw, new_form or form))
        return cleaned if cleaned or fits else REFUSED

    return clean


@action_type(
    "Replace",
    keys={
        "data": Key(Shape.REPLACEMENTS, r"`[pattern, text]`, or several. `\1` is group 1.", True)
    },
    takes=TEXTS,
)
def _replace(action: Action, kind: Kind, setup: Setup) -> Function:
    """Each text, with every hit of a pattern replaced."""
    pairs = [(Pattern(source), replacement) for source, replacement in action.options["data"]]

    def replace(text: str, memo: Memo) -> list[str]:
        for pattern, replacement in pairs:
            text = pattern.replace(replacement, text, memo)
        return [text]

    return each_text(action, setup, replace)


def _gives_several_pieces(action: Action) -> bool | None:
    cuts = action.type == "Split" or action.options.get("all")
    return True if cuts and not isinstance(action.options.get("part"), int) else None


@action_type(
    "Split",
    keys={
        "data": Key(Shape.ANY_TEXT, "The text to split at. Pieces are trimmed.", required=True),
        "match": _MATCH,
        **_PIECES,
    },
    takes=TEXTS,
    several=_gives_several_pieces,
    fault=lambda options: None if options.get("data", " ") else "needs a text to split at",
)
def _split(action: Action, kind: Kind, setup: Setup) -> Function:
    """The pieces of each text."""
    separator, options = action.options["data"], action.options
    part, hits = _part(options), _hits(options["match"], options) if "match" in options else None

    def split(text: str, memo: Memo) -> list[str]:
        pieces = [piece.strip() for piece in text.split(separator)]
        return ([hit for piece in pieces for hit in hits(piece, memo)] if hits else pieces)[part]

    return each_text(action, setup, split)


@action_type(
    "Match",
    keys={"data": _MATCH._replace(required=True), **_PIECES},
    takes=TEXTS,
    several=_gives_several_pieces,
    searches=True,
)
def _match(action: Action, kind: Kind, setup: Setup) -> Function:
    """What a pattern finds in each text."""
    hits, part = _hits(action.options["data"], action.options), _part(action.options)
    return each_text(action, setup, lambda text, memo: hits(text, memo)[part])


def _part(options: Mapping[str, Any]) -> slice:
    return as_slice(options.get("part", (None, None)))


def _hits(source: str, options: Mapping[str, Any]) -> Callable[[str, Memo], list[str]]:
    pattern = Pattern(source)
    group = min(1, pattern.compiled.groups)
    if options.get("all"):
        return lambda text, memo: [hit[group] or "" for hit in pattern.find_all(text, memo)]
    return lambda text, memo: [hit[group] or ""] if (hit := pattern.search(text, memo)) else []


@action_type(
    "Truncate", keys={"data": Key(Shape.LENGTH, "The most characters to keep.", True)}, takes=TEXTS
)
def _truncate(action: Action, kind: Kind, setup: Setup) -> Function:
    """The start of each text."""
    length = action.options["data"]
    return each_text(action, setup, lambda text, _: [text[:length]])


@action_type(
    "Map",
    keys={
        "data": Key(
            Shape.TEXT_MAP, "`{text: text}`. Any other takes `default`, or is a problem.", True
        ),
        "default": Key(Shape.ANY_TEXT, "The result for a text that the map lacks."),
    },
    takes=TEXTS,
)
def _map(action: Action, kind: Kind, setup: Setup) -> Function:
    """The constant that a table gives for each text."""
    table, default = action.options["data"], action.options.get("default")

    def look_up(text: str, memo: Memo) -> list[str]:
        result = table.get(text, default)
        if result is None:
            remedy = did_you_mean(text[:200], table) or "; add it, or give a `default`"
            raise Misfit(f"is not in the map{remedy}")
        return [result]

    return each_text(action, setup, look_up, "constant")


@action_type(
    "Join",
    keys={"data": Key(Shape.ANY_TEXT, "The text to put between the values.", required=True)},
    takes=TEXTS,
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


@action_type("Count", gives=Kind.TEXTS, several=False, on_empty=OnEmpty.HANDLE)
def _count(action: Action, kind: Kind, setup: Setup) -> Function:
    """The number of members in the list, which may be 0."""

    def count(item: Item, context: Context) -> Item:
        return [(str(len(item)), element_of(item, kind, context), str(len(item)), "constant")]

    return count


@action_type(
    "Default",
    keys={"data": Key(Shape.ANY_TEXT, "The value for when there is none.", required=True)},
    takes=TEXTS,
    on_empty=OnEmpty.HANDLE,
)
def _default(action: Action, kind: Kind, setup: Setup) -> Function:
    """The texts or, if there are none, a constant."""
    value = action.options["data"]

    def default(texts: Item, context: Context) -> Item:
        if has_value(texts) or texts is REFUSED:
            return texts
        return [(value, element_of(texts, kind, context), value, "constant")]

    return default


def has_value(texts: Item) -> bool:
    """Under `keep_empty`, a list may hold nothing but empty texts."""
    return bool(texts) and (bool(texts[0][0]) or any(text[0] for text in texts))
