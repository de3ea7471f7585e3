"""The data of each framework is read as that framework's own scripts would decode it."""

import json
from base64 import b64encode

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import html2rdf
from html2rdf.errors import InvalidValue
from html2rdf.scripts import json_path, json_text, read_json_ld, read_page_json, read_variable

pytestmark = pytest.mark.filterwarnings("ignore:.*matched nothing")

NUXT = {"select": "#__NUXT_DATA__"}
ASTRO = {"select": "astro-island", "attribute": "props"}
FLIGHT = {"variable": "self.__next_f"}
DATE = "2026-03-01T09:30:00.000Z"


def run(html, rule):
    """Return the texts that a rule reads from a page, and the messages of its problems."""
    problems = []
    pipeline = html2rdf.load({"properties": {"v": rule}})
    page = html2rdf.Page(html, "https://shop.example/")
    records = list(pipeline.records(page, on_problem=problems.append))
    values = records[0].get("v", []) if records else []
    return values, [problem.message for problem in problems]


def read(html, rule, path):
    values, problems = run(html, rule | {"json": path})
    assert not problems
    return values


def problem(html, rule, path):
    values, (message,) = run(html, rule | {"json": path})
    assert not values
    return message


def nuxt(*rows):
    return f"<script type=application/json id=__NUXT_DATA__>{json.dumps(rows)}</script>"


def astro(**props):
    return f"<astro-island props='{json.dumps(props)}' opts='{{\"name\":\"Card\"}}'></astro-island>"


def pushed(*pieces):
    pushes = [[3, b64encode(p).decode()] if isinstance(p, bytes) else [1, p] for p in pieces]
    scripts = [f"<script>self.__next_f.push({json.dumps(push)})</script>" for push in pushes]
    return "<script>(self.__next_f=self.__next_f||[]).push([0])</script>" + "".join(scripts)


def component(props, *rows):
    element = json.dumps(["$", "$L1", None, props])
    return f':HL["/a.css","style"]\n1:I[7,[],"Card"]\n{"".join(rows)}0:{element}\n'


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([49.5], "49.5"),
        ([["Ref", 2], ["ShallowReactive", 3], [4, 4], "a"], '["a","a"]'),
        ([["Date", DATE]], DATE),
        ([["BigInt", "123456789012345678901234567890"]], "123456789012345678901234567890"),
        ([["Set", 2, 3], 7, 8], "[7,8]"),
        ([["Map", 2, 3], 7, "seven"], '{"7":"seven"}'),
        ([["null", "a", 2], True], '{"a":true}'),
        ([[-1, -2, -6]], "[null,null,0]"),
        ([[-7, 3, 1, 2], "b"], '[null,"b",null]'),
        ([[2, 3], ["EmptyRef", 4], ["EmptyShallowRef", 5], "false", "_"], "[false,null]"),
        ([["URL", "https://a.example/"]], "https://a.example/"),
    ],
)
def test_nuxt_values(rows, expected):
    assert read(nuxt({"v": 1}, *rows), NUXT, "to_string(v)") == [expected]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["Money", 2], 5], 'the JavaScript type "Money"'),
        ([[-3]], "NaN"),
        ([["Map", 0, 0]], '"Map"'),
        ([[-7, 4_000_000_000]], "Array(4000000000)"),
        ([[9]], "Nuxt payload with a damaged"),
        ([[-8]], "Nuxt payload with a damaged"),
        ([["Ref", 1]], "Nuxt payload with a damaged"),
    ],
)
def test_a_nuxt_value_that_json_cannot_hold_is_a_problem(rows, message):
    assert message in problem(nuxt({"v": 1}, *rows), NUXT, "v")


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ('[{"data":1,"prerenderedAt":3},{"n":2},2.50,17]', "data.n"),
        ('[["ShallowReactive",1],{"n":2},2.50]', "n"),
        ('{"type":"data","nodes":[null,{"type":"data","data":[{"n":1},2.50],"uses":{}}]}',
         "nodes[1].data.n"),
        ('[{"n":2.50},{"n":0}]', "[0].n"),
    ],
)  # fmt: skip
def test_a_table_outside_a_page_is_known_by_its_content(text, path):
    assert json_text(json_path(path)(read_page_json(text, None))) == "2.50"


