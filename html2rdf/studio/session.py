"""Running the text of the studio's editor on a page. All of this happens in a worker process."""

from dataclasses import asdict, replace

from html2rdf.authoring.editing import PipelineDocument, has_rules
from html2rdf.authoring.explain import Trace, outline_rows
from html2rdf.authoring.learning.names import OWN_NAMESPACE
from html2rdf.engine.items import Function, Kind
from html2rdf.engine.link import Tracer, plain_name_faults
from html2rdf.engine.model import Action, Model
from html2rdf.engine.observations import Observations
from html2rdf.engine.provenance import Provenance
from html2rdf.engine.vocabulary import vocabulary_of
from html2rdf.engine.waiting import dump_declared_keys
from html2rdf.errors import Fault, InvalidValue, PipelineError, UsageError
from html2rdf.language.loading import model_from_yaml
from html2rdf.options import Options
from html2rdf.page import Source
from html2rdf.report import Observation
from html2rdf.studio.dataset.export import ExportedPages, write_diagram, write_export
from html2rdf.studio.dataset.records import records_view
from html2rdf.studio.fields.changes import FieldChoice, FieldEditor
from html2rdf.studio.fields.listing import FieldTracer
from html2rdf.studio.fixes import Fixer, Message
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
            return {"faults": list(map(_fault_view, error.faults)), "isEmpty": not has_rules(text)}
        view, trace, fields = self._view(page, model.settings.parser), Trace(model), FieldTracer()
        run = view.run(model, _both(trace, fields))
        problem_rules = [problem.rule for problem in run.problems]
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
            "fields": fields.view(model, view, problem_rules),
            "accept": model.settings.accept,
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
        run = view.run(model, _both(problems, provenance))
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

    def offer_again(
        self,
        text: str,
        page: StampedPage,
        parser: str | None,
        others: list[Source],
        pick: Pick,
        field: FieldChoice,
    ) -> JsonObject:
        """Return the offer for a pick whose rule is to replace that of a field."""

        def offer_for(text: str, pick: Pick) -> JsonObject:
            return self.offer(text, page, parser, others, pick)

        try:
            return self._field_editor(text, field).picked_again(pick, offer_for)
        except InvalidValue as error:
            return offer_for(text, pick) | {"obstacle": f"`{field.name}` {error}."}
        except PipelineError:
            return offer_for(text, pick)

    def change_field(
        self, text: str, page: StampedPage, field: FieldChoice, change: str, value: str
    ) -> JsonObject:
        """Return the text in which a field is deleted, or has the name or the type `value`."""
        try:
            editor = self._field_editor(text, field)
            if change == "type":
                view = self._view(page, self._model(text).settings.parser)
                return {"text": editor.retyped(value, view)}
            return {"text": editor.renamed(value) if change == "name" else editor.deleted()}
        except InvalidValue as error:
            return {"obstacle": f"`{field.name}` {error}"}
        except PipelineError as error:
            return {"obstacle": f"The pipeline has an error: {error.faults[0].message}"}

    def fixes(self, text: str, page: StampedPage, message: Message) -> list[JsonObject]:
        """Return the edits that follow the advice of a message which says "did you mean"."""
        try:
            document = PipelineDocument(text, self._name)
        except InvalidValue:
            return []
        return list(Fixer(document, self._model, lambda text: self.run(text, page)).fixes(message))

    def records(self, text: str, page: StampedPage) -> JsonObject:
        """Return a page's rows in the table of records."""
        model = self._model(text)
        return records_view(model, self._view(page, model.settings.parser))

    def diagram(self, text: str, pages: ExportedPages, path: str) -> JsonObject:
        """Return the picture of the graph of all pages, which is written to `path` first."""
        return write_diagram(self._model(text), pages, self._options, path)

    def export(self, text: str, pages: ExportedPages, path: str) -> JsonObject:
        """Write all pages to a file. As in `run`, plain names get no example namespace."""
        if not has_rules(text):
            raise UsageError("the pipeline has no fields yet; click a value in the page to add one")
        model = model_from_yaml(text, self._name)
        if model.settings.browse and not self._options.browser:
            raise UsageError("the pipeline has `browse`; start the studio with --browser")
        return write_export(model, pages, self._options, path)

    def _field_editor(self, text: str, field: FieldChoice) -> FieldEditor:
        return FieldEditor(PipelineDocument(text, self._name), field, self._model)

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


def _both(outer: Tracer, inner: Tracer) -> Tracer:
    """Return an engine tracer that applies two tracers."""

    def tracer(action: Action, kind: Kind, function: Function) -> Function:
        return outer(action, kind, inner(action, kind, function))

    return tracer


def _fault_view(fault: Fault) -> JsonObject:
    if fault.position.is_included:
        return {"line": 0, "message": str(fault)}
    return {"line": fault.position.line, "message": fault.message}
