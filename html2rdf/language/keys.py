"""Tables of the keys that are allowed at the top of a pipeline file and in each kind of rule.

The checker, the JSON Schema and the reference documentation are all driven by these tables.
"""

from typing import NamedTuple

from html2rdf.dom.dialects import DIALECTS
from html2rdf.dom.parsing import PARSERS
from html2rdf.engine.items import Kind
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.operation import Operation, Stage
from html2rdf.operations import OPERATIONS
from html2rdf.operations.links import LINK_KEYS
from html2rdf.page import ANY_DOCUMENT


class NestedKey(NamedTuple):
    """Describes a pipeline key whose value contains rules or other keys, such as `properties`."""

    schema_name: str
    """The name of the JSON Schema definition that describes the value of the key."""
    summary: str
    """The description of the key that editors and the reference documentation show."""


def operations_of(stage: Stage) -> list[Operation]:
    """Return the operations that belong to one stage of a value rule, in the order they run."""
    return [operation for operation in OPERATIONS.values() if operation.stage is stage]


def _keys_of(*operations: Operation) -> dict[str, Key | NestedKey]:
    """Return the keys that a rule uses to ask for the given operations and to configure them."""
    found: dict[str, Key | NestedKey] = {}
    for operation in operations:
        if operation.rule_key:
            key = operation.keys.get("data") or Key(Shape.BOOLEAN, operation.summary)
            found[operation.rule_key] = key._replace(required=False)
        for action_key, rule_key in operation.rule_names.items():
            found.setdefault(rule_key, operation.keys[action_key])
    return found


SETTING_KEYS = {
    "vocab": Key(Shape.NAME, "The namespace of plain names such as `name`."),
    "default_predicate": Key(
        Shape.NAME,
        "For `actions`: the predicate of a Subject that has no `data`. Default: `dcterms:hasPart`.",
    ),
    "keep_empty": Key(Shape.BOOLEAN, "Keeps empty lists and empty texts, as LinkedPipes does."),
    "subjects": Key(
        Shape.CHOICE, "How resources without `iri` are named.", choices=("iri", "blank")
    ),
    "locale": Key(
        Shape.LOCALE, "How the pages write numbers and dates. It overrides their `lang`."
    ),
    "timezone": Key(Shape.TIME_ZONE, "The zone of times that have none, such as `Europe/Berlin`."),
    "dialect": Key(Shape.CHOICE, "With `css`, selectors work as in Scrapy.", choices=DIALECTS),
    "parser": Key(Shape.CHOICE, "`lxml` gives libxml2's tree; `xml` reads XHTML.", choices=PARSERS),
}
"""The top-level keys that hold a simple setting for the whole pipeline, such as `locale`."""

_WHEN = NestedKey(
    "when", "Applies only on pages whose IRI matches `url`, and that have a match of `select`."
)
BROWSE_VERBS = {
    "fill": Key(Shape.ELEMENT_SELECTOR, "The field, list of options or checkbox to set."),
    "click": Key(Shape.ELEMENT_SELECTOR, "The element to click once."),
    "more": Key(
        Shape.ELEMENT_SELECTOR, "The element to click until the page stops growing, or `scroll`."
    ),
    "next": Key(Shape.ELEMENT_SELECTOR, "The element to click for each further page."),
}
"""The keys that say what a step under `browse` does. Each step has one of them."""

BROWSE_KEYS: dict[str, Key | NestedKey] = {
    **BROWSE_VERBS,
    "with": Key(Shape.TEXTS, "For `fill`: the text, the options, or `true` or `false`."),
    "limit": Key(Shape.LENGTH, "For `more`: stops after loading more this many times."),
    "when": _WHEN,
}
"""All the keys that a step under `browse` may have."""

FILTER_KEYS = {
    "where": NestedKey(
        "conditions",
        "Keeps the result only if this value rule, or each rule of a list, gives a value.",
    ),
    "unless": NestedKey(
        "conditions", "Drops the result if this value rule, or any rule of a list, gives a value."
    ),
}
"""The keys that keep or drop a resource or a value, by what another value rule finds."""

