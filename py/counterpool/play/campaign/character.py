"""A character sheet, for any game."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated, NamedTuple

from counterpool.notation.reader import read_notation
from counterpool.play.campaign.tracks import Tracks
from counterpool.rules.game import Game
from counterpool.rules.pools import COLOURS, PLAYER, Sizes
from counterpool.rules.sheet import LineList, Rating, RatingGroup
from counterpool.rules.talents import Effect, Talent
from counterpool.validation import checks, schema
from counterpool.validation.aliases import Clock, Count, Counts, GameId, Id, Name, Numbers, Prose, SignedCount, Text
from counterpool.validation.checks import MERGED_ROOM
from counterpool.validation.errors import CounterpoolError, FieldError
from counterpool.validation.schema import NOT_IN_LINKS, Codec, Split, Stored

_USUAL_COLOURS = tuple(colour for colour in COLOURS if colour != "grey")
MAX_TRAITS = 200
MAX_SAVED_ROLLS = 100
MAX_CHOSEN = 24  # ratings or options, for one roll


Picks = Annotated[tuple[Id, ...], Stored(limit=MAX_TRAITS * MERGED_ROOM)]  # the ids of traits
NotationText = Annotated[Prose, lambda text: read_notation(text).id]
_Pairs = Annotated[tuple[tuple[str, int], ...], Codec(lambda data: tuple(schema.read_as(Numbers, data).items()), dict)]


class TraitKind(StrEnum):
    """What a trait is. The first five are the ids of the lists in a game of terms."""

    ATTRIBUTE = "attribute"
    SKILL = "skill"
    ADVANTAGE = "advantage"
    DISADVANTAGE = "disadvantage"
    EQUIPMENT = "equipment"
    TALENT = "talent"
    LINE = "line"  # of any other list


class Trait(NamedTuple):
    """A talent, or a line of a list. A talent with no `effect` adds dice to its `pool`, or else hits."""

    id: Id
    kind: TraitKind
    name: Name
    value: Annotated[SignedCount, Stored(missing=0, always_set=True)]
    pool: Annotated[Text, Stored(always_set=True)] = ""
    effect: Effect | None = None
    once: bool = False  # in a scene
    spent: bool = False
    list_id: Annotated[Id, Stored(key="list")] = ""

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
        """Whether it is a term or a talent in a game, which may have been edited since the sheet was made."""
        if self.is_talent:
            return self.talent.fits(game)
        return any(each.are_terms and self.is_in(each.id) for each in game.sheet.lists)

    def is_in(self, list_id: str) -> bool:
        return not self.is_talent and list_id == (self.list_id or self.kind)

    def checked(self) -> "Trait":
        if self.is_talent and self.value < 0:
            raise FieldError("value", "A talent’s value cannot be negative.")
        return self.with_effect(self.effect, self.pool) if self.effect else self


class NamedChoice(NamedTuple):
    """A named roll of the game's, and what is chosen for it. `ratings` has the ids of ratings, groups and lines."""

    roll: Id = ""
    ratings: Annotated[tuple[Id, ...], Stored(limit=MAX_CHOSEN)] = ()
    modifier: SignedCount = 0
    options: Annotated[tuple[Id, ...], Stored(limit=MAX_CHOSEN)] = ()


class SavedRoll(NamedTuple):
    """A roll saved on a sheet: a choice of traits, or else dice `notation`.

    It refers to traits by id, so it follows changes to the sheet. Only `dice` holds numbers of its own.
    """

    name: Name
    picks: Picks = ()
    stat: Text = ""
    dice: _Pairs = ()  # the pools and numbers in which it differs from the sheet
    notation: NotationText = ""
    named: NamedChoice = NamedChoice()


def _with_distinct_ids(traits: tuple[Trait, ...]) -> tuple[Trait, ...]:
    if len({trait.id for trait in traits}) < len(traits):
        raise CounterpoolError("Two traits have the same id.")
    return traits


