"""A description in the Vocabulary of Interlinked Datasets (VoID), written as Turtle."""

from html2rdf.graphs.summary import ClassSummary, Summary
from html2rdf.terms import RDF, literal
from html2rdf.vocabularies.definitions import split_iri

_HEADER = """\
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix void: <http://rdfs.org/ns/void#> .

"""


def as_void(summary: Summary) -> str:
    """Return the statistics of a graph, with a partition for each class and each property.

    The dataset is `<#dataset>`, so it takes its IRI from the address where it is published.
    """
    classes = [one for one in summary.classes if one.iri]
    terms = [*summary.predicates, *(one.iri for one in classes if one.iri)]
    vocabularies = {split_iri(iri)[0] for iri in terms} - {RDF}
    statements = [
        "a void:Dataset",
        f"dcterms:title {literal(summary.name)}",
        f"void:triples {summary.triples}",
        f"void:entities {summary.resources}",
        f"void:distinctSubjects {summary.resources}",
        f"void:classes {len(classes)}",
        f"void:properties {len(summary.predicates)}",
        # VoID names a vocabulary by its namespace, without a final `#`.
        *(f"void:vocabulary <{iri.removesuffix('#')}>" for iri in sorted(vocabularies)),
        *(
            f"void:propertyPartition [ void:property <{iri}> ; void:triples {triples} ]"
            for iri, triples in summary.predicates.items()
        ),
        *map(_class_partition, classes),
    ]
    return _HEADER + "<#dataset> " + " ;\n    ".join(statements) + " .\n"


def _class_partition(one: ClassSummary) -> str:
    statements = [f"void:class <{one.iri}>", f"void:entities {one.resources}"]
    statements += (
        f"void:propertyPartition [ void:property <{used.iri}> ; void:triples {used.triples} ;\n"
        f"            void:distinctSubjects {used.resources} ; "
        f"void:distinctObjects {used.distinct_values} ]"
        for used in one.properties
    )
    return "void:classPartition [\n        " + " ;\n        ".join(statements) + "\n    ]"
