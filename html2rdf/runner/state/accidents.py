"""Telling an accident from an edit, by comparing a changed page with its own past.

The evidence is the page, its last good version and a sample of the site's other pages. It is never
a list of words, since a maintenance notice can say anything in any language.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice

from html2rdf.dom.parsing import parse
from html2rdf.dom.samples import SampleFinder
from html2rdf.engine.lost_characters import without_lost_characters
from html2rdf.engine.match_counters import COUNTS_PER_COUNTER
from html2rdf.errors import Problem, and_more, quoted
from html2rdf.page import Page, Source
from html2rdf.runner.evidence import (
    EvidenceCollector,
    PageEvidence,
    RuleEvidence,
    RuleKey,
    whole_rule,
)
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Extracted, Pending
from html2rdf.runner.pages import attempt
from html2rdf.runner.state.matching import PageMatcher
from html2rdf.runner.state.result_store import ResultStore, StoredPage
from html2rdf.runner.state.tracking import Verdict
from html2rdf.terms import split_literal

_PAGES_SAMPLED = 40
_USUAL_SHARE = 0.9
"""A rule is usual if at least this share of the similar pages has it."""
_FEWEST_LOST_BY_SHELL = 3
"""An item that sells out loses up to two properties, so a page that is only a shell loses more."""
_RULES_NAMED = 3
_SHORTEST_PROSE = 40


class AccidentJudge:
    """Judges the changed pages of one run."""

    def __init__(
        self, results: ResultStore, matcher: PageMatcher, job: Job, evidence: EvidenceCollector
    ) -> None:
        self._results, self._matcher, self._job = results, matcher, job
        self._evidence, self._rules = evidence, evidence.rules

    def judge(self, old: StoredPage, outcome: Extracted | Pending, source: Source) -> Verdict:
        """Compare a page's new outcome with its stored one. `source` can read the page again."""
        if outcome.digest and outcome.digest == old.digest:
            return Verdict()  # The page is the same, so any difference is the pipeline's doing.
        last_good, now = self._results.result(old.id), PageEvidence.decode(outcome.evidence)
        # A rule is not lost if the page now says something that `where` or `unless` leaves out.
        ruled_out = {key for key, is_stated in now.left_out if is_stated and key not in now.rules}
        if last_good.findings.has_values and not (outcome.findings.has_values or ruled_out):
            return Verdict("had values, and now has none")
        # A feed's record carries the row's own cells, which must not go back to an earlier state.
        is_written_back = self._job.records and getattr(source, "cells", None) is not None
        if is_written_back or self._matcher.shares_key(old):
            return Verdict()
        if not (stored := self._results.evidence(old.id)):
            return Verdict(self._without_evidence(old, last_good, outcome, source))
        before = PageEvidence.decode(stored)
        before = _with_comparable_rules(before, now, self._rules.keys() - ruled_out)
        if accident := _cut_short(before, now) or self._lost_required(before, now):
            return Verdict(accident)
        is_newly_damaged = _has_lost_characters(outcome) and not _has_lost_characters(last_good)
        if is_newly_damaged and self._unchanged_rules(before, now):
            return Verdict("has characters that cannot be decoded, and had none last time")
        if accident := self._replaced_page(before, now):
            return Verdict(accident, is_notice=True)
        if accident := self._broken_rule(before, now, source):
            return Verdict(accident)
        if accident := self._broken_alternative(before, now, source):
            return Verdict(accident)
        site_links, lost = self._site.links, set(last_good.links).difference(outcome.links)
        gone = self._wholly_lost_links(before, last_good.links, lost)
        still_linking = gone.keys() & {key for key, _ in now.links}
        return Verdict(
            replaces_values=self._replaces_values(before, now),
            is_emptied=len(lost - site_links) > 1 and site_links.issuperset(outcome.links),
            replaces_links=any(len(gone[key]) > 1 for key in still_linking),
            lost_links={
                link: self._rules[key].label
                for key, links in gone.items()
                if key not in still_linking
                for link in links
            },
        )

    def _without_evidence(
        self, old: StoredPage, last_good: Extracted, outcome: Extracted | Pending, source: Source
    ) -> str | None:
        """Judge a page from a state of format 1, which has only its counts and its triples."""
        is_dead_end = last_good.links and not (outcome.links or outcome.findings.has_values)
        if is_dead_end and self._job.model.follows_links:
            return "had links, and now has none"
        old_hits = last_good.findings.counts[::COUNTS_PER_COUNTER]
        new_hits = outcome.findings.counts[::COUNTS_PER_COUNTER]
        if len(old_hits) != len(new_hits) or isinstance(outcome, Pending):
            return None
        still_found = [bool(new) for old, new in zip(old_hits, new_hits, strict=True) if old]
        if all(still_found):
            return None
        before, now = _literals_in(self._results.ntriples(old.id)), _literals_in(outcome.ntriples)
        if sum(still_found) * 2 <= len(still_found) and len(before & now) * 2 < len(now):
            return "has lost half of its rules, and most of its other values were replaced"
        finder = attempt(source, self._job.options, self._finder_in)
        if isinstance(finder, Problem):
            return finder.message
        if not PageEvidence.decode(outcome.evidence).is_closed and finder.opens_html():
            return "has lost a rule, and stops short of </html>"
        predicates, texts = {name for name, _ in now}, {text for _, text in now}
        for predicate, text in sorted(before):
            if predicate not in predicates and text not in texts and finder.has_text_node(text):
                return f"has lost {predicate}, though {quoted(text, 40)} is still in the page"
        return None

    def is_unusual(self, outcome: Extracted | Pending) -> bool:
        """Return whether a new page lacks a rule that at least half of the site's pages have."""
        return not self._site.common_rules <= PageEvidence.decode(outcome.evidence).rules.keys()

    def _wholly_lost_links(
        self, before: PageEvidence, old_links: Sequence[str], lost: set[str]
    ) -> dict[RuleKey, list[str]]:
        """Return the old links of each `follow` rule that has lost every one of them."""
        by_rule: dict[RuleKey, list[str]] = defaultdict(list)
        remaining = iter(old_links)
        for key, count in before.links:
            by_rule[key] += islice(remaining, count)
        return {
            key: links
            for key, links in by_rule.items()
            if key in self._rules and lost.issuperset(links)
        }

    def _lost_required(self, before: PageEvidence, now: PageEvidence) -> str | None:
        """Detect a required value that is gone. A new record without one is only a problem."""
        for name, (hits, misses) in before.required.items():
            new_hits, new_misses = now.required.get(name, (hits, misses))
            if new_hits >= hits or new_misses <= misses:
                continue
            # If another rule of the same records has the same values, no record is new.
            same = self._unchanged_rules(before, now)
            unchanged = (self._rules[whole_rule(key)].rule for key in same)
            if not new_hits or any(name.startswith(f"{rule[0]} / ") for rule in unchanged if rule):
                return (
                    f"has lost a value of {self._evidence.required_labels[name]}, which is required"
                )
        return None

    def _replaced_page(self, before: PageEvidence, now: PageEvidence) -> str | None:
        """Detect another page in this one's place, such as a sign-in form or an empty shell."""
        # A value that only some records had goes when those records move to the next page.
        optional = {key for key, rule in before.rules.items() if rule.is_partial}
        if not (lost := before.rules.keys() - now.rules.keys() - optional):
            return None
        own = self._site.own_rules(before) - (optional - now.rules.keys())
        # Embedded data does not show which of its predicates are optional.
        usual = {key for key in lost if key in self._rules and self._site.is_usual(key, before)}
        lost_own, left = own & lost, own - lost
        if left:
            is_another_page = len(self._unchanged_rules(before, now)) * 2 < len(left)
        else:
            is_another_page = bool(lost_own) and not self._site.has_same_heading(before, now)
        is_large_loss = usual or len(lost) * 2 >= len(before.rules) or len(lost_own) >= len(left)
        if is_another_page and is_large_loss:
            return f"has lost {self._names(lost)}, and most of its other values were replaced"
        if self._count_properties(usual) >= max(
            _FEWEST_LOST_BY_SHELL, 2 * self._count_properties(left)
        ):
            return f"has lost {self._names(lost)}, which is most of what it had"
        is_framed_notice = self._count_properties(usual & own) > 1 and _has_lost_its_text(
            {key: before.rules[key] for key in own}, now
        )
        if is_framed_notice:
            return f"has lost {self._names(lost)}, and has other words in place of its text"
        return None

    def _broken_rule(self, before: PageEvidence, now: PageEvidence, source: Source) -> str | None:
        """Detect a rule that no longer finds a value which is still in the page."""
        # When a sale ends, the old price is still in the page, but another rule has taken it over.
        taken_over = {
            rule.sample.text
            for key, rule in now.rules.items()
            if rule.sample and rule.hash != getattr(before.rules.get(key), "hash", None)
        }
        accounted_for = now.rules.keys() | {key for key, _ in now.left_out}
        samples = {
            key: rule.sample
            for key, rule in before.rules.items()
            if key not in accounted_for and rule.sample and rule.sample.text not in taken_over
        }
        if not samples:
            return None
        finder = attempt(source, self._job.options, self._finder_in)
        if isinstance(finder, Problem):
            return finder.message
        if not (broken := [key for key, sample in samples.items() if finder.has(sample)]):
            return None
        example = quoted(samples[broken[0]].text, 40)
        return f"has lost {self._names(broken)}, though {example} is still in the page"

    def _broken_alternative(
        self, before: PageEvidence, now: PageEvidence, source: Source
    ) -> str | None:
        """Detect a rule such as `.new, .old` that has lost values, as one class was renamed."""
        gone = before.classes.keys() - now.classes.keys()
        suspects = [
            (key, name)
            for key, names in self._evidence.classes.items()
            if key in before.rules and key in now.rules
            if now.rules[key].values < before.rules[key].values
            for name in sorted(names & gone)
        ]
        if not suspects:
            return None
        finder = attempt(source, self._job.options, self._finder_in)
        if isinstance(finder, Problem):
            return finder.message
        # An item that goes from `.new` to `.sold` is not lost if another rule has taken it over.
        taken_over = {
            name
            for key in now.rules.keys() & self._rules.keys()
            if now.rules[key].values > (before.rules[key].values if key in before.rules else 0)
            for name in self._evidence.classes_sought(key)
        }
        for key, name in suspects:
            still_read = self._evidence.classes[key] | taken_over
            if finder.has_with_other_class(before.classes[name], still_read):
                return (
                    f"has lost values of {self._names([key])} with the class {quoted(name)}, "
                    f"though {quoted(before.classes[name].text)} is still in the page"
                )
        return None

    def _finder_in(self, page: Page) -> SampleFinder:
        settings = self._job.model.settings
        root = parse(page, parser=settings.parser, accept=settings.accept)
        return SampleFinder(root, page.markup)

    def _replaces_values(self, before: PageEvidence, now: PageEvidence) -> bool:
        """Return whether every value of a page's own is new, and some of them are words."""
        own = self._site.own_rules(before) & now.rules.keys()
        if not own or self._unchanged_rules(before, now):
            return False
        # Two pages get the same number, such as a price, by chance.
        samples = (now.rules[key].sample for key in own)
        return any(not sample or any(map(str.isalpha, sample.text)) for sample in samples)

    def _unchanged_rules(self, before: PageEvidence, now: PageEvidence) -> set[RuleKey]:
        """Return the rules that still give a page the same values of its own."""
        both = self._site.own_rules(before) & now.rules.keys()
        return {key for key in both if before.rules[key].hash == now.rules[key].hash}

    def _count_properties(self, keys: Iterable[RuleKey]) -> int:
        """Count some rules, taking those that are nested under one property as one."""
        return len({self._rules[key].rule[:1] or key for key in map(whole_rule, keys)})

    def _names(self, keys: Iterable[RuleKey]) -> str:
        wanted = set(map(whole_rule, keys))
        names = list({action.label: 0 for key, action in self._rules.items() if key in wanted})
        return ", ".join(names[:_RULES_NAMED]) + and_more(len(names) - _RULES_NAMED)

    @cached_property
    def _site(self) -> "_Site":
        ids = self._results.sample_ids(_PAGES_SAMPLED)
        pages = map(PageEvidence.decode, filter(None, map(self._results.evidence, ids)))
        return _Site(list(pages), [self._results.result(id).links for id in ids])


