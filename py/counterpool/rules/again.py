"""Throwing dice again: which of them may go, and how they lie afterwards."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from counterpool.rules.game import Flag, Game
from counterpool.rules.pools import PLAYER
from counterpool.rules.scoring import Dice, Result, readings_of
from counterpool.validation.errors import CounterpoolError

Spot = tuple[str, int]  # a pool, and a die's place in it
Places = Mapping[str, tuple[int, ...]]  # of dice that are lying there, by pool


class Handful(NamedTuple):
    """The dice that are picked up from the table, and any that join them."""

    places: Places
    added: Mapping[str, int] = {}

    @property
    def dice(self) -> dict[str, int]:
        pools = {**self.places, **self.added}
        counts = {pool: len(self.places.get(pool, ())) + self.added.get(pool, 0) for pool in pools}
        return {pool: number for pool, number in counts.items() if number}


def spots_in(places: Places) -> list[Spot]:
    return [(pool, place) for pool, taken in places.items() for place in taken]


def by_pool(spots: Iterable[Spot]) -> Places:
    ordered = sorted(spots)
    return {pool: tuple(place for other, place in ordered if other == pool) for pool, _ in ordered}


def can_be_taken_for_the_player(game: Game) -> bool:
    """Whether the game has a second throw whose dice follow from the roll: all that may go, or else the misses."""
    if game.again is None:
        return False
    pools = map(game.pool, game.again.pools)
    return not game.again.picks or all(pool.has_hits or pool.keeps is not None for pool in pools)


def check_taking_for_the_player(game: Game) -> None:
    if game.again is None:
        raise CounterpoolError(f"{game.name} has no second throw.")
    if not can_be_taken_for_the_player(game):
        raise CounterpoolError(
            f"In {game.name} the player chooses the dice for {game.again.name}. "
            "No face is a miss, so they cannot be chosen for them."
        )


def policy_of(game: Game) -> str:
    """The dice that are picked for the player when the second throw is always taken, or "" if there is no choice."""
    picks = game.again.picks if game.again else 0
    return f"up to {picks} {'miss' if picks == 1 else 'misses'}" if picks else ""


def taken_for_the_player(result: Result) -> Handful:
    """The dice that are thrown again when that is always done. Where the player picks, they are the first misses."""
    free, again = not_kept(result), result.game.again
    if again is None or not again.picks:
        return free
    tables = readings_of(result).tables
    missed = [(pool, place) for pool, place in spots_in(free.places) if tables[pool].is_miss(result.dice[pool][place])]
    return free._replace(places=by_pool(missed[: again.picks]))


def barring(result: Result) -> list[Flag]:
    """The raised flags that bar the game's second throw."""
    unless = result.game.again.unless if result.game.again else ()
    return [flag for flag in result.game.flags if flag.id in unless and flag.id in result.flags]


def not_kept(result: Result) -> Handful:
    """The dice that the game's second throw may take: all but the faces that each pool keeps."""
    tables, again = readings_of(result).tables, result.game.again
    places = {
        pool: tuple(place for place, face in enumerate(faces) if face not in tables[pool].kept)
        for pool, faces in result.dice.items()
    }
    return Handful(places, dict(again.adds) if again else {})


def misses(result: Result) -> Handful:
    """The missed dice that a talent throws again."""
    tables = readings_of(result).tables
    places = {
        pool.id: tuple(place for place, face in enumerate(result.dice[pool.id]) if tables[pool.id].is_miss(face))
        for pool in result.game.pools
        if pool.retries and result.sizes[pool.id]
    }
    return Handful(places)


def players_dice(result: Result) -> Handful:
    """The dice among which a talent may choose. A die that exploded has had its effect, and is left out."""
    tables = readings_of(result).tables
    places = {
        pool.id: tuple(
            place for place, face in enumerate(result.dice[pool.id]) if face not in tables[pool.id].exploding
        )
        for pool in result.game.side(PLAYER)
        if result.sizes[pool.id]
    }
    return Handful(places)


def landed(lying: Dice, places: Places, faces: Dice) -> Dice:
    """The dice after a throw. New faces take the places given, and any more are added at the end."""
    after = dict(lying)
    for pool, new in faces.items():
        taken, row = places.get(pool, ()), list(lying.get(pool, ()))
        for place, face in zip(taken, new, strict=False):
            row[place] = face
        after[pool] = (*row, *new[len(taken) :])
    return after
