"""A digest of triples with connected blank nodes, which does not depend on the nodes' labels.

pyoxigraph's canonical form is not used, since its time explodes where many nodes are alike.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import TypeAlias

from html2rdf.terms import Triple

_Links: TypeAlias = dict[str, dict[str, list[str]]]
"""For each node, its neighbours with the predicates that lead to them or come from them."""
_Colours: TypeAlias = dict[str, str]
"""For each node, a hash of all that is known to tell it from the others."""
_DIGEST_BYTES = 16
_MAX_NODES_TO_SEARCH = 64
"""Among more nodes than this on cycles, a tie is broken without trying each of the tied nodes."""


def connected_digest(triples: Iterable[Triple], blank: Collection[str]) -> str:
    """Return a digest of triples whose `blank` nodes are all connected.

    Triples with the same digest differ only in labels. The reverse holds too, except for some large
    webs of nodes that have cycles, and no values to tell them apart.
    """
    facts: dict[str, list[str]] = {node: [] for node in blank}
    links: _Links = {node: defaultdict(list) for node in blank}
    for subject, predicate, value in triples:
        if subject == value:
            facts[subject].append(f"={predicate}")
        elif value not in blank:
            facts[subject].append(f">{predicate}{value}")
        elif subject not in blank:
            facts[value].append(f"<{predicate}{subject}")
        else:
            links[subject][value].append(f">{predicate}")
            links[value][subject].append(f"<{predicate}")
    _fold_trees(facts, links)
    colours = {node: _hash(facts[node]) for node in links}
    if len(colours) == 1:
        return colours.popitem()[1]
    distinct = _tell_apart(colours, links)
    return _hash(
        f"{colours[node]}{distinct[node]}{_surroundings(node, distinct, links)}" for node in links
    )


def _fold_trees(facts: dict[str, list[str]], links: _Links) -> None:
    """Turn each node with one neighbour into a fact of that neighbour, from the leaves inwards.

    What remains is the one or two nodes at the centre of a tree, or the nodes on cycles.
    """
    leaves = [node for node in links if len(links[node]) == 1]
    while leaves and len(links) > 2:
        parents = set()
        for leaf in leaves:
            (parent,) = links.pop(leaf)
            facts[parent].append(f"{sorted(links[parent].pop(leaf))}{_hash(facts.pop(leaf))}")
            parents.add(parent)
        leaves = [node for node in parents if len(links[node]) == 1]


def _tell_apart(colours: _Colours, links: _Links) -> _Colours:
    """Give each node a colour of its own, by its neighbours and then by breaking ties."""
    colours = _refined(colours, links)
    while ties := [colour for colour, count in Counter(colours.values()).items() if count > 1]:
        tie = min(ties)
        tied = [node for node in colours if colours[node] == tie]
        if len({_hash(f"{n}{sorted(by)}" for n, by in links[node].items()) for node in tied}) == 1:
            # Nodes with the very same neighbours can be swapped, so any order will do.
            choices = [{node: _hash([tie, f"#{place}"]) for place, node in enumerate(tied)}]
        else:
            candidates = tied if len(colours) <= _MAX_NODES_TO_SEARCH else tied[:1]
            choices = [{node: _hash([tie])} for node in candidates]
        outcomes = [_refined(colours | choice, links) for choice in choices]
        colours = min(outcomes, key=lambda outcome: sorted(outcome.values()))
    return colours


def _refined(colours: _Colours, links: _Links) -> _Colours:
    """Mix the colours of each node's neighbours into its own, until that separates no more."""
    while len(set(colours.values())) < len(colours):
        mixed = {
            node: _hash([colour + _surroundings(node, colours, links)])
            for node, colour in colours.items()
        }
        if len(set(mixed.values())) == len(set(colours.values())):
            return mixed
        colours = mixed
    return colours


def _surroundings(node: str, colours: _Colours, links: _Links) -> str:
    return _hash(f"{sorted(by)}{colours[other]}" for other, by in links[node].items())


def _hash(lines: Iterable[str]) -> str:
    return blake2b("\n".join(sorted(lines)).encode(), digest_size=_DIGEST_BYTES).hexdigest()
