"""`Rules`: a game together with the setting that renames its pools, or else dice notation."""

from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from counterpool.notation.expression import Notation
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool

# The game of a roll that is made in dice notation. No real game can have its id.
NO_GAME = Game("no game", "", die=0, pools=(), outcomes=())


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
    """What a roll is made under: a game in a setting's words, or else dice notation with `NO_GAME`."""

    game: Game
    setting: Setting = Setting()
    notation: Notation | None = None

    @classmethod
    def of_notation(cls, notation: Notation) -> "Rules":
        return cls(NO_GAME, notation=notation)

    @property
    def id(self) -> str:
        """The game's id, or the notation's text."""
        return (self.notation or self.game).id

    @property
    def name(self) -> str:
        """The game's name with that of any named roll that has changed it, or else the notation's text."""
        return self.notation.name if self.notation else self.game.title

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
