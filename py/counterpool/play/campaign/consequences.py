"""Consequences: a campaign's rules for filling a track after a roll, such as 1 Heat whenever Pain dominates."""

from enum import StrEnum
from typing import Annotated, NamedTuple

from counterpool.play.campaign.tracks import TrackSize
from counterpool.rules.triggers import When
from counterpool.validation import checks
from counterpool.validation.aliases import Id, Name
from counterpool.validation.checks import MAX_BOXES, between
from counterpool.validation.fields import Data
from counterpool.validation.schema import Codec, Split, Stored

MAX_CONSEQUENCES = 12


class Bearer(StrEnum):
    ROLLER = "roller"
    OPPONENT = "opponent"
    SCENE = "scene"


class Consequence(NamedTuple):
    """A rule that fills `boxes` of a track when a pool dominates or a flag is raised.

    `trigger` is a pool's id or a flag's. The bearer is given a `track` of this `size` if they have none.
    """

    id: Id
    trigger: Annotated[Id, Stored(key="pool")]
    track: Name
    boxes: Annotated[int, between(-MAX_BOXES, MAX_BOXES), Stored(required=True)] = 1
    size: Annotated[TrackSize, Stored(required=True)] = 6
    bearer: Bearer = Bearer.ROLLER
    when: When = When.ALWAYS
    is_flag: bool = False


def _from_stored(stored: object) -> Data:
    """Work out `is_flag` from whether the trigger is stored under `flag` or `pool`."""
    data = checks.table(stored) | {"is_flag": False}
    if "flag" in data:
        data["pool"] = data.pop("flag")
        data["is_flag"] = True
    return data


def _to_stored(data: Data) -> Data:
    if data.pop("is_flag", False):
        data["flag"] = data.pop("pool")
    return data


Consequences = Annotated[
    tuple[Annotated[Consequence, Stored(respelled=Codec(_from_stored, _to_stored))], ...],
    Stored(limit=MAX_CONSEQUENCES * checks.MERGED_ROOM, split=Split.IDS),
]
