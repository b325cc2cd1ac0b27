"""A live table's invite, seat, board and players, to and from plain data."""

import re
from collections.abc import Callable

from counterpool.formats.gamedata.naming import identifier
from counterpool.formats.ids import MAX_CLOCK, check_id, check_own_id
from counterpool.formats.relays import check_relay
from counterpool.formats.tables import read_participant, write_participant
from counterpool.play.campaign.membership import (
    MAX_RELAYS,
    PERSON_LENGTH,
    Assist,
    Call,
    Invite,
    LiveSettings,
    Membership,
    Player,
)
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.facts.entity import Values
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled

SECRET_LENGTH = 32
KEY_LENGTH = 64
MAX_SEEN_EVENTS = 40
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


def membership_from_data(data: object) -> Membership:
    fields = Fields(data, "invite key person site heeded is_shut_out has_left")
    return Membership(
        invite=fields.read("invite", invite_from_data),
        key=fields.read("key", hex_of(KEY_LENGTH)),
        person=fields.read("person", hex_of(PERSON_LENGTH)),
        site=fields.text("site", "", checks.MAX_PROSE),
        seen_events=fields.each("heeded", MAX_SEEN_EVENTS, check_id),
        is_shut_out=fields.flag("is_shut_out"),
        has_left=fields.flag("has_left"),
    )


def membership_to_data(membership: Membership) -> Data:
    return filled(
        membership._asdict()
        | {"seen_events": None, "invite": invite_to_data(membership.invite), "heeded": list(membership.seen_events)}
    )


def board_from_values(values: Values) -> LiveSettings:
    fields, calls, gifts = Fields(values, None), {}, set()
    for path in values:
        match path.split("/"):
            case ["calls", person]:
                calls[person] = _read_call(fields.table(path, ""))
            case ["gifts", character_id, person]:
                gifts.add((character_id, person))
    return LiveSettings(fields.each("games", _MAX_GAMES, lambda game: game), calls, frozenset(gifts))


def board_to_values(live_settings: LiveSettings) -> Values:
    calls = {f"calls/{person}": filled(call._asdict()) for person, call in live_settings.calls.items()}
    gifts = {f"gifts/{character_id}/{person}": True for character_id, person in sorted(live_settings.gifts)}
    return filled({"games": list(live_settings.games)}) | calls | gifts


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
    fields, assist = Fields(values, None), None
    if "backing" in fields:
        told = fields.table("backing", "")
        assist = Assist(told.read("to", check_id), told.read("joiner", read_participant), told.flag("opposes"))
    return Player(fields.text("name"), fields.read("campaign", check_id), assist)


def player_to_values(player: Player) -> Values:
    assist = player.assist and filled(
        player.assist._asdict() | {"participant": None, "joiner": write_participant(player.assist.participant)}
    )
    return filled({"name": player.name, "campaign": player.campaign, "backing": assist})
