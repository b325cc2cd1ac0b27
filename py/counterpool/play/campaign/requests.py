"""Whether a reply answers a challenge as it was set."""

from dataclasses import replace
from enum import Enum, auto

from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION


class Departure(Enum):
    RULES = auto()
    OPPOSITION = auto()


def is_same_challenge(one: Setup, other: Setup) -> bool:
    """Whatever their ids, and the words of their settings."""
    return (one.rules.game, one.name, one.sizes, one.bonus) == (other.rules.game, other.name, other.sizes, other.bonus)


def _unnamed(game: Game) -> Game:
    """A player may have had to keep a game under another name, beside one of their own."""
    return replace(game, id="", name="", based_on="")


def departure(reply: Setup, challenge: Setup) -> Departure | None:
    if _unnamed(reply.rules.game) != _unnamed(challenge.rules.game):
        return Departure.RULES
    parameters = challenge.game.parameters_of(OPPOSITION)
    has_the_dice = all(
        reply.dice.get(parameter.id, parameter.default) == challenge.sizes[parameter.id] for parameter in parameters
    )
    has_the_difficulty = challenge.bonus >= 0 or reply.opposing_bonus == challenge.bonus
    return None if has_the_dice and has_the_difficulty else Departure.OPPOSITION
