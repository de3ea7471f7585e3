"""The changes made to a pipeline so far, and the message for each changed or broken rule."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from html2rdf.authoring.editing import PipelineDocument, RulePath, add_member, replace_keys
from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.repair.regressions import RegressionCheck
from html2rdf.authoring.repair.values import RuleVerdict
from html2rdf.authoring.yaml_text import flow_yaml, short_form
from html2rdf.errors import InvalidValue, PipelineError, printable
from html2rdf.language.loading import model_from_yaml


class RepairFinding(NamedTuple):
    """A message that says how a rule was repaired, or why the rule was left as it is."""

    file: str
    line: int
    """The rule's line in the pipeline as it was before the repair."""
    rule: str
    message: str

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}: {self.rule}: {self.message}")


class Revision:
    """A pipeline's text while it is being repaired, with the messages about its rules.

    A change is kept only if the whole changed pipeline passes `check`.
    """

    def __init__(self, document: PipelineDocument, file: str, check: RegressionCheck) -> None:
        self.document = self._original = document
        self.file, self.check = file, check
        self.confirmed: set[RulePath] = set()
        """The rules that were judged by the user's examples, which outrank the known values."""
        self.repaired: list[RepairFinding] = []
        self.left: list[RepairFinding] = []
        self.may_be_right: set[RepairFinding] = set()
        """The messages about unrepaired rules that may be right: perhaps only the data changed."""
        self._last_valid = document
        self._repairs_in_last_valid = 0

    def apply(
        self, path: RulePath, verdicts: Sequence[RuleVerdict], changeable: Collection[str] = ()
    ) -> bool:
        """Write the first of a rule's repairs that does no harm, or else report the rule's fault.

        Only the keys named in `changeable` are written. Returns whether the rule was rewritten.
        """
        old = {key: value for key, value in self.document.keys(path).items() if key in changeable}
        faults = []
        for verdict in verdicts:
            if verdict.rule is None:
                self._leave(path, verdict.fault, may_be_right=verdict.may_be_right)
                return False
            new = {key: value for key, value in verdict.rule.items() if key in changeable}
            try:
                document = self._edited(path, old, new, changeable)
            except InvalidValue:
                faults.append(f"needs {_as_yaml(new)}, which cannot be written into this YAML")
                continue
            # An invalid pipeline may become valid with the next change. `commit` checks it then.
            with suppress(PipelineError):
                if harm := self.check.on_studied_pages(model_from_yaml(document.text, self.file)):
                    faults.append(f"is broken on some pages, but with {_as_yaml(new)}, {harm}")
                    continue
            message = f"{_as_yaml(old)} is now {_as_yaml(new)}, which {verdict.evidence}"
            if verdict.doubt:
                message += f"; check it, since {verdict.doubt}"
            self.document = document
            self.repaired.append(self._finding(path, message))
            return True
        self._leave(path, faults[0])
        return False

    def commit(self) -> None:
        """Keep the changes since the last commit if together they do no harm, or else undo them.

        One change may need the next to be valid: if a rule loses its `rows` key, the rules inside
        it must lose their `column` keys too.
        """
        if self.document is self._last_valid:
            return
        try:
            harm = self.check.on_studied_pages(model_from_yaml(self.document.text, self.file))
            reason = f"with the repair, {harm}" if harm else ""
        except PipelineError as error:
            reason = f"the repaired file has a fault: {error.faults[0].message}"
        if reason:
            self._undo(self._last_valid, self._repairs_in_last_valid, reason)
        self._last_valid, self._repairs_in_last_valid = self.document, len(self.repaired)

    def undo_all(self, reason: str) -> None:
        """Go back to the original text, and report each repaired rule as left for this reason."""
        self._undo(self._original, 0, reason)

    def _undo(self, document: PipelineDocument, repairs_kept: int, reason: str) -> None:
        message = f"left as it is, since {reason}"
        self.left += [finding._replace(message=message) for finding in self.repaired[repairs_kept:]]
        del self.repaired[repairs_kept:]
        self.document = document

    def _edited(
        self, path: RulePath, old: Keys, new: Keys, changeable: Collection[str]
    ) -> PipelineDocument:
        """Return the document with new keys for one rule. A `first_of` keeps its old lines."""
        if "first_of" not in old:
            return replace_keys(self.document, path, changeable, new)
        is_first = new["first_of"][1:] == old["first_of"]
        member = new["first_of"][0 if is_first else -1]
        return add_member(self.document, (*path, "first_of"), member, is_first=is_first)

    def _leave(self, path: RulePath, fault: str, *, may_be_right: bool = False) -> None:
        """Add a message that a broken rule stays unrepaired. Do nothing if `fault` is empty."""
        if not fault:
            return
        finding = self._finding(path, f"left as it is: it {fault}")
        if finding not in self.left:
            self.left.append(finding)
            if may_be_right:
                self.may_be_right.add(finding)

    def _finding(self, path: RulePath, message: str) -> RepairFinding:
        keys = [step for step in path if isinstance(step, str)]
        is_variable = keys[-2:-1] == ["let"]
        name = f"{{{keys[-1]}}}" if is_variable else keys[-1]
        return RepairFinding(self.file, self._original.line(path), name, message)


def _as_yaml(keys: Keys) -> str:
    return flow_yaml(short_form(keys))