_RESOURCE_KEYS: dict[str, Key | NestedKey] = {
    "let": NestedKey(
        "variables", "A value rule for each variable. Nested rules can use the variables too."
    ),
    "iri": NestedKey(
        "iri",
        "The resource's IRI: a template with `{variables}`, or a value rule that gives a link.",
    ),
    "properties": NestedKey("properties", "For each predicate, a rule or a list of rules."),
    "resources": NestedKey(
        "resources", "Rules for resources that the current resource does not link to."
    ),
    "known_as": NestedKey(
        "known_as",
        "For each lookup, rules for the keys by which other pages can find this resource.",
    ),
}
"""The keys that describe a resource, both in a resource rule and at the top of a pipeline."""

LOOKUP_KEYS = {
    "file": Key(
        Shape.TEXT, "CSV, TSV or any RDF syntax, in or below the pipeline's folder.", required=True
    ),
    "key": Key(Shape.TEXTS, "The columns or predicates to look in. Default for RDF: its labels."),
    "value": Key(
        Shape.TEXT, "The column or predicate of the answer. Default for RDF: the subject."
    ),
    "lang": Key(Shape.LANGUAGE, "For RDF: leaves out the texts in other languages."),
    "encoding": Key(Shape.TEXT, "For a table that is not in Unicode, such as `windows-1252`."),
}
"""The keys that one table under a pipeline's `lookups` may have."""

DOCUMENT_KIND = Key(Shape.CHOICE, "A kind of document.", choices=ANY_DOCUMENT)
"""One entry of `accept`."""

FILE_NAME = Key(Shape.TEXT, "A file in or below the pipeline's folder.")
"""One entry of a top-level key that lists files, such as `include`."""

INCLUDED_KEYS = ("include", "prefixes", "templates", "lookups", "vocabularies")
"""The top-level keys that count in an included file."""

TOP_KEYS: dict[str, Key | NestedKey] = {
    "include": NestedKey(
        "files", "YAML files to take `prefixes`, `templates`, `lookups` and `vocabularies` from."
    ),
    "prefixes": NestedKey("prefixes", "Namespaces, by prefix."),
    "vocabularies": NestedKey("files", "RDF files that define terms, to check the rules against."),
    "static": NestedKey("files", "RDF files whose triples are added to the output once."),
    **SETTING_KEYS,
    "root_class": NestedKey("classes", "The class of the page's own resource, or several."),
    "source_info": NestedKey(
        "source_info", "Writes the page's name under `dc:source`, or a given predicate."
    ),
    "graph": Key(
        Shape.IRI_TEMPLATE,
        'The IRI of the page\'s graph in N-Quads, TriG and stores. Default: `"{page}"`.',
    ),
    "when": _WHEN,
    **FILTER_KEYS,
    **_RESOURCE_KEYS,
    "lookups": NestedKey("lookups", "Tables for `lookup`, by name."),
    "templates": NestedKey("templates", "Named rules, for `use`."),
    "embedded": NestedKey("embedded", "The syntaxes of embedded data to add."),
    "contexts": NestedKey("contexts", "Local copies of JSON-LD contexts, each under its URL."),
    "accept": NestedKey("accept", "The kinds of document that are pages: `html`, `json` or both."),
    "paging": NestedKey(
        "paging", "The query parameter to count up in each listed URL: `page`, or `{offset: 20}`."
    ),
    "browse": NestedKey("browse", "Steps to take in the browser before a page is read."),
    "follow": NestedKey(
        "links", "The links to crawl: a selector, a value rule, or a list of these."
    ),
    "actions": NestedKey("actions", "The pipeline as a list of actions."),
}
"""All the keys that are allowed at the top level of a pipeline."""

_FINDERS = operations_of(Stage.FIND)

PICK = _keys_of(*operations_of(Stage.PICK))
"""The rule keys that choose among the matches of a selector, such as `index` and `slice`."""

