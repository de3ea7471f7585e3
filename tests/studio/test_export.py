import os
import shlex
from contextlib import closing

import pytest

from html2rdf.errors import UsageError
from html2rdf.options import Options
from html2rdf.page import Page
from html2rdf.sources.files import File
from html2rdf.studio.dataset.calls import Dataset
from html2rdf.studio.dataset.command import command_view
from html2rdf.studio.inputs import MOST_PAGES, StudioInputs
from html2rdf.studio.request import CallArguments

PIPELINE = "properties:\n  schema:name: h1\n"


def test_the_command_has_the_words_that_the_studio_was_started_with():
    given = {"base": "https://s.example/?a&b", "browser": True, "header": ["Accept: */*"]}
    inputs = ["it's $(here).html", "-a.html", "pages/*.htm"]
    view = command_view("my rules.yaml", inputs, Options.checked(given), "my rules.csv")
    words = shlex.split(view["command"])
    assert words[:6] == ["html2rdf", "run", "my rules.yaml", inputs[0], "./-a.html", inputs[2]]
    flags = ["--base", given["base"], "--header", "Accept: */*", "--browser", "-o", "my rules.csv"]
    assert words[6:] == flags
    assert not view["lacksSecrets"]


def test_the_command_shows_no_secret():
    inputs = ["https://me:hush@s.example/?token=hush&page=2"]
    view = command_view("p.yaml", inputs, Options.checked({"header": ["X-Key: hush"]}), "p.csv")
    assert "hush" not in view["command"]
    assert "page=2" in view["command"]
    assert view["lacksSecrets"]


def test_an_export_has_the_pages_that_the_studio_does_not_offer(tmp_path):
    paths = [tmp_path / f"{number}.html" for number in range(MOST_PAGES + 5)]
    for path in paths:
        path.write_text(f"<h1>Page {path.stem}</h1>")
    offered = [File(str(path), path.name, path.as_uri()) for path in paths[:MOST_PAGES]]
    inputs = StudioInputs(lambda _: offered, [str(tmp_path)])
    with closing(Dataset("p.yaml", inputs, Options())) as dataset:
        answer = dataset.calls["export"](CallArguments({"text": PIPELINE, "format": "csv"}))
        file = dataset.downloads[answer["url"]]
        assert file.read_text().count(",Page ") == answer["pages"] == len(paths)
    assert not file.exists()


def test_an_export_follows_no_link_and_names_the_page_that_it_lacks(studio):
    text = f"follow: a\n{PIPELINE}"
    running = studio(text, "<h1>A</h1><a href=/next>Next</a>", "")
    answer = running.call("export", text=text, format="ttl")
    assert (answer["pages"], answer["problems"]) == (1, 1)
    assert "follows no links" in answer["messages"][0]
    assert answer["messages"][1].endswith("1.html: is empty")
    assert '"A"' in running.send("GET", f"/{running.server.token}/{answer['url']}")[1]
    assert running.send("GET", f"/{answer['url']}")[0] == 403


def exported_csv(inputs, text):
    with closing(Dataset("p.yaml", inputs, Options())) as dataset:
        answer = dataset.calls["export"](CallArguments({"text": text, "format": "csv"}))
        return dataset.downloads[answer["url"]].read_text()


def test_an_export_reads_the_inputs_as_the_edited_pipeline_asks(tmp_path):
    page = tmp_path / "a.html"
    page.write_text("<h1>Page</h1>")
    (tmp_path / "b.json").write_text('{"name": "Data"}')
    inputs = StudioInputs(lambda _: [File(str(page), page.name, page.as_uri())], [str(tmp_path)])
    assert ",Data" in exported_csv(inputs, "accept: [json]\nproperties: {name: {json: name}}")


def test_an_export_does_not_read_a_device_or_pipe_again():
    inputs = StudioInputs(lambda _: [Page("<h1>Once</h1>", "https://s.example/")], [os.devnull])
    assert ",Once" in exported_csv(inputs, PIPELINE)


def test_an_export_does_not_leave_out_the_steps_of_browse():
    inputs = StudioInputs(lambda _: [Page("<h1>A</h1>", "https://s.example/")])
    with pytest.raises(UsageError, match="start the studio with --browser"):
        exported_csv(inputs, f"browse: [{{click: h1}}]\n{PIPELINE}")
