"""Finding the runs of nodes around some example values that repeat, and ranking them as records.

A record is a run of sibling nodes that repeats: one element, a line, the lines up to an empty one,
or an element and the siblings after it. Each run around the example values is tried, and the best
is the one whose repetitions account for the most values. An example that stands before the run may
be in a heading, which several records share.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from html2rdf.authoring.learning.areas import Area, evenly_spaced
from html2rdf.authoring.learning.element_selectors import (
    author_names,
    class_selectors,
    element_selectors,
)
from html2rdf.authoring.learning.example_values import DATES
from html2rdf.authoring.learning.likeness import (
    Form,
    Lookalikes,
    RecordProfile,
    Run,
    column_of,
    form_of,
    lookalikes_of,
    tag_path,
    text_of_run,
)
from html2rdf.authoring.learning.occurrences import Occurrence
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.learning.records import record_score
from html2rdf.authoring.learning.sublists import of_one_kind
from html2rdf.authoring.learning.weights import Likeness, RunScore
from html2rdf.dom import Element, Node, Tree
from html2rdf.dom.lines import ends_a_line, has_text, nodes_by_line, nodes_by_paragraph
from html2rdf.dom.tree import attribute_of, siblings_until

_MAX_PLACES_TRIED = 2
_MAX_LEVELS_UP = 12
_MAX_SIBLINGS_IN_RECORD = 40
_MAX_RUNS_SAMPLED = 60
_NEVER_RECORDS = ("th", "thead", "body", "html")
_PLACE_IN_LIST = re.compile("first|last|odd|even|alt|top", re.I)
_ITEMS = ("li", "tr", "article")
_SPLITTERS = {"lines": nodes_by_line, "paragraphs": nodes_by_paragraph}

OccurrencesByField = Mapping[str, Sequence[Occurrence]]
"""For each field's name, the occurrences of its first example value, the likeliest first."""


@dataclass
class Repetition:
    """A run of nodes around the example values, and the similar runs in the pages."""

    profile: RecordProfile
    """The description of the run that holds the examples."""
    runs: list[tuple[Run, Tree]]
    starts: Lookalikes
    """The element that each record is, or starts with. For lines, the elements that hold them."""
    start_profile: RecordProfile
    split_key: str = ""
    """The rule key that splits elements into the records: `lines`, `paragraphs`, or "" for none."""

    @property
    def is_element(self) -> bool:
        """Whether each record is one element of the page."""
        return len(self.profile.run) == 1 and not self.split_key


def ranked_repetitions(found: OccurrencesByField, outline: Outline) -> list[Repetition]:
    """Return the repeated runs of nodes that may be the examples' records, the likeliest first."""
    search = _Search(found, outline)
    ranked = [(search.rank(repetition), repetition) for repetition in search.repetitions()]
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return [repetition for (score, *_), repetition in ranked if score]


