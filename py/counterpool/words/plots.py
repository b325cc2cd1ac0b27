"""The charts that the table, the lab and the cards share."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from counterpool.lab.charts import TOO_RARE_TO_DRAW, Plot, Series, tone
from counterpool.play.table.setup import Setup
from counterpool.words.numbers import plain_number, signed
from counterpool.words.setups import outcome_name

if TYPE_CHECKING:
    from counterpool.chances.totals import Totals

MOST_BARS = 60
MOST_MARGINS = 200


def totals_plot(found: "Totals", target: int | None = None) -> Plot:
    """A bar chart of the chance of each total.

    Where there are many, each bar covers several and is labelled with the lowest.
    """
    likely = found.likely()
    step = len(likely) // MOST_BARS + 1
    starts = range(likely.start - (likely.start - (target or 0)) % step, likely.stop, step)
    heights = [Fraction(found.below(start + step) - found.below(start), found.all_ways) for start in starts]
    title = "Chance of each total" if step == 1 else f"Chance of each run of {step} totals"
    labels = list(map(plain_number, starts))
    plot = Plot(title, "Total", "Chance", labels, [Series("Chance", "blue", heights)], numeric=True)
    return plot if target is None else plot._replace(tints=["teal" if start >= target else "grey" for start in starts])


def margin_plot(
    setup: Setup,
    chances: dict[int, Fraction],
    heights: dict[int, Fraction] | None = None,
    title: str = "Chance of each margin",
) -> Plot:
    """A bar for each likely margin, as high as its chance unless other `heights` are given."""
    game = setup.game
    likely = [margin for margin, chance in chances.items() if chance >= TOO_RARE_TO_DRAW] or list(chances)
    shown: Sequence[int] = range(min(likely), max(likely) + 1)
    if len(shown) > MOST_MARGINS:
        shown = likely[:: len(likely) // MOST_MARGINS + 1]
    heights = heights or chances
    tones = {outcome.id: tone(game, outcome) for outcome in game.outcomes} if game.margin_decides_outcome else {}
    return Plot(
        title,
        "Margin",
        "Chance",
        [signed(margin) for margin in shown],
        [Series("Chance", "blue", [heights.get(margin, Fraction()) for margin in shown])],
        tints=[tones[game.outcome(margin, setup.sizes).id] for margin in shown if tones],
        key=[(outcome_name(setup, outcome), tones[outcome.id]) for outcome in game.outcomes if tones],
        numeric=True,
    )
