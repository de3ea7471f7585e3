"""Translates a rule's `each` or `rows` key into the steps that find one item per resource."""

from collections.abc import Sequence

from html2rdf.engine.model import Action
from html2rdf.engine.operation import Stage
from html2rdf.language import keys
from html2rdf.language.rule import Rule
from html2rdf.language.value_rules import (
    alternative_rules,
    clean_steps,
    json_steps,
    read_steps,
    selection_steps,
    stage_steps,
)


def each_steps(rule: Rule, filters: Sequence[Action]) -> list[Action]:
    """Return the steps that find the elements or texts from which a rule makes its resources.

    `filters` are the steps for the rule's `where` and `unless`. They run before the checks, so
    that `required` and `single` count the matches that are kept.
    """
    _check_key_combinations(rule)
    if not rule.has_any(("each", "rows")):
        return [*selection_steps(rule), *filters]
    is_table = "each" not in rule.keys
    finder = rule.nested_rule(rule.keys["rows" if is_table else "each"])
    if "from" in rule.keys:
        finder.keys["from"] = rule.keys["from"]
    steps = _finder_steps(finder, skip_parent=rule.place.below_each and not is_table)
    if is_table:
        steps.append(finder.make_step("Rows"))
    steps += stage_steps(rule, Stage.PICK)
    if "until" in rule.keys:
        steps.append(rule.make_step("Until", data="until"))
    checks = stage_steps(rule, Stage.CHECK)
    if is_table and "cells" in rule.keys:
        return [*steps, *checks, rule.make_step("Cells", data="cells"), *filters]
    return [*steps, *filters, *checks, rule.make_step("Unlist")]


def _check_key_combinations(rule: Rule) -> None:
    """Report a rule that has both `each` and `rows`, or lacks one that another key needs."""
    has_each, has_rows = "each" in rule.keys, "rows" in rule.keys
    if has_each and has_rows:
        rule.add_fault("a rule cannot have both `each` and `rows`; nest one in the other", "rows")
    if not has_each:
        needing_each = ["until"] if has_rows else ["until", *keys.PICK, *keys.CHECK]
        for name in rule.keys_among(needing_each):
            rule.add_fault(f"`{name}` needs `each`", name)
    if "cells" in rule.keys and not has_rows:
        rule.add_fault("`cells` needs `rows` beside it", "cells")


def _finder_steps(rule: Rule, *, skip_parent: bool, as_texts: bool = False) -> list[Action]:
    """Return the steps for the selector or mapping that is written under `each` or `rows`.

    `skip_parent` leaves out the element that the parent resource was made from. `as_texts` reads
    the text of each match, even if the mapping does not ask for that.
    """
    rule.restrict_keys(keys.EACH_KEYS, "`each`")
    reads_texts = as_texts or _reads_texts(rule)
    if "first_of" in rule.keys:
        steps = _first_of_steps(rule, skip_parent=skip_parent)
    else:
        steps = selection_steps(rule)
        if skip_parent and not reads_texts and not rule.has_any([*keys.READ_JSON, "parse"]):
            _insert_parent_filter(rule, steps)
    if reads_texts:
        steps += read_steps(rule) + clean_steps(rule)
    if "parse" in rule.keys:
        steps.append(rule.make_step("Parse", data="parse"))
    if not steps:
        rule.add_fault("`each` needs something to find, such as `select`")
    return steps


def _first_of_steps(rule: Rule, *, skip_parent: bool) -> list[Action]:
    """Return the steps for a `first_of` list that is written under `each` or `rows`."""
    alternatives = alternative_rules(rule)
    # All alternatives must produce the same kind of item, so if one produces texts, all do.
    as_texts = any(_reads_texts(other) and "parse" not in other.keys for other in alternatives)
    chains = tuple(
        tuple(_finder_steps(alternative, skip_parent=skip_parent, as_texts=as_texts))
        for alternative in alternatives
    )
    steps = [rule.make_step("Page")] if "from" in rule.keys else []
    steps.append(rule.make_step("FirstOf", {"alternatives": chains}))
    return steps + stage_steps(rule, Stage.PICK) + json_steps(rule)


def _insert_parent_filter(rule: Rule, steps: list[Action]) -> None:
    """Insert a step that drops the parent resource's element, after the last selector or XPath."""
    for index in reversed(range(len(steps))):
        if steps[index].operation.rule_key in ("select", "xpath"):
            steps.insert(index + 1, rule.make_step("Others"))
            return


def _reads_texts(rule: Rule) -> bool:
    """Return whether a mapping under `each` has keys that turn its matches into texts."""
    reads_elements = rule.has_any(keys.READ_ELEMENTS) and not rule.has_any(keys.READ_JSON)
    return reads_elements or rule.has_any(keys.CLEAN)
