"""One-click fixes for the messages that say "did you mean".

A message names the right word, but not the place of the wrong one. So the likeliest places are
tried, and a fix is offered only if the pipeline then runs without that message.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import chain, islice
from typing import NamedTuple

from html2rdf.authoring.editing import PipelineDocument, replace_keys, replace_scalar, scalars_in
from html2rdf.engine.model import Model
from html2rdf.errors import Html2RdfError
from html2rdf.studio.fields.listing import fields_of, is_record, path_of
from html2rdf.studio.page_view import JsonObject

_SUGGESTION = re.compile(r'did you mean (?:"(.+?)"|`(.+?)`)\?')
_WORDS = (re.compile(r".+", re.S), re.compile(r"[\w-]+"), re.compile(r"[^()'\"{}\[\],]+"))
"""The parts of a key or value that may be wrong: all of it, a word, or a text in brackets."""
_MOST_PLACES_TRIED = 4
_LEAST_LIKENESS = 0.3
"""An edit to an unrelated word can silence a message too, by making its rule find nothing."""
_LONGEST_WORD = 300


class Message(NamedTuple):
    """A message that the studio shows about a pipeline."""

    text: str
    line: int
    raw: str | None
    """The text that a problem is about, which is usually the page's. Other messages have None."""


class Fixer:
    """Finds the edits that follow a message's advice. `run` gives the studio's result of a text."""

    def __init__(
        self,
        document: PipelineDocument,
        load: Callable[[str], Model],
        run: Callable[[str], JsonObject],
    ) -> None:
        self._document, self._load, self._run = document, load, run
        self._before = run(document.text)

    def fixes(self, message: Message) -> Iterator[JsonObject]:
        """Yield a button's label and the edited text, for each word that a message suggests."""
        for suggestion in _SUGGESTION.finditer(message.text):
            word = suggestion[1] or suggestion[2]
            corrections = islice(self._corrections(word, message), _MOST_PLACES_TRIED)
            edits = chain(
                ((f"Use {word}", text) for text in corrections),
                ((f"Read it as {word}", text) for text in self._replacement(word, message)),
            )
            with suppress(Html2RdfError):
                for label, text in edits:
                    if self._helps(text, suggestion[0]):
                        yield {"label": label, "text": text}
                        break

    def _corrections(self, word: str, message: Message) -> Iterator[str]:
        """Yield the texts in which one part of a key or value is `word`, the likeliest first."""
        places = []
        for scalar in scalars_in(self._document):
            distance = abs(scalar.line - message.line)
            parts = chain.from_iterable(pattern.finditer(scalar.text) for pattern in _WORDS)
            for (start, end), part in {part.span(): part[0] for part in parts}.items():
                if part != word and _may_be_wrong(part, message, is_on_line=not distance):
                    likeness = SequenceMatcher(None, part.casefold(), word.casefold()).ratio()
                    corrected = scalar.text[:start] + word + scalar.text[end:]
                    places.append((likeness, distance, scalar, corrected))
        for likeness, _, scalar, corrected in sorted(places, key=lambda at: (-at[0], at[1])):
            if likeness >= _LEAST_LIKENESS:
                yield replace_scalar(self._document, scalar, corrected).text

    def _replacement(self, word: str, message: Message) -> Iterator[str]:
        """Yield the text, if any, in which a message's rule reads the page's text as `word`."""
        if message.raw is None:
            return
        model, document = self._load(self._document.text), self._document
        pair = [f"^{re.escape(message.raw)}$", word.replace("\\", "\\\\")]
        for action in reversed(fields_of(model)):
            path = None if is_record(action) else path_of(action, model, document)
            if path and document.line(path) <= message.line:
                keys = document.keys(path)
                pairs = keys.get("replace", [])
                if pairs and isinstance(pairs[0], str):
                    pairs = [pairs]
                replace = [*pairs, pair] if pairs else pair
                yield replace_keys(document, path, keys, keys | {"replace": replace}).text
                return

    def _helps(self, text: str, advice: str) -> bool:
        """Return whether a text gives some advice less often, and has no new errors."""
        after = self._run(text)
        if len(after["faults"]) > len(self._before["faults"]):
            return False
        return _times_given(advice, after) < _times_given(advice, self._before)


def _may_be_wrong(part: str, message: Message, *, is_on_line: bool) -> bool:
    """Return whether a part of a key or value may be the word that a message would correct."""
    if message.raw is not None:
        return part == message.raw
    is_named = f'"{part}"' in message.text or f"`{part}`" in message.text
    return (is_on_line or is_named) and len(part) <= _LONGEST_WORD


def _times_given(advice: str, run: JsonObject) -> int:
    """Return how many messages of a run hold a piece of advice."""
    listed = chain(run["faults"], run.get("problems", ()), run.get("warnings", ()))
    notes = (note for step in run.get("steps", ()) for note in step["notes"])
    return sum(advice in text for text in chain((each["message"] for each in listed), notes))
