"""Whether the app is installed and works offline, for the screens that say so."""

from typing import NamedTuple

from counterpool.app.runtime.device import Device

WHY_NOT_OFFLINE = {
    "insecure": "browsers store a site only when it comes over HTTPS, and this one came over plain HTTP",
    "blocked": "this browser is blocking the storage that it needs, as private windows may",
    "failed": "the download did not finish. Check the connection and free space, then reload",
}


class Readiness(NamedTuple):
    is_offline_ready: bool
    why_not_offline: str
    is_installed: bool
    can_prompt: bool
    is_ios: bool


def readiness(device: Device) -> Readiness:
    return Readiness(
        is_offline_ready=device.offline == "ready",
        why_not_offline=WHY_NOT_OFFLINE.get(device.offline, ""),
        is_installed=device.install == "installed",
        can_prompt=device.install == "prompt",
        is_ios=device.install == "ios",
    )
