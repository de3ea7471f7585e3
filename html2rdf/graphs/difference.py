"""The difference between two graphs, as `diff` and `run --dry-run` report it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias

from html2rdf.graphs.names import Names
from html2rdf.terms import Triple

ChangeKind: TypeAlias = Literal["added", "removed", "changed"]
"""What happened to a value."""
EXAMPLES = 3
"""The number of examples that are kept for each predicate and each kind of change."""
_SIGNS: dict[ChangeKind, str] = {"added": "+", "removed": "-", "changed": "~"}


class Change(NamedTuple):
    """One value of a subject that was added, removed or changed. All terms are in N-Triples."""

    subject: str
    old: str | None
    """The value before, or None if the value was added."""
    new: str | None
    """The value after, or None if the value was removed."""

    @property
    def kind(self) -> ChangeKind:
        """Whether the value was added, removed or changed."""
        if self.old is None:
            return "added"
        return "removed" if self.new is None else "changed"


@dataclass
class PredicateDifference:
    """The numbers of one predicate's values that differ, with a few examples of each kind."""

    added: int = 0
    removed: int = 0
    changed: int = 0
    examples: list[Change] = field(default_factory=list)


@dataclass
class Difference:
    """What was added, removed and changed between two graphs. It is false if they are the same.

    Where a subject lost one value of a predicate and gained another, that is one changed value,
    and counts as neither added nor removed. `str()` gives a summary that is safe for a terminal.
    """

    predicates: dict[str, PredicateDifference] = field(default_factory=dict)
    """The difference for each predicate that has one, by the predicate's IRI."""
    prefixes: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """The prefixes that shorten IRIs in the summary, besides the built-in ones."""
    notes: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    """A few words on a subject whose name means nothing, such as `schema:offers of "Oats"`."""

    @property
    def added(self) -> int:
        """The number of values that only the new graph has."""
        return sum(part.added for part in self.predicates.values())

    @property
    def removed(self) -> int:
        """The number of values that only the old graph has."""
        return sum(part.removed for part in self.predicates.values())

    @property
    def changed(self) -> int:
        """The number of values that were replaced by another."""
        return sum(part.changed for part in self.predicates.values())

    def __bool__(self) -> bool:
        return bool(self.predicates)

    def __str__(self) -> str:
        return "\n".join(self._lines()) if self else "no differences"

    def _lines(self) -> Iterator[str]:
        names = Names(self.prefixes)
        yield f"triples: {self.added:,} added, {self.removed:,} removed, {self.changed:,} changed"
        for predicate, part in self.predicates.items():
            counts = [f"{count:,} {kind}" for kind in _SIGNS if (count := getattr(part, kind))]
            yield ""
            yield f"{names.show(f'<{predicate}>')}: {', '.join(counts)}"
            for change in part.examples:
                if change.old and change.new:
                    values = names.show_change(change.old, change.new)
                else:
                    values = names.show(change.old or change.new or "")
                note = f"  # {self.notes[change.subject]}" if change.subject in self.notes else ""
                yield f"  {_SIGNS[change.kind]} {names.show(change.subject)}  {values}{note}"


class DifferenceBuilder:
    """Collects a `Difference` part by part. It keeps only counts and examples, so it stays small.

    The result does not depend on the order of the parts.
    """

    def __init__(self, prefixes: Mapping[str, str] | None = None) -> None:
        self._prefixes = prefixes or {}
        self._counts: dict[str, dict[ChangeKind, int]] = defaultdict(lambda: defaultdict(int))
        self._examples: dict[tuple[str, ChangeKind], list[Change]] = defaultdict(list)

    def add(self, lost: Iterable[Triple], gained: Iterable[Triple]) -> None:
        """Count the triples that one part of the graph, such as a page, has lost and gained.

        A triple that is among both is ignored, so the whole old and new part may be given.
        A lost and a gained value are seen as one change only if they come in the same call.
        """
        old, new = set(lost), set(gained)
        values: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, triples in enumerate((old - new, new - old)):
            for subject, predicate, value in triples:
                values[subject, predicate][side].append(value)
        for (subject, predicate), (old_values, new_values) in values.items():
            for old_value, new_value in _paired(old_values, new_values):
                self._count(predicate, Change(subject, old_value, new_value))

    def _count(self, predicate: str, change: Change) -> None:
        kind = change.kind
        self._counts[predicate][kind] += 1
        examples = self._examples[predicate, kind]
        if len(examples) < EXAMPLES or change < examples[-1]:
            examples[:] = sorted({*examples, change})[:EXAMPLES]

    def finish(self) -> Difference:
        """Return the difference, with the predicates that differ most at the start."""
        difference = Difference(prefixes=self._prefixes)
        ranked = sorted(self._counts.items(), key=lambda item: (-sum(item[1].values()), item[0]))
        for predicate, counts in ranked:
            examples = [change for kind in _SIGNS for change in self._examples[predicate, kind]]
            difference.predicates[predicate[1:-1]] = PredicateDifference(
                counts["added"], counts["removed"], counts["changed"], examples
            )
        return difference


def _paired(old: list[str], new: list[str]) -> Iterator[tuple[str | None, str | None]]:
    """Pair lost values with gained ones, first those of the same language or datatype."""
    if len(old) <= 1 and len(new) <= 1:
        yield from zip_longest(old, new)
        return
    waiting: dict[str, list[str]] = defaultdict(list)
    for value in sorted(new, reverse=True):
        waiting[_suffix(value)].append(value)
    unpaired = []
    for value in sorted(old):
        if alike := waiting[_suffix(value)]:
            yield value, alike.pop()
        else:
            unpaired.append(value)
    yield from zip_longest(unpaired, sorted(value for rest in waiting.values() for value in rest))


def _suffix(term: str) -> str:
    """Return the end of a literal from its closing quote, or "" for any other term."""
    return term[term.rindex('"') :] if term.startswith('"') else ""
