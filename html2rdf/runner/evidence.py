"""The facts about a page's values by which it is compared with its past and with other pages."""

import json
import re
from collections import defaultdict, deque
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self, TypeAlias
from zlib import crc32

from html2rdf.dom.parsing import is_json_page
from html2rdf.dom.samples import ValueSample, sample_of, sample_of_class, times_in_markup
from html2rdf.dom.selectors.syntax import classes_in, classes_in_alternatives
from html2rdf.engine.context import Extraction
from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Shape
from html2rdf.engine.link import Program
from html2rdf.engine.match_counters import MatchCounter, labels_of
from html2rdf.engine.model import Action, Model, with_steps
from html2rdf.engine.written_values import EmbeddedLiterals, hash_of_values
from html2rdf.operations.filters import LeftOut
from html2rdf.reachability import reachable

RuleKey: TypeAlias = str
"""A hash of one rule and the rules around it. Edits elsewhere in the pipeline leave it as is.

Each predicate of embedded data counts as a rule too. Its key is the rule's, a space and a hash.
"""

_TAIL_BYTES = 16_384
"""How far from its end a whole page may have `</html>`. Comments and scripts often follow it."""
_HEADINGS = (re.compile(rb"<title[^<]{0,500}"), re.compile(rb"<h1.{0,500}?</h1", re.S))

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class RuleEvidence(NamedTuple):
    """A summary of the values that one rule gave on one page."""

    hash: int
    is_partial: bool
    """True if the rule found nothing in some of the page's records, so it may well be optional."""
    sample: ValueSample | None
    """The first value. The IRIs of resources have none."""
    values: int = 0
    """How many values the rule gave."""


class PageEvidence(NamedTuple):
    """A summary of one page's values, small enough for a state to store for every page."""

    is_closed: bool
    """True if the markup ends with `</html>`."""
    heading: int
    """A hash of the page's title and first heading, whether or not a rule reads them."""
    rules: dict[RuleKey, RuleEvidence]
    """Each rule that found a value in the page."""
    required: dict[str, tuple[int, int]]
    """The hits and misses of each rule with `required`, by the rule's name."""
    links: list[tuple[RuleKey, int]]
    """Where the page's links came from, in their order: each `follow` rule, and how many."""
    left_out: list[tuple[RuleKey, bool]]
    """Each rule of which `where` or `unless` left something out, with the value from `LeftOut`."""
    classes: dict[str, ValueSample]
    """The first element with each class of `EvidenceCollector.classes` that the page has."""

    def encode(self) -> bytes:
        """Return the evidence as the JSON that a state stores."""
        return _to_json(self).encode()

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        """Read back the result of `encode`."""
        is_closed, heading, rules, required, links, left_out, classes = json.loads(stored)
        rules = {
            key: RuleEvidence(hash, is_partial, sample and ValueSample(*sample), values)
            for key, (hash, is_partial, sample, values) in rules.items()
        }
        classes = {name: ValueSample(*sample) for name, sample in classes.items()}
        return cls(is_closed, heading, rules, required, links, left_out, classes)


class _ClassSamples(dict[str, ValueSample]):
    """The `PageEvidence.classes` of a page, kept until the pipeline has run on it."""


class EvidenceCollector:
    """Summarises the pages that a program has extracted."""

    def __init__(self, program: Program, model: Model) -> None:
        self._program, self._model = program, model
        self._data_counters = [one for one in program.counters if one.finds_data(program.wiring)]
        self._data_writers = _data_writers(program, self._data_counters)
        self._required = [
            (name, counter)
            for name, counter in zip(labels_of(program.counters), program.counters, strict=True)
            if any(action.operation.rule_key == "required" for action in counter.actions)
        ]

    @cached_property
    def rules(self) -> dict[RuleKey, Action]:
        """The action that writes each rule's values or links, by the rule's key."""
        return {self._keys[number]: action for action, number in self._program.writers.items()}

    @cached_property
    def required_labels(self) -> dict[str, str]:
        """The name in messages of each rule with `required`, by its name in a report."""
        return {name: counter.search.label for name, counter in self._required}

    @cached_property
    def classes(self) -> dict[RuleKey, set[str]]:
        """For each rule with `.new, .old` or `first_of`: the classes of only some alternatives.

        If the site renames one of them, the rule loses only some values, so they are watched.
        """
        found = {key: _optional_classes(self._actions_of(key)) for key in self.rules}
        return {key: names for key, names in found.items() if names}

    @cached_property
    def _class_names(self) -> list[str]:
        return sorted(set[str]().union(*self.classes.values()))

    def classes_sought(self, key: RuleKey) -> set[str]:
        """Return all the classes that a rule and the rules around it look for."""
        return _all_classes(self._actions_of(key))

    def _actions_of(self, key: RuleKey) -> tuple[Action, ...]:
        """Return the actions that lead from the page to a rule's values."""
        producers = self._program.wiring.producers
        return tuple(reachable([self.rules[key]], lambda action: producers[action.name]))

    def sample_classes(self, run: Extraction) -> None:
        """Take the samples for `PageEvidence.classes`, before the page's tree is given up."""
        if run.tree:
            for name in self._class_names:
                if sample := sample_of_class(name, run.tree.root):
                    run.state(_ClassSamples)[name] = sample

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
        keys, rules, required = self._keys, {}, {}
        for number in self._rules_with_values(run):
            _, misses, values = self._data_writers[number].counts_in(run.counts)
            sample = sample_of(*run.samples[number]) if number in run.samples else None
            if sample and number in self._json_writers:
                sample = sample._replace(times=times_in_markup(sample.text, run.page.markup))
            hash = hash_of_values([number], run)
            rules[keys[number]] = RuleEvidence(hash, misses > 0, sample, values)
        for number, statements in run.state(EmbeddedLiterals).items():
            rules |= _by_predicate(keys[number], statements)
        for name, counter in self._required:
            hits, misses, _ = counter.counts_in(run.counts)
            required[name] = hits, misses
        links = [(keys[number], len([*found])) for number, found in groupby(run.links.values())]
        left_out = [
            (key, is_stated)
            for action, is_stated in run.state(LeftOut).items()
            for key in self._rules_behind.get(action, ())
        ]
        is_json = is_json_page(run.page, self._model.settings.accept)
        is_closed, heading = (False, 0) if is_json else _frame_of(run.page.markup)
        classes = run.state(_ClassSamples)
        return PageEvidence(is_closed, heading, rules, required, links, left_out, classes).encode()

    def _rules_with_values(self, run: Extraction) -> list[int]:
        # A rule that has written something without a hit has written only its `default`.
        return [
            number
            for number, counter in self._data_writers.items()
            if number in run.written and run.counts[counter.offset]
        ]

    @cached_property
    def _keys(self) -> list[RuleKey]:
        """The key of each rule, by its number in `Program.writers`."""
        producers, keys = self._program.wiring.producers, []
        lookups = self._model.settings.lookups
        for writer in self._program.writers:
            way = reachable([writer], lambda action: producers[action.name])
            tables = [lookups.get(a.options["data"]) for a in way if a.operation.looks_up]
            described = _without_positions([*way]), [table.answers for table in tables if table]
            keys.append(f"{crc32(ascii(described).encode()):x}")
        return keys

    @cached_property
    def _json_writers(self) -> set[int]:
        """The numbers of the rules whose values come from JSON."""
        producers = self._program.wiring.producers
        return {
            number
            for writer, number in self._program.writers.items()
            for action in reachable([writer], lambda action: producers[action.name])
            if action.operation.gives is Kind.JSON
        }

    @cached_property
    def _rules_behind(self) -> dict[Action, list[RuleKey]]:
        """For each `where` and `unless`, the rules that it can leave without values."""
        after, writers = self._program.wiring.after, self._program.writers
        return {
            action: [self._keys[writers[a]] for a in reachable([action], after) if a in writers]
            for action in self._model.actions
            if action.tests_values
        }


