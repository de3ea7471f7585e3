"""Judging the pages for which only the rest of the run can tell an accident from an edit.

- A page whose values were all replaced is an edit, unless other pages got the very same values.
- A new page is a notice, such as a challenge, if it has the same values as such an accident.
- A page that has lost every link of a `follow` rule is an accident if those links still lead to
  pages that nothing else links to. To find out, the crawl tries them: they are *probes*. So the
  last page of a list may disappear, while a pager that has broken loses nothing.
- A listing whose links were all replaced is as good as empty if other pages have the new links too,
  as with "No results. Popular items: ...". If some are its own, it has moved on, as news does.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack

from html2rdf.errors import Problem
from html2rdf.runner.outcome import Extracted, Failed, Kept, Outcome, Pending, Unchanged
from html2rdf.runner.sinks.output import temporary_file
from html2rdf.runner.spool import Spool
from html2rdf.runner.state.matching import PageMatcher
from html2rdf.runner.state.missing import MissingPages
from html2rdf.runner.state.result_store import ResultStore
from html2rdf.runner.state.tracking import Keeper, TrackedPage

_SAME_VALUES = "now gives the same values as other changed pages, as an error page would"
_NEW_NOTICE = (
    "is new, and gives the same values as pages that look like an accident; "
    "it is left out, unless you give --force"
)


class Doubts:
    """Holds back the doubtful pages of one run, and decides on them once all pages are read."""

    def __init__(
        self, results: ResultStore, matcher: PageMatcher, keeper: Keeper, missing: MissingPages
    ) -> None:
        self._results, self._keeper, self._missing = results, keeper, missing
        self._probes = _Probes(matcher, missing)
        self.notices: set[int] = set()
        """The hashes of the values of this run's notices, such as an error page."""
        self._earlier_values: dict[int, set[int]] = defaultdict(set)
        """For each set of values that has replaced a page's own: the values that it replaced."""

    def settle(
        self,
        chunks: Iterable[list[TrackedPage]],
        on_read: Callable[[Sequence[Outcome | Kept]], None],
        stack: ExitStack,
    ) -> Iterator[list[TrackedPage]]:
        """Yield the same pages in order, but kept or left out where their doubt is confirmed.

        From the first doubtful page on, the pages wait in a temporary file. `on_read` gets each
        chunk at once, with the links that the crawl should follow.
        """
        spool: Spool[list[TrackedPage]] = Spool(temporary_file(stack))
        is_waiting = False
        for pages in chunks:
            if not self._results.last_old_id:
                on_read([page.outcome for page in pages])
                yield pages
                continue
            on_read([self._probes.with_links_to_follow(page) for page in pages])
            for page in pages:
                if page.verdict and page.verdict.is_doubtful:
                    is_waiting = True
                    self._note_replacement(page)
            if is_waiting:
                spool.append(pages)
            else:
                yield pages
        # Two addresses of one page change together, so the pages must have differed before.
        known = {*self.notices, *(self._results.last_run("notices") or ())}
        self.notices |= {
            new for new, old in self._earlier_values.items() if len(old) > 1 or new in known
        }
        self._probes.conclude()
        for pages in spool:
            yield [self._settled(page) for page in pages if not self._probes.is_dropped(page)]

    def _note_replacement(self, page: TrackedPage) -> None:
        if page.verdict and page.verdict.replaces_values and page.entry.old:
            assert isinstance(page.outcome, Extracted | Pending)
            earlier = self._results.result(page.entry.old.id).findings.values_hash
            if new := page.outcome.findings.values_hash:
                self._earlier_values[new].add(earlier)

    def _settled(self, page: TrackedPage) -> TrackedPage:
        outcome, old, verdict = page.outcome, page.entry.old, page.verdict
        if not verdict or not isinstance(outcome, Extracted | Pending):
            return page
        is_notice = outcome.findings.values_hash in self.notices
        if not old:
            failure = Failed(Problem(outcome.label, _NEW_NOTICE), is_gone=True)
            return page._replace(outcome=failure) if is_notice else page
        accident = _SAME_VALUES if is_notice and verdict.replaces_values else None
        if not (accident := accident or self._probes.accidents.get(old.id)):
            return page
        # The crawl has followed the new links, and not all those of the page that is kept.
        self._missing.add_dead_end(old.id, f"{outcome.label}, which is kept")
        return self._keeper.keep_instead(page, accident)


