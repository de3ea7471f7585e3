"""Translates a value rule, such as `{select: .price, as: decimal}`, into a list of steps.

The steps come in six stages: find elements, pick among them, read texts, clean the texts, convert
them to a type, and check the result.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

from html2rdf.dom.dialects import compile_xpath
from html2rdf.engine.keys import Shape
from html2rdf.engine.model import Action, with_steps
from html2rdf.engine.operation import ANY_KIND, Operation, Stage
from html2rdf.errors import Fault, quoted
from html2rdf.language import keys
from html2rdf.language.nodes import Node, one_or_more
from html2rdf.language.rule import Rule
from html2rdf.operations import OPERATIONS
from html2rdf.operations.lookups import names_a_link
from html2rdf.operations.templates import parse_template

_KEYS_THAT_TAKE_INDEX = ("xpath", "paragraphs", "lines", "slice")
"""If a rule has `column` and one of these keys, `index` picks among the results of that key.

Without any of these keys, `index` is handled by the Column step itself.
"""


def value_steps(rule: Rule, extra_keys: Collection[str] = ()) -> list[Action]:
    """Return all the steps of a value rule, from finding elements to checking the typed values.

    `extra_keys` names further keys that the rule may have, because the caller handles them.
    """
    rule.restrict_keys([*keys.VALUE_RULE_KEYS, *extra_keys], "a value rule")
    conditions = when_steps(rule) + filter_steps(rule)
    steps = _text_steps(rule)
    return conditions + steps + _type_steps(rule, steps) + stage_steps(rule, Stage.CHECK)


def stage_steps(rule: Rule, stage: Stage, *, typed: bool = False) -> list[Action]:
    """Return the steps that a rule's keys ask for in one stage, such as the cleaning stage.

    A key that no step uses is reported, such as `all` without `match`. `typed` lets a Python
    function's result keep its own datatype.
    """
    operations = keys.operations_of(stage)
    requested = set(rule.keys_among(keys.VALUE_RULE_STAGES[stage])) - {"clean"}
    unused = requested.copy()
    steps = []
    for operation in operations:
        own_keys = {operation.rule_key, *operation.rule_names.values()}
        triggers = {operation.rule_key} if operation.rule_key else own_keys
        if requested & triggers:
            given = {"typed": typed} if "typed" in operation.keys else None
            steps.append(rule.step_for(operation, given))
            requested -= set(operation.absorbs)
            unused -= own_keys
    for name in sorted(unused):
        owners = [operation.rule_key for operation in operations if name in operation.rule_names]
        rule.add_fault(f"`{name}` needs `{'` or `'.join(owners)}`", name)
    return steps


def _requested_operations(rule: Rule, stage: Stage) -> list[Operation]:
    """Return the operations of one stage whose main key, such as `select`, is in the rule."""
    return [operation for operation in keys.operations_of(stage) if operation.rule_key in rule.keys]


def _text_steps(rule: Rule) -> list[Action]:
    """Return the steps of a value rule that find, read and clean texts, before any conversion."""
    if "first_of" in rule.keys:
        steps = [*_from_page_steps(rule), _first_of_step(rule)]
        steps += stage_steps(rule, Stage.PICK) + json_steps(rule)
        if rule.has_any(keys.READ_JSON):
            steps.append(rule.make_step("Read"))
    else:
        steps = selection_steps(rule) + read_steps(rule)
    return steps + clean_steps(rule)


def when_steps(rule: Rule) -> list[Action]:
    """Return the step that tests a rule's `when` condition, or [] if the rule has no condition."""
    if "when" not in rule.keys:
        return []
    node = rule.keys["when"]
    entries = rule.reader.read_mapping(node, "`when`", ("url", "select"))
    written = {name: (name, entry) for name, entry in entries.items()}
    return [rule.reader.make_action("When", written, node.position, rule=rule.place.path)]


