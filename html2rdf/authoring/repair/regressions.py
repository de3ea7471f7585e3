"""Checking that a changed pipeline still gives everything that the old one reads rightly.

Both pipelines run on today's pages, and their triples are compared. So the check does not depend
on which rule was changed, or on how the new rule was found.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from html2rdf.authoring.learning.dissimilarity import dissimilarity
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.weights import Dissimilarity
from html2rdf.authoring.repair.known import (
    UNNAMED,
    KnownOutput,
    PageTriples,
    digest_of,
    text_of_term,
    without_generated_names,
)
from html2rdf.authoring.repair.sampling import MOST_PAGES, StudiedPage, count_found
from html2rdf.dom import Tree
from html2rdf.engine.link import Program
from html2rdf.engine.model import Model
from html2rdf.errors import quoted
from html2rdf.terms import RDF, Triple, triples

_KNOWN_VALUES_COMPARED = 20
_LONGEST_QUOTE = 60
# More would outweigh the sample, and a few real changes of the data would stop a good repair.
_MISMATCHES_OF_A_KIND = 2


class Regression(NamedTuple):
    """A triple that a changed pipeline wrongly drops from a page's output, or wrongly adds."""

    page: StudiedPage
    triple: Triple
    is_added: bool = False

    def __str__(self) -> str:
        subject, predicate, value = self.triple
        what = "a resource" if value == UNNAMED else quoted(text_of_term(value), _LONGEST_QUOTE)
        owner = "" if subject in (UNNAMED, f"<{self.page.tree.iri}>") else f" of {subject}"
        verb = "gain" if self.is_added else "lose"
        return f"{self.page.page.label} would {verb} {what} as {predicate}{owner}"


class RegressionCheck:
    """Compares changed pipelines with the old one, on today's pages.

    A changed pipeline must keep each triple of the old one that is in the last good output. It must
    also keep the newer values, such as those of a new page, unless they are unlike the known ones
    or the old rule is seen to read the wrong thing. It may add nothing where nothing is missing.
    """

    def __init__(self, old: Model, known: KnownOutput, studied: Sequence[StudiedPage]) -> None:
        self.misread: set[str] = set()
        """The predicates, as `<IRI>`, for which the user's examples contradict the old pipeline."""
        self._old, self._known, self._studied = Program(old), known, studied
        self._old_triples: dict[Tree, Counter[Triple]] = {
            page.tree: _triples_from(self._old, page) for page in studied
        }

    def on_studied_pages(self, new: Model) -> Regression | None:
        """Return the first fault of a changed pipeline on the pages that rules are learnt from."""
        return next(self.regressions(new, ()), None)

    def regressions(self, new: Model, others: Iterable[StudiedPage]) -> Iterator[Regression]:
        """Yield at most one fault of a changed pipeline for each studied page and each other."""
        program = Program(new)
        studied = [self._compare(program, page) for page in self._studied]
        misread = self.misread.union(*(page.misread for page in studied))
        working = {predicate for page in studied for _, predicate, _ in page.still_right}
        for comparisons in (studied, (self._compare(program, page) for page in others)):
            for comparison in comparisons:
                yield from islice(self._faults(comparison, misread, working), 1)

    def mismatches(self, new: Model, others: Iterable[StudiedPage]) -> list[StudiedPage]:
        """Return a few of the `others` on which the repaired rules may be too wide or too narrow.

        On such a page, a repaired predicate has all its known values and more, or it lacks a known
        value that is still in the page. The page may have a layout that no studied page has.
        """
        program = Program(new)
        repaired = {p for page in self._studied for _, p, _ in self._compare(program, page).added}
        with_more: list[StudiedPage] = []
        with_fewer: list[tuple[StudiedPage, set[str], set[Triple]]] = []
        for page in others:
            before = self._known.digests.get(page.graph, {})
            counts, given = self._known.triple_counts(page.graph), _triples_from(program, page)
            unknown = Counter({triple: n - counts[hash(triple)] for triple, n in given.items()})
            regained = digest_of((given - +unknown).elements())
            gaining = {predicate for _, predicate, _ in +unknown}
            lacking = {p for p in repaired & before.keys() if regained.get(p) != before[p]}
            has_more = (gaining & repaired & before.keys()) - lacking
            if has_more and len(with_more) < _MISMATCHES_OF_A_KIND:
                with_more.append(page)
            if lacking - gaining and len(with_fewer) < MOST_PAGES:
                with_fewer.append((page, lacking - gaining, set(given)))
        known = self._known.read_triples({page.graph for page, _, _ in with_fewer})
        still_there = (
            page
            for page, predicates, given in with_fewer
            if count_found(_values_missed(known[page.graph], predicates, given), page)
        )
        chosen = [*with_more, *islice(still_there, _MISMATCHES_OF_A_KIND)]
        return list({page.tree: page for page in chosen}.values())

    def _compare(self, program: Program, page: StudiedPage) -> "_PageComparison":
        old = self._old_triples.get(page.tree) or _triples_from(self._old, page)
        return _PageComparison(page, old, _triples_from(program, page), self._known)

    def _faults(
        self, comparison: "_PageComparison", misread: set[str], working: set[str]
    ) -> Iterator[Regression]:
        """Yield the faults on one page.

        The old pipeline gives wrong values for the predicates in `misread`, and right values on
        some page for those in `working`.
        """
        page, added = comparison.page, comparison.added
        for triple in comparison.still_right - comparison.new:
            yield Regression(page, triple)
        for triple in comparison.dropped_unknown:
            _, predicate, _ = triple
            if predicate not in misread | comparison.misread and self._is_plausible(triple):
                yield Regression(page, triple)
        complete = {(s, p) for s, p, _ in comparison.old if p in comparison.unchanged_predicates}
        # An unchanged page may have a new value in new markup. That is unlikely, though, while the
        # old markup for that value is still in use.
        must_stay_as_it_is = comparison.is_unchanged and all(p in working for _, p, _ in added)
        for triple in added:
            if must_stay_as_it_is or triple[:2] in complete:
                yield Regression(page, triple, is_added=True)

    def _is_plausible(self, triple: Triple) -> bool:
        """Return whether a triple that the last good run lacked has a value like the known ones."""
        _, predicate, value = triple
        if value == UNNAMED or predicate == f"<{RDF}type>":
            return False  # These say nothing about what was read from the page.
        known = (
            text_of_term(term)
            for page in self._studied
            for properties in page.triples.by_subject.values()
            for term in properties.get(predicate[1:-1], ())
        )
        texts = list(islice(known, _KNOWN_VALUES_COMPARED))
        return not texts or dissimilarity(text_of_term(value), texts) < Dissimilarity.OTHER_FIELD


