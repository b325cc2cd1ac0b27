"""The relay that `counterpool serve` runs, which needs the `live` extra."""

import asyncio
import logging
import re
import socket
import threading

from amqtt.broker import Broker
from amqtt.plugins.base import BaseTopicPlugin

from counterpool.validation.errors import CounterpoolError

PATIENCE = 30  # seconds
TABLE_TOPIC = re.compile("counterpool/[0-9a-f]{32}")


class TablesOnly(BaseTopicPlugin):  # type: ignore[misc]  # amqtt has no types.
    """Allows only a table's own topic, so that nobody can listen to every table with a wildcard."""

    async def topic_filtering(self, *, topic: str | None = None, **_: object) -> bool:
        return bool(TABLE_TOPIC.fullmatch(topic or ""))


def start_relay() -> int:
    """Start an MQTT broker that runs until the program ends, and return its port.

    It listens on loopback only, behind the site's own port.
    """
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = int(probe.getsockname()[1])
    for name in ("amqtt", "transitions", "websockets", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # A phone that goes to sleep is not worth a line.

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        asyncio.run_coroutine_threadsafe(_start(port), loop).result(PATIENCE)
    except Exception as error:
        raise CounterpoolError(f"The relay would not start: {error}") from None
    return port


async def _start(port: int) -> None:
    config = {
        "listeners": {"default": {"type": "ws", "bind": f"127.0.0.1:{port}"}},
        "plugins": {
            "amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True},
            f"{__name__}.{TablesOnly.__name__}": {},
        },
        "session_expiry_interval": 60,
    }
    await Broker(config).start()
