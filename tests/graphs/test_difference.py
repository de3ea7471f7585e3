"""Counting and printing a difference from lost and gained triples."""

from html2rdf.graphs.difference import Change, DifferenceBuilder

NAME = "<https://schema.org/name>"


def built(*parts):
    builder = DifferenceBuilder({"ex": "urn:ex:"})
    for old, new in parts:
        builder.add(
            [("<urn:ex:a>", NAME, value) for value in old],
            [("<urn:ex:a>", NAME, value) for value in new],
        )
    return builder.finish()


def test_the_same_triples_are_no_difference():
    difference = built((['"a"'], ['"a"']))
    assert not difference
    assert str(difference) == "no differences"


def test_a_changed_value_is_paired_within_its_language():
    assert str(built((['"Oat"@en', '"Same"'], ['"Hafer"@de', '"Oats"@en', '"Same"']))) == (
        "triples: 1 added, 0 removed, 1 changed\n\n"
        "schema:name: 1 added, 1 changed\n"
        '  + ex:a  "Hafer"@de\n'
        '  ~ ex:a  "Oat"@en -> "Oats"@en'
    )


def test_examples_are_few_and_do_not_depend_on_order():
    parts = [([f'"{number}"'], []) for number in range(9)]
    difference = built(*parts)
    assert difference == built(*reversed(parts))
    assert difference.removed == 9
    assert difference.predicates[NAME[1:-1]].examples == [
        Change("<urn:ex:a>", f'"{number}"', None) for number in range(3)
    ]


def test_long_texts_are_shown_where_they_differ_and_cannot_command_a_terminal():
    text = str(built(([f'"{"x" * 500} old"'], [f'"{"x" * 500} new\x1b[2J"'])))
    assert 'x old" -> "…x' in text
    assert text.endswith('new\\x1b[2J"')
