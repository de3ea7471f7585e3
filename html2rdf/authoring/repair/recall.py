"""What each rule gave in the last good run, as far as its triples tell."""

from collections.abc import Iterator, Sequence
from functools import cache

from html2rdf.authoring.editing import Document, RulePath
from html2rdf.authoring.repair.known import text_of_term
from html2rdf.authoring.repair.sampling import Studied
from html2rdf.authoring.repair.templates import variables_in
from html2rdf.dom import Tree
from html2rdf.engine.naming import RESERVED_FRAGMENT
from html2rdf.engine.settings import Settings
from html2rdf.language.keys import RESOURCE_ONLY_KEYS
from html2rdf.terms import RDF

_DEEPEST = 8


class Recall:
    def __init__(self, document: Document, settings: Settings, pages: Sequence[Studied]) -> None:
        self.document, self._settings = document, settings
        self._facts = {page.tree: page.facts for page in pages}
        self._rules: dict[RulePath, list[RulePath]] = {}
        self._keys = cache(document.keys)

    def makes_resources(self, path: RulePath) -> bool:
        return bool(self._keys(path).keys() & RESOURCE_ONLY_KEYS.keys())

    def resource_rules(self, path: RulePath) -> list[RulePath]:
        """Those right below a rule."""
        if path not in self._rules:
            places = [(*path, "properties", n) for n in self.document.names(path, "properties")]
            places += [(*path, "resources")] * ("resources" in self._keys(path))
            members = (member for place in places for member in self.document.members(place))
            self._rules[path] = list(filter(self.makes_resources, members))
        return self._rules[path]

    def page_subject(self, page: Tree) -> str | None:
        about = self._facts[page].about
        if not about or "iri" not in self._keys(()):
            return f"<{page.iri}>" if about else None
        objects = {value for said in about.values() for values in said.values() for value in values}
        own = self._predicates(())
        return max(about, key=lambda s: (len(own & about[s].keys()), s not in objects))

    def values(self, name: str, page: Tree, subject: str) -> list[str]:
        """Those of a predicate, without the resources that rules made."""
        terms = self._facts[page].objects(subject, self._settings.expand(name))
        return [text_of_term(t) for t in terms if t[0] != "_" and RESERVED_FRAGMENT not in t]

    def resources(self, path: RulePath, page: Tree, parent: str) -> list[str]:
        """Those that a rule made below a parent, by their predicate, class and properties."""
        facts, own = self._facts[page], self._predicates(path)
        name = next(step for step in reversed(path) if isinstance(step, str))
        if name == "resources":
            found = [
                s
                for s, said in facts.about.items()
                if s != parent and (own & said.keys() or not own)
            ]
        else:
            found = [t for t in facts.objects(parent, self._settings.expand(name)) if t[0] != '"']
        classes = self._keys(path).get("class", [])
        for wanted in classes if isinstance(classes, list) else [classes]:
            term = f"<{self._settings.expand(wanted)}>"
            found = [s for s in found if term in facts.objects(s, RDF + "type")]
        rivals = (
            [self._predicates(p) for p in self.document.members(path[:-1])]
            if isinstance(path[-1], int)
            else []
        )
        return [
            subject
            for subject in found
            if all(
                len(other & (said := facts.about.get(subject, {})).keys()) <= len(own & said.keys())
                for other in rivals
            )
        ]

    def all_values(self, path: RulePath, page: Tree, subject: str) -> Iterator[str]:
        """The texts by which a resource may be found in the page, its parts' included."""
        if isinstance(self._keys(path).get("iri"), dict):
            yield subject[1:-1]
        for name in self.document.names(path, "let"):
            yield from self.variable(path, name, page, subject)
        for name in self.document.names(path, "properties"):
            rules = map(self._keys, self.document.members((*path, "properties", name)))
            if not all(
                rule.keys() & {"value", "position", "from", *RESOURCE_ONLY_KEYS} for rule in rules
            ):
                yield from self.values(name, page, subject)
        for inner, part in self._parts(path, page, subject):
            if "from" not in self._keys(inner):
                yield from self.all_values(inner, page, part)

    def variable(self, path: RulePath, name: str, page: Tree, subject: str) -> list[str]:
        """Read back from the IRIs and the texts that it went into."""
        filled = (
            [(subject[1:-1], iri, True)]
            if isinstance(iri := self._keys(path).get("iri"), str)
            else []
        )
        for predicate in self.document.names(path, "properties"):
            for rule in map(self._keys, self.document.members((*path, "properties", predicate))):
                if "template" in rule and not rule.keys() - {"template", "as", "lang", "single"}:
                    texts = self.values(predicate, page, subject)
                    filled += [(text, rule["template"], rule.get("as") == "iri") for text in texts]
        for text, template, is_iri in filled:
            if value := variables_in(text, template, self._settings, is_iri=is_iri).get(name):
                return [value]
        for inner, part in self._parts(path, page, subject):
            is_inherited = name not in self.document.names(inner, "let")
            if is_inherited and (values := self.variable(inner, name, page, part)):
                return values
        return []

    def _parts(self, path: RulePath, page: Tree, subject: str) -> Iterator[tuple[RulePath, str]]:
        for inner in self.resource_rules(path) if path.count("properties") < _DEEPEST else ():
            if "resources" not in inner[-2:]:
                yield from ((inner, part) for part in self.resources(inner, page, subject)[:3])

    def _predicates(self, path: RulePath) -> set[str]:
        return set(map(self._settings.expand, self.document.names(path, "properties")))
