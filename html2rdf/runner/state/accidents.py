"""Telling an accident from an edit, by comparing a changed page with its own past.

The evidence is the page, its last good version and a sample of the site's other pages. It is never
a list of words, since a maintenance notice can say anything in any language.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from html2rdf.dom.parsing import parse
from html2rdf.dom.samples import SampleFinder
from html2rdf.errors import Problem, quoted
from html2rdf.page import Source
from html2rdf.runner.evidence import PageEvidence
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Extracted, Pending
from html2rdf.runner.pages import attempt
from html2rdf.runner.state.matching import PageMatcher
from html2rdf.runner.state.result_store import ResultStore, StoredPage

_PAGES_SAMPLED = 40
_USUAL_SHARE = 0.9
"""A rule is usual if at least this share of the similar pages has it."""
_RULES_NAMED = 3


class Verdict(NamedTuple):
    """The result of comparing a changed page with its last good version."""

    accident: str | None = None
    """Why the change looks like an accident, in words that follow the page's name."""
    replacement: str | None = None
    """A hash of the page's new values, if none of its own earlier values is left.

    Such a page is an edit, unless other pages were replaced with the very same values.
    """
    is_emptied: bool = False
    """True if the page listed other pages, and has only the site's usual links left."""


class AccidentJudge:
    """Judges the changed pages of one run."""

    def __init__(
        self, results: ResultStore, matcher: PageMatcher, job: Job, rule_names: Sequence[str]
    ) -> None:
        self._results, self._matcher, self._job = results, matcher, job
        self._rule_names = rule_names

    def judge(self, old: StoredPage, outcome: Extracted | Pending, source: Source) -> Verdict:
        """Compare a page's new outcome with its stored one. `source` can read the page again."""
        if outcome.digest and outcome.digest == old.digest:
            return Verdict()  # The page is the same, so any difference is the pipeline's doing.
        last_good = self._results.result(old.id)
        stored, now = self._results.evidence(old.id), PageEvidence.decode(outcome.evidence)
        # A rule is not lost if the page now says something that `where` or `unless` leaves out.
        ruled_out = {n for n, is_stated in now.left_out if is_stated and n not in now.rules}
        if last_good.findings.has_values and not (outcome.findings.has_values or ruled_out):
            return Verdict("had values, and now has none")
        before = PageEvidence.decode(stored) if stored else None
        if not before or before.pipeline != now.pipeline:
            is_dead_end = last_good.links and not (outcome.links or outcome.findings.has_values)
            if is_dead_end and self._job.model.follows_links:
                return Verdict("had links, and now has none")
            return Verdict()
        before = before._replace(
            rules={n: rule for n, rule in before.rules.items() if n not in ruled_out}
        )
        site = self._site(now.pipeline)
        lost_links = set(last_good.links).difference(outcome.links)
        accident = (
            _cut_short(before, now)
            or _lost_required(before, now)
            or self._lost_links(before, now, lost_links)
            or self._replaced_page(before, now, site)
            or self._broken_rule(before, now, source)
        )
        is_emptied = len(lost_links - site.links) > 1 and site.links.issuperset(outcome.links)
        return Verdict(accident, _replacement(before, now, site), is_emptied)

    def _lost_links(self, before: PageEvidence, now: PageEvidence, lost: set[str]) -> str | None:
        """Detect a page that has lost every link of a `follow` rule, as an empty listing does."""
        # Once the linked pages are known to be gone, the page is right not to link to them.
        if set(before.following) - set(now.following) and any(map(self._matcher.row_of_link, lost)):
            return "has lost every link of a `follow` rule"
        return None

    def _replaced_page(self, before: PageEvidence, now: PageEvidence, site: "_Site") -> str | None:
        """Detect another page in this one's place, such as a sign-in form or a challenge."""
        lost = [number for number in before.rules if number not in now.rules]
        own = site.own_rules(before)
        lost_own = own.intersection(lost)
        is_large_loss = (
            len(lost) * 2 >= len(before.rules)
            or len(lost_own) * 2 >= len(own) > 0
            or any(site.is_usual(number, before) for number in lost)
        )
        left = own - lost_own
        replaced = [n for n in left if before.rules[n].hash != now.rules[n].hash]
        if lost and is_large_loss and (len(replaced) * 2 > len(left) or (lost_own and not left)):
            return f"has lost {self._names(lost)}, and most of its other values were replaced"
        return None

    def _broken_rule(self, before: PageEvidence, now: PageEvidence, source: Source) -> str | None:
        """Detect a rule that no longer finds a value which is still in the page."""
        # When a sale ends, the old price is still in the page, but another rule has taken it over.
        taken_over = {
            rule.sample.text
            for number, rule in now.rules.items()
            if rule.sample and rule.hash != getattr(before.rules.get(number), "hash", None)
        }
        accounted_for = now.rules.keys() | {number for number, _ in now.left_out}
        samples = {
            number: rule.sample
            for number, rule in before.rules.items()
            if number not in accounted_for and rule.sample and rule.sample.text not in taken_over
        }
        if not samples:
            return None
        parser = self._job.model.settings.parser
        root = attempt(source, self._job.options, lambda page: parse(page, parser))
        if isinstance(root, Problem):
            return root.message
        finder = SampleFinder(root)
        if not (broken := [number for number, sample in samples.items() if finder.has(sample)]):
            return None
        example = quoted(samples[broken[0]].text, 40)
        return f"has lost {self._names(broken)}, though {example} is still in the page"

    def _names(self, numbers: Iterable[int]) -> str:
        names = list(dict.fromkeys(self._rule_names[number] for number in sorted(numbers)))
        more = len(names) - _RULES_NAMED
        return ", ".join(names[:_RULES_NAMED]) + (f" and {more:,} more" if more > 0 else "")

    def _site(self, pipeline: str) -> "_Site":
        if pipeline not in self._sites:
            ids = self._results.sample_ids(_PAGES_SAMPLED)
            pages = map(PageEvidence.decode, filter(None, map(self._results.evidence, ids)))
            self._sites[pipeline] = _Site(
                [page for page in pages if page.pipeline == pipeline],
                [self._results.result(id).links for id in ids],
            )
        return self._sites[pipeline]

    @cached_property
    def _sites(self) -> dict[str, "_Site"]:
        return {}