CYCLES = [
    (nuxt({"item": 1}, {"name": 2, "all": 3}, "Oak", [1]), NUXT),
    (
        '<script>x=(function(a){a.name="Oak";a.all=[a];return {item:a}}({}))</script>',
        {"variable": "x"},
    ),
    (pushed(component({"item": {"name": "Oak", "all": ["$0:props:item"]}})), FLIGHT),
]


@pytest.mark.parametrize(("html", "rule"), CYCLES)
def test_a_path_may_go_round_a_cycle(html, rule):
    assert read(html, rule, "item.all[0].all[?name=='Oak'].name") == ["Oak"]
    assert read(html, rule, "length(item.all)") == ["1"]
    assert "contains itself" in problem(html, rule, "item")


def doubling(levels=60):
    """Return pages in which each array holds the next one twice."""
    table = nuxt({"big": 2, "name": 1}, "Oak", *([n + 3, n + 3] for n in range(levels)), "x")
    lets = "".join(f"let a{n + 1}=[a{n},a{n}];" for n in range(levels))
    script = f'<script>x=(function(a0){{{lets}return {{name:"Oak",big:a{levels}}}}}(1))</script>'
    rows = [f'{n:x}:["${n + 1:x}","${n + 1:x}"]\n' for n in range(2, levels)]
    flight = pushed(component({"name": "Oak", "big": "$2"}, *rows, f"{levels:x}:1\n"))
    return [(table, NUXT), (script, {"variable": "x"}), (flight, FLIGHT)]


@pytest.mark.parametrize(("html", "rule"), doubling(), ids=["nuxt", "function", "flight"])
@pytest.mark.parametrize("path", ["big", "big" + "[]" * 50, "length(big" + "[:]" * 50 + ")"])
def test_references_cannot_multiply_the_work(html, rule, path):
    assert read(html, rule, "name") == ["Oak"]
    assert "too many times" in problem(html, rule, path)


def test_a_long_text_cannot_be_multiplied():
    html = nuxt({"v": 1}, [2] * 5000, "x" * 50_000)
    assert "too many times" in problem(html, NUXT, "join('', v)")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('(function(a,b){return {n:a,m:[b,a]}}(2.50,"x"))', '{"n":2.50,"m":["x",2.50]}'),
        ("(function(a,b){return [a,b]})(-.5)", "[-0.5,null]"),
        ("(function(a,b){a[1]=b;b['k k']=1;return a}(Array(2),{}))", '[null,{"k k":1}]'),
        ('(function(a,b){a.add(1).add(2);b.set("k", a);return b}(new Set,new Map))', '{"k":[1,2]}'),
        ("(function(){let a=Object.create(null);a.n=1n;return [a,a]}())", '[{"n":1},{"n":1}]'),
        ("{d:new Date(1772357400000),s:new Set([1])}", f'{{"d":"{DATE}","s":[1]}}'),
        ('[new Map([[1,new URL("https://a.example/")]])]', '[{"1":"https://a.example/"}]'),
        ("[(function(a){return a}(1)),(function(a){return a}(2))]", "[1,2]"),
    ],
)
def test_serialized_javascript(code, expected):
    (value,) = read_variable(f"window.__NUXT__={code};", "window.__NUXT__")
    assert json_text(value) == expected


