"""Relays on loopback: the one that `counterpool serve` runs, and those that the docs configure."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import threading

from counterpool.formats import relays
from sitebuild.tools import ROOT, node
from support.host import Host, built_site
from support.processes import free_port, serving, wait_for

CONFIGURATIONS = ROOT / "docs/relays"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
WITH_ANY_TOPIC = """
import re
from counterpool.cli import main, relay
relay.TABLE_TOPIC = re.compile(".*")
main()
"""


@contextlib.contextmanager
def own_server(port=None, *, allows_wildcards=False):
    """Gives its origin. An `Eavesdropper` needs wildcards, which a public relay may allow."""
    port = port or free_port()
    start = ["-c", WITH_ANY_TOPIC] if allows_wildcards else ["-m", "counterpool"]
    command = [sys.executable, *start, "serve", "--port", str(port)]
    with serving(command, port, env=os.environ | {"PYTHONPATH": str(ROOT / "py")}, stdout=subprocess.DEVNULL):
        yield f"http://127.0.0.1:{port}"


def relay_of(origin):
    return f"{origin.replace('http', 'ws')}/relay"


def host_naming(*addresses, **options):
    return Host(built_site() | {relays.FILE: relays.write_file(addresses)}, **options)


def installed(name, folder):
    """The file from the docs, with only its folder changed, and loopback in place of every address."""
    if not (folder / "privkey.pem").exists():
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem"
        subprocess.run(request.split(), cwd=folder, check=True, **QUIET)
    text = (CONFIGURATIONS / name).read_text().replace("/etc/counterpool", str(folder))
    (folder / name).write_text(text.replace("0.0.0.0", "127.0.0.1"))
    return folder / name


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")


@contextlib.contextmanager
def mosquitto(folder):
    """Behind nginx. Gives the address, and the two processes."""
    port, configuration = free_port(), installed("mosquitto.conf", folder)
    installed("mosquitto-acl.json", folder)
    as_this_user = "user root\n" if os.geteuid() == 0 else ""  # or else it could not read the test's folder
    text = configuration.read_text().replace("listener 8083", f"listener {port}")
    text = text.replace("x86_64-linux-gnu", sysconfig.get_config_var("MULTIARCH"))
    configuration.write_text(as_this_user + text.replace("listener 1883", f"listener {free_port()}"))
    with (
        serving([program("mosquitto"), "-c", configuration], port, **QUIET) as broker,
        _tls_for(port, folder) as (public_port, nginx),
    ):
        yield f"wss://127.0.0.1:{public_port}/mqtt", (broker, nginx)


@contextlib.contextmanager
def _tls_for(broker_port, folder):
    port, configuration = free_port(), installed("nginx.conf", folder)
    server = configuration.read_text().replace(":8884", f":{port}").replace(":8083", f":{broker_port}")
    folders = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    alone = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{ worker_connections 4096; }}"
    configuration.write_text(f"{alone} http {{ {folders}\n{server} }}")
    with serving([program("nginx"), "-e", "stderr", "-c", configuration], port) as process:
        yield port, process


@contextlib.contextmanager
def nats_cluster(folder):
    """Gives each node's process, by its address."""
    configuration, cluster_ports = installed("nats.conf", folder), [free_port() for _ in range(3)]
    routes = {f"ROUTE_{number}": f'"nats://127.0.0.1:{port}"' for number, port in enumerate(cluster_ports, 1)}
    nodes = {}
    with contextlib.ExitStack() as stack:
        for number, cluster_port in enumerate(cluster_ports, 1):
            ports = {"CLIENT": free_port(), "CLUSTER": cluster_port, "MQTT": free_port(), "PUBLIC": free_port()}
            variables = {f"{name}_ADDRESS": f'"127.0.0.1:{port}"' for name, port in ports.items()} | routes
            variables |= {"NODE_NAME": f"relay-{number}", "STORE_FOLDER": f'"{folder}/{number}"'}
            command = [program("nats-server"), "-c", configuration, "--log", folder / f"{number}.log"]
            process = stack.enter_context(serving(command, ports["PUBLIC"], env=os.environ | variables))
            nodes[f"wss://127.0.0.1:{ports['PUBLIC']}/mqtt"] = process
        wait_for(lambda: any("metadata leader" in log.read_text() for log in folder.glob("*.log")))
        yield nodes


def overheard(address, filters):
    """Send a message on each of a phone's 17 topics. Gives how many the phone heard, and how many each filter did."""
    command = [node(), ROOT / "tests/support/overhear.mjs", address, *filters]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)


class Eavesdropper:
    """Listens to a relay's every topic, as its operator could. It speaks just enough MQTT for that."""

    def __init__(self, address):
        from websockets.sync.client import connect

        self.packets = []
        self._socket = connect(address, subprotocols=["mqtt"], proxy=None, max_size=None)
        self._socket.send(b"\x10\x0f\x00\x04MQTT\x04\x02\x00\x00\x00\x03eve")
        self._socket.recv()
        self._socket.send(b"\x82\x06\x00\x01\x00\x01#\x00")
        self._socket.recv()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with contextlib.suppress(Exception):
            self.packets.extend(self._socket)

    def send(self, packet):
        self._socket.send(packet)

    def close(self):
        self._socket.close()