class _Search:
    """A search for the runs of nodes around some example values that repeat."""

    def __init__(self, found: OccurrencesByField, outline: Outline) -> None:
        self.found, self.outline = found, outline
        self.held: dict[Node, dict[str, Occurrence]] = {}
        """For each node that holds examples, the likeliest occurrence of each in that node."""
        for name, occurrences in found.items():
            for occurrence in occurrences:
                for node in (occurrence.start, *occurrence.start.ancestors):
                    self.held.setdefault(node, {}).setdefault(name, occurrence)
        self._tried: set[tuple[str, Node]] = set()

    def repetitions(self) -> Iterator[Repetition]:
        """Yield each element, line and run of siblings around an example that repeats."""
        # An element that holds several whole records is the list, and no record itself.
        lists: set[Node] = set()
        for start in self._starting_points():
            tree = self.outline.tree_of(start)
            for node in [start, *islice(start.ancestors, _MAX_LEVELS_UP)]:
                if node in lists:
                    break
                for repetition in (
                    self._elements(node, tree),
                    self._pieces("lines", node, tree),
                    *self._siblings(node, tree),
                    self._pieces("paragraphs", node, tree),
                ):
                    if repetition and len(repetition.runs) > len({t for _, t in repetition.runs}):
                        yield repetition
                        if len(repetition.profile.traits) == len(self.found):
                            lists.update(_holders_of_several(repetition))

    def _starting_points(self) -> Iterator[Node]:
        """Yield, for each field, the occurrences that are nearest to the other fields' examples."""
        for occurrences in self.found.values():
            containers: dict[Node, Node] = {}
            for occurrence in occurrences:
                lineage = [occurrence.start, *occurrence.start.ancestors]
                container = max(lineage, key=lambda node: len(self.held[node]))
                containers.setdefault(container, occurrence.start)
            around = {above for container in containers for above in container.ancestors}
            innermost = [start for node, start in containers.items() if node not in around]
            yield from innermost[:_MAX_PLACES_TRIED]

    def _is_new(self, kind: str, node: Node) -> bool:
        is_new = (kind, node) not in self._tried
        self._tried.add((kind, node))
        return is_new

    def _profile(self, run: Run, tree: Tree) -> RecordProfile:
        """Describe a run of nodes, with the likeliest occurrence of each example in the run."""
        held = [pair for node in run for pair in self.held.get(node, {}).items()]
        return RecordProfile(run, dict(sorted(held, key=lambda pair: -pair[1].cost)), tree)

    def _elements(self, node: Node, tree: Tree) -> Repetition | None:
        """Return the repetition in which each record is one element, like `node`."""
        if node not in self.outline.kind_of or not self._is_new("element", node):
            return None
        assert isinstance(node, Element)
        # An element that holds the page's only main heading is part of the layout.
        is_layout = node.select_one("h1") and len(tree.root.select("h1")) == 1
        is_part_of_row = node.tag == "td" and len(self.held[node]) < len(self.found)
        if node.tag in _NEVER_RECORDS or is_layout or is_part_of_row:
            return None
        profile = self._profile([node], tree)
        starts = of_one_kind(lookalikes_of(profile, self.outline), profile)
        return Repetition(profile, [([n], t) for n, t in starts.members], starts, profile)

    def _pieces(self, split_key: str, node: Node, tree: Tree) -> Repetition | None:
        """Return the repetition in which each record is a line, or a paragraph, like `node`'s."""
        parent, split = node.parent, _SPLITTERS[split_key]
        if parent not in self.outline.kind_of or ends_a_line(node):
            return None
        assert isinstance(parent, Element)
        if parent.select_one(":scope > br") is None:
            return None
        own = next((piece for piece in split(parent) if node in piece), None)
        if own is None or not self._is_new(split_key, own[0]):
            return None
        profile, runs, holders = self._profile(own, tree), list[tuple[Run, Tree]](), []
        for holder in self.outline.kind_of[parent]:
            if holder.node.select_one("br") is None:
                continue
            alike = [
                (piece, holder.tree)
                for piece in split(holder.node)
                if any(map(has_text, piece))
                and profile.likeness(piece, holder.tree) >= Likeness.MIN_LINE
            ]
            if alike:
                runs += alike
                holders.append(holder)
        if len(runs) == len(holders):
            return None
        starts = Lookalikes(holders, set())
        return Repetition(profile, runs, starts, self._profile([parent], tree), split_key)

    def _siblings(self, node: Node, tree: Tree) -> Iterator[Repetition]:
        """Yield the repetitions in which a record starts at an element, and runs on to the next."""
        if node.parent is None:
            return
        if type(node) is Element and len(self.held[node.parent]) == len(self.held[node]):
            return
        for head in self._heads_before(node):
            if head not in self.outline.kind_of or not self._is_new("siblings", head):
                continue
            start_profile = self._profile([head], tree)
            starts = lookalikes_of(start_profile, self.outline)
            _drop_mentions(starts.members, head)
            stops = {start for start, _ in starts.members}
            profile = self._profile(siblings_until(head, stops), tree)
            if len(profile.traits) > len(start_profile.traits):
                if not start_profile.traits:
                    # The first element has no example, so only what follows it shows a record.
                    starts.members[:] = [
                        start
                        for start in starts.members
                        if profile.likeness(siblings_until(start.node, stops), start.tree)
                        >= Likeness.MIN_RUN
                    ]
                runs = [(siblings_until(start, stops), t) for start, t in starts.members]
                repetition = Repetition(profile, list(runs), starts, start_profile)
                if not _starts_too_late(repetition):
                    yield repetition

    def _heads_before(self, node: Node) -> Iterator[Element]:
        """Yield the elements that may start a record: `node`, and earlier ones with other fields.

        If an example is in bare text, the element before that text may start the record.
        """
        seen: set[str] = set()
        needs_element = False
        for sibling in (node, *islice(node.previous_siblings, _MAX_SIBLINGS_IN_RECORD)):
            names = self.held.get(sibling, {}).keys()
            needs_element = needs_element or not names <= seen
            seen |= names
            if needs_element and type(sibling) is Element and sibling.tag not in ("br", "td"):
                needs_element = False
                yield sibling

    def rank(self, repetition: Repetition) -> tuple[float, float, float]:
        """Return a key that is higher the more likely it is that some runs are the records.

        It starts with the number of values that the runs account for. Between an element and its
        wrapper, the markup decides.
        """
        profile, runs = repetition.profile, repetition.runs
        first, is_element = profile.run[0], repetition.is_element
        shared = self._before(profile)
        if any(_are_on_one_line(found.start, first) for found in shared):
            return 0, 0, 0
        forms = [form for form in map(form_of, shared) if form is not Form.LINK]
        count = _record_count(repetition, shared)
        sample = evenly_spaced(runs, _MAX_RUNS_SAMPLED)
        # Many runs with a part of the fields each are pieces of records, so whole runs count most.
        fields = len(profile.traits)
        whole = fmean((profile.value_count(run, tree) / fields) ** 2 for run, tree in sample)
        score = count * whole * (fields + RunScore.SHARED_VALUE * len(forms))
        score *= (fields + len(forms)) / len(self.found)
        if len(profile.traits) == 1 and not _stand_alone(repetition, shared):
            is_item = type(first) is Element and (first.tag in _ITEMS or author_names(first))
            score *= RunScore.BARE_VALUES if is_item and is_element else 0
        if not is_element:
            return score * RunScore.NO_ELEMENT, 0, 0
        assert isinstance(first, Element)
        markup = record_score(repetition.starts.members, self.outline)
        if first.tag == "tr":
            markup += RunScore.TABLE_ROW
        return score, markup, -element_selectors(first)[0].cost

    def _before(self, profile: RecordProfile) -> list[Occurrence]:
        """Return the nearest occurrence before a run, of each example that is not in the run."""
        position_of, nearest = self.outline.position_of, []
        for name in [name for name in self.found if name not in profile.traits]:
            limit = position_of(profile.run[0])
            if before := [found for found in self.found[name] if position_of(found.start) < limit]:
                nearest.append(max(before, key=lambda found: position_of(found.start)))
        return nearest


