"""A loopback web server that answers as late as a distant one."""

import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

LATENCY = 0.05
SITEMAPS = "http://www.sitemaps.org/schemas/sitemap/0.9"


class SlowHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        time.sleep(LATENCY)
        super().do_GET()

    def translate_path(self, path):
        is_sitemap = path == "/sitemap.xml"
        return f"{self.directory}.xml" if is_sitemap else super().translate_path(path)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving(folder):
    """Give the folder's URL, and list its pages' URLs beside it, as `.txt` and as a sitemap."""
    with Server(("127.0.0.1", 0), partial(SlowHandler, directory=folder)) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        urls = [f"{url}{page.name}" for page in sorted(folder.iterdir())]
        folder.with_suffix(".txt").write_text("\n".join(urls))
        entries = "".join(f"<url><loc>{page}</loc></url>" for page in urls)
        folder.with_suffix(".xml").write_text(f'<urlset xmlns="{SITEMAPS}">{entries}</urlset>')
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield url
        finally:
            server.shutdown()
