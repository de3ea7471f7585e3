"""Looking up the words of a page, or of a user, among the properties of schema.org."""

from functools import cache

from html2rdf.authoring.learning.outline import to_words
from html2rdf.terms import BUILT_IN_PREFIXES
from html2rdf.vocabularies import BUILT_IN_TERMS, ValueKind

# Everyday words to which schema.org gives a narrow meaning: its `status` is of a medical study,
# its `title` is of a job, and its `line` is a shape on a map.
_FALSE_FRIENDS = frozenset(
    """about agent amount appearance bed box breadcrumb candidate caption cause circle closes
    code comment data diagram distance distribution equal error event followup frequency game
    greater guideline insertion instrument intensity item lesser line loser masthead median
    member object opens pagination parent pattern position preparation procedure program
    publication query question result review significance source speed stage starRating status
    step study target text title track value warning winner""".split()  # noqa: SIM905
)


def schema_property(name: str) -> str | None:
    """Return the schema.org property that is spelt like a name: `Prep time` is `prepTime`."""
    return _schema_properties().get(to_words(name).replace(" ", ""))


@cache
def _schema_properties() -> dict[str, str]:
    """Return the current properties of schema.org that mean what they say, by lower-case name."""
    namespace = BUILT_IN_PREFIXES["schema"]
    names = (
        term.iri.removeprefix(namespace)
        for term in BUILT_IN_TERMS.terms_in(namespace)
        if term.kind == "property" and not term.superseded_by
    )
    return {name.lower(): f"schema:{name}" for name in names if name not in _FALSE_FRIENDS}


def value_kinds_of(name: str) -> frozenset[ValueKind]:
    """Return the kinds of value that a field takes, if its name is a known property.

    The name may have a built-in prefix, as `dcterms:created` does, or be a plain `prepTime`.
    """
    prefix, _, local = (name if ":" in name else schema_property(name) or "").partition(":")
    namespace = BUILT_IN_PREFIXES.get(prefix)
    return BUILT_IN_TERMS.value_kinds(namespace + local) if namespace else frozenset()
