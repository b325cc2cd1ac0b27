"""`counterpool serve`, with and without its relay, and the relays that an export names."""

import json
import socket
import sys

import pytest

from counterpool import cli
from counterpool.cli import serving


@pytest.fixture
def serve(monkeypatch, capsys):
    """Run the command until it has answered once. Gives where it asked to listen, its relays, and what it printed."""
    seen = {}
    listen = serving._listen

    def on_loopback(site, host, port):
        seen["host"] = host
        return listen(site, serving.LOOPBACK, port)

    def answer_once(server):
        with socket.create_connection(server.server_address) as asking:
            asking.sendall(b"GET /relays.json HTTP/1.0\r\n\r\n")
            server.handle_request()
            seen["named"] = json.loads(asking.makefile("rb").read().partition(b"\r\n\r\n")[2])
        seen["port"] = server.server_port

    monkeypatch.setattr(serving, "_listen", on_loopback)
    monkeypatch.setattr(serving.SiteServer, "serve_forever", answer_once)

    def run(*words):
        assert cli.main(["serve", "--port", "0", *words]) == 0
        return seen | {"printed": capsys.readouterr().out}

    return run


def test_it_stays_on_loopback_and_names_its_own_relay(serve):
    seen = serve()
    assert seen["host"] == "127.0.0.1"
    assert seen["named"]["relays"] == [f"ws://127.0.0.1:{seen['port']}/relay"]


def test_with_lan_it_prints_the_address_and_a_code(serve):
    seen = serve("--lan", "192.168.1.20")
    assert seen["host"] == "0.0.0.0"
    assert seen["named"]["site"] == f"http://192.168.1.20:{seen['port']}/"
    assert seen["named"]["relays"] == [f"ws://192.168.1.20:{seen['port']}/relay"]
    assert seen["named"]["site"] in seen["printed"]
    assert "▀" in seen["printed"]


def test_without_the_extra_it_serves_and_says_how_to_add_it(serve, monkeypatch):
    monkeypatch.delitem(sys.modules, "counterpool.cli.relay", raising=False)
    monkeypatch.setitem(sys.modules, "amqtt.broker", None)
    seen = serve()
    assert seen["named"]["relays"] == []
    assert 'pip install ".[live]"' in seen["printed"]


def test_export_names_relays(tmp_path):
    assert cli.main(["export", str(tmp_path), "--relay", "wss://a.example/mqtt", "--relay", "wss://b.example"]) == 0
    assert json.loads((tmp_path / "relays.json").read_bytes())["relays"] == ["wss://a.example/mqtt", "wss://b.example"]


@pytest.mark.parametrize(
    ("relays", "cause"),
    [
        ("mqtt://a.example", "WebSocket"),
        ("wss://a:99999", "WebSocket"),
        ("ws://a ws://b ws://c ws://d", "at most 3"),
    ],
)
def test_export_refuses_bad_relays_and_writes_nothing(tmp_path, capsys, relays, cause):
    assert cli.main(["export", str(tmp_path), "--relay", relays]) == 2
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
