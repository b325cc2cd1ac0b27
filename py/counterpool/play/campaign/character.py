"""A character sheet, for any game."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from counterpool.play.campaign.tracks import Tracks
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER, Sizes
from counterpool.rules.talents import Effect, Talent
from counterpool.validation.errors import CounterpoolError

MAX_TRAITS = 200
MAX_SAVED_ROLLS = 100


class TraitKind(StrEnum):
    ATTRIBUTE = "attribute"
    SKILL = "skill"
    ADVANTAGE = "advantage"
    DISADVANTAGE = "disadvantage"
    EQUIPMENT = "equipment"
    TALENT = "talent"


TERM_KINDS = tuple(kind for kind in TraitKind if kind is not TraitKind.TALENT)


class Trait(NamedTuple):
    """A named number: a talent, or else a term. A talent with no `effect` adds dice to its `pool`, or else hits."""

    id: str
    kind: TraitKind
    name: str
    value: int
    pool: str = ""
    effect: Effect | None = None
    once: bool = False  # in a scene
    spent: bool = False

    @property
    def is_spent(self) -> bool:
        return self.once and self.spent

    @property
    def talent(self) -> Talent:
        return Talent(self.effect or (Effect.DICE if self.pool else Effect.HITS), self.pool, self.value, self.name)

    def with_effect(self, effect: Effect, pool: str) -> "Trait":
        return self._replace(effect=None if effect in (Effect.DICE, Effect.HITS) else effect, pool=pool)

    @property
    def is_talent(self) -> bool:
        return self.kind is TraitKind.TALENT

    def fits(self, game: Game) -> bool:
        """Whether it means something in a game, which may have been edited since the sheet was made."""
        if not self.is_talent:
            return game.terms
        return self.talent.fits(game)


class SavedRoll(NamedTuple):
    """It names traits rather than numbers, so it follows the sheet, but for its own `dice`. Or it is `notation`."""

    name: str
    picks: tuple[str, ...] = ()
    stat: str = ""
    dice: tuple[tuple[str, int], ...] = ()  # the pools and numbers in which it differs from the sheet
    notation: str = ""


@dataclass(frozen=True)
class Character:
    """`origin` is the same on every copy that has travelled by link, so that a newer one can be told from a twin."""

    name: str
    game: str
    pools: Sizes = field(default_factory=dict)
    stats: dict[str, int] = field(default_factory=dict)
    traits: tuple[Trait, ...] = ()
    rolls: tuple[SavedRoll, ...] = ()
    origin: str = ""
    overdrawn: dict[str, int] = field(default_factory=dict)  # how far below 0 corruption took a number, by its path
    numbers: Sizes = field(default_factory=dict)  # the game's own, such as Ruin
    tracks: Tracks = ()
    campaign: str = ""  # whose party they are in, if not their game's first. It never travels.

    def with_roll(self, saved: SavedRoll) -> "Character":
        """It takes the place of a saved roll of the same name."""
        others = tuple(other for other in self.rolls if other.name != saved.name)
        if len(others) >= MAX_SAVED_ROLLS:
            raise CounterpoolError(f"A sheet holds at most {MAX_SAVED_ROLLS} saved rolls. Remove one first.")
        return replace(self, rolls=(*others, saved))

    def usable(self, game: Game) -> list[Trait]:
        return [trait for trait in self.traits if trait.fits(game)]

    def terms(self, game: Game) -> list[Trait]:
        """The traits that can be lent to someone else's roll, or set against it. Talents cannot."""
        return [trait for trait in self.usable(game) if not trait.is_talent]

    def picked(self, game: Game, picks: tuple[str, ...]) -> list[Trait]:
        return [trait for trait in self.usable(game) if trait.id in picks and not trait.is_spent]

    def with_spent(self, traits: Collection[Trait], *, spent: bool = True) -> "Character":
        marked = (trait._replace(spent=spent) if trait in traits else trait for trait in self.traits)
        return replace(self, traits=tuple(marked))

    def dice(self, game: Game, stat: str) -> Sizes:
        """What the sheet always brings to a roll that uses this stat."""
        dice = {pool.id: self.pools.get(pool.id, 0) for pool in game.side(PLAYER) if pool.size is None}
        for number in game.numbers:
            if number.side == PLAYER:
                dice[number.id] = self.numbers.get(number.id, number.default)
        if game.stats:
            dice[game.stats.pool] = self.stats.get(stat_behind(game, stat), 0)
        return dice


def stat_behind(game: Game, label: str) -> str:
    """The stat that a roll uses: the one that has this name in some sphere, or else the first."""
    if not game.stats:
        return ""
    return game.stats.kind_of(label) or game.stats.kinds[0].name
