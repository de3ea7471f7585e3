import gzip
import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import SDO

import html2rdf
from html2rdf.errors import PageError
from html2rdf.options import Options
from html2rdf.sources import Needs, open_inputs

PAGES = [(f"p{number}.html", b"<h1>Pier %d</h1>" % number * 9) for number in range(3)]


class Pipe(io.BytesIO):
    """Makes zipfile write each member's sizes after its data."""

    def seek(self, *_):
        raise OSError


def zipped(members, method=zipfile.ZIP_DEFLATED, stream=io.BytesIO, zip64=False):
    with zipfile.ZipFile(file := stream(), "w", method) as archive:
        for name, content in members:
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(content)
    return file.getvalue()


def tarred(members, compression=""):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in members:
            info = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


PACKERS = {
    "a.zip": zipped,
    "stored.zip": lambda members: zipped(members, zipfile.ZIP_STORED),
    "bzip2.zip": lambda members: zipped(members, zipfile.ZIP_BZIP2),
    "lzma.zip": lambda members: zipped(members, zipfile.ZIP_LZMA),
    "zip64.zip": lambda members: zipped(members, zip64=True),
    "piped.zip": lambda members: zipped(members, stream=Pipe),
    "piped-zip64.zip": lambda members: zipped(members, stream=Pipe, zip64=True),
    "piped-stored.zip": lambda members: zipped(members, zipfile.ZIP_STORED, Pipe),
    "a.tar": tarred,
    "a.TGZ": lambda members: tarred(members, "gz"),
    "a.tar.bz2": lambda members: tarred(members, "bz2"),
    "a.tar.xz": lambda members: tarred(members, "xz"),
}


def read(path, content, **options):
    """Return each page's name and markup, and the messages for those that failed."""
    path.write_bytes(content)
    checked, pages, failures = Options(**options), [], []
    for source in open_inputs(path, checked, Needs()).sources:
        try:
            page = source.load(checked.size_limit_in_bytes)
            pages.append((page.name, page.markup))
        except PageError as error:
            failures.append(str(error))
    return pages, failures


@pytest.mark.parametrize("name", PACKERS)
def test_members_are_read_as_a_folders_files(tmp_path, name):
    members = [
        ("./index.html", b"<h1>Quay</h1>"),
        ("boats/Fähre 1.htm.gz", gzip.compress(b"<h1>Ferry</h1>")),
        ("__MACOSX/._index.html", b"\0\5"),
        ("notes.txt", b"<h1>No page</h1>"),
    ]
    for member, content in members:
        (path := tmp_path / "site" / member).parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    (tmp_path / name).write_bytes(PACKERS[name](members))
    pipeline = html2rdf.load({"source_info": True, "properties": {"schema:name": "h1"}})
    packed = pipeline.graph(tmp_path / name, base="https://port.example/")
    assert len(packed) == 4
    assert set(packed) == set(pipeline.graph(tmp_path / "site", base="https://port.example/"))


@pytest.mark.parametrize("name", PACKERS)
def test_no_cut_gives_a_shorter_page_or_goes_unreported(tmp_path, name):
    content, counts = PACKERS[name](PAGES), set()
    end = 3 * 1024 + 512 if name == "a.tar" else len(content)
    for cut in range(0, end, 64 if name == "a.tar" else 3):
        pages, failures = read(tmp_path / name, content[:cut])
        assert pages == PAGES[: len(pages)]
        assert len(failures) == 1, cut
        counts.add(len(pages))
    assert counts == {0, 1, 2, 3} or name.endswith((".bz2", ".xz"))


def test_a_cut_archive_is_a_problem_of_the_run(cli, tmp_path):
    (tmp_path / "a.tar").write_bytes(tarred(PAGES)[:2600])
    (tmp_path / "p.yaml").write_text("properties: {schema:name: h1}")
    done = cli("run", "p.yaml", "a.tar", "--format", "nt")
    assert (done.returncode, done.stdout.count("\n")) == (1, 2)
    assert f"<{tmp_path.as_uri()}/a.tar/p1.html>" in done.stdout
    assert "a.tar: is cut short after page 2" in done.stderr