class _Site:
    """The rules, values and links that are common among a sample of the last good run's pages."""

    def __init__(self, pages: list[PageEvidence], links: list[Sequence[str]]) -> None:
        self._pages = pages
        with_rule = Counter(key for page in pages for key in page.rules)
        with_value = Counter((key, rule.hash) for page in pages for key, rule in page.rules.items())
        self._boilerplate = {
            (key, hash)
            for (key, hash), count in with_value.items()
            if count > 1 and count * 2 > with_rule[key]
        }
        self.common_rules = {key for key, count in with_rule.items() if count * 2 >= len(pages)}
        with_link = Counter(link for page in links for link in set(page))
        self.links = {link for link, count in with_link.items() if count * 2 > max(len(links), 2)}
        """The links that most pages have, such as those of a menu."""

    def own_rules(self, page: PageEvidence) -> set[RuleKey]:
        """Return the rules whose values are a page's own, unlike a site's name or its menu."""
        return {
            key for key, rule in page.rules.items() if (key, rule.hash) not in self._boilerplate
        }

    def is_usual(self, key: RuleKey, page: PageEvidence) -> bool:
        """Return whether nearly all pages like this one have a rule, so it is not optional."""
        others = page.rules.keys() - {key}
        similar = [one for one in self._pages if len(others & one.rules.keys()) * 2 > len(others)]
        return sum(key in one.rules for one in similar) >= _USUAL_SHARE * len(similar)

    def has_same_heading(self, before: PageEvidence, now: PageEvidence) -> bool:
        """Return whether a page still has its title and heading, and no other page has those."""
        is_own = sum(page.heading == before.heading for page in self._pages) <= 1
        return bool(before.heading) and before.heading == now.heading and is_own


