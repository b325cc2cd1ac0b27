"""The paths that name an entity's fields in facts, such as `pools/order` and `traits/4/value`."""

from enum import StrEnum
from typing import NamedTuple


class Group(StrEnum):
    POOLS = "pools"
    NUMBERS = "numbers"
    STATS = "stats"
    TRAITS = "traits"
    ROLLS = "rolls"
    TRACKS = "tracks"
    CONSEQUENCES = "consequences"


class Path(NamedTuple):
    """A parsed field path. A field outside any group has only its `name`. Only a trait or a track has parts."""

    group: Group | None
    name: str
    part: str = ""

    def __str__(self) -> str:
        return "/".join(step for step in self if step)


def pool_path(pool_id: str) -> str:
    return str(Path(Group.POOLS, pool_id))


def number_path(number_id: str) -> str:
    return str(Path(Group.NUMBERS, number_id))


def stat_path(stat: str) -> str:
    return str(Path(Group.STATS, stat))


def trait_path(trait_id: str, part: str) -> str:
    return str(Path(Group.TRAITS, trait_id, part))


def track_path(track_id: str, part: str) -> str:
    return str(Path(Group.TRACKS, track_id, part))


def read_path(path: str) -> Path:
    group, _, rest = path.partition("/")
    if group not in tuple(Group):
        return Path(None, path)
    if group not in (Group.TRAITS, Group.TRACKS):
        return Path(Group(group), rest)
    item_id, _, part = rest.partition("/")
    return Path(Group(group), item_id, part)
