"""`Answer`, a finding ready to be shown, and the helpers that the questions share to build one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from counterpool.lab.charts import DataTable, Heat, Plot, Series
from counterpool.lab.query import ChoiceOption, NumberOption, Query
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import Parameter, Pool
from counterpool.words.numbers import points
from counterpool.words.setups import pools_line, setup_line


class Control(NamedTuple):
    """One of a question's own inputs: a choice among `options`, or else a number."""

    key: str
    label: str
    value: str | int
    options: Mapping[str, str] | None = None


class AnswerNote(NamedTuple):
    text: str
    chart: Query | None = None


class Answer(NamedTuple):
    finding: str
    charts: Sequence[Plot | Heat] = ()
    grids: Sequence[DataTable] = ()
    notes: Sequence[AnswerNote] = ()
    dice: str = ""  # the dice that it is about, which an export must say
    leads_with_chart: bool = False


def dice_line(setup: Setup, varied: Collection[str] = ()) -> str:
    """The game and the dice, less the pools that a question runs through."""
    held = {pool: size for pool, size in setup.sizes.items() if pool not in varied}
    extras = setup_line(setup).removeprefix(setup_line(replace(setup, talents=(), again=False)))
    return ": ".join(filter(None, [setup.rules.name, pools_line(setup.game, held, setup.bonus)])) + extras


def unit(parameter: Parameter) -> str:
    """What there can be one more of: a Chaos die, a point of Skill or, of a pool called Dice, a die."""
    if not isinstance(parameter, Pool):
        return f"point of {parameter.name}"
    return "die" if parameter.name.lower() == "dice" else f"{parameter.name} die"


def in_points(change: Fraction) -> str:
    return f"{points(change).lstrip('+')} points"


def changes_plot(
    title: str, x_title: str, changes: Sequence[tuple[str, Fraction]], what: str, *, is_good: bool = True
) -> Plot:
    """A bar chart of changes in a chance. A bar's height is the size of its change, and its colour the direction."""
    up, down = ("teal", "red") if is_good else ("red", "teal")
    tints = [up if change > 0 else down if change else "grey" for _, change in changes]
    key = [(f"{verb} {what}", tint) for verb, tint in (("Raises", up), ("Lowers", down)) if tint in tints]
    series = Series("Change", "blue", [abs(change) for _, change in changes])
    return Plot(title, x_title, "Size of the change", [name for name, _ in changes], [series], tints=tints, key=key)


def number_control(number: NumberOption, label: str) -> Control:
    return Control(number.key, label, number.value)


def pool_control(choice: ChoiceOption, label: str, game: Game) -> Control:
    names = {parameter: game.parameter(parameter).name for parameter in choice.allowed}
    return Control(choice.key, label, choice.value, names)


def no_controls(query: Query) -> list[Control]:
    return []
