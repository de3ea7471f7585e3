"""Lowering a value rule to a line of steps: find, pick, read, clean, type and check."""

from collections.abc import Collection
from itertools import combinations

from html2rdf.dom.dialects import compile_xpath
from html2rdf.engine.model import Action, with_steps
from html2rdf.engine.operation import ANY_KIND, Stage
from html2rdf.errors import Fault, quoted
from html2rdf.language import keys
from html2rdf.language.nodes import Node
from html2rdf.language.rule import Rule
from html2rdf.operations import OPERATIONS
from html2rdf.operations.lookups import names_a_link

_BEFORE_INDEX = ("xpath", "lines", "slice")
"""Beside `column`, these keys take `index` from it, to pick among their own results."""


def value_steps(rule: Rule, also: Collection[str] = ()) -> list[Action]:
    """`also` has the keys that the caller lowers."""
    rule.restrict([*keys.VALUE_RULE_KEYS, *also], "a value rule")
    steps = _steps_to_texts(rule)
    return steps + _type_steps(rule, steps) + stage_steps(rule, Stage.CHECK)


def _steps_to_texts(rule: Rule) -> list[Action]:
    if "first_of" in rule.keys:
        steps = when_steps(rule) + _from_steps(rule) + _alternatives(rule)
        steps += stage_steps(rule, Stage.PICK) + json_steps(rule)
        steps += [rule.step("Read")] * bool(rule.has(keys.READ_JSON))
    else:
        steps = when_steps(rule) + selection_steps(rule) + read_steps(rule)
    return steps + clean_steps(rule)


def _type_steps(rule: Rule, before: list[Action]) -> list[Action]:
    """Without type keys, a position, a Python constant or a lookup's IRI keeps its own type."""
    if rule.has(keys.TYPE):
        return stage_steps(rule, Stage.TYPE)
    if not rule.has(keys.CLEAN) and (datatype := _own_datatype(rule)):
        return [rule.step("Convert", {"as": datatype})]
    steps, settings = with_steps(tuple(before)), rule.reader.settings
    if rule.place.is_alternative or any(map(_gives_terms, steps)):
        return []
    if not any(step.gives_iris(settings) for step in steps):
        return []
    last = next(step for step in reversed(before) if not step.operation.fills_in)
    defaults = [str(rule.keys[name].value) for name in rule.has(["default"])]
    has_texts = last.options.get("unmatched") == "keep" or not all(map(names_a_link, defaults))
    only_iris = last.gives_iris(settings) and not has_texts
    return [rule.step("Convert", {"as": "iri"} if only_iris else None)]


def _gives_terms(step: Action) -> bool:
    return step.operation.stage is Stage.TYPE or bool(step.options.get("typed"))


def clean_steps(rule: Rule) -> list[Action]:
    """Those under `clean` as they are listed, and then the other keys in their fixed order."""
    steps = []
    for node in rule.reader.sequence(rule.keys["clean"], "`clean`") if "clean" in rule.keys else ():
        entries = rule.reader.mapping(node, "a step of `clean`", keys.CLEAN_STEP_KEYS)
        step = rule.inner(node._replace(value=entries))
        _warn_of_order(step)
        steps += stage_steps(step, Stage.CLEAN)
    _warn_of_order(rule)
    return steps + stage_steps(rule, Stage.CLEAN, typed=not rule.has(keys.TYPE))


def _warn_of_order(rule: Rule) -> None:
    """Of each two cleaning keys that are written against their fixed order, if that matters."""
    operations = {each.rule_key: each for each in keys.operations_of(Stage.CLEAN)}
    order = rule.has(["clean", *operations])
    written = {name: rule.keys[name].value for name in order}

    def commutes(name: str, other: str) -> bool:
        return name in operations and operations[name].commutes(other, written)

    for _, entries in rule.layers:
        for one, other in combinations([name for name in entries if name in order], 2):
            is_in_order = order.index(one) < order.index(other)
            if is_in_order or commutes(one, other) or commutes(other, one):
                continue
            remedy = f"write `clean: [{{{one}: …}}, {{{other}: …}}]`"
            if other == "clean":
                remedy = f"put `{{{one}: …}}` first in its list"
            message = (
                f"`{other}` applies before `{one}`, though it is written after it; "
                f"swap them, or {remedy} for this order"
            )
            rule.reader.warnings.append(Fault(entries[other].position, message))


def stage_steps(rule: Rule, stage: Stage, *, typed: bool = False) -> list[Action]:
    """The steps that the rule's keys ask for. A key that none of them takes is a fault."""
    steps, operations = [], keys.operations_of(stage)
    asking = set(rule.has(keys.VALUE_RULE_STAGES[stage])) - {"clean"}
    unused = asking.copy()
    for operation in operations:
        names = {operation.rule_key, *operation.rule_names.values()}
        if asking & ({operation.rule_key} if operation.rule_key else names):
            given = {"typed": typed} if "typed" in operation.keys else None
            steps.append(rule.lowered(operation, given))
            asking -= set(operation.absorbs)
            unused -= names
    for name in sorted(unused):
        owners = [each.rule_key for each in operations if name in each.rule_names]
        rule.fault(f"`{name}` needs `{'` or `'.join(owners)}`", name)
    return steps


def _own_datatype(rule: Rule) -> str:
    if "value" in rule.keys:
        return rule.keys["value"].datatype
    return "integer" if "position" in rule.keys else ""


def when_steps(rule: Rule) -> list[Action]:
    if "when" not in rule.keys:
        return []
    node = rule.keys["when"]
    entries = rule.reader.mapping(node, "`when`", ("url", "select"))
    nodes = {name: (name, entry) for name, entry in entries.items()}
    return [rule.reader.action("When", nodes, node.position, rule=rule.place.path)]