def filter_steps(rule: Rule, lets: Sequence[Action] = (), *, members: bool = False) -> list[Action]:
    """Return one step for each value rule under a rule's `where` and `unless` keys.

    `lets` are the Let steps of the rule's own variables, which are not set yet when these steps
    run. With `members`, the steps get the list of a rule's matches, and test each match.
    """
    steps = []
    for key in rule.keys_among(keys.FILTER_KEYS):
        for node in one_or_more(rule.keys[key]):
            condition = rule.nested_rule(node, rule.place.child(key)._replace(is_alternative=False))
            if _is_inside_itself(condition, keys.FILTER_KEYS):
                rule.add_fault(f"a template cannot be used in its own `{key}`", key)
                continue
            inner = value_steps(condition)
            given: dict[str, object] = {"steps": (*lets_read_by(inner, lets), *inner)}
            if members:
                given["members"] = True
            path = condition.place.path
            steps.append(
                rule.reader.make_action(key.title(), {}, node.position, given=given, rule=path)
            )
    return steps


def lets_read_by(steps: Sequence[Action], lets: Sequence[Action]) -> list[Action]:
    """Return the Let steps whose variables some steps read, directly or through other variables."""
    needed: list[Action] = []
    for let in reversed(lets):
        templates = [
            template
            for step in with_steps((*needed, *steps))
            if not step.is_broken
            for template in step.values_of(Shape.TEMPLATE, Shape.IRI_TEMPLATE)
        ]
        if any(let.options.get("data") in parse_template(text)[1] for text in templates):
            needed.insert(0, let)
    return needed


def _is_inside_itself(rule: Rule, names: Collection[str]) -> bool:
    """Return whether a rule gets one of the named keys from a template that is also around it."""
    return any(
        layer.template in rule.place.outer_templates and not layer.entries.keys().isdisjoint(names)
        for layer in rule.layers
    )


# Finding and picking


def selection_steps(rule: Rule) -> list[Action]:
    """Return the steps of a rule that find elements, pick among them, and query their JSON.

    If the rule finds no elements, keys such as `index` pick among the JSON results instead.
    """
    find, query_json = _find_steps(rule), json_steps(rule)
    if query_json and rule.has_any(keys.READ_ELEMENTS):
        query_json.insert(0, rule.step_for(OPERATIONS["Read"]))
    column_step_picks = "column" in rule.keys and not rule.has_any(_KEYS_THAT_TAKE_INDEX)
    pick = [] if column_step_picks else stage_steps(rule, Stage.PICK)
    steps = find + pick + query_json if find else query_json + pick
    return _from_page_steps(rule) + steps


def _from_page_steps(rule: Rule) -> list[Action]:
    """Return the step that goes back to the whole page if the rule has `from: page`, or else []."""
    return [rule.make_step("Page")] if "from" in rule.keys and rule.read_value("from") else []


def _find_steps(rule: Rule) -> list[Action]:
    """Return the steps for the keys that say where a value is, such as `select` or `column`."""
    operations = _requested_operations(rule, Stage.FIND)
    operations.sort(key=lambda operation: not operation.finds_cells)
    names = [operation.rule_key for operation in operations]
    if len(operations) > 1 and not _searches_inside_cells(operations):
        rule.add_fault(f"a rule cannot have both `{names[0]}` and `{names[1]}`; keep one", names[1])
        # A broken step causes no further faults in the steps after it.
        return [replace(rule.make_step("Page"), is_broken=True)]
    if "column" in names and rule.has_any(_KEYS_THAT_TAKE_INDEX):
        steps = [rule.make_step("Column", data="column", select="select")]
        if "xpath" in names:
            steps.append(rule.make_step("XPath", data="xpath"))
    else:
        steps = [
            rule.step_for(operation)
            for operation in operations
            if operation.rule_key not in operations[0].absorbs
        ]
    if "xpath" in names:
        _check_xpath_is_relative(rule, steps[-1])
    if "embedded" in names and rule.place.below_each and "from" not in rule.keys:
        rule.add_fault(
            "`embedded` searches the whole page for every resource; "
            "use `json` to read within an item, or add `from: page`",
            "embedded",
        )
    return steps


def _searches_inside_cells(operations: list[Operation]) -> bool:
    """Return whether the operations are a key like `column`, followed by `select` or `xpath`.

    This is the only way in which one rule may have two keys that find something.
    """
    if len(operations) != 2:
        return False
    outer, inner = operations
    return (
        outer.finds_cells
        and not inner.finds_cells
        and inner.rule_key not in (*keys.FIND_TEXTS, "embedded")
    )


def _check_xpath_is_relative(rule: Rule, step: Action) -> None:
    """Report an absolute XPath below `each`, which would give every resource the same values."""
    if step.is_broken or not rule.place.below_each or "from" in rule.keys:
        return
    expression = step.options["data"]
    if compile_xpath(expression).is_absolute:
        rule.add_fault(
            f"{quoted(expression)} searches the whole page for every resource; "
            "start it with .// to search within the resource, or add `from: page`",
            "xpath",
        )


