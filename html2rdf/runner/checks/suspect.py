"""Judging a whole run, before it replaces anything."""

from collections.abc import Iterator, Sequence
from itertools import islice

from html2rdf.engine.match_counters import is_embedded
from html2rdf.errors import Problem, UsageError, quoted
from html2rdf.report import Report, RunError, suspect_run
from html2rdf.runner.checks.drift import Baseline
from html2rdf.runner.checks.observations import judge_observations
from html2rdf.runner.job import Job

_TEXTS_SHOWN = 10


def judge_run(
    report: Report,
    job: Job,
    baselines: Sequence[Baseline],
    *,
    replaces_data: bool,
    cut_short: str | None = None,
) -> None:
    """Add the problems that only the whole run shows. Raise `RunError` if the run is suspect."""
    if not report.pages:
        raise UsageError("\n  ".join(["the inputs hold no pages", *report.warnings]))
    force = job.options.force
    if report.failed_pages == report.pages and not force:
        raise suspect_run("every page failed") if replaces_data else RunError("every page failed")
    report.warnings += map(str, job.model.warnings)
    judge_observations(report)
    # Pipelines list every syntax that a page might carry, so one that is there is enough.
    has_embedded = any(rule.hits for name, rule in report.rules.items() if is_embedded(name))
    for name, rule in report.rules.items():
        if rule.misses and not rule.hits and not (has_embedded and is_embedded(name)):
            report.warnings.append(f"{rule.label} matched nothing")
    report.warnings += _lacking(report)
    if not force:
        if replaces_data and report.failed_pages * 2 > report.pages:
            raise suspect_run(f"{report.failed_pages:,} of {report.pages:,} pages failed")
        if replaces_data and cut_short:
            raise suspect_run(cut_short)
        # If nothing was found, drift can say which rules used to find something.
        for baseline in baselines:
            baseline.check(report)
        if replaces_data and report.empty_pages == report.pages - report.failed_pages:
            raise suspect_run("nothing was found on any page")
    if cut_short and force:
        report.warnings.append(cut_short)
    elif cut_short:
        report.problems.append(Problem("the crawl", cut_short.removeprefix("the crawl ")))


def _lacking(report: Report) -> Iterator[str]:
    """Yield a warning for each lookup table, with the texts that it had no entry for."""
    for name in dict.fromkeys(
        s.rule for s in report.observations.values() if s.topic == "unmatched"
    ):
        texts = report.unmatched[name]
        shown = [f"{quoted(text, 60)} ({texts[text]:,})" for text in islice(texts, _TEXTS_SHOWN)]
        more = len(texts) - len(shown)
        rest = f" and {more:,} more; --report FILE lists them all" if more else ""
        yield f"the lookup {quoted(name)} lacks {', '.join(shown)}{rest}"
