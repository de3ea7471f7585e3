import pytest

from html2rdf import Page
from html2rdf.options import Options
from html2rdf.sources import Needs
from html2rdf.sources.navigation import BrowseStep
from html2rdf.studio.inputs import StudioInputs


def test_a_file_that_holds_pages_is_opened_again_when_it_changes(tmp_path):
    feed = tmp_path / "feed.csv"
    feed.write_text("one")
    inputs = StudioInputs(
        lambda _: [Page("", name=row) for row in feed.read_text().split()], [str(feed)]
    )
    before = inputs.listing()
    assert inputs.listing() == before
    feed.write_text("one two")
    after = inputs.listing()
    assert after["labels"] == ["one", "two"]
    assert after["stamps"][0] != before["stamps"][0]
    feed.unlink()
    assert inputs.listing()["labels"] == ["one", "two"]


class Watched:
    """Inputs that are never really read, and that record the `accept` of each opening."""

    def __init__(self, location, **options):
        self.saved, self.openings = Needs(), []
        self.inputs = StudioInputs(self._open, [location], lambda: self.saved, Options(**options))

    def _open(self, needs):
        self.openings.append(needs.accept)
        return [Page("")]

    def type(self, *accept):
        self.inputs.edited_accept = accept
        self.inputs.listing()

    def save(self, needs):
        self.saved = needs
        self.inputs.listing()


def test_files_are_opened_again_when_the_typed_accept_changes(tmp_path):
    watched = Watched(str(tmp_path))
    for kind in ("html", "json", "json"):
        watched.type(kind)
    assert watched.openings == [("html",), ("json",)]


@pytest.mark.parametrize(
    ("location", "options"),
    [("https://s.example/", {}), ("a.html", {"urls": "urls.txt"}), ("a.html", {"browser": True})],
)
def test_a_site_is_asked_again_only_when_another_accept_is_saved(location, options):
    watched = Watched(location, **options)
    watched.type("json")
    watched.type("html", "json")
    assert watched.openings == [("html",)]
    for needs in (Needs(accept=("json",)), None, Needs(accept=("json",))):
        watched.save(needs)
    assert watched.openings == [("html",), ("json",)]


def test_a_browse_step_that_only_moves_to_another_line_renders_nothing_again():
    watched = Watched("https://s.example/", browser=True)
    for line in (4, 5):
        watched.save(Needs(browse=(BrowseStep("click", ".go", "css", f"p.yaml:{line}"),)))
    assert len(watched.openings) == 2


@pytest.mark.parametrize(("location", "options"), [("-", {}), ("a.html", {"urls": "-"})])
def test_standard_input_is_read_only_once(location, options):
    watched = Watched(location, **options)
    watched.type("json")
    watched.save(Needs(accept=("json",)))
    assert watched.openings == [("html",)]
