from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from html2rdf.errors import InvalidValue
from html2rdf.scripts import find_variable, is_stale, json_path, json_text, read_variable


@pytest.mark.parametrize(
    ("script", "name", "values"),
    [
        ("let a=0,shop=1", "shop", [1]),
        ("const shop\n=\n1", "var shop", [1]),
        ("window [ 'shop' ] = 1; self.shop = 2; var shop = 3", "window.shop", [1, 2]),
        ("window.shop = 1", "shop", [1]),
        ("app.data.shop = 1", 'app["data"].shop', [1]),
        ("myshop = 1; a.shop = 2; a.\nshop = 3; shop.b = 4; shops = 5; $shop = 6", "shop", []),
        ("shop == 1; shop += 2; shop => 3", "shop", []),
        ("// shop = 1\n/* shop = 2 */ 'shop = 3'; `\nshop = 4`; shop = 5", "shop", [5]),
        ("a.replace(/['\"]/g, ''); b = c / 2; shop = 1; d = e / 2", "shop", [1]),
        ("shop = shop || {}; shop = other = ([1])", "shop", [[1]]),
        ("shop = 1 // one\nshop = Object.freeze({a: 2})\ngo()", "shop", [1, {"a": 2}]),
        ("<!--\nshop = [1] || []\n//-->", "shop", [[1]]),
    ],
)
def test_finding_assignments(script, name, values):
    assert read_variable(script, name) == values


@pytest.mark.parametrize(
    ("literal", "text"),
    [
        (
            "{a: 1.50, 'b c': [!0, !1, undefined,], 3: null}",
            '{"a":1.50,"b c":[true,false,null],"3":null}',
        ),
        ("[.5, 5., +2, -0x1F, 1_000, 1e3, , 7n]", "[0.5,5,2,-31,1000,1e3,null,7]"),
        (r"'\x41\u0042\u{1F600}\ud83d\ude00\103\'\/\t'", "AB😀😀C'/\t"),
        ("'a\\\nb'", "ab"),
        ("`a\n$b`", "a\n$b"),
        (r"JSON.parse('{\x22a\x22:\x22\\u00e9\x22,\u0022b\u0022:0.10}')", '{"a":"é","b":0.10}'),
        ("JSON.parse(decodeURIComponent('%5B1%5D'))", "[1]"),
    ],
)
def test_literals(literal, text):
    assert [json_text(value) for value in read_variable(f"x = {literal};", "x")] == [text]


@pytest.mark.parametrize(
    "code",
    [
        "load([1])",
        "1 + 2",
        "'a'\n + b",
        "[1].concat(b)",
        "`${a}`",
        "010",
        "(1, 2)",
        "(1) * 2",
        "{...a}",
        "[...a]",
        "{[a]: 1}",
        "{a: 1",
        "[1}",
        "trueish",
        "JSON.parse(a)",
        "[" * 600,
    ],
)
def test_code_is_not_a_value(code):
    with pytest.raises(InvalidValue, match='gives "x" a value that'):
        read_variable(f"x = {code};", "x")


@pytest.mark.parametrize(
    "member",
    [
        "a: 1 + 2",
        "a: f(1, '}')",
        "a: function () { return {b: 1}; }",
        "a() {}",
        "a",
        "a: /[,}]/",
        "a: [1].concat(b)",
        "a: NaN",
    ],
)
def test_code_in_a_member_spoils_only_that_member(member):
    (value,) = read_variable(f"x = {{{member}, id: 7}}", "x")
    assert json_path("id")(value) == 7
    for path in ("a", "a.b", "*", "a == `3`", "a || id"):
        with pytest.raises(InvalidValue, match="holds the code"):
            json_path(path)(value)
    with pytest.raises(InvalidValue, match="holds the code"):
        json_text(value)


@pytest.mark.parametrize(
    ("later", "expression", "stale"),
    [
        ("x.price = 9", "price", True),
        ("window.x['price'] += 1", "price", True),
        ("x.price++", "price", True),
        ("--x.price", "price", True),
        ("x[key] = 9", "price", True),
        ("x.offer = f()", "offer.price", True),
        ("x.offer.price = 9", "offer", True),
        ("x.tags.push('a')", "tags[0]", True),
        ("x.push({})", "[].price", True),
        ("delete x.price", "price", True),
        ("Object.assign(x, update)", "price", True),
        ("x = load()", "price", True),
        ("x.cost = 9", "price || cost", True),
        ("x.cost = 9", "", True),
        ("x.cost = 9", "price", False),
        ("x.offer.cost = 9", "offer.price", False),
        ("x = x || {}; x ||= f(); x = window.x ?? g()", "price", False),
        ("if (x.price == 9 || x.price >= 1) show(x.price, x => 1)", "price", False),
        ("y.x.price = 9; xx.price = 9; 'x.price = 9' // x.price = 9", "price", False),
        ("Object.assign(xx, x); y = x.tags.slice(1)", "", False),
    ],
)
def test_a_change_after_the_literal(later, expression, stale):
    def judged(*scripts):
        return is_stale([find_variable(script, "x") for script in scripts], expression)

    assert judged(f"var x = {{price: 5}}; {later}") is judged("x = {}", later) is stale
    assert not judged(later, "x = {price: 5}")


@given(st.lists(st.sampled_from([*"{}[](),:;'\"`/*\\.-1ae_ \n", "x=", "0x", "JSON.parse("])))
def test_any_script_gives_values_or_an_error(pieces):
    with suppress(InvalidValue):
        assert all(json_text([value]) for value in read_variable("x=" + "".join(pieces), "x"))
