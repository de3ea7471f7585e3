"""Repairing a pipeline after its site has changed, with the last good output as the examples.

The last good output is the RDF that the pipeline wrote before the change. In this package, a
"known" page, resource or value is one that is in that output. A "record" is an element that a
rule's `each` or `rows` finds, such as one product in a list.
"""

import os
import tempfile
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from html2rdf.api import read_pipeline_file
from html2rdf.authoring.editing import PipelineDocument
from html2rdf.authoring.repair.examples import ExampleRepairer
from html2rdf.authoring.repair.known import KnownOutput, known_in_file, known_in_state
from html2rdf.authoring.repair.regressions import RegressionCheck, missing_predicates
from html2rdf.authoring.repair.repairer import Repairer
from html2rdf.authoring.repair.revision import RepairFinding, Revision
from html2rdf.authoring.repair.sampling import PAGES_OF_A_KIND, InputPages
from html2rdf.authoring.suggest.given_examples import (
    Example,
    example_locations,
    examples_from_file,
    examples_from_mapping,
)
from html2rdf.engine.model import Model
from html2rdf.errors import Problem, UsageError
from html2rdf.language.loading import model_from_yaml
from html2rdf.language.nodes import decode_pipeline
from html2rdf.options import Location, Options
from html2rdf.sources import Inputs

__all__ = ["Repair", "repair"]

_MOST_ATTEMPTS = 3


class Repair(NamedTuple):
    """The result of `repair`: the repaired pipeline's text, and a message for each broken rule."""

    text: str
    """The repaired pipeline's YAML. Only keys that find values, such as `select`, are changed."""
    mended: list[RepairFinding]
    """The rules that were repaired, each with a message that shows the old and the new keys."""
    left: list[RepairFinding]
    """The rules that no longer give their former values, and could not be repaired safely."""
    notes: list[RepairFinding]
    """The rules that still seem to work, but whose values on the site have changed."""
    problems: list[Problem]
    """A problem for each input page that could not be read."""
    pages: int
    """The number of pages from which new rules were learnt. The result is checked on all."""


def repair(
    pipeline: Location,
    inputs: Inputs = (),
    *,
    known: Location | None = None,
    examples: Mapping[str, object] | None = None,
    examples_file: Location | None = None,
    **options: Any,
) -> Repair:
    """Repair the rules of a YAML file that no longer give their former values. Writes no file.

    Pass the former values as either `known` or `state`. `known` is an N-Quads or TriG file with the
    output of the last good run, and `state` is the `--state` folder of that run. If those values
    are gone from the pages, give today's values as `examples` or `examples_file`, as for `suggest`.
    The inputs and the other options are as for `Pipeline.run`.
    """
    state = options.pop("state", None)
    if known is not None and state is not None:
        raise UsageError("give either --known FILE or --state FOLDER, and not both")
    if known is None and state is None and not examples and not examples_file:
        raise UsageError(
            "give --known FILE, the last good output, or --state FOLDER, or --example NAME=VALUE"
        )
    if not isinstance(pipeline, str | os.PathLike):
        raise UsageError("give the path of the pipeline's YAML file, since its text is repaired")
    checked_options, file = Options.checked(options), os.fspath(pipeline)
    content = read_pipeline_file(file)
    model = model_from_yaml(content, file)
    document = PipelineDocument(decode_pipeline(content).removeprefix("\ufeff"), file)

    given = examples_from_mapping(examples or {}, checks_names=False)
    if examples_file:
        path = os.fspath(examples_file)
        given += examples_from_file(path, checked_options.encoding, checks_names=False)
    folder = os.path.dirname(examples_file or "")
    if not (inputs or checked_options.urls or checked_options.sitemap):
        inputs = example_locations(given, folder)

    if known is not None:
        known_output = known_in_file(known)
    elif state is not None:
        known_output = known_in_state(state)
    else:
        known_output = KnownOutput(lambda: iter(()))
    with tempfile.TemporaryFile() as spool:
        pages = InputPages(model, checked_options, known_output, spool)
        pages.read(inputs, given, folder)
        repairer = _repair_and_check(document, model, pages, known_output, given)
    return _outcome(repairer, pages, known_output, has_examples=bool(given))


def _repair_and_check(
    document: PipelineDocument,
    model: Model,
    pages: InputPages,
    known: KnownOutput,
    examples: Sequence[Example],
) -> Repairer:
    """Repair a pipeline on a sample of the pages, and check the result on all of them.

    Pages on which the result does harm join the sample, and the repair starts again. So do a few
    pages on which the result gives more or fewer values than the known ones.
    """
    for attempt in range(1, _MOST_ATTEMPTS + 1):
        check = RegressionCheck(model, known, pages.studied)
        revision = Revision(document, document.file, check)
        if examples:
            trees = [page.tree for page in pages.studied]
            ExampleRepairer(revision, model.settings, trees).repair(examples, pages.tree_by_name)
        repairer = Repairer(revision, model.settings, pages.studied)
        repairer.repair(known)
        if not revision.repaired:
            break
        repaired = model_from_yaml(revision.document.text, document.file)
        harms = list(islice(check.regressions(repaired, pages.others()), PAGES_OF_A_KIND))
        if attempt == _MOST_ATTEMPTS:
            if harms:
                revision.undo_all(f"with the repairs, {harms[0]}")
        elif harms:
            pages.study([harm.page for harm in harms])
        elif mismatches := check.mismatches(repaired, pages.others()):
            pages.study(mismatches)
        else:
            break
    return repairer


def _outcome(
    repairer: Repairer, pages: InputPages, known: KnownOutput, *, has_examples: bool
) -> Repair:
    """Return the result of a repair, with each unrepaired rule as either a fault or a note."""
    revision = repairer.revision
    text, file = revision.document.text, revision.file
    # Once anything shows that the markup changed, different values are not taken on trust, unless
    # the user has said, by giving examples, that the known values are gone.
    is_same_markup = not revision.repaired and revision.may_be_right.issuperset(revision.left)
    trusted = revision.may_be_right if is_same_markup or has_examples else set()
    notes = [finding for finding in revision.left if finding in trusted]
    left = [finding for finding in revision.left if finding not in trusted]
    if not left:
        missing = missing_predicates(model_from_yaml(text, file), known, pages.studied)
        for predicate, count in missing.items():
            if predicate not in repairer.lookup_predicates:
                message = f"was on {count} of these pages and is now on none"
                message += "; nothing that gave it could be repaired"
                left.append(RepairFinding(file, 1, predicate, message))
    return Repair(text, revision.repaired, left, notes, pages.problems, len(pages.studied))
