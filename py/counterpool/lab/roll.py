"""This roll: its outcomes, flags and margins, and how they go with each dominant pool."""

from enum import StrEnum
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from counterpool.chances import dominance, outlook
from counterpool.chances.margins import Margins
from counterpool.chances.work import TOO_MANY, Progress, Work, check_work_limit
from counterpool.lab import survey
from counterpool.lab.query import ChoiceOption, Query
from counterpool.lab.survey import SetupOdds
from counterpool.play.table.setup import Setup
from counterpool.validation.errors import WorkLimitError


class MarginMode(StrEnum):
    EXACTLY = "exactly"
    AT_LEAST = "at-least"
    AT_MOST = "at-most"


class RollFinding(NamedTuple):
    setup: Setup
    reading: MarginMode
    odds: SetupOdds
    margins: Margins | None = None
    joint: dominance.Joint | None = None
    refusal: str = ""
    effects: outlook.TrackChances | None = None


def reading(query: Query) -> ChoiceOption:
    return query.choice("read", MarginMode, MarginMode.EXACTLY)


def find(query: Query) -> Work[RollFinding]:
    """Work out one roll's odds. The margins and the joint table cost most, and the rest is kept if they are refused."""
    setup, game = query.setup, query.game
    spent = yield from survey.admitted([setup])
    finding = RollFinding(setup, MarginMode(reading(query).value), (yield from survey.odds_of(setup)))
    try:
        if game.effects:
            ways = yield from outlook.effects(game, setup.sizes, setup.bonus)
            finding = finding._replace(effects=outlook.by_track(game, ways))
        if game.has_margin:
            spent = check_work_limit(spent + survey.margin_work(setup), TOO_MANY)
            finding = finding._replace(margins=(yield from survey.margins_of(setup)))
        if dominance.can_dominate(game, setup.sizes):
            check_work_limit(spent + dominance.joint_work(game, setup.sizes), dominance.TOO_MANY)
            yield Progress(0.3, finding)
            finding = finding._replace(joint=(yield from dominance.joint(game, setup.sizes, setup.bonus)))
    except WorkLimitError as error:
        return finding._replace(refusal=str(error))
    return finding


def readings(margins: Margins) -> dict[MarginMode, dict[int, Fraction]]:
    exactly = margins.chances()
    at_most = dict(zip(exactly, accumulate(exactly.values()), strict=True))
    at_least = {margin: 1 - at_most[margin] + chance for margin, chance in exactly.items()}
    return {MarginMode.EXACTLY: exactly, MarginMode.AT_LEAST: at_least, MarginMode.AT_MOST: at_most}