@pytest.mark.parametrize(
    "code",
    [
        "(function(a){change(a);return a}({}))",
        "(function(a){a.n+=1;return a}({n:1}))",
        "(function(a){if(b)return 2;return a}(1))",
        "(function(a){return a+1}(1))",
        "(function(a){return\na}(1))",
        "(function(a){return [a.n]}({n:1}))",
        "(function(a){return a}(1))+1",
        "(function(a){return a}(f()))",
        "(function(a){return a}(Array(4000000000)))",
        "(function(a){return a})",
        "[(function(a){return a}(1)),a]",
        "[new Date(2026,2,1)]",
        "[new Date]",
        "[new Date(99999999999999999999)]",
        "new Set([" * 2000 + "])" * 2000,
    ],
    ids=lambda code: code[:50],
)
def test_other_code_is_refused(code):
    with pytest.raises(InvalidValue, match="code"):
        json_text(read_variable(f"x={code};", "x"))


@pytest.mark.parametrize(
    "start",
    [
        "const data = {0};\nkit.start(app, element, {{node_ids: [0, 2], data, form: null}});",
        "kit.start(app, element, {{\n\tnode_ids: [0, 2],\n\tdata: {0},\n\tform: null}});",
    ],
)
def test_sveltekit_page_data(start):
    data = '[null,{type:"data",data:{at:new Date(1772357400000),late:__sveltekit_a.defer(1)}}]'
    html, rule = f"<script>{start.format(data)}</script>", {"variable": "data"}
    assert read(html, rule, "[].data.at") == [DATE]
    assert "defer" in problem(html, rule, "[].data.late")


def test_sveltekit_fetched_bodies():
    body = '{"price":4.50}'
    html = "".join(
        f"<script type=application/json data-sveltekit-fetched {mark}>{json.dumps({'body': text})}"
        "</script>"
        for mark, text in [("", body), ("data-b64", b64encode(body.encode()).decode()), ("", "Hi")]
    )
    assert read(html, {"select": "script"}, "body.price || body") == ["4.50", "4.50", "Hi"]


def test_a_string_that_holds_json_can_be_read_further():
    html = f"<p>{json.dumps({'body': json.dumps({'n': 4})})}</p>"
    rule = {"each": {"select": "p", "json": "body"}}
    rule["properties"] = {"n": {"json": "n"}, "text": {"json": "@"}}
    assert run(html, rule) == ([{"n": ["4"], "text": ['{"n": 4}']}], [])


@pytest.mark.parametrize(
    ("packed", "expected"),
    [
        ([0, {"a": [0, 0], "b": [0]}], '{"a":0,"b":null}'),
        ([1, [[0, "a"], [1, [[0, 1]]]]], '["a",[1]]'),
        ([1, '[[0,"a"]]'], '["a"]'),
        ([3, DATE], DATE),
        ([4, [[1, [[0, "k"], [6, "9007199254740993"]]]]], '{"k":9007199254740993}'),
        ([5, [[7, "https://a.example/"]]], '["https://a.example/"]'),
        ([8, [0, 255]], "[0,255]"),
    ],
)
def test_astro_values(packed, expected):
    assert read(astro(v=packed), ASTRO, "to_string(v)") == [expected]


def test_only_the_props_of_an_island_are_decoded():
    assert read(astro(), ASTRO | {"attribute": "opts"}, "name") == ["Card"]
    assert read('<p>{"v":[0,5]}</p>', {"select": "p"}, "v") == ["0", "5"]
    assert "Astro" in problem(astro(v=[1, [5]]), ASTRO, "v")


def test_angular_escapes_are_undone_once():
    html = r"<script id=s>{&q;v&q;:&q;&l;b&g; &a;q; &s; \&q;&q;}</script>"
    assert read(html, {"select": "#s"}, "v") == ["<b> &q; ' \""]
    assert read('<script id=s>{"v":"&a;"}</script>', {"select": "#s"}, "v") == ["&a;"]