def _with_comparable_rules(
    before: PageEvidence, now: PageEvidence, keys: set[RuleKey]
) -> PageEvidence:
    """Reduce a page's old evidence to some rules.

    Embedded data that is unchanged, or wholly gone, counts as one rule. Its many predicates would
    outvote the other rules.
    """
    both = keys & before.rules.keys() & now.rules.keys()
    changed = {key for key in both if before.rules[key].hash != now.rules[key].hash}
    rules = {k: rule for k, rule in before.rules.items() if k in keys or whole_rule(k) in changed}
    return before._replace(rules=rules)


def _literals_in(ntriples: bytes) -> set[tuple[str, str]]:
    """Return the predicate and the text of each triple that has a literal."""
    lines = ntriples.decode("utf-8", "replace").split(" .\n")
    triples = (line.split(" ", 2) for line in lines if '"' in line)
    return {(predicate, split_literal(value)[0]) for _, predicate, value in triples}


def _has_lost_its_text(own: Mapping[RuleKey, RuleEvidence], now: PageEvidence) -> bool:
    """Detect a notice in a frame that still has some of the page's values, such as its title.

    Less than half of the page's own values are left, none of its prose is, and some words are new.
    An item that sells out keeps its description, and one that loses its reviews gains no words.
    """
    left = {key: now.rules[key] for key in own if key in now.rules}
    unchanged = {key for key, rule in left.items() if rule.hash == own[key].hash}
    prose = {key for key, rule in own.items() if _is_prose(rule)}
    new_samples = (rule.sample for key, rule in left.items() if key not in unchanged)
    has_new_words = any(sample and any(map(str.isalpha, sample.text)) for sample in new_samples)
    is_gone = bool(prose) and prose.isdisjoint(unchanged)
    return is_gone and has_new_words and len(unchanged) * 2 < len(own)


def _is_prose(rule: RuleEvidence) -> bool:
    sample = rule.sample
    return bool(sample and sample.place != "attribute" and len(sample.text) >= _SHORTEST_PROSE)


def _has_lost_characters(outcome: Extracted | Pending) -> bool:
    problems = list(outcome.findings.problems)
    return len(without_lost_characters(problems)) < len(problems)


def _cut_short(before: PageEvidence, now: PageEvidence) -> str | None:
    if before.is_closed and not now.is_closed:
        return "ended with </html> last time, and now stops short"
    return None
