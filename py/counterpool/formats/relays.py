"""The addresses of relays: as people type them, and as a site names its own."""

import json
import re
from collections.abc import Iterable

from counterpool.play.campaign.membership import MAX_RELAYS
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.identifiers import check_relay

FILE = "relays.json"
_LOOPBACK = r"localhost|127\.[\d.]+|\[::1\]"


def check_relays(values: Iterable[object]) -> tuple[str, ...]:
    relays = tuple(dict.fromkeys(map(check_relay, values)))
    if len(relays) > MAX_RELAYS:
        raise CounterpoolError(f"That is {len(relays)} relays, and a table uses at most {MAX_RELAYS}.")
    return relays


def split_relays(text: str) -> list[str]:
    return checks.plain(text).replace(",", " ").split()


def write_file(relays: Iterable[str], site: str = "") -> bytes:
    """A site's list of relays. `site` is the address for invites, if the game master's own will not do."""
    return json.dumps({"format": 1, "relays": list(relays), "site": site}).encode()


def is_on_loopback(address: str) -> bool:
    return re.match(rf"\w+://({_LOOPBACK})([:/]|$)", address) is not None


def is_barred(relay: str, site: str) -> bool:
    """Whether a browser would refuse this relay: an HTTPS page may not open a plain socket to another machine."""
    return site.startswith("https:") and relay.startswith("ws:") and not is_on_loopback(relay)


def check_reachable(relays: Iterable[str], site: str) -> None:
    if barred := [relay for relay in relays if is_barred(relay, site)]:
        raise CounterpoolError(f"This site uses HTTPS, so browsers refuse {quote(barred[0])}. It needs wss://.")
