"""Going through a pipeline's rules, from the page down, and mending those that need it."""

from collections.abc import Mapping, Sequence

from html2rdf.authoring.editing import Document, RulePath
from html2rdf.authoring.learning.areas import Area, Keys, Records, pages_of
from html2rdf.authoring.learning.trial import records_by, try_rules
from html2rdf.authoring.learning.wanted import Wanted, core
from html2rdf.authoring.repair.known import Known
from html2rdf.authoring.repair.links import judge_follow
from html2rdf.authoring.repair.recall import Recall
from html2rdf.authoring.repair.resources import Pairing, found_again, locate, paired
from html2rdf.authoring.repair.revision import Revision
from html2rdf.authoring.repair.sampling import Studied
from html2rdf.authoring.repair.values import FINDING, READING, Verdict, judge
from html2rdf.dom import Tree
from html2rdf.engine.model import Model
from html2rdf.language import keys as language

_OF_THE_TOP = ("prefixes", "locale", "dialect", "keep_empty", "lookups", "when")
_OF_RECORDS = ("each", "rows", "until", "index", "slice")
_NOT_TRIED = ("required", "single", "inverse", "list")

_Subjects = Mapping[Area, str]
"""The known resource that each of some records was."""


class Mending:
    def __init__(self, text: str, file: str, model: Model, pages: Sequence[Studied]) -> None:
        self.revision, self.file = Revision(Document(text), file), file
        self.recall = Recall(self.document, model.settings, pages)
        self.pages = pages_of([page.tree for page in pages])
        self.linked: set[str] = set()
        """The predicates whose values may come from other pages, by a lookup."""
        self._settings = model.settings

    @property
    def document(self) -> Document:
        return self.revision.document

    def mend(self, known: Known) -> None:
        top = self.document.keys(())
        outer = ({key: top[key] for key in _OF_THE_TOP if key in top},)
        pages = self.pages._replace(outer=outer, file=self.file)
        everywhere = pages._replace(outer=({k: v for k, v in outer[0].items() if k != "when"},))
        records = records_by(pages, [page.tree for page in pages.areas])
        subjects = {a: s for a in records.areas if (s := self.recall.page_subject(a.tree))}
        if not subjects and "when" in top:
            self._note(("when",), Verdict(fault="holds on none of the known pages"))
        self._contents((), records, subjects, ())
        if "follow" in top:
            paths = self.document.members(("follow",))
            rules = [_as_link(self.document.keys(path)) for path in paths]
            kinds = {name: frozenset([*digest, ""]) for name, digest in known.digests.items()}
            kinds |= {
                page.tree.iri: frozenset([""]) for page in pages.areas if page.tree.iri not in kinds
            }
            verdicts = judge_follow(
                rules, everywhere, lambda link: kinds.get(known.graph_of(link) or link)
            )
            for path, verdict in zip(paths, verdicts, strict=True):
                self._note(path, verdict, is_link=True)
            self.revision.settle()

    def _contents(
        self, path: RulePath, records: Records, subjects: _Subjects, stack: tuple[object, ...]
    ) -> None:
        keys, recall = self.document.keys(path), self.recall
        for name in self.document.names(path, "let"):
            texts = {a: recall.variable(path, name, a.tree, s) for a, s in subjects.items()}
            self._values(
                [(*path, "let", name)], {a: t for a, t in texts.items() if t}, records, set()
            )
        for name, rule in keys.get("known_as", {}).items():
            # They write no triple, so only that they find something can be checked.
            rules = [_as_rule(one) for one in (rule if isinstance(rule, list) else [rule])]
            if not any(each.hits or not each.is_valid for each in try_rules(rules, records)):
                fault = f"finds nothing for {name}, and the output cannot tell what it found"
                self._note((*path, "known_as"), Verdict(fault=fault))
        if isinstance(keys.get("iri"), dict):
            links = {area: [subject[1:-1]] for area, subject in subjects.items()}
            self._values([(*path, "iri")], links, records, set(), is_link=True)
        everything = {
            name: {
                area: recall.values(name, area.tree, subject) for area, subject in subjects.items()
            }
            for name in self.document.names(path, "properties")
        }
        for name, known in everything.items():
            paths = self.document.members((*path, "properties", name))
            for rule in (rule for rule in map(self.document.keys, paths) if "lookup" in rule):
                names = name, rule.get("inverse", name)
                self.linked.update(f"<{self._settings.expand(one)}>" for one in names)
            beside = {
                core(t)
                for n, by in everything.items()
                if n != name
                for ts in by.values()
                for t in ts
            }
            self._values(
                [p for p in paths if not recall.makes_resources(p)], known, records, beside
            )
        if not path:
            self.revision.settle()
        taken: set[tuple[Tree, str]] = set()
        for inner in recall.resource_rules(path):
            place = self.document.offset(inner)
            # Below a template that uses itself, the rules are the same again.
            if place not in stack:
                self._resource(inner, records, subjects, (*stack, place), taken)
            if not path:
                self.revision.settle()

    def _values(
        self,
        paths: Sequence[RulePath],
        known: Mapping[Area, Sequence[str]],
        records: Records,
        beside: set[str],
        *,
        is_link: bool = False,
    ) -> None:
        """Mend the rules that together gave some values."""
        for at, path in enumerate(paths):
            rules = [_tried(self.document.keys(other), is_link=is_link) for other in paths]
            rule = rules.pop(at)
            if rule.keys() & language.FIND_TEXTS.keys() or not any(known.values()):
                continue
            cases = {
                area: [Wanted(text) for text in texts if text.strip()]
                for area, texts in known.items()
            }
            for result in try_rules(rules, records):
                for area, row in zip(records.areas, result.rows, strict=True):
                    if area in cases:
                        cases[area] = [v for v in cases[area] if not any(map(v.is_given_by, row))]
            # Where the other rules give all that was known, this one may have given some too.
            cases = {area: some for area, some in cases.items() if some or not known[area]}
            within = records
            if rule.pop("from", None):
                within = self.pages._replace(outer=records.outer[:1], file=self.file)
                within = records_by(within, [page.tree for page in self.pages.areas])
                cases = {Area(area.tree.root, area.tree): some for area, some in cases.items()}
            name = next(step for step in reversed(path) if isinstance(step, str))
            is_one_of_several = at < len(paths) - 1
            self._note(
                path,
                judge(name, rule, cases, within, beside, in_part=is_one_of_several),
                is_link=is_link,
            )

    def _resource(
        self,
        path: RulePath,
        parents: Records,
        owners: _Subjects,
        stack: tuple[object, ...],
        taken: set[tuple[Tree, str]],
    ) -> None:
        keys = self.document.keys(path)
        own = {key: keys[key] for key in (*_OF_RECORDS, "when", "from", "cells") if key in keys}
        rule = Records(own, [], (*parents.outer, parents.keys), self.file)
        records = records_by(rule, dict.fromkeys(area.tree for area in parents.areas))
        known = {
            area: [
                s
                for s in self.recall.resources(path, area.tree, owner)
                if (area.tree, s) not in taken
            ]
            for area, owner in owners.items()
        }
        if not any(known.values()):
            return
        if own.keys() & {"each", "rows"}:
            subjects = self._repeated(path, records, parents, known)
            records = subjects.records
            inner = subjects.subjects
        else:
            by_page = {
                Area(a.tree.root, a.tree) if "from" in own else a: s for a, s in known.items()
            }
            inner = {area: by_page[area][0] for area in records.areas if by_page.get(area)}
            if not inner:
                self._note(
                    path, Verdict(fault="has a `when` that holds on none of the known pages")
                )
        taken.update((area.tree, subject) for area, subject in inner.items())
        if inner:
            self._contents(path, records, inner, stack)

    def _repeated(
        self,
        path: RulePath,
        records: Records,
        parents: Records,
        known: Mapping[Area, Sequence[str]],
    ) -> Pairing:
        texts: dict[Tree, dict[str, list[str]]] = {}
        for area, subjects in known.items():
            for subject in subjects:
                texts.setdefault(area.tree, {})[subject] = list(
                    self.recall.all_values(path, area.tree, subject)
                )
        resources, count = locate(texts), sum(map(len, texts.values()))
        before = paired(records, resources)
        found = sum(area.tree in texts for area in records.areas)
        if before.share > 0.8 and found <= count * 2 + 2:
            return before
        is_of_data = isinstance(each := records.keys.get("each"), dict) and each.keys() - {
            *FINDING,
            "from",
        }
        if is_of_data:
            self._note(
                path, Verdict(fault="finds nothing" * (not self._gives_any(records, parents)))
            )
            return before
        homes = [Area(a.tree.root, a.tree) if "from" in records.keys else a for a in parents.areas]
        homes = [home for home in dict.fromkeys(homes) if home.tree in texts]
        after = found_again(records, homes, resources, count)
        is_fewer = after and abs(len(after.records.areas) - count) * 2 < found - count
        if after and (
            after.share > before.share + 0.15 or (is_fewer and after.share >= before.share)
        ):
            trees = dict.fromkeys(area.tree for area in parents.areas)
            now = len(after.records.areas)
            doubt = f"it finds {now:,} where there were {count:,}" * (abs(now - count) * 4 > count)
            pages = len({area.tree for area in after.subjects}), len(texts)
            if self.revision.note(
                path, Verdict(after.records.keys, pages=pages, doubt=doubt), _OF_RECORDS
            ):
                return paired(records_by(after.records, trees), resources)
        if before.share < 0.4:
            fault = "finds other records" if found else "finds nothing"
            verdict = Verdict(fault=f"{fault}, and no other rule finds the known ones")
            self._note(
                path,
                verdict._replace(
                    may_be_right=bool(found) and self._gives_any(records, parents, path)
                ),
            )
        return before

    def _gives_any(self, records: Records, parents: Records, path: RulePath | None = None) -> bool:
        """Whether `each` gives anything or, given its rule, whether the value rules below it do."""
        if path is None:
            return any(result.hits for result in try_rules([records.keys["each"]], parents))
        names = self.document.names(path, "properties")
        paths = [p for name in names for p in self.document.members((*path, "properties", name))]
        rules = [_tried(self.document.keys(p)) for p in paths if not self.recall.makes_resources(p)]
        return all(result.hits or not result.is_valid for result in try_rules(rules, records))

    def _note(self, path: RulePath, verdict: Verdict, *, is_link: bool = False) -> None:
        """For a value rule. A link's bare selector stays bare."""
        is_bare = is_link and "attribute" not in self.document.keys(path)
        if is_bare and verdict.rule and verdict.rule.get("attribute") == "href":
            bare = {key: value for key, value in verdict.rule.items() if key != "attribute"}
            verdict = verdict._replace(rule=bare) if _as_link(bare) == verdict.rule else verdict
        self.revision.note(path, verdict, (*FINDING, *READING))


def _as_rule(written: object) -> Keys:
    return written if isinstance(written, dict) else {"select": written}


def _tried(keys: Keys, *, is_link: bool = False) -> Keys:
    keys = _as_link(keys) if is_link else keys
    return {key: value for key, value in keys.items() if key not in _NOT_TRIED}


def _as_link(keys: Keys) -> Keys:
    """Under `iri` and `follow`, a rule gives links, and a bare selector means their `href`."""
    is_bare = keys.keys() - {"when", "from", "index", "slice", "as"} == {"select"}
    return (
        {"as": "iri"}
        | keys
        | ({"attribute": "href"} if is_bare and "::" not in keys["select"] else {})
    )
