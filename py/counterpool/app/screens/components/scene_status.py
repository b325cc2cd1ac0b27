"""How far a scene has got."""

from enum import StrEnum

from counterpool.app.services.current_table import CurrentTable
from counterpool.play.campaign.scenes import Scene


class Status(StrEnum):
    PREPARED = "Prepared"
    BEGUN = "Begun"
    IN_PLAY = "In play"
    OVER = "Over"


def status(current: CurrentTable, scene_id: str, scene: Scene) -> Status:
    if scene.ended:
        return Status.OVER
    if scene_id == current.table.scene:
        return Status.IN_PLAY
    return Status.BEGUN if scene.begun else Status.PREPARED
