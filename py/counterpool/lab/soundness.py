"""Checks a game's rules by trying rolls, to find results that never occur and rolls that have no outcome."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from counterpool.chances import outlook
from counterpool.chances.work import Work
from counterpool.rules.formulas.tree import walk
from counterpool.rules.game import NO_OUTCOME, Flag, Game, Outcome, SecondThrow
from counterpool.rules.pools import Number, Parameter, Sizes
from counterpool.validation.errors import CounterpoolError, WorkLimitError

MORE = 6
MIXED_ROLLS = 40
DIFFICULTIES = (1, 2, 3, MORE)


class Soundness(NamedTuple):
    unseen: list[Outcome | Flag]
    undecided: Sizes | None  # a roll that can have no outcome


def check(game: Game, most_work: float) -> Work[Soundness]:
    """Try rolls to find outcomes and flags that never occur.

    None is reported unless every trial roll was affordable.
    """
    outcomes = [] if game.compares_hits and game.is_banded else list(game.outcomes)
    flags = list(game.flags)
    undecided, spent, tried_all = None, 0.0, True
    for variant, sizes, bonus in _trials(game):
        may_be_undecided = undecided is None and NO_OUTCOME in game.endings and not bonus
        if not (outcomes or flags or may_be_undecided):
            break
        measures = [outlook.flag_measure(flag) for flag in flags]
        if outcomes or may_be_undecided:
            measures.append(outlook.outcome_measure(game))
        yield None
        try:
            questions = [outlook.FormulaOdds(variant, sizes, bonus, [measure]) for measure in measures]
            work = sum(question.work for question in questions)
            if spent + work > most_work:
                tried_all = False
                continue
            spent += work
            values = []
            for question in questions:
                values.append({value for (value,), ways in (yield from question.ways()).items() if ways})
        except CounterpoolError as error:  # Any but the work limit means that the roll cannot be made at all.
            tried_all &= not isinstance(error, WorkLimitError)
            continue
        endings = [game.endings[place] for found in values[len(flags) :] for place in found]
        flags = [flag for flag, found in zip(flags, values, strict=False) if 1 not in found]
        outcomes = [outcome for outcome in outcomes if outcome not in endings]
        if may_be_undecided and NO_OUTCOME in endings:
            undecided = sizes
    return Soundness([*outcomes, *flags] if tried_all else [], undecided)


def _trials(game: Game) -> Iterator[tuple[Game, Sizes, int]]:
    variants = [game]
    if game.again:  # Whatever a player may pick, they may also get by throwing all that is not kept.
        variants.append(_throwing_all_again(game, game.again))
    thresholds = _thresholds(game)
    rolls = [dict(roll) for roll in dict.fromkeys(tuple(roll.items()) for roll in _rolls(game, thresholds))]
    yield from ((variant, sizes, 0) for sizes in rolls for variant in variants)
    if game.difficulty:
        for difficulty in sorted({*DIFFICULTIES, *thresholds} - {0}):
            yield from ((game, sizes, -difficulty) for sizes in rolls[:3])


def _throwing_all_again(game: Game, again: SecondThrow) -> Game:
    if not again.picks:
        return replace(game, always_again=True)
    pools = tuple(pool if pool.keeps is not None else pool._replace(keeps=()) for pool in game.pools)
    return replace(game, pools=pools, again=again._replace(picks=0), always_again=True)


def _rolls(game: Game, thresholds: list[int]) -> Iterator[Sizes]:
    """The rolls to try.

    They are the starting roll, with its pools empty and larger; variants with one value changed; and some small
    mixtures.
    """
    start = game.starting
    pools = [parameter for parameter in game.parameters if parameter.id in game.pool_ids]
    bases = [start, start | {pool.id: 0 for pool in pools}]
    bases.append(start | {pool.id: min(start[pool.id] + MORE, pool.high) for pool in pools})
    yield from bases
    for parameter in game.parameters:
        wanted = [0, 1, start[parameter.id] + 2 * MORE, *thresholds]
        yield from (base | {parameter.id: value} for base in bases[:2] for value in _within(parameter, wanted))
    mixer = random.Random(0)
    choices = {
        parameter.id: _within(parameter, thresholds if isinstance(parameter, Number) else list(range(MORE)))
        for parameter in game.parameters
    }
    for _ in range(MIXED_ROLLS):
        yield start | {parameter: mixer.choice(values) for parameter, values in choices.items()}
    for pool in pools:  # Many dice in one pool, with each number at either end.
        many = bases[1] | {pool.id: min(max(*thresholds, 2 * MORE), pool.high)}
        yield from (many | {number.id: end} for number in game.numbers for end in (number.low, number.high))


def _thresholds(game: Game) -> list[int]:
    """The numbers that the rules mention, and the next above each: there, a test is likeliest to turn."""
    trees = [outlook.outcome_measure(game).tree, *(flag.when.tree for flag in game.flags)]
    mentioned = {abs(part) for tree in trees for part in walk(tree) if isinstance(part, int)}
    return sorted({0, *mentioned, *(number + 1 for number in mentioned)})


def _within(parameter: Parameter, values: list[int]) -> list[int]:
    ends = [parameter.low, parameter.start, parameter.high] if isinstance(parameter, Number) else []
    return sorted({min(max(value, parameter.low), parameter.high) for value in (*values, *ends)})