FIND: dict[str, Key | NestedKey] = {
    **{name: key for name, key in _keys_of(*_FINDERS).items() if name not in PICK},
    "first_of": NestedKey("alternatives", "Rules to try in turn; the first with a value wins."),
    "from": Key(
        Shape.CHOICE,
        "Searches the whole page, and not only the current element.",
        choices=("page",),
    ),
}
"""The rule keys that say where a value comes from, such as `select`, `xpath` and `column`."""

FIND_TEXTS = _keys_of(*(finder for finder in _FINDERS if finder.gives is Kind.TEXTS))
"""The rule keys that produce texts directly and not elements, such as `value` and `template`."""

FIND_CELLS = [finder.rule_key for finder in _FINDERS if finder.finds_cells]
"""The names of the rule keys that find table cells or labelled values, such as `column`."""

READ: dict[str, Key | NestedKey] = _keys_of(*operations_of(Stage.READ)) | {
    "apply_to_elements": Key(Shape.FUNCTION, "From Python: a function of the list of matches.")
}
"""All the rule keys that say how matched elements become texts, such as `attribute` and `json`."""

READ_ELEMENTS = _keys_of(OPERATIONS["Read"])
"""The rule keys that choose which text to take from an element, such as `attribute` and `html`."""

READ_JSON = _keys_of(OPERATIONS["JSON"])
"""The rule keys that read values from JSON or JavaScript in a page: `json` and `variable`."""

CLEAN_STEP_KEYS = _keys_of(*operations_of(Stage.CLEAN))
"""The keys that one entry of a rule's `clean` list may have, such as `replace` and `split`."""

CLEAN: dict[str, Key | NestedKey] = CLEAN_STEP_KEYS | {
    "clean": NestedKey(
        "cleaning",
        "A list of cleaning keys. They apply in that order, before the other cleaning keys.",
    )
}
"""The rule keys that change extracted texts, such as `replace`, `split` and the `clean` list."""

TYPE = _keys_of(*operations_of(Stage.TYPE))
"""The rule keys that convert texts to typed values or IRIs, such as `as`, `unit` and `lang`."""

CHECK = _keys_of(*operations_of(Stage.CHECK))
"""The rule keys that check how many values a rule found: `required` and `single`."""

ANY_RULE: dict[str, Key | NestedKey] = {
    "when": _WHEN,
    **FILTER_KEYS,
    "use": Key(Shape.TEXT, "Takes the keys of an entry under `templates`."),
}
"""The keys that every kind of rule may have."""

VALUE_RULE_STAGES = dict(zip(Stage, (FIND, PICK, READ, CLEAN, TYPE, CHECK), strict=True))
"""Maps each stage of a value rule, from finding to checking, to the keys of that stage."""

VALUE_RULE_KEYS = FIND | PICK | READ | CLEAN | TYPE | CHECK | ANY_RULE
"""All the keys that are allowed in a rule that extracts values."""

EACH_KEYS = FIND | PICK | READ_ELEMENTS | READ_JSON | CLEAN | _keys_of(OPERATIONS["Parse"])
"""The keys that are allowed in a mapping under a rule's `each` or `rows` key."""

RESOURCE_ONLY_KEYS: dict[str, Key | NestedKey] = {
    "each": NestedKey(
        "each",
        "Makes a resource for each result of a selector, or of find, pick, read and clean keys.",
    ),
    **_keys_of(OPERATIONS["Until"]),
    "rows": NestedKey(
        "each", "Finds tables in the same way as `each`, and makes a resource for each data row."
    ),
    **_keys_of(OPERATIONS["Cells"]),
    "class": NestedKey("classes", "The resource's class, or several."),
    **_RESOURCE_KEYS,
}
"""The keys, such as `each` and `class`, that make a rule create resources instead of values."""

RESOURCE_RULE_KEYS = (
    RESOURCE_ONLY_KEYS | {"from": FIND["from"]} | PICK | CHECK | LINK_KEYS | ANY_RULE
)
"""All the keys that are allowed in a rule that creates resources."""
