"""Repairing a pipeline after its site has changed, with the last good output as the examples.

The last good output is the RDF that the pipeline wrote before the change. In this package, a
"known" page, resource or value is one that is in that output. A "record" is an element that a
rule's `each` or `rows` finds, such as one product in a list.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from html2rdf.api import read_pipeline_file
from html2rdf.authoring.repair.known import known_in_file, known_in_state
from html2rdf.authoring.repair.repairer import Repairer
from html2rdf.authoring.repair.revision import Finding
from html2rdf.authoring.repair.sampling import StudiedPage, predicate_digest, studied_pages
from html2rdf.engine.link import Program
from html2rdf.errors import Problem, UsageError
from html2rdf.language.loading import model_from_yaml
from html2rdf.language.nodes import decode_pipeline
from html2rdf.options import Location, Options
from html2rdf.sources import Inputs

__all__ = ["Repair", "repair"]


class Repair(NamedTuple):
    """The result of `repair`: the repaired pipeline's text, and a message for each broken rule."""

    text: str
    """The repaired pipeline's YAML. Only keys that find values, such as `select`, are changed."""
    mended: list[Finding]
    """The rules that were repaired, each with a message that shows the old and the new keys."""
    left: list[Finding]
    """The rules that no longer give their former values, and could not be repaired safely."""
    notes: list[Finding]
    """The rules that still seem to work, but whose values on the site have changed."""
    problems: list[Problem]
    """A problem for each input page that could not be read."""
    pages: int
    """The number of pages on which the rules were checked."""


def repair(
    pipeline: Location,
    inputs: Inputs,
    *,
    known: Location | None = None,
    **options: Any,
) -> Repair:
    """Repair the rules of a YAML file that no longer give their former values. Writes no file.

    Pass the former values as either `known` or `state`. `known` is an N-Quads or TriG file with the
    output of the last good run, and `state` is the `--state` folder of that run. The inputs and the
    other options are as for `Pipeline.run`.
    """
    state = options.pop("state", None)
    if (known is None) == (state is None):
        raise UsageError("give either --known FILE, the last good output, or --state FOLDER")
    if not isinstance(pipeline, str | os.PathLike):
        raise UsageError("give the path of the pipeline's YAML file, since its text is mended")
    checked_options, file = Options.checked(options), os.fspath(pipeline)
    content = read_pipeline_file(file)
    model = model_from_yaml(content, file)
    known_output = known_in_file(known) if known is not None else known_in_state(state or "")
    problems: list[Problem] = []
    pages = studied_pages(model, inputs, checked_options, known_output, problems)
    repairer = Repairer(decode_pipeline(content).removeprefix("\ufeff"), file, model, pages)
    repairer.repair(known_output)

    revision = repairer.revision
    text = revision.document.text
    # Once anything shows that the markup changed, different values are not taken on trust.
    is_same_markup = not revision.repaired and revision.may_be_right.issuperset(revision.left)
    left, notes = ([], revision.left) if is_same_markup else (revision.left, [])
    if not left:
        missing = _missing_predicates(text, file, pages)
        left = [finding for finding in missing if finding.rule not in repairer.lookup_predicates]
    return Repair(text, revision.repaired, left, notes, problems, len(pages))


def _missing_predicates(text: str, file: str, pages: Sequence[StudiedPage]) -> Iterator[Finding]:
    """Yield a message for each predicate that these pages used to have, and that none still has.

    This last check runs the whole repaired pipeline. So it also covers explicit actions, and data
    that is embedded in the page, such as JSON-LD.
    """
    program = Program(model_from_yaml(text, file))
    pages_before, pages_now = Counter[str](), Counter[str]()
    for page, tree, _, digest in pages:
        new_digest = predicate_digest(program.run(page, tree.iri, tree.root))
        pages_before.update(digest.keys())
        pages_now.update(digest.keys() & new_digest.keys())
    for predicate, count in pages_before.items():
        if not pages_now[predicate]:
            message = f"was on {count} of these pages and is now on none"
            yield Finding(file, 1, predicate, f"{message}; nothing that gave it could be mended")
