"""Judging what each rule met over the whole run: a mix of units, or no language."""

from collections import defaultdict

from html2rdf.errors import Problem, quoted
from html2rdf.report import Observation, Report

_MOST_SHOWN = 5


def judge_observations(report: Report) -> None:
    by_rule: dict[tuple[str, str], list[Observation]] = defaultdict(list)
    for observation in report.observations.values():
        by_rule[observation.topic, observation.rule].append(observation)
    for (topic, rule), seen in by_rule.items():
        if topic == "language" and not any(observation.kind for observation in seen):
            report.warnings.append(
                f"{rule}: `lang: auto` found no language on any page, so no text has a tag; "
                "name one, such as `lang: en`"
            )
        elif topic == "unit" and len(seen) > 1 and (problem := _mixed_units(rule, seen)):
            report.problems.append(problem)


def _mixed_units(rule: str, seen: list[Observation]) -> Problem | None:
    from html2rdf.values.mixing import can_be_one_unit, remedy_for

    if can_be_one_unit(observation.kind for observation in seen):
        return None
    seen = sorted(seen, key=lambda observation: -observation.times)
    shown = [
        f"{one.times:,} in {one.kind} ({quoted(one.example)} in {one.page})"
        for one in seen[:_MOST_SHOWN]
    ]
    if len(seen) > _MOST_SHOWN:
        shown.append(f"and {len(seen) - _MOST_SHOWN} more units")
    remedy = remedy_for([observation.kind for observation in seen])
    return Problem(seen[1].page, f"mixes units: {', '.join(shown)}; {remedy}", rule)
