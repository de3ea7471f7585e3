import runpy
from pathlib import Path

from html2rdf.cli import COMMANDS, command_parser

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "make_reference.py"))


def test_the_reference_is_current():
    is_current = SCRIPT["REFERENCE"].read_text("utf-8") == SCRIPT["reference"]()
    assert is_current, "docs/reference.md is out of date; run: python docs/make_reference.py"


def test_it_has_every_flag_that_help_shows():
    text = SCRIPT["reference"]()
    for command in COMMANDS:
        flags = {word.strip("[]") for word in command_parser(command).format_usage().split()}
        assert [flag for flag in flags if flag.startswith("--") and flag not in text] == []
