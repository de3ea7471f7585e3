"""Judging a whole run, before it replaces anything."""

from collections.abc import Iterator
from itertools import islice

from html2rdf.engine.link import Program
from html2rdf.engine.match_counters import is_embedded, searches_before_lookups
from html2rdf.errors import Problem, UsageError, quoted
from html2rdf.options import Options
from html2rdf.report import Report, RunError, suspect_run
from html2rdf.runner.checks.baselines import Baseline, History
from html2rdf.runner.checks.losses import FEW, is_condition, losses_since
from html2rdf.runner.checks.observations import judge_observations
from html2rdf.runner.execution import Execution
from html2rdf.runner.job import Job

_TEXTS_SHOWN = 10
_AFTER_A_LOSS = "fix the pipeline with `html2rdf repair` or, if the loss is right, use --force"
_AFTER_KEEPING = (
    "wait for the site to recover, fix the pipeline with `html2rdf repair` or, "
    "if the site is right, use --force"
)


def judge_run(report: Report, job: Job, execution: Execution, baseline: Baseline | None) -> None:
    """Add the problems that only the whole run shows. Raise `RunError` if the run is suspect."""
    if not report.pages:
        raise UsageError("\n  ".join(["the inputs hold no pages", *report.warnings]))
    options, cut_short = job.options, execution.cut_short
    if report.failed_pages < report.pages:
        _add_findings(report, job)
    search_of_lookup = _search_of_lookup(job) if baseline or execution.history.last else {}
    report.rule_changes = _rule_changes(report, execution.history, search_of_lookup)
    error = next(_suspicions(report, options, execution, baseline, search_of_lookup), None)
    if error and not options.force:
        raise error
    if error and execution.replaces_data and _drops_unread_pages(report, options):
        raise RunError(
            f"the run is suspect: {report.unread_pages:,} of {report.pages:,} pages could not be "
            "read, and there is no --state to keep them\n"
            "if they are to be left out, give --drop-failed as well as --force"
        )
    if not execution.replaces_data and (repeats := _repeats(report, execution.history)):
        report.warnings.append(repeats)
    if cut_short and options.force:
        report.warnings.append(cut_short)
    elif cut_short:
        report.problems.append(Problem("the crawl", cut_short.removeprefix("the crawl ")))


def _search_of_lookup(job: Job) -> dict[str, str]:
    """Return the name of the search before each `known_as` lookup, by the lookup's name."""
    if not job.model.links_pages:
        return {}
    program = Program(job.model, records=job.records)
    return searches_before_lookups(program.counters, program.wiring, job.model.settings)


def _suspicions(
    report: Report,
    options: Options,
    execution: Execution,
    baseline: Baseline | None,
    search_of_lookup: dict[str, str],
) -> Iterator[RunError]:
    """Yield an error for each sign of an accident, the most telling first."""
    replaces_data, history = execution.replaces_data, execution.history
    if report.failed_pages == report.pages and not replaces_data:
        yield RunError("every page failed")
    if other_base := _other_base(report, history, baseline):
        yield suspect_run(f"{other_base}, so pages would get new IRIs")
    if replaces_data and report.failed_pages * 2 > report.pages:
        yield _too_many_failed(report)
    if replaces_data and execution.cut_short:
        yield suspect_run(execution.cut_short)
    if baseline and (rules := baseline.runs[-1].rules) and not rules.keys() & report.rules.keys():
        yield RunError(
            f"{baseline.name} is the report of another pipeline: they have no rule in common"
        )
    for earlier in (*filter(None, [baseline]), *history.baselines()):
        found = losses_since(earlier, report, options.max_loss, search_of_lookup)
        if losses := [f"  {loss}" for loss in found]:
            heading = f"the run is suspect, as the pages have drifted since {earlier.name}:"
            yield RunError("\n".join([heading, *losses, _AFTER_A_LOSS]))
    if replaces_data and report.empty_pages == report.pages - report.failed_pages:
        yield suspect_run("nothing was found on any page")
    if (replaces_data or baseline) and (repeats := _repeats(report, history)):
        yield suspect_run(repeats)


