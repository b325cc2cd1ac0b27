"""What is this game like? Each note links to the chart that shows it."""

from collections.abc import Iterator

from counterpool.lab.charts import Grid, Plot, Series
from counterpool.lab.portrait import BIGGER_BY, Finding
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.rules.errors import series
from counterpool.rules.pools import PLAYER
from counterpool.words.findings.answers import Answer, Note, dice_line
from counterpool.words.numbers import percent, points
from counterpool.words.setups import setup_line


def tell(found: Finding) -> Answer:
    setup = found.setup
    rows = [("Success", setup.success)]
    rows += [(f"Success with one more {pool.name} die", chance) for pool, chance in found.with_one_more.items()]
    rows.append(("Tie", found.tie))
    if found.dead_heat is not None:
        rows.append(("Dead heat", found.dead_heat))
    return Answer(
        f"At {setup_line(setup)}, the player succeeds {percent(setup.success, 1)} of the time.",
        [_plot(found)] if found.with_one_more else [],
        [Grid("Figures", ("Measure", "Chance"), rows)],
        [*_one_more_die(found), *_margins(found), *_dominance(found)],
        dice_line(setup),
    )


def _plot(found: Finding) -> Plot:
    changes = [chance - found.setup.success for chance in found.with_one_more.values()]
    return Plot(
        "What one more die is worth",
        "Pool",
        "Size of the change",
        [pool.name for pool in found.with_one_more],
        [Series("Change", "blue", [abs(change) for change in changes])],
        tints=["teal" if change >= 0 else "red" for change in changes],
        key=[("Raises success", "teal"), ("Lowers success", "red")],
    )


def _one_more_die(found: Finding) -> Iterator[Note]:
    """Pools whose dice are worth the same share a sentence."""
    setup = found.setup
    for chance in dict.fromkeys(found.with_one_more.values()):
        pools = [pool for pool, with_more in found.with_one_more.items() if with_more == chance]
        size = points(abs(chance - setup.success)).lstrip("+")
        effect = f"adds {size} points to" if chance >= setup.success else f"takes {size} points from"
        chart = Query(Question.DIFFICULTY, setup)
        if pools[-1].side == PLAYER:
            chart = Query(Question.PUSH, setup, {"pool": pools[-1].id})
        yield Note(f"One more {series((pool.name for pool in pools), 'or')} die {effect} success.", chart)


def _margins(found: Finding) -> Iterator[Note]:
    setup = found.setup
    yield Note(
        f"Ties come up {percent(found.tie, 1)} of the time, and each is “{setup.game.outcome(0).name}”.",
        Query(Question.ROLL, setup),
    )
    for even, size, worse, milder in found.overtakings:
        yield Note(
            f"A surprise: from {size} against {size} upward, even pools end in “{worse.name}” "
            f"more often than in “{milder.name}”.",
            Query(Question.HEAT, even, {"of": f"outcome.{worse.id}"}),
        )
    if found.bigger:
        before, after = percent(setup.success, 1), percent(found.bigger.success, 1)
        yield Note(
            f"Dice don’t cancel: with {BIGGER_BY} more on each side, success goes from {before} to {after}.",
            Query(Question.COMPARE, setup, others={OTHERS[0]: found.bigger}),
        )


def _dominance(found: Finding) -> Iterator[Note]:
    chart = Query(Question.ROLL, found.setup)
    if found.dead_heat is not None:
        yield Note(f"Dominance ends in a dead heat {percent(found.dead_heat, 1)} of the time.", chart)
    for foe, with_foe, mine, with_mine in found.surprises:
        yield Note(
            f"A surprise: the player succeeds more often when {foe.name} dominates ({percent(with_foe, 1)}) "
            f"than when {mine.name} does ({percent(with_mine, 1)}).",
            chart,
        )
    if found.refusal:
        yield Note(found.refusal)
