import json
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from html2rdf.options import Options
from html2rdf.sources.files import File
from html2rdf.studio.inputs import StudioInputs
from html2rdf.studio.pipeline_file import PipelineFile
from html2rdf.studio.server import Studio
from html2rdf.studio.workspace import Workspace


class Running:
    """A studio on `p.yaml` and the pages `0.html`, `1.html` and so on of a folder."""

    def __init__(self, folder, count, port=0):
        names = [f"{number}.html" for number in range(count)]
        pages = [File(str(folder / name), name, f"https://s.example/{name}") for name in names]
        self._stack = stack = ExitStack()
        workspace = Workspace(
            PipelineFile(str(folder / "p.yaml")), StudioInputs(lambda _: pages), Options()
        )
        self.server = stack.enter_context(Studio(stack.enter_context(closing(workspace)), port))
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        stack.callback(self.server.shutdown)

    def stop(self):
        self._stack.close()

    def send(self, method, path, body=None, **headers):
        with closing(HTTPConnection(*self.server.server_address)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def post(self, call, **request):
        return self.send("POST", f"/{self.server.token}/{call}", json.dumps(request))

    def call(self, call, **request):
        status, body = self.post(call, **request)
        assert status == 200, body
        return json.loads(body)


@pytest.fixture
def studio(tmp_path):
    """Start a studio in the test's folder. With None for `pipeline`, the file is left as it is."""
    with ExitStack() as stack:

        def start(pipeline, *markups, port=0):
            if pipeline is not None:
                (tmp_path / "p.yaml").write_bytes(pipeline.encode())
            for number, markup in enumerate(markups):
                (tmp_path / f"{number}.html").write_bytes(markup.encode())
            running = Running(tmp_path, len(markups), port)
            stack.callback(running.stop)
            return running

        yield start
