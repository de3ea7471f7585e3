"""Outputs as multisets of values, which are equal whatever the order and the syntax."""

import csv
import json
import re
from collections import Counter, defaultdict

# Each program numbers a page's unnamed resources in its own way.
NUMBERED = re.compile(rb"#h2r-[^>]*>")


def triples(path):
    import pyoxigraph

    found = pyoxigraph.parse(path=path)
    if path.suffix in (".nq", ".trig"):
        found = (quad.triple for quad in found)
    return found


def resources(path):
    """Each resource with its page and all its statements, so a value in the wrong one differs."""
    import pyoxigraph

    lines = pyoxigraph.serialize(triples(path), format=pyoxigraph.RdfFormat.N_TRIPLES)
    statements = defaultdict(list)
    for line in lines.splitlines():
        subject, _, statement = line.partition(b" ")
        statements[subject].append(statement)
    return Counter(
        NUMBERED.sub(b"#>", b" ".join([subject, *sorted(said)]))
        for subject, said in statements.items()
    )


def lines(path):
    return Counter(path.read_text("utf-8").splitlines())


def json_lines(path):
    with path.open(encoding="utf-8") as lines:
        return Counter(json.dumps(json.loads(line), sort_keys=True) for line in lines)


def rows(path):
    """Cells by their column's own name. Only html2rdf adds a column for the page."""
    with path.open(encoding="utf-8", newline="") as file:
        return Counter(
            tuple(
                (re.split("[.:]", name)[-1], cell) for name, cell in row.items() if name != "page"
            )
            for row in csv.DictReader(file)
        )


def items(path):
    """The texts of each embedded item by local name, from our triples or from extruct's JSON."""
    if path.suffix == ".nt":
        import pyoxigraph

        texts = defaultdict(list)
        for triple in triples(path):
            if isinstance(triple.object, pyoxigraph.Literal):
                texts[triple.subject].append((triple.predicate.value, triple.object.value))
        found = texts.values()
    else:
        with path.open(encoding="utf-8") as lines:
            found = [item for line in lines for item in _nested_items(json.loads(line))]
    return Counter(
        tuple(sorted((re.split("[/#:]", name)[-1], text) for name, text in item))
        for item in found
        if item
    )


def _nested_items(node):
    texts = []
    for name, given in node.items():
        if name.startswith("@"):
            continue
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, str):
                texts.append((name, value))
            elif "@value" in value:
                texts.append((name, value["@value"]))
            else:
                yield from _nested_items(value)
    yield texts


def difference(values, expected):
    """Why two outputs differ, or None. Two empty outputs prove nothing."""
    if not values or not expected:
        return "an output has no values"
    if dict.__eq__(values, expected):
        return None
    sides = {"extra": values - expected, "missing": expected - values}
    return "; ".join(
        f"{odd.total()} {side}, such as {next(iter(odd))!r:.700}"
        for side, odd in sides.items()
        if odd
    )
