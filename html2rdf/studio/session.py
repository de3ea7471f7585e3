"""What the studio does: run the text in the editor on a page, and propose rules for clicks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from html2rdf.authoring.explain import Trace, outline
from html2rdf.authoring.suggest.names import OWN_NAMESPACE
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program, plain_name_faults
from html2rdf.engine.model import Model
from html2rdf.engine.provenance import Provenance
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.errors import PageError, PipelineError
from html2rdf.language.loading import model_from_yaml
from html2rdf.options import Options
from html2rdf.page import Source
from html2rdf.runner.pages import load_page, page_iri
from html2rdf.studio.offers import Resources, offers_for
from html2rdf.studio.page_view import PageView
from html2rdf.studio.result_view import origins_view, result_view

_PLAIN_NAMES = (
    "Plain names give records, not RDF; here they stand in an example namespace. "
    "For RDF, add a prefix or set `vocab:`."
)

Json = dict[str, Any]


class Session:
    """It keeps the tree of the page on show, so that an edit costs no parsing. One thread."""

    def __init__(self, name: str, sources: Sequence[Source], options: Options) -> None:
        self.name, self.sources, self.options = name, sources, options
        self._shown: tuple[int, PageView] | None = None

    def drawing(self, page: int, parser: str | None) -> Json:
        return self._view(page, parser).drawing()

    def run(self, text: str, page: int) -> Json:
        try:
            model, warnings = self._model(text)
        except PipelineError as error:
            faults = [{"line": f.position.line, "message": f.message} for f in error.faults]
            return {"faults": faults}
        view, trace = self._view(page, model.settings.parser), Trace(model)
        run = _run(Program(model, tracer=trace), view)
        # Studying a miss may report further problems, which are not the run's.
        problems = len(run.problems)
        trace.end_page(view.clues)
        return {
            "faults": [],
            "parser": view.parser,
            "problems": problems,
            "warnings": warnings + [{"line": 0, "message": text} for text in run.warnings],
            "steps": [asdict(row) for row in outline(trace)],
            **result_view(run, vocabulary_of(model)),
        }

    def origins(self, text: str, page: int) -> Json:
        """A run of its own, since most edits are followed by another and not by this question."""
        model, provenance = self._model(text)[0], Provenance()
        view = self._view(page, model.settings.parser)
        run = _run(Program(model, tracer=provenance), view)
        return {"origins": origins_view(run, provenance, view)}

    def propose(self, text: str, page: int, parser: str | None, element: int) -> Json:
        view, resources = self._view(page, parser), Resources()
        # A pipeline with faults makes no resources, so the rules are then for the page.
        with suppress(PipelineError):
            _run(Program(self._model(text)[0], tracer=resources), view)
        return offers_for(view.elements[element], resources, text, view)

    def _model(self, text: str) -> tuple[Model, list[Json]]:
        model = model_from_yaml(text, self.name)
        warnings = [{"line": w.position.line, "message": w.message} for w in model.warnings]
        if plain := plain_name_faults(model):
            warnings.append({"line": plain[0].position.line, "message": _PLAIN_NAMES})
            model = replace(model, settings=replace(model.settings, vocab=OWN_NAMESPACE))
        return model, warnings

    def _view(self, number: int, parser: str | None) -> PageView:
        if not self._shown or (self._shown[0], self._shown[1].parser) != (number, parser):
            page, options = load_page(self.sources[number], self.options), self.options
            iri = page_iri(page, options.base)
            self._shown = number, PageView(page, iri, parser, is_rendered=options.browser)
        return self._shown[1]


def _run(program: Program, view: PageView) -> Extraction:
    try:
        return program.run(view.page, view.iri, view.root)
    except RecursionError:
        raise PageError("gives a result that is nested too deeply") from None
