"""Mending a pipeline after its site has changed, with the last good output for examples."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from html2rdf.api import read_pipeline_file
from html2rdf.authoring.repair.known import known_in_file, known_in_state
from html2rdf.authoring.repair.mending import Mending
from html2rdf.authoring.repair.revision import Finding
from html2rdf.authoring.repair.sampling import Studied, digest_of, studied_pages
from html2rdf.engine.link import Program
from html2rdf.errors import Problem, UsageError
from html2rdf.language.loading import model_from_yaml
from html2rdf.language.nodes import decoded
from html2rdf.options import Location, Options
from html2rdf.sources import Inputs

__all__ = ["Repair", "repair"]


class Repair(NamedTuple):
    text: str
    """The pipeline, with only the finding keys of the mended rules changed."""
    mended: list[Finding]
    left: list[Finding]
    """The rules that no longer give the known values, and could not be mended with confidence."""
    notes: list[Finding]
    """The rules whose values seem really to have changed."""
    problems: list[Problem]
    """The pages that could not be read."""
    pages: int
    """How many were studied."""


def repair(
    pipeline: Location,
    inputs: Inputs,
    *,
    known: Location | None = None,
    **options: Any,
) -> Repair:
    """Mend the rules of a YAML file that no longer give the values that they gave. Writes no file.

    Give `known`, the last good output as N-Quads or TriG, or `state`, the folder of that run.
    The inputs and the other options are as for `Pipeline.run`.
    """
    state = options.pop("state", None)
    if (known is None) == (state is None):
        raise UsageError("give either --known FILE, the last good output, or --state FOLDER")
    if not isinstance(pipeline, str | os.PathLike):
        raise UsageError("give the path of the pipeline's YAML file, since its text is mended")
    checked, file = Options.checked(options), os.fspath(pipeline)
    model = model_from_yaml(content := read_pipeline_file(file), file)
    facts = known_in_file(known) if known is not None else known_in_state(state or "")
    problems: list[Problem] = []
    pages = studied_pages(model, inputs, checked, facts, problems)
    mending = Mending(decoded(content).removeprefix("\ufeff"), file, model, pages)
    mending.mend(facts)
    # Once anything shows that the markup changed, other values are no longer taken on trust.
    made = mending.revision
    is_same_site = not made.mended and made.may_be_right.issuperset(made.left)
    left, notes = ([], made.left) if is_same_site else (made.left, [])
    missing = _still_missing(made.document.text, file, pages)
    left = left or [finding for finding in missing if finding.rule not in mending.linked]
    return Repair(made.document.text, made.mended, left, notes, problems, len(pages))


def _still_missing(text: str, file: str, pages: Sequence[Studied]) -> Iterator[Finding]:
    """A last check on the whole, which also covers actions and embedded data."""
    program = Program(model_from_yaml(text, file))
    had, has = Counter[str](), Counter[str]()
    for page, tree, _, digest in pages:
        had.update(digest.keys())
        has.update(digest.keys() & digest_of(program.run(page, tree.iri, tree.root)).keys())
    for predicate, count in had.items():
        if not has[predicate]:
            message = f"was on {count} of these pages and is now on none"
            yield Finding(file, 1, predicate, f"{message}; nothing that gave it could be mended")
