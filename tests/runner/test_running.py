"""Whole runs: inputs, workers, faults and exit statuses."""

import gzip
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import html2rdf
from html2rdf.report import Matches
from html2rdf.runner.checks.drift import drift_check

PIPELINE = "source_info: true\nproperties: {schema:n: {select: b, as: integer}}"
BASE = ("--base", "http://e.example/")
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux processes and limits")


@pytest.fixture(autouse=True)
def pipeline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.yaml").write_text(PIPELINE)
    return html2rdf.load("p.yaml")


def write(name, content="<b>1</b>"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def corpus(pages=40):
    for number in range(pages):
        write(f"many/{number}.html", f"<b>{number}</b><b>no</b>{' ' * 200_000}")


def subjects(triples):
    return list(dict.fromkeys(line.split()[0][1:-1] for line in triples.splitlines()))


def test_a_folder_at_any_depth_and_in_any_case(cli):
    for name in ("in/b.HTM", "in/sub dir/50%#é.html", "in/notes.txt", "in/._b.html"):
        write(name)
    write("in/a.xhtml", "<p><b>1</b><i/></p>")
    write("in/c.html.gz", gzip.compress(b"<b>1</b>"))
    os.symlink("..", "in/sub dir/loop")
    done = cli("run", "p.yaml", "in", "--base", "http://e.example/x", "--format", "nt")
    names = ["a.xhtml", "b.HTM", "c.html.gz", "sub%20dir/50%25%23é.html"]
    assert subjects(done.stdout) == [f"http://e.example/x/{name}" for name in names]
    assert '"sub dir/50%#é.html"' in done.stdout
    assert done.returncode == 0
    assert done.stderr.startswith("html2rdf: 4 pages, 8 triples, no problems")


def test_globs_files_and_standard_input(cli):
    write("in/x/a.html")
    write("[b].html")
    done = cli(
        "run", "p.yaml", "in/**/*.html", "[b].html", "-", *BASE, "--format=nt", stdin=b"<b>2"
    )
    assert subjects(done.stdout) == [
        f"http://e.example/{n}" for n in ("x/a.html", "%5Bb%5D.html", "")
    ]
    done = cli("run", "p.yaml", "[b].html", "-", "--format=nt", stdin=gzip.compress(b"<b>2"))
    assert [iri[:8] for iri in subjects(done.stdout)] == ["file:///", "urn:sha2"]


@posix
def test_a_file_name_that_is_not_text(cli):
    write(os.fsdecode(b"in/\xff\n.html"))
    done = cli("run", "p.yaml", "in", *BASE, "--format=nt")
    assert subjects(done.stdout) == ["http://e.example/%FF%0A.html"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.html"], "gone.html: no such file"),
        (["empty"], "empty: holds no pages"),
        (["a/x.html", "b/x.html", *BASE], "a/x.html and b/x.html would both be"),
        (["a", "--base", "example.org"], "--base must be an absolute IRI"),
        (["a", "--encoding", "utf-9"], "not an encoding"),
        (["a", "-o", "gone/out.ttl"], "gone/out.ttl: cannot be written"),
        (["a", "-o", "out.txt"], "--format"),
        (["a", "--workers", "0"], "--workers"),
    ],
)
def test_a_wrong_call(cli, arguments, message):
    write("a/x.html")
    write("b/x.html")
    write("empty/notes.txt")
    done = cli("run", "p.yaml", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_bad_pages_are_reported_and_the_rest_is_written(cli):
    write("in/good.html")
    write("in/image.html", b"\x89PNG\r\n\x1a\n" + bytes(50))
    write("in/bomb.html.gz", gzip.compress(bytes(3_000_000)))
    write("in/cut.html.gz", gzip.compress(b"<b>1</b>" * 99)[:-9])
    write("in/broken.xhtml", "<p>")
    os.symlink("gone", "in/link.html")
    done = cli("run", "p.yaml", "in", *BASE, "--size-limit=1", "-o", "o.nt", "--report", "r.json")
    assert done.returncode == 1
    assert subjects(Path("o.nt").read_text()) == ["http://e.example/good.html"]
    reasons = ["size limit", "well-formed", "damaged gzip", "binary", "cannot be read"]
    problems = json.loads(Path("r.json").read_text())["problems"]
    assert all(
        r in p["message"] and r in done.stderr for r, p in zip(reasons, problems, strict=True)
    )


def test_problems_are_capped_on_the_terminal_and_complete_in_the_report(cli):
    write("a.html", "".join(f"<b>x\x1b{letter}</b>" for letter in "abcdefghijkl"))
    done = cli("run", "p.yaml", "a.html", "--report", "r.json")
    assert done.stderr.count('a.html: schema:n (p.yaml:2): "x\\x1b') == 8
    assert "and 4 more" in done.stderr
    assert len(json.loads(Path("r.json").read_text())["problems"]) == 12


def test_a_relative_link_in_a_file_points_to_base(cli):
    write("a.html", "<a href=b>")
    Path("p.yaml").write_text("properties: {schema:url: {select: a, attribute: href, as: iri}}")
    assert "--base" in cli("run", "p.yaml", "a.html").stderr
    assert "--base" not in cli("run", "p.yaml", "a.html", *BASE).stderr


@pytest.mark.parametrize("format", ["nt", "ttl", "jsonld", "json"])
def test_any_number_of_workers_gives_the_same_bytes(cli, format):
    corpus()
    runs = [cli("run", "p.yaml", "many", "--format", format, "--workers", n) for n in (1, 2, 5)]
    assert len({(done.stdout, done.stderr.rpartition(",")[0]) for done in runs}) == 1
    assert "40 problems" in runs[0].stderr


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_script_needs_no_main_guard(method):
    corpus()
    Path("script.py").write_text(
        f"import multiprocessing, html2rdf; multiprocessing.set_start_method({method!r})\n"
        "print(html2rdf.load('p.yaml').run('many', 'o.nt', workers=2).triples)"
    )
    assert (
        subprocess.check_output([sys.executable, "script.py"], stderr=subprocess.STDOUT) == b"80\n"
    )


@pytest.fixture
def old_output():
    write("out/o.nt", "old")
    yield "out/o.nt"
    assert [(path.name, path.read_text()) for path in Path("out").iterdir()] == [("o.nt", "old")]


def test_every_page_failing_leaves_the_old_output(cli, old_output):
    write("a.html", bytes(20))
    done = cli("run", "p.yaml", "a.html", "-o", old_output)
    assert done.returncode == 3
    assert "every page failed" in done.stderr


def test_fail_fast_leaves_the_old_output(cli, old_output):
    write("a.html", "<b>no</b>")
    assert cli("run", "p.yaml", "a.html", "-o", old_output, "--fail-fast").returncode == 3


@posix
def test_a_full_disk_leaves_the_old_output(cli, old_output):
    import resource

    corpus()
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))  # noqa: E731
    done = cli("run", "p.yaml", "many", "-o", old_output, preexec_fn=limit)
    assert done.returncode == 3
    assert "cannot write out/o.nt" in done.stderr
    with open("/dev/full", "wb") as full:
        done = cli(
            "run", "p.yaml", "many", capture_output=False, stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 3
    assert "No space left" in done.stderr


@posix
@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [
        ("group", signal.SIGINT, 130),
        ("parent", signal.SIGTERM, 143),
        ("workers", signal.SIGKILL, 3),
    ],
)
def test_a_signal_leaves_the_old_output_and_no_worker(old_output, victim, number, status):
    corpus()
    os.mkfifo("many/never.html")
    command = [
        sys.executable,
        "-m",
        "html2rdf",
        "run",
        "p.yaml",
        "many",
        "-o",
        old_output,
        "--workers=2",
    ]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    # Opening a pipe waits for its reader, so from here on a worker is in the middle of the run.
    with open("many/never.html", "wb"):
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        targets = {"group": [-process.pid], "parent": [process.pid], "workers": children}
        for pid in targets[victim]:
            os.kill(int(pid), number)
        errors = process.communicate(timeout=30)[1]
    assert (process.returncode, len(children)) == (status, 2)
    assert "Traceback" not in errors
    assert not any(Path(f"/proc/{pid}").exists() for pid in children)


