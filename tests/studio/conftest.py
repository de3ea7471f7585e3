import threading
from contextlib import ExitStack

import pytest

from html2rdf import Page
from html2rdf.options import Options
from html2rdf.studio.pipeline_file import PipelineFile
from html2rdf.studio.server import Studio
from html2rdf.studio.session import Session


@pytest.fixture
def studio(tmp_path):
    """Start a studio on `p.yaml` in the test's folder, which holds `pipeline` if that is given."""
    with ExitStack() as stack:

        def start(pipeline, *markups):
            path = tmp_path / "p.yaml"
            if pipeline is not None:
                path.write_bytes(pipeline.encode())
            pages = [Page(markup, f"https://s.example/{n}") for n, markup in enumerate(markups)]
            server = Studio(PipelineFile(str(path)), Session("p.yaml", pages, Options()))
            stack.enter_context(server)
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return server

        yield start
