"""How hard should it be?"""

from counterpool.lab import difficulty
from counterpool.lab.charts import Cell, Grid, Link, Plot, Series
from counterpool.lab.difficulty import Finding, Match, SetBy
from counterpool.lab.query import Query
from counterpool.rules.pools import OPPOSITION, PLAYER
from counterpool.words.findings.answers import Answer, Control, dice_line, number_control
from counterpool.words.numbers import count, percent
from counterpool.words.setups import opposition_name, pools_line

NEIGHBOURS = 3
SET_BY: dict[str, str] = {SetBy.DIFFICULTY: "A fixed difficulty", SetBy.POOL: "An opposing pool"}


def controls(query: Query) -> list[Control]:
    chosen = difficulty.options(query)
    found = [number_control(chosen.percent, "Target chance of success, in percent")]
    found.append(number_control(chosen.bonus, "Bonus"))
    if chosen.own.key in query.params:
        found.append(number_control(chosen.own, "This character’s own automatic hits"))
    if chosen.lent.key in query.params:
        found.append(number_control(chosen.lent, "Dice lost with the present opposition"))
    if chosen.besides:
        label = f"{query.game.side(OPPOSITION)[0].name} dice besides the difficulty"
        found.append(number_control(chosen.besides, label))
    if chosen.by:
        found.append(Control(chosen.by.key, "Set", chosen.by.value, SET_BY))
    return found


def tell(found: Finding) -> Answer:
    best, game = found.best, found.best.setup.game
    what = opposition_name(game, best.fixed)
    levels = best.levels[max(0, best.number - NEIGHBOURS) : best.number + NEIGHBOURS + 1]
    mine = {pool.id: best.setup.sizes[pool.id] for pool in game.side(PLAYER)}
    plot = Plot(
        f"Chance of success by {what}, for {pools_line(game, mine, best.setup.bonus, best.setup.automatic)}",
        what,
        "Chance of success",
        list(map(str, levels)),
        [Series("Success", "grey", [best.against(number).success for number in levels])],
        tints=["teal" if number == best.number else "grey" for number in levels],
        key=[("Closest", "teal"), ("Its neighbours", "grey")],
        numeric=True,
    )
    grids = [Grid(plot.title, (what, "Chance of success"), [(number, _cell(best, number)) for number in levels])]
    if found.party:
        head = ("Character", what, "Chance", "One easier", "One harder")
        grids.insert(0, Grid("For each saved character", head, list(map(_row, found.party))))
    dice = dice_line(best.setup, [pool.id for pool in game.side(OPPOSITION)])
    if best.setup.terms:
        dice += f", with {count(best.besides, 'die', 'dice')} against besides the difficulty"
    return Answer(_sentence(best, what), [plot], grids, dice=dice)


def _sentence(best: Match, what: str) -> str:
    target, chance = f"{best.target * 100}%", percent(best.chance, 1)
    if best.is_near:
        return f"{what} {best.number} comes closest to {target}, with {chance}."
    return f"No {what} gets near {target}: the closest is {what} {best.number}, with {chance}."


def _row(match: Match) -> list[Cell]:
    name = ": ".join(name for name in (match.setup.who, match.setup.name) if name)
    number = match.number if match.is_near else f"{match.number} (none is near)"
    return [name, number, *(_cell(match, match.number + step) for step in (0, -1, 1))]


def _cell(match: Match, number: int) -> Cell:
    if number not in match.levels:
        return None
    faced = match.against(number)
    return Link(faced.success, faced.numbers)
