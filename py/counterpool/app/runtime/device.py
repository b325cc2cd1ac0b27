"""What the bridge has reported about the browser."""

from typing import Literal, NamedTuple


class Device(NamedTuple):
    base: str = ""  # the site's address
    zone: int = 0  # minutes east of UTC
    wide: bool = False
    embedded: bool = False
    can_share: bool = False
    can_stay_awake: bool = False
    offline: Literal["storing", "ready", "insecure", "blocked", "failed"] = "storing"
    install: Literal["", "prompt", "ios", "installed"] = ""
    update: bool = False
    persistent: bool = False