@pytest.mark.parametrize(
    ("packed", "rows", "expected"),
    [
        ("$$5", [], "$5"),
        (f"$D{DATE}", [], DATE),
        ("$n9007199254740993", [], "9007199254740993"),
        (["$undefined", "$-0"], [], "[null,0]"),
        ("$a", ["a:T5,$1\né"], "$1\né"),
        ("$@a", ['a:{"n":"$b:0:n"}\n', 'b:[{"n":"$$b"}]\n'], '{"n":"$b"}'),
        ("$Qa", ['a:[["k","$Wb"]]\n', "b:[1]\n"], '{"k":[1]}'),
    ],
)
def test_flight_values(packed, rows, expected):
    assert read(pushed(component({"v": packed}, *rows)), FLIGHT, "to_string(v)") == [expected]


def test_flight_gives_client_components_in_the_order_of_the_page():
    first, last = (["$", "$L1", None, {"name": name}] for name in ("a", "b"))
    children = [["$", "meta", None, {"name": "robots"}], first, "$La"]
    html = pushed(component({"children": children}, f"a:{json.dumps(last)}\n"))
    assert read(html, FLIGHT, "name") == ["a", "b"]
    assert read(html, FLIGHT | {"select": "script"}, "name") == ["a", "b"]


@given(st.integers(0, 90))
def test_flight_may_be_cut_at_any_byte(cut):
    stream = component({"v": "$a"}, "b:o2,\n\n", "a:T8,é😀\n.").encode()
    assert read(pushed(stream[:cut], stream[cut:]), FLIGHT, "to_string([v])") == ['["é😀\\n."]']


def test_the_not_found_page_in_flight_data_is_no_part_of_the_page():
    block = {"type": "application/ld+json", "children": '{"name":"Not found"}'}
    router = {"parallelRouterKey": "children", "notFound": ["$", "$L1", None, block]}
    html = pushed(component(router))
    assert read(html, {}, "name") == read(html, FLIGHT, "type") == []


def test_damaged_flight_is_a_problem():
    assert "cut short" in problem(pushed(component({"v": "$a"}) + "a:Tff,ab"), FLIGHT, "v")
    assert "damaged" in problem(pushed(component({"v": "$a"}, 'a:"$a"\n')), FLIGHT, "v")
    assert '"$a"' in problem(pushed(component({"v": "$a"}, 'a:E{"digest":"1"}\n')), FLIGHT, "v")


def test_json_ld_in_flight_data_is_read_once():
    block = json.dumps({"@context": "https://schema.org", "@type": "Product", "name": "Oats"})
    props = {"type": "application/ld+json", "dangerouslySetInnerHTML": {"__html": "$a"}}
    stream = component(props, f"a:T{len(block):x},{block}")
    cut = stream.index("+json")
    flight = pushed(stream[:cut], stream[cut:])
    element = f"<script type=application/ld+json>{block.replace(', ', ',')}</script>"
    as_children = pushed(component({"type": "application/ld+json", "children": block}))
    for html in (flight, element + flight, as_children, flight.replace("([1, ", "([1,/**/")):
        assert read(html, {}, "name") == ["Oats"]
        assert read(html, {"embedded": "schema:Product"}, "name") == ["Oats"]
    assert "is not JSON" in problem(pushed(component(props)), {}, "name")


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ('{"a":1,"a":[2,3],"b":{"c":"&lt;","c":"y"}}', '{"a":[1,2,3],"b":{"c":["<","y"]}}'),
        ('{"@id":"#a","@id":"#a","a":1,"a":true,}', '{"@id":"#a","a":[1,true]}'),
        ('{"@context":{"a":"x:a","a":"x:b"}}', '{"@context":{"a":"x:b"}}'),
    ],
)
def test_a_key_that_json_ld_repeats_keeps_each_value(block, expected):
    assert json_text(read_json_ld(block)) == expected


@pytest.mark.parametrize("rule", [{}, {"embedded": "schema:Product"}])
def test_a_path_leads_through_a_repeated_key(rule):
    html = """<script type=application/ld+json>{"@context": "https://schema.org",
        "@type": "Book", "@type": "Product", "offers": {"sku": "a"}, "offers": {"sku": "b"}}
        </script>"""
    assert read(html, rule, "offers.sku") == ["a", "b"]


