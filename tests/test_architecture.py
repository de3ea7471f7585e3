"""Imports go one way, and each heavy library has one home."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
ROWS = [
    "__init__ __main__",
    "cli",
    "studio",
    "authoring compat",
    "api",
    "runner",
    "graphs",
    "language",
    "operations",
    "engine",
    "sources formats",
    "embedded",
    "vocabularies",
    "dom values scripts",
    "options report page patterns links extracted_graph",
    "iris",
    "errors lazy_regex reachability terms texts version",
    "redaction",
]
ROW_OF = {name: row for row, names in enumerate(ROWS) for name in names.split()}
HOMES = {
    "turbohtml": "dom",
    "lxml": "dom",
    "cssselect": "dom",
    "babel": "values",
    "regex": "patterns",
}


def imports_by_module():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for path in ROOT.glob("html2rdf/**/*.py")
    }
    for module, path in paths.items():
        names = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                for full in (f"{node.module}.{alias.name}" for alias in node.names):
                    names.add(full if full in paths or f"{full}.__init__" in paths else node.module)
        yield (
            module,
            {f"{name}.__init__" if f"{name}.__init__" in paths else name for name in names},
        )


IMPORTS = dict(imports_by_module())


@pytest.mark.parametrize("module", IMPORTS)
def test_a_module_imports_only_from_lower_rows(module):
    part = module.split(".")[1]
    for name in IMPORTS[module]:
        top, _, rest = name.partition(".")
        other = rest.split(".")[0]
        assert top != "html2rdf" or other == part or ROW_OF[other] > ROW_OF[part], name
        assert HOMES.get(top, part) == part, name


def test_no_module_imports_itself_by_any_way():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= IMPORTS.keys()


def test_a_plain_run_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "html2rdf", "run"]
    done = subprocess.run(
        [*command, "pipelines/products.yaml", "samples/shop.html"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "turbohtml" in imported
    assert not imported & {"rdflib", "lxml", "babel", "regex", "aiohttp", "tqdm", "jmespath"}
