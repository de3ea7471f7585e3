"""Answers for texts: from a map, a lookup file, or the resources of any page in the run."""

import re
from collections.abc import Callable
from itertools import filterfalse
from typing import Any

from html2rdf.engine.batches import as_column
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.observations import Observations, Topic
from html2rdf.engine.operation import ActionOptions
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, did_you_mean, quoted
from html2rdf.operations.cleaning import cleaning
from html2rdf.operations.link_terms import PLAIN_IRI
from html2rdf.texts import Form, Text

_LONGEST_LISTED = 300
names_a_link = re.compile(r"<?[A-Za-z][\w.+-]*:\S|\.{0,2}/|#").match
"""An answer or a default serves every page, so `Q5` or `n/a` is no link relative to one."""
_FALLBACKS = {
    "unmatched": Key(
        Shape.CHOICE,
        "What becomes of a text that `map` or `lookup` lacks. Default: `problem`.",
        choices=("problem", "skip", "keep"),
    ),
    "default": Key(Shape.ANY_TEXT, "The result for such a text, unless `unmatched` is given."),
}


def _for_unmatched(
    options: ActionOptions, why: Callable[[str], str]
) -> Callable[[Text], list[Text]]:
    choice, default = options.get("unmatched"), options.get("default")

    def unmatched(member: Text) -> list[Text]:
        if choice in ("skip", "keep"):
            return [member] * (choice == "keep")
        if choice or default is None:
            raise InvalidValue(why(member[0]))
        return [(default, member[1], member[2], "constant")] if default else []

    return unmatched


@cleaning(
    "Map",
    rule_key="map",
    keys={"data": Key(Shape.TEXT_MAP, "`{text: text}`.", required=True), **_FALLBACKS},
    constants=lambda options: options["data"].values(),
)
def _map(action: Action, kind: Kind, setup: Setup) -> Batched:
    """The constant that a table gives for each text."""
    table, keep_empty = action.options["data"], setup.settings.keep_empty

    def why(text: str) -> str:
        return (
            f"is not in the map{did_you_mean(text[:200], table) or '; add it, or give a `default`'}"
        )

    unmatched = _for_unmatched(action.options, why)

    def look_up(member: Text, context: Context) -> list[Text]:
        text, element, raw, _ = member
        if text not in table:
            return unmatched(member)
        return [(table[text], element, raw, "constant")] if table[text] or keep_empty else []

    return each_member(look_up, action.label)


@cleaning(
    "Lookup",
    rule_key="lookup",
    keys={
        "data": Key(Shape.TEXT, "The name of an entry under `lookups` or `known_as`.", True),
        **_FALLBACKS,
        "links": Key(Shape.BOOLEAN, "Each answer must be a link.", in_rules=False),
    },
    hint="the lookup has none of these texts",
    searches=True,
    looks_up=True,
)
def _lookup(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Each text's answer. An exact key wins; else case, spacing and Unicode form are ignored."""
    name, options = action.options["data"], action.options
    given = setup.settings.lookups.get(name)
    form: Form = "iri" if action.gives_iris(setup.settings) else "constant"
    lacks = f"is not in the lookup {quoted(name)}; add it, or set `unmatched` to skip or keep"
    unmatched = _for_unmatched(options, lambda _: lacks)
    choice = options.get("unmatched", "default" if "default" in options else "problem")
    topic: Topic = "unmatched" if choice == "problem" else "let pass"
    no_links: set[str] = set()
    if given and options.get("links"):
        unusual = list(filterfalse(PLAIN_IRI.fullmatch, given.all_answers()))
        no_links.update(filterfalse(names_a_link, unusual))
        # Each answer is then looked at once, not at each of its mentions.
        form = form if unusual else "iri"

    def look_up(member: Text, context: Context) -> list[Text]:
        text, element, raw, its_form = member
        lookup = given or context.run.known[name]
        if not (answer := lookup.answers.get(text)):
            if not text:
                return []
            try:
                answer = lookup.find(text, None if its_form == "prose" else context.tree.resolve)
            except InvalidValue as misfit:
                raise InvalidValue(
                    f"{misfit} in the lookup {quoted(name)}; let only one keep it"
                ) from None
            if answer is None:
                context.run.state(Observations).note(topic, name, text[:_LONGEST_LISTED], "")
                return unmatched(member)
        if answer in no_links:
            raise InvalidValue(
                f"has the answer {quoted(answer)} in the lookup {quoted(name)}, which is no IRI; "
                "write it in full there, or complete it with `let` and `template`"
            )
        return [(answer, element, raw, form)]

    by_member = each_member(look_up, action.label).function

    def look_up_all(items: Any, contexts: list[Context]) -> Any:
        if column := as_column(items):
            answers: list[Any] = list(
                map((given or contexts[0].run.known[name]).answers.get, column.texts)
            )
            if all(answers) and not (no_links and no_links.intersection(answers)):
                return column.changed_to(answers, form)
        found = by_member(items, contexts)
        return as_column(found) or found

    return Batched(look_up_all)
