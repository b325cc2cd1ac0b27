"""The second throws that a roll still allows: the game's own, and those of talents. Each can be taken once."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

from counterpool.rules import again
from counterpool.rules.again import Handful, Places
from counterpool.rules.scoring import Result
from counterpool.rules.sheet import RollOption
from counterpool.rules.talents import Effect, Talent, picks_in
from counterpool.validation.errors import CounterpoolError, series


class Rethrow(StrEnum):
    GAME = "game"
    MISSES = "misses"
    PICKS = "picks"
    OPTION = "option"  # of the sheet's, which may throw no dice and only add a bonus


class Offer(NamedTuple):
    """A second throw on offer. It throws all of the `free` dice or, with `picks`, up to that many of them."""

    kind: Rethrow
    name: str
    free: Handful
    picks: int = 0
    option: str = ""
    line: str = ""  # of the sheet, that the option is taken for

    def handful(self, places: Places) -> Handful:
        """The dice that are thrown, if this is a choice that the offer allows."""
        chosen, free = set(again.spots_in(places)), set(again.spots_in(self.free.places))
        is_whole = chosen == free or bool(self.picks)
        if not (chosen <= free and is_whole and len(chosen) == sum(map(len, places.values()))):
            raise CounterpoolError(f"{self.name} does not throw those dice.")
        if self.picks and not (chosen or self.free.added):
            raise CounterpoolError("Tap the dice to throw again first.")
        if self.picks and len(chosen) > self.picks:
            raise CounterpoolError(f"{self.name} throws at most {self.picks} again. Put one back first.")
        return Handful({pool: taken for pool, taken in places.items() if taken}, self.free.added)


def offer_of(kind: Rethrow, offered: list[Offer], option: str = "") -> Offer:
    for offer in offered:
        if offer.kind is kind and offer.option == option:
            return offer
    raise CounterpoolError("Those dice have already been thrown, or cannot be thrown again.")


def name_of(kind: Rethrow, result: Result, talents: tuple[Talent, ...]) -> str:
    if kind is Rethrow.GAME and result.game.again:
        return result.game.again.name
    names = [talent.name for talent in talents if talent.effect is Effect(kind.value) and talent.name]
    return series(names) if names else "The talent"


def offers(result: Result, talents: tuple[Talent, ...], taken: Collection[Rethrow]) -> list[Offer]:
    """The second throws still on offer.

    A talent that throws misses again is part of the roll itself, so nothing else is offered before it.
    """

    def offer(kind: Rethrow, free: Handful, picks: int = 0) -> list[Offer]:
        return [Offer(kind, name_of(kind, result, talents), free, picks)] if free.dice and kind not in taken else []

    if not talents and not result.game.again:
        return []
    if not taken and (misses := offer(Rethrow.MISSES, again.misses(result))):
        return misses
    found = []
    if result.game.again and not again.barring(result):
        found += offer(Rethrow.GAME, again.not_kept(result), result.game.again.picks)
    if picks := picks_in(talents):
        found += offer(Rethrow.PICKS, again.players_dice(result), picks)
    return found


def option_offer(option: RollOption, result: Result) -> Offer:
    free = again.players_dice(result) if option.throws_again else Handful({})
    return Offer(Rethrow.OPTION, option.name, free, option=option.id)
