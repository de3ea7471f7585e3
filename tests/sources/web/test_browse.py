"""The steps of `browse`, in Chromium and in Firefox."""

import json
from urllib.parse import parse_qs

import pytest
from sources.web.titles import moved, run

import html2rdf
from html2rdf.errors import PipelineError, UsageError

browsing = pytest.importorskip("html2rdf.sources.web.browsing", reason="needs Playwright")

ITEMS = {"properties": {"schema:name": "li"}}
in_both_browsers = pytest.mark.parametrize("browser", ["chrom", "firefox"])


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(browsing, "PATIENCE_SECONDS", 1)


def browse(site, paths, steps, browser="chrom", **options):
    """Run the steps on some pages."""
    rules = ITEMS | {"browse": steps} | options.pop("rules", {})
    return run([site.url + path for path in paths], rules, browser=browser, rate=0, **options)


def on(path, **step):
    return step | {"when": {"url": f"{path}$"}}


def names_by_path(site, result):
    found = {}
    for iri, name in result.pages:
        found.setdefault(iri.removeprefix(site.url), []).append(name)
    return found


FORM = """<form method=post action=/results target=_blank>
<input id=q name=q value=old><textarea name=note></textarea>
<select name=county style="display: none"
  onchange="setTimeout(() => town.add(new Option('Ely')), 400)">
<option value=1>Avon<option value=2> Cambs </select><select id=town name=town></select>
<input type=checkbox name=open checked><input type=checkbox id=all name=all hidden>
<input type=radio name=sort value=date checked><input type=radio name=sort value=name>
<button name=go value=1>Search</button></form>
<div style="position: fixed; inset: 0">This site uses cookies.</div>"""


@in_both_browsers
def test_a_form_is_filled_in_and_sent(serve, browser):
    site = serve(
        {"/form": FORM, "/results": lambda ask: f"<li>{ask.body.decode()}".replace("&", " ")}
    )
    steps = [
        {"fill": "#q", "with": "Öl'); alert(1)"},
        {"fill": "textarea", "with": "a\nb"},
        {"fill": "[name=county]", "with": "Cambs"},
        {"fill": "#town", "with": "Ely"},
        {"fill": "[name=open]", "with": False},
        {"fill": "#all", "with": True},
        {"fill": "[name=sort]", "with": "name"},
        {"click": "#absent", "when": {"select": "#absent"}},
        {"click": "button:contains(search)"},
    ]
    result = browse(site, ["/form"], steps, browser)
    sent = "q=%C3%96l%27%29%3B+alert%281%29 note=a%0D%0Ab county=2 town=Ely all=on sort=name go=1"
    assert (result.pages, result.problems) == ([(f"{site.url}/form", sent)], [])


@in_both_browsers
def test_terms_are_accepted_by_a_form_with_only_a_button(serve, browser):
    terms = "<form method=post action=/in onsubmit=\"return confirm('Sure?')\"><button>I agree"
    site = serve({"/terms": terms, "/in": "<li>inside"})
    result = browse(site, ["/terms"], [{"click": "button"}], browser)
    assert (result.titles, result.problems) == (["inside"], [])


SLOW_SEARCH = """<button id=go>Go</button><ul id=list><li>old</ul><script>
(function tick() { setTimeout(tick, 50) })();
const show = async () => { list.innerHTML = await (await fetch("/found")).text() };
go.onclick = () => {
  go.textContent = "Searching...";
  setTimeout(() => go.remove(), 60000);
  setTimeout(() => setTimeout(show, 800), 800);
};</script>"""


@in_both_browsers
def test_a_click_waits_for_the_timers_that_it_sets(serve, browser):
    site = serve({"/search": SLOW_SEARCH, "/found": "<li>new"})
    result = browse(site, ["/search"], [{"click": "#go"}], browser, wait=10)
    assert (result.titles, result.problems, result.warnings) == (["new"], [], [])


