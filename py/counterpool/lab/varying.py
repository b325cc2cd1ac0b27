"""Variations on a set-up: with a die more, without a talent, or with the second throw."""

from collections.abc import Sequence
from dataclasses import replace

from counterpool.play.table.setup import Setup
from counterpool.rules.again import can_be_taken_for_the_player
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER, Parameter
from counterpool.rules.talents import Effect, Talent


def main_parameter(game: Game, parameters: Sequence[Parameter]) -> Parameter:
    """The pool or number that stands for a side: the first that a new table has anything in."""
    return next((parameter for parameter in parameters if parameter.start or game.compares_hits), parameters[0])


def changeable_pools(game: Game, side: str) -> list[Parameter]:
    return [pool for pool in game.side(side) if not pool.size]


def growing(game: Game) -> list[Parameter]:
    """The player's pools that can take more dice or, failing those, their numbers."""
    return changeable_pools(game, PLAYER) or game.parameters_of(PLAYER)


def with_more(setup: Setup, parameters: Sequence[Parameter], more: int = 1) -> Setup:
    sizes = {parameter.id: min(setup.sizes[parameter.id] + more, parameter.high) for parameter in parameters}
    return setup.with_dice(sizes)


def one_more_each(setup: Setup) -> Setup:
    """A likely set-up to compare with: one more for the player, and one more die against."""
    game = setup.game
    sides = filter(None, [growing(game), changeable_pools(game, OPPOSITION)])
    raised = [parameters[-1] if game.compares_hits else main_parameter(game, parameters) for parameters in sides]
    return with_more(setup, raised)


def either_way(setup: Setup) -> dict[bool, Setup]:
    """The set-up without and with the second throw always taken. Empty where it cannot be."""
    return {again: replace(setup, again=again) for again in (False, True) if can_be_taken_for_the_player(setup.game)}


def is_in_the_numbers(talent: Talent) -> bool:
    return talent.effect in (Effect.DICE, Effect.HITS)


def without(setup: Setup, talent: Talent) -> Setup:
    """Remove a talent that the set-up has."""
    if talent.effect is Effect.DICE:
        return setup.with_dice({talent.pool: max(0, setup.sizes[talent.pool] - talent.value)})
    if talent.effect is Effect.HITS:
        return replace(setup, bonus=setup.bonus - talent.value).checked()
    return replace(setup, talents=less(setup.talents, talent))


def less(talents: tuple[Talent, ...], talent: Talent) -> tuple[Talent, ...]:
    """Remove one copy of a talent."""
    place = talents.index(talent) if talent in talents else len(talents)
    return talents[:place] + talents[place + 1 :]
