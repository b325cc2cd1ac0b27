"""A game in the words of one group's setting."""

from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from counterpool.rules.game import Game
from counterpool.rules.pools import Pool


class Preset(StrEnum):
    PLAIN = "plain"
    NOIR = "noir"
    PULP = "pulp"
    OWN = "own"


class Wording(NamedTuple):
    """A setting's name for one pool, and what it means when that pool dominates."""

    pool: str
    name: str
    meaning: str = ""
    failure_meaning: str = ""


class Setting(NamedTuple):
    preset: Preset = Preset.PLAIN
    words: tuple[Wording, ...] = ()


class Rules(NamedTuple):
    game: Game
    setting: Setting = Setting()

    @property
    def shown(self) -> Game:
        """The game with its pools renamed."""
        return _reworded(self.game, self.setting)


def belongs(game_id: str, game: Game) -> bool:
    """Whether something made for one game can be used in another: its own, or a house rule of it."""
    return game_id in (game.id, game.based_on)


@lru_cache(maxsize=64)
def _reworded(game: Game, setting: Setting) -> Game:
    wordings = {wording.pool: wording for wording in setting.words}

    def renamed(pool: Pool) -> Pool:
        if (wording := wordings.get(pool.id)) is None:
            return pool
        return pool._replace(name=wording.name, meaning=wording.meaning, failure_meaning=wording.failure_meaning)

    return replace(game, pools=tuple(map(renamed, game.pools)))
