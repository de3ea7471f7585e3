"""Checks that need all the pages of a run: a rule that mixes units, or that finds no language."""

from collections import defaultdict

from html2rdf.engine.observations import FOLLOWED, NOT_FOLLOWABLE
from html2rdf.errors import Problem, quoted
from html2rdf.report import Observation, Report

_MAX_UNITS_SHOWN = 5


def judge_observations(report: Report) -> None:
    """Add to a report the problems and warnings that only the whole run can show.

    A rule whose numbers have different units is a problem. So is a `follow` rule none of whose
    links can be followed. A rule with `lang: auto` that found no language gets a warning.
    """
    by_rule: dict[tuple[str, str], list[Observation]] = defaultdict(list)
    for observation in report.observations.values():
        by_rule[observation.topic, observation.rule].append(observation)
    for (topic, rule), observations in by_rule.items():
        if topic == "language" and not any(observation.kind for observation in observations):
            report.warnings.append(
                f"{rule}: `lang: auto` found no language on any page, so no text has a tag; "
                "name one, such as `lang: en`"
            )
        elif topic == "link" and all(each.kind != FOLLOWED for each in observations):
            first = observations[0]
            report.problems.append(Problem(first.page, NOT_FOLLOWABLE, rule, first.example))
        elif (
            topic == "unit"
            and len(observations) > 1
            and (problem := _mixed_units_problem(rule, observations))
        ):
            report.problems.append(problem)


def _mixed_units_problem(rule: str, observations: list[Observation]) -> Problem | None:
    """Return the problem for a rule that met several units, or None if they may all be one unit."""
    from html2rdf.values.mixing import can_be_one_unit, remedy_for_mixed_units

    if can_be_one_unit(observation.kind for observation in observations):
        return None
    observations = sorted(observations, key=lambda observation: -observation.times)
    shown = [
        f"{unit.times:,} in {unit.kind} ({quoted(unit.example)} in {unit.page})"
        for unit in observations[:_MAX_UNITS_SHOWN]
    ]
    if len(observations) > _MAX_UNITS_SHOWN:
        shown.append(f"and {len(observations) - _MAX_UNITS_SHOWN} more units")
    remedy = remedy_for_mixed_units([observation.kind for observation in observations])
    # The second commonest unit is the likeliest mistake, so name its page.
    return Problem(observations[1].page, f"mixes units: {', '.join(shown)}; {remedy}", rule)
