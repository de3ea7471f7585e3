"""The name of a picked rule, in the style of the pipeline that it joins."""

from itertools import chain, count

from html2rdf.authoring.learning.names import OWN_PREFIX, predicate_named
from html2rdf.engine.model import Model

RESOURCE_NAME = "schema:hasPart"


class Names:
    def __init__(self, model: Model | None, path: tuple[str, ...] | None) -> None:
        """`path` leads to the rule's owner. None stands for a new one."""
        written = [a for a in model.actions if a.rule and a.operation.writes] if model else []
        names = [name for a in written if model and (name := a.written_name(model.settings))]
        self.taken = {action.rule[-1] for action in written if action.rule[:-1] == path}
        self._is_plain = any(":" not in name for name in names)

    def typed(self, name: str) -> str:
        """A plain name gets a prefix, unless the pipeline's own names have none."""
        name = name.strip().removesuffix(":")
        is_whole = not name or (self._is_plain and " " not in name)
        return name if is_whole else self._styled(predicate_named(name))

    def free(self, name: str, *, is_headline: bool = False) -> str:
        numbered = (f"{OWN_PREFIX}:{name.rpartition(':')[2]}{number}" for number in count(2))
        choices = chain([name, "schema:headline" if is_headline else name], numbered)
        return next(choice for choice in map(self._styled, choices) if choice not in self.taken)

    def _styled(self, name: str) -> str:
        is_ours = name.startswith((f"{OWN_PREFIX}:", "schema:"))
        return name.partition(":")[2] if self._is_plain and is_ours else name
