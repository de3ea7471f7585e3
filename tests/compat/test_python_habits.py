import pickle
from concurrent.futures import ThreadPoolExecutor

import lxml.html
import parsel
import pytest

import html2rdf
from html2rdf import Page

pytestmark = pytest.mark.filterwarnings("ignore:.*matched nothing")

MARKUP = "<html><body><h1>Piers</h1><ul><li>North</li><li>South</li></ul></body></html>"
PIPELINE = html2rdf.load(
    {"vocab": "schema:", "properties": {"name": "li", "size": {"select": "b", "as": "decimal"}}}
)


@pytest.mark.parametrize(
    "tree",
    [
        lxml.html.fromstring(MARKUP),
        lxml.html.fromstring(MARKUP).getroottree(),
        parsel.Selector(MARKUP),
        parsel.Selector(MARKUP).css("ul")[0],
    ],
)
def test_a_page_takes_another_librarys_tree(tree):
    assert PIPELINE.records(Page(tree)) == [{"name": ["North", "South"], "size": []}]
    assert html2rdf.query_all(tree, "li", "@text") == ["North", "South"]


def test_a_pipeline_and_its_records_pickle_after_use():
    page = Page(f"{MARKUP}<b>2.50</b>")
    records = pickle.loads(pickle.dumps(PIPELINE.records(page)))
    assert pickle.loads(pickle.dumps(PIPELINE)).records(page) == records
    assert records[0]["size"][0].text == "2.50"


def test_threads_share_a_pipeline():
    def names(number):
        page = Page(f"<li>{number}</li><b>1</b>" * 200)
        return PIPELINE.records(page)[0]["name"], len(PIPELINE.graph(page))

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(names, range(64))) == [([str(n)] * 200, 2) for n in range(64)]