# Reading


def json_steps(rule: Rule) -> list[Action]:
    """Return the step that queries JSON if the rule has a key such as `json`, or else []."""
    return [rule.step_for(OPERATIONS["JSON"])] if rule.has_any(keys.READ_JSON) else []


def read_steps(rule: Rule) -> list[Action]:
    """Return the step that turns a rule's matches into texts, or [] if the rule needs none."""
    if "apply_to_elements" in rule.keys:
        return [_apply_to_elements_step(rule)]
    if rule.has_any(keys.READ_JSON):
        return [rule.make_step("Read")]
    has_read_keys = rule.has_any(keys.READ_ELEMENTS)
    if not has_read_keys and (rule.has_any(keys.FIND_TEXTS) or _cleaning_takes_elements(rule)):
        return []
    runs_on_cell = rule.place.in_cell and "from" not in rule.keys
    reads_cell = runs_on_cell or rule.has_any(keys.FIND_CELLS)
    says_what_to_read = rule.has_any(("text", "attribute", "html") if has_read_keys else ("xpath",))
    given = {"text": "visible"} if reads_cell and not says_what_to_read else None
    return [rule.step_for(OPERATIONS["Read"], given)]


def _apply_to_elements_step(rule: Rule) -> Action:
    """Return the step that passes the matched elements to the user's Python function."""
    read_keys = rule.keys_among(keys.READ)
    if len(read_keys) > 1:
        rule.add_fault(
            f"a rule cannot have both `{read_keys[0]}` and `apply_to_elements`; keep one"
        )
    typed = not rule.has_any(keys.CLEAN | keys.TYPE)
    return rule.make_step("Apply", {"elements": True, "typed": typed}, data="apply_to_elements")


def _cleaning_takes_elements(rule: Rule) -> bool:
    """Return whether the rule's first cleaning step works on elements directly, as `count` does.

    Reading texts first would lose the elements that have no text, such as images.
    """
    cleaning = _requested_operations(rule, Stage.CLEAN)
    return bool(cleaning) and cleaning[0].takes is ANY_KIND and "clean" not in rule.keys


# Cleaning


def clean_steps(rule: Rule) -> list[Action]:
    """Return the steps that clean a rule's texts.

    The entries of the `clean` list come first, in their written order. The rule's other cleaning
    keys, such as `replace` and `split`, follow in a fixed order.
    """
    steps = []
    if "clean" in rule.keys:
        for node in rule.reader.read_list(rule.keys["clean"], "`clean`"):
            entries = rule.reader.read_mapping(node, "a step of `clean`", keys.CLEAN_STEP_KEYS)
            entry_rule = rule.nested_rule(node._replace(value=entries))
            _warn_of_cleaning_order(entry_rule)
            steps += stage_steps(entry_rule, Stage.CLEAN)
    _warn_of_cleaning_order(rule)
    return steps + stage_steps(rule, Stage.CLEAN, typed=not rule.has_any(keys.TYPE))


def _warn_of_cleaning_order(rule: Rule) -> None:
    """Warn if two cleaning keys are written in one order but run in the other, and that matters."""
    operations = {operation.rule_key: operation for operation in keys.operations_of(Stage.CLEAN)}
    run_order = rule.keys_among(["clean", *operations])
    values = {name: rule.keys[name].value for name in run_order}

    def commutes(name: str, other: str) -> bool:
        return name in operations and operations[name].commutes(other, values)

    for layer in rule.layers:
        written_order = [name for name in layer.entries if name in run_order]
        for first, second in combinations(written_order, 2):
            runs_as_written = run_order.index(first) < run_order.index(second)
            if runs_as_written or commutes(first, second) or commutes(second, first):
                continue
            remedy = f"write `clean: [{{{first}: …}}, {{{second}: …}}]`"
            if second == "clean":
                remedy = f"put `{{{first}: …}}` first in its list"
            message = (
                f"`{second}` applies before `{first}`, though it is written after it; "
                f"swap them, or {remedy} for this order"
            )
            rule.reader.warnings.append(Fault(layer.entries[second].position, message))


# Converting to a type


