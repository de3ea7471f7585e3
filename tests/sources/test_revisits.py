"""A WARC whose crawler left out the bodies that an earlier crawl had stored."""

import pytest

import html2rdf

TITLES = html2rdf.load({"properties": {"schema:name": "h1"}})


def capture(name, title, kind="response"):
    body = f"<h1>{title}</h1>" if kind == "response" else ""
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{body}"
    return (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <https://mill.example/{name}>\r\n"
        f"WARC-Payload-Digest: sha1:{title}\r\nContent-Length: {len(block)}\r\n\r\n{block}\r\n\r\n"
    )


@pytest.fixture
def night(tmp_path):
    def run(*records, **options):
        """The counts that are not 0, the titles in the output, and the number of problems."""
        (tmp_path / "a.warc").write_bytes("".join(records).encode())
        output = tmp_path / "o.nt"
        report = TITLES.run(tmp_path / "a.warc", output, state=tmp_path / "state", **options)
        titles = "".join(sorted(output.read_text().split('"')[1::2]))
        return {fate: n for fate, n in report.changes.items() if n}, titles, len(report.problems)

    run(*(capture(name, name) for name in "abc"))
    return run


@pytest.mark.parametrize("force", [False, True])
def test_a_revisit_of_the_stored_body_is_unchanged(night, force):
    a, b, c = (capture(name, name, "revisit") for name in "abc")
    assert night(a, b, c, force=force) == ({"unchanged": 3}, "abc", 0)
    assert night(a, b, capture("c", "d"), force=force) == ({"unchanged": 2, "changed": 1}, "abd", 0)


@pytest.mark.parametrize("force", [False, True])
def test_a_revisit_of_another_body_is_kept(night, force):
    records = capture("a", "a"), capture("b", "b"), capture("c", "d", "revisit")
    assert night(*records, force=force) == ({"unchanged": 2, "kept": 1}, "abc", 1)
