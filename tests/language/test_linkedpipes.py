import json

import pytest
import yaml
from rdflib import Dataset

import html2rdf
from html2rdf import Page, PipelineError, UsageError
from html2rdf.language.linkedpipes import export_to_yaml

pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning:rdflib", "ignore:.*matched nothing"
)

EX, DEFAULTS = "http://example.org/ns#", "http://unifiedviews.eu/ontology/e-htmlCss/"
PLUGIN = "<http://etl.linkedpipes.com/resources/components/t-htmlCssUv/0.0.0>"
PREFIXES = """
@prefix h: <http://plugins.linkedpipes.com/ontology/t-htmlCssUv#> .
@prefix c: <http://plugins.linkedpipes.com/resource/configuration/> .
@prefix lp: <http://linkedpipes.com/ontology/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://etl.example/> .
"""
PAGE = Page(
    "<title>Piers</title><a href=/n><b>North</b></a>", "http://example.org/p", name="p.html"
)
TITLE = [
    ("webPage", "QUERY", "title", "found"),
    ("found", "TEXT", "", "text"),
    ("text", "OUTPUT", EX + "title", ""),
]


def configuration(actions=TITLE, more=""):
    described = [
        "h:action [ h:name {}; h:type {}; h:data {}; h:output {} ];".format(
            *map(json.dumps, action)
        )
        for action in actions
    ]
    return f":configuration a h:Configuration; {' '.join(described)} {more} ."


def component(name, body, template=PLUGIN, kind="Component"):
    return f"""
    :pipeline {{ :{name} a lp:{kind}; skos:prefLabel "{name}"; lp:template {template};
        lp:configurationGraph :{name}-graph }}
    :{name}-graph {{ {body} }}"""


def imported(text, choice=None):
    return export_to_yaml((PREFIXES + text).encode(), "export.trig", choice)


@pytest.fixture
def statements_of(tmp_path):
    """A function that runs an export on the page, and returns the predicates and objects."""

    def run(text):
        (tmp_path / "export.trig").write_text(PREFIXES + text)
        graph = html2rdf.load(tmp_path / "export.trig").graph(PAGE)
        local = [(str(p).rpartition("/")[2].rpartition("#")[2], str(o)) for _, p, o in graph]
        return {p: o for p, o in sorted(local) if o != DEFAULTS + "Page"}

    return run


@pytest.mark.parametrize("name", ["nmae", "Product"])
def test_an_export_with_a_doubtful_term_still_runs(statements_of, name):
    actions = [*TITLE[:2], ("text", "OUTPUT", f"https://schema.org/{name}", "")]
    assert statements_of(configuration(actions))[name] == "Piers"


def test_every_type_of_action_and_the_defaults(statements_of):
    actions = [
        *TITLE,
        ("webPage", "QUERY", "a", "links"),
        ("links", "UNLIST", "", "link"),
        ("link", "SUBJECT", "", "resource"),
        ("resource", "SUBJECT_CLASS", EX + "Pier", "pier"),
        ("pier", "ATTRIBUTE", "href", "href"),
        ("href", "OUTPUT", EX + "href", ""),
        ("pier", "HTML", "outer", "markup"),
        ("markup", "OUTPUT", EX + "markup", ""),
        ("pier", "QUERY", "q", "nothing"),
        ("nothing", "TEXT", "", "empty"),
        ("empty", "OUTPUT", EX + "empty", ""),
    ]
    assert statements_of(configuration(actions, "h:includeSourceInformation true")) == {
        "title": "Piers",
        "source": "p.html",
        "hasObject": "http://example.org/p#h2r-3d3450-1",
        "type": EX + "Pier",
        "href": "/n",
        "markup": "<b>North</b>",
        "empty": "",
    }