def test_a_zip_cut_after_a_zip_inside_it_is_not_taken_for_that_one(tmp_path):
    inner = zipped([("inner.html", b"<p>")])
    content = zipped([PAGES[0], ("inner.zip", inner), PAGES[1]], zipfile.ZIP_STORED)
    pages, failures = read(tmp_path / "a.zip", content[: content.index(inner) + len(inner)])
    assert (pages, len(failures)) == (PAGES[:1], 1)


def test_a_damaged_zip_member_fails_alone(tmp_path):
    content = zipped(PAGES, zipfile.ZIP_STORED).replace(b"Pier 1", b"Pier 7")
    pages, failures = read(tmp_path / "a.zip", content)
    assert (pages, failures) == (PAGES[::2], ["is damaged: its checksum does not match"])


@pytest.mark.parametrize("name", PACKERS)
def test_the_size_limit_holds_after_decompression(tmp_path, name):
    large = b" " * 200_000
    members = [("a.html", large), ("b.html.gz", gzip.compress(large)), PAGES[0]]
    pages, failures = read(tmp_path / name, PACKERS[name](members), size_limit=0.1)
    assert pages == PAGES[:1]
    assert ["size limit" in failure for failure in failures] == [True, True]


def test_a_zip_that_understates_a_size_is_held_to_the_limit(tmp_path):
    content = zipped([("a.html", b" " * 200_000)], zipfile.ZIP_BZIP2)
    content = content.replace((200_000).to_bytes(4, "little"), (20).to_bytes(4, "little"))
    pages, (failure,) = read(tmp_path / "a.zip", content, size_limit=0.1)
    assert not pages and "size limit" in failure


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_links_are_not_followed_and_names_stay_inside(tmp_path, kind):
    (tmp_path / "private.html").write_text("<h1>Private</h1>")
    link = tarfile.TarInfo("link.html")
    link.type, link.linkname = kind, str(tmp_path / "private.html")
    pages, (failure,) = read(tmp_path / "a.tar", tarred([(link, b""), ("/../up.html", b"<p>")]))
    assert pages == [("up.html", b"<p>")] and "is a link" in failure


def test_joined_tar_files_are_both_read(tmp_path):
    assert read(tmp_path / "a.tar", tarred(PAGES[:1]) + tarred(PAGES[1:])) == (PAGES, [])


def test_members_of_one_name_keep_their_resources_apart(tmp_path):
    versions = [("index.html", b"<p><b>%d</b>" % number) for number in range(3)]
    (tmp_path / "a.tar").write_bytes(tarred(versions[:2]))
    (tmp_path / "b.zip").write_bytes(zipped(versions[2:]))
    rule = {"each": "p", "properties": {"schema:name": "b"}}
    graph = html2rdf.load({"properties": {"schema:hasPart": rule}}).graph(
        [tmp_path / "a.tar", tmp_path / "b.zip"], base="https://port.example/"
    )
    assert len(set(graph.subjects(SDO.hasPart))) == 1
    assert len(set(graph.subjects(SDO.name))) == 3


@given(st.sampled_from(list(PACKERS)), st.integers(0, 3500), st.binary(min_size=1, max_size=4))
def test_damage_anywhere_is_never_a_crash(tmp_path_factory, name, at, garbage):
    content = bytearray(PACKERS[name](PAGES))
    at %= len(content)
    content[at : at + len(garbage)] = garbage
    pages, _ = read(tmp_path_factory.getbasetemp() / name, content)
    if name.endswith(".zip"):  # Only zip has a checksum for each member.
        assert {markup for _, markup in pages} <= {markup for _, markup in PAGES}
