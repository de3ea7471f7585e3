"""Reading the input pages for `repair`, and choosing a sample that covers each kind of change."""

import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import IO, NamedTuple

from html2rdf.authoring.learning.areas import Area
from html2rdf.authoring.learning.example_values import ExampleValue
from html2rdf.authoring.learning.occurrences import absolute_link, occurrences_in_markup
from html2rdf.authoring.repair.known import KnownOutput, PageTriples, PredicateDigest, digest_of
from html2rdf.authoring.suggest.given_examples import Example, names_for_page
from html2rdf.dom import Tree
from html2rdf.dom.parsing import parse
from html2rdf.engine.context import Extraction
from html2rdf.engine.link import Program
from html2rdf.engine.model import Model
from html2rdf.errors import Html2RdfError, Problem, UsageError, did_you_mean, printable, quoted
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.runner.pages import attempt, page_iri
from html2rdf.sources import Inputs, Needs, open_inputs
from html2rdf.sources.locations import each_input, is_url
from html2rdf.terms import triples

PAGES_OF_A_KIND = 10
"""The number of sample pages that `repair` wants for each predicate and each outcome.

The outcomes are that the predicate is gone, has other values, or has the same values.
"""
MOST_PAGES = 60
"""The largest number of pages in the sample from which `repair` learns new rules."""
_NOT_ALL_CHECKED = (
    "stopped at its limit, so the repairs are not checked on all pages; raise --max-pages"
)


class StudiedPage(NamedTuple):
    """A page as it is today, with the triples that it gave in the last good run."""

    page: Page
    tree: Tree
    graph: str
    """The name of the page's graph in the last good output. For a new page, it is the IRI."""
    triples: PageTriples
    """The page's known triples. They are loaded only for the pages of the sample."""


class InputPages:
    """The input pages: a sample in memory, and the others in a temporary file, `spool`.

    The inputs are read only once, since they may be URLs or a stream.
    """

    def __init__(
        self, model: Model, options: Options, known: KnownOutput, spool: IO[bytes]
    ) -> None:
        self.studied: list[StudiedPage] = []
        """The sample of pages from which new rules are learnt."""
        self.problems: list[Problem] = []
        """A problem for each page that could not be read."""
        self.tree_by_name: dict[str, Tree] = {}
        """The parsed page for each page name that the user's examples use."""
        self._model, self._options, self._known, self._spool = model, options, known, spool
        self._spool_offsets: dict[tuple[str, str], int] = {}

    def read(self, inputs: Inputs, examples: Sequence[Example], folder: str) -> None:
        """Run the pipeline on every input, and choose the sample.

        The sample includes the pages of the user's `examples`, whose paths start from `folder`.
        """
        page_names = list(dict.fromkeys(example.page for example in examples if example.page))
        sought = [ExampleValue(example.value) for example in examples if not example.page]
        most_found = 0
        sample: list[StudiedPage] = []
        kinds, graphs = Counter[object](), set[str]()
        for page, run in self._extracted(inputs):
            changes = _changes(self._known.digests.get(page.graph, {}), run)
            # A page of links alone has no triples, but `follow` is repaired from it.
            if not changes and (examples or self._model.follows_links):
                changes = [frozenset(_digest(run))]
            is_wanted = (
                any(kinds[kind] < PAGES_OF_A_KIND for kind in changes)
                and len(sample) < MOST_PAGES
                and page.graph not in graphs
            )
            for name in names_for_page(page.page, page_names, folder):
                if self.tree_by_name.setdefault(name, page.tree) is not page.tree:
                    raise UsageError(
                        f"several pages are called {quoted(name)}; give the whole path"
                    )
                is_wanted = True
            if most_found < len(sought) and (found := count_found(sought, page)) > most_found:
                most_found, is_wanted = found, True
            if is_wanted:
                kinds.update(changes)
                graphs.add(page.graph)
                sample.append(page)
            else:
                self._spool_offsets[page.tree.iri, page.page.label] = self._spool.tell()
                pickle.dump((page.page, page.graph), self._spool)
        if not sample or not (examples or graphs & self._known.digests.keys()):
            iris = [page.tree.iri for page in sample] + [iri for iri, _ in self._spool_offsets]
            raise _none_known(self._known, iris, self.problems)
        _check_page_names(examples, self.tree_by_name, sample)
        self.study(sample)

    def study(self, pages: Sequence[StudiedPage]) -> None:
        """Add pages to the sample, and load their known triples."""
        known_triples = self._known.read_triples({page.graph for page in pages})
        for page in pages:
            self._spool_offsets.pop((page.tree.iri, page.page.label), None)
            self.studied.append(page._replace(triples=known_triples[page.graph]))

    def others(self) -> Iterator[StudiedPage]:
        """Yield the pages that are not in the sample, parsed again one at a time."""
        for offset in list(self._spool_offsets.values()):
            self._spool.seek(offset)
            page, graph = pickle.load(self._spool)
            yield StudiedPage(page, self._parsed(page), graph, PageTriples(()))

    def _parsed(self, page: Page) -> Tree:
        root = parse(page, self._model.settings.parser, self._model.settings.accept)
        return Tree(root, page_iri(page, self._options.base))

    def _extracted(self, inputs: Inputs) -> Iterator[tuple[StudiedPage, Extraction]]:
        """Yield each page that can be read, with what the pipeline extracts from it.

        If an input is a URL and the pipeline has `follow`, the whole site is crawled, since any
        page may still need an old rule. The `follow` rules may be broken, so the crawl also follows
        every link to a page of the last good output.
        """
        model, known = self._model, self._known
        program, inputs = Program(model), list(each_input(inputs))
        needs = Needs(
            model.follows_links and any(map(is_url, inputs)), accept=model.settings.accept
        )
        if self._options.browser:
            needs = needs._replace(browse=model.settings.browse)

        def extract(page: Page) -> tuple[StudiedPage, Extraction]:
            tree = self._parsed(page)
            run = program.run(page, tree.iri, tree.root)
            graph = known.graph_of(tree.iri, run.graph_iri) or tree.iri
            return StudiedPage(page, tree, graph, PageTriples(())), run

        with closing(open_inputs(inputs, self._options, needs)) as supply:
            for source in supply:
                if isinstance(outcome := attempt(source, self._options, extract), Problem):
                    self.problems.append(outcome)
                    continue
                page, run = outcome
                if needs.follows_links:
                    known_links = filter(known.graph_of, _links_in(page.tree))
                    supply.found(page.tree.iri, [*run.links, *known_links])
                yield outcome
            if supply.hit_page_cap:
                self.problems.append(Problem("the crawl", _NOT_ALL_CHECKED))


