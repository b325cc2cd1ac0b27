"""A chip of a game's roll or of an opponent, and the links that take a page's rolls to the app.

A page that has only plain dice and tables does not download this, or the games, until its tray is opened.
"""

import time
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from counterpool.chances import outlook
from counterpool.formats.catalog import built_in, founding_games, list_games
from counterpool.formats.ids import new_id
from counterpool.formats.links import link_content, packed, plain
from counterpool.notation.total import Total
from counterpool.play.campaign.shared import Challenge, SharedTable
from counterpool.play.campaign.visibility import PublicRoll, PublicSetup
from counterpool.play.table.derive import notation_setup
from counterpool.play.table.roll import Roll, Throw, unthrown
from counterpool.play.table.setup import Setup
from counterpool.play.table.throwing import first_throw, with_misses_thrown
from counterpool.rules.faces import face_table
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import HITS, PLAYER, Pool
from counterpool.rules.rolling import RandomSource
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.wiki.answers import DiceField, Handful, Odds, ReadersDice, Rolled, handful, in_time
from counterpool.wiki.chips import GameRoll
from counterpool.wiki.page_tables import TablesRolled
from counterpool.words import results, rolls
from counterpool.words.faces import shown_face
from counterpool.words.numbers import percent
from counterpool.words.setups import outcome_name, setup_line


def read(chip: GameRoll) -> tuple[Setup, bool]:
    """A chip's set-up, and whether it leaves the player's dice to the reader."""
    params = plain.split(chip.fragment) if chip.fragment else chip.params
    if packed.KEY in params:
        content = link_content.open_link(params[packed.KEY])
        linked = replace(content.setup, challenge="") if isinstance(content, Challenge) else content
        if not isinstance(linked, Setup):
            raise CounterpoolError("A chip holds dice, a roll or an opponent. Embed this link as a card instead.")
        return linked, linked.is_opponent
    if not plain.has_setup(params):
        raise CounterpoolError("This link has no dice in it.")
    setup = plain.read_setup(params, _games_for(params))
    players = setup.game.parameters_of(PLAYER)
    return setup, bool(players) and not any(each.id in params for each in players)


def _games_for(params: plain.Params) -> list[Game]:
    """The games that a link may mean. Reading them all is slow, and is needed only to suggest or to guess one."""
    if plain.NOTATION in params or "game.rules" in params:
        return []
    if (named := params.get("game", "").lower()) in list_games():
        return [built_in(named)]
    founding, pools = list(map(built_in, founding_games())), {key for key in params if "." not in key}
    fits = any(pools <= {each.id for each in game.parameters} for game in founding)
    return founding if fits else sorted(map(built_in, list_games()), key=lambda game: not game.compares_hits)


def readers_dice(setup: Setup, chosen: Mapping[str, Mapping[str, object]]) -> ReadersDice:
    """The reader's side of a set-up's game: what they have chosen, or else the game's starting dice."""
    game = setup.game
    key = ":".join(filter(None, [game.id, game.roll_id]))
    values = chosen.get(key, {})
    fields = [
        DiceField(
            id=each.id,
            name=each.name,
            value=checked(each, values.get(each.id, each.start)),
            low=each.low,
            high=each.high,
        )
        for each in game.parameters_of(PLAYER)
    ]
    return ReadersDice(key=key, game=game.name, fields=fields)


def with_readers_dice(setup: Setup, dice: ReadersDice) -> Setup:
    return setup.with_dice({field["id"]: field["value"] for field in dice["fields"]}).checked()


def roll(setup: Setup, rng: RandomSource) -> Roll:
    setup, throw = first_throw(setup, list(setup.game.pools), {}, rng)
    return with_misses_thrown(_unthrown(setup).after(throw), rng)


def rolled(roll: Roll) -> Rolled:
    setup = roll.setup
    title = setup.name or setup_line(setup)
    flags = [name for _, name in results.raised(roll.result)]
    meaning = f"{rolls.dominance(roll)}. {rolls.meaning(roll)}".strip() if roll.dominant else ""
    return Rolled(
        title=title,
        result=rolls.headline(roll),
        dice=[_handful(roll, pool) for pool in roll.game.pools if roll.faces[pool.id]],
        lines=list(filter(None, [". ".join(filter(None, [*flags, rolls.detail(roll)])), meaning])),
        said=f"{title}: {rolls.sentence(roll)}",
    )


def _handful(roll: Roll, pool: Pool) -> Handful:
    hits = face_table(roll.game, pool, roll.setup.sizes).amounts(HITS) if pool.has_hits else None
    faces = ((shown_face(pool, face), hits is None or hits.get(face, 0) > 0) for face in roll.faces[pool.id])
    return handful(pool.name, faces)


def odds(setup: Setup) -> Odds:
    chances = in_time(outlook.outcomes(setup.game, setup.sizes, setup.bonus))
    each = (f"{outcome_name(setup, setup.game.ending(key))} {percent(chance)}" for key, chance in chances.items())
    return Odds(lines=[f"{setup_line(setup)}: {', '.join(each)}."], bars=[])


def fragment_for(made: Roll | Total | TablesRolled) -> str:
    """The link that opens a roll at the app's table, or that offers a random table and those that it names."""
    if isinstance(made, TablesRolled):
        table, *others = made.tables
        return link_content.fragment(SharedTable(table, tuple(others), made.text[: checks.MAX_PROSE]))
    if isinstance(made, Total):
        made = _unthrown(notation_setup(made.notation.id)).after(Throw(made.dice))
    return f"{link_content.fragment(PublicSetup(made.setup))}&{plain.RESULT}={link_content.token(PublicRoll(made))}"


def _unthrown(setup: Setup) -> Roll:
    roll_id = f"{time.time_ns() // 1_000_000:011x}{new_id(8)}"
    return unthrown(roll_id, datetime.now(UTC).isoformat(timespec="seconds"), setup)
