import lxml.html
import pytest
from turbohtml import parse, parse_xml
from turbohtml.etree import from_lxml

from html2rdf.dom.tables import read_table, tables_in
from html2rdf.dom.text import text_of
from html2rdf.errors import InvalidValue


def table_of(rows, *wanted):
    return read_table(parse(f"<table>{rows}</table>").select_one("table"), wanted)


def texts(table):
    return "; ".join(" ".join(text_of(c) if c else "-" for c in line) for line in table.cells)


def places(table, key):
    return [list(column) for column in table.columns(key)]


HEAD = "<tr><th>Pier<th>Boats"
DATA = "<tr><td>East<td>4<tr><td>West<td>7"


@pytest.mark.parametrize(
    "rows",
    [
        HEAD + DATA,
        f"<caption>Boats</caption><thead>{HEAD}</thead><tbody>{DATA}",
        f"<thead><tr><td>Pier<td>Boats</thead>{DATA}",
        f"<thead>{HEAD}{DATA}",
        f"<tbody>{DATA}<thead>{HEAD}",
        f"<thead>{HEAD}<tr><td><input name=pier><td><select><option>4</select></thead>{DATA}",
        f"<thead>{HEAD}<tfoot>{HEAD}<tbody>{DATA}",
        f"<thead>{HEAD}<tbody>{DATA}<tfoot><tr><td>Pier<td>Boats",
        f"<thead><tr><th colspan=2>Harbour</thead>{HEAD}{DATA}",
        f"<tr><td>Pier<td><b>Boats</b>{DATA}",
        f"<tr><td>Pier<td>Boats{DATA}<tr><td>\n Pier<td>Boats",
        f"<tr><td>Pier<th>Boats{DATA}",
        f"<tr><th>Pier<td>Boats{DATA}",
        f"<tr><th colspan=2>Boats{HEAD}{DATA}",
        f"<tr><th>Harbour{HEAD}{DATA}",
        f"<tr><td>Harbour<td>{HEAD}{DATA}",
        f"<tr><th colspan=9>Harbour<tr><td colspan=2>In May<tr><td>Pier<td>Boats{DATA}",
        f"<tr><td colspan=2>Boats<tr><td>Pier<td>Boats{DATA}",
        f"<tr></tr><tr><td>&nbsp;<td>{HEAD}<tr><td><br><td>&#x200b;{DATA}<tr>",
        f"{HEAD}<tr><th><th>count{DATA}",
        f"{HEAD}<tr><td>East<td>4<tr><th>PIER<th>boats[1]<tr><td>West<td>7",
        f"{HEAD}<tr><th colspan=2>Sea{HEAD}{DATA}<tr><td colspan=99>Counted in May",
        f"{HEAD}<tr><th>Sea{DATA}",
        f"{HEAD}<tr><th>East<td>4<tr><th scope=row>West<th>7",
        f"{HEAD}<tr><th>East<th>4<tr><td>West<td>7",
        f"{HEAD}<tr><th>East<th>4<tr><th>West<th>7",
        f"{HEAD}<tfoot><tr><th>West<th>7<tbody><tr><td>East<td>4",
        f"<tr><td>Page 1<td><a href=2>Next</a>{HEAD}{DATA}",
        f"{HEAD}<template><tr><td>x<td>y</template>{DATA}",
    ],
)
def test_every_way_to_write_one_table(rows):
    table = table_of(rows, "Pier", "Boats")
    assert texts(table) == "East 4; West 7"
    assert (places(table, "Pier"), places(table, "Boats")) == ([[0]], [[1]])
    assert [row.select_one("td, th") for row in table.rows] == [line[0] for line in table.cells]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>Pier<td>Boats<tr><td>East<td>4", "Pier Boats; East 4"),
        ("<tr><th>Pier<td>East<tr><th>Boats<td>4", "Pier East; Boats 4"),
        ("<tr><th>Pier<td><tr><th>Boats<td>4", "Pier ; Boats 4"),
        ("<tr><td>1<th>East<tr><td>2<th>West", "1 East; 2 West"),
        ("<tr><td>East<tr><td>West<td>7", "East -; West 7"),
        ("<tr><td colspan=2>East<td>4<tr><td>a<td>b<td>c", "East East 4; a b c"),
        ("<tr><th>A<th>B<tr><td>a<td>b", "a b"),
        ("<tr><th>Word<tr><td>Word<tr><th>Word<tr><td>x", "Word; x"),
        ("<tr><th>Word<tr><th>a<tr><th>b", "a; b"),
        ("<tr><th>Word<tr><th>a<tr><td>b", "a; b"),
        (f"{HEAD}<tr><th>East<td><tr><th>West<td>7<tr><th>North", "East ; West 7; North -"),
        (f"{HEAD}<tr><td><img src=a><td><tr><td><i class=tick></i><td>", " ;  "),
        (f"{HEAD}<tr><td>Pier<td>9<tr><td><td>3", "Pier 9;  3"),
        (f"{HEAD}<tr><td>East<td>4<tr><th>All<th>some", "East 4; All some"),
        (f"{HEAD}<tr><td rowspan=3>East<td rowspan=2>4<tr><tr><td>", "East 4; East "),
        ("<tr><th><th>2020<th>2021<tr><th>East<td>4<td>5", "East 4 5"),
        ("<tr><td><th>2020<tr><th>East<td>4", "East 4"),
        ("<tr><th>Pier<td><tr><td>East<td>4", "East 4"),
        (f"{HEAD}<tr><td>East<td><table>{HEAD}<tr><td>a<td>b</table>", "East Pier Boats a b"),
        (f"{HEAD}<tr><th>East<td><img src=a><tr><td>West<td>7", "East ; West 7"),
        (HEAD, ""),
        ("", ""),
    ],
)
def test_data_rows_when_no_column_is_named(rows, expected):
    assert texts(table_of(rows, 0)) == expected


