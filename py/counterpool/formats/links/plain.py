"""Plain links, which people can read and write: `#game=order-chaos&order=3&pain=5`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import quote as escape
from urllib.parse import unquote, unquote_plus

from counterpool.formats.catalog import built_in, is_built_in, list_games
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.links import packed
from counterpool.formats.talents import read_talent_word, talent_word
from counterpool.play.table.derive import notation_setup
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game, named_roll
from counterpool.rules.pools import PLAYER
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote, suggest
from counterpool.validation.fields import filled

Params = dict[str, str]
TRAILING = ".,;:!?)]}>\"'”’»…*_~` \t\r\n"
NOTATION, NAMED_ROLL = "roll.dice", "roll.id"
RESULT = "ui.result"  # a roll that was made in an embed, packed
_OPENINGS = {")": "(", "]": "[", "}": "{"}
_ROLL_KEYS = ("roll.name", "roll.bonus", "roll.stat", "roll.talents", NAMED_ROLL, NOTATION)


def split(link: str) -> Params:
    """The keys and values of a fragment, or of a whole address, however a chat or a wiki has treated it."""
    if len(link) > packed.MAX_LENGTH:
        raise CounterpoolError(f"This link has {len(link):,} characters, and the limit is {packed.MAX_LENGTH:,}.")
    address, has_mark, fragment = link.partition("#")
    if not has_mark or f"{NOTATION}=" in address.lower():  # Notation can have a # of its own.
        fragment = link
    fragment = fragment.replace("&gt;", ">").replace("&lt;", "<")
    if "=" not in fragment:
        fragment = unquote_plus(fragment) if "%3d" in fragment.lower() else fragment
    params: Params = {}
    parts = re.split(r"&(?:amp;|#0*38;)*", fragment, flags=re.I)
    for part in filter(lambda part: unquote_plus(part).strip(TRAILING), parts):
        key, equals, value = (unquote_plus(half).strip() for half in part.partition("="))
        key = key.lower()
        if not equals:
            raise CounterpoolError(f"{quote(key)} in this link has no value. Write each part as name=value.")
        if key == NOTATION:
            value = _notation_in(part.partition("=")[2])
        elif key.startswith("lab.") and ":" in value:  # notation and its target
            value = unquote(part.partition("=")[2]).strip().rstrip(TRAILING)
        elif key not in ("roll.name", "foe.about"):
            value = checks.plain(value).rstrip(TRAILING)
        if params.setdefault(key, value) != value:
            raise CounterpoolError(f"This link gives {quote(key)} twice, as {quote(params[key])} and {quote(value)}.")
    if parts[-1].lower().startswith("roll.name="):
        # Our own links escape a name's punctuation, so what trails unescaped belongs to the sentence around it.
        name = parts[-1].partition("=")[2]
        params["roll.name"] = unquote_plus(name.rstrip(TRAILING.replace(")", "") if "(" in name else TRAILING)).strip()
    return params


def _notation_in(written: str) -> str:
    """Extract the notation from a link, dropping trailing punctuation.

    A + is a plus, and a final ! or a bracket that closes another belongs to the notation.
    """
    notation = unquote(written).strip()
    if "%23" in written and written[-1] not in TRAILING:  # Our own links escape a label's punctuation.
        return notation
    while notation[-1:] in set(TRAILING) - {"!"}:
        last = notation[-1]
        if last in _OPENINGS and notation.count(last) <= notation.count(_OPENINGS[last]):
            break
        notation = notation[:-1]
    return notation


def join(params: Mapping[str, object]) -> str:
    def safe(value: object) -> str:
        return re.sub(r"[_~]|[.-]$", lambda mark: f"%{ord(mark[0]):02X}", escape(str(value), safe=""))

    return "&".join(f"{safe(key)}={safe(value)}" for key, value in params.items())


def has_setup(params: Params) -> bool:
    return any("." not in key or key.startswith(("roll.", "game.")) for key in params)


def read_setup(params: Params, known: list[Game]) -> Setup:
    """The set-up in a link. `known` are the games that an id may name; without an id, the pools pick the first."""
    for key in params:
        if key.startswith("roll.") and key not in _ROLL_KEYS:
            raise CounterpoolError(f"This link has an unknown part, {quote(key)}. {suggest(key, _ROLL_KEYS)}")
    sizes = {key: value for key, value in params.items() if "." not in key and key != "game"}
    name, stat = (checks.text(params.get(f"roll.{key}", ""), f"The roll's {key}") for key in ("name", "stat"))
    if NOTATION in params:
        if sizes or "roll.bonus" in params or "roll.talents" in params:
            raise CounterpoolError("This link has notation, so it cannot have pools, a bonus or talents too.")
        return notation_setup(params[NOTATION], name)
    if "game.rules" in params:
        game = read_game_token(params["game.rules"])
    elif "game" in params:
        games = {game.id: game for game in reversed(known)}
        game = games[checks.choice(params["game"], "game", reversed(games))]
    else:
        game = max(known, key=lambda game: len(sizes.keys() & {parameter.id for parameter in game.parameters}))
    if NAMED_ROLL in params:
        game = named_roll(game, params[NAMED_ROLL])
    talents = tuple(read_talent_word(word, game) for word in params.get("roll.talents", "").split(",") if word)
    setup = Setup(Rules(game), game.sizes(sizes), bonus=checks.bonus(params.get("roll.bonus", 0)), name=name, stat=stat)
    return setup.using(talents).checked()


def setup_params(setup: Setup) -> dict[str, object]:
    game = setup.rules.game
    params: dict[str, object] = {NOTATION: setup.notation.id} if setup.notation else {"game": game.id}
    params |= filled({NAMED_ROLL: game.roll_id})
    params |= {parameter.id: setup.sizes[parameter.id] for parameter in game.parameters}
    if setup.talents:
        params["roll.talents"] = ",".join(map(talent_word, setup.talents))
    if setup.bonus:
        params["roll.bonus"] = setup.bonus
    if setup.name:
        params["roll.name"] = setup.name
    if not is_built_in(game.basic) and not setup.is_notation:
        params["game.rules"] = game_token(game.basic)
    return params


def opponent_params(setup: Setup) -> dict[str, object]:
    """A link's keys and values without the player's pools, so that whoever opens it brings their own."""
    mine = [parameter.id for parameter in setup.game.parameters_of(PLAYER)]
    return {key: value for key, value in setup_params(setup).items() if key not in mine}


@lru_cache(maxsize=16)
def game_token(game: Game) -> str:
    """A game as one word of a link: its id if it is built in, or else its rules, packed."""
    return game.id if is_built_in(game) else packed.pack(game_to_data(game))


def read_game_token(token: str) -> Game:
    if token[:1].isdigit():
        return game_from_data(packed.unpack(token))
    return built_in(checks.choice(token, "game", list_games()))
