"""Working out what each rule gave in the last good run, from the triples of that run."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from urllib.parse import unquote

from html2rdf.authoring.editing import PipelineDocument, RulePath
from html2rdf.authoring.repair.known import text_of_term
from html2rdf.authoring.repair.sampling import StudiedPage
from html2rdf.dom import Tree
from html2rdf.engine.naming import RESERVED_FRAGMENT
from html2rdf.engine.settings import Settings
from html2rdf.language.keys import RESOURCE_ONLY_KEYS
from html2rdf.operations.templates import PAGE_VARIABLE, parse_template
from html2rdf.terms import RDF

_DEEPEST_NESTING = 8
_PARTS_PER_RULE = 3
_KEYS_OF_VALUES_NOT_IN_RECORD = {"value", "position", "from", "above", *RESOURCE_ONLY_KEYS}
_KEYS_OF_PLAIN_TEMPLATE = {"template", "as", "lang", "single"}


class KnownValues:
    """Says which values and resources a rule gave in the last good run, by reading its triples.

    Subjects are N-Triples terms, such as `<https://shop.example/>`.
    """

    def __init__(
        self, document: PipelineDocument, settings: Settings, pages: Sequence[StudiedPage]
    ) -> None:
        self._document, self._settings = document, settings
        self._triples = {page.tree: page.triples for page in pages}
        self.is_empty = not any(page.triples.by_subject for page in pages)
        """Whether the last good run gave nothing for these pages, or there was no such run."""
        self._resource_rules = cache(partial(resource_rules_in, document))
        self._keys = cache(document.keys)

    def page_subject(self, page: Tree) -> str | None:
        """Return the subject that stood for the page itself, or None if the page had no triples."""
        by_subject = self._triples[page].by_subject
        if not by_subject:
            return None
        if "iri" not in self._keys(()):
            return f"<{page.iri}>"
        objects = {
            value
            for properties in by_subject.values()
            for values in properties.values()
            for value in values
        }
        own = self._predicates(())
        return max(
            by_subject,
            key=lambda subject: (len(own & by_subject[subject].keys()), subject not in objects),
        )

    def values(self, name: str, page: Tree, subject: str) -> list[str]:
        """Return the values, as texts, that a subject had for a predicate in the last good run.

        Blank nodes and the IRIs that html2rdf generates are left out, since no page holds them.
        """
        terms = self._triples[page].objects(subject, self._settings.expand(name))
        return [
            text_of_term(term)
            for term in terms
            if not term.startswith("_") and RESERVED_FRAGMENT not in term
        ]

    def resources(self, path: RulePath, page: Tree, parent: str) -> list[str]:
        """Return the subjects that the resource rule at `path` made inside the resource `parent`.

        They are recognised by the predicate that links to them, their class and their properties.
        """
        triples, own = self._triples[page], self._predicates(path)
        name = next(step for step in reversed(path) if isinstance(step, str))
        if name == "resources":
            subjects = [
                subject
                for subject, properties in triples.by_subject.items()
                if subject != parent and (own & properties.keys() or not own)
            ]
        else:
            terms = triples.objects(parent, self._settings.expand(name))
            subjects = [term for term in terms if not term.startswith('"')]
        classes = self._keys(path).get("class", [])
        for class_name in classes if isinstance(classes, list) else [classes]:
            term = f"<{self._settings.expand(class_name)}>"
            subjects = [s for s in subjects if term in triples.objects(s, RDF + "type")]
        is_in_list = isinstance(path[-1], int)
        rivals = (
            list(map(self._predicates, self._document.members(path[:-1]))) if is_in_list else []
        )

        def fits_this_rule_best(subject: str) -> bool:
            predicates = triples.by_subject.get(subject, {}).keys()
            return all(len(rival & predicates) <= len(own & predicates) for rival in rivals)

        return list(filter(fits_this_rule_best, subjects))

    def identifying_texts(self, path: RulePath, page: Tree, subject: str) -> Iterator[str]:
        """Yield the texts to search a page for, in order to find a resource of the last good run.

        They are the resource's link, variables and values, and those of its nested resources.
        """
        if isinstance(self._keys(path).get("iri"), dict):
            yield subject[1:-1]
        for name in self._document.names(path, "let"):
            yield from self.variable(path, name, page, subject)
        for name in self._property_names(path):
            rules = map(self._keys, self._document.members((*path, "properties", name)))
            if not all(rule.keys() & _KEYS_OF_VALUES_NOT_IN_RECORD for rule in rules):
                yield from self.values(name, page, subject)
        for name, rule in self._document.included_properties(path).items():
            if not (isinstance(rule, dict) and rule.keys() & _KEYS_OF_VALUES_NOT_IN_RECORD):
                yield from self.values(name, page, subject)
        for inner, part in self._parts(path, page, subject):
            if "from" not in self._keys(inner):
                yield from self.identifying_texts(inner, page, part)

    def variable(self, path: RulePath, name: str, page: Tree, subject: str) -> list[str]:
        """Return the value that a `let` variable had for a resource, in a list of at most one.

        A variable writes no triple, so its value is read back from the IRIs and `template` values
        that it was put into.
        """
        for text, template, is_iri in self._filled_templates(path, page, subject):
            if value := _variables_in(text, template, self._settings, is_iri=is_iri).get(name):
                return [value]
        for inner, part in self._parts(path, page, subject):
            is_inherited = name not in self._document.names(inner, "let")
            if is_inherited and (values := self.variable(inner, name, page, part)):
                return values
        return []

    def _filled_templates(
        self, path: RulePath, page: Tree, subject: str
    ) -> Iterator[tuple[str, str, bool]]:
        """Yield each former IRI or value of a resource that came from a template like `a/{sku}`.

        Each result is `(text, template, is_iri)`, where `text` is the template after it was filled
        in.
        """
        iri = self._keys(path).get("iri")
        if isinstance(iri, str):
            yield subject[1:-1], iri, True
        for name in self._property_names(path):
            for rule in map(self._keys, self._document.members((*path, "properties", name))):
                if "template" in rule and rule.keys() <= _KEYS_OF_PLAIN_TEMPLATE:
                    for text in self.values(name, page, subject):
                        yield text, rule["template"], rule.get("as") == "iri"

    def _parts(self, path: RulePath, page: Tree, subject: str) -> Iterator[tuple[RulePath, str]]:
        """Yield the rule's path and the subject for the first few resources nested in a subject."""
        if path.count("properties") >= _DEEPEST_NESTING:
            return
        for inner in self._resource_rules(path):
            if "resources" not in inner[-2:]:
                for part in self.resources(inner, page, subject)[:_PARTS_PER_RULE]:
                    yield inner, part

    def _property_names(self, path: RulePath) -> list[str]:
        return self._document.names(path, "properties")

    def _predicates(self, path: RulePath) -> set[str]:
        """Return the full IRIs of the predicates under a rule's `properties`."""
        return set(map(self._settings.expand, self._property_names(path)))


