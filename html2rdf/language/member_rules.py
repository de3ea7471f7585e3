"""Lowering the keys that find a resource rule's members: `each`, `rows` and those beside them."""

from html2rdf.engine.model import Action
from html2rdf.engine.operation import Stage
from html2rdf.language import keys
from html2rdf.language.rule import Rule
from html2rdf.language.value_rules import (
    alternatives_of,
    clean_steps,
    json_steps,
    read_steps,
    selection_steps,
    stage_steps,
)


def member_steps(rule: Rule) -> list[Action]:
    """The steps that give one item for each resource."""
    ways = rule.has(("each", "rows"))
    if len(ways) > 1:
        rule.fault("a rule cannot have both `each` and `rows`; nest one in the other", "rows")
    needing_each = [] if ways else [*keys.PICK, *keys.CHECK]
    for name in rule.has(["until"] * ("each" not in ways) + needing_each):
        rule.fault(f"`{name}` needs `each`", name)
    if "cells" in rule.keys and "rows" not in ways:
        rule.fault("`cells` needs `rows` beside it", "cells")
    if not ways:
        return selection_steps(rule)
    finder = rule.inner(rule.keys[ways[0]])
    if "from" in rule.keys:
        finder.keys["from"] = rule.keys["from"]
    steps = _each_steps(finder, skips_own=ways[0] == "each" and rule.place.below_each)
    if ways[0] == "rows":
        steps.append(finder.step("Rows"))
    steps += stage_steps(rule, Stage.PICK)
    if "until" in rule.keys:
        steps.append(rule.step("Until", data="until"))
    spread = (
        rule.step("Cells", data="cells")
        if "cells" in rule.keys and ways[0] == "rows"
        else rule.step("Unlist")
    )
    return [*steps, *stage_steps(rule, Stage.CHECK), spread]


def _each_steps(rule: Rule, *, skips_own: bool, as_texts: bool = False) -> list[Action]:
    """`skips_own` leaves out the element that the parent resource was made from."""
    rule.restrict(keys.EACH_KEYS, "`each`")
    reads = as_texts or _reads_texts(rule)
    if "first_of" in rule.keys:
        others = alternatives_of(rule)
        # All must give one kind, so if one gives texts, the others' matches are read too.
        texts = any(_reads_texts(other) and "parse" not in other.keys for other in others)
        chains = [tuple(_each_steps(one, skips_own=skips_own, as_texts=texts)) for one in others]
        steps = [rule.step("Page")] * ("from" in rule.keys)
        steps.append(rule.step("FirstOf", {"alternatives": tuple(chains)}))
        steps += stage_steps(rule, Stage.PICK) + json_steps(rule)
    else:
        steps = selection_steps(rule)
        found = [at for at, s in enumerate(steps) if s.operation.rule_key in ("select", "xpath")]
        if skips_own and found and not (reads or rule.has([*keys.READ_JSON, "parse"])):
            steps.insert(found[-1] + 1, rule.step("Others"))
    if reads:
        steps += read_steps(rule) + clean_steps(rule)
    if "parse" in rule.keys:
        steps.append(rule.step("Parse", data="parse"))
    if not steps:
        rule.fault("`each` needs something to find, such as `select`")
    return steps


def _reads_texts(rule: Rule) -> bool:
    reads_elements = rule.has(keys.READ_ELEMENTS) and not rule.has(keys.READ_JSON)
    return bool(rule.has(keys.CLEAN) or reads_elements)
