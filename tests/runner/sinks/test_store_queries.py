"""The queries in docs/stores.md give the answers that the page states, on real stores."""

import re
from pathlib import Path

import httpx
import pytest

import html2rdf

GUIDE = (Path(__file__).parents[3] / "docs/stores.md").read_text("utf-8")
BLOCKS = dict(re.findall(r"^```\w+ file=(\S+)\n(.*?)^```$", GUIDE, re.M | re.S))


def answer(endpoint, query):
    accept = {"Accept": "application/sparql-results+json"}
    response = httpx.post(endpoint, data={"query": query}, headers=accept)
    [row] = response.json()["results"]["bindings"]
    return int(row["products"]["value"]), float(row["total"]["value"])


@pytest.mark.parametrize(("kind", "service"), [("store", "query"), ("virtuoso", "sparql")])
def test_a_shared_resource_counts_once(request, tmp_path, kind, service):
    store = request.getfixturevalue(kind)
    endpoint = f"{store.rpartition('/')[0]}/{service}"
    (tmp_path / "offers").mkdir()
    for name, text in BLOCKS.items():
        (tmp_path / name).write_text(text)
    html2rdf.load(tmp_path / "offers.yaml").run(tmp_path / "offers", store=store)
    query = BLOCKS["across-pages.rq"]
    assert answer(endpoint, query) == (2, 6.5)
    assert answer(endpoint, query.replace("DISTINCT", "")) == (3, 9)
    if kind == "store":
        assert answer(endpoint, query.replace("GRAPH ?page", "")) == (0, 0)

    [line] = re.findall(r"```yaml\n(graph: .*\n)```", GUIDE)
    (tmp_path / "offers.yaml").write_text(line + BLOCKS["offers.yaml"])
    html2rdf.load(tmp_path / "offers.yaml").run(tmp_path / "offers", store=store)
    assert answer(endpoint, BLOCKS["one-graph.rq"]) == (2, 6.5)
