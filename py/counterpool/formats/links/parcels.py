"""What a packed link can carry."""

import re
from dataclasses import dataclass

from counterpool.formats.characters import character_from_data, character_to_data
from counterpool.formats.links import packed, plain
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.formats.rules import (
    CAMPAIGN_KEYS,
    RULES_KEYS,
    game_fits_format_1,
    read_campaign_settings,
    read_game,
    read_rules,
    rules_fit_format_1,
    write_campaign_settings,
    write_game,
    write_rules,
)
from counterpool.formats.setups import fits_format_1, setup_from_data, setup_to_data
from counterpool.play.character import Character
from counterpool.play.roll import Roll
from counterpool.play.rules import CampaignSettings, Rules
from counterpool.play.setup import Setup
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError, FieldError
from counterpool.rules.fields import Data, Fields
from counterpool.rules.game import Game
from counterpool.rules.notation.expression import Notation

MAX_CHAT = 1_000_000


@dataclass(frozen=True)
class Challenge:
    setup: Setup


@dataclass(frozen=True)
class SharedCharacter:
    rules: Rules
    character: Character


@dataclass(frozen=True)
class SharedCampaign:
    game: Game
    settings: CampaignSettings


Parcel = Setup | Challenge | Roll | SharedCharacter | SharedCampaign | Game


def token(parcel: Parcel) -> str:
    return packed.pack(_to_data(parcel), 1 if _fits_format_1(parcel) else 2)


def fragment(parcel: Parcel) -> str:
    return f"{packed.KEY}={token(parcel)}"


def setup_fragment(setup: Setup) -> str:
    """Bare numbers travel as a plain link, and anything with words packed."""
    has_words = setup.terms or setup.who or setup.name or setup.stat or setup.rival or setup.rules.setting.words
    could_be_garbled = setup.is_notation or setup.talents  # A chat acts on the signs that they would need.
    return fragment(setup) if has_words or could_be_garbled else plain.join(plain.setup_params(setup))


def open_parcel(token: str) -> Parcel:
    data = packed.unpack(token)
    try:
        return _from_data(data)
    except FieldError as error:
        raise CounterpoolError(f"This link holds something that cannot be used. {error}") from None


def find_tokens(chat: str) -> list[str]:
    """Every packed link in some pasted text."""
    if len(chat) > MAX_CHAT:
        raise CounterpoolError(f"That is {len(chat):,} characters, and the limit is {MAX_CHAT:,}. Paste it in parts.")
    return re.findall(r"cp\.link(?:=|%3D)([A-Za-z0-9-]*)", checks.plain(chat), flags=re.I | re.A)


def _fits_format_1(parcel: Parcel) -> bool:
    match parcel:
        case Setup():
            return fits_format_1(parcel)
        case Challenge() | Roll():
            return fits_format_1(parcel.setup)
        case SharedCharacter():
            return not parcel.character.origin and rules_fit_format_1(parcel.rules)
        case SharedCampaign():
            return rules_fit_format_1(Rules(parcel.game, parcel.settings.setting))
    return game_fits_format_1(parcel)


def _to_data(parcel: Parcel) -> Data:
    match parcel:
        case Setup():
            return {"setup": setup_to_data(parcel)}
        case Challenge(setup):
            return {"challenge": setup_to_data(setup)}
        case Roll():
            return {"result": result_to_data(parcel)}
        case SharedCharacter(rules, character):
            return {"character": write_rules(rules) | {"sheet": character_to_data(character)}}
        case SharedCampaign(game, settings):
            return {"campaign": {"game": write_game(game)} | write_campaign_settings(settings)}
        case Game():
            return {"game": {"game": write_game(parcel)}}


def _real_game(data: object) -> Game:
    if isinstance(game := read_game(data), Notation):
        raise CounterpoolError("Notation is not a game.")
    return game


def _from_data(data: object) -> Parcel:
    fields = Fields(data, "setup challenge result character campaign game")
    match list(fields.data):
        case ["setup"]:
            return fields.read("setup", setup_from_data)
        case ["challenge"]:
            return Challenge(fields.read("challenge", setup_from_data))
        case ["result"]:
            return fields.read("result", result_from_data)
        case ["character"]:
            shared = fields.table("character", f"{RULES_KEYS} sheet")
            shared.read("game", _real_game)
            return SharedCharacter(read_rules(shared), shared.read("sheet", character_from_data))
        case ["campaign"]:
            shared = fields.table("campaign", f"game {CAMPAIGN_KEYS}")
            return SharedCampaign(shared.read("game", _real_game), read_campaign_settings(shared))
        case ["game"]:
            return fields.table("game", "game").read("game", _real_game)
    raise FieldError("", "A link carries exactly one thing.")
