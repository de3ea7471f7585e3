"""The operations Map and Lookup, which replace each text with its answer from a table.

The table is written in the rule, read from a file, or built from the resources of all pages.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import filterfalse
from typing import Any

from html2rdf.engine.batches import as_column
from html2rdf.engine.context import Context
from html2rdf.engine.items import Batched, Kind, each_member
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.lookups import Lookup
from html2rdf.engine.model import Action
from html2rdf.engine.observations import Observations, Topic
from html2rdf.engine.operation import ActionOptions
from html2rdf.engine.setup import Setup
from html2rdf.errors import InvalidValue, did_you_mean, printable, quoted
from html2rdf.operations.cleaning import cleaning
from html2rdf.operations.link_terms import PLAIN_IRI
from html2rdf.texts import Form, Text

_LONGEST_KEY_REPORTED = 300
_LONGEST_TEXT_COMPARED = 200
names_a_link = re.compile(r"<?[A-Za-z][\w.+-]*:\S|\.{0,2}/|#").match
"""A function that matches a text which starts like a link: with a scheme, prefix, `/` or `#`.

A lookup's answers and defaults serve every page, so `Q5` or `n/a` is not taken as a relative link.
"""
_FALLBACKS = {
    "unmatched": Key(
        Shape.CHOICE,
        "What to do with a text that is not in the `map` or `lookup`. Default: `problem`.",
        choices=("problem", "skip", "keep"),
    ),
    "default": Key(
        Shape.ANY_TEXT,
        "The value for a text that is not in the table, unless `unmatched` is given.",
    ),
}


def _unmatched_handler(
    options: ActionOptions, error_message: Callable[[str], str]
) -> Callable[[Text], list[Text]]:
    """Return the function that skips, keeps, replaces or rejects a text that a table lacks."""
    choice, default = options.get("unmatched"), options.get("default")

    def unmatched(member: Text) -> list[Text]:
        if choice in ("skip", "keep"):
            return [member] if choice == "keep" else []
        text, element, raw, _ = member
        if choice or default is None:
            raise InvalidValue(error_message(text))
        return [(default, element, raw, "constant")] if default else []

    return unmatched


@cleaning(
    "Map",
    rule_key="map",
    keys={
        "data": Key(Shape.TEXT_MAP, "A mapping from each text to its replacement.", required=True),
        **_FALLBACKS,
    },
    constants=lambda options: options["data"].values(),
)
def _map(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Replaces each text with the constant that a mapping has for it."""
    table, keep_empty = action.options["data"], setup.settings.keep_empty

    def error_message(text: str) -> str:
        remedy = did_you_mean(text[:_LONGEST_TEXT_COMPARED], table)
        return f"is not in the map{remedy or '; add it, or give a `default`'}"

    unmatched = _unmatched_handler(action.options, error_message)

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
        "data": Key(
            Shape.TEXT, "The name of an entry under `lookups` or `known_as`.", required=True
        ),
        **_FALLBACKS,
        "links": Key(
            Shape.BOOLEAN, "Reports an answer that is not a link as a problem.", in_rules=False
        ),
    },
    hint="the lookup has none of these texts",
    searches=True,
    looks_up=True,
)
def _lookup(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Replaces each text with its answer from a lookup table. An exact key is tried first, and then
    case, spacing and Unicode form are ignored.
    """
    name, options = action.options["data"], action.options
    fixed_table = setup.settings.lookups.get(name)
    form, non_links = _classify_answers(action, setup)
    unmatched = _unmatched_handler(options, partial(_not_found_message, name, fixed_table))
    choice = options.get("unmatched", "default" if "default" in options else "problem")
    topic: Topic = "unmatched" if choice == "problem" else "let pass"

    def look_up(member: Text, context: Context) -> list[Text]:
        text, element, raw, text_form = member
        lookup = fixed_table or context.run.declared_lookups[name]
        if not (answer := lookup.answers.get(text)):
            if not text:
                return []
            try:
                resolve = partial(context.tree.link_target, holder=element)
                answer = lookup.find(text, None if text_form == "prose" else resolve)
            except InvalidValue as error:
                raise InvalidValue(
                    f"{error} in the lookup {quoted(name)}; let only one keep it"
                ) from None
            if answer is None:
                context.run.state(Observations).note(topic, name, text[:_LONGEST_KEY_REPORTED], "")
                return unmatched(member)
        if answer in non_links:
            raise InvalidValue(
                f"has the answer {quoted(answer)} in the lookup {quoted(name)}, which is no IRI; "
                "write it in full there, or complete it with `let` and `template`"
            )
        return [(answer, element, raw, form)]

    by_member = each_member(look_up, action.label).function

    def look_up_all(items: Any, contexts: list[Context]) -> Any:
        # The fast path needs an exact, usable answer for every text in the batch.
        if column := as_column(items):
            lookup = fixed_table or contexts[0].run.declared_lookups[name]
            answers: list[Any] = list(map(lookup.answers.get, column.texts))
            if all(answers) and not (non_links and non_links.intersection(answers)):
                return column.with_texts(answers, form)
        found = by_member(items, contexts)
        return as_column(found) or found

    return Batched(look_up_all)


def _not_found_message(name: str, table: Lookup | None, text: str) -> str:
    """Return the problem of a text that a lookup lacks, with the lookup's file and any near key.

    `table` is None for a lookup of the keys that pages declare.
    """
    file = table.written.get("file") if table else None
    where = f"{quoted(name)} ({printable(file)})" if file else quoted(name)
    if table and (advice := table.near_key_advice(text)):
        return f"is not in the lookup {where}{advice} Correct that key, or add this one"
    return f"is not in the lookup {where}; add it, or set `unmatched` to skip or keep"


def _classify_answers(action: Action, setup: Setup) -> tuple[Form, set[str]]:
    """Return the form of a Lookup's answers, and the answers that should be links but are not.

    Each answer is checked once here, so that it need not be checked each time that it is used.
    """
    form: Form = "iri" if action.gives_iris(setup.settings) else "constant"
    table = setup.settings.lookups.get(action.options["data"])
    if not table or not action.options.get("links"):
        return form, set()
    unusual = list(filterfalse(PLAIN_IRI.fullmatch, table.all_answers()))
    if not unusual:
        return "iri", set()
    return form, set(filterfalse(names_a_link, unusual))
