"""Finding what a run would lose, by comparing its counts with those of earlier good runs."""

import re
from collections.abc import Iterator, Mapping
from math import log

from html2rdf.engine.match_counters import is_embedded
from html2rdf.report import Matches, Report
from html2rdf.runner.checks.baselines import Baseline, RunCounts

FEW = 3
"""This many pages or values are never suspect, however small the dataset is."""

_SHARP_DROP = 0.5
"""A rare rule has drifted if its match rate, or its values per page, fall to this share."""
_CHANCE = 0.01
"""A fall in a match rate is no drift if it would happen at least this often by chance."""
_FEWEST_LOST_BY_RARE_RULE = 5

_IS_FOLLOW = re.compile(r"follow(?: #\d+)?").fullmatch
is_condition = re.compile(r"\((?:when|where|unless)\)(?: #\d+)?$").search
"""Tells from a rule's name in a report whether the rule is a condition, which gives no values."""


def losses_since(
    baseline: Baseline, report: Report, max_loss: float, search_of_lookup: Mapping[str, str]
) -> Iterator[str]:
    """Yield a sentence for each loss that makes a run suspect. `max_loss` is a percentage.

    `search_of_lookup` is the result of `searches_before_lookups`.
    """
    now = RunCounts.from_report(report.summary_as_json())
    most_pages = max(run.pages for run in baseline.runs)
    if _is_too_much(most_pages, now.pages, max_loss):
        yield f"the pages are down to {now.pages:,}, from {most_pages:,}"
    losses = dict(_losses_of_rules(baseline, report, now.pages, max_loss))
    # If a rule's search has lost values, the loss of its lookup is only the consequence.
    yield from (loss for name, loss in losses.items() if search_of_lookup.get(name) not in losses)


def _losses_of_rules(
    baseline: Baseline, report: Report, pages: int, max_loss: float
) -> Iterator[tuple[str, str]]:
    """Yield the name of each rule that has lost too much, with a sentence about the loss."""
    last = baseline.runs[-1]
    for name, rule in report.rules.items():
        if name not in last.rules or (_IS_FOLLOW(name) and not baseline.judges_links):
            continue
        common_in = [run for run in baseline.runs if _is_common(name, run)]
        drift = _drift(name, rule, last, pages)
        if not common_in:
            if drift:
                yield name, drift
            continue
        if loss := _loss(name, rule, common_in, max_loss):
            yield name, drift or loss
        elif drift and not rule.hits and max_loss < 100:
            # The dataset is too small for a percentage, but the rule has broken.
            yield name, drift


def _loss(name: str, rule: Matches, runs: list[RunCounts], max_loss: float) -> str | None:
    """Describe how far a rule has fallen below its best run, if that is too far."""
    most_values = max(run.rules[name].values for run in runs)
    if _is_too_much(most_values, rule.values, max_loss):
        unit = _unit(name).removesuffix("s") if rule.values == 1 else _unit(name)
        return f"{rule.label} gave {rule.values:,} {unit}, down from {most_values:,}"
    # A `default` keeps the number of values up, and the reports of 0.1.0 count no values.
    most_hits = max(run.rules[name].hits for run in runs)
    if _is_too_much(most_hits, rule.hits, max_loss):
        return f"{rule.label} matched {rule.hits:,} times, down from {most_hits:,}"
    return None


def _is_too_much(before: int, now: int, max_loss: float) -> bool:
    return before - now > FEW and (before - now) * 100 > before * max_loss


def _is_common(name: str, run: RunCounts) -> bool:
    """Return whether most pages of a run have values of a rule.

    A nested rule may match many times on few pages, so the rules around it must be common too.
    """
    if name not in run.rules or _IS_FOLLOW(name) or is_condition(name):
        return False
    steps = name.split(" / ")
    paths = [" / ".join(steps[:length]) for length in range(1, len(steps) + 1)]
    return all(run.rules[path].hits * 2 > run.pages for path in paths if path in run.rules)


def _drift(name: str, new: Matches, last: RunCounts, pages: int) -> str | None:
    """Describe a sharp fall in a rule's match rate or its values per page, if there is one."""
    old, is_link = last.rules[name], bool(_IS_FOLLOW(name))
    if _rate_has_fallen(old, new, is_link=is_link):
        return f"{new.label} matched {_rate(new)}, down from {_rate(old)}"
    # Links to follow count only by the pages that they lead to.
    if is_link or not last.pages:
        return None
    before, count = (old.values, new.values) if last.counts_values else (old.hits, new.hits)
    expected = before * pages / last.pages
    if count < expected * _SHARP_DROP and expected - count >= _FEWEST_LOST_BY_RARE_RULE:
        return (
            f"{new.label} gave {_mean(count, pages)} {_unit(name)} for each page, "
            f"down from {_mean(before, last.pages)}"
        )
    return None


def _rate_has_fallen(old: Matches, new: Matches, *, is_link: bool) -> bool:
    tries = new.hits + new.misses
    if not old.hits or not tries:
        return False
    old_rate, new_rate = old.hits / (old.hits + old.misses), new.hits / tries
    if new_rate > old_rate * _SHARP_DROP:
        return False
    # Links to follow are rare by nature, but a crawl that finds none has lost its other pages.
    if not old.misses or (is_link and not new.hits):
        return True
    # The Chernoff bound on the chance of so few hits.
    by_misses = new.misses * log((1 - old_rate) / (1 - new_rate))
    by_hits = new.hits * log(old_rate / new_rate) if new.hits else 0.0
    return by_misses + by_hits < log(_CHANCE)


def _unit(name: str) -> str:
    return "triples" if is_embedded(name) else "values"


def _mean(count: int, pages: int) -> str:
    return f"{count / pages:,.0f}" if count >= 10 * pages else f"{count / pages:.2g}"


def _rate(matches: Matches) -> str:
    return f"{matches.hits:,} of {matches.hits + matches.misses:,} times"
