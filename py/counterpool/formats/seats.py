"""A live table's invite, seat, board and players, to and from plain data."""

import re
from collections.abc import Callable

from counterpool.formats.gamedata.naming import identifier
from counterpool.formats.ids import MAX_CLOCK, check_id, check_own_id
from counterpool.formats.relays import check_relay
from counterpool.formats.tables import read_joiner, write_joiner
from counterpool.play.scenes import MAX_ROUND
from counterpool.play.seats import MAX_RELAYS, PERSON_LENGTH, Backing, Board, Call, Invite, Player, Seat
from counterpool.play.things import Values
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.fields import Data, Fields, filled

SECRET_LENGTH = 32
KEY_LENGTH = 64
MAX_HEEDED = 40
_MAX_GAMES = 2  # a house rule, and the user's own game that it changes


def hex_of(length: int) -> Callable[[object], str]:
    def check(value: object) -> str:
        if isinstance(value, str) and len(value) == length and re.fullmatch("[0-9a-f]+", value):
            return value
        raise CounterpoolError(f"This must be {length} hexadecimal digits.")

    return check


def invite_from_data(data: object) -> Invite:
    fields = Fields(data, Invite._fields)
    if not (relays := fields.each("relays", MAX_RELAYS, check_relay)):
        raise fields.error("relays", "An invite names at least one relay.")
    return Invite(
        campaign=fields.read("campaign", check_own_id),
        master=fields.read("master", hex_of(PERSON_LENGTH)),
        secret=fields.read("secret", hex_of(SECRET_LENGTH)),
        relays=relays,
        game=fields.read("game", identifier),
        name=fields.text("name", ""),
        edition=fields.whole("edition", 1, MAX_CLOCK),
    )


def invite_to_data(invite: Invite) -> Data:
    return filled(invite._asdict() | {"relays": list(invite.relays)})


def seat_from_data(data: object) -> Seat:
    fields = Fields(data, Seat._fields)
    return Seat(
        invite=fields.read("invite", invite_from_data),
        key=fields.read("key", hex_of(KEY_LENGTH)),
        person=fields.read("person", hex_of(PERSON_LENGTH)),
        site=fields.text("site", "", checks.MAX_PROSE),
        heeded=fields.each("heeded", MAX_HEEDED, check_id),
        is_shut_out=fields.flag("is_shut_out"),
        has_left=fields.flag("has_left"),
    )


def seat_to_data(seat: Seat) -> Data:
    return filled(seat._asdict() | {"invite": invite_to_data(seat.invite), "heeded": list(seat.heeded)})


def board_from_values(values: Values) -> Board:
    fields, calls, gifts = Fields(values, None), {}, set()
    for path in values:
        match path.split("/"):
            case ["calls", person]:
                calls[person] = _read_call(fields.table(path, ""))
            case ["gifts", character_id, person]:
                gifts.add((character_id, person))
    return Board(fields.each("games", _MAX_GAMES, lambda game: game), calls, frozenset(gifts))


def board_to_values(board: Board) -> Values:
    calls = {f"calls/{person}": filled(call._asdict()) for person, call in board.calls.items()}
    gifts = {f"gifts/{character_id}/{person}": True for character_id, person in sorted(board.gifts)}
    return filled({"games": list(board.games)}) | calls | gifts


def _read_call(fields: Fields) -> Call:
    return Call(
        clock=fields.whole("clock", 0, MAX_CLOCK),
        time=fields.text("time", ""),
        scene=fields.read("scene", check_own_id, ""),
        foe=fields.read("foe", check_own_id, ""),
        round=fields.whole("round", 0, MAX_ROUND, 0),
        against=fields.table("against", "").data,
    )


def player_from_values(values: Values) -> Player:
    fields, backing = Fields(values, None), None
    if "backing" in fields:
        told = fields.table("backing", "")
        backing = Backing(told.read("to", check_id), told.read("joiner", read_joiner), told.flag("opposes"))
    return Player(fields.text("name"), fields.read("campaign", check_id), backing)


def player_to_values(player: Player) -> Values:
    backing = player.backing and filled(player.backing._asdict() | {"joiner": write_joiner(player.backing.joiner)})
    return filled({"name": player.name, "campaign": player.campaign, "backing": backing})