def resource_rules_in(document: PipelineDocument, path: RulePath) -> list[RulePath]:
    """Return the paths of the resource rules that are nested directly in the rule at `path`."""
    places = [(*path, "properties", name) for name in document.names(path, "properties")]
    if "resources" in document.entries(path):
        places.append((*path, "resources"))
    rules = (rule for place in places for rule in document.members(place))
    return list(filter(document.makes_resources, rules))


def _variables_in(text: str, template: str, settings: Settings, *, is_iri: bool) -> dict[str, str]:
    """Return the values of the variables that turn a template into `text`.

    The template `code {sku}` and the text `code 7` return `{"sku": "7"}`. The result is empty if
    the text does not fit the template, or could be read in two ways.
    """
    fixed_parts, names = parse_template(template)
    prefix, colon, local_name = fixed_parts[0].partition(":")
    if is_iri and colon and (namespace := settings.namespace(prefix)):
        fixed_parts[0] = namespace + local_name
    any_base = ""
    if is_iri and fixed_parts[0] and not colon:
        # The template is a relative link, and the text is that link after it was resolved.
        any_base, fixed_parts[0] = ".*", fixed_parts[0].lstrip(".")
    greedy, lazy = (
        re.fullmatch(any_base + group.join(map(re.escape, fixed_parts)), text, re.S)
        for group in ("(.+)", "(.+?)")
    )
    if not greedy or not lazy or greedy.groups() != lazy.groups():
        return {}
    return {
        name: unquote(value) if is_iri and "://" not in value else value
        for name, value in zip(names, greedy.groups(), strict=True)
        if name != PAGE_VARIABLE
    }
