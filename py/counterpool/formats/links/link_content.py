"""What a packed link can carry."""

import re
from dataclasses import dataclass

from counterpool.formats.characters import character_from_data, character_to_data
from counterpool.formats.links import brief, cards, packed, plain
from counterpool.formats.links.replies import Reply, reply_from_data, reply_to_data
from counterpool.formats.membership import invite_from_data, invite_to_data
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.formats.rules import (
    RULES_KEYS,
    game_fits_format_1,
    read_real_game,
    read_rules,
    rules_fit_format_1,
    write_game,
    write_rules,
)
from counterpool.formats.setups import fits_format_1, setup_from_data, setup_to_data
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.membership import Invite
from counterpool.play.campaign.shared import SharedCampaign, SharedParty, SharedScene
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, FieldError
from counterpool.validation.fields import Data, Fields, filled

MAX_CHAT = 1_000_000


@dataclass(frozen=True)
class Challenge:
    setup: Setup


@dataclass(frozen=True)
class SharedCharacter:
    rules: Rules
    character: Character
    stamp: int = 0  # the sender's logical clock, which tells the changes in their replies that it already has


_OfACampaign = SharedCampaign | SharedParty | SharedScene | Invite
LinkContent = Setup | Challenge | Roll | Reply | SharedCharacter | _OfACampaign | Game


def token(content: LinkContent) -> str:
    if isinstance(content, Reply):
        return brief.pack(reply_to_data(content))
    return packed.pack(_to_data(content), 1 if _fits_format_1(content) else 2)


def fragment(content: LinkContent) -> str:
    return f"{packed.KEY}={token(content)}"


def chat_fragment(content: LinkContent) -> str:
    """The shortest. An embed takes the longer form of a roll, which its still card can read."""
    if isinstance(content, Roll):
        return f"{packed.KEY}={brief.pack(result_to_data(content))}"
    return setup_fragment(content) if isinstance(content, Setup) else fragment(content)


def setup_fragment(setup: Setup) -> str:
    """Bare numbers travel as a plain link, and anything with words packed."""
    has_words = setup.terms or setup.who or setup.name or setup.stat or setup.rival or setup.rules.setting.words
    could_be_garbled = setup.is_notation or setup.talents  # A chat acts on the signs that they would need.
    return fragment(setup) if has_words or could_be_garbled else plain.join(plain.setup_params(setup))


def open_link(token: str) -> LinkContent:
    try:
        if token.lstrip("-").startswith(str(brief.VERSION)):
            return reply_from_data(brief.unpack(token))
        return _from_data(packed.unpack(token))
    except FieldError as error:
        raise CounterpoolError(f"This link holds something that cannot be used. {error}") from None


def find_tokens(chat: str) -> list[str]:
    """Every packed link in some pasted text."""
    if len(chat) > MAX_CHAT:
        raise CounterpoolError(f"That is {len(chat):,} characters, and the limit is {MAX_CHAT:,}. Paste it in parts.")
    return re.findall(r"cp\.link(?:=|%3D)([A-Za-z0-9-]*)", checks.plain(chat), flags=re.I | re.A)


def _fits_format_1(content: LinkContent) -> bool:
    match content:
        case Setup():
            return fits_format_1(content)
        case Challenge() | Roll():
            return fits_format_1(content.setup)
        case SharedCharacter(rules, sheet, stamp):
            return not (sheet.origin or sheet.tracks or stamp) and rules_fit_format_1(rules)
        case SharedCampaign():
            is_simple = cards.campaign_to_data(content).keys() <= {"game", "setting", "words", "corruption", "name"}
            return is_simple and rules_fit_format_1(content.rules)
    return isinstance(content, Game) and game_fits_format_1(content)


def _to_data(content: LinkContent) -> Data:
    match content:
        case Setup():
            return {"setup": setup_to_data(content)}
        case Challenge(setup):
            return {"challenge": setup_to_data(setup)}
        case Roll():
            return {"result": result_to_data(content)}
        case SharedCharacter(rules, character, stamp):
            return {
                "character": write_rules(rules) | {"sheet": character_to_data(character)} | filled({"stamp": stamp})
            }
        case SharedCampaign():
            return {"campaign": cards.campaign_to_data(content)}
        case SharedParty():
            return {"party": cards.party_to_data(content)}
        case SharedScene():
            return {"scene": cards.scene_to_data(content)}
        case Invite():
            return {"invite": invite_to_data(content)}
    assert isinstance(content, Game)
    return {"game": {"game": write_game(content)}}


def _from_data(data: object) -> LinkContent:
    fields = Fields(data, "setup challenge result character campaign party scene invite game")
    match list(fields.data):
        case ["setup"]:
            return fields.read("setup", setup_from_data)
        case ["challenge"]:
            return Challenge(fields.read("challenge", setup_from_data))
        case ["result"]:
            return fields.read("result", result_from_data)
        case ["character"]:
            shared = fields.table("character", f"{RULES_KEYS} sheet stamp")
            shared.read("game", read_real_game)
            stamp = shared.whole("stamp", 0, cards.MAX_STAMP, 0)
            return SharedCharacter(read_rules(shared), shared.read("sheet", character_from_data), stamp)
        case ["campaign"]:
            return fields.read("campaign", cards.campaign_from_data)
        case ["party"]:
            return fields.read("party", cards.party_from_data)
        case ["scene"]:
            return fields.read("scene", cards.scene_from_data)
        case ["invite"]:
            return fields.read("invite", invite_from_data)
        case ["game"]:
            return fields.table("game", "game").read("game", read_real_game)
    raise FieldError("", "A link carries exactly one thing.")
