"""Running the editor's text on a page. It all happens in a worker."""

from dataclasses import asdict, replace
from typing import Any

from html2rdf.authoring.explain import Trace, outline
from html2rdf.authoring.learning.names import OWN_NAMESPACE
from html2rdf.engine.link import plain_name_faults
from html2rdf.engine.model import Model
from html2rdf.engine.observations import Observations
from html2rdf.engine.provenance import Provenance
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.engine.waiting import keys_of
from html2rdf.errors import Fault, PipelineError
from html2rdf.language.loading import model_from_yaml
from html2rdf.options import Options
from html2rdf.page import Source
from html2rdf.report import Observation
from html2rdf.studio.inputs import Stamped
from html2rdf.studio.page_view import PageView
from html2rdf.studio.picking import Pick, Picker
from html2rdf.studio.problems import ProblemPlaces, problems_view, verdict_view
from html2rdf.studio.result_view import origins_view, result_view
from html2rdf.studio.tally import columns_view, tally_view

_PLAIN_NAMES = (
    "Plain names give records, not RDF; here they stand in an example namespace. "
    "For RDF, add a prefix or set `vocab:`."
)
_NO_KEYS_YET = (
    "So far only this page's `known_as` keys are known. "
    "The other pages are read in the background, and may answer what a `lookup` lacks."
)

Json = dict[str, Any]


class Session:
    """It keeps the tree of the last page, so that an edit costs no parsing."""

    def __init__(self, name: str, options: Options) -> None:
        self._name, self._options = name, options
        self._shown: tuple[Any, PageView] | None = None
        self._picker: Picker | None = None

    def run(self, text: str, page: Stamped) -> Json:
        try:
            model = self._model(text)
        except PipelineError as error:
            return {"faults": list(map(_fault_view, error.faults))}
        view, trace = self._view(page, model.settings.parser), Trace(model)
        run = view.run(model, trace)
        # Studying a miss may report further problems, which are not the run's.
        problems = problems_view(run, model)
        trace.end_page(view.clues)
        lacks_keys = model.links_pages and page.keys_elsewhere and not any(page.keys_elsewhere)
        notes = run.warnings + [_NO_KEYS_YET] * bool(lacks_keys)
        warnings = [{"line": 0, "message": text} for text in notes]
        return {
            "faults": [],
            "parser": view.parser,
            "problems": problems,
            "warnings": [*map(_fault_view, model.warnings), *warnings],
            "steps": [asdict(row) for row in outline(trace)],
            "rules": columns_view(model),
            "lookupFiles": [each.path for each in model.settings.lookups.values() if each.path],
            **result_view(run, vocabulary_of(model)),
        }

    def glance(self, text: str, page: Stamped) -> Json:
        """The triples alone. With no tracer, the engine is several times as fast."""
        model = self._model(text)
        return result_view(self._view(page, model.settings.parser).run(model), vocabulary_of(model))

    def origins(self, text: str, page: Stamped) -> Json:
        """A run of its own, since most edits are followed by another and not by this question."""
        model, provenance, places = self._model(text), Provenance(), ProblemPlaces()
        view = self._view(page, model.settings.parser)
        run = view.run(model, lambda a, kind, f: places(a, kind, provenance(a, kind, f)))
        return {
            "triples": origins_view(run, provenance, view),
            "problems": places.origins(run, model, view),
        }

    def tally(self, text: str, page: Stamped) -> tuple[list[Json], bytes, list[Observation]]:
        """The page's row of the table, the keys that it declares, and what its rules met."""
        model = self._model(text)
        trace = Trace(model)
        run = self._view(page, model.settings.parser).run(model, trace)
        observations = [Observation(*row, run.page.label) for row in run.state(Observations).rows()]
        return tally_view(trace), keys_of(run), observations

    def verdict(self, text: str, observations: list[Observation]) -> list[Json]:
        return verdict_view(observations, self._model(text))

    def offer(
        self, text: str, page: Stamped, parser: str | None, others: list[Source], pick: Pick
    ) -> Json:
        view = self._view(page, parser)
        self._picker = self._picker or Picker(view, others, self._model)
        return self._picker.offer(text, pick)

    def _model(self, text: str) -> Model:
        model = model_from_yaml(text, self._name)
        if plain := plain_name_faults(model):
            warnings = (*model.warnings, Fault(plain[0].position, _PLAIN_NAMES))
            settings = replace(model.settings, vocab=OWN_NAMESPACE)
            return replace(model, settings=settings, warnings=warnings)
        return model

    def _view(self, page: Stamped, parser: str | None) -> PageView:
        key = page.stamp, parser
        if not self._shown or self._shown[0] != key:
            self._shown, self._picker = (key, PageView(page.source, self._options, parser)), None
        self._shown[1].keys_elsewhere = page.keys_elsewhere
        return self._shown[1]


def _fault_view(fault: Fault) -> Json:
    return {"line": fault.position.line, "message": fault.message}
