"""The addresses of relays: as people type them, and as a site names its own."""

import json
import re
from collections.abc import Iterable

from counterpool.play.campaign.membership import MAX_RELAYS
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote

FILE = "relays.json"
LONGEST = 200
_ADDRESS = r"(?P<scheme>wss?)://(?:[^\s/@]+@)?(?P<host>[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?(?:[/?][^\s#]*)?"
_LOOPBACK = r"localhost|127\.[\d.]+|\[::1\]"


def check_relay(value: object) -> str:
    typed = checks.text(value, "A relay’s address", LONGEST, required=True)
    found = re.fullmatch(_ADDRESS, typed, re.I | re.A)
    if not found or int(found["port"] or 0) >= 2**16:
        raise CounterpoolError(
            f"{quote(typed)} is not a relay’s address. Browsers reach one by WebSocket, as in wss://example.org/mqtt."
        )
    return found["scheme"].lower() + typed[found.end("scheme") :]


def check_relays(values: Iterable[object]) -> tuple[str, ...]:
    relays = tuple(dict.fromkeys(map(check_relay, values)))
    if len(relays) > MAX_RELAYS:
        raise CounterpoolError(f"That is {len(relays)} relays, and a table uses at most {MAX_RELAYS}.")
    return relays


def split_relays(text: str) -> list[str]:
    return checks.plain(text).replace(",", " ").split()


def write_file(relays: Iterable[str], site: str = "") -> bytes:
    """`site` is the address for invites, where the game master's own will not do for others."""
    return json.dumps({"format": 1, "relays": list(relays), "site": site}).encode()


def is_on_loopback(address: str) -> bool:
    return re.match(rf"\w+://({_LOOPBACK})([:/]|$)", address) is not None


def is_barred(relay: str, site: str) -> bool:
    """Whether a browser would refuse it: a page that came over HTTPS opens no plain socket to another machine."""
    return site.startswith("https:") and relay.startswith("ws:") and not is_on_loopback(relay)