def _type_steps(rule: Rule, text_steps: list[Action]) -> list[Action]:
    """Return the steps that convert a rule's texts to typed values, or [] to keep plain strings.

    Even without a key such as `as`, a `position` is an integer, a Python constant keeps its type,
    and an IRI from a lookup stays an IRI.
    """
    if rule.has_any(keys.TYPE):
        return stage_steps(rule, Stage.TYPE)
    if not rule.has_any(keys.CLEAN) and (datatype := _natural_datatype(rule)):
        return [rule.make_step("Convert", {"as": datatype})]
    all_steps, settings = with_steps(tuple(text_steps)), rule.reader.settings
    if rule.place.is_alternative or any(map(_produces_typed_values, all_steps)):
        return []
    if not any(step.gives_iris(settings) for step in all_steps):
        return []
    last = next(step for step in reversed(text_steps) if not step.operation.fills_in)
    default = rule.keys.get("default")
    has_text_default = default is not None and not names_a_link(str(default.value))
    may_have_texts = has_text_default or last.options.get("unmatched") == "keep"
    has_only_iris = last.gives_iris(settings) and not may_have_texts
    return [rule.make_step("Convert", {"as": "iri"} if has_only_iris else None)]


def _natural_datatype(rule: Rule) -> str:
    """Return the datatype of a rule's Python constant, `integer` for a `position`, or else ""."""
    if "value" in rule.keys:
        return rule.keys["value"].datatype
    return "integer" if "position" in rule.keys else ""


def _produces_typed_values(step: Action) -> bool:
    return step.operation.stage is Stage.TYPE or bool(step.options.get("typed"))


# Alternatives


def alternative_rules(rule: Rule) -> list[Rule]:
    """Return a `Rule` for each entry in a rule's `first_of` list."""
    find_keys = [name for name in rule.keys_among(keys.FIND) if name not in ("first_of", "from")]
    if find_keys:
        name = find_keys[0]
        rule.add_fault(f"a rule cannot have both `first_of` and `{name}`; move it inside", name)
    if _is_inside_itself(rule, ["first_of"]):
        rule.add_fault("a template cannot be one of its own alternatives", "first_of")
        return []
    place = rule.place._replace(is_alternative=True)
    if "from" in rule.keys:
        place = place._replace(below_each=False, in_cell=False)
    nodes = rule.reader.read_list(rule.keys["first_of"], "`first_of`")
    return [rule.nested_rule(node, place) for node in nodes]


def _first_of_step(rule: Rule) -> Action:
    """Return the step that tries the entries of a value rule's `first_of` list in turn.

    Reading keys beside `first_of`, such as `attribute`, move into each alternative that has none.
    If any alternative has a type, then the type keys and `default` move inside as well.
    """
    alternatives = alternative_rules(rule)
    read_keys = _pop_keys(rule, keys.READ_ELEMENTS)
    type_keys: dict[str, Node] = {}
    if any(alternative.has_any(keys.TYPE) for alternative in alternatives):
        _check_no_cleaning(rule)
        type_keys = _pop_keys(rule, keys.TYPE)
        if "default" in rule.keys:
            default = rule.keys.pop("default")
            alternatives.append(rule.nested_rule(Node({"value": default}, default.position)))
    chains = []
    for alternative in alternatives:
        if not alternative.has_any(keys.READ | keys.FIND_TEXTS):
            alternative.keys = read_keys | alternative.keys
        alternative.keys = type_keys | alternative.keys
        chains.append(value_steps(alternative))
    if type_keys or any(step.operation.stage is Stage.TYPE for chain in chains for step in chain):
        # All alternatives must produce the same kind of item, so plain texts become typed strings.
        for chain in chains:
            if not any(map(_produces_typed_values, chain)):
                chain.append(rule.make_step("Convert"))
    return rule.make_step("FirstOf", {"alternatives": tuple(map(tuple, chains))})


def _check_no_cleaning(rule: Rule) -> None:
    """Report a cleaning key beside a `first_of` whose results are typed values and not texts."""
    if names := [name for name in rule.keys_among(keys.CLEAN) if name != "default"]:
        rule.add_fault(f"`{names[0]}` needs texts, but an alternative has a type; move it inside")


def _pop_keys(rule: Rule, names: Collection[str]) -> dict[str, Node]:
    """Remove the named keys from a rule, and return them with their values."""
    return {name: rule.keys.pop(name) for name in rule.keys_among(names)}