def post_back(last, broken=(), error=(500, {}, "")):
    """A register whose pager sends a form. It keeps the place in a cookie, and redirects."""

    def answer(ask):
        if ask.command == "POST":
            [number] = parse_qs(ask.body.decode())["to"]
            if int(number) in broken:
                return error
            return moved("/register", 303, **{"Set-Cookie": f"at={number}"})
        at = int((ask.headers["Cookie"] or "at=1").split("at=")[1][0])
        link = f'href="javascript:f.to.value={at + 1};f.submit()"'
        return (
            f"<li>r{at}</li><form name=f method=post><input type=hidden name=to></form>"
            f"<a class='next {'' if at < last else 'aspNetDisabled'}' {link}>Next</a>"
        )

    return answer


def ajax_pager(on_last_page):
    return f"""<ul id=list><li>a1</ul><button class=next>Next</button><script>
    let at = 1;
    const button = document.querySelector("button");
    button.onclick = async () => {{
      list.innerHTML = "";
      const body = JSON.stringify(Math.min(++at, 3));
      const reply = await fetch("/api", {{method: "POST", body}});
      const item = await reply.text();
      setTimeout(() => {{ list.innerHTML = "<li>" + item; if (at == 3) {on_last_page} }}, 500);
    }}</script>"""


def api(ask):
    return f"a{json.loads(ask.body)}"


@in_both_browsers
def test_pagers(serve, browser):
    pages = {
        "/register": post_back(3),
        "/disabled": ajax_pager("button.disabled = true"),
        "/hidden": ajax_pager("button.hidden = true"),
        "/inert": ajax_pager(";"),
    }
    site = serve(pages | {"/api": api})
    result = browse(site, pages, [{"next": ".next"}], browser)
    assert (result.problems, result.warnings) == ([], [])
    assert names_by_path(site, result) == {
        path + fragment: [f"{'r' if path == '/register' else 'a'}{number}"]
        for path in pages
        for number, fragment in enumerate(["", "#page=2", "#page=3"], 1)
    }


def feed(trigger, around="", last=3):
    return f"""<!doctype html><div id=box style="{around}"><ul id=list></ul><p id=end>End</p></div>
    <button>More</button><footer style="height: 1500px"></footer><script>
    let at = 0;
    const button = document.querySelector("button");
    function load() {{
      if (at == {last}) return;
      const request = new XMLHttpRequest();
      request.open("POST", "/api");
      request.onload = () => request.status == 200 &&
        list.insertAdjacentHTML("beforeend", "<li style='height: 900px'>" + request.responseText);
      request.send(String(++at));
    }}
    list.innerHTML = "<li style='height: 900px'>a0"; {trigger}</script>"""


CLICKED = "button.onclick = load"
OBSERVED = "new IntersectionObserver(([e]) => e.isIntersecting && load()).observe(end)"


@in_both_browsers
def test_more_by_clicking_and_scrolling(serve, browser):
    pages = {
        "/click": feed(CLICKED),
        "/scroll": feed(OBSERVED),
        "/box/scroll": feed(OBSERVED, "height: 300px; overflow: auto"),
    }
    site = serve(pages | {"/api": api})
    result = browse(site, pages, [on("click", more="button"), on("scroll", more="scroll")], browser)
    assert names_by_path(site, result) == {path: ["a0", "a1", "a2", "a3"] for path in pages}
    assert (result.problems, result.warnings) == ([], [])


