import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

# Waiting ends as soon as it can, so a long limit costs nothing and spares a busy machine.
expect.set_options(timeout=30_000)

PROGRAMS = {"chromium": ["chromium", "google-chrome"], "firefox": ["firefox", "firefox-esr"]}


def pytest_generate_tests(metafunc):
    """Every test runs in Chromium. Those of a module with `IN_FIREFOX_TOO` run in both."""
    names = list(PROGRAMS) if getattr(metafunc.module, "IN_FIREFOX_TOO", False) else ["chromium"]
    metafunc.parametrize("tab", names, indirect=True, scope="module")


@pytest.fixture(scope="module")
def tab(request):
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if program is None:
        pytest.skip(f"there is no {request.param} on PATH")
    with sync_playwright() as playwright:
        channel = "moz-firefox" if request.param == "firefox" else None
        browser = getattr(playwright, request.param).launch(
            executable_path=program, channel=channel
        )
        yield browser.new_page()
        browser.close()


@pytest.fixture
def visit(tab, studio):
    """Open a new studio. Gives the window and the page's frame. `view` is a tab or None."""
    errors = []

    def note(error):
        # Firefox counts it as an error when it refuses one of a page's requests.
        if "settings blocked" not in str(error):
            errors.append(error)

    def leave(dialog):
        dialog.accept()

    def start(pipeline, *markups, view="resources"):
        start.studio = studio(pipeline, *markups)
        tab.goto(start.studio.server.url)
        expect(tab.locator("#status")).to_contain_text(re.compile("triple|error"))
        if view:
            tab.click(f"[data-view={view}]")
        return tab, tab.frame_locator("#frame")

    tab.on("pageerror", note)
    tab.on("dialog", leave)
    tab.set_viewport_size({"width": 1280, "height": 800})
    yield start
    tab.goto("about:blank")
    tab.remove_listener("pageerror", note)
    tab.remove_listener("dialog", leave)
    assert not errors


@pytest.fixture
def command(tmp_path):
    """Start `html2rdf studio` on the folder `pages`. Gives the process, and the address.

    The messages of the studio and its workers go to `terminal.txt`.
    """
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/a.html").write_text("<h1>Title</h1>")
    (tmp_path / "p.yaml").write_text("properties:\n  schema:name: h1\n")
    words = [sys.executable, "-m", "html2rdf", "studio", "p.yaml", "pages", "--no-open"]
    processes = []

    def start():
        with (tmp_path / "terminal.txt").open("a") as terminal:
            process = subprocess.Popen(
                words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=terminal, text=True
            )
        processes.append(process)
        return process, process.stdout.readline().strip()

    yield start
    for process in processes:
        process.kill()
        process.communicate()