def count_found(values: Sequence[ExampleValue], page: StudiedPage) -> int:
    """Return how many of some values are in a page."""
    area = Area(page.tree.root, page.tree)
    return sum(bool(occurrences_in_markup(value, area)) for value in values)


def _check_page_names(
    examples: Sequence[Example], found: dict[str, Tree], sample: Sequence[StudiedPage]
) -> None:
    """Raise `UsageError` if an example names a page that is not among the inputs."""
    for example in examples:
        if example.page and example.page not in found:
            remedy = did_you_mean(example.page, [page.page.label for page in sample])
            raise UsageError(
                f"{example.origin} {quoted(example.page)} is none of the inputs{remedy}"
            )


def _links_in(tree: Tree) -> list[str]:
    """Return the distinct URLs that a page links to, without their fragments."""
    links = (
        absolute_link(e.attr("href") or "", tree) for e in tree.root.select("a[href], link[href]")
    )
    return list(dict.fromkeys(link.partition("#")[0] for link in links if link))


def _digest(run: Extraction) -> PredicateDigest:
    """Return a hash of the values of each predicate that a pipeline wrote for one page."""
    return digest_of(triples(run.graph.by_subject()))


def _changes(before: PredicateDigest, run: Extraction) -> list[object]:
    """Return how each predicate that a page had in the last good run has changed since.

    Each result is a tuple `(predicate, is_still_there, has_same_values)`.
    """
    now = _digest(run)
    return [
        (predicate, predicate in now, now.get(predicate) == before[predicate])
        for predicate in before
    ]


def _none_known(known: KnownOutput, unknown: list[str], problems: list[Problem]) -> Html2RdfError:
    """Return the error for inputs of which no page is in the last good output."""
    if not unknown:
        return Html2RdfError(
            "\n".join([*map(str, problems[:1]), "html2rdf: no page could be read"])
        )
    known_iri, input_iri = printable(next(iter(known.digests), "")), printable(unknown[0])
    return UsageError(
        f"the last good output knows none of these pages: it has such as <{known_iri}>, "
        f"and they are such as <{input_iri}>; give --base and --root as that run had them"
    )