def test_notes_are_kept_apart():
    table = table_of(f"{HEAD}<tr><th colspan=2>Sea{DATA}<tr><td colspan=2>In May")
    assert [text_of(row) for row in table.notes] == ["Sea", "In May"]


@pytest.mark.parametrize(
    ("header", "key"),
    [
        ("Tide[1]", "Tide"),
        ("Tide [note 2][a]", "tide"),
        ("Tide<sup>a</sup>", "Tide"),
        ("Tide<sup>2</sup>", "Tide"),
        ("Tide¹", "Tide"),
        ("Tide*", "Tide"),
        ("Tide † (m)", "Tide (m)"),
        ("Tide ▲", "Tide"),
        ("Tide:", "Tide"),
        ("Tide [m][4]", "Tide [m]"),
        ("km<sup>2</sup>", "km2"),
        ("km<sup>2</sup>", "km²"),
        ("Area (km<sup>2</sup>)<sup>b</sup>", "Area (km²)"),
        ("km<sup>2</sup><sup><a href=#n>3</a></sup>", "km2"),
        ("High<br>tide", "High tide"),
        ("High&nbsp; tide", "HIGH TIDE"),
        ("Hoch&shy;wasser", "Hochwasser"),
        ("Hoch-<br>wasser", "Hochwasser"),
        ("Ship’s log", "Ship's log"),
        ("<span style='display:none'>03</span>Tide", "Tide"),
        ("<img alt=Tide src=t.png>", "Tide"),
        ("#", "#"),
        ("*", "*"),
    ],
)
def test_a_header_is_found_as_a_reader_would_type_it(header, key):
    for tag in ("th", "td"):
        assert places(table_of(f"<tr><{tag}>Pier<{tag}>{header}{DATA}", key), key) == [[1]]


def test_an_exact_name_outranks_one_with_marks():
    table = table_of("<tr><th>km<sup>2</sup><th>km<th>Tide[1]<th>Tide[2]")
    assert places(table, "km") == [[1]]
    assert places(table, "Tide[2]") == [[3]]
    assert places(table, "Tide") == [[2], [3]]


LEVELS = [
    "<tr><th rowspan=2>Pier<th colspan=2>2020<th colspan=2>2021<tr><th>In<th>Out<th>In<th>Out",
    "<tr><th>Pier<th colspan=2>2020<th colspan=2>2021<tr><td><th>In<th>Out<th>In<th>Out",
    "<tr><th><th colspan=2>2020<th colspan=2>2021<tr><th>Pier<th>In<th>Out<th>In<th>Out",
    "<tr><th>Pier<th>2020<th>2020<th>2021<th>2021<tr><th><th>In<th>Out<th>In<th>Out",
]
FIGURES = "<tr><td>East<td>1<td>2<td>3<td>4"


@pytest.mark.parametrize("tag", ["<th", "<td"])
@pytest.mark.parametrize("title", ["", "<tr><th colspan=5>Boats"])
@pytest.mark.parametrize("levels", LEVELS)
def test_several_levels(levels, title, tag):
    head = levels.replace("<th", tag)
    table = table_of(title + head + FIGURES + head + FIGURES, "Pier", ("2021", "In"))
    assert texts(table) == "East 1 2 3 4; East 1 2 3 4"
    assert places(table, "Pier") == [[0]]
    assert places(table, ("2021", "In")) == [[3]]
    assert places(table, "Out") == [[2], [4]]
    assert places(table, "2020") == [[1], [2]]
    assert table.headers("Out") == ['["2020", "Out"]', '["2021", "Out"]']


