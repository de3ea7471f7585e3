"""`describe`: counting the classes, properties and values of an RDF file."""

import json
import os
from dataclasses import asdict
from typing import Literal

from html2rdf.errors import UsageError, printable, quoted
from html2rdf.graphs.database import Database, StageProgress, open_scratch_database
from html2rdf.graphs.diagram import draw_diagram
from html2rdf.graphs.findings import find_mistakes
from html2rdf.graphs.html_summary import as_html
from html2rdf.graphs.names import in_usual_case
from html2rdf.graphs.summary import ClassSummary, Link, PropertySummary, Summary
from html2rdf.graphs.text_summary import as_text
from html2rdf.graphs.void_summary import as_void
from html2rdf.options import Location
from html2rdf.terms import RDF, RDF_TYPE, XSD

_COMMON_VALUES = 5
_JSON_VERSION = 1


def _as_json(summary: Summary) -> str:
    content = {"format": _JSON_VERSION, **asdict(summary)}
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


DESCRIPTION_FORMATS = {"text": as_text, "json": _as_json, "void": as_void, "html": as_html}
"""The function that writes a description in each format."""


class Description(Summary):
    """What a graph holds, and what looks wrong in it. `str()` gives the format `text`."""

    def render(self, format: Literal["text", "json", "void", "html"] = "text") -> str:
        """Return the description as plain text, JSON, VoID in Turtle, or a whole HTML page."""
        if format not in DESCRIPTION_FORMATS:
            known = ", ".join(DESCRIPTION_FORMATS)
            raise UsageError(f"a description has no format {quoted(str(format))}; choose {known}")
        return DESCRIPTION_FORMATS[format](self)

    def diagram(self) -> str:
        """Return an SVG picture of the classes and their links, for a file or an HTML page."""
        return draw_diagram(self)

    def __str__(self) -> str:
        return self.render().rstrip("\n")


def describe(file: Location, *, progress: StageProgress | None = None) -> Description:
    """Count the classes, properties and values of an RDF file, and look for likely mistakes."""
    with open_scratch_database("describe", progress) as database:
        database.load_graph(file)
        database.progress("counting", 0, None)
        predicates = dict(database.rows("SELECT p[2:-2], count(*) FROM triples GROUP BY p"))
        classes = _summarise_classes(database)
        database.progress("looking for mistakes", 0, None)
        name = os.path.basename(file)
        return Description(
            name="standard input" if name == "-" else printable(name),
            triples=sum(predicates.values()),
            resources=database.value("SELECT count(DISTINCT s) FROM members"),
            classes=classes,
            predicates=_largest_first(predicates),
            findings=find_mistakes(database, classes, predicates),
            prefixes=dict(sorted(database.prefixes.items())),
        )


def _summarise_classes(database: Database) -> list[ClassSummary]:
    database.run(f"""
        CREATE VIEW uses AS SELECT id, s, p, o FROM triples JOIN members USING (s)
        WHERE p != '{RDF_TYPE}' OR NOT starts_with(o, '<')""")
    classes = {
        number: ClassSummary(iri or None, size)
        for number, iri, size in database.rows(
            "SELECT id, class[2:-2], size FROM classes ORDER BY class = '', size DESC, class"
        )
    }
    properties = {}
    for number, predicate, resources in database.rows("""
        SELECT id, p, count(*) FROM (SELECT DISTINCT id, p, s FROM uses)
        GROUP BY id, p ORDER BY count(*) DESC, p[2:-2]"""):
        owner = classes[number]
        one = PropertySummary(predicate[1:-1], resources, resources / owner.resources)
        owner.properties.append(one)
        properties[number, predicate] = one
    _count_values(database, properties)
    for number, predicate, target, triples in database.rows("""
        SELECT uses.id, p, target.id, count(*) FROM uses JOIN members target ON o = target.s
        WHERE NOT starts_with(o, '"') GROUP BY ALL ORDER BY count(*) DESC, target.id"""):
        properties[number, predicate].links.append(Link(classes[target].iri, triples))
    return list(classes.values())


def _count_values(database: Database, properties: dict[tuple[int, str], PropertySummary]) -> None:
    """Fill in the kinds of value and the common values of each class's properties."""
    for number, predicate, sort, triples, distinct, common in database.rows(f"""
        SELECT id, p, sort_of(o), sum(n), count(*), min({{'rank': -n, 'term': o}}, {_COMMON_VALUES})
        FROM (SELECT id, p, o, count(*) AS n FROM uses GROUP BY ALL) GROUP BY ALL"""):
        one = properties[number, predicate]
        one.triples += triples
        one.distinct_values += distinct
        one.common_values |= {value["term"]: -value["rank"] for value in common}
        if sort == "iri":
            one.iris = triples
        elif sort == "blank":
            one.blank_nodes = triples
        elif sort.startswith("@"):
            one.languages[in_usual_case(sort[1:])] = triples
        else:
            one.datatypes[sort[3:-1] or f"{XSD}string"] = triples
    for one in properties.values():
        if one.languages:
            one.datatypes[f"{RDF}langString"] = sum(one.languages.values())
        one.datatypes, one.languages = _largest_first(one.datatypes), _largest_first(one.languages)
        one.common_values = dict(list(_largest_first(one.common_values).items())[:_COMMON_VALUES])


def _largest_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
