"""How hard should it be? The opposition that comes closest to a target chance."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from counterpool.chances.work import Progress, Work
from counterpool.lab.query import Choice, Number, Query
from counterpool.play import derive, seating
from counterpool.play.character import Character, SavedRoll, TraitKind
from counterpool.play.opponent import can_be_either
from counterpool.play.parts import Cast, Roller, Table
from counterpool.play.rules import Rules
from counterpool.play.setup import Setup, Term
from counterpool.rules import checks
from counterpool.rules.game import Game, rising
from counterpool.rules.pools import OPPOSITION, PLAYER

BONUS, OWN, BESIDES, LENT = "bonus", "own", "besides", "lent"
NEAR = Fraction(1, 10)


class SetBy(StrEnum):
    DIFFICULTY = "difficulty"
    POOL = "pool"


class Options(NamedTuple):
    percent: Number
    bonus: Number  # for everyone
    own: Number  # the roller's automatic hits, which nobody else gets
    lent: Number  # the player's dice that only the present opposition gives them
    by: Choice | None  # only where a game has both
    besides: Number | None  # only in a game of terms, where disadvantages add to the difficulty's dice


class Match(NamedTuple):
    """The opposition that suits one set-up."""

    setup: Setup
    fixed: bool
    target: Fraction
    number: int

    def against(self, number: int) -> Setup:
        return against(self.setup, number, self.fixed)

    @property
    def chance(self) -> Fraction:
        return self.against(self.number).success

    @property
    def besides(self) -> int:
        return -sum(term.value for term in self.setup.terms if term.side == OPPOSITION)

    @property
    def levels(self) -> range:
        return _levels(self.setup, self.fixed)

    @property
    def is_near(self) -> bool:
        return abs(self.chance - self.target) <= NEAR


class Finding(NamedTuple):
    best: Match
    party: list[Match]


def options(query: Query) -> Options:
    game, most = query.game, checks.MAX_BONUS
    return Options(
        percent=query.number("target", 60, 0, 100),
        bonus=query.number(BONUS, usual_bonus(query.setup), -most, most),
        own=query.number(OWN, 0, -most, most),
        lent=query.number(LENT, 0),
        by=query.choice("by", SetBy, SetBy.DIFFICULTY) if can_be_either(game) else None,
        besides=query.number(BESIDES, 0) if game.terms else None,
    )


def usual_bonus(setup: Setup) -> int:
    """In a game with fixed difficulties a negative bonus is one, and so is the very thing being sought."""
    return max(0, setup.bonus) if setup.game.difficulty else setup.bonus


def against(setup: Setup, number: int, fixed: bool) -> Setup:
    """The set-up as the table has it once this opposition is faced."""
    game = setup.game
    opposition = derive.numbered(game, number, fixed)
    dice = derive.unnamed_dice(opposition.dice, game, OPPOSITION)
    return replace(setup.with_dice(dice), bonus=setup.automatic + opposition.bonus)


def _levels(setup: Setup, fixed: bool) -> range:
    """The numbers that the opposition can have, with room left for the dice that are against the roller anyway."""
    is_a_pool = setup.game.terms and not fixed
    taken = setup.named_dice(setup.game.side(OPPOSITION)[0]) if is_a_pool else 0
    return range(max(1, checks.MAX_DICE + 1 - taken))


def closest(setup: Setup, target: Fraction, fixed: bool) -> Work[Match]:
    """Success only falls as the opposition grows, so a search by halves does; unless a game's outcomes are odd."""
    levels = _levels(setup, fixed)
    successes = [outcome.success for outcome in rising(setup.game.outcomes)]
    if successes == sorted(successes):
        edge = bisect_left(levels, True, key=lambda number: against(setup, number, fixed).success <= target)
        levels = levels[max(0, edge - 1) : edge + 1]
    misses = {}
    for number in levels:
        misses[number] = abs(against(setup, number, fixed).success - target)
        yield None
    return Match(setup, fixed, target, min(misses, key=misses.__getitem__))


def find(query: Query) -> Work[Finding]:
    chosen = options(query)
    target = Fraction(chosen.percent.value, 100)
    fixed = chosen.by is not None and chosen.by.value == SetBy.DIFFICULTY
    finding = Finding((yield from closest(_roller(query.setup, chosen), target, fixed)), [])
    for setup in query.party:
        yield Progress(len(finding.party) / len(query.party), finding)
        finding.party.append((yield from closest(setup, target, fixed)))
    return finding


def _roller(numbers: Setup, chosen: Options) -> Setup:
    hits, first = chosen.bonus.value + chosen.own.value, numbers.game.side(PLAYER)[0].id
    against_anyway = (Term("", -chosen.besides.value),) if chosen.besides and chosen.besides.value else ()
    kept = numbers.with_dice({first: max(0, numbers.sizes[first] - chosen.lent.value)})
    return replace(kept, terms=against_anyway, bonus=hits, automatic=hits)


def party_setups(rules: Rules, sheets: Mapping[str, Character], cast: Cast, bonus: int) -> Iterator[Setup]:
    """Each character's usual rolls, as the table would set them up."""
    for character_id, sheet in sheets.items():
        table = Table(rules, seat=character_id, opposition=seating.NO_OPPOSITION).with_roller(Roller(bonus=bonus))
        for saved in _usual_rolls(sheet, rules.game):
            yield derive.setup_of(seating.named(seating.recalled(table, saved), saved.name), cast)


def _usual_rolls(sheet: Character, game: Game) -> list[SavedRoll]:
    """Saved rolls and each stat; or failing those, the best attribute with the best skill."""
    rolls = list(sheet.rolls)
    if game.stats:
        rolls += [SavedRoll(stat.name, stat=stat.name) for stat in game.stats.kinds]
    if rolls:
        return rolls
    best = []
    for kind in (TraitKind.ATTRIBUTE, TraitKind.SKILL):
        if traits := [trait for trait in sheet.traits if trait.kind is kind]:
            best.append(max(traits, key=lambda trait: trait.value))
    return [SavedRoll(" + ".join(trait.name for trait in best), tuple(trait.id for trait in best))]