def _are_on_one_line(earlier: Node, later: Node) -> bool:
    """Return whether no block and no `br` separates two nodes. A heading has a line of its own."""
    blocks = [next(filter(ends_a_line, (n, *n.ancestors)), None) for n in (earlier, later)]
    if blocks[0] is None or blocks[0] is not blocks[1]:
        return False
    around = {earlier, *earlier.ancestors}, {later, *later.ancestors}
    lines = nodes_by_line(blocks[0])
    return any(all(not nodes.isdisjoint(line) for nodes in around) for line in lines)


def _drop_mentions(starts: list[Area], head: Element) -> None:
    """Remove the inline elements like `head` that stand in other places, as in running text.

    That is only safe if the example has a parent of its own, such as a `dt`, to show its place.
    """
    if not ends_a_line(head) and sum(node.parent is head.parent for node, _ in starts) == 1:
        path = tag_path(head)
        starts[:] = [start for start in starts if tag_path(start.node) == path]


def _starts_too_late(repetition: Repetition) -> bool:
    """Return whether each run would take a value from the next record.

    That shows at the ends of the list: the value stands before the first run, and not in the last.
    """
    profile = repetition.profile
    runs = [run for run, _ in repetition.runs if run[0].parent is profile.run[0].parent]
    before = list(islice(runs[0][0].previous_siblings, len(profile.run)))
    return any(
        trait.likeness(before, profile.tree) == 1 and not trait.likeness(runs[-1], profile.tree)
        for name, trait in profile.traits.items()
        if trait.form is not Form.TEXT and name not in repetition.start_profile.traits
    )


