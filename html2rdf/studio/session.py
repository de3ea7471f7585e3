"""Running the text of the studio's editor on a page. All of this happens in a worker process."""

from dataclasses import asdict, replace

from html2rdf.authoring.explain import Trace, outline_rows
from html2rdf.authoring.learning.names import OWN_NAMESPACE
from html2rdf.engine.items import Function, Kind
from html2rdf.engine.link import plain_name_faults
from html2rdf.engine.model import Action, Model
from html2rdf.engine.observations import Observations
from html2rdf.engine.provenance import Provenance
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.engine.waiting import dump_declared_keys
from html2rdf.errors import Fault, PipelineError
from html2rdf.language.loading import model_from_yaml
from html2rdf.options import Options
from html2rdf.page import Source
from html2rdf.report import Observation
from html2rdf.studio.inputs import StampedPage
from html2rdf.studio.page_view import JsonObject, PageView
from html2rdf.studio.picking import Pick, Picker
from html2rdf.studio.problems import ProblemTracer, problems_view, verdict_view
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


class StudioSession:
    """Runs pipeline texts on pages for the studio, and returns the results as JSON data.

    The session keeps the tree of the last page, so that an edit costs no parsing.
    """

    def __init__(self, name: str, options: Options) -> None:
        self._name, self._options = name, options
        self._last_view: PageView | None = None
        self._last_view_key: tuple[str, str | None] | None = None
        self._picker: Picker | None = None

    def run(self, text: str, page: StampedPage) -> JsonObject:
        """Run a pipeline on a page, and return its triples, problems and steps, or its faults."""
        try:
            model = self._model(text)
        except PipelineError as error:
            return {"faults": list(map(_fault_view, error.faults))}
        view, trace = self._view(page, model.settings.parser), Trace(model)
        run = view.run(model, trace)
        # The problems are taken first, since explaining a rule that found nothing may add more.
        problems = problems_view(run, model)
        trace.end_page(view.clues)
        lacks_keys = model.links_pages and page.keys_elsewhere and not any(page.keys_elsewhere)
        notes = [*run.warnings, _NO_KEYS_YET] if lacks_keys else run.warnings
        warnings = [{"line": 0, "message": note} for note in notes]
        return {
            "faults": [],
            "refusal": self._refusal(model),
            "parser": view.parser,
            "problems": problems,
            "warnings": [*map(_fault_view, model.warnings), *warnings],
            "steps": [asdict(row) for row in outline_rows(trace)],
            "rules": columns_view(model),
            "namedFiles": list(model.settings.files),
            **result_view(run, vocabulary_of(model)),
        }

    def glance(self, text: str, page: StampedPage) -> JsonObject:
        """Run a pipeline on a page, and return only the triples.

        This is several times as fast as `run`, because the engine is not traced.
        """
        model = self._model(text)
        return result_view(self._view(page, model.settings.parser).run(model), vocabulary_of(model))

    def origins(self, text: str, page: StampedPage) -> JsonObject:
        """Return the elements and the rule that each triple and each problem came from.

        This takes a run of its own, since after most edits nobody asks for the origins.
        """
        model, provenance, problems = self._model(text), Provenance(), ProblemTracer()
        view = self._view(page, model.settings.parser)

        def both_tracers(action: Action, kind: Kind, function: Function) -> Function:
            return problems(action, kind, provenance(action, kind, function))

        run = view.run(model, both_tracers)
        return {
            "triples": origins_view(run, provenance, view),
            "problems": problems.origins(run, model, view),
        }

    def tally(
        self, text: str, page: StampedPage
    ) -> tuple[list[JsonObject], bytes, list[Observation]]:
        """Run a pipeline on a page, and return the page's row in the table of pages by rules.

        The result is the row's cells, the page's `known_as` keys, and the counts (such as of units)
        that can only be judged over all pages.
        """
        model = self._model(text)
        trace = Trace(model)
        run = self._view(page, model.settings.parser).run(model, trace)
        observations = [Observation(*row, run.page.label) for row in run.state(Observations).rows()]
        return tally_view(trace), dump_declared_keys(run), observations

    def verdict(self, text: str, observations: list[Observation]) -> list[JsonObject]:
        """Return the problems that only all pages together show, such as mixed units."""
        return verdict_view(observations, self._model(text))

    def offer(
        self, text: str, page: StampedPage, parser: str | None, others: list[Source], pick: Pick
    ) -> JsonObject:
        """Return the rule that the studio proposes for the elements that the user picked.

        `others` are more pages of the same site, with which the learner compares the page.
        """
        view = self._view(page, parser)
        self._picker = self._picker or Picker(view, others, self._model, self._name)
        return self._picker.offer(text, pick)

    def _refusal(self, model: Model) -> str:
        """Return why `run` would refuse a pipeline that the studio can show, or else ""."""
        if any(warning.message == _PLAIN_NAMES for warning in model.warnings):
            return "no RDF until the names have a prefix"
        if model.settings.browse and not self._options.browser:
            return "runs only with --browser"
        return ""

    def _model(self, text: str) -> Model:
        """Load a pipeline's text. Plain names get an example namespace, so that they give RDF."""
        model = model_from_yaml(text, self._name)
        if faults := plain_name_faults(model):
            warnings = (*model.warnings, Fault(faults[0].position, _PLAIN_NAMES))
            settings = replace(model.settings, vocab=OWN_NAMESPACE)
            return replace(model, settings=settings, warnings=warnings)
        return model

    def _view(self, page: StampedPage, parser: str | None) -> PageView:
        """Return a parsed page. The last one is reused if page and parser are unchanged."""
        key = page.stamp, parser
        if self._last_view is None or self._last_view_key != key:
            self._last_view = PageView(page.source, self._options, parser)
            self._last_view_key, self._picker = key, None
        self._last_view.keys_elsewhere = page.keys_elsewhere
        return self._last_view


def _fault_view(fault: Fault) -> JsonObject:
    if fault.position.is_included:
        return {"line": 0, "message": str(fault)}
    return {"line": fault.position.line, "message": fault.message}