class _Site:
    """The rules, values and links that are common among a sample of the last good run's pages."""

    def __init__(self, pages: list[PageEvidence], links: list[Sequence[str]]) -> None:
        self._pages = pages
        with_rule = Counter(number for page in pages for number in page.rules)
        with_value = Counter((n, rule.hash) for page in pages for n, rule in page.rules.items())
        self._boilerplate = {
            (number, hash)
            for (number, hash), count in with_value.items()
            if count > 1 and count * 2 > with_rule[number]
        }
        with_link = Counter(link for page in links for link in set(page))
        self.links = {link for link, count in with_link.items() if count * 2 > max(len(links), 2)}
        """The links that most pages have, such as those of a menu."""

    def own_rules(self, page: PageEvidence) -> set[int]:
        """Return the rules whose values are a page's own, unlike a site's name or its menu."""
        return {n for n, rule in page.rules.items() if (n, rule.hash) not in self._boilerplate}

    def is_usual(self, number: int, page: PageEvidence) -> bool:
        """Return whether nearly all pages like this one have a rule, so it is not optional."""
        if page.rules[number].is_partial:
            return False
        other_rules = page.rules.keys() - {number}
        similar = [
            other
            for other in self._pages
            if len(other_rules & other.rules.keys()) * 2 > len(other_rules)
        ]
        return sum(number in other.rules for other in similar) >= _USUAL_SHARE * len(similar)


def _cut_short(before: PageEvidence, now: PageEvidence) -> str | None:
    if before.is_closed and not now.is_closed:
        return "ended with </html> last time, and now stops short"
    return None


def _lost_required(before: PageEvidence, now: PageEvidence) -> str | None:
    """Detect a required value that is gone. A new record without one is only a problem."""
    for name, (hits, misses) in before.required.items():
        new_hits, new_misses = now.required.get(name, (hits, misses))
        if new_hits < hits and new_misses > misses:
            return f"has lost a value of {name}, which is required"
    return None


def _replacement(before: PageEvidence, now: PageEvidence, site: _Site) -> str | None:
    """Return a hash of a page's new values if all of its own values were replaced, else None."""
    own = site.own_rules(before) & now.rules.keys()
    if not own or any(before.rules[number].hash == now.rules[number].hash for number in own):
        return None
    texts = [sample.text if (sample := now.rules[number].sample) else "a" for number in sorted(own)]
    # Two pages get the same number, such as a price, by chance.
    if not any(map(str.isalpha, "".join(texts))):
        return None
    values = sorted((number, rule.hash) for number, rule in now.rules.items())
    return sha256(ascii((values, texts)).encode()).hexdigest()[:16]