class _PageComparison:
    """The triples of one page from the old pipeline and a new one, set against the known ones."""

    def __init__(
        self, page: StudiedPage, old: Counter[Triple], new: Counter[Triple], known: KnownOutput
    ) -> None:
        self.page, self.old, self.new = page, old, new
        self.added = new - old
        counts = known.triple_counts(page.graph)
        self.still_right = +Counter({t: min(n, counts[hash(t)]) for t, n in old.items()})
        """The old pipeline's triples that the last good run gave too."""
        self.dropped_unknown = [triple for triple in old - new if not counts[hash(triple)]]
        """The triples that only the old pipeline gives: they are either newer data or wrong."""
        regained = {triple[1] for triple in self.added if counts[hash(triple)]}
        self.misread = regained & {predicate for _, predicate, _ in self.dropped_unknown}
        """The predicates for which the new pipeline gives known values in the place of others."""
        before, now = known.digests.get(page.graph, {}), digest_of(old.elements())
        self.unchanged_predicates = {p for p in before if now.get(p) == before[p]}
        """The predicates for which the old pipeline gives exactly the known triples."""
        self.is_unchanged = bool(before) and self.unchanged_predicates >= before.keys()


def _values_missed(
    known: PageTriples, predicates: set[str], given: set[Triple]
) -> list[ExampleValue]:
    """Return the first few known values of some predicates that are not in the `given` triples."""
    lost = [
        without_generated_names((subject, f"<{predicate}>", value))
        for subject, properties in known.by_subject.items()
        for predicate, values in properties.items()
        if f"<{predicate}>" in predicates
        for value in values
    ]
    texts = [text_of_term(t[2]) for t in lost if t not in given and t[2] != UNNAMED]
    return [ExampleValue(text) for text in texts[:_KNOWN_VALUES_COMPARED] if text.strip()]


def _triples_from(program: Program, page: StudiedPage) -> Counter[Triple]:
    """Run a pipeline on a page, and count its triples, in which generated names are all alike."""
    run = program.run(page.page, page.tree.iri, page.tree.root)
    return Counter(map(without_generated_names, triples(run.graph.by_subject())))


def missing_predicates(
    new: Model, known: KnownOutput, pages: Sequence[StudiedPage]
) -> dict[str, int]:
    """Return the predicates that these pages had and that a pipeline now gives on none of them.

    Each is mapped to the number of pages that had it. The whole pipeline is run, so this also
    covers explicit actions, and data that is embedded in the page, such as JSON-LD.
    """
    program = Program(new)
    before, now = Counter[str](), set[str]()
    for page in pages:
        predicates = known.digests.get(page.graph, {}).keys()
        before.update(predicates)
        now |= predicates & {predicate for _, predicate, _ in _triples_from(program, page)}
    return {predicate: count for predicate, count in before.items() if predicate not in now}
