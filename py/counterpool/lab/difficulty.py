"""How hard should it be? The opposition that comes closest to a target chance."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from counterpool.chances.work import TOO_MANY, WORK_LIMIT, Progress, Work, check_work_limit
from counterpool.lab import survey
from counterpool.lab.query import ChoiceOption, NumberOption, Query
from counterpool.play.campaign.character import Character, SavedRoll, TraitKind
from counterpool.play.campaign.opponent import can_be_either, can_be_opposed, is_fixed, opposing_parameter
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import Lookup, Roller, Table
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup, Term
from counterpool.rules.game import Game, rising
from counterpool.rules.pools import OPPOSITION, PLAYER, Parameter, Pool
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

BONUS, OWN, BESIDES, LENT = "bonus", "own", "besides", "lent"
NEAR = Fraction(1, 10)
NEIGHBOURS = 3
USUAL_LEVELS = 12
MOST_TRIES = 18  # in a search by halves, with both ends and the neighbours


class SetBy(StrEnum):
    DIFFICULTY = "difficulty"
    POOL = "pool"


class DifficultyOptions(NamedTuple):
    percent: NumberOption
    bonus: NumberOption  # for everyone
    own: NumberOption  # the roller's automatic hits, which nobody else gets
    lent: NumberOption  # the player's dice that only the present opposition gives them
    by: ChoiceOption | None  # only where a game has several ways
    besides: NumberOption | None  # only in a game of terms, where disadvantages add to the difficulty's dice


class Match(NamedTuple):
    """The opposition that suits one set-up.

    It is the value of a pool or a number or, with no `parameter`, a fixed difficulty.
    """

    setup: Setup
    parameter: Parameter | None
    target: Fraction
    chances: dict[int, Fraction]  # of the levels that were tried
    number: int = 0

    def against(self, number: int) -> Setup:
        """The set-up once this opposition is faced."""
        setup = self.setup
        dice = {parameter.id: parameter.default for parameter in replaced(setup.game, self.parameter)}
        if self.parameter is None:
            return replace(setup.with_dice(dice), bonus=setup.automatic - number)
        return setup.with_dice(dice | {self.parameter.id: number})

    @property
    def fixed(self) -> bool:
        return self.parameter is None

    @property
    def chance(self) -> Fraction:
        return self.chances[self.number]

    @property
    def besides(self) -> int:
        return -sum(term.value for term in self.setup.terms if term.side == OPPOSITION)

    @property
    def levels(self) -> range:
        """The numbers that the opposition can have, with room left for the dice that are against the roller anyway."""
        if self.parameter is None:
            return range(checks.MAX_DICE + 1)
        return range(self.parameter.low, max(self.parameter.low, self.parameter.high - self.besides) + 1)

    @property
    def neighbours(self) -> list[int]:
        return [level for level in self.levels if abs(level - self.number) <= NEIGHBOURS]

    @property
    def is_near(self) -> bool:
        return abs(self.chance - self.target) <= NEAR


class DifficultyFinding(NamedTuple):
    best: Match
    party: list[Match]


def options(query: Query) -> DifficultyOptions:
    game, most = query.game, checks.MAX_BONUS
    return DifficultyOptions(
        percent=query.number("target", 60, 0, 100),
        bonus=query.number(BONUS, usual_bonus(query.setup), -most, most),
        own=query.number(OWN, 0, -most, most),
        lent=query.number(LENT, 0),
        by=query.choice("by", ways, next(iter(ways))) if len(ways := ways_to_oppose(game)) > 1 else None,
        besides=query.number(BESIDES, 0) if game.terms else None,
    )


def usual_bonus(setup: Setup) -> int:
    """The bonus to start from. Where a negative bonus is a fixed difficulty it is dropped, as that is being sought."""
    return max(0, setup.bonus) if is_fixed(setup.game, fixed=True) else setup.bonus


def ways_to_oppose(game: Game) -> dict[str, Parameter | None]:
    """The ways to set the opposition, by their names in a link, the usual one first. None is a fixed difficulty."""
    main = opposing_parameter(game)
    ways: dict[str, Parameter | None] = {SetBy.DIFFICULTY: None} if main is None or can_be_either(game) else {}
    if main:
        ways[SetBy.POOL] = main
    if not game.compares_hits:
        others = (parameter for parameter in game.parameters_of(OPPOSITION) if parameter != main)
        ways |= {f"with.{parameter.id}": parameter for parameter in others}
    return ways


def sought(query: Query) -> Parameter | None:
    ways, by = ways_to_oppose(query.game), options(query).by
    return ways[by.value] if by else next(iter(ways.values()))


def replaced(game: Game, parameter: Parameter | None) -> list[Parameter]:
    """The pools and numbers that the opposition being sought replaces. The rest of the opposition stays as it is."""
    return [parameter] if parameter and not game.compares_hits else game.parameters_of(OPPOSITION)


def find(query: Query) -> Work[DifficultyFinding]:
    game, chosen = query.game, options(query)
    if not can_be_opposed(game):
        raise CounterpoolError(
            f"{game.name} has no opposition or difficulty to set: only the player’s own dice decide. "
            "“The whole game” shows what they do."
        )
    opposition = {parameter.id: query.setup.sizes[parameter.id] for parameter in game.parameters_of(OPPOSITION)}
    party = [replace(setup.with_dice(opposition), again=query.setup.again) for setup in query.party]
    parameter, target = sought(query), Fraction(chosen.percent.value, 100)
    matches = [Match(setup, parameter, target, {}) for setup in (_roller(query.setup, chosen), *party)]
    reaches = []
    for match in matches:
        reaches.append((yield from _within_reach(match, len(matches))))
    found = []
    for match, levels in zip(matches, reaches, strict=True):
        found.append((yield from _closest(match, levels)))
        yield Progress(len(found) / len(matches), DifficultyFinding(found[0], found[1:]))
    return DifficultyFinding(found[0], found[1:])


def _can_be_halved(match: Match) -> bool:
    """Whether to search by halves: there are many levels, and success should move one way as the opposition grows.

    A formula can do anything with a number, as in a game of hitting a total exactly, so each of its values is tried.
    """
    game = match.setup.game
    if not game.compares_hits and not isinstance(match.parameter, Pool):
        return False
    successes = [outcome.success for outcome in rising(game.outcomes)]
    return len(match.levels) > MOST_TRIES and (successes == sorted(successes) or not game.is_banded)


def _within_reach(match: Match, searches: int) -> Work[range]:
    """The levels to search. The highest are costly, so they are left out wherever the answer lies below them."""

    def work(levels: range) -> float:
        tries = MOST_TRIES if _can_be_halved(match) else len(levels)
        return searches * tries * max(survey.outcome_work(match.against(end)) for end in (levels[0], levels[-1]))

    usual = match.levels[:USUAL_LEVELS]
    check_work_limit(work(usual), TOO_MANY)
    if _can_be_halved(match):
        first, last = (yield from _tried(match, usual[0])), (yield from _tried(match, usual[-1]))
        if last < first and last <= match.target:
            return usual
    levels = refused = match.levels
    while work(levels) > WORK_LIMIT and len(levels) > MOST_TRIES:
        levels, refused = levels[: len(levels) * 3 // 4], levels
        yield None
    check_work_limit(work(levels), TOO_MANY)
    if levels != refused and (yield from _tried(match, levels[-1])) > match.target:
        check_work_limit(work(refused), TOO_MANY)
    return levels


def _closest(match: Match, levels: range) -> Work[Match]:
    """Search by halves if that can be done, and try every level if the chances turn out both to rise and to fall."""
    if _can_be_halved(match):
        found = yield from _closest_of(match, (yield from _narrowed(match, levels)))
        chances = [match.chances[level] for level in sorted(match.chances)]
        if sorted(chances) in (chances, chances[::-1]):
            return found
    return (yield from _closest_of(match, levels))


def _narrowed(match: Match, levels: range) -> Work[range]:
    rises = (yield from _tried(match, levels[0])) < (yield from _tried(match, levels[-1]))
    while len(levels) > 2:
        middle = len(levels) // 2
        chance = yield from _tried(match, levels[middle])
        is_past = chance >= match.target if rises else chance <= match.target
        levels = levels[: middle + 1] if is_past else levels[middle:]
    return levels


def _closest_of(match: Match, levels: range) -> Work[Match]:
    misses = {}
    for level in levels:
        misses[level] = abs((yield from _tried(match, level)) - match.target)
    match = match._replace(number=min(misses, key=misses.__getitem__))
    for level in match.neighbours:
        yield from _tried(match, level)
    return match


def _tried(match: Match, level: int) -> Work[Fraction]:
    if level not in match.chances:
        match.chances[level] = yield from survey.success_of(match.against(level))
        yield None
    return match.chances[level]


def _roller(numbers: Setup, chosen: DifficultyOptions) -> Setup:
    hits, first = chosen.bonus.value + chosen.own.value, numbers.game.side(PLAYER)[0].id
    against_anyway = (Term("", -chosen.besides.value),) if chosen.besides and chosen.besides.value else ()
    kept = numbers.with_dice({first: max(0, numbers.sizes[first] - chosen.lent.value)})
    return replace(kept, terms=against_anyway, bonus=hits, automatic=hits)


def party_setups(rules: Rules, sheets: Mapping[str, Character], lookup: Lookup, bonus: int) -> Iterator[Setup]:
    """Each character's usual rolls, as the table would set them up."""
    for character_id, sheet in sheets.items():
        table = Table(rules, roller_id=character_id, opposition=editing.NO_OPPOSITION).with_roller(Roller(bonus=bonus))
        for saved in _usual_rolls(sheet, rules.game):
            yield derive.game_dice_setup(editing.named(editing.recalled(table, saved), saved.name), lookup)


def _usual_rolls(sheet: Character, game: Game) -> list[SavedRoll]:
    """The rolls that a character usually makes.

    These are their saved rolls of the game's own dice and each stat or, failing those, their best attribute with their
    best skill.
    """
    rolls = [saved for saved in sheet.rolls if not (saved.notation or game.for_roll(saved.named.roll).has_own_dice)]
    if game.stats:
        rolls += [SavedRoll(stat.name, stat=stat.name) for stat in game.stats.kinds]
    if rolls:
        return rolls
    best = []
    for kind in (TraitKind.ATTRIBUTE, TraitKind.SKILL):
        if traits := [trait for trait in sheet.traits if trait.kind is kind]:
            best.append(max(traits, key=lambda trait: trait.value))
    return [SavedRoll(" + ".join(trait.name for trait in best), tuple(trait.id for trait in best))]
