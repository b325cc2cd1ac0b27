"""Throwing a roll's dice, here or as real dice that were typed in."""

from dataclasses import replace
from typing import NamedTuple

from counterpool.notation.adding import add_up
from counterpool.play.table.rethrows import Offer, Rethrow
from counterpool.play.table.roll import Roll, Throw
from counterpool.play.table.setup import Setup
from counterpool.rules.again import Handful
from counterpool.rules.pools import OPPOSITION, SIDES, Pool
from counterpool.rules.rolling import RandomSource, roll_faces
from counterpool.rules.scoring import Dice
from counterpool.rules.sizes import dice_count_for_faces, picked_up, sizes_for_faces, unfinished
from counterpool.validation.errors import CounterpoolError


class Intent(NamedTuple):
    """A roll that is ready to throw, and the pools that this device throws for it."""

    roll: Roll
    pools: list[Pool]

    def thrown(self, real: Dice, rng: RandomSource) -> Roll:
        setup, first = first_throw(self.roll.setup, self.pools, real, rng)
        return with_misses_thrown(replace(self.roll, setup=setup).after(first), rng)


class SecondIntent(NamedTuple):
    roll: Roll
    offer: Offer
    handful: Handful

    def thrown(self, real: Dice, rng: RandomSource) -> Roll:
        return self.roll.after(second_throw(self.roll, self.offer, self.handful, real, rng))


def first_throw(setup: Setup, pools: list[Pool], real: Dice, rng: RandomSource) -> tuple[Setup, Throw]:
    """Throw these pools, except those whose real dice are given. Also returns the set-up, resized to match the dice."""
    game = setup.game
    if setup.notation:
        thrown = real or add_up(setup.notation, lambda faces: faces[rng.randrange(len(faces))]).dice
        return setup, Throw(thrown, tuple(real))
    planned = picked_up(game, setup.sizes)
    for pool_id, given in dice_count_for_faces(game, setup.sizes, real).items():
        pool, size = game.pool(pool_id), planned[pool_id]
        if given < size <= len(real[pool_id]):
            raise unfinished(pool)
        if given != size and pool.side == OPPOSITION and setup.challenge:
            raise CounterpoolError(f"The request has {pool.name} {size}, and you gave {given} faces.")
        if given != size and (pool.size or (pool.empty and not given)):
            raise CounterpoolError(f"{pool.name} throws {size} in this roll, and you gave {given} faces.")
    to_roll = {pool.id: planned[pool.id] for pool in pools if pool.id not in real}
    faces = roll_faces(game, to_roll, setup.sizes, rng) | real
    sizes = game.sizes(sizes_for_faces(game, setup.sizes, faces))
    for side in SIDES:
        if any(pool.id not in faces for pool in game.side(side)):
            sizes = sizes | {pool.id: 0 for pool in game.side(side)}
    return setup.resized(sizes), Throw(faces, tuple(real))


def second_throw(roll: Roll, offer: Offer, handful: Handful, real: Dice, rng: RandomSource) -> Throw:
    dice = {pool: number for pool, number in handful.dice.items() if pool not in real}
    faces = roll_faces(roll.game, dice, roll.setup.sizes, rng) | real
    return Throw(faces, tuple(real), handful.places, offer.kind, offer.option, offer.line)


def with_misses_thrown(roll: Roll, rng: RandomSource) -> Roll:
    """Throw the misses again automatically if a talent does so, unless the player rolled them as real dice."""
    for offer in roll.offers:
        if offer.kind is Rethrow.MISSES and not offer.free.dice.keys() & set(roll.real):
            return roll.after(second_throw(roll, offer, offer.handful(offer.free.places), {}, rng))
    return roll
