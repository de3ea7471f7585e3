"""The facts about a page's values by which it is compared with its past and with other pages."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

from html2rdf.dom.samples import ValueSample, sample_of
from html2rdf.engine.context import Extraction
from html2rdf.engine.graphs import reachable
from html2rdf.engine.link import Program
from html2rdf.engine.match_counters import MatchCounter, labels_of
from html2rdf.engine.model import Action, Model
from html2rdf.engine.operation import Writes
from html2rdf.engine.written_values import hash_of_values
from html2rdf.operations.filters import LeftOut

_TAIL_BYTES = 16_384
"""How far from its end a whole page may have `</html>`. Comments and scripts often follow it."""

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class RuleEvidence(NamedTuple):
    """A summary of the values that one rule gave on one page."""

    hash: int
    is_partial: bool
    """True if the rule found nothing in some of the page's records, so it may well be optional."""
    sample: ValueSample | None
    """The first value. Embedded data has none."""


class PageEvidence(NamedTuple):
    """A summary of one page's values, small enough for a state to store for every page."""

    pipeline: str
    """A hash of the pipeline's rules. Evidence from different pipelines cannot be compared."""
    is_closed: bool
    """True if the markup ends with `</html>`."""
    rules: dict[int, RuleEvidence]
    """Each rule that found a value in the page, by its number in `Program.writers`."""
    required: dict[str, tuple[int, int]]
    """The hits and misses of each rule with `required`, by the rule's name."""
    following: list[str]
    """The names of the `follow` rules that found a link."""
    left_out: Sequence[tuple[int, bool]] = ()
    """Each rule of which `where` or `unless` left something out, with the value from `LeftOut`."""

    def encode(self) -> bytes:
        """Return the evidence as the JSON that a state stores."""
        return _to_json(self).encode()

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        """Read back the result of `encode`."""
        pipeline, is_closed, rules, required, following, *left_out = json.loads(stored)
        rules = {
            int(number): RuleEvidence(hash, is_partial, sample and ValueSample(*sample))
            for number, (hash, is_partial, sample) in rules.items()
        }
        return cls(pipeline, is_closed, rules, required, following, *left_out)


class EvidenceCollector:
    """Summarises the pages that a program has extracted."""

    def __init__(self, program: Program, model: Model) -> None:
        self._model = model
        self.rule_labels = [action.label for action in program.writers]
        """The name that messages give to each rule in `PageEvidence.rules`, by its number."""
        self._data_counters = [one for one in program.counters if one.finds_data(program.wiring)]
        self._data_writers = _data_writers(program, self._data_counters)
        after, writers = program.wiring.after, program.writers
        self._rules_behind = {
            action: [writers[later] for later in reachable([action], after) if later in writers]
            for action in model.actions
            if action.tests_values
        }
        named = list(zip(labels_of(program.counters), program.counters, strict=True))
        self._required = [
            (name, counter)
            for name, counter in named
            if any(action.operation.rule_key == "required" for action in counter.actions)
        ]
        self._following = [
            (name, counter)
            for name, counter in named
            if counter.actions[-1].operation.writes is Writes.LINKS
        ]

    def has_values(self, run: Extraction) -> bool:
        """Return whether any rule that reads the page gave a value. Constants do not count."""
        for counter in self._data_counters:
            hits, _, values = counter.counts_in(run.counts)
            if hits and values:
                return True
        return not self._data_counters

    def values_hash(self, run: Extraction) -> int:
        """Return a hash of all values that were found in a page, or 0 if there are none."""
        # The rows of a feed differ by their other cells, even where their markup is the same.
        if run.page.cells is not None:
            return 0
        numbers = self._rules_with_values(run)
        return hash_of_values(numbers, run) if numbers else 0

    def collect(self, run: Extraction) -> bytes:
        """Return the encoded `PageEvidence` of a page. The program must keep samples."""
        rules = {}
        for number in self._rules_with_values(run):
            _, misses, _ = self._data_writers[number].counts_in(run.counts)
            sample = sample_of(*run.samples[number]) if number in run.samples else None
            rules[number] = RuleEvidence(hash_of_values([number], run), misses > 0, sample)
        required = {}
        for name, counter in self._required:
            hits, misses, _ = counter.counts_in(run.counts)
            required[name] = hits, misses
        following = [name for name, counter in self._following if counter.counts_in(run.counts)[2]]
        is_closed = _is_closed(run.page.markup)
        left_out = [
            (number, is_stated)
            for action, is_stated in run.state(LeftOut).items()
            for number in self._rules_behind.get(action, ())
        ]
        return PageEvidence(
            self._pipeline, is_closed, rules, required, following, left_out
        ).encode()

    def _rules_with_values(self, run: Extraction) -> list[int]:
        # A rule that has written something without a hit has written only its `default`.
        return [
            number
            for number, counter in self._data_writers.items()
            if number in run.written and run.counts[counter.offset]
        ]

    @cached_property
    def _pipeline(self) -> str:
        """A hash of what the pipeline's actions do. Moving or commenting lines leaves it as is."""
        from hashlib import sha256

        numbering = [(number, counter.name) for number, counter in self._data_writers.items()]
        described = ascii((_without_positions(self._model.actions), numbering))
        return sha256(described.encode()).hexdigest()[:12]


def _data_writers(program: Program, counters: list[MatchCounter]) -> dict[int, MatchCounter]:
    """Return the counter of each rule that writes values from the page, by the rule's number."""
    counter_of = {action: counter for counter in counters for action in counter.actions}
    # A lookup across pages starts a chain of its own, so it is counted by the chain before it.
    for counter in counters:
        for action in program.wiring.after(counter.actions[-1]):
            if action.waits(program.settings):
                counter_of[action] = counter
    return {
        number: counter_of[action]
        for action, number in program.writers.items()
        if action in counter_of
    }


def _is_closed(markup: object) -> bool:
    if isinstance(markup, str):
        markup = markup[-_TAIL_BYTES:].encode("ascii", "ignore")
    if not isinstance(markup, bytes):
        return True  # A tree has no end that could be missing.
    tail = markup[-_TAIL_BYTES:]
    return tail.rfind(b"</html") >= 0 or b"</html" in tail.lower()


def _without_positions(value: object) -> object:
    if isinstance(value, Action):
        options = [(key, _without_positions(option)) for key, option in value.options.items()]
        return value.operation.name, options, value.rule
    if isinstance(value, list | tuple):
        return [_without_positions(member) for member in value]
    return value
