"""The preview of a valid draft: its odds, its rules in words, and its likely mistakes."""

from functools import partial
from typing import NamedTuple

from counterpool.app.runtime.jobs import Jobs
from counterpool.app.screens.components.tables import ShownTable, tabulate
from counterpool.app.screens.games.trial import Comparison
from counterpool.chances.work import WORK_LIMIT
from counterpool.play.table.setup import Setup
from counterpool.rules.again import can_be_taken_for_the_player
from counterpool.rules.pools import Parameter
from counterpool.words import rulebook, slips
from counterpool.words.cells import cell_text


class DraftEffect(NamedTuple):
    """What a draft does to the odds, as it is shown. The headline ends with `figure`, which stands out."""

    title: str
    sizes: list[tuple[Parameter, int]]
    tables: list[ShownTable]
    notes: list[str]
    headline: str
    figure: str
    rules: list[str]
    warnings: list[str]


def effect_of(jobs: Jobs, before: Setup | None, after: Setup, left_idle: list[str]) -> DraftEffect:
    game, comparison = after.rules.game, Comparison(jobs, before, after)
    found = jobs.want(("slips", game), partial(slips.find, game, WORK_LIMIT))
    notes = list(comparison.refusals)
    if game.again and not can_be_taken_for_the_player(game):
        notes.append(f"The player picks the dice for {game.again.name}, so its odds are given at the table.")
    warnings = [*left_idle, *(found.value or [])]
    headline, figure = _headline(comparison, warnings)
    return DraftEffect(
        title="Before and after" if before else "The odds",
        sizes=[(parameter, after.sizes[parameter.id]) for parameter in game.parameters],
        tables=list(map(tabulate, comparison.grids())),
        notes=notes,
        headline=headline,
        figure=figure,
        rules=rulebook.written_rules(game),
        warnings=warnings,
    )


def _headline(comparison: Comparison, warnings: list[str]) -> tuple[str, str]:
    if comparison.is_working:
        return "Working out the odds…", ""
    if comparison.refusals:
        return "Some odds cannot be given for these dice.", ""
    if comparison.is_new:
        return "Playable, but:" if warnings else "These rules make a whole game.", ""
    if (most := comparison.largest()) is None:
        return "The odds are as before.", ""
    return f"{most.name} {cell_text(most.before, 0)} →", cell_text(most.after, 0)
