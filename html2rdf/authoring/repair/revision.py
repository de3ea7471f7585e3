"""The changes made to a pipeline so far, and what is said of each rule."""

from collections.abc import Collection
from typing import NamedTuple

from html2rdf.authoring.editing import Document, RulePath, prepend_member, replace_keys
from html2rdf.authoring.learning.areas import Keys
from html2rdf.authoring.repair.values import Verdict
from html2rdf.authoring.yaml_text import flow, shortest
from html2rdf.errors import InvalidValue, PipelineError, printable
from html2rdf.language.loading import model_from_yaml


class Finding(NamedTuple):
    """What was done about one rule. `line` counts in the pipeline as it was."""

    file: str
    line: int
    rule: str
    message: str

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}: {self.rule}: {self.message}")


class Revision:
    def __init__(self, document: Document, file: str) -> None:
        self.document = self._original = document
        self.file = file
        self.mended: list[Finding] = []
        self.left: list[Finding] = []
        self.may_be_right: set[Finding] = set()
        """Those left whose values may really have changed."""
        self._valid = document, 0

    def note(self, path: RulePath, verdict: Verdict, changeable: Collection[str] = ()) -> bool:
        """Give the rule the verdict's `changeable` keys, if it has any. Says whether it did."""
        if verdict.rule is None:
            self._leave(path, verdict.fault, may_be_right=verdict.may_be_right)
            return False
        old, new = (
            {key: value for key, value in keys.items() if key in changeable}
            for keys in (self.document.keys(path), verdict.rule)
        )
        try:
            if "first_of" in old:
                self.document = prepend_member(
                    self.document, (*path, "first_of"), new["first_of"][0]
                )
            else:
                self.document = replace_keys(self.document, path, changeable, new)
        except InvalidValue:
            self._leave(path, f"needs {_shown(new)}, which cannot be written into this YAML")
            return False
        again, pages = verdict.pages
        message = f"{_shown(old)} is now {_shown(new)}, which gives the known values on "
        message += f"{again} of {pages} page{'s' * (pages != 1)}"
        message += f"; check it, since {verdict.doubt}" * bool(verdict.doubt)
        self.mended.append(self._finding(path, message))
        return True

    def settle(self) -> None:
        """Take back the latest changes unless they leave a valid pipeline.

        One change may need the next, as when `rows` goes and each `column` must follow.
        """
        try:
            model_from_yaml(self.document.text, self.file)
            self._valid = self.document, len(self.mended)
        except PipelineError as error:
            self.document, count = self._valid
            reason = f"left as it is, since the mended file has a fault: {error.faults[0].message}"
            self.left += [change._replace(message=reason) for change in self.mended[count:]]
            del self.mended[count:]

    def _leave(self, path: RulePath, fault: str, *, may_be_right: bool = False) -> None:
        if (
            fault
            and (finding := self._finding(path, f"left as it is: it {fault}")) not in self.left
        ):
            self.left.append(finding)
            self.may_be_right.update([finding] * may_be_right)

    def _finding(self, path: RulePath, message: str) -> Finding:
        steps = [step for step in path if isinstance(step, str)]
        name = f"{{{steps[-1]}}}" if steps[-2:-1] == ["let"] else steps[-1]
        return Finding(self.file, self._original.line(path), name, message)


def _shown(keys: Keys) -> str:
    return flow(shortest(keys))
