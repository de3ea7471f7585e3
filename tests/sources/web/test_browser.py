import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time

import pytest
from sources.web.titles import YAML, crawl, moved, page, run

from html2rdf import Page
from html2rdf.errors import UsageError

browser = pytest.importorskip("html2rdf.sources.web.browser", reason="Playwright is not installed")

PROGRAM = os.environ.get("HTML2RDF_TEST_BROWSER", "chrom")
SCRIPT = {"Content-Type": "text/javascript"}
SHOW = """<body><script>
const show = text => document.body.appendChild(document.createElement("h1")).append(text);
const read = (...asked) => fetch(...asked).then(r => r.text()).then(show, () => show("refused"));
</script>"""


@pytest.fixture
def program():
    try:
        return browser.find_program(PROGRAM)
    except UsageError:
        pytest.skip("no Chromium or Chrome is on PATH")


def scripted(code):
    return f"{SHOW}<script>{code}</script>"


def test_local_files_from_the_command_line(program, cli, tmp_path):
    (tmp_path / "p.yaml").write_text(YAML)
    (tmp_path / "site/a").mkdir(parents=True)
    (tmp_path / "site/app.js").write_text("show('Grüße ' + new URL('x', location))")
    (tmp_path / "site/a/b c.html").write_text(f"{SHOW}<script type=module src=../app.js></script>")
    done = cli("run", "p.yaml", "--browser-program", program, "--browser", "site")
    assert f'"Grüße {(tmp_path / "site/a/x").as_uri()}"' in done.stdout
    assert (done.returncode, "warning" in done.stderr) == (0, False)


def test_a_local_page_cannot_read_files_or_private_addresses(program, serve, tmp_path):
    private = serve({"/": (200, {"Access-Control-Allow-Origin": "*"}, "secret")})
    (folder := tmp_path / "site").mkdir()
    for path in (tmp_path / "outside.js", folder / ".hidden.js", folder / "data.txt"):
        path.write_text("show('secret')")
    (folder / "link.js").symlink_to(tmp_path / "outside.js")
    names = ["../outside.js", "..%2Foutside.js", ".hidden.js", "data.txt", "link.js", private.url]
    names.append((tmp_path / "outside.js").as_uri())
    tags = "".join(f"<script src='{n}'></script><script>read('{n}')</script>" for n in names)
    (folder / "a.html").write_text(SHOW + tags)
    (folder / "b.html").write_text(scripted(f"show('B'); onload = () => location = '{names[-1]}'"))
    (folder / "c.html").write_text(scripted("location = 'data.txt'"))
    result = run(folder, browser=program)
    assert "c.html: goes on to another page" in result.problems[0]
    assert (result.titles, private.requests) == (["refused", "B"], [])
    assert "one of its requests failed" in result.warnings[0]


def test_pages_from_the_web_and_from_memory(program, serve):
    site = serve(
        {
            "/data": (
                200,
                {"Set-Cookie": "a=b"},
                scripted("read('/api', {method: 'POST', body: 'x'})"),
            ),
            "/api": lambda request: f"{request.body.decode()} {request.headers['Cookie']}",
            "/koi": (200, {"Content-Type": "text/html;charset=koi8-r"}, "<h1>щи".encode("koi8-r")),
            "/leave": "<h1>Left</h1><script>location = '/old'</script>",
            "/old": moved("/new"),
            "/new": scripted("show(location.pathname)"),
            "/broken": "<h1>Left</h1><meta http-equiv=refresh content='0;url=/gone'>",
            "/app": scripted("show(location.hash)"),
        }
    )
    paths = ["/data", "/koi", "/leave", "/broken", "/app#/1", "/app#/2"]
    result = run(
        [*(site.url + path for path in paths), Page(scripted("show('é')"))], browser=program
    )
    assert result.titles == ["x a=b", "щи", "/new", "#/1", "#/2", "é"]
    assert result.pages[2][0] == f"{site.url}/new"
    assert result.problems == [
        f"{site.url}/broken: goes on to {site.url}/gone, which gave HTTP 404 Not Found"
    ]