def whole_rule(key: RuleKey) -> RuleKey:
    """Return the key of the pipeline's rule, for a key that may be an embedded predicate's."""
    return key.partition(" ")[0]


def _all_classes(actions: tuple[Action, ...]) -> set[str]:
    """Return the classes in the selectors of some actions, and of the steps inside them."""
    selectors = (text for step in with_steps(actions) for text in step.values_of(Shape.SELECTOR))
    return set[str]().union(*map(classes_in, selectors))


def _optional_classes(actions: tuple[Action, ...]) -> set[str]:
    """Return the classes that only some alternatives of a selector or of a `first_of` name."""
    names = set[str]()
    for action in actions:
        names.update(*map(classes_in_alternatives, action.values_of(Shape.SELECTOR)))
        if alternatives := action.options.get("alternatives"):
            classes = list(map(_all_classes, alternatives))
            names |= set.union(*classes) - set.intersection(*classes)
            names.update(*map(_optional_classes, alternatives))
    return names


def _by_predicate(key: RuleKey, statements: list[str]) -> dict[RuleKey, RuleEvidence]:
    """Summarise each predicate of embedded data, since a notice often has the site's data too."""
    hashes: dict[bytes, int] = defaultdict(int)
    for statement in statements:
        predicate, _, value = statement.encode("utf-8", "surrogatepass").partition(b" ")
        hashes[predicate] = crc32(value, hashes[predicate])
    return {f"{key} {crc32(p):x}": RuleEvidence(hash, False, None) for p, hash in hashes.items()}


def _data_writers(program: Program, data_counters: list[MatchCounter]) -> dict[int, MatchCounter]:
    """Return the counter of each rule that writes what it finds in the page, by its number."""
    counted = {action for counter in program.counters for action in counter.actions}
    counter_of = {action: counter for counter in data_counters for action in counter.actions}
    # Making a resource is not counted, and a lookup across pages is counted only after the first
    # pass. The search before them stands in.
    pending = deque(counter_of)
    while pending:
        action = pending.popleft()
        for later in program.wiring.after(action):
            if later.waits(program.settings):
                counter_of[later] = counter_of[action]
            elif later not in counted and later not in counter_of and not action.operation.writes:
                counter_of[later] = counter_of[action]
                pending.append(later)
    return {
        number: counter_of[action]
        for action, number in program.writers.items()
        if action in counter_of
    }


def _frame_of(markup: object) -> tuple[bool, int]:
    """Return whether a page ends with `</html>`, and a hash of its title and first heading."""
    if isinstance(markup, str):
        markup = markup.encode("utf-8", "replace")
    if not isinstance(markup, bytes):
        return True, 0  # A tree has no end that could be missing.
    tail = markup[-_TAIL_BYTES:]
    is_closed = tail.rfind(b"</html") >= 0 or b"</html" in tail.lower()
    headings = [found[0] for pattern in _HEADINGS if (found := pattern.search(markup))]
    return is_closed, crc32(b"".join(headings))


def _without_positions(value: object) -> object:
    if isinstance(value, Action):
        options = [(key, _without_positions(option)) for key, option in value.options.items()]
        return value.operation.name, options, value.rule
    if isinstance(value, list | tuple):
        return [_without_positions(member) for member in value]
    return value
