"""Chains of rolls: the same roll repeated until a track fills, and a party's rolls side by side."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import gcd
from typing import NamedTuple

from counterpool.chances.counting.count import Measure
from counterpool.chances.margins import is_plain, margins
from counterpool.chances.outlook import FormulaOdds, outcome_measure
from counterpool.chances.work import Work, check_work_limit
from counterpool.rules.conflict import Blow, blow
from counterpool.rules.formulas.tree import Operation
from counterpool.rules.game import Game
from counterpool.rules.pools import Sizes

TOO_LONG = "The odds of this conflict would take {}. Use smaller pools or shorter tracks; rolls still work."
BITS_A_UNIT = 3_000_000  # squared bits, fitted to the time that the chain's products take

Blows = dict[Blow, int]  # the ways for a roll to deal each


class Prospects(NamedTuple):
    """The chance of winning a conflict, and its mean number of rolls, which is None where no roll fills anything."""

    win: Fraction
    rounds: Fraction | None


class Together(NamedTuple):
    everyone: Fraction
    half: Fraction  # or more
    anyone: Fraction


def blows(game: Game, sizes: Sizes, bonus: int, most: Blow) -> Work[Blows]:
    """Count the ways for a roll to deal each blow.

    A blow larger than `most` fills no more, and so is counted as that.
    """
    if is_plain(game):
        by_margin = margins(game, sizes, bonus).ways
        ways = {(game.outcome(margin, sizes), margin): rolls for margin, rolls in by_margin.items()}
    else:
        counted = yield from _question(game, sizes, bonus, most).ways()
        ways = {(game.endings[place], margin): rolls for (place, margin), rolls in counted.items()}
    found: Counter[Blow] = Counter()
    for (outcome, margin), rolls in ways.items():
        dealt = blow(game, outcome, margin)
        found[Blow(min(dealt.clock, most.clock), min(dealt.harm, most.harm))] += rolls
    common = gcd(*found.values())
    return {dealt: rolls // common for dealt, rolls in found.items() if rolls}


def blows_work(game: Game, sizes: Sizes, bonus: int, most: Blow) -> float:
    return 0 if is_plain(game) else _question(game, sizes, bonus, most).work


def _question(game: Game, sizes: Sizes, bonus: int, most: Blow) -> FormulaOdds:
    margin = Operation("max", (-most.harm, Operation("min", (most.clock, game.margin_tree)))) if game.has_margin else 0
    return FormulaOdds(game, sizes, bonus, [outcome_measure(game), Measure(margin)])


def prospects(dealt: Blows, clock: int, harm: int) -> Work[dict[int, Prospects]]:
    """For each clock up to this one, the chance that it fills before the harm track does.

    A roll that fills nothing only repeats, so the chances are shares of the rolls that do fill something. With so
    many boxes left in all, a state's weights are whole numbers over `moving` to that power.
    """
    moves = {each: rolls for each, rolls in dealt.items() if any(each)}
    moving, total = sum(moves.values()), sum(dealt.values())
    if not moving:
        return dict.fromkeys(range(1, clock + 1), Prospects(Fraction(), None))
    check_work_limit(prospects_work(dealt, clock, harm), TOO_LONG)
    scales = [moving**boxes for boxes in range(clock + harm + 1)]
    wins: dict[tuple[int, int], int] = {}
    rounds: dict[tuple[int, int], int] = {}
    for clock_left in range(1, clock + 1):
        for harm_left in range(1, harm + 1):
            scale = scales[clock_left + harm_left - 1]
            won, lasted = 0, total * scale
            for each, rolls in moves.items():
                after = clock_left - each.clock, harm_left - each.harm
                if after in wins:
                    weight = rolls * scales[each.clock + each.harm - 1]
                    won += weight * wins[after]
                    lasted += weight * rounds[after]
                elif each.harm < harm_left:
                    won += rolls * scale
            wins[clock_left, harm_left], rounds[clock_left, harm_left] = won, lasted
            yield None
    found = {}
    for size in range(1, clock + 1):
        scale = scales[size + harm]
        found[size] = Prospects(Fraction(wins[size, harm], scale), Fraction(rounds[size, harm], scale))
        yield None
    return found


def prospects_work(dealt: Blows, clock: int, harm: int) -> float:
    bits = sum(dealt.values()).bit_length() * (clock + harm)
    return clock * harm * len(dealt) * (0.5 + bits**2 / 8 / BITS_A_UNIT) + clock * bits**2 * 4 / BITS_A_UNIT


def conflict(game: Game, sizes: Sizes, bonus: int, clock: int, harm: int) -> Work[Prospects]:
    dealt = yield from blows(game, sizes, bonus, Blow(clock, harm))
    return (yield from prospects(dealt, clock, harm))[clock]


def together(chances: Iterable[Fraction]) -> Together:
    """The chances that all, half or any of a party succeed. Each faces their own throw, so the rolls are independent.

    >>> [str(chance) for chance in together([Fraction(1, 2)] * 3)]
    ['1/8', '1/2', '7/8']
    """
    exactly = [Fraction(1)]  # by the number who succeed
    for chance in chances:
        pairs = zip([*exactly, Fraction()], [Fraction(), *exactly], strict=True)
        exactly = [failing * (1 - chance) + succeeding * chance for failing, succeeding in pairs]
    half = len(exactly) // 2
    return Together(exactly[-1], sum(exactly[half:], Fraction()), 1 - exactly[0])
