"""Words, tables and charts for the lab's question of how hard a roll should be."""

from counterpool.lab import difficulty
from counterpool.lab.charts import Cell, DataTable, Link, Plot, Series
from counterpool.lab.difficulty import DifficultyFinding, Match, SetBy
from counterpool.lab.query import Query
from counterpool.play.campaign.opponent import can_be_either, can_be_opposed, opposing_parameter
from counterpool.rules.pools import OPPOSITION, PLAYER
from counterpool.words.findings.answers import Answer, Control, dice_line, number_control
from counterpool.words.numbers import count, percent, plain_number
from counterpool.words.setups import opposition_name, pools_line

SET_BY: dict[str, str] = {SetBy.DIFFICULTY: "A fixed difficulty", SetBy.POOL: "An opposing pool"}


def controls(query: Query) -> list[Control]:
    chosen, game = difficulty.options(query), query.game
    if not can_be_opposed(game):
        return []
    found = [number_control(chosen.percent, "Target chance of success, in percent")]
    if game.has_margin:
        found.append(number_control(chosen.bonus, "Bonus"))
    if chosen.own.key in query.params:
        found.append(number_control(chosen.own, "This character’s own automatic hits"))
    if chosen.lent.key in query.params:
        found.append(number_control(chosen.lent, "Dice lost with the present opposition"))
    if chosen.besides:
        label = f"{game.side(OPPOSITION)[0].name} dice besides the difficulty"
        found.append(number_control(chosen.besides, label))
    if chosen.by:
        names = {way: parameter.name if parameter else "" for way, parameter in difficulty.ways_to_oppose(game).items()}
        found.append(Control(chosen.by.key, "Set", chosen.by.value, names | SET_BY if can_be_either(game) else names))
    return found


def to_answer(found: DifficultyFinding) -> Answer:
    best, game = found.best, found.best.setup.game
    what = opposition_name(game, best.fixed)
    if best.parameter and best.parameter != opposing_parameter(game):
        what = best.parameter.name
    levels = best.neighbours
    mine = {parameter.id: best.setup.sizes[parameter.id] for parameter in game.parameters_of(PLAYER)}
    roller = pools_line(game, mine, best.setup.bonus, best.setup.automatic)
    plot = Plot(
        f"Chance of success by {what}" + (f", for {roller}" if roller else ""),
        what,
        "Chance of success",
        list(map(plain_number, levels)),
        [Series("Success", "grey", [best.chances[number] for number in levels])],
        tints=["teal" if number == best.number else "grey" for number in levels],
        key=[("Closest", "teal"), ("Its neighbours", "grey")],
        numeric=True,
    )
    grids = [DataTable(plot.title, (what, "Chance of success"), [(number, _cell(best, number)) for number in levels])]
    if found.party:
        head = ("Character", what, "Chance", "One easier", "One harder")
        rows, dice = list(map(_row, found.party)), list(map(_dice, found.party))
        grids.insert(0, DataTable("For each saved character", head, rows, dice_of_rows=dice))
    return Answer(_sentence(best, what), [plot], grids, dice=_dice(best))


def _dice(match: Match) -> str:
    setup = match.setup
    dice = dice_line(setup, [parameter.id for parameter in difficulty.replaced(setup.game, match.parameter)])
    if setup.terms:
        dice += f", with {count(match.besides, 'die', 'dice')} against besides the difficulty"
    return dice


def _sentence(best: Match, what: str) -> str:
    target, chance = f"{best.target * 100}%", percent(best.chance, 1)
    if best.is_near:
        return f"{what} {plain_number(best.number)} comes closest to {target}, with {chance}."
    return f"No {what} gets near {target}: the closest is {what} {plain_number(best.number)}, with {chance}."


def _row(match: Match) -> list[Cell]:
    name = ": ".join(name for name in (match.setup.who, match.setup.name) if name)
    number = match.number if match.is_near else f"{match.number} (none is near)"
    return [name, number, *(_cell(match, match.number + step) for step in (0, -1, 1))]


def _cell(match: Match, number: int) -> Cell:
    if number not in match.levels:
        return None
    return Link(match.chances[number], match.against(number).numbers)
