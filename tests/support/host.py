"""A static host on loopback that can behave as real ones do: a sub-path, caching, compression, a dropped line."""

import contextlib
import gzip
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from counterpool.cli.serving import SiteHandler, SiteServer
from sitebuild.files import read_tree
from sitebuild.tools import ROOT

TYPES = SiteHandler.extensions_map | {
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".wasm": "application/wasm",
    ".json": "application/json",
}
PACKET_BYTES = 8192
COMPRESSED = (".html", ".css", ".js", ".mjs", ".svg", ".json", ".webmanifest")


@cache
def built_site():
    files = read_tree(ROOT / "_site", "**/*")
    assert "index.html" in files, "The site is not built. Run the tests with: python build.py test"
    return files


compress = cache(lambda content: gzip.compress(content, 6))


class Host:
    """Serves `files` under `prefix`. Paths for which `cut` says so stop half-way. `log` has each (path, bytes sent)."""

    def __init__(self, files=None, prefix="/games/dice/", cache_control="no-cache", name="127.0.0.1"):
        self.files = dict(built_site() if files is None else files)
        self.cut = lambda path: False
        self.bits_a_second = None  # for all requests together
        self.log = []
        self._line = threading.Lock()
        self._free_at = 0.0
        host = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked = urlsplit(self.path).path
                path = asked.removeprefix(prefix) or "index.html"
                if path not in host.files:
                    self.send_response(204 if asked == "/favicon.ico" else 404)
                    self.end_headers()
                    return
                body, suffix = host.files[path], PurePosixPath(path).suffix
                tag = f'"{hash(body)}"'
                unchanged = self.headers.get("If-None-Match") == tag
                self.send_response(304 if unchanged else 200)
                if suffix in COMPRESSED:
                    body = compress(body)
                    self.send_header("Content-Encoding", "gzip")
                self.send_header("Content-Type", TYPES.get(suffix, "application/octet-stream"))
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Cache-Control", cache_control)
                self.send_header("Access-Control-Allow-Origin", "*")
                self.send_header("ETag", tag)
                self.end_headers()
                sent = b"" if unchanged else body[: len(body) // 2] if host.cut(path) else body
                host.log.append((path, len(sent)))
                with contextlib.suppress(ConnectionError):
                    for packet in host.paced(sent):
                        self.wfile.write(packet)

            def log_message(self, *args):
                pass

        self.server = SiteServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://{name}:{self.server.server_port}"
        self.url = self.origin + prefix
        threading.Thread(target=self.server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def paced(self, body):
        if not self.bits_a_second:
            yield body
            return
        for start in range(0, len(body), PACKET_BYTES):
            packet = body[start : start + PACKET_BYTES]
            with self._line:
                self._free_at = due = max(self._free_at, time.monotonic()) + 8 * len(packet) / self.bits_a_second
            time.sleep(max(0, due - time.monotonic()))
            yield packet

    def downloads(self, part):
        return [path for path, size in self.log if part in path and size]

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
