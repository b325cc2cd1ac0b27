"""The chances of a roll's outcomes, flags and margins, for any game."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from counterpool.chances.counting.count import Count, Measure, Ways, bounds
from counterpool.chances.counting.gauges import NO_END
from counterpool.chances.counting.lots import Throwing, fresh, from_the_table
from counterpool.chances.counting.terms import ENDLESS
from counterpool.chances.margins import Margins, is_plain, margins
from counterpool.chances.work import NEGLIGIBLE, TOO_MANY, Work, check_work_limit
from counterpool.rules.again import Handful
from counterpool.rules.formulas.tree import Operation, ReadingSource, Tree, readings_in, value_of
from counterpool.rules.game import Flag, Game, Outcome
from counterpool.rules.pools import Sizes
from counterpool.rules.scoring import Result
from counterpool.validation.errors import WorkLimitError

Chances = dict[str, Fraction]
TrackChances = dict[str, dict[int, Fraction]]  # of each change, by track
FIRST_REACH = 16  # above the lowest margin, in listing margins that have no end


class FormulaOdds:
    """Counts the values of some formulas for a roll, with the second throw if the game `always_again` takes it."""

    def __init__(
        self, game: Game, sizes: Sizes, bonus: int, measures: Sequence[Measure], *, dominant: bool = False
    ) -> None:
        again = game.again if game.always_again else None
        bars = tuple(flag.when.tree for flag in game.flags if again and flag.id in again.unless)
        is_barred = Measure(Operation("or", bars) if bars else 0, is_first=True)
        # Each count is for the rolls in which the second throw is barred, or for those in which it is not.
        throwings = {0: fresh(game, sizes, bonus, again=game.always_again)}
        if bars:
            throwings[1] = fresh(game, sizes, bonus)
        self._counts = {
            barred: Count(throwing, [is_barred, *measures], dominant=dominant) for barred, throwing in throwings.items()
        }
        self.work = sum(count.work for count in self._counts.values())

    def ways(self) -> Work[Ways]:
        check_work_limit(self.work, TOO_MANY)
        found = {}
        for barred, count in self._counts.items():
            found[barred] = yield from count.run()
        scale = lcm(*(sum(ways.values()) for ways in found.values()))
        together: Ways = {}
        for barred, ways in found.items():
            weight = scale // sum(ways.values())
            for case, rolls in ways.items():
                if case[0] == barred:
                    together[case[1:]] = together.get(case[1:], 0) + rolls * weight
        return together


def outcome_measure(game: Game) -> Measure:
    """A formula for the index of a roll's outcome among the game's endings."""
    *earlier, _ = game.endings
    tree: Tree = len(earlier)
    for place, outcome in reversed(list(enumerate(earlier))):
        tree = Operation("if", (_applies(game, outcome), place, tree))
    return Measure(tree)


def flag_measure(flag: Flag) -> Measure:
    return Measure(Operation("and", (flag.when.tree,)), flag.is_first)


def outcomes(game: Game, sizes: Sizes, bonus: int = 0) -> Work[Chances]:
    """The chance of each outcome, by id. `no-outcome` is listed only if it can happen."""
    if is_plain(game):
        return margins(game, sizes, bonus).outcomes(game, sizes)
    return _by_outcome(game, (yield from FormulaOdds(game, sizes, bonus, [outcome_measure(game)]).ways()))


def outcome_work(game: Game, sizes: Sizes, bonus: int = 0) -> float:
    """The work of `outcomes`, so that a caller can add it up for many rolls before it starts."""
    return 0 if is_plain(game) else FormulaOdds(game, sizes, bonus, [outcome_measure(game)]).work


def success_in(game: Game, chances: Mapping[str, Fraction]) -> Fraction:
    return sum((chances[outcome.id] for outcome in game.outcomes if outcome.success), Fraction())


def flags(game: Game, sizes: Sizes, bonus: int = 0) -> Work[Chances]:
    """The chance of each flag, by id. Each is counted by itself, which is far less work than all of them together."""
    questions = {flag.id: FormulaOdds(game, sizes, bonus, [flag_measure(flag)]) for flag in game.flags}
    check_work_limit(sum(question.work for question in questions.values()), TOO_MANY)
    chances = {}
    for flag_id, question in questions.items():
        chances[flag_id] = _share((yield from question.ways()), 1)
    return chances


def effects(game: Game, sizes: Sizes, bonus: int = 0) -> Work[Ways]:
    """The ways for each combination of what a roll adds to its tracks, in the order of the game's effects."""
    trees = [formula.tree for _, formula in game.effects]
    readings = (reading for tree in trees for reading in readings_in(tree))
    if not game.always_again and all(reading.source is ReadingSource.PUSHED for reading in readings):
        return {tuple(value_of(tree, lambda _: 0) for tree in trees): 1}
    return (yield from FormulaOdds(game, sizes, bonus, list(map(Measure, trees))).ways())


def by_track(game: Game, ways: Ways) -> TrackChances:
    """The chance of each change to each track, from the ways for the game's effects."""
    found: TrackChances = {}
    all_ways = sum(ways.values())
    for place, (track, _) in enumerate(game.effects):
        counts = Counter[int]()
        for case, count in ways.items():
            counts[case[place]] += count
        found[track] = {boxes: Fraction(count, all_ways) for boxes, count in sorted(counts.items()) if count}
    return found


