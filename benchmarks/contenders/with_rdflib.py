"""Making terms of triples that are already extracted, and adding them to an rdflib graph."""

import json
from functools import cache

import job
from rdflib import Graph, Literal, URIRef


@cache
def resource(term):
    return URIRef(term[1:-1])


def add(triples, output):
    graph = Graph()
    with open(triples, encoding="utf-8") as lines:
        for line in lines:
            subject, predicate, value = line[:-3].split(" ", 2)
            if value[0] == "<":
                term = resource(value)
            else:
                term = Literal(json.loads(value) if "\\" in value else value[1:-1])
            graph.add((resource(subject), resource(predicate), term))
    job.keep_graph(graph, output)


job.run(add)