def _other_base(report: Report, history: History, baseline: Baseline | None) -> str | None:
    """Say so if the last good run, or the baseline's, had another `--base`."""
    if history.last.get("base", report.base) != report.base:
        return f"--base was {history.last['base'] or 'not given'} in the last good run"
    if baseline and baseline.base not in (None, report.base):
        return f"--base was {baseline.base} in {baseline.name}"
    # A state of format 1 does not have its base. But with another one, none of its pages is left.
    if report.base and report.changes.get("removed") and "base" not in history.last:
        stayed = sum(report.changes[kind] for kind in ("changed", "unchanged", "kept"))
        return None if stayed else "--base or every page's name differs from the last good run"
    return None


def _too_many_failed(report: Report) -> RunError:
    pages = f"{report.failed_pages:,} of {report.pages:,} pages"
    if not report.kept_pages:
        return suspect_run(
            "every page failed" if report.failed_pages == report.pages else f"{pages} failed"
        )
    return RunError(f"the run is suspect: {pages} failed or were kept\n{_AFTER_KEEPING}")


def _repeats(report: Report, history: History) -> str | None:
    """Say so if most pages give the very same values, unless the last good run had those too."""
    values = report.repeated_values()
    if values is None or values == history.last.get("repeated_values"):
        return None
    count = report.pages_by_values[values]
    return f"{count:,} of {report.pages:,} pages give the very same values" if count > FEW else None


def _drops_unread_pages(report: Report, options: Options) -> bool:
    """Return whether `--force` would turn an outage into a loss, which needs `--drop-failed`."""
    if options.state or options.drop_failed:
        return False
    unread, pages = report.unread_pages, report.pages
    return unread * 2 > pages or (unread > FEW and unread * 100 > pages * options.max_loss)


def _rule_changes(
    report: Report, history: History, search_of_lookup: dict[str, str]
) -> dict[str, int]:
    """Return how many values each rule has gained or lost since the last good run."""
    if not history.last:
        return {}
    before = {name: rule.get("values", 0) for name, rule in history.last["rules"].items()}
    now = {name: rule.values for name, rule in report.rules.items()}
    changes = {name: now.get(name, 0) - before.get(name, 0) for name in now | before}
    # A rule writes the values that its lookup gives, and has the name of its search.
    for lookup, search in search_of_lookup.items():
        changes[search] = changes.pop(lookup, 0)
    return {name: change for name, change in changes.items() if change and not is_condition(name)}


def _add_findings(report: Report, job: Job) -> None:
    """Add the warnings and problems that need all pages, such as a rule that never matched."""
    report.warnings += map(str, job.model.warnings)
    judge_observations(report)
    # Pipelines list every syntax that a page might carry, so one that is there is enough.
    has_embedded = any(rule.hits for name, rule in report.rules.items() if is_embedded(name))
    observations = report.observations.values()
    close_labels = {seen.rule: seen.example for seen in observations if seen.topic == "label"}
    for name, rule in report.rules.items():
        if rule.misses and not rule.hits and not (has_embedded and is_embedded(name)):
            close = close_labels.get(name)
            remedy = f"; did you mean {quoted(close)}?" if close else ""
            report.warnings.append(f"{rule.label} matched nothing{remedy}")
    report.warnings += _lacking(report)


def _lacking(report: Report) -> Iterator[str]:
    """Yield a warning for each lookup table, with the texts that it had no entry for."""
    observations = report.observations.values()
    for name in dict.fromkeys(seen.rule for seen in observations if seen.topic == "unmatched"):
        texts = report.unmatched[name]
        shown = [f"{quoted(text, 60)} ({texts[text]:,})" for text in islice(texts, _TEXTS_SHOWN)]
        more = len(texts) - len(shown)
        rest = f" and {more:,} more; --report FILE lists them all" if more else ""
        yield f"the lookup {quoted(name)} lacks {', '.join(shown)}{rest}"
