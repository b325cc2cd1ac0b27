"""Reading a game's formulas, with the numbers and tallies that they name."""

from collections.abc import Iterator
from functools import partial

from counterpool.formats.gamedata.naming import id_and_name, prose
from counterpool.rules.formulas.reader import KEYWORDS, Names, read_formula
from counterpool.rules.formulas.tree import Formula, Named, Operation, Reading, ReadingSource, Tree
from counterpool.rules.game import MARGIN, Effects, Game, Tally, counted
from counterpool.rules.pools import HITS, PLAYER, SIDES, TOTAL, Number, Pool
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.fields import Fields

MAX_NUMBERS = 8
MAX_TALLIES = 16
SHAPES = ("star", "cross", "up", "down", "sun", "moon", "ring", "diamond", "square", "plus", "minus")
RESERVED = (*KEYWORDS, MARGIN, TOTAL, "game", "face", "pushed")


def formula(value: object, names: Names) -> Formula:
    text = prose(str(value) if type(value) is int else value)
    if not text:
        raise CounterpoolError("A formula cannot be empty. Write one, such as hits >= 2.")
    return read_formula(text, names)


def read_effects(fields: Fields, game: Game, names: Names) -> Effects:
    """Read the formulas for what a roll adds to each track. The sheet's reader checks that there are such tracks."""
    table = Fields(fields.data.get("effects", {}), None, fields.at("effects"))
    if not table.data:
        return ()
    results = {key: Named(key, test) for key, test in _results(game)}
    advice = "To use a value from the sheet, give the roll a number that it sets."
    read = partial(formula, names=names._replace(values={**results, **names.values}, advice=advice))
    return tuple((track, table.read(track, read)) for track in table.data)


def _results(game: Game) -> Iterator[tuple[str, Tree]]:
    """The test for each flag that follows the dice as they finally lie, and for each outcome."""
    yield from ((flag.id, Operation("!=", (flag.when.tree, 0))) for flag in game.flags if not flag.is_first)
    passed: list[Tree] = []
    for outcome in game.outcomes:
        tests = [outcome.when.tree] if outcome.when else []
        limits = (">=", outcome.low), ("<=", outcome.high)
        tests += [Operation(sign, (game.margin_tree, limit)) for sign, limit in limits if limit is not None]
        yield outcome.id, Operation("and", (1, *passed, *tests))
        if not game.is_banded:
            passed.append(Operation("not", (Operation("and", (1, *tests)),)))


def read_numbers(game: Fields, pool_ids: list[str]) -> tuple[Number, ...]:
    numbers: list[Number] = []
    most = checks.MAX_SETTING
    for place, fields in enumerate(game.tables("numbers", "id name side from to default start", MAX_NUMBERS), 1):
        taken = [*RESERVED, HITS, *pool_ids, *(number.id for number in numbers)]
        number_id, name = id_and_name(fields, f"number-{place}", taken)
        low = fields.whole("from", -most, most, 0)
        high = fields.whole("to", low, most, max(low, checks.MAX_DICE))
        default = fields.whole("default", low, high, min(max(0, low), high))
        side = fields.choice("side", "side", SIDES, PLAYER)
        numbers.append(Number(number_id, name, side, low, high, default, fields.whole("start", low, high, default)))
    return tuple(numbers)


def listed_tallies(game: Fields) -> list[Fields]:
    return game.tables("tallies", "id name letter shape is shown", MAX_TALLIES)


def describe_tallies(game: Fields, parameter_ids: list[str]) -> list[Tally]:
    """The tallies without their formulas, which can be read only once the pools are known."""
    tallies: list[Tally] = []
    for place, fields in enumerate(listed_tallies(game), 1):
        taken = [*RESERVED, *parameter_ids, *(tally.id for tally in tallies)]
        tally_id, name = id_and_name(fields, f"tally-{place}", taken)
        letter = fields.read("letter", _letter, "")
        if letter and letter in (tally.letter for tally in tallies):
            raise fields.error("letter", f"Another tally has the letter “{letter}”. Choose another.")
        free = (shape for shape in SHAPES if shape not in (tally.shape for tally in tallies))
        shape = fields.choice("shape", "shape", SHAPES, next(free, SHAPES[0]))
        tallies.append(Tally(tally_id, name, letter, shape if letter else "", is_shown=fields.flag("shown")))
    return tallies


def names_of_faces(parameter_ids: list[str]) -> Names:
    """What a formula about one face may name."""
    values = {parameter: Reading(ReadingSource.SIZE, parameter) for parameter in parameter_ids}
    values["face"] = Reading(ReadingSource.FACE)
    return Names(values, refused=_unclear(parameter_ids, ["face"]))


def _unclear(parameter_ids: list[str], words: list[str]) -> dict[str, str]:
    """The ids that no formula can use, because they are also words of the formula language."""
    return {
        word: f"A pool has the id “{word}” too, so this is unclear. Give it another id."
        for word in words
        if word in parameter_ids
    }


def read_tallies(
    game: Fields, described: list[Tally], pools: tuple[Pool, ...], parameter_ids: list[str]
) -> tuple[tuple[Tally, ...], Names]:
    """The tallies with their formulas, each of which may name those before it. Also gives all the names so far."""
    groups = {side: tuple(pool.id for pool in pools if pool.side == side) for side in SIDES}
    groups |= {pool.id: (pool.id,) for pool in pools}
    added = [tally for pool in pools for tally, _ in (*pool.adds, *(pool.empty.adds if pool.empty else ()))]
    on_faces = dict.fromkeys([HITS, TOTAL, *added, *(tally.id for tally in described if tally.letter)])

    values: dict[str, Tree] = {parameter: Reading(ReadingSource.SIZE, parameter) for parameter in parameter_ids}
    values["pushed"] = Reading(ReadingSource.PUSHED)
    for tally_id in on_faces:
        values[tally_id] = counted(pools, tally_id)
        for name, group in groups.items():
            values[f"{name}.{tally_id}"] = Reading(ReadingSource.TALLY, tally_id, group)

    refused = _unclear(parameter_ids, [HITS, TOTAL, MARGIN, "pushed"])
    names, tallies = Names(values, groups, refused), []
    for tally, fields in zip(described, listed_tallies(game), strict=True):
        worked_out = fields.optional("is", partial(formula, names=names))
        if worked_out and tally.id in on_faces:
            raise fields.error("is", f"Faces add to {tally.name}, so it cannot have a formula too. Choose another id.")
        if worked_out:
            values[tally.id] = Named(tally.id, worked_out.tree)
        elif tally.id not in on_faces:
            values[tally.id] = 0
            refused[tally.id] = f"No face adds to {tally.name}, so it is always 0. Say which do, or give it a formula."
        tallies.append(tally._replace(formula=worked_out))
    return tuple(tallies), names


def _letter(value: object) -> str:
    letter = checks.text(value, "A letter")
    if letter and not (len(letter) == 1 and letter.isascii() and letter.isalpha()):
        raise CounterpoolError(f"{quote(letter)} is not one letter from a to z. Small and capital letters differ.")
    return letter
