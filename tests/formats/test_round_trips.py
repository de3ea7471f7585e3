import pytest
from formats.documents import EX, WRITERS, assert_reads_back, page_of, write
from hypothesis import given, settings
from hypothesis import strategies as st

from html2rdf.terms import RDF, RDF_TYPE, XSD, literal, triples

pytestmark = [
    pytest.mark.filterwarnings("ignore:::rdflib"),
    pytest.mark.parametrize(("name", "through_rdflib"), WRITERS),
]

NAMESPACES = [EX, RDF, XSD, "http://example.org/", "http://example.org/GO_", "geo:", "urn:x:"]
NAMESPACES += ["http://example.org/?a=1&b=", "ex:", "https://example.org/é/"]
NAMES = ["a", "b", "name", "é", "名", "1", "1a", "a.", "a.b", "-a", "a%20b", "(a)", "a/b", "_", ""]
PREFIXES = ["ex", "geo", "urn", "http", "rdf", "xsd", "a", "true", "base", "graph", "ns1", "é"]
PREFIXES += ["", "_", "_a", "xml", "xmlns", "a.b", "a-b", "1a"]
FORMS = {
    "integer": ["007", "+5", "-0", "42", "many"],
    "decimal": ["2.50", "5", ".5", "0.00000001", "NaN"],
    "double": ["1.2345678901234567E0", "1e3", "INF", "inf", "NaN", "2"],
    "boolean": ["true", "1", "yes"],
    "dateTime": ["2020-01-02T03:04:05.000Z", "2020-01-02T03:04:05"],
}
PIECES = [*"\"\\\n\r\t <>&'@a\x00\x0b\x1b\x1f\x7f\x85\x9b\xa0\u2028\ufeff\uffff😀\ud800"]
PIECES += ["]]>", "^^", '"""', "\\n", "\\u0041", "&amp;", " .", "\r\n"]

iris = st.builds("{}{}".format, st.sampled_from(NAMESPACES), st.sampled_from(NAMES))
keywords = st.sampled_from([RDF + name for name in ("type", "first", "rest", "nil", "li", "_1")])
named = (iris | keywords).map("<{}>".format)
nodes = named | st.sampled_from(["_:a", "_:b", "_:0", "_:b0"])
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join) | st.text(max_size=5)
literals = st.one_of(
    st.builds(literal, texts),
    st.builds(literal, texts, iris),
    st.builds(literal, texts, st.none(), st.sampled_from(["en", "de-at"])),
    st.sampled_from([literal(text, XSD + kind) for kind in FORMS for text in FORMS[kind]]),
)
predicates = named | st.sampled_from([f"<{EX}p>", RDF_TYPE])
graphs = st.lists(st.tuples(nodes, predicates, nodes | literals), max_size=8)
prefix_maps = st.dictionaries(st.sampled_from(PREFIXES), st.sampled_from(NAMESPACES), max_size=4)


def count(page):
    return len(list(triples(page.graph.by_subject())))


@settings(max_examples=40)
@given(st.lists(graphs, max_size=3), prefix_maps)
def test_each_triple_is_read_back_or_reported(name, through_rdflib, contents, prefixes):
    pages = [
        page_of(
            # No two pages share a blank node.
            ([f"{term}p{number}" if term[0] == "_" else term for term in row] for row in content),
            f"http://example.org/{number}?a&b",
        )
        for number, content in enumerate(contents)
    ]
    counts = list(map(count, pages))
    document = write(name, pages, prefixes, through_rdflib)
    assert [count(page) + len(page.problems) for page in pages] == counts
    assert_reads_back(name, document, pages)


def test_lexical_forms_survive(name, through_rdflib):
    values = [literal(text, XSD + kind) for kind in FORMS for text in FORMS[kind]]
    values += map(literal, ["", "a\rb", "<b>\r\n</b>", " a ", 'a\n\\"', "\x85\u2028", " ", "\n"])
    values += [literal("<b>a</b><br />", RDF + "XMLLiteral"), literal("[1.0]", RDF + "JSON")]
    page = page_of((f"<{EX}s>", f"<{EX}p>", value) for value in values)
    assert_reads_back(name, write(name, [page], through_rdflib=through_rdflib), [page])
    assert page.problems == []


def test_lists_and_cycles_of_blank_nodes_survive(name, through_rdflib):
    first, rest, link = f"<{RDF}first>", f"<{RDF}rest>", f"<{EX}p>"
    page = page_of(
        [
            *[("_:a", link, "_:b"), ("_:b", link, "_:a"), ("_:self", link, "_:self")],
            *[(f"<{EX}s>", link, "_:head"), (f"<{EX}t>", link, "_:tail")],
            *[("_:head", first, '"1"'), ("_:head", rest, "_:tail")],
            *[("_:tail", first, '""'), ("_:tail", rest, f"<{RDF}nil>")],
            *[(f"<{EX}u>", link, "_:ring"), ("_:ring", first, '"2"'), ("_:ring", rest, "_:ring")],
            (f"<{EX}s>", RDF_TYPE, '"a text"'),
            (f"<{EX}t>", RDF_TYPE, f"<{EX}1>"),
        ]
    )
    assert_reads_back(name, write(name, [page], through_rdflib=through_rdflib), [page])
    assert page.problems == []


def test_a_long_chain_of_blank_nodes_survives(name, through_rdflib):
    rows = [(f"_:n{n}", f"<{EX}p>", f"_:n{n + 1}") for n in range(600)]
    page = page_of(rows + [(f"_:n{n}", f"<{EX}n>", f'"{n}"') for n in range(600)])
    assert_reads_back(name, write(name, [page], through_rdflib=through_rdflib), [page])


def test_an_iri_whose_scheme_is_a_prefix_survives(name, through_rdflib):
    place, plain = "<geo:48.2,16.3>", f"<{EX}s>"
    page = page_of([(plain, f"<{EX}at>", place), (place, "<geo:p>", '"1"^^<geo:t>')])
    document = write(name, [page], {"ex": EX, "geo": "http://example.org/geo#"}, through_rdflib)
    assert_reads_back(name, document, [page])
    assert page.problems == []


def test_a_run_with_no_triples_is_a_valid_document(name, through_rdflib):
    assert_reads_back(name, write(name, [page_of([])], through_rdflib=through_rdflib), [])
