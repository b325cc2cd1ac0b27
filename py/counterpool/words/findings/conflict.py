"""Words, tables and charts for the lab's question of who wins a conflict."""

from collections.abc import Mapping

from counterpool.chances.conflict import Prospects
from counterpool.lab import conflict
from counterpool.lab.charts import DataTable, Plot, Series
from counterpool.lab.conflict import ConflictFinding
from counterpool.lab.query import Query
from counterpool.words.conflicts import conflict_rule, length
from counterpool.words.findings.answers import Answer, AnswerNote, Control, dice_line, number_control
from counterpool.words.numbers import percent, plain_number
from counterpool.words.setups import opposition_name


def controls(query: Query) -> list[Control]:
    chosen = conflict.options(query)
    return [
        number_control(chosen.percent, "Target chance of winning, in percent"),
        number_control(chosen.clock, "Clock"),
        number_control(chosen.harm, "Harm"),
    ]


def to_answer(found: ConflictFinding) -> Answer:
    clock, harm, _ = (number.value for number in found.options)
    tracks = f"a clock of {clock} and harm of {harm}"
    sentence = f"With {tracks}, the chance of winning is {percent(found.asked.win, 3)}. It lasts {length(found.asked)}."
    ranges: list[tuple[str, Mapping[int, Prospects]]] = [("Clock", found.by_clock)]
    if found.by_opposition:
        ranges.append((opposition_name(found.setup.game), found.by_opposition))
    notes = [_suggestion(found, name, among) for name, among in ranges]
    return Answer(
        sentence,
        [_plot(found, name, among) for name, among in ranges],
        [_grid(name, among) for name, among in ranges],
        [AnswerNote(text) for text in (*notes, found.refusal, conflict_rule(found.setup.game)) if text],
        f"{dice_line(found.setup)}, with harm of {harm}",
    )


def _suggestion(found: ConflictFinding, name: str, among: Mapping[int, Prospects]) -> str:
    best, wanted = found.closest(among), found.options.percent.value
    held = "with these dice" if among is found.by_clock else f"with a clock of {found.options.clock.value}"
    chance = f"{percent(among[best].win, 1)}, lasting {length(among[best])}"
    return f"Closest to {wanted}% {held} is {name} {plain_number(best)}: {chance}."


def _plot(found: ConflictFinding, name: str, among: Mapping[int, Prospects]) -> Plot:
    best = found.closest(among)
    return Plot(
        f"Chance of winning, by {name}",
        name,
        "Chance",
        list(map(plain_number, among)),
        [Series("Win", "blue", [each.win for each in among.values()])],
        tints=["amber" if level == best else "blue" for level in among],
        key=[(f"Closest to {found.options.percent.value}%", "amber")],
        numeric=True,
    )


def _grid(name: str, among: Mapping[int, Prospects]) -> DataTable:
    rows = [(level, each.win, None if each.rounds is None else float(each.rounds)) for level, each in among.items()]
    return DataTable(f"Chance of winning, by {name}", (name, "Win", "Mean rounds"), rows)
