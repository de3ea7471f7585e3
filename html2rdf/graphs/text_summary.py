"""A description as plain text, and the phrases that the HTML page shares with it."""

from collections import Counter
from collections.abc import Iterator

from html2rdf.errors import counted
from html2rdf.graphs.names import Names, is_nameless
from html2rdf.graphs.summary import NO_CLASS, Finding, PropertySummary, Summary
from html2rdf.terms import RDF, XSD

_MAX_LISTED = 8
"""The number of languages, datatypes or linked classes that are named for one property."""
_WIDEST_VALUES = 86
"""The characters for a property's name and its common values. One value is always shown."""
_MAX_FINDINGS_PER_KIND = 20
_WIDEST_COLUMN = 32


def as_text(summary: Summary) -> str:
    """Return a description as lines that are safe for a terminal."""
    return "".join(f"{line}\n" for line in _lines(summary))


def _lines(summary: Summary) -> Iterator[str]:
    names = Names(summary.prefixes)
    yield f"{summary.name}: {', '.join(counted(n, noun) for noun, n in totals(summary).items())}"
    for one in summary.classes:
        yield ""
        yield f"{class_name(one.iri, names)}: {counted(one.resources, 'resource')}"
        labels = [names.show(f"<{used.iri}>") for used in one.properties]
        width = min(max(map(len, labels), default=0), _WIDEST_COLUMN)
        for label, used in zip(labels, one.properties, strict=True):
            kinds = [
                f"{kind} ({count:,})" if count != used.triples else kind
                for kind, count in value_kinds(used, names)
            ]
            yield f"  {label:{width}}  {percent(used.share):>4}  {', '.join(kinds)}"
            values = [
                names.show(value, bare=True) + (f" ×{count:,}" if count > 1 else "")
                for value, count in telling_values(used)
            ]
            while len(values) > 1 and width + len(", ".join(values)) > _WIDEST_VALUES:
                values.pop()
            if values:
                more = ", …" if used.distinct_values > len(values) else ""
                yield f"  {'':{width}}        {', '.join(values)}{more}"
    yield ""
    yield f"{counted(len(summary.findings), 'finding')}:" if summary.findings else "no findings"
    findings, left_out = shown_findings(summary)
    for finding in findings:
        yield f"  {finding.kind}: {finding.message}"
        for subject, _, value in finding.examples:
            yield f"    {names.show(subject)}  {names.show(value)}"
    if left_out:
        yield f"  {left_out}"


def totals(summary: Summary) -> dict[str, int]:
    """Return the headline numbers of a graph, by the noun for what each one counts."""
    return {
        "distinct triple": summary.triples,
        "resource": summary.resources,
        "class": sum(one.iri is not None for one in summary.classes),
    }


def shown_findings(summary: Summary) -> tuple[list[Finding], str]:
    """Return the first findings of each kind, and a sentence on the others if there are any."""
    seen: Counter[str] = Counter()
    shown = []
    for finding in summary.findings:
        seen[finding.kind] += 1
        if seen[finding.kind] <= _MAX_FINDINGS_PER_KIND:
            shown.append(finding)
    more = len(summary.findings) - len(shown)
    return shown, f"… and {more:,} more; --format json lists them all" if more else ""


def class_name(iri: str | None, names: Names) -> str:
    """Return the short form of a class, or the words for having none."""
    return names.show(f"<{iri}>") if iri else NO_CLASS


def percent(share: float) -> str:
    """Return a share as a whole percentage, which is 100% only for all, and never 0%."""
    return "100%" if share == 1 else "<1%" if share < 0.01 else f"{min(share, 0.99):.0%}"


def value_kinds(used: PropertySummary, names: Names) -> list[tuple[str, int]]:
    """Return the linked classes, languages and datatypes of a property, with numbers of values."""
    kinds = [(f"→ {class_name(link.target, names)}", link.triples) for link in used.links]
    # A value with two classes is in two links, so the links may add up to more than the values.
    if (unlinked := used.iris + used.blank_nodes - sum(count for _, count in kinds)) > 0:
        kinds.append(("IRI" if used.iris else "blank node", unlinked))
    kinds += [(f"text@{language}", count) for language, count in used.languages.items()]
    for datatype, count in used.datatypes.items():
        if datatype != f"{RDF}langString":
            name = "text" if datatype == f"{XSD}string" else names.show(f"<{datatype}>")
            kinds.append((name, count))
    kinds.sort(key=lambda kind: -kind[1])
    if rest := kinds[_MAX_LISTED:]:
        kinds[_MAX_LISTED:] = [(counted(len(rest), "other"), sum(count for _, count in rest))]
    return kinds


def telling_values(used: PropertySummary) -> list[tuple[str, int]]:
    """Return a property's common values, except for generated names, which say nothing."""
    return [item for item in used.common_values.items() if not is_nameless(item[0])]
