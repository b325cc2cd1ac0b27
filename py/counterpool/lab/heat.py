"""The heat map: one chance, over every size of two pools or numbers. A game with only one gets a line chart."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from counterpool.chances import dominance, outlook
from counterpool.chances.work import Progress, Work
from counterpool.lab import survey
from counterpool.lab.query import ChoiceOption, NumberOption, Query
from counterpool.lab.varying import main_parameter
from counterpool.play.campaign.opponent import opposing_parameter
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Flag, Game, Outcome
from counterpool.rules.pools import Parameter, Pool
from counterpool.validation.errors import CounterpoolError

COLUMNS, ROWS = 10, 15
AXES = ACROSS, DOWN = "x", "y"


class AnySuccess(NamedTuple):
    """Every outcome that counts as a success, together."""


Measure = Outcome | Flag | Pool | AnySuccess
Map = dict[tuple[int, ...], Fraction]  # by (column, row)


class Axis(NamedTuple):
    parameter: Parameter
    choice: ChoiceOption
    first: NumberOption | None  # None where all of its values fit
    values: range


class HeatFinding(NamedTuple):
    """A heat map's chances. `maps` fill in as the work goes on, and with one axis there is one for every measure."""

    setup: Setup
    measure: Measure
    axes: list[Axis]
    maps: dict[Measure, Map]

    @property
    def chances(self) -> Map:
        return self.maps[self.measure]

    @property
    def cells(self) -> list[tuple[int, ...]]:
        """The coordinates of every cell, row by row."""
        return [cell[::-1] for cell in product(*(axis.values for axis in reversed(self.axes)))]

    def at(self, *cell: int) -> Setup:
        return self.setup.with_dice({axis.parameter.id: value for axis, value in zip(self.axes, cell, strict=True)})


def measures(game: Game) -> dict[str, Measure]:
    """What a map can show, by its name in a link."""
    found: dict[str, Measure] = {"success": AnySuccess()}
    found |= {f"outcome.{outcome.id}": outcome for outcome in game.outcomes}
    found |= {f"flag.{flag.id}": flag for flag in game.flags}
    return found | {f"dominant.{pool}": game.pool(pool) for pool in game.contenders}


def measure_of(query: Query) -> ChoiceOption:
    game = query.game
    if not game.compares_hits:
        return query.choice("of", measures(game), "success")
    first = next(outcome for outcome in game.outcomes if not outcome.when)
    return query.choice("of", measures(game), f"outcome.{first.id}")


def axes_of(query: Query) -> list[Axis]:
    game, ids = query.game, [parameter.id for parameter in query.game.parameters]
    if not ids:
        raise CounterpoolError(f"{game.name} has no pool or number that can change, so there is nothing to map.")
    across = query.choice(ACROSS, ids, game.push if game.push in ids else main_parameter(game, game.parameters).id)
    axes = [_axis(query, across, COLUMNS, 0)]
    if others := [parameter for parameter in game.parameters if parameter.id != across.value]:
        usual = ([parameter for parameter in others if isinstance(parameter, Pool)] or others)[-1]
        opposing = opposing_parameter(game)
        if opposing and opposing in others and not game.compares_hits:
            usual = opposing
        down = query.choice(DOWN, ids, usual.id)
        axes.append(_axis(query, down._replace(value=usual.id) if down.value == across.value else down, ROWS, 1))
    return axes


def _axis(query: Query, choice: ChoiceOption, length: int, usual_first: int) -> Axis:
    parameter = query.game.parameter(choice.value)
    last_first = parameter.high + 1 - length
    if last_first <= parameter.low:
        return Axis(parameter, choice, None, range(parameter.low, parameter.high + 1))
    if parameter.low < 0 or (parameter.start >= length and not isinstance(parameter, Pool)):
        usual_first = parameter.start - length // 2
    first = query.number(f"{choice.key}0", min(max(usual_first, parameter.low), last_first), parameter.low, last_first)
    return Axis(parameter, choice, first, range(first.value, first.value + length))


def find(query: Query) -> Work[HeatFinding]:
    setup, game, axes = query.setup, query.game, axes_of(query)
    measure = measures(game)[measure_of(query).value]
    wanted = [measure] if len(axes) > 1 else measures(game).values()
    finding = HeatFinding(setup, measure, axes, {each: {} for each in wanted})
    if isinstance(measure, Pool) and dominance.shares_grid_work(game) and len(axes) > 1:
        yield Progress(0.01, finding)
        sizes = {axis.parameter.id: axis.values for axis in axes}
        finding.chances.update((yield from dominance.dominant_grid(game, setup.sizes, measure.id, sizes)))
        return finding
    setups = {cell: finding.at(*cell) for cell in finding.cells}
    yield from survey.admitted(setups.values(), lambda roll: sum(_work(roll, each) for each in wanted))
    yield Progress(0.01, finding)
    for cell, roll in setups.items():
        for each, chances in finding.maps.items():
            chances[cell] = yield from _chance(roll, each)
        yield Progress(len(finding.chances) / len(setups))
    return finding


def _raising(setup: Setup, flag: Flag) -> outlook.FormulaOdds:
    return outlook.FormulaOdds(setup.game, setup.sizes, setup.bonus, [outlook.flag_measure(flag)])


def _work(setup: Setup, measure: Measure) -> float:
    if isinstance(measure, Pool):
        return dominance.dominant_work(setup.game, setup.sizes)
    return _raising(setup, measure).work if isinstance(measure, Flag) else survey.outcome_work(setup)


def _chance(setup: Setup, measure: Measure) -> Work[Fraction]:
    if isinstance(measure, Pool):
        return (yield from dominance.dominant(setup.game, setup.sizes, setup.bonus)).get(measure.id, Fraction())
    if isinstance(measure, Flag):
        ways = yield from _raising(setup, measure).ways()
        return Fraction(ways.get((1,), 0), sum(ways.values()))
    if isinstance(measure, Outcome):
        return (yield from survey.outcomes_of(setup))[measure.id]
    return (yield from survey.success_of(setup))
