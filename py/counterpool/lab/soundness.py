"""What a game's rules never give, or leave undecided, as far as trying some rolls can tell."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from counterpool.chances import outlook
from counterpool.chances.work import finish
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.game import NO_OUTCOME, Flag, Game, Outcome
from counterpool.rules.pools import Sizes

MORE = 6
MOST_WORK = 200_000  # in all, as this is done while the designer waits


class Soundness(NamedTuple):
    unseen: list[Outcome | Flag]
    undecided: Sizes | None  # a roll that can have no outcome


def check(game: Game) -> Soundness:
    """Nothing is called unseen unless every roll could be tried."""
    unseen: list[Outcome | Flag] = [*game.outcomes, *game.flags]
    undecided, spent = None, 0.0
    for variant, sizes in _rolls(game):
        is_settled = not unseen and (undecided or NO_OUTCOME not in game.endings)
        if is_settled:
            break
        try:
            spent += outlook.outcome_work(variant, sizes) + outlook.flag_work(variant, sizes)
            if spent > MOST_WORK:
                return Soundness([], undecided)
            outcomes, flags = finish(outlook.outcomes(variant, sizes)), finish(outlook.flags(variant, sizes))
        except CounterpoolError:
            return Soundness([], undecided)
        unseen = [item for item in unseen if not (flags if isinstance(item, Flag) else outcomes)[item.id]]
        if undecided is None and NO_OUTCOME in game.endings and NO_OUTCOME.id in outcomes:
            undecided = sizes
    return Soundness(unseen, undecided)


def _rolls(game: Game) -> Iterator[tuple[Game, Sizes]]:
    """The starting roll; all of its pools larger, or empty; and each of those with one thing lowered or raised."""
    start = game.starting
    pools = [dial for dial in game.dials if dial.id in game.pool_ids]
    bases = [start, start | {pool.id: min(start[pool.id] + MORE, pool.high) for pool in pools}]
    bases.append(start | {pool.id: 0 for pool in pools})
    rolls = list(bases)
    for base in bases:
        for dial in game.dials:
            ends = max(dial.low, base[dial.id] - 2 * MORE), min(dial.high, base[dial.id] + 2 * MORE)
            rolls += [base | {dial.id: end} for end in ends]
    variants = [game]
    if game.again:  # Whatever a player may pick, they may also get by throwing all that is not kept.
        variants.append(replace(game, always_again=True))
    for values in dict.fromkeys(tuple(roll.values()) for roll in rolls):
        yield from ((variant, dict(zip(start, values, strict=True))) for variant in variants)
