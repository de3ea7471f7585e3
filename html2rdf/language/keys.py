"""The keys of a pipeline file and of its rules. The checker, schema and reference read these."""

from typing import NamedTuple

from html2rdf.dom.dialects import DIALECTS
from html2rdf.dom.parsing import PARSERS
from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.operation import Operation, Stage
from html2rdf.operations import OPERATIONS
from html2rdf.operations.links import LINK_KEYS


class Nested(NamedTuple):
    """A key whose value holds rules or other structure."""

    holds: str
    summary: str


def operations_of(stage: Stage) -> list[Operation]:
    return [operation for operation in OPERATIONS.values() if operation.stage is stage]


def _keys_of(*operations: Operation) -> dict[str, Key | Nested]:
    """The rule keys that ask for some operations, and those that go with them."""
    found: dict[str, Key | Nested] = {}
    for operation in operations:
        if operation.rule_key:
            key = operation.keys.get("data") or Key(Shape.BOOLEAN, operation.summary)
            found[operation.rule_key] = key._replace(required=False)
        for own, name in operation.rule_names.items():
            found.setdefault(name, operation.keys[own])
    return found


SETTING_KEYS = {
    "vocab": Key(Shape.NAME, "The namespace of plain names such as `name`."),
    "default_predicate": Key(
        Shape.NAME, "Links a Subject that has no `data`. Default: `dcterms:hasPart`."
    ),
    "keep_empty": Key(
        Shape.BOOLEAN, "Lets empty lists and empty texts go on, as LinkedPipes does."
    ),
    "subjects": Key(
        Shape.CHOICE, "How resources without `iri` are named.", choices=("iri", "blank")
    ),
    "locale": Key(Shape.LOCALE, "How the pages write numbers and dates. It outranks their `lang`."),
    "dialect": Key(Shape.CHOICE, "`css` gives selectors Scrapy's meaning.", choices=DIALECTS),
    "parser": Key(Shape.CHOICE, "`lxml` gives libxml2's tree; `xml` reads XHTML.", choices=PARSERS),
}
_WHEN = Nested("when", "Only on pages whose IRI has the pattern `url`, and that have `select`.")
_RESOURCE_BODY: dict[str, Key | Nested] = {
    "let": Nested("variables", "Variables, each a value rule. Nested rules inherit them."),
    "iri": Nested("iri", "A template with `{variables}`, or a value rule that gives a link."),
    "properties": Nested("properties", "For each predicate, a rule or a list of rules."),
    "resources": Nested("resources", "Resource rules, whose resources it does not link to."),
    "known_as": Nested("known_as", "For each lookup, rules for the texts or links that find it."),
}
LOOKUP_KEYS = {
    "file": Key(Shape.TEXT, "CSV, TSV or any RDF syntax, in or below the pipeline's folder.", True),
    "key": Key(Shape.TEXTS, "The columns or predicates to look in. Default for RDF: its labels."),
    "value": Key(
        Shape.TEXT, "The column or predicate of the answer. Default for RDF: the subject."
    ),
    "lang": Key(Shape.LANGUAGE, "For RDF: leaves out the texts in other languages."),
    "encoding": Key(Shape.TEXT, "For a table that is not in Unicode, such as `windows-1252`."),
}
TOP_KEYS: dict[str, Key | Nested] = {
    "prefixes": Nested("prefixes", "Namespaces, by prefix."),
    **SETTING_KEYS,
    "root_class": Nested("names", "The class of the page's own resource, or several."),
    "source_info": Nested(
        "source_info", "Writes the page's name under `dc:source`, or a given predicate."
    ),
    "graph": Key(
        Shape.IRI_TEMPLATE,
        'The IRI of the page\'s graph in N-Quads, TriG and stores. Default: `"{page}"`.',
    ),
    "when": _WHEN,
    **_RESOURCE_BODY,
    "lookups": Nested("lookups", "Tables for `lookup`, by name."),
    "templates": Nested("templates", "Named rules, for `use`."),
    "embedded": Nested("embedded", "The syntaxes of embedded data to add."),
    "contexts": Nested("contexts", "JSON-LD contexts, by the URL that pages name them by."),
    "follow": Nested("links", "A selector or a value rule that gives links to crawl, or several."),
    "actions": Nested("actions", "The pipeline as a list of actions."),
}

FIND, PICK, READ, CLEAN, TYPE, CHECK = (_keys_of(*operations_of(stage)) for stage in Stage)
READ_ELEMENTS, READ_JSON = _keys_of(OPERATIONS["Read"]), _keys_of(OPERATIONS["JSON"])
FIND = {name: key for name, key in FIND.items() if name not in PICK} | {
    "first_of": Nested("alternatives", "Rules to try in turn; the first with a value wins."),
    "from": Key(Shape.CHOICE, "Searches the whole page.", choices=("page",)),
}
READ["apply_to_elements"] = Key(Shape.FUNCTION, "From Python: a function of the list of matches.")
CLEAN_STEP_KEYS = CLEAN.copy()
CLEAN["clean"] = Nested(
    "cleaning", "Cleaning keys, to apply in the order of the list, before the rest."
)
FIND_TEXTS = _keys_of(*(each for each in operations_of(Stage.FIND) if each.gives is Kind.TEXTS))
FIND_CELLS = [each.rule_key for each in operations_of(Stage.FIND) if each.finds_cells]
ANY_RULE: dict[str, Key | Nested] = {
    "when": _WHEN,
    "use": Key(Shape.TEXT, "Takes the keys of an entry under `templates`."),
}

VALUE_RULE_STAGES = dict(zip(Stage, (FIND, PICK, READ, CLEAN, TYPE, CHECK), strict=True))
VALUE_RULE_KEYS = FIND | PICK | READ | CLEAN | TYPE | CHECK | ANY_RULE
EACH_KEYS = FIND | PICK | READ_ELEMENTS | READ_JSON | CLEAN | _keys_of(OPERATIONS["Parse"])
RESOURCE_ONLY_KEYS: dict[str, Key | Nested] = {
    "each": Nested(
        "each", "A selector, or find, pick, read and clean keys. One resource for each result."
    ),
    **_keys_of(OPERATIONS["Until"]),
    "rows": Nested("each", "The tables, found as by `each`. One resource for each data row."),
    **_keys_of(OPERATIONS["Cells"]),
    "class": Nested("names", "The resource's class, or several."),
    **_RESOURCE_BODY,
}
RESOURCE_RULE_KEYS = (
    RESOURCE_ONLY_KEYS | {"from": FIND["from"]} | PICK | CHECK | LINK_KEYS | ANY_RULE
)
