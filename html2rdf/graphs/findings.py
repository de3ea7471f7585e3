"""Looking for likely mistakes in a graph: wrong terms, dangling links and conflicting names."""

from collections.abc import Collection, Iterator

from html2rdf.engine.naming import RESERVED_FRAGMENT
from html2rdf.errors import counted
from html2rdf.graphs.database import Database, sql_list, sql_text
from html2rdf.graphs.difference import EXAMPLES
from html2rdf.graphs.names import NAME_PREDICATES, Names
from html2rdf.graphs.summary import ClassSummary, Finding, FindingKind
from html2rdf.terms import BUILT_IN_PREFIXES, RDF_TYPE
from html2rdf.vocabularies import BUILT_IN_TERMS, TermKind
from html2rdf.vocabularies.definitions import (
    HTTP_SCHEMA,
    KIND_IN_WORDS,
    KINDS_FOR_ROLE,
    Role,
    canonical,
)

_VOCABULARIES = (*BUILT_IN_PREFIXES.values(), HTTP_SCHEMA)
_MAX_WRONG_TERMS_WITH_HINTS = 200
"""Looking for a close term is slow, and page text can make any number of wrong terms."""
_PAGE_PREDICATES = {
    "prov": "wasDerivedFrom hadPrimarySource",
    "dcterms": "source license",
    "foaf": "page homepage isPrimaryTopicOf",
    "dcat": "landingPage accessURL downloadURL",
    "rdfs": "seeAlso",
    "schema": "mainEntityOfPage image logo license",
}
"""The predicates that usually give a web address, although their ranges allow more."""
_NAMESPACE = r"^<(?:[^/?#]*//[^/?#]*(?:/[^?#]*)?/|[^/?#]*:)[^/?#>]"
"""Matches an IRI's namespace and one more character. The namespace ends before the last part of the
path, so that of `https://e.example/p/7/?a=1` is `https://e.example/p/`."""


def find_mistakes(
    database: Database, classes: list[ClassSummary], predicates: Collection[str]
) -> list[Finding]:
    """Return the findings for a graph that `Database.load_graph` has loaded."""
    names = Names(database.prefixes)
    database.run(f"""
        CREATE TABLE undescribed AS
            FROM (FROM triples WHERE starts_with(o, '<') AND p != '{RDF_TYPE}')
            ANTI JOIN members ON o = members.s""")
    return [
        *_wrong_terms(database, classes, predicates, names),
        *_dangling_links(database, names),
        *_several_names(database, names),
    ]


def _in_vocabulary(column: str) -> str:
    """Return the SQL test for an IRI that starts like the terms of a built-in vocabulary."""
    return " OR ".join(f"starts_with({column}, {sql_text('<' + iri)})" for iri in _VOCABULARIES)


def _wrong_terms(
    database: Database, classes: list[ClassSummary], predicates: Collection[str], names: Names
) -> Iterator[Finding]:
    """Find the terms that their vocabulary lacks, and classes used as predicates or the reverse."""
    datatypes = {iri for one in classes for used in one.properties for iri in used.datatypes}
    values = database.rows(f"SELECT DISTINCT o[2:-2] FROM undescribed WHERE {_in_vocabulary('o')}")
    # For each role: the IRIs that have it, and the SQL for the term and for its triples.
    roles: dict[Role, tuple[Collection[str], str, str]] = {
        "predicate": (predicates, "p", "triples"),
        "class": ([one.iri for one in classes if one.iri], "o", f"triples WHERE p = '{RDF_TYPE}'"),
        "datatype": (datatypes, "literal_suffix(o)[3:]", "triples WHERE starts_with(o, '\"')"),
        "value": ([iri for (iri,) in values], "o", "undescribed"),
    }
    for role, (iris, term, source) in roles.items():
        wrong = [f"<{iri}>" for iri in iris if _is_wrong(iri, KINDS_FOR_ROLE[role])]
        if not wrong:
            continue
        # A term that the graph itself describes is not unknown.
        rows = database.rows(f"""
            SELECT term[2:-2], count(*), min([s, p, o], {EXAMPLES})
            FROM (SELECT *, {term} AS term FROM {source}) used
            ANTI JOIN members ON term = members.s
            WHERE term IN {sql_list(wrong)} GROUP BY term ORDER BY count(*) DESC, term""")
        for place, (iri, count, examples) in enumerate(rows):
            kind: FindingKind = "unknown term"
            message = f"is not a known {role}"
            if known := BUILT_IN_TERMS.term(iri):
                kind, message = "misused term", f"is {KIND_IN_WORDS[known.kind]}, not a {role}"
            message = f"{names.show(f'<{iri}>')} {message} ({counted(count, 'triple')})"
            if place < _MAX_WRONG_TERMS_WITH_HINTS and (
                close := BUILT_IN_TERMS.close_term(iri, KINDS_FOR_ROLE[role])
            ):
                message += f"; did you mean {names.show(f'<{close.iri}>')}?"
            yield Finding(kind, iri, count, message, list(map(tuple, examples)))


