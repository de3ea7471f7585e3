import json

from html2rdf.studio.drafts import DraftStore, EditorDraft
from html2rdf.studio.pipeline_file import SavedText

BASE = SavedText("a: 1\n", "v1")


def test_a_draft_of_format_1_opens(tmp_path):
    stored = {"format": 1, "text": "é \ud800", "base": {"text": "a: 1\n", "version": "v1"}}
    (tmp_path / ".p.yaml.0a.draft").write_text(json.dumps(stored))
    assert DraftStore(str(tmp_path / "p.yaml")).take_over("b", "", BASE) == EditorDraft(
        "é \ud800", BASE
    )
    assert [path.name for path in tmp_path.iterdir()] == [".p.yaml.b.draft"]


def test_what_cannot_be_read_is_left_alone(tmp_path):
    later = {"format": 2, "text": "x", "base": BASE._asdict()}
    for name, content in {"a": "{", "b": "[]", "c": json.dumps(later)}.items():
        (tmp_path / f".p.yaml.{name}.draft").write_text(content)
    assert DraftStore(str(tmp_path / "p.yaml")).take_over("d", "a", BASE) is None
    assert len(list(tmp_path.iterdir())) == 3


def test_each_window_gets_its_own_draft_back(tmp_path):
    drafts = DraftStore(str(tmp_path / "p.yaml"))
    drafts.save("a", 1, EditorDraft("one", BASE))
    drafts.save("b", 1, EditorDraft("two", BASE))
    drafts.save("c", 1, None)
    assert drafts.take_over("a2", "a", BASE).text == "one"
    assert drafts.take_over("b2", "b", BASE).text == "two"


def test_a_late_call_does_not_replace_a_newer_draft(tmp_path):
    drafts = DraftStore(str(tmp_path / "p.yaml"))
    drafts.save("a", 2, EditorDraft("new", BASE))
    drafts.save("a", 1, None)
    assert drafts.take_over("b", "", BASE).text == "new"


def test_a_draft_that_was_saved_since_is_removed(tmp_path):
    drafts = DraftStore(str(tmp_path / "p.yaml"))
    drafts.save("a", 1, EditorDraft("saved", BASE))
    assert drafts.take_over("b", "a", SavedText("saved", "v2")) is None
    assert not list(tmp_path.iterdir())
