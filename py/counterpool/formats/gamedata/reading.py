"""Reading a game from plain data, and checking that its parts fit together."""

import json
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from counterpool.formats.gamedata.dominance import read_corruption, read_dominance, read_stats
from counterpool.formats.gamedata.faces import read_die
from counterpool.formats.gamedata.formulas import (
    describe_tallies,
    formula,
    names_of_faces,
    read_effects,
    read_numbers,
    read_tallies,
)
from counterpool.formats.gamedata.naming import game_id_for, prose
from counterpool.formats.gamedata.outcomes import read_again, read_flags, read_outcomes
from counterpool.formats.gamedata.pools import Context, pool_names, read_pools
from counterpool.formats.gamedata.writing import FORMAT, game_to_data
from counterpool.rules.faces import face_table
from counterpool.rules.formulas.reader import Names
from counterpool.rules.game import MARGIN, Game, SheetSource, margin_of
from counterpool.rules.pools import OPPOSITION, PLAYER, SIDES
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, FieldError
from counterpool.validation.fields import Fields, filled
from counterpool.validation.identifiers import identifier

if TYPE_CHECKING:
    from counterpool.rules.sheet import SheetRules

MAX_SIZE = 9000
SHEET_KEYS = ("ratings", "lists", "tracks", "rolls", "options")
_KEYS = (
    "format id name about credit based-on die difficulty terms push against margin "
    "pools numbers tallies outcomes flags again dominance corruption stats effects " + " ".join(SHEET_KEYS)
)


def game_from_data(data: object, *, is_built_in: bool = False) -> Game:
    """Read a game. A built-in one is known to be sound, so its sheet is left until it is needed."""
    # The version comes first: a newer format may have keys that this one would call unknown.
    if isinstance(data, dict):
        checks.version(data.get("format", FORMAT), "this game", FORMAT)
    fields = Fields(data, _KEYS)
    game = _with_sheet(fields, *_dice(fields))
    if game.sheet_source and not is_built_in:
        game.sheet_source.read()
    if (size := len(json.dumps(game_to_data(game), ensure_ascii=False).encode())) > MAX_SIZE:
        raise CounterpoolError(f"This game takes {size:,} bytes, and a link can carry {MAX_SIZE:,}. Shorten its text.")
    return game


def _with_sheet(fields: Fields, game: Game, names: Names) -> Game:
    game = replace(game, effects=read_effects(fields, game, names))
    data = deepcopy(filled({key: fields.data.get(key) for key in SHEET_KEYS}))
    if not data and not game.effects:
        return game

    @cache
    def read() -> "SheetRules":
        from counterpool.formats.gamedata.sheet import read_sheet

        return read_sheet(fields, game, names, _dice)

    return replace(game, sheet_source=SheetSource(data, read))


def _dice(fields: Fields) -> tuple[Game, Names]:
    """A game without its sheet, and what a formula about one of its rolls may name."""
    name, die = fields.text("name"), fields.optional("die", read_die)
    pool_ids = list(pool_names(fields))
    numbers = read_numbers(fields, pool_ids)
    parameter_ids = [*pool_ids, *(number.id for number in numbers)]
    described = describe_tallies(fields, parameter_ids)
    letters = [tally.letter for tally in described if tally.letter]
    pools = read_pools(fields, Context(die, names_of_faces(parameter_ids), letters, _needs_hits(fields)))

    tallies, names = read_tallies(fields, described, pools, parameter_ids)
    margin = fields.optional("margin", partial(formula, names=names))
    names = names._replace(values={**names.values, MARGIN: margin_of(pools, margin)})
    flags = read_flags(fields, names)

    settable = [pool for pool in pools if pool.size is None]
    players = [pool.id for pool in settable if pool.side == PLAYER]
    opposing = [pool.id for pool in settable if pool.side == OPPOSITION]
    opposing += [number.id for number in numbers if number.side == OPPOSITION]
    dominance = read_dominance(fields, pools) if "dominance" in fields else None
    game = Game(
        id=fields.optional("id", identifier) or game_id_for(name),
        name=name,
        die=die or pools[0].die,
        pools=pools,
        outcomes=read_outcomes(fields, names),
        dominance=dominance,
        corruption=read_corruption(fields, players, dominance) if "corruption" in fields else None,
        stats=read_stats(fields, players) if "stats" in fields else None,
        difficulty=fields.flag("difficulty"),
        terms=fields.flag("terms"),
        push=fields.choice("push", "player's pool", players, ""),
        about=fields.read("about", prose, ""),
        credit=fields.read("credit", prose, ""),
        based_on=fields.read("based-on", identifier, ""),
        numbers=numbers,
        tallies=tallies,
        flags=flags,
        margin=margin,
        again=read_again(fields, pools, flags) if "again" in fields else None,
        against=fields.choice("against", "opposing pool or number", opposing, ""),
    )
    _check_together(game, fields)
    return game, names


def _needs_hits(game: Fields) -> bool:
    outcomes = game.data.get("outcomes")
    has_tests = isinstance(outcomes, list) and any(isinstance(item, dict) and "when" in item for item in outcomes)
    return not has_tests and "margin" not in game


def _check_together(game: Game, fields: Fields) -> None:
    sides = sorted(pool.side for pool in game.pools)
    if game.terms and (sides != sorted(SIDES) or any(pool.size for pool in game.pools)):
        raise fields.error(
            "terms", "Named terms need exactly one pool on each side. Turn them off, or change the pools."
        )
    if game.difficulty and not game.has_margin:
        raise fields.error("difficulty", "A fixed difficulty comes off the margin, and no outcome reads the margin.")
    for place, pool in enumerate(game.pools, 1):
        try:
            if pool.explodes:
                face_table(game, pool, game.starting | {pool.id: 1})
        except CounterpoolError as error:
            raise FieldError(f"pools[{place}].explodes", str(error)) from None