def _is_wrong(iri: str, kinds: Collection[TermKind]) -> bool:
    term = BUILT_IN_TERMS.term(iri)
    return term.kind not in kinds if term else BUILT_IN_TERMS.covers(iri)


def _dangling_links(database: Database, names: Names) -> Iterator[Finding]:
    """Find the links to IRIs that look like the graph's subjects, but are not among them."""
    # IRIs with a fragment have namespaces of their own: a link to `page#top` is no link to a page.
    database.run(f"""
        CREATE MACRO namespace_of(iri) AS
            regexp_extract(iri, '{_NAMESPACE}')[:-2] || if(contains(iri, '#'), '#', '');
        CREATE TABLE namespaces AS SELECT DISTINCT namespace_of(s) AS namespace FROM members
            WHERE starts_with(s, '<') AND NOT contains(s, '{RESERVED_FRAGMENT}')
            AND NOT ({_in_vocabulary("s")})""")
    rows = database.rows(f"""
        SELECT p[2:-2], sum(links), count(*), min([o, s], {EXAMPLES}) FROM (
            SELECT p, o, count(*) AS links, min(s) AS s FROM undescribed
            WHERE namespace_of(o) IN (FROM namespaces WHERE namespace LIKE '<%') GROUP BY p, o)
        GROUP BY p ORDER BY sum(links) DESC, p""")
    for predicate, count, targets, examples in rows:
        term = f"<{predicate}>"
        # Nobody expects a web address to be described, unless the predicate's other values are.
        if _gives_web_addresses(predicate) and not database.value(f"""
            SELECT count(*) FROM triples SEMI JOIN members ON o = members.s
            WHERE p = {sql_text(term)} AND o != triples.s"""):
            continue
        message = (
            f"{names.show(term)} links to {counted(targets, 'resource')} that nothing describes "
            f"({counted(count, 'triple')})"
        )
        triples = [(subject, term, target) for target, subject in examples]
        yield Finding("dangling link", predicate, count, message, triples)


def _gives_web_addresses(predicate: str) -> bool:
    kinds = BUILT_IN_TERMS.value_kinds(predicate)
    return ("link" in kinds and "resource" not in kinds) or any(
        canonical(predicate) == BUILT_IN_PREFIXES[prefix] + name
        for prefix, local_names in _PAGE_PREDICATES.items()
        for name in local_names.split()
    )


def _several_names(database: Database, names: Names) -> Iterator[Finding]:
    """Find the resources with more than one name in a language, which may be two things in one."""
    database.run(f"""
        CREATE VIEW named AS SELECT *, if(starts_with(sort_of(o), '@'), sort_of(o), '') AS language
            FROM triples WHERE p IN {sql_list(NAME_PREDICATES)} AND starts_with(o, '"');
        CREATE TABLE clashes AS SELECT s, p, min(language) AS language
            FROM (SELECT s, p, language FROM named GROUP BY ALL HAVING count(*) > 1)
            GROUP BY ALL""")
    for predicate, count, first in database.rows(f"""
        SELECT p, count(*), min([s, language], {EXAMPLES}) FROM clashes
        GROUP BY p ORDER BY count(*) DESC, p"""):
        examples = [
            (subject, predicate, value)
            for subject, language in first
            for value in database.value(f"""
                SELECT min(o, 2) FROM named WHERE s = {sql_text(subject)}
                AND p = {sql_text(predicate)} AND language = {sql_text(language)}""")
        ]
        message = (
            f"{names.show(predicate)} has several values in one language "
            f"({counted(count, 'resource')})"
        )
        yield Finding("several names", predicate[1:-1], count, message, examples)
