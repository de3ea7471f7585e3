"""Noticing that a site has changed, from the counts in an earlier report."""

import json
import re
from collections.abc import Iterator
from math import log
from pathlib import Path
from typing import Any

from html2rdf.engine.match_counters import is_embedded
from html2rdf.errors import UsageError
from html2rdf.options import Location
from html2rdf.report import REPORT_FORMAT, Matches, Report, RunError

SHARP_DROP = 0.5
"""A rule has drifted if its rate falls to this share of what it was, or lower…"""
CHANCE = 0.01
"""…unless so few matches would happen at least this often at the old rate."""
FEWEST_LOST = 5
"""A count has drifted if it falls below that share, and by at least so many."""

_REMEDY = "mend the pipeline with `html2rdf repair` or, if the site has less now, use --force"
_IS_FOLLOW = re.compile(r"follow(?: #\d+)?").fullmatch


class Baseline:
    def __init__(self, report: Any, name: str, *, is_state: bool = False) -> None:
        """`report` is a report's JSON. A state's may be of any earlier pipeline."""
        self._name, self._is_state = name, is_state
        kept = report.get("changes", {}).get("kept", 0)
        self._pages = int(report["pages"]) - int(report["failed_pages"]) + kept
        self._rules = {
            name: Matches("", int(rule["hits"]), int(rule["misses"]), int(rule.get("values", 0)))
            for name, rule in report["rules"].items()
        }
        self._has_values = all("values" in rule for rule in report["rules"].values())

    def check(self, report: Report) -> None:
        """Raises `RunError`."""
        if self._rules and not self._rules.keys() & report.rules.keys() and not self._is_state:
            raise RunError(
                f"{self._name} is the report of another pipeline: they have no rule in common"
            )
        if drifted := [f"  {line}" for line in self._drift(report)]:
            lines = [f"the pages have drifted since {self._name}:", *drifted, _REMEDY]
            raise RunError("\n".join(lines))

    def _drift(self, report: Report) -> Iterator[str]:
        pages = report.pages - report.failed_pages + report.kept_pages
        if _has_fallen(self._pages, pages):
            yield f"the pages are down to {pages:,}, from {self._pages:,}"
        for name, new in report.rules.items():
            if not (old := self._rules.get(name)):
                continue
            is_link = bool(_IS_FOLLOW(name))
            # Earlier releases did not count values, but each record is a hit of the rules in it.
            was, now = (old.values, new.values) if self._has_values else (old.hits, new.hits)
            if _has_drifted(old, new, is_link=is_link):
                yield f"{new.label} matched {_rate(new)}, down from {_rate(old)}"
            # Links to follow count only by the pages that they lead to.
            elif self._pages and not is_link and _has_fallen(was * pages / self._pages, now):
                what = "triples" if is_embedded(name) else "values"
                yield (
                    f"{new.label} gave {_mean(now, pages)} {what} for each page, "
                    f"down from {_mean(was, self._pages)}"
                )


def _has_fallen(expected: float, count: int) -> bool:
    return count < expected * SHARP_DROP and expected - count >= FEWEST_LOST


def _mean(count: int, pages: int) -> str:
    return f"{count / pages:,.0f}" if count >= 10 * pages else f"{count / pages:.2g}"


def _has_drifted(old: Matches, new: Matches, *, is_link: bool) -> bool:
    tries = new.hits + new.misses
    if not old.hits or not tries:
        return False
    old_rate, new_rate = old.hits / (old.hits + old.misses), new.hits / tries
    if new_rate > old_rate * SHARP_DROP:
        return False
    # Links to follow are rare by nature, but a crawl that finds none has lost its other pages.
    if not old.misses or (is_link and not new.hits):
        return True
    # The Chernoff bound on the chance of so few hits.
    by_misses = new.misses * log((1 - old_rate) / (1 - new_rate))
    by_hits = new.hits * log(old_rate / new_rate) if new.hits else 0.0
    return by_misses + by_hits < log(CHANCE)


def _rate(matches: Matches) -> str:
    return f"{matches.hits:,} of {matches.hits + matches.misses:,} times"


def read_baseline(path: Location) -> Baseline:
    try:
        report = json.loads(Path(path).read_bytes())
        if report["format"] > REPORT_FORMAT:
            raise UsageError(f"{path}: is the report of a later html2rdf; upgrade to read it")
        return Baseline(report, str(path))
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise UsageError(f"{path}: is not a report; make one with --report") from None
