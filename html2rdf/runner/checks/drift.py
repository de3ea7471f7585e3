"""Noticing that a site has changed, from each rule's match rate in an earlier report."""

import json
import re
from collections.abc import Callable
from math import log
from pathlib import Path

from html2rdf.errors import UsageError
from html2rdf.options import Location
from html2rdf.report import REPORT_FORMAT, Matches, Report, RunError

SHARP_DROP = 0.5
"""A rule has drifted if its rate falls to this share of what it was, or lower…"""
CHANCE = 0.01
"""…unless so few matches would happen at least this often at the old rate."""

_IS_FOLLOW = re.compile(r"follow(?: #\d+)?").fullmatch


def drift_check(path: Location) -> Callable[[Report], None]:
    """Read the baseline now. The check raises `RunError`."""
    baseline = _read_baseline(path)

    def check(report: Report) -> None:
        shared = [name for name in report.rules if name in baseline]
        if baseline and not shared:
            raise RunError(f"{path} is the report of another pipeline: they have no rule in common")
        drifted = [
            f"{report.rules[name].label} matched {_rate(report.rules[name])}, "
            f"down from {_rate(baseline[name])}"
            for name in shared
            if _has_drifted(baseline[name], report.rules[name], is_link=bool(_IS_FOLLOW(name)))
        ]
        if drifted:
            raise RunError("\n  ".join([f"the pages have drifted since {path}:", *drifted]))

    return check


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


def _read_baseline(path: Location) -> dict[str, Matches]:
    try:
        report = json.loads(Path(path).read_bytes())
        if report["format"] > REPORT_FORMAT:
            raise UsageError(f"{path}: is the report of a later html2rdf; upgrade to read it")
        return {
            name: Matches(rule["label"], int(rule["hits"]), int(rule["misses"]))
            for name, rule in report["rules"].items()
        }
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UsageError(f"{path}: is not a report; make one with --report") from None
