import subprocess
import sys

SCRIPT = '''
import json
import html2rdf
from html2rdf.engine.operation import TEXTS, Stage, operation
from html2rdf.operations.cleaning import each_text

@operation("Backwards", stage=Stage.CLEAN, rule_key="backwards", takes=TEXTS)
def _backwards(action, kind, setup):
    """Each text from its end."""
    return each_text(action, setup, lambda text, _: [text[::-1]])

from html2rdf.language.printing import actions_yaml
from html2rdf.language.schema import pipeline_schema

rule = {"select": "p", "backwards": True, "truncate": 3}
pipeline = html2rdf.load({"properties": {"a": rule, "b": rule | {"backwards": False}}})
print(pipeline.records(html2rdf.Page("<p>harbour")))
print(actions_yaml(pipeline.model).count("type: Backwards"))
print(json.dumps(pipeline_schema()["definitions"]["value_rule"]).count("Each text from its end."))
'''


def test_a_cleaning_key_takes_one_declaration():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["[{'a': ['rah'], 'b': ['har']}]", "1", "1"], done.stderr
