"""What is this talent worth?"""

from collections.abc import Iterable
from fractions import Fraction
from string import ascii_uppercase

from counterpool.lab import talents
from counterpool.lab.charts import Cell, Grid, Plot
from counterpool.lab.longrun import SPARE, USUAL_CONFLICTS
from counterpool.lab.query import Query
from counterpool.lab.talents import Finding, Stakes, Worth
from counterpool.rules.game import Game
from counterpool.words.findings.answers import Answer, Control, Note, changes_plot, dice_line, in_points, number_control
from counterpool.words.findings.longrun import spare_control
from counterpool.words.talents import effect_words

CHOSEN_DICE = "Throwing chosen dice again depends on the player’s choice, so it gets its odds at the table."
CORRUPTION = (
    "“Corruption” is the chance that it strikes on this roll, and “Fall” the chance of having fallen after "
    f"{USUAL_CONFLICTS} such rolls, with the talent in every one."
)


def controls(query: Query) -> list[Control]:
    value = number_control(talents.value(query), "Dice, hits or faces that a talent adds")
    return [value, spare_control(query)] if SPARE in query.params else [value]


def tell(found: Finding) -> Answer:
    game = found.setup.game
    worths = found.own + found.kinds
    names = [_name(worth, game) for worth in worths]
    now = _figures(game, found.now)
    changes: list[list[Cell]] = []
    chances: list[list[Cell]] = [["As it is", *now.values()]]
    for name, worth in zip(names, worths, strict=True):
        before, after = _figures(game, worth.before), _figures(game, worth.after)
        changes.append([name, *(after[key] - before[key] for key in now)])
        chances.append([name, *after.values()])
    head = ("Talent", *(name for _, name in now))
    grids = [Grid("What each talent adds", head, changes), Grid("The chances with each talent", head, chances)]

    charts = [_plot("Success gained", names, (worth.gain for worth in worths), "success", is_good=True)]
    notes = [Note(CHOSEN_DICE)]
    if game.corruption:
        charts.append(_plot("Corruption risked", names, (worth.risk for worth in worths), "corruption", is_good=False))
        notes.insert(0, Note(CORRUPTION))
    if any(worth.is_in_use for worth in found.own):
        notes.insert(0, Note("A talent in use is set against this roll without it. The others are added to it."))
    return Answer(_sentence(found), charts, grids, notes, dice_line(found.setup), leads_with_table=True)


def _plot(title: str, names: list[str], changes: Iterable[Fraction], what: str, *, is_good: bool) -> Plot:
    """Names are too long to stand under the bars, so letters do, and the key has the names."""
    letters = [letter * times for times in range(1, len(names) // 26 + 2) for letter in ascii_uppercase]
    plot = changes_plot(title, "Talent", list(zip(letters, changes, strict=False)), what, is_good=is_good)
    key = [(f"{letter}: {name}", tint) for letter, name, tint in zip(letters, names, plot.tints, strict=False)]
    return plot._replace(key=[*plot.key, *key], numeric=True)


def _figures(game: Game, stakes: Stakes) -> dict[tuple[str, str], Fraction]:
    """By a flag's id, if it is one, and by name."""
    figures = {("", "Success"): stakes.odds.success}
    if stakes.fallen is not None:
        figures |= {("", "Corruption"): stakes.slip, ("", "Fall"): stakes.fallen}
    return figures | {(flag.id, flag.name): stakes.odds.flags[flag.id] for flag in game.flags}


def _name(worth: Worth, game: Game) -> str:
    effect = effect_words(worth.talent, game) + (", in use" if worth.is_in_use else "")
    return f"{worth.talent.name} ({effect})" if worth.talent.name else effect


def _sentence(found: Finding) -> str:
    """It may be shared, so it has none of a character's names."""
    game, worths = found.setup.game, found.kinds or found.own

    def quoted(worth: Worth) -> str:
        return f"“{effect_words(worth.talent, game)}”"

    best = max(worths, key=lambda worth: (worth.gain, -worth.risk))
    if best.gain <= 0:
        return "No talent adds to this roll’s chance of success."
    if len(worths) == 1:
        return f"{quoted(best)} adds {in_points(best.gain)} to success."
    sentence = f"{quoted(best)} adds the most to success, {in_points(best.gain)}"
    riskiest = max(worths, key=lambda worth: worth.risk)
    if riskiest.risk > 0:
        sentence += f", and {quoted(riskiest)} the most to corruption, {in_points(riskiest.risk)}"
    return f"{sentence}."
