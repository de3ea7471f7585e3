import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path):
    """Run the real command in the test's folder. Gives the finished process, with text output."""

    def run(*arguments, stdin=b"", **keywords):
        command = [sys.executable, "-m", "html2rdf", *map(str, arguments)]
        keywords = {"cwd": tmp_path, "capture_output": True, "timeout": 120} | keywords
        done = subprocess.run(command, input=stdin, **keywords)
        done.stdout, done.stderr = ((raw or b"").decode() for raw in (done.stdout, done.stderr))
        assert "Traceback" not in done.stderr
        return done

    return run
