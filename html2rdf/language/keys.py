"""The keys of a pipeline file and of its rules. The checker, schema and reference read these."""

from typing import NamedTuple

from html2rdf.dom.dialects import DIALECTS
from html2rdf.dom.parsing import PARSERS
from html2rdf.engine.definition import Key, Shape
from html2rdf.operations import ACTION_TYPES


class Nested(NamedTuple):
    """A key whose value holds rules or other structure."""

    holds: str
    summary: str


def _of(action_type: str, key: str = "data") -> Key:
    return ACTION_TYPES[action_type].keys[key]._replace(required=False)


def _switch(summary: str) -> Key:
    return Key(Shape.BOOLEAN, summary)


SETTING_KEYS = {
    "vocab": Key(Shape.NAME, "The namespace of plain names such as `name`."),
    "default_predicate": Key(
        Shape.NAME, "Links a Subject that has no `data`. Default: `dcterms:hasPart`."
    ),
    "keep_empty": _switch("Lets empty lists and empty texts go on, as LinkedPipes does."),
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
}
TOP_KEYS: dict[str, Key | Nested] = {
    "prefixes": Nested("prefixes", "Namespaces, by prefix."),
    **SETTING_KEYS,
    "root_class": Nested("names", "The class of the page's own resource, or several."),
    "source_info": Nested(
        "source_info", "Writes the page's name under `dc:source`, or a given predicate."
    ),
    "when": _WHEN,
    **_RESOURCE_BODY,
    "templates": Nested("templates", "Named rules, for `use`."),
    "embedded": Nested("embedded", "The syntaxes of embedded data to add."),
    "contexts": Nested("contexts", "JSON-LD contexts, by the URL that pages name them by."),
    "follow": Nested("links", "A selector or a value rule that gives links to crawl, or several."),
    "actions": Nested("actions", "The pipeline as a list of actions."),
}

FIND: dict[str, Key | Nested] = {
    "select": _of("Query"),
    "xpath": _of("XPath"),
    "column": _of("Column"),
    "label": _of("Label"),
    "value": _of("Value"),
    "position": _switch("The resource's place among its kind, from 1, as an integer."),
    "template": _of("Template"),
    "cell": _of("Cell"),
    "first_of": Nested("alternatives", "Rules to try in turn; the first with a value wins."),
    "from": Key(Shape.CHOICE, "Searches the whole page.", choices=("page",)),
}
PICK = {"index": _of("Pick", "index"), "slice": _of("Pick", "slice")}
READ_ELEMENTS = dict(ACTION_TYPES["Read"].keys)
READ_JSON = {"variable": _of("JSON", "variable"), "json": _of("JSON")}
READ = {
    **READ_ELEMENTS,
    **READ_JSON,
    "apply_to_elements": Key(Shape.FUNCTION, "From Python: a function of the list of matches."),
}
CLEAN = {
    "replace": _of("Replace"),
    "split": _of("Split"),
    "match": _of("Match"),
    "all": _of("Match", "all"),
    "part": _of("Match", "part"),
    "truncate": _of("Truncate"),
    "map": _of("Map"),
    "then": Key(Shape.ANY_TEXT, "A constant in place of whatever is left: a value if it matched."),
    "join": _of("Join"),
    "count": _switch("The number of matches, or of the values left."),
    "default": _of("Default"),
    "apply": Key(Shape.FUNCTION, "From Python: a function of each text."),
}
TYPE = dict(ACTION_TYPES["Convert"].keys)
CHECK = {
    "required": _switch("No value is a problem."),
    "single": _switch("Several values are a problem, and none is written."),
}
_ANY_RULE: dict[str, Key | Nested] = {
    "when": _WHEN,
    "use": Key(Shape.TEXT, "Takes the keys of an entry under `templates`."),
}

VALUE_RULE_STAGES = {
    "find": FIND,
    "pick": PICK,
    "read": READ,
    "clean": CLEAN,
    "type": TYPE,
    "check": CHECK,
    "any": _ANY_RULE,
}
VALUE_RULE_KEYS = FIND | PICK | READ | CLEAN | TYPE | CHECK | _ANY_RULE
EACH_KEYS = {
    **{name: FIND[name] for name in ("select", "xpath", "column", "label", "first_of", "from")},
    **PICK,
    "attribute": READ["attribute"],
    **READ_JSON,
}
RESOURCE_ONLY_KEYS: dict[str, Key | Nested] = {
    "each": Nested(
        "each", "A selector, or find, pick and `json` keys. One resource for each match."
    ),
    "until": _of("Until"),
    "rows": Nested("each", "The tables, found as by `each`. One resource for each data row."),
    "class": Nested("names", "The resource's class, or several."),
    **_RESOURCE_BODY,
}
RESOURCE_RULE_KEYS = RESOURCE_ONLY_KEYS | {"from": FIND["from"]} | PICK | CHECK | _ANY_RULE
