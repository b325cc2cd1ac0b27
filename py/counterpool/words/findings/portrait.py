"""Words, tables and charts for the lab's overview of a game. Each note links to the chart that shows it."""

from collections.abc import Iterator

from counterpool.lab.charts import DataTable, Plot
from counterpool.lab.portrait import BIGGER_BY, PortraitFinding
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.lab.survey import SetupOdds
from counterpool.lab.varying import growing
from counterpool.play.table.setup import Setup
from counterpool.rules.pools import OPPOSITION, Parameter, Pool
from counterpool.validation.errors import series
from counterpool.words.findings.answers import Answer, AnswerNote, changes_plot, dice_line, in_points, unit
from counterpool.words.findings.push import other_effects, second_throw
from counterpool.words.findings.roll import flags_sentence
from counterpool.words.numbers import percent, plain_number
from counterpool.words.setups import setup_line


def to_answer(found: PortraitFinding) -> Answer:
    setup, odds = found.setup, found.odds
    rows = [("Success", odds.success)]
    for parameter, more in found.with_one_more.items():
        rows.append((f"Success with one more {unit(parameter)}", more.success))
    rows += [(flag.name, odds.flags[flag.id]) for flag in setup.game.flags]
    if found.tie is not None:
        rows.append(("Tie", found.tie))
    if found.dead_heat is not None:
        rows.append(("Dead heat", found.dead_heat))
    return Answer(
        f"At {setup_line(setup)}, the player succeeds {percent(odds.success, 1)} of the time.",
        [_plot(found)] if found.with_one_more else [],
        [DataTable("Figures", ("Measure", "Chance"), rows)],
        [*_one_more(found), *_results(found), *_margins(found), *_dominance(found)],
        dice_line(setup),
    )


def _plot(found: PortraitFinding) -> Plot:
    changes = [(parameter.name, more.success - found.odds.success) for parameter, more in found.with_one_more.items()]
    if found.setup.game.numbers:
        return changes_plot("What one more is worth", "Pool or number", changes, "success")
    return changes_plot("What one more die is worth", "Pool", changes, "success")


def _one_more(found: PortraitFinding) -> Iterator[AnswerNote]:
    """Notes on what one more die or point does. Pools whose dice are worth the same share a sentence."""
    alike: dict[tuple[str, str], list[Parameter]] = {}
    for parameter, more in found.with_one_more.items():
        number_id = "" if isinstance(parameter, Pool) else parameter.id
        alike.setdefault((_effect(found, more), number_id), []).append(parameter)
    for (effect, number), parameters in alike.items():
        last, now = parameters[-1], found.setup.sizes[parameters[-1].id]
        if number:
            change = f"{last.name} {plain_number(now + 1)} in place of {plain_number(now)}"
        elif len(parameters) > 1:
            change = f"One more {series((parameter.name for parameter in parameters), 'or')} die"
        else:
            change = f"One more {unit(last)}"
        yield AnswerNote(f"{change} {effect}.", _chart(found.setup, last))


def _effect(found: PortraitFinding, more: SetupOdds) -> str:
    """Say how success changes or, where it does not, what else does."""
    change = more.success - found.odds.success
    if change < 0:
        return f"takes {in_points(-change)} from success"
    others = [] if change else other_effects(found.setup.game, found.odds, more)
    return f"adds {series([f'{in_points(change)} to success', *others])}"


def _chart(setup: Setup, parameter: Parameter) -> Query:
    if parameter in growing(setup.game):
        return Query(Question.PUSH, setup, {"pool": parameter.id})
    if parameter.side == OPPOSITION and (setup.game.compares_hits or len(setup.game.parameters_of(OPPOSITION)) == 1):
        return Query(Question.DIFFICULTY, setup)
    return Query(Question.HEAT, setup, {"y": parameter.id} if len(setup.game.parameters) > 1 else {})


def _results(found: PortraitFinding) -> Iterator[AnswerNote]:
    setup, game, odds = found.setup, found.setup.game, found.odds
    chart = Query(Question.ROLL, setup)
    if found.tie is None:
        usual = game.ending(max(odds.outcomes, key=odds.outcomes.__getitem__))
        yield AnswerNote(f"The likeliest outcome is “{usual.name}”, at {percent(odds.outcomes[usual.id], 1)}.", chart)
    else:
        tie = game.outcome(0, setup.sizes)
        yield AnswerNote(f"Ties come up {percent(found.tie, 1)} of the time, and each is “{tie.name}”.", chart)
    if odds.flags:
        yield AnswerNote(flags_sentence(setup, odds.flags), chart)
    if game.again:
        yield AnswerNote(second_throw(game, found.again))


def _margins(found: PortraitFinding) -> Iterator[AnswerNote]:
    setup = found.setup
    for even, size, worse, milder in found.overtakings:
        yield AnswerNote(
            f"A surprise: from {size} against {size} upward, even pools end in “{worse.name}” "
            f"more often than in “{milder.name}”.",
            Query(Question.HEAT, even, {"of": f"outcome.{worse.id}"}),
        )
    if found.bigger:
        before, after = percent(found.odds.success, 1), percent(found.bigger.success, 1)
        yield AnswerNote(
            f"Dice don’t cancel: with {BIGGER_BY} more on each side, success goes from {before} to {after}.",
            Query(Question.COMPARE, setup, others={OTHERS[0]: found.bigger.setup}),
        )


def _dominance(found: PortraitFinding) -> Iterator[AnswerNote]:
    chart = Query(Question.ROLL, found.setup)
    if found.dead_heat is not None:
        yield AnswerNote(f"Dominance ends in a dead heat {percent(found.dead_heat, 1)} of the time.", chart)
    for foe, with_foe, mine, with_mine in found.surprises:
        yield AnswerNote(
            f"A surprise: the player succeeds more often when {foe.name} dominates ({percent(with_foe, 1)}) "
            f"than when {mine.name} does ({percent(with_mine, 1)}).",
            chart,
        )
    if found.refusal:
        yield AnswerNote(found.refusal)
