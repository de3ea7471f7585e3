from html2rdf import Page
from html2rdf.studio.inputs import StudioInputs


def test_a_file_that_holds_pages_is_opened_again_when_it_changes(tmp_path):
    feed = tmp_path / "feed.csv"
    feed.write_text("one")
    inputs = StudioInputs(
        lambda: [Page("", name=row) for row in feed.read_text().split()], [str(feed)]
    )
    before = inputs.listing()
    assert inputs.listing() == before
    feed.write_text("one two")
    after = inputs.listing()
    assert after["labels"] == ["one", "two"]
    assert after["stamps"][0] != before["stamps"][0]
    feed.unlink()
    assert inputs.listing()["labels"] == ["one", "two"]
