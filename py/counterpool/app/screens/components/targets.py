"""The opponents that a roll can face, each with any named rolls of theirs."""

from collections.abc import Mapping
from typing import NamedTuple

from counterpool.play.campaign.opponent import Opponent
from counterpool.rules.game import Game
from counterpool.words.setups import opponent_number


class Target(NamedTuple):
    """An opponent with one of their rolls or, where `roll` is empty, with their usual number."""

    foe: str
    roll: str
    text: str
    note: str
    chosen: bool


def targets_among(foes: Mapping[str, Opponent], game: Game, chosen: tuple[str, str]) -> list[Target]:
    found = []
    for key, foe in foes.items():
        for roll in ("", *(each.name for each in foe.rolls)):
            faced = foe.using(roll)
            found.append(Target(key, roll, faced.name, opponent_number(game, faced), (key, roll) == chosen))
    return found
