import pytest
from hypothesis import given
from hypothesis import strategies as st

from html2rdf.studio.merging import merge_texts

TEXTS = st.lists(st.sampled_from("abcde"), max_size=6).map("\n".join)


@pytest.mark.parametrize(
    ("mine", "theirs", "both"),
    [
        ("A b c", "a b C", "A b C"),
        ("a b c x", "a b c y", "a b c y x"),
        ("a B c", "a B c d", "a B c d"),
        ("a c", "z a b c", "z a c"),
        ("a X c", "a Y c", None),
        ("a c", "a B c", None),
    ],
)
def test_two_sets_of_changes(mine, theirs, both):
    texts = (text.replace(" ", "\n") for text in ("a b c", mine, theirs))
    assert merge_texts(*texts) == (both and both.replace(" ", "\n"))


@given(TEXTS, TEXTS, TEXTS)
def test_a_merge_loses_no_new_line(base, mine, theirs):
    assert (
        merge_texts(base, mine, base)
        == merge_texts(base, base, mine)
        == merge_texts(base, mine, mine)
        == mine
    )
    if (both := merge_texts(base, mine, theirs)) is not None:
        assert set(mine + theirs) - set(f"{base}\n") <= set(both)