class _Probes:
    """The old links that a crawl tries, because the page that had them has lost all of a rule's."""

    def __init__(self, matcher: PageMatcher, missing: MissingPages) -> None:
        self._matcher, self._missing = matcher, missing
        self._linked: set[int] = set()
        """The hashes of the links that the site really has, on pages that it really links to."""
        self._targets: dict[int, tuple[str, int]] = {}
        """For the id of each probed page: its link, and the values of the page that lost that."""
        self._losses: dict[int, dict[int, str]] = {}
        """For the id of each page that lost links: the ids of their targets, with the rule."""
        self._dead: dict[int, str] = {}
        """The probed pages that are gone or have nothing to add, with their names in messages."""
        self._replaced: dict[int, tuple[str, set[int]]] = {}
        """For the id of each page with replaced links: its name, and those that it had first."""
        self._unshared: set[int] = set()
        """The hashes of those links, for as long as no other page has them."""
        self.accidents: dict[int, str] = {}
        """After `conclude`: the ids of the pages whose lost links are needed, with the reason."""

    def with_links_to_follow(self, page: TrackedPage) -> Outcome | Kept:
        """Take note of a page that was read, and return its outcome as the crawl should see it."""
        outcome, old = page.outcome, page.entry.old
        if old and old.id in self._targets:
            if page.listing or hash(self._targets[old.id][0]) in self._linked:
                del self._targets[old.id]
            elif self._is_dead(page, self._targets[old.id][1]):
                self._dead[old.id] = _result_of(outcome).label
                self._missing.forget_dead_end(old.id)
                return Unchanged(self._dead[old.id])  # Such an outcome has no links to follow.
        result = _result_of(outcome)
        if isinstance(result, Failed):
            return outcome
        if self._unshared:
            self._unshared.difference_update(map(hash, result.links))
        if old and page.verdict and page.verdict.replaces_links:
            own = set(map(hash, result.links)) - self._linked
            self._replaced[old.id] = result.label, own
            self._unshared |= own
        # Pages behind a probe may link to each other, which does not make them reachable.
        if not self._targets or page.listing or self._is_linked(result):
            self._linked.update(map(hash, result.links))
        if old and page.verdict and page.verdict.lost_links:
            return result._replace(links=[*result.links, *self._start(page, result)])
        return outcome

    def conclude(self) -> None:
        """Decide which losses are accidents, once every page is read."""
        for id, (label, own) in self._replaced.items():
            if own.isdisjoint(self._unshared):
                self._missing.add_page_without_own_links(id, label)
        needed = {
            id
            for id, (link, _) in self._targets.items()
            if id not in self._dead and hash(link) not in self._linked
        }
        for id, rules in self._losses.items():
            if not (wanted := [target for target in rules if target in needed]):
                continue
            rule, link = rules[wanted[0]], self._targets[wanted[0]][0]
            self.accidents[id] = f"has lost every link of {rule}, though {link} is still there"
            for target in rules.keys() & self._dead.keys():
                self._missing.add_dead_end(target, f"{self._dead.pop(target)}, which is missing")
        for id in [id for id in self._dead if hash(self._targets[id][0]) in self._linked]:
            self._missing.add_dead_end(id, f"{self._dead.pop(id)}, which is missing")

    def is_dropped(self, page: TrackedPage) -> bool:
        """After `conclude`: return whether a page was only probed, and has left the site."""
        return bool(page.entry.old and page.entry.old.id in self._dead)

    def _start(self, page: TrackedPage, result: Extracted | Pending) -> Iterator[str]:
        """Yield the lost links of a page that lead to stored pages which are not reached yet."""
        assert page.entry.old and page.verdict and page.verdict.lost_links
        for link, rule in page.verdict.lost_links.items():
            row = self._matcher.row_of_link(link)
            if row and hash(link) not in self._linked and not self._missing.was_reached(row.id):
                self._targets[row.id] = link, result.findings.values_hash
                self._losses.setdefault(page.entry.old.id, {})[row.id] = rule
                yield link

    def _is_dead(self, page: TrackedPage, values_of_origin: int) -> bool:
        """Return whether a probed page is gone, is an error page, or only repeats another page."""
        outcome, verdict = page.outcome, page.verdict
        if not isinstance(outcome, Extracted | Pending):
            return isinstance(outcome, Failed) or bool(verdict and verdict.accident)
        if not verdict or any(hash(link) not in self._linked for link in outcome.links):
            return False
        is_repeat = outcome.findings.values_hash == values_of_origin
        return is_repeat or verdict.is_emptied or bool(verdict.lost_links)

    def _is_linked(self, result: Extracted | Pending) -> bool:
        return hash(result.iri) in self._linked or hash(result.label) in self._linked


def _result_of(outcome: Extracted | Pending | Kept | Failed) -> Extracted | Pending | Failed:
    return outcome.last_good if isinstance(outcome, Kept) else outcome
