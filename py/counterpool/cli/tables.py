"""`counterpool table`: rolls on a random table in a file, and gives each row's chance."""

import argparse
import json
import random
import sys
from fractions import Fraction

from counterpool.chances.odds import spelled
from counterpool.formats.random_tables.text import MAX_TEXT, read_tables
from counterpool.play.random_tables.rolling import TableRoll, finder, roll_on
from counterpool.play.random_tables.table import RandomTable
from counterpool.rules.printing import brief_fraction, percent
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote, suggest
from counterpool.words.random_tables import step_line

MAX_BYTES = 2 * MAX_TEXT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="Markdown, CSV or a plain list; - reads standard input")
    parser.add_argument("--name", default="", help="which table, if the file has several (default: the first)")
    parser.add_argument("--dice", default="", help="the first table's dice, if its heading does not give them")
    parser.add_argument("--bonus", default="0", metavar="N", help="add to the dice's total")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    tables, bonus = read_tables(_text_of(args.file), args.dice), checks.bonus(args.bonus)
    find = finder(tables)
    if (table := find(args.name) if args.name else tables[0]) is None:
        names = [each.name for each in tables if each.name]
        raise CounterpoolError(f"There is no table {quote(args.name)}. {suggest(args.name, names)}")
    chances = table.chances(bonus)
    made = roll_on(table, find, random.SystemRandom() if args.seed is None else random.Random(args.seed), bonus)
    print(json.dumps(_as_data(table, chances, made), indent=2) if args.json else _report(table, chances, made))


def _text_of(path: str) -> str:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            return checks.file_text(file.read(MAX_BYTES + 1), "a table", MAX_BYTES)
    except OSError as error:
        raise CounterpoolError(f"Cannot read {path}: {error.strerror}.") from None


def _as_data(table: RandomTable, chances: list[Fraction], made: TableRoll) -> dict[str, object]:
    rows = zip(table.rows, chances, strict=True)
    return {
        "name": table.name,
        "dice": table.dice,
        "rows": [{"numbers": row.numbers, "text": row.text, "chance": spelled(chance)} for row, chance in rows],
        "roll": {"faces": list(made.steps[0].total.faces), "total": made.total, "row": made.place, "text": made.text},
    }


def _report(table: RandomTable, chances: list[Fraction], made: TableRoll) -> str:
    width, exactly = max(len(row.numbers) for row in table.rows), list(map(brief_fraction, chances))
    lines = [f"{table.name} ({table.dice})" if table.name else table.dice, ""]
    for place, row in enumerate(table.rows):
        chance = f"{percent(chances[place], 2):>7}  {exactly[place]:<{max(map(len, exactly))}}"
        lines.append(f"{'>' if place == made.place else ' '} {row.numbers:>{width}}  {chance}  {row.text}")
    return "\n".join([*lines, "", f"{made.total}: {made.text}", *(f"  {step_line(step)}" for step in made.steps[1:])])