def selection_steps(rule: Rule) -> list[Action]:
    """Find and pick, and read JSON. With nothing to find, the JSON values are what is picked."""
    found, json = _find_steps(rule), json_steps(rule)
    if json and rule.has(keys.READ_ELEMENTS):
        json.insert(0, rule.lowered(OPERATIONS["Read"]))
    column_picks = "column" in rule.keys and not rule.has(_BEFORE_INDEX)
    picked = [] if column_picks else stage_steps(rule, Stage.PICK)
    steps = found + picked + json if found else json + picked
    return _from_steps(rule) + steps


def _from_steps(rule: Rule) -> list[Action]:
    return [rule.step("Page")] if "from" in rule.keys and rule.value("from") else []


def _find_steps(rule: Rule) -> list[Action]:
    asked = [each for each in keys.operations_of(Stage.FIND) if each.rule_key in rule.keys]
    asked.sort(key=lambda operation: not operation.finds_cells)
    names = [operation.rule_key for operation in asked]
    # `select` and `xpath` can look inside what `column` or `label` finds.
    is_inside = len(asked) == 2 and asked[0].finds_cells and not asked[1].finds_cells
    if len(asked) > 1 and (not is_inside or names[1] in keys.FIND_TEXTS):
        rule.fault(f"a rule cannot have both `{names[0]}` and `{names[1]}`; keep one", names[1])
        return [rule.step("Page")]
    if "column" in names and rule.has(_BEFORE_INDEX):
        steps = [rule.step("Column", data="column", select="select")]
        steps += [rule.step("XPath", data="xpath")] if "xpath" in names else []
    else:
        steps = [rule.lowered(each) for each in asked if each.rule_key not in asked[0].absorbs]
    if (
        "xpath" in names
        and not steps[-1].is_broken
        and rule.place.below_each
        and "from" not in rule.keys
    ):
        expression = steps[-1].options["data"]
        if compile_xpath(expression).is_absolute:
            rule.fault(
                f"{quoted(expression)} searches the whole page for every resource; "
                "start it with .// to search within the resource, or add `from: page`",
                "xpath",
            )
    return steps


def json_steps(rule: Rule) -> list[Action]:
    return [rule.lowered(OPERATIONS["JSON"])] if rule.has(keys.READ_JSON) else []


def read_steps(rule: Rule) -> list[Action]:
    if "apply_to_elements" in rule.keys:
        if len(reads := rule.has(keys.READ)) > 1:
            rule.fault(f"a rule cannot have both `{reads[0]}` and `apply_to_elements`; keep one")
        typed = not rule.has(keys.CLEAN | keys.TYPE)
        return [rule.step("Apply", {"elements": True, "typed": typed}, data="apply_to_elements")]
    if rule.has(keys.READ_JSON):
        return [rule.step("Read")]
    has_read_keys = rule.has(keys.READ_ELEMENTS)
    cleaning = [each for each in keys.operations_of(Stage.CLEAN) if each.rule_key in rule.keys]
    # An image has no text, but it counts.
    takes_elements = cleaning and cleaning[0].takes is ANY_KIND and "clean" not in rule.keys
    if not has_read_keys and (rule.has(keys.FIND_TEXTS) or takes_elements):
        return []
    ways = ("text", "attribute", "html") if has_read_keys else ("xpath",)
    is_own_cell = rule.place.in_cell and "from" not in rule.keys
    in_cell = (rule.has(keys.FIND_CELLS) or is_own_cell) and not rule.has(ways)
    return [rule.lowered(OPERATIONS["Read"], {"text": "visible"} if in_cell else None)]


def alternatives_of(rule: Rule) -> list[Rule]:
    if clash := rule.has([name for name in keys.FIND if name not in ("first_of", "from")]):
        rule.fault(f"a rule cannot have both `first_of` and `{clash[0]}`; move it inside", clash[0])
    if any(name in rule.place.using for name, entries in rule.layers if "first_of" in entries):
        rule.fault("a template cannot be one of its own alternatives", "first_of")
        return []
    place = rule.place._replace(is_alternative=True)
    if "from" in rule.keys:
        place = place._replace(below_each=False, in_cell=False)
    nodes = rule.reader.sequence(rule.keys["first_of"], "`first_of`")
    return [rule.inner(node, place) for node in nodes]


def _alternatives(rule: Rule) -> list[Action]:
    """The rule's own read keys, and its type keys if need be, serve each alternative."""
    alternatives = alternatives_of(rule)
    shared = {name: rule.keys.pop(name) for name in rule.has(keys.READ_ELEMENTS)}
    typed: dict[str, Node] = {}
    if any(alternative.has(keys.TYPE) for alternative in alternatives):
        if clean := [name for name in rule.has(keys.CLEAN) if name != "default"]:
            rule.fault(f"`{clean[0]}` needs texts, but an alternative has a type; move it inside")
        typed = {name: rule.keys.pop(name) for name in rule.has(keys.TYPE)}
        if "default" in rule.keys:
            default = rule.keys.pop("default")
            alternatives.append(rule.inner(Node({"value": default}, default.position)))
    chains = []
    for alternative in alternatives:
        if not alternative.has(keys.READ) and not alternative.has(keys.FIND_TEXTS):
            alternative.keys = shared | alternative.keys
        alternative.keys = typed | alternative.keys
        chains.append(value_steps(alternative))
    # All must give one kind, and a string is a typed value too.
    if typed or any(step.operation.stage is Stage.TYPE for chain in chains for step in chain):
        for chain in chains:
            if not any(map(_gives_terms, chain)):
                chain.append(rule.step("Convert"))
    return [rule.step("FirstOf", {"alternatives": tuple(map(tuple, chains))})]