PACKED = st.recursive(
    st.integers(-8, 12)
    | st.none()
    | st.sampled_from(["Map", "Set", "null", "Ref", "EmptyRef", "BigInt", "Date", "Object"])
    | st.sampled_from(["$", "$0", "$2", "$Q2", "$W2", "$2:0", "$2:a", "$n", "$L1", "$Q0"]),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.just("a"), inner),
    max_leaves=12,
)


@given(st.lists(PACKED, min_size=2, max_size=5))
def test_no_packing_causes_a_crash(rows):
    flight = pushed(component({"v": rows[0]}, f"2:{json.dumps(rows[1])}\n"))
    for html, rule in [(nuxt(*rows), NUXT), (astro(v=rows), ASTRO), (flight, FLIGHT)]:
        values, problems = run(html, rule | {"json": "to_string([@])"})
        assert values or problems
        assert not any("Error" in message for message in problems)


@pytest.mark.parametrize(
    "page_with",
    [
        lambda sku: nuxt({"item": 1}, {"sku": 2, "self": 1}, sku),
        lambda sku: astro(sku=[0, sku]),
        lambda sku: pushed(component({"item": "$a"}, f'a:{{"sku":"{sku}"}}\n')),
        lambda sku: f'<script>window.__NUXT__=(function(a){{return {{sku:a}}}}("{sku}"))</script>',
    ],
)
def test_suggest_learns_a_path_in_the_decoded_data(page_with):
    skus = ["KX763127", "KX512009", "KX900311"]
    pages = [
        html2rdf.Page(f"<h1>Stool</h1>{page_with(sku)}", f"https://shop.example/{number}")
        for number, sku in enumerate(skus)
    ]
    draft = yaml.safe_load(html2rdf.suggest(pages[:2], {"ex:sku": skus[0]}).text)
    assert draft["properties"]["ex:sku"]["json"].endswith("sku")
    (record,) = html2rdf.load(draft).records(pages[2])
    assert record["ex:sku"] in (skus[2], [skus[2]])


def test_explain_lists_the_decoded_keys(cli, tmp_path):
    (tmp_path / "a.html").write_text(nuxt({"item": 1}, {"price": 2}, 5))
    rule = NUXT | {"json": "item.prise"}
    (tmp_path / "p.yaml").write_text(yaml.safe_dump({"properties": {"schema:price": rule}}))
    assert 'did you mean "price"' in cli("explain", "p.yaml", "a.html").stdout


@pytest.mark.parametrize(
    ("pipeline", "needs_scripts"),
    [
        ("embedded: [json-ld]", True),
        ("properties: {schema:name: {json: name}}", True),
        ("properties: {schema:name: {select: '#__NEXT_DATA__', json: name}}", True),
        ("properties: {schema:name: {variable: state, json: name}}", True),
        ("properties: {schema:name: {embedded: schema:Product, json: name}}", True),
        ("properties: {schema:name: {select: p, json: name}}", False),
        ("properties: {schema:name: {select: 'head script', text: raw}}", True),
        ("properties: {schema:name: {select: p, exclude: script}}", False),
        ("properties: {schema:name: 'p, .script'}", False),
    ],
)
def test_a_rule_that_needs_the_scripts_of_an_mhtml_file_says_so(
    cli, tmp_path, pipeline, needs_scripts
):
    (tmp_path / "a.mhtml").write_text(
        'From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n'
        '\n--b\nContent-Type: text/html\n\n<p>{"name": "Oats"}</p>\n--b--\n'
    )
    (tmp_path / "p.yaml").write_text(pipeline)
    assert ("leaves out of an MHTML" in cli("run", "p.yaml", "a.mhtml").stderr) == needs_scripts


def test_an_infinite_big_integer_of_astro_is_a_problem():
    html = """<astro-island props='{"v":[6,1e999]}'></astro-island>"""
    assert "damaged" in problem(html, {"select": "astro-island", "attribute": "props"}, "v")
