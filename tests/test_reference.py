import runpy
from pathlib import Path

from html2rdf.cli import COMMANDS, command_parser
from html2rdf.language import keys
from html2rdf.operations import OPERATIONS

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "make_reference.py"))


def test_the_reference_is_current():
    for path, text in SCRIPT["pages"]().items():
        is_current = path.read_text("utf-8") == text
        assert is_current, f"docs/{path.name} is out of date; run: python docs/make_reference.py"


def test_it_has_every_flag_that_help_shows():
    text = SCRIPT["pages"]()[SCRIPT["DOCS"] / "reference.md"]
    for command in COMMANDS:
        flags = {word.strip("[]") for word in command_parser(command).format_usage().split()}
        assert [flag for flag in flags if flag.startswith("--") and flag not in text] == []


def test_it_has_every_top_level_key():
    text = SCRIPT["pages"]()[SCRIPT["DOCS"] / "reference.md"]
    section = text.partition("## Top-level keys")[2].partition("An entry under")[0]
    assert [name for name in keys.TOP_KEYS if f"`{name}`" not in section] == []


def test_each_action_has_all_its_keys():
    lines = SCRIPT["pages"]()[SCRIPT["DOCS"] / "action-reference.md"].splitlines()
    for name, operation in OPERATIONS.items():
        [row] = [line for line in lines if line.startswith(f"| {name} |")]
        listed = row.rpartition(" | ")[2]
        assert [key for key in operation.keys if f"`{key}`" not in listed] == []