def test_a_path_may_skip_levels_and_start_at_the_title():
    table = table_of(
        "<tr><th colspan=3>Boats<tr><th colspan=3>2020"
        "<tr><th rowspan=2>All<th colspan=2>Sail<tr><th>All<th>Old"
    )
    assert places(table, ("2020", "Old")) == [[2]]
    assert places(table, ("Sail", "All")) == [[1]]
    assert places(table, "All") == [[0], [1]]


def test_a_wide_header_is_one_column_unless_a_row_has_two_texts_under_it():
    table = table_of("<tr><th colspan=2>Ship<th>Crew<tr><td><img src=f><td>Tern<td>3", "Ship")
    assert places(table, "Ship") == [[0, 1]]
    table = table_of("<tr><th colspan=2>Ship<tr><td>a<td>Tern<tr><td colspan=2>Gull", "Ship")
    assert (places(table, "Ship"), texts(table)) == ([[0], [1]], "a Tern; Gull Gull")


def test_positions():
    table = table_of(f"{HEAD}<tr><td>East<tr><td>West<td colspan=9>7")
    assert [places(table, key) for key in (0, 1, -1, -2)] == [[[0]], [[1]], [[1]], [[0]]]
    for key in (10, -3):
        with pytest.raises(InvalidValue, match="which has 2, counted from 0"):
            table.columns(key)


@pytest.mark.parametrize(
    ("rows", "key", "message"),
    [
        (HEAD, "Boots", 'whose headers are "Pier", "Boats"; did you mean "Boats"?'),
        (LEVELS[0], ("2020", "Ouut"), '["2021", "Out"]; did you mean "Out"?'),
        (DATA, "Eest", 'no header; its first row is "East", "4"; did you mean "East"?'),
        (HEAD + DATA, "East", 'whose headers are "Pier", "Boats"'),
        (DATA, "West", 'its first row is "East", "4"'),
        ("<tr>" + "<th>x" * 30, "name", '"x" and 18 more'),
        ("", "Pier", "give the column's position"),
    ],
)
def test_a_missing_column(rows, key, message):
    with pytest.raises(InvalidValue) as raised:
        table_of(rows, key).columns(key)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "second", ["<tr><th>Pier<th>Cranes", "<thead><tr><td>Pier<td>Cranes<tbody>"]
)
def test_a_column_that_a_later_header_renames_is_refused(second):
    table = table_of(f"{HEAD}{DATA}{second}<tr><td>North<td>1")
    assert (texts(table), places(table, "Pier")) == ("East 4; West 7; North 1", [[0]])
    with pytest.raises(InvalidValue, match=r'is headed "Cranes" further down.*`column: 1`'):
        table.columns("Boats")


def test_a_tree_with_no_tbody_and_a_form_around_rows():
    document = parse_xml(
        "<table><tr><th>Pier</th><th>Boats</th></tr><form><tr><td rowspan='2'>East</td><td>4</td>"
        "</tr></form><tr><form><td>7</td></form></tr></table>"
    )
    assert texts(read_table(document.root, ["Pier"])) == "East 4; East 7"


def test_the_tables_and_rows_that_an_element_selects():
    page = parse(
        f"<div><table id=a><thead>{HEAD}<tbody id=b>{DATA}<tbody id=c><tr id=d><td id=e>"
        "<table id=f><tr><td>x</table><td>1</table><table id=g></table></div>"
    )
    a, b, c, d, e, f, g = page.select("[id]")
    assert tables_in(page) == tables_in(page.select_one("div")) == [a, g]
    assert tables_in(a) == tables_in(b) == tables_in(d) == [a]
    assert tables_in(e) == [f]
    table = read_table(a, [])
    parts = (a, b, c, d, page, page.select_one("tr"))
    assert [list(table.rows_in(p)) for p in parts] == [[0, 1, 2], [0, 1], [2], [2], [0, 1, 2], []]


@pytest.mark.parametrize("parser", ["html", "lxml"])
def test_unclosed_markup_keeps_each_cell_in_its_row(parser):
    markup = f"<table>{HEAD}<tr><td><font>East<td><font>4<tr><td>West<td>7</table>"
    page = parse(markup) if parser == "html" else from_lxml(lxml.html.fromstring(markup)).node
    table = read_table(tables_in(page)[0], ["Pier"])
    assert [len(line) for line in table.cells] == [2, 2]
    assert [text_of(cell) for cell in table.cells[1]] == ["West", "7"]