def mean_change(changes: Mapping[int, Fraction]) -> Fraction:
    return sum((boxes * chance for boxes, chance in changes.items()), Fraction())


def flag_work(game: Game, sizes: Sizes, bonus: int = 0) -> float:
    return sum(FormulaOdds(game, sizes, bonus, [flag_measure(flag)]).work for flag in game.flags)


def margins_of(game: Game, sizes: Sizes, bonus: int = 0) -> Work[Margins]:
    """The distribution of the margin. Where dice explode, margins are listed until the rest are negligible."""
    if is_plain(game):
        return margins(game, sizes, bonus)
    listings, spent = _listings(game, sizes, bonus), 0.0
    while True:
        question, cut = next(listings)
        spent = check_work_limit(spent + question.work, TOO_MANY)
        ways = {margin: count for (margin,), count in sorted((yield from question.ways()).items())}
        total = sum(ways.values())
        if cut is None or ways.pop(cut, 0) < NEGLIGIBLE * total:
            return Margins(ways, total)


def margin_work(game: Game, sizes: Sizes, bonus: int = 0) -> float:
    """The work of `margins_of`. Endless margins are priced for a first listing, and later ones are admitted in turn."""
    if is_plain(game):
        return 0
    question, _ = next(_listings(game, sizes, bonus))
    return question.work


def _listings(game: Game, sizes: Sizes, bonus: int) -> Iterator[tuple[FormulaOdds, int | None]]:
    """Ever longer lists of margins, each with the margin that stands for all the rest. One is enough if they end."""
    low, high = 0, 0
    if any(pool.explodes for pool in game.pools):
        low, high = bounds(fresh(game, sizes, bonus, again=game.always_again), game.margin_tree)
    if low < -(ENDLESS**0.5):
        raise WorkLimitError(NO_END)
    if high <= ENDLESS**0.5:
        yield FormulaOdds(game, sizes, bonus, [Measure(game.margin_tree)]), None
        return
    reach = FIRST_REACH + sum(sizes[pool] for pool in game.pool_ids) // 2
    while True:
        cut = low + reach
        yield FormulaOdds(game, sizes, bonus, [Measure(Operation("min", (game.margin_tree, cut)))]), cut
        reach += reach // 2


class Prospect(NamedTuple):
    """The odds after throwing some dice again. `higher` and `lower` are the chances that the margin rises and falls."""

    outcomes: Chances
    flags: Chances
    dominant: Chances
    higher: Fraction
    lower: Fraction
    effects: TrackChances


def prospect(result: Result, handful: Handful, *, is_the_games: bool) -> Work[Prospect]:
    """The odds after throwing some of a roll's dice again, by the game's own rule or else by a talent."""
    game = result.game
    throwing = from_the_table(result, handful, is_pushed=is_the_games or result.first is not None)
    kept = [flag for flag in game.flags if flag.is_first and throwing.is_pushed]
    ending = Count(throwing, [outcome_measure(game)])
    raising = {flag.id: _flag_count(throwing, flag) for flag in game.flags if flag not in kept}
    vying = [Count(throwing, [], dominant=True)] if game.dominance else []
    change = Operation("-", (game.margin_tree, result.margin)) if game.has_margin else 0
    moving = Count(throwing, [Measure(Operation("max", (-1, Operation("min", (1, change)))))])
    marking = [Count(throwing, [Measure(formula.tree) for _, formula in game.effects])] if game.effects else []
    check_work_limit(sum(count.work for count in (ending, moving, *raising.values(), *vying, *marking)), TOO_MANY)

    moves = yield from moving.run()
    found = Prospect(_by_outcome(game, (yield from ending.run())), {}, {}, _share(moves, 1), _share(moves, -1), {})
    for flag in game.flags:
        found.flags[flag.id] = Fraction(flag.id in result.flags)
        if flag.id in raising:
            found.flags[flag.id] = _share((yield from raising[flag.id].run()), 1)
    for count in marking:
        found.effects.update(by_track(game, (yield from count.run())))
    for count in vying:
        found.dominant.update(by_contender(game, (yield from count.run())))
    return found


def by_contender(game: Game, ways: Ways) -> Chances:
    return {pool: _share(ways, place) for place, pool in enumerate(game.contenders, 1)}


def _flag_count(throwing: Throwing, flag: Flag) -> Count:
    return Count(throwing, [flag_measure(flag)._replace(is_first=False)])


def _applies(game: Game, outcome: Outcome) -> Tree:
    tests: list[Tree] = [outcome.when.tree] if outcome.when else []
    if outcome.low is not None:
        tests.append(Operation(">=", (game.margin_tree, outcome.low)))
    if outcome.high is not None:
        tests.append(Operation("<=", (game.margin_tree, outcome.high)))
    return tests[0] if len(tests) == 1 else Operation("and", (*tests, 1))


def _by_outcome(game: Game, ways: Ways) -> Chances:
    chances = {outcome.id: _share(ways, place) for place, outcome in enumerate(game.endings)}
    return {key: chance for place, (key, chance) in enumerate(chances.items()) if chance or place < len(game.outcomes)}


def _share(ways: Ways, value: int) -> Fraction:
    return Fraction(ways.get((value,), 0), sum(ways.values()))
