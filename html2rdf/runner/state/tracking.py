"""What a state knows about each page of a run, and how it keeps a page's last good result."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from html2rdf.engine.match_counters import COUNTS_PER_COUNTER
from html2rdf.errors import Problem
from html2rdf.runner.job import Job
from html2rdf.runner.outcome import Extracted, Failed, Findings, Kept, Pending
from html2rdf.runner.state.documents import restore_result
from html2rdf.runner.state.matching import PageMatcher
from html2rdf.runner.state.result_store import Entry, ResultStore, StoredPage

IS_KEPT = "its last good result is kept, unless you give --force"
"""The words with which a problem says that a page is kept."""


class Verdict(NamedTuple):
    """The result of comparing a page with its last good version, or a new page with the site."""

    accident: str | None = None
    """Why the change looks like an accident, in words that follow the page's name."""
    is_notice: bool = False
    """True if the accident is another page in this one's place, such as a sign-in form."""
    replaces_values: bool = False
    """True if none of the page's own values is left. Alone, that is an edit."""
    is_emptied: bool = False
    """True if the page listed other pages, and has only the site's usual links left."""
    replaces_links: bool = False
    """True if a `follow` rule had several links, and now finds only other ones."""
    lost_links: Mapping[str, str] | None = None
    """The old links of each `follow` rule that now finds none, with the rule's name."""
    is_unusual: bool = False
    """True for a new page that lacks some of the site's common rules."""

    @property
    def is_doubtful(self) -> bool:
        """Whether only the other pages of the run can tell if the page is right."""
        return self.replaces_values or self.is_unusual or bool(self.lost_links)


class TrackedPage(NamedTuple):
    """A page's outcome in this run, with the entry under which the state stores the page."""

    outcome: Extracted | Pending | Kept | Failed
    entry: Entry
    listing: str = ""
    """The sitemap or folder that listed the page in this run, if any."""
    verdict: Verdict | None = None
    """None if the page is unchanged, could not be read, or was not judged."""
    draft: bytes = b""
    """The draft that the outcome was finished from, which is stored to link the page again."""


class Keeper:
    """Answers for a page with its last good result."""

    def __init__(
        self, results: ResultStore, matcher: PageMatcher, job: Job, rule_names: list[str]
    ) -> None:
        """`rule_names` has the names of the pipeline's rules, in the order of a page's counts."""
        self._results, self._matcher, self._job = results, matcher, job
        self._names_now = rule_names
        self.rule_names = {matcher.job_fingerprint.hex(): rule_names}
        """The same for each pipeline that made a page of this run, by its fingerprint."""

    def keep_instead(self, page: TrackedPage, accident: str) -> TrackedPage:
        """Return the last good result of a page that was read, but whose change is an accident."""
        outcome, old = page.outcome, page.entry.old
        assert old and isinstance(outcome, Extracted | Pending)
        problem = Problem(outcome.label, f"{accident}; {IS_KEPT}")
        kept = self.keep(outcome.label, old, [*outcome.findings.problems, problem], outcome.links)
        return kept._replace(listing=page.listing, verdict=Verdict(accident))

    def keep(
        self,
        label: str,
        old: StoredPage,
        problems: Sequence[Problem],
        new_links: Sequence[str] = (),
        warnings: Sequence[str] = (),
    ) -> TrackedPage:
        """Return a page's last good result, with this run's problems and warnings about it."""
        is_current = self._matcher.is_current(old)
        result = restore_result(old.id, label, self._results, self._job, is_current=is_current)
        # The rules' counts are kept too, or a listing that is down for a night would be a loss.
        findings = result.findings
        if not is_current:
            findings = Findings(findings.triples, self._counts_by_name(old, findings.counts))
        result = result._replace(
            findings=findings._replace(problems=problems, warnings=warnings),
            links=[*result.links, *new_links] if self._job.model.follows_links else (),
        )
        entry = Entry(old.key, old.stamp, old.fingerprint, old, keeps_row=True)
        return TrackedPage(Kept(result), entry)

    def _counts_by_name(self, old: StoredPage, counts: Sequence[int]) -> list[int]:
        """Rearrange the counts that an earlier pipeline stored, for the rules that it has now."""
        fingerprint = old.fingerprint[: len(self._matcher.job_fingerprint)].hex()
        names = self.rule_names[fingerprint] = self._earlier_names.get(
            fingerprint, self._last_names
        )
        if len(counts) != COUNTS_PER_COUNTER * len(names):
            return []
        offsets = {name: COUNTS_PER_COUNTER * number for number, name in enumerate(names)}
        return [
            counts[offsets[name] + index] if name in offsets else 0
            for name in self._names_now
            for index in range(COUNTS_PER_COUNTER)
        ]

    @cached_property
    def _earlier_names(self) -> dict[str, list[str]]:
        return dict(self._results.last_run("rule names") or {})

    @cached_property
    def _last_names(self) -> list[str]:
        """The rules of the last good run, which is all that a state of format 1 knows."""
        return list(self._results.last_run("history")[-1]["rules"])
