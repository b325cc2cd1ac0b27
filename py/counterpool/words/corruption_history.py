"""A character's corruption history in words, and as a chart."""

from collections.abc import Sequence

from counterpool.lab.charts import Plot, Series
from counterpool.play.campaign.corruption import Price, price_in
from counterpool.play.campaign.corruption_history import Step, StepKind
from counterpool.rules.game import Game

WAYS = {StepKind.SLIP: "gave in", StepKind.REDEMPTION: "was redeemed", StepKind.BY_HAND: "was changed by hand"}


def step_line(name: str, step: Step, price: Price) -> str:
    fall = " and fell" if step.is_a_fall else ""
    levels = ", ".join(f"{end.name} {level}" for end, level in zip(price, step.after, strict=True))
    return f"{name} {WAYS[step.way]}{fall}: {levels}."


def corruption_plot(steps: Sequence[Step], game: Game, skipped: int = 0) -> Plot:
    price = price_in(game)
    assert price
    levels = [steps[0].before, *(step.after for step in steps)]
    series = [
        Series(end.name, game.pool(end.pool).colour, [each[place] for each in levels])
        for place, end in enumerate(price)
    ]
    labels = [str(skipped + number) for number in range(len(levels))]
    return Plot("The slide so far", "Step", "Dice", labels, series, lines=True, numeric=True)
