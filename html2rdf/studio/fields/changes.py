"""The changes that the list of fields makes. Each one is an edit of the pipeline's text."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from html2rdf.authoring.editing import (
    PipelineDocument,
    RulePath,
    declare_prefix,
    has_rules,
    remove_rule,
    rename_rule,
    replace_keys,
)
from html2rdf.authoring.learning.datatypes import type_keys_for
from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX
from html2rdf.dom import Tree
from html2rdf.engine.model import Action, Model
from html2rdf.engine.operation import Stage
from html2rdf.errors import InvalidValue, PipelineError
from html2rdf.language.keys import operations_of
from html2rdf.studio.fields.listing import FieldTracer, fields_of, is_record, name_of, path_of
from html2rdf.studio.page_view import JsonObject, PageView
from html2rdf.studio.picking import Pick
from html2rdf.studio.picking.naming import RuleNames
from html2rdf.studio.picking.offers import replacement_keys

_TYPE_KEYS = {key for step in operations_of(Stage.TYPE) for key in step.rule_names.values()}


class FieldChoice(NamedTuple):
    """A field that the user chose in the list."""

    number: int
    """The field's position in the list."""
    name: str
    """The field's predicate, by which the studio notices that the list was out of date."""


class FieldEditor:
    """Changes one field of a pipeline's text. `load` makes the model of a text.

    The constructor and the methods raise `InvalidValue` if the change cannot be made.
    """

    def __init__(
        self, document: PipelineDocument, choice: FieldChoice, load: Callable[[str], Model]
    ) -> None:
        self._document, self._choice, self._load = document, choice, load
        self._model = load(document.text)
        fields = fields_of(self._model)[choice.number :]
        if not fields or name_of(fields[0], self._model) != choice.name:
            raise InvalidValue("has changed in the YAML meanwhile; try again")
        self._action = fields[0]
        path = path_of(self._action, self._model, document)
        if path is None:
            raise InvalidValue("cannot be changed from this list; change it in the YAML")
        self._path = path

    def deleted(self) -> str:
        """Return the pipeline's text without the field."""
        return self._checked(remove_rule(self._document, self._path))

    def renamed(self, typed_name: str) -> str:
        """Return the pipeline's text with another name for the field, in the pipeline's style."""
        name = RuleNames(self._model, None).from_user(typed_name)
        if name in ("", self._choice.name):
            return self._document.text
        if "properties" not in self._path[-3:-1]:
            raise InvalidValue("is not linked to, so it has no name")
        document = rename_rule(self._document, self._path, name)
        if name.startswith(f"{OWN_PREFIX}:"):
            document = declare_prefix(document, OWN_PREFIX, OWN_NAMESPACE)
        return self._checked(document)

    def retyped(self, datatype: str, page: PageView) -> str:
        """Return the pipeline's text with another datatype for the field, or "" for plain text.

        The rule also gets the `locale` or `format` that its values on the page need.
        """
        old = self._document.keys(self._path)
        plain = {key: value for key, value in old.items() if key not in _TYPE_KEYS}
        as_text = self._with_keys(plain)
        if not datatype:
            return self._checked(as_text)
        model, tracer = self._load(as_text.text), FieldTracer()
        page.run(model, tracer)
        texts = tracer.texts(fields_of(model)[self._choice.number])
        guessed = type_keys_for(self._choice.name, plain, texts, Tree(page.root, page.iri))
        needed = guessed if guessed.get("as") == datatype else {}
        # The old type's `unit` or `locale` stays if the new type can use it.
        with suppress(InvalidValue):
            return self._checked(self._with_keys(plain | needed | old | {"as": datatype}))
        return self._checked(self._with_keys({**plain, **needed, "as": datatype}))

    def picked_again(self, pick: Pick, offer_for: Callable[[str, Pick], JsonObject]) -> JsonObject:
        """Return the offer for a pick whose rule takes the field's place.

        `offer_for` gives the offer to add a rule to a text. A value that is picked in another
        record moves to that record.
        """
        pick = pick._replace(name=pick.name or self._choice.name, in_record=pick.in_record or 0)
        if is_record(self._action):
            pick = pick._replace(reading="resources")
        offer = offer_for(remove_rule(self._document, self._path).text, pick)
        offer |= {"name": self._choice.name, "verb": "Replace"}
        if offer.get("obstacle"):
            return offer
        model = self._load(offer["text"])
        document = PipelineDocument(offer["text"], self._document.file)

        def new_rule(is_like_field: Callable[[Action], bool]) -> RulePath | None:
            new = [
                action
                for action in fields_of(model)
                if is_record(action) == is_record(self._action) and is_like_field(action)
                if action.position.own_line >= offer["line"]
            ]
            # Of several rules on the offer's line, the new rule is the last.
            new = [action for action in new if action.position.line == new[0].position.line]
            return path_of(new[-1], model, document) if new else None

        old_keys = self._document.keys(self._path)
        if path := new_rule(self._reads_same_element):
            text = self._checked(self._with_keys(replacement_keys(old_keys, document.keys(path))))
            return offer | {"text": text, "line": self._document.line(self._path)}
        if is_record(self._action):
            raise InvalidValue("needs one whole item, under its old name; choose it in the bar")
        if path := new_rule(lambda action: action.rule[-1:] == self._action.rule[-1:]):
            keys = document.keys(path)
            moved = replace_keys(document, path, keys, replacement_keys(old_keys, keys))
            return offer | {"text": self._checked(moved)}
        return offer

    def _reads_same_element(self, other: Action) -> bool:
        """Return whether a rule has the field's name, and searches in the same element.

        An offer with no `each` is made from its product's element, so a price can stay in it.
        """
        own, depth = self._action.rule, len(other.rule)
        if not other.rule or other.rule != (*own[:-1][: depth - 1], own[-1]):
            return False
        records_between = (
            self._document.keys(path)
            for length in range(depth, len(own))
            for path in self._document.resource_rules_named(own[:length])
        )
        return not any("each" in keys or "rows" in keys for keys in records_between)

    def _with_keys(self, keys: dict[str, Any]) -> PipelineDocument:
        """Return the pipeline in which the field's rule has just the given keys."""
        old = self._document.keys(self._path)
        return replace_keys(self._document, self._path, old, keys or {"select": ":scope"})

    def _checked(self, document: PipelineDocument) -> str:
        """Return an edited text, unless the edit has put an error into the pipeline."""
        try:
            if has_rules(document.text):
                self._load(document.text)
        except PipelineError as error:
            raise InvalidValue(f"was not changed: {error.faults[0].message}") from None
        return document.text