def _holders_of_several(repetition: Repetition) -> set[Node]:
    """Return the ancestors of the example's run that hold another run too."""
    first = repetition.profile.run[0]
    others = [run[0] for run, _ in repetition.runs if run[0] is not first]
    around: set[Node] = {above for node in others for above in node.ancestors}
    return around.intersection(first.ancestors)


def _record_count(repetition: Repetition, shared: Sequence[Occurrence]) -> int:
    """Return how many of some runs may be records that share the values before them.

    Similar runs may instead be the fields of a larger record. They are if they stand in different
    columns, or if each group has one of the example's class, such as `agenda` beside `minutes`.
    """
    first, starts = repetition.profile.run[0], [run[0] for run, _ in repetition.runs]
    if not shared or type(first) is not Element:
        return len(starts)
    around_heading = set(shared[0].start.ancestors)
    height, group = next(pair for pair in enumerate(first.ancestors) if pair[1] in around_heading)
    if getattr(group, "tag", "") == "tr":
        return sum(column_of(start) == column_of(first) for start in starts)

    def classes_at(node: Node) -> set[str]:
        elements = [*islice(node.ancestors, height), *node.iter_elements(include_self=True)]
        names = (attribute_of(element, "class") or "" for element in elements)
        return {selector.css for name in names for selector in class_selectors(name)}

    groups: dict[Node | None, Counter[str]] = {}
    for start in starts:
        group_element = next(islice(start.ancestors, height, None), None)
        groups.setdefault(group_element, Counter()).update(classes_at(start))
    for css in classes_at(first):
        once = sum(counts[css] == 1 for counts in groups.values())
        having = sum(counts[css] > 0 for counts in groups.values())
        is_common = once >= max(RunScore.MIN_GROUPS, len(groups) / 2)
        if is_common and once >= having * RunScore.MIN_ONCE and not _PLACE_IN_LIST.search(css):
            return len(groups)
    return len(starts)


def _stand_alone(repetition: Repetition, shared: Sequence[Occurrence]) -> bool:
    """Return whether runs with one example each are records, and not values of a larger record.

    A record's tags or its links to "Agenda" and "Minutes" recur in other records. Records differ
    from each other, and they say more than the one value, or are all that stands under a date.
    """
    profile = repetition.profile
    [trait] = profile.traits.values()
    sample = evenly_spaced(repetition.runs, _MAX_RUNS_SAMPLED)
    texts = [text_of_run(run, tree) for run, tree in sample]
    if trait.form is Form.LINK:
        texts = [re.sub(r"\d", "", DATES.sub("", text)) for text in texts]
    if shared and len(set(texts)) < len(texts) * RunScore.MIN_DISTINCT:
        return False
    rest = text_of_run(profile.run, profile.tree).replace(trait.shown_text, "")
    if sum(map(str.isalnum, rest)) >= RunScore.MIN_OTHER_TEXT:
        return True
    dates = [found for found in shared if form_of(found) is Form.DATE]
    return bool(dates) and not _is_in_larger_record(repetition, dates[0])


def _is_in_larger_record(repetition: Repetition, date: Occurrence) -> bool:
    """Return whether some of the runs share an element with a date and with further text."""
    tree, around_date = repetition.profile.tree, set(date.start.ancestors)
    group = next(node for node in repetition.profile.run[0].ancestors if node in around_date)
    inside = [run for run, _ in repetition.runs if group in set(run[0].ancestors)]
    if len(inside) == len(repetition.runs):
        return False
    known = sum(len(text_of_run(run, tree)) + 1 for run in (*inside, [date.element]))
    return len(text_of_run([group], tree)) - known > RunScore.MAX_OTHER_TEXT_IN_GROUP
