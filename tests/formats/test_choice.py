import pickle
import subprocess
import sys

import pytest
import rdflib.plugin
from formats.documents import EX, PREFIXES, STREAMED, WRITERS, page_of, write
from rdflib.serializer import Serializer

from html2rdf.errors import UsageError
from html2rdf.formats import Vocabulary, choose_format, writer_for

TRIPLE = (f"<{EX}s>", f"<{EX}p>", '"a"')


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        (None, None, "ttl"),
        ("Turtle", "out.nt", "ttl"),
        ("N-Triples", None, "nt"),
        ("JSON-LD", "out", "jsonld"),
        ("xml", None, "rdfxml"),
        ("application/n-quads", None, "nq"),
        ("LongTurtle", None, "longturtle"),
        (None, "v1.2/OUT.NT", "nt"),
        (None, "out.2027.TriG.GZ", "trig"),
        (None, "out.rdf", "rdfxml"),
        (None, "out.n3", "n3"),
    ],
)
def test_the_name_then_the_extension_chooses(name, path, expected):
    assert choose_format(name, path) == expected


@pytest.mark.parametrize(
    ("name", "path", "remedy"),
    [
        ("turtel", None, 'did you mean "turtle"'),
        ("pdf2", None, "choose one of nt, ttl"),
        ("", "out.ttl", "choose one of nt, ttl"),
        (None, "out.txt", "give --format: nt, ttl"),
        (None, "out.gz", "give --format"),
        (None, "ttl", "give --format"),
        (None, "folder.ttl/out", "give --format"),
    ],
)
def test_an_unknown_format_names_the_remedy(name, path, remedy):
    with pytest.raises(UsageError, match=remedy):
        choose_format(name, path)


class Counting(Serializer):
    def serialize(self, stream, **_):
        stream.write(b"%d" % len(self.store))


def test_a_serializer_that_another_package_adds_is_found(monkeypatch):
    monkeypatch.setattr(rdflib.plugin, "_plugins", dict(rdflib.plugin._plugins))
    monkeypatch.setitem(sys.modules, "counting", sys.modules[__name__])
    rdflib.plugin.register("Count", Serializer, "counting", "Counting")
    assert write(choose_format("count", None), [page_of([TRIPLE])]) == b"1"


@pytest.mark.parametrize(("name", "through_rdflib"), WRITERS)
def test_a_writer_pickles_after_use(name, through_rdflib):
    writer = writer_for(name, Vocabulary(PREFIXES), through_rdflib)
    written = writer.page(page_of([TRIPLE]))
    assert pickle.loads(pickle.dumps(writer)).page(page_of([TRIPLE])) == written


def test_only_the_chosen_format_is_imported():
    script = f"""
import sys
from html2rdf.formats import *
writer_for(choose_format("nt", None), Vocabulary({{}}), False)
assert not {{"html2rdf.formats." + name for name in ("turtle", "jsonld")}} & sys.modules.keys()
for name in {STREAMED}:
    writer_for(choose_format(name, None), Vocabulary({{}}), False)
choose_format("n3", None)
assert not {{"rdflib", "pyoxigraph"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
