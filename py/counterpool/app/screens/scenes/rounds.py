"""A scene's rolls in their rounds, as the scene's screen has them."""

from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import Rounds, arranged


def of_scene(ui: Ui, library: Library, scene_id: str) -> Rounds | None:
    """The rounds as they were last read, while they are read again. None before the first time."""
    if library.log.group_if_current(scene_id) is None:
        ui.jobs.want(("scene", scene_id, library.version), lambda: library.log.group(scene_id))
    return _arranged(library.log.group_as_last_read(scene_id))


def if_current(library: Library, scene_id: str) -> Rounds | None:
    return _arranged(library.log.group_if_current(scene_id))


def names(library: Library, played: Rounds) -> dict[str, str]:
    """The rollers' names, in the order that they first rolled."""
    rollers = played.rollers.items()
    return {key: library.name(roll.character) or roll.setup.who or "Unnamed" for key, roll in rollers}


def _arranged(entries: dict[str, LogEntry] | None) -> Rounds | None:
    return None if entries is None else arranged(entries.values())
