"""What a campaign says follows from a dominant pool or a flag, such as 1 Heat whenever Pain dominates."""

from enum import StrEnum
from typing import NamedTuple

MAX_CONSEQUENCES = 12


class Bearer(StrEnum):
    ROLLER = "roller"
    OPPONENT = "opponent"
    SCENE = "scene"


class When(StrEnum):
    ALWAYS = "always"
    SUCCESS = "success"
    FAILURE = "failure"


class Consequence(NamedTuple):
    """`trigger` is a pool's id or a flag's. The bearer is given a `track` of this `size` if they have none."""

    id: str
    trigger: str
    track: str
    boxes: int = 1
    size: int = 6
    bearer: Bearer = Bearer.ROLLER
    when: When = When.ALWAYS
    is_flag: bool = False
