"""The changes made to a pipeline so far, and the message for each changed or broken rule."""

from collections.abc import Collection
from typing import NamedTuple

from html2rdf.authoring.editing import PipelineDocument, RulePath, prepend_member, replace_keys
from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.repair.values import RuleVerdict
from html2rdf.authoring.yaml_text import flow_yaml, short_form
from html2rdf.errors import InvalidValue, PipelineError, printable
from html2rdf.language.loading import model_from_yaml


class Finding(NamedTuple):
    """A message that says how a rule was repaired, or why the rule was left as it is."""

    file: str
    line: int
    """The rule's line in the pipeline as it was before the repair."""
    rule: str
    message: str

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}: {self.rule}: {self.message}")


class Revision:
    """A pipeline's text while it is being repaired, with the messages about its rules."""

    def __init__(self, document: PipelineDocument, file: str) -> None:
        self.document = self._original = document
        self.file = file
        self.repaired: list[Finding] = []
        self.left: list[Finding] = []
        self.may_be_right: set[Finding] = set()
        """The messages about unrepaired rules that may be right: perhaps only the data changed."""
        self._last_valid = document
        self._repairs_in_last_valid = 0

    def apply(self, path: RulePath, verdict: RuleVerdict, changeable: Collection[str] = ()) -> bool:
        """Write a repaired rule into the YAML or, if the verdict has no repair, report its fault.

        Only the keys named in `changeable` are written. Returns whether the rule was rewritten.
        """
        if verdict.rule is None:
            self._leave(path, verdict.fault, may_be_right=verdict.may_be_right)
            return False
        old = {key: value for key, value in self.document.keys(path).items() if key in changeable}
        new = {key: value for key, value in verdict.rule.items() if key in changeable}
        try:
            if "first_of" in old:
                alternatives = (*path, "first_of")
                self.document = prepend_member(self.document, alternatives, new["first_of"][0])
            else:
                self.document = replace_keys(self.document, path, changeable, new)
        except InvalidValue:
            self._leave(path, f"needs {_as_yaml(new)}, which cannot be written into this YAML")
            return False
        noun = "page" if verdict.known_pages == 1 else "pages"
        message = (
            f"{_as_yaml(old)} is now {_as_yaml(new)}, which gives the known values on "
            f"{verdict.matching_pages} of {verdict.known_pages} {noun}"
        )
        if verdict.doubt:
            message += f"; check it, since {verdict.doubt}"
        self.repaired.append(self._finding(path, message))
        return True

    def commit(self) -> None:
        """Keep the changes since the last commit if the pipeline is valid, or else undo them.

        Changes are checked in groups, because one change may need the next: if a rule loses its
        `rows` key, the rules inside it must lose their `column` keys too.
        """
        try:
            model_from_yaml(self.document.text, self.file)
        except PipelineError as error:
            reason = f"left as it is, since the mended file has a fault: {error.faults[0].message}"
            undone = self.repaired[self._repairs_in_last_valid :]
            del self.repaired[self._repairs_in_last_valid :]
            self.left += [finding._replace(message=reason) for finding in undone]
            self.document = self._last_valid
        else:
            self._last_valid, self._repairs_in_last_valid = self.document, len(self.repaired)

    def _leave(self, path: RulePath, fault: str, *, may_be_right: bool = False) -> None:
        """Add a message that a broken rule stays unrepaired. Do nothing if `fault` is empty."""
        if not fault:
            return
        finding = self._finding(path, f"left as it is: it {fault}")
        if finding not in self.left:
            self.left.append(finding)
            if may_be_right:
                self.may_be_right.add(finding)

    def _finding(self, path: RulePath, message: str) -> Finding:
        keys = [step for step in path if isinstance(step, str)]
        is_variable = keys[-2:-1] == ["let"]
        name = f"{{{keys[-1]}}}" if is_variable else keys[-1]
        return Finding(self.file, self._original.line(path), name, message)


def _as_yaml(keys: Keys) -> str:
    return flow_yaml(short_form(keys))