_Traits = Annotated[
    tuple[Trait, ...],
    Stored(limit=MAX_TRAITS, merged_limit=MAX_TRAITS * MERGED_ROOM, split=Split.PARTS),
    _with_distinct_ids,
]
_SavedRolls = Annotated[
    tuple[SavedRoll, ...],
    Stored(limit=MAX_SAVED_ROLLS, merged_limit=MAX_SAVED_ROLLS * MERGED_ROOM, split=Split.NAMES),
    lambda rolls: tuple({saved.name: saved for saved in rolls}.values()),
]


@dataclass(frozen=True)
class Character:
    """A character sheet.

    `origin` is the same on every copy that has travelled by link, which distinguishes a newer copy from a lookalike.
    """

    name: Name
    game: GameId
    pools: Annotated[Counts, Stored(split=Split.KEYS)] = field(default_factory=dict)
    stats: Annotated[Counts, Stored(split=Split.KEYS)] = field(default_factory=dict)
    traits: _Traits = ()
    rolls: _SavedRolls = ()
    origin: Id = ""
    overdrawn: dict[str, Count] = field(default_factory=dict)  # how far below 0 corruption took a number, by its path
    numbers: Annotated[Numbers, Stored(split=Split.KEYS)] = field(default_factory=dict)  # such as Ruin, and ratings
    tracks: Tracks = ()
    colour: Annotated[str, lambda name: checks.choice(name, "colour", COLOURS)] = ""
    campaign: Annotated[Id, NOT_IN_LINKS] = ""  # whose party they are in, if any
    heard: Annotated[Clock, NOT_IN_LINKS] = 0  # the player's clock, up to which their replies have been applied here

    def with_roll(self, saved: SavedRoll) -> "Character":
        """Return the sheet with a saved roll added, replacing any of the same name."""
        others = tuple(other for other in self.rolls if other.name != saved.name)
        if len(others) >= MAX_SAVED_ROLLS:
            raise CounterpoolError(f"A sheet holds at most {MAX_SAVED_ROLLS} saved rolls. Remove one first.")
        return replace(self, rolls=(*others, saved))

    def plays_as(self, other: "Character") -> bool:
        """Whether two sheets are equal, ignoring the order of their lists and where each is stored."""

        def played(sheet: Character) -> object:
            lists = map(frozenset, (sheet.traits, sheet.rolls, sheet.tracks))
            return replace(sheet, origin="", campaign="", heard=0, traits=(), rolls=(), tracks=()), *lists

        return played(self) == played(other)

    def usable(self, game: Game) -> list[Trait]:
        return [trait for trait in self.traits if trait.fits(game)]

    def lines(self, list_id: str) -> list[Trait]:
        return [trait for trait in self.traits if trait.is_in(list_id)]

    def rating(self, group: RatingGroup, rating: Rating) -> int:
        return self.stats.get(rating.name, 0) if group.fills else self.numbers.get(rating.id, group.start)

    def with_rating(self, group: RatingGroup, rating: Rating, value: int) -> "Character":
        if group.fills:
            return replace(self, stats=self.stats | {rating.name: value})
        return replace(self, numbers=self.numbers | {rating.id: value})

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
        if group := game.sheet.filling:
            dice[group.fills] = self.rating(group, group.called(stat))
        return dice


def new_line(line_id: str, listed: LineList, name: str, value: int) -> Trait:
    if listed.are_terms:
        return Trait(line_id, TraitKind(listed.id), name, value)
    return Trait(line_id, TraitKind.LINE, name, value, list_id=listed.id)


def colour_of(character: Character) -> str:
    """A character's colour. Until one is chosen, it follows from their name."""
    return character.colour or _USUAL_COLOURS[sum(map(ord, character.name)) % len(_USUAL_COLOURS)]


def with_own_colour(character: Character, party: Iterable[Character]) -> Character:
    """A new character with their usual colour or, if someone in the party has that, one that the fewest have."""
    taken = Counter(map(colour_of, party))
    return replace(character, colour=min((colour_of(character), *_USUAL_COLOURS), key=taken.__getitem__))
