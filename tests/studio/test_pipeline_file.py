import pytest

from html2rdf.studio.pipeline_file import PipelineFile, SaveConflict


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_keeps_the_encoding_and_the_line_ends(tmp_path, encoding, end):
    path = tmp_path / "p.yaml"
    path.write_bytes(f"# café{end}a: 1{end}".encode(encoding))
    file = PipelineFile(str(path))
    text, version = file.read()
    assert text == "# café\na: 1\n"
    assert file.save(f"{text}b: 2\n", version) == file.read().version
    assert path.read_bytes() == f"# café{end}a: 1{end}b: 2{end}".encode(encoding)


def test_mixed_line_ends_stay(tmp_path):
    path = tmp_path / "p.yaml"
    path.write_bytes(b"a: 1\r\nb: 2\nc: 3")
    file = PipelineFile(str(path))
    file.save(*file.read())
    assert path.read_bytes() == b"a: 1\r\nb: 2\nc: 3"


@pytest.mark.parametrize("existed", [True, False])
def test_a_change_on_disk_is_never_overwritten(tmp_path, existed):
    path = tmp_path / "p.yaml"
    if existed:
        path.write_text("a: 1\n")
    file = PipelineFile(str(path))
    version = file.read().version
    path.write_text("a: 2\n")
    with pytest.raises(SaveConflict):
        file.save("a: 3\n", version)
    assert path.read_text() == "a: 2\n"
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_was_deleted_can_be_saved_again(tmp_path):
    path = tmp_path / "p.yaml"
    path.write_text("a: 1\n")
    file = PipelineFile(str(path))
    saved = file.read()
    path.unlink()
    file.save(*saved)
    assert path.read_text() == "a: 1\n"