def test_wait_holds_until_the_rules_match(program):
    late = Page(scripted("setTimeout(show, 1200, 'Late')"))
    result = run(late, browser=program, wait=60)
    assert (result.titles, result.warnings) == (["Late"], [])
    result = run(Page("<p>Never", "https://example.org/"), browser=program, wait=0.2)
    assert result.warnings[0] == "some rule had no match after --wait 0.2: https://example.org/"


def test_links_that_a_script_wrote_are_followed(program, serve):
    site = serve({"/": "<script>document.write('<h1>S</h1><a href=b>')</script>", "/b": page("B")})
    assert crawl(site.url, browser=program).titles == ["S", "B"]


def test_a_script_that_never_ends_fails_only_its_page(program):
    result = run(
        [Page("<script>for(;;);</script>"), Page(page("Fine"))], browser=program, timeout=10
    )
    assert result.titles == ["Fine"]
    assert "did not finish loading" in result.problems[0]


def test_headers_go_only_to_their_origin(program, serve):
    other = serve({"/1.js": (200, SCRIPT, "show(1)"), "/2.js": (200, SCRIPT, "show(2)")})
    markup = f"{SHOW}<script src={other.url}/1.js></script><script src=/2.js></script>"
    markup += f"<script>read('{other.url}/1.js')</script>"
    site = serve({"/": markup, "/2.js": moved(f"{other.url}/2.js")})
    result = run(site.url, browser=program, header="X-Key: k")
    assert result.titles == ["1", "2", "refused"]
    assert {headers["X-Key"] for _, headers in site.requests} == {"k"}
    assert {headers["X-Key"] for _, headers in other.requests} == {None}
    assert all("html2rdf/" in headers["User-Agent"] for _, headers in other.requests)


def test_a_public_page_cannot_reach_a_private_address(program, serve, public_site):
    private = serve({"/": (200, {"Access-Control-Allow-Origin": "*"}, page("secret"))})
    code = f"""
        const target = "{private.url}";
        read(target); read("/out"); read("/own"); open(target); navigator.sendBeacon(target);
        new WebSocket(target.replace("http", "ws"));
        new Worker(URL.createObjectURL(new Blob([`fetch("${{target}}")`])));
    """
    markup = scripted(code) + f"<iframe src={private.url}></iframe><img src={private.url}>"
    site = public_site({"/": markup, "/out": moved(private.url), "/own": "own"})
    site.pages["/leave"] = f"<script>location = '{private.url}'</script>"
    result = run([site.url, f"{site.url}/leave"], browser=program)
    assert sorted(result.titles) == ["own", "refused"]
    assert "private address" in result.problems[0]
    assert private.requests == []


@pytest.mark.skipif(not shutil.which("firefox"), reason="Firefox is not on PATH")
def test_firefox_renders():
    assert run(Page(scripted("show('Fox')")), browser="firefox").titles == ["Fox"]


def test_a_missing_browser_is_a_wrong_call(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match="found no chromium on PATH"):
        run(Page("<p>"), browser="chromium")


def test_a_run_that_is_killed_leaves_no_profile(program, serve, tmp_path):
    site = serve({"/": scripted("read('/started')")})
    (tmp_path / "p.yaml").write_text("properties: {schema:name: h2}")
    command = [sys.executable, "-m", "html2rdf", "run", tmp_path / "p.yaml", site.url]
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(
            [*command, "--browser-program", program, "--wait", "100"],
            env=os.environ | {"TMPDIR": folder},
            start_new_session=True,
        )
        while not site.hits["/started"] and process.poll() is None:
            time.sleep(0.1)
        assert os.listdir(folder)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        deadline = time.monotonic() + 30
        while os.listdir(folder):
            assert time.monotonic() < deadline
            time.sleep(0.1)