@posix
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_ends_quietly(unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    write("a.html", "".join(f"<b>{number}</b>" for number in range(20_000)))
    done = subprocess.run(
        f"set -o pipefail; '{sys.executable}' -m html2rdf run p.yaml a.html | head -1",
        shell=True,
        executable="bash",
        capture_output=True,
    )
    assert (done.returncode, done.stderr, done.stdout.count(b"\n")) == (0, b"", 1)


@posix
def test_output_keeps_its_mode_and_its_link_and_can_be_compressed(pipeline):
    write("a.html")
    write("real", "old")
    os.chmod("real", 0o600)
    os.symlink("real", "o.nt.gz")
    pipeline.run("a.html", "o.nt.gz")
    assert gzip.decompress(Path("real").read_bytes()).count(b"\n") == 2
    assert os.stat("real").st_mode & 0o777 == 0o600


@posix
def test_a_terminal_gets_a_progress_bar(cli):
    import pty
    import termios

    corpus()
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    cli("run", "p.yaml", "many", "-o", "o.nt", capture_output=False, stderr=theirs)
    assert b"/40 [" in os.read(ours, 4096)


def test_a_runaway_pattern_is_a_problem_and_costs_one_wait():
    rules = {
        "bad": {"select": "p", "match": r"^(a|a)+$"},
        "worse": r"p:matches(^(a|a)*$)",
        "good": "b",
    }
    page = html2rdf.Page("<b>kept</b>" + f"<p>{'a' * 60}!" * 500)
    problems = []
    with pytest.warns(UserWarning, match="matched nothing"):
        records = html2rdf.load({"properties": rules}).records(page, on_problem=problems.append)
    assert records == [{"bad": [], "worse": [], "good": ["kept"]}]
    assert ["took too long" in problem.message for problem in problems] == [True, True]


def test_a_cycle_of_any_length_ends():
    step = {"each": "+ p", "use": "next"}
    pipeline = html2rdf.load(
        {
            "templates": {"next": {"properties": {"schema:next": step}}},
            "properties": {"schema:next": {"each": "p:eq(0)", "use": "next"}},
        }
    )
    assert pipeline.run(html2rdf.Page("<p>" * 20_000), io.BytesIO()).triples == 20_000


def test_records_keep_the_order_of_the_page_across_branches():
    actions = [
        {"name": "webPage", "type": "Query", "data": "a", "output": "links"},
        {"name": "links", "type": "Unlist", "output": "link"},
        {"name": "link", "type": "Text", "output": "text"},
        {"name": "link", "type": "Attribute", "data": "id", "output": "text"},
        {"name": "text", "type": "Output", "data": "v"},
    ]
    page = html2rdf.Page("<a id=2>1</a><a id=4>3</a>")
    assert html2rdf.load({"actions": actions}).records(page) == [{"v": list("1234")}]


def test_resources_are_written_depth_first():
    text = {"schema:name": {"text": "own"}}
    inner = {"each": "i", "properties": text}
    pipeline = html2rdf.load(
        {"properties": {"schema:a": {"each": "p", "properties": text | {"schema:b": inner}}}}
    )
    pipeline.run(
        html2rdf.Page("<p>1<i>2</i><i>3</i><p>4<i>5</i>"), output := io.BytesIO(), format="nt"
    )
    assert output.getvalue().split(b'"')[1::2] == [b"1", b"2", b"3", b"4", b"5"]


def test_graph_raises_on_problems_unless_told_otherwise(pipeline):
    page = html2rdf.Page("<b>007</b><b>no</b>", "http://e.example/a b")
    with pytest.raises(html2rdf.ProblemsError, match='"no"') as raised:
        pipeline.graph(page)
    problems = []
    graph = pipeline.graph(page, on_problem=problems.append)
    assert (set(graph), problems) == (set(raised.value.result), raised.value.problems)
    assert {str(term) for term in graph.all_nodes()} == {"http://e.example/a%20b", "007"}


def test_markup_is_not_a_location(pipeline):
    with pytest.raises(html2rdf.UsageError, match=r"Page\(markup\)"):
        pipeline.graph("<b>1</b>")


def test_plain_names_give_records_but_no_rdf(cli):
    write("a.html")
    Path("p.yaml").write_text("properties: {n: b}")
    done = cli("run", "p.yaml", "a.html")
    assert done.returncode == 2
    assert 'p.yaml:1: "n" is a plain name' in done.stderr


class TestDrift:
    def run(self, cli, with_value, without, *more):
        Path("p.yaml").write_text(
            "properties: {schema:a: {each: li, properties: {schema:n: {select: b, default: 0}}}}"
        )
        write("a.html", "<li><b>1</b>" * with_value + "<li>" * without)
        return cli("run", "p.yaml", "a.html", *more)

    def test_a_sharp_drop_keeps_the_output_and_the_baseline(self, cli, old_output):
        self.run(cli, 20, 1, "--report", "r.json")
        baseline = Path("r.json").read_text()
        done = self.run(cli, 2, 19, "--baseline", "r.json", "--report", "r.json", "-o", old_output)
        assert done.returncode == 3
        assert "schema:n (b) matched 2 of 21 times, down from 20 of 21" in done.stderr
        assert Path("r.json").read_text() == baseline

    @pytest.mark.parametrize(("old", "new"), [((20, 0), (16, 4)), ((2, 18), (0, 10))])
    def test_a_small_drop_or_chance_is_no_drift(self, cli, old, new):
        self.run(cli, *old, "--report", "r.json")
        assert self.run(cli, *new, "--baseline", "r.json").returncode == 0

    @pytest.mark.parametrize(
        ("before", "after"),
        [
            ("{when: {select: .detail}, value: x}", "{when: {select: .detail}, value: x}"),
            (
                "{class: schema:A, properties: {schema:b: b}}",
                "{properties: {schema:c: p, schema:b: b}}",
            ),
        ],
        ids=["a condition", "a rule that gains a sibling"],
    )
    def test_what_stops_matching_is_noticed(self, cli, before, after):
        write("a.html", "<p class=detail><b>1</b>")
        Path("p.yaml").write_text(f"properties: {{schema:a: {before}}}")
        cli("run", "p.yaml", "a.html", "--report", "r.json")
        write("a.html", "<p>1")
        Path("p.yaml").write_text(f"properties: {{schema:a: {after}}}")
        done = cli("run", "p.yaml", "a.html", "--baseline", "r.json")
        assert done.returncode == 3
        assert "matched 0 of 1 times" in done.stderr

    def test_pagination_that_ends_is_drift(self):
        def report(hits, misses):
            return html2rdf.Report(rules={"follow": Matches("next page", hits, misses)})

        Path("r.json").write_text(json.dumps(report(2, 10).as_json()))
        with pytest.raises(html2rdf.RunError, match="next page matched 0 of 4"):
            drift_check("r.json")(report(0, 4))

    def test_a_field_named_like_follow_is_left_to_chance(self):
        old = html2rdf.Report(rules={"followers": Matches("followers", 2, 10)})
        Path("r.json").write_text(json.dumps(old.as_json()))
        new = html2rdf.Report(rules={"followers": Matches("followers", 0, 4)})
        assert drift_check("r.json")(new) is None

    def test_a_file_that_is_no_report(self, cli):
        done = self.run(cli, 1, 0, "--baseline", "p.yaml")
        assert done.returncode == 2
        assert "is not a report" in done.stderr


def test_version_and_help(cli):
    assert cli("--version").stdout == f"html2rdf {html2rdf.__version__}\n"
    assert "check" in cli().stdout
    assert cli("nonsense").returncode == 2


def test_a_constant_from_python_keeps_its_type():
    rules = {"a": {"value": 3}, "b": {"value": True}, "c": {"value": "3"}}
    [record] = html2rdf.load({"properties": rules}).records(html2rdf.Page(""))
    assert json.dumps(record) == '{"a": 3, "b": true, "c": "3"}'


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_records_too_deep_to_leave_a_worker():
    next_one = {"properties": {"next": {"each": "+ p", "index": 0, "use": "next"}}}
    first = {"each": "p", "index": 0, "use": "next"}
    pipeline = html2rdf.load({"templates": {"next": next_one}, "properties": {"next": first}})
    pages = [html2rdf.Page("<p>" * 12_000 + letter * 2_000_000) for letter in "ab"]
    for record in pipeline.records(pages, workers=2):
        depth = 0
        while record := record["next"]:
            depth += 1
        assert depth == 12_000