def test_the_yaml_is_in_flow_order_whatever_the_exports_order():
    assert imported(configuration(TITLE[::-1])) == (
        "# Imported from export.trig.\n"
        f"prefixes:\n  htmlCss: {DEFAULTS}\n  ns: {EX}\n"
        "default_predicate: htmlCss:hasObject\nkeep_empty: true\n"
        "root_class: htmlCss:Page\nsource_info: false\nactions:\n"
        "  - {name: webPage, type: Query, data: title, output: found}\n"
        "  - {name: found, type: Text, output: text}\n"
        "  - {name: text, type: Output, data: 'ns:title'}\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_ld_gives_the_same_as_trig(encoding):
    text = component("one", configuration())
    as_json = Dataset().parse(data=PREFIXES + text, format="trig").serialize(format="json-ld")
    assert export_to_yaml(as_json.encode(encoding), "export.trig", None) == imported(text)


@pytest.mark.parametrize(
    ("grandparent", "parent", "child", "winner"),
    [
        ("None", "None", "None", "Child"),
        ("None", "Force", "None", "Parent"),
        ("Force", "Force", "Force", "Grandparent"),
        ("None", "None", "Inherit", "Parent"),
        ("None", "Inherit", "Inherit", "Grandparent"),
        ("None", "InheritAndForce", "None", "Grandparent"),
    ],
)
def test_each_property_merges_by_its_own_control(grandparent, parent, child, winner):
    def body(name, control, actions=()):
        more = f'h:class "{EX}{name}"; h:classControl c:{control}; h:predicate "{EX}{name}"'
        return configuration(actions, more)

    pipeline = yaml.safe_load(
        imported(
            component("top", body("Grandparent", grandparent, TITLE), kind="Template")
            + component("middle", body("Parent", parent), ":top", "Template")
            + component("one", body("Child", child), ":middle")
        )
    )
    assert (pipeline["root_class"], pipeline["default_predicate"]) == (f"ns:{winner}", "ns:Child")
    assert len(pipeline["actions"]) == 3


def test_inheriting_from_a_template_that_is_not_exported_is_refused():
    with pytest.raises(UsageError, match="with its templates"):
        imported(component("one", configuration(more="h:classControl c:Inherit"), ":elsewhere"))


def test_several_components_are_listed_and_one_is_chosen():
    text = "".join(component(n, configuration(more=f'h:class "{EX}{n}"')) for n in ("one", "two"))
    with pytest.raises(UsageError, match=r"--component:\n  1  one .*\n  2  two"):
        imported(text)
    with pytest.raises(UsageError, match='no HTML components named "three"'):
        imported(text, "three")
    for choice in ("two", "TWO", "2", "http://etl.example/two"):
        assert "root_class: ns:two" in imported(text, choice)


def test_what_linkedpipes_tolerates_is_left_out_with_a_comment(statements_of, caplog):
    text = configuration(
        [
            ("webPage", "QUERY", "title", "found"),
            ("found", "SUBJECT_CLASS", "", "same"),
            ("same", "TEXT", "unused", "text"),
            ("text", "OUTPUT", EX + "title", "ignored"),
            ("webPage", "QUERY", "p", ""),
            ("webPage", "QUERY", "b", "unread"),
            ("leftover\nactions:", "OUTPUT", EX + "old", ""),
        ],
        'h:class ""; h:predicate ""',
    )
    assert statements_of(text) == {"title": "Piers"}
    assert ["leftover" in message for message in caplog.messages] == [True]
    assert imported(text).count("# Left out") == 3


def test_a_misspelt_branch_is_refused(statements_of):
    with pytest.raises(PipelineError, match='did you mean "found"'):
        statements_of(configuration([TITLE[0], ("fuond", "TEXT", "", "text"), TITLE[2]]))


def test_a_name_that_looks_prefixed_is_a_whole_iri():
    assert "<schema:name>" in imported(
        configuration([*TITLE, ("text", "OUTPUT", "schema:name", "")])
    )


@pytest.mark.parametrize(
    "shape",
    [
        lambda name: {"@context": name},
        lambda name: [{"@graph": [{"@context": [{}, name]}]}],
        lambda name: {"@context": {"@version": 1.1, "@import": name}},
        lambda name: {"@context": {"p": {"@id": EX, "@context": name}}, "p": {}},
    ],
)
def test_no_context_is_loaded(tmp_path, shape):
    (tmp_path / "context.jsonld").write_text('{"@context": {}}')
    content = json.dumps(shape((tmp_path / "context.jsonld").as_uri())).encode()
    with pytest.raises(UsageError, match="fetches nothing"):
        export_to_yaml(content, "export.jsonld", None)


@pytest.mark.parametrize("content", [b"", b"\xff", b'{"@graph": ', b'{"@context": 3}', b"a: b"])
def test_what_is_no_export_is_refused(content):
    with pytest.raises(UsageError, match=r"^export\.jsonld: "):
        export_to_yaml(content, "export.jsonld", None)


def test_the_imported_pipeline_runs_as_the_export_does(cli, tmp_path):
    (tmp_path / "export.trig").write_text(PREFIXES + component("one", configuration()))
    (tmp_path / "p.html").write_text(PAGE.markup)
    (tmp_path / "p.yaml").write_text(cli("import", "export.trig").stdout)
    direct = cli("run", "export.trig", "p.html")
    assert '"Piers"' in direct.stdout and direct.stdout == cli("run", "p.yaml", "p.html").stdout


def test_import_prints_a_faulty_pipeline_with_its_faults(cli, tmp_path):
    (tmp_path / "e.ttl").write_text(PREFIXES + configuration([("webPage", "JUMP", "", ""), *TITLE]))
    done = cli("import", "e.ttl")
    assert done.returncode == 2 and "JUMP" in done.stdout and "e.ttl (imported):10" in done.stderr
