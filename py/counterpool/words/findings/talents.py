"""Words, tables and charts for the lab's question of what each talent is worth."""

from fractions import Fraction

from counterpool.lab import talents
from counterpool.lab.charts import Cell, ChanceChange, DataTable, Plot, Series
from counterpool.lab.longrun import SPARE, USUAL_CONFLICTS
from counterpool.lab.query import Query
from counterpool.lab.talents import Stakes, TalentsFinding, Worth
from counterpool.rules.game import Game
from counterpool.rules.talents import Talent
from counterpool.words.findings.answers import Answer, AnswerNote, Control, dice_line, in_points, number_control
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


def to_answer(found: TalentsFinding) -> Answer:
    game = found.setup.game
    worths = _rows(found)
    now = _figures(game, found.now)
    changes: list[list[Cell]] = []
    chances: list[list[Cell]] = [["As it is", *now.values()]]
    for name, worth in worths:
        before, after = _figures(game, worth.before), _figures(game, worth.after)
        changes.append([name, *(ChanceChange(after[key] - before[key]) for key in now)])
        chances.append([name, *after.values()])
    head = ("Talent", *(name for _, name in now))
    grids = [
        DataTable("What each talent adds, in points", head, changes, has_long_names=True),
        DataTable("The chances with each talent", head, chances, has_long_names=True),
    ]

    bars = [Series("Success gained", "teal", [worth.gain for _, worth in worths])]
    notes = [AnswerNote(CHOSEN_DICE)]
    if game.corruption:
        bars.append(Series("Corruption risked", "red", [worth.risk for _, worth in worths]))
        notes.insert(0, AnswerNote(CORRUPTION))
    if any(worth.is_in_use for worth in found.own):
        notes.insert(0, AnswerNote("A talent in use is set against this roll without it. The others are added to it."))
    plot = Plot("Each talent’s worth, in points", "", "", [name for name, _ in worths], bars, sideways=True)
    return Answer(_sentence(found), [plot], grids, notes, dice_line(found.setup), leads_with_chart=True)


def _rows(found: TalentsFinding) -> list[tuple[str, Worth]]:
    """The table's named rows, the greatest gain first. Talents that do the same thing share a row."""
    alike: dict[tuple[Talent, bool], list[Worth]] = {}
    for worth in found.own + found.kinds:
        alike.setdefault((worth.talent._replace(name=""), worth.is_in_use), []).append(worth)
    ranked = sorted(alike.values(), key=lambda worths: (-worths[0].gain, worths[0].risk))
    return [(_name(worths, found.setup.game), worths[0]) for worths in ranked]


def _figures(game: Game, stakes: Stakes) -> dict[tuple[str, str], Fraction]:
    """The chances to compare, each keyed by its flag's id, if it has one, and its name."""
    figures = {("", "Success"): stakes.odds.success}
    if stakes.fallen is not None:
        figures |= {("", "Corruption"): stakes.slip, ("", "Fall"): stakes.fallen}
    return figures | {(flag.id, flag.name): stakes.odds.flags[flag.id] for flag in game.flags}


def _name(alike: list[Worth], game: Game) -> str:
    effect = effect_words(alike[0].talent, game) + (", in use" if alike[0].is_in_use else "")
    names = ", ".join(worth.talent.name for worth in alike if worth.talent.name)
    return f"{names} ({effect})" if names else effect


def _sentence(found: TalentsFinding) -> str:
    """The answer in one sentence. It may be shared, so it has none of a character's names."""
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
