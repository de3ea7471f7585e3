"""`diff` on whole files, and the digest that tells whether blank nodes differ only in labels."""

import random
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from html2rdf import diff
from html2rdf.graphs.canonical import connected_digest
from html2rdf.graphs.difference import DifferenceBuilder

pytestmark = pytest.mark.usefixtures("in_a_folder")

PREFIXES = "@prefix : <urn:x:> . @prefix schema: <https://schema.org/> .\n"


def compare(old, new, **options):
    Path("old.ttl").write_text(PREFIXES + old, "utf-8")
    Path("new.ttl").write_text(PREFIXES + new, "utf-8")
    return diff("old.ttl", "new.ttl", **options)


def turtle(triples):
    return "".join(f"{s} {p} {o} .\n" for s, p, o in triples)


def test_the_command_prints_the_difference_and_has_status_1(cli):
    compare(':a :p 1 ; :q "x" .', ':a :p 2 ; :q "x" . :b :r :a .')
    done = cli("diff", "old.ttl", "-", stdin=Path("new.ttl").read_bytes())
    assert done.returncode == 1
    assert done.stdout == (
        "triples: 1 added, 0 removed, 1 changed\n\n"
        ':p: 1 changed\n  ~ :a  "1"^^xsd:integer -> "2"^^xsd:integer\n\n'
        ":r: 1 added\n  + :b  :a\n"
    )
    done = cli("diff", "old.ttl", "old.ttl")
    assert (done.returncode, done.stdout) == (0, "no differences\n")
    assert cli("diff", "-", "-").returncode == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (":a :p 1, 2, 1 .", ":a :p 2, 1 ."),
        (':a :p "x"@en-GB .', ':a :p "x"@EN-gb .'),
        (":g { :a :p 1 } :h { :a :p 1 }", ":a :p 1 ."),
        (":a :p [ :q 1 ], [ :q 2 ] .", ":a :p [ :q 2 ], [ :q 1 ] ."),
        ("_:a :p 1 . _:b :p 2 .", "_:b :p 1 . _:a :p 2 ."),
        (f":a :p ({' 1' * 2000}) .", f":a :p ({' 1' * 2000}) ."),
    ],
    ids=range(6),
)
def test_what_does_not_count(old, new):
    assert not compare(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (":a :p 2.50 .", ":a :p 2.5 ."),
        (':a :p "x <urn:g>" .', ':a :p "x" .'),
        (":a :p [], [] .", ":a :p [] ."),
        (":a :p (1 2) .", ":a :p (2 1) ."),
        ("[ :p 1 ; :q 1 ] . [ :p 2 ; :q 2 ] .", "[ :p 1 ; :q 2 ] . [ :p 2 ; :q 1 ] ."),
        ("_:a :p _:b . _:b :p _:a .", "_:a :p _:a . _:b :p _:b ."),
    ],
)
def test_what_counts(old, new):
    assert compare(old, new)


def test_a_change_deep_in_blank_nodes_is_one_change_that_says_where():
    shop = '[ schema:name "Oats" ; :offer [ :price {} ; :unit "kg" ] ] . [ :offer [ :price 7 ] ] .'
    difference = compare(shop.format(1), shop.format(2))
    assert (difference.added, difference.removed, difference.changed) == (0, 0, 1)
    assert str(difference).endswith('# :offer of "Oats"')


def test_a_change_of_white_space_can_be_seen():
    assert str(compare(':a :p "1 kg" .', ':a :p "1\xa0kg" .')).endswith(r'"1 kg" -> "1\xa0kg"')
    assert str(compare(':a :p "1 kg" .', ':a :p "1\tkg" .')).endswith(r'"1 kg" -> "1\tkg"')


def test_generated_names_can_be_ignored():
    old, new = "<urn:p#h2r-1> :p 1 .", "<urn:p#h2r-1> :p 0 . <urn:p#h2r-2> :p 1 ."
    assert compare(old, new).changed == 1
    difference = compare(old, new, ignore_generated_names=True)
    assert (difference.added, difference.removed, difference.changed) == (1, 0, 0)


NAMED = st.tuples(
    st.sampled_from([f"<urn:s{n}>" for n in range(5)]),
    st.sampled_from(["<urn:p>", "<urn:q>"]),
    st.sampled_from(['"a"', '"b"@en', '"c"@en', '"\\" \'"', "<urn:s1>"]),
)


@settings(max_examples=15)
@given(st.lists(NAMED, max_size=30), st.lists(NAMED, max_size=30))
def test_files_give_the_same_difference_as_triples_in_memory(old, new):
    builder = DifferenceBuilder()
    builder.add(old, new)
    assert compare(turtle(old), turtle(new)) == builder.finish()


NODES = [f"_:n{n}" for n in range(5)]


def renamed(triples, order):
    labels = dict(zip(NODES, order, strict=True))
    return {(labels.get(s, s), p, labels.get(o, o)) for s, p, o in triples}


def test_digests_are_equal_exactly_if_some_renaming_makes_the_triples_equal():
    rng, digests = random.Random(1), {}
    for _ in range(300):
        triples = {(NODES[n], "<p>", NODES[rng.randrange(n)]) for n in range(1, len(NODES))}
        for _ in range(rng.randrange(5)):
            triples.add((rng.choice(NODES), "<p>", rng.choice([*NODES, '"x"'])))
        form = min(tuple(sorted(renamed(triples, order))) for order in permutations(NODES))
        for copy in (triples, form):
            assert digests.setdefault(form, connected_digest(copy, NODES)) == connected_digest(
                copy, NODES
            )
    assert len(set(digests.values())) == len(digests)


@pytest.mark.parametrize("seed", range(8))
def test_new_labels_never_count_and_a_lost_triple_always_does(seed):
    rng = random.Random(seed)
    terms = [*NODES, "<urn:a>"]
    triples = sorted({(rng.choice(terms), "<urn:p>", rng.choice([*terms, "1"])) for _ in range(7)})
    order = rng.sample(NODES, len(NODES))
    assert not compare(turtle(triples), turtle(sorted(renamed(triples, order))))
    difference = compare(turtle(triples), turtle(sorted(renamed(triples[1:], order))))
    assert difference.removed - difference.added == 1