@in_both_browsers
def test_a_step_that_cannot_be_taken_is_a_problem(serve, browser):
    replaced = "<p id=p>a<br>b<br>c<br>d</p><a onclick=\"p.innerText='e\\nf\\ng\\nh'\">More</a>"
    pages = {
        "/click": "",
        "/fill": FORM,
        "/next": "<li>1",
        "/more": feed(CLICKED),
        "/pager": replaced,
    }
    site = serve(pages | {"/click": "<li>0", "/api": (503, {}, "")})
    steps = [
        on("click", click=".go"),
        on("fill", fill="[name=county]", **{"with": "Kent"}),
        on("next", next=".next"),
        on("more", more="button"),
        on("pager", more="a"),
    ]
    result = browse(site, pages, steps, browser)
    expected = [
        "/click: `click: .go`",
        'cannot choose "Kent"; the choices are "Avon", "Cambs"',
        "found no such element",
        "/api, which gave HTTP 503",
        "for a pager, use `next`",
    ]
    assert result.titles == ["1"]
    assert all(text in problem for text, problem in zip(expected, result.problems, strict=True))


def test_each_loop_has_a_limit(serve, monkeypatch):
    monkeypatch.setattr(browsing, "MOST_LOADS", 2)
    endless = feed(CLICKED, last=99)
    site = serve({"/a": endless, "/b": endless, "/register": post_back(9), "/api": api})
    steps = [on("/a", more="button"), on("/b", more="button", limit=1), on("ter", next="a")]
    result = browse(site, ["/a", "/b", "/register"], steps, max_pages=4)
    assert result.titles == ["a0", "a1", "r1", "r2"]
    assert "set its `limit`" in result.problems[0]
    assert ["`limit`" in result.warnings[0], "--max-pages" in result.warnings[1]] == [True, True]


def test_links_start_from_where_the_steps_led(serve):
    more = "<button onclick=\"this.outerHTML = '<a href=%s>x</a>'\">More</button>"
    site = serve(
        {
            "/": "<a class=next href=/list/2>Next</a>" + more % "a",
            "/list/2": more % "b",
            "/a": "<li>A",
            "/list/b": "<li>B",
        }
    )
    steps = [on(r"\d/", more="button"), on(r"\d/", next=".next")]
    result = browse(site, ["/"], steps, rules={"follow": "a:not(.next)"})
    assert (result.titles, result.problems) == (["A", "B"], [])


def test_a_browse_that_breaks_keeps_the_later_pages(serve, tmp_path):
    site = serve({})
    pipeline = html2rdf.load(ITEMS | {"browse": {"next": "a"}})

    def night(register):
        site.pages["/register"] = register
        options = {"state": tmp_path / "state", "browser": "chrom", "retries": 0}
        report = pipeline.run(f"{site.url}/register", tmp_path / "o.nt", **options)
        names = "".join((tmp_path / "o.nt").read_text().split('"')[1::2])
        return {fate: count for fate, count in report.changes.items() if count}, names

    assert night(post_back(4)) == ({"added": 4}, "r1r2r3r4")
    assert night(post_back(4, broken=[3])) == ({"unchanged": 2, "kept": 2}, "r1r2r3r4")
    expired = post_back(4, broken=[3], error="<h1>Your session has expired</h1>")
    assert night(expired) == ({"unchanged": 2, "kept": 2}, "r1r2r3r4")
    assert night(post_back(3)) == ({"unchanged": 2, "changed": 1, "removed": 1}, "r1r2r3")


def test_browse_needs_a_browser():
    with pytest.raises(UsageError, match="add --browser"):
        run(html2rdf.Page("<p>"), ITEMS | {"browse": [{"click": "a"}]})


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"clik": "a"}, 'did you mean "click"'),
        ({"click": "a", "next": "b"}, "exactly one of"),
        ({"fill": "a"}, "needs `with`"),
        ({"click": "a", "with": "x"}, "only with `fill`"),
        ({"more": "a", "limit": 0}, "1 or more"),
        ({"click": "a >> js=alert(1)"}, "`click`"),
        ({"click": "a", "when": {"url": "("}}, "regular expression"),
        ("scroll", "must be a mapping"),
    ],
)
def test_a_wrong_step_is_a_fault(step, message):
    with pytest.raises(PipelineError, match=message):
        html2rdf.load(ITEMS | {"browse": [step]})
