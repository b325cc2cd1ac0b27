"""Serving the built site, and its relay on the same port."""

import contextlib
import errno
import ipaddress
import select
import socket
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from counterpool.formats import relays
from counterpool.validation.errors import CounterpoolError, quote

PORT = 8000
LOOPBACK = "127.0.0.1"
RELAY_PATH = "/relay"
NO_EXTRA = 'There is no relay here for live tables. To add one, run this in a checkout: pip install ".[live]"'


class SiteServer(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # There, reuse would let two servers share a port.
    request_queue_size = 64
    relay_port = 0
    relays_file = b""

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class SiteHandler(SimpleHTTPRequestHandler):
    server: SiteServer
    # Named here because the system's own table may be wrong, and browsers refuse a module with the wrong type.
    extensions_map = {  # noqa: RUF012
        ".html": "text/html; charset=utf-8",
        ".css": "text/css",
        ".webp": "image/webp",
        ".js": "text/javascript",
        ".txt": "text/plain; charset=utf-8",
        ".svg": "image/svg+xml",
        ".webmanifest": "application/manifest+json",
    }

    def do_GET(self) -> None:
        if self.server.relay_port and self.path == RELAY_PATH:
            self._hand_to_the_relay()
        elif self.server.relay_port and self.path == f"/{relays.FILE}":
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(self.server.relays_file)
        else:
            super().do_GET()

    def _hand_to_the_relay(self) -> None:
        """Forward this connection to the relay.

        With one port, invites survive a restart and a firewall needs one rule.
        """
        head = [self.requestline, *(f"{name}: {value}" for name, value in self.headers.items()), "", ""]
        with socket.create_connection((LOOPBACK, self.server.relay_port)) as relay:
            relay.sendall("\r\n".join(head).encode("latin-1"))
            _carry_between(self.connection, relay)

    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")  # A sandboxed embed has no origin of its own.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, as requests are not worth a line each."""


def _carry_between(one: socket.socket, other: socket.socket) -> None:
    partners = {one: other, other: one}
    for each in partners:
        each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    while True:
        readable, _, _ = select.select(partners, [], [])
        for source in readable:
            if not (data := source.recv(65536)):
                return
            partners[source].sendall(data)


def serve(site: Path, port: int, lan: str | None = None) -> None:
    """Serve the site and its relay until interrupted.

    With `lan`, others on the network can connect: at that address or, if it is empty, this computer's usual one.
    """
    host = LOOPBACK if lan is None else _checked_address(lan) if lan else _usual_address()
    with _listen(site, LOOPBACK if lan is None else "0.0.0.0", port) as server:
        shared = f"http://{host}:{server.server_port}/"
        server.relay_port = _start_relay()
        relay = f"ws://{host}:{server.server_port}{RELAY_PATH}"
        server.relays_file = relays.write_file([relay], "" if lan is None else shared)

        print(f"Counterpool is at http://{LOOPBACK}:{server.server_port}/ (Ctrl+C stops it)")
        if lan is not None:
            print(f"Anyone on this network can open it at {shared}")
            _print_code(shared)
        print("Its relay for live tables is running." if server.relay_port else NO_EXTRA, flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


def _listen(site: Path, host: str, port: int) -> SiteServer:
    try:
        return SiteServer((host, port), partial(SiteHandler, directory=str(site)))
    except OSError as error:
        is_busy = error.errno == errno.EADDRINUSE
        cause = "is busy: another program is using it" if is_busy else f"is not open to us ({error.strerror})"
        advice = "Choose another with --port N, or any free one with --port 0."
        raise CounterpoolError(f"Port {port} {cause}. {advice}") from None


def _start_relay() -> int:
    try:
        from counterpool.cli.relay import start_relay
    except ImportError:
        return 0
    return start_relay()


def _print_code(address: str) -> None:
    with contextlib.suppress(ImportError):  # It comes with the extra.
        import segno

        segno.make_qr(address).terminal(compact=True, border=2)


def _checked_address(typed: str) -> str:
    try:
        return str(ipaddress.IPv4Address(typed))
    except ValueError:
        raise CounterpoolError(f"{quote(typed)} is not an address on a network, such as 192.168.1.20.") from None


def _usual_address() -> str:
    """This computer's address on its network: the one that the system would send from. Asking sends nothing."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # reserved for examples
        except OSError:
            raise CounterpoolError(
                "This computer has no route to a network. Join one, or give its address, as in --lan 192.168.1.20."
            ) from None
        return str(probe.getsockname()[0])
