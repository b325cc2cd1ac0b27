"""The kinds of content that a packed link can carry, and how each is written and read."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple

from counterpool.formats.discord.webhook import Destination
from counterpool.formats.links import brief, cards, packed, plain
from counterpool.formats.links.replies import Reply, reply_from_data, reply_to_data
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.formats.rules import RULES_KEYS, read_real_game, read_rules, write_game, write_rules
from counterpool.formats.setups import setup_from_data, setup_to_data
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.membership import Invite
from counterpool.play.campaign.shared import (
    MAX_STAMP,
    Challenge,
    NewsForPlayers,
    SharedCampaign,
    SharedParty,
    SharedScene,
    SharedTable,
)
from counterpool.play.campaign.visibility import PublicRoll, PublicSetup
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.validation import checks, schema
from counterpool.validation.checks import between
from counterpool.validation.errors import CounterpoolError, FieldError
from counterpool.validation.fields import Data, Fields
from counterpool.validation.schema import BY_HAND, Medium, Stored

MAX_CHAT = 1_000_000
_DISCORD = "discord"


@dataclass(frozen=True)
class SharedCharacter:
    rules: Annotated[Rules, BY_HAND]
    character: Annotated[Character, Stored(key="sheet")]
    # The sender's logical clock tells which of the changes in their replies the sheet already has.
    stamp: Annotated[int, between(0, MAX_STAMP)] = 0


_OfACampaign = SharedCampaign | SharedParty | SharedScene | SharedTable | Invite
LinkContent = PublicSetup | Challenge | PublicRoll | Reply | SharedCharacter | _OfACampaign | Game


def token(content: LinkContent, discord: Destination | None = None) -> str:
    """Pack some content. Only an invite, to a live table or to play by link, can pass on a Discord webhook."""
    if isinstance(content, Reply):
        return brief.pack(reply_to_data(content))
    data = _to_data(content)
    if discord and isinstance(content, Invite | SharedCampaign):
        data[_DISCORD] = schema.write(discord, Medium.LINK)
    return packed.pack(data)


def fragment(content: LinkContent, discord: Destination | None = None) -> str:
    return f"{packed.KEY}={token(content, discord)}"


def chat_fragment(content: LinkContent) -> str:
    """The shortest fragment for some content. An embed takes the longer form of a roll, for its still card."""
    if isinstance(content, Roll):
        return f"{packed.KEY}={brief.pack(result_to_data(content))}"
    return setup_fragment(content) if isinstance(content, Setup) else fragment(content)


def setup_fragment(setup: PublicSetup) -> str:
    """A set-up's fragment: plain for bare numbers, and packed for anything with words."""
    has_words = setup.terms or setup.who or setup.name or setup.stat or setup.rival or setup.rules.setting.words
    could_be_garbled = (
        setup.is_notation or setup.talents or setup.game.roll_id
    )  # A chat acts on the signs that they would need.
    return fragment(setup) if has_words or could_be_garbled else plain.join(plain.setup_params(setup))


def open_link(token: str) -> LinkContent:
    try:
        if token.lstrip("-").startswith(brief.VERSIONS):
            return reply_from_data(brief.unpack(token))
        return _from_data(packed.unpack(token))
    except FieldError as error:
        raise CounterpoolError(f"This link holds something that cannot be used. {error}") from None


def discord_in(token: str) -> Destination | None:
    """The Discord webhook that an invite passes on, if any."""
    return _read_discord(Fields(packed.unpack(token), None))


def _read_discord(fields: Fields) -> Destination | None:
    if _DISCORD not in fields.data:
        return None
    return fields.read(_DISCORD, lambda data: schema.read(Destination, data, Medium.LINK))


def find_tokens(chat: str) -> list[str]:
    """Every packed link in some pasted text."""
    if len(chat) > MAX_CHAT:
        raise CounterpoolError(f"That is {len(chat):,} characters, and the limit is {MAX_CHAT:,}. Paste it in parts.")
    return re.findall(r"cp\.link(?:=|%3D)([A-Za-z0-9-]*)", checks.plain(chat), flags=re.I | re.A)


def _read_character(data: object) -> SharedCharacter:
    fields = Fields(data, [*RULES_KEYS.split(), *schema.keys(SharedCharacter)])
    fields.read("game", read_real_game)
    return schema.read_part(SharedCharacter, fields, rules=read_rules(fields))


def _write_character(shared: SharedCharacter) -> Data:
    return write_rules(shared.rules) | schema.write(shared, Medium.LINK)


def _read_challenge(data: object) -> Challenge:
    table, news_keys = checks.table(data), schema.keys(NewsForPlayers)
    setup = setup_from_data({key: value for key, value in table.items() if key not in news_keys})
    return Challenge(PublicSetup(setup), schema.read_part(NewsForPlayers, Fields(table, table)))


def _write_challenge(challenge: Challenge) -> Data:
    return setup_to_data(challenge.setup) | schema.write(challenge.for_players, Medium.LINK)


def _read_game(data: object) -> Game:
    return Fields(data, "game").read("game", read_real_game)


class _LinkKind(NamedTuple):
    content: type
    read: Callable[[object], LinkContent]
    write: Callable[[Any], Data]


def _declared(content: type[Invite | SharedTable]) -> _LinkKind:
    def read(data: object) -> Invite | SharedTable:
        return schema.read(content, data, Medium.LINK)

    return _LinkKind(content, read, partial(schema.write, medium=Medium.LINK))


_KINDS = {
    "setup": _LinkKind(Setup, lambda data: PublicSetup(setup_from_data(data)), setup_to_data),
    "challenge": _LinkKind(Challenge, _read_challenge, _write_challenge),
    "result": _LinkKind(Roll, lambda data: PublicRoll(result_from_data(data)), result_to_data),
    "character": _LinkKind(SharedCharacter, _read_character, _write_character),
    "campaign": _LinkKind(SharedCampaign, cards.campaign_from_data, cards.campaign_to_data),
    "party": _LinkKind(SharedParty, cards.party_from_data, cards.party_to_data),
    "scene": _LinkKind(SharedScene, cards.scene_from_data, cards.scene_to_data),
    "table": _declared(SharedTable),
    "invite": _declared(Invite),
    "game": _LinkKind(Game, _read_game, lambda game: {"game": write_game(game)}),
}


def _to_data(content: LinkContent) -> Data:
    return {key: kind.write(content) for key, kind in _KINDS.items() if isinstance(content, kind.content)}


def _from_data(data: object) -> LinkContent:
    fields = Fields(data, [*_KINDS, _DISCORD])
    keys = [key for key in fields.data if key != _DISCORD]
    if len(keys) != 1:
        raise FieldError("", "A link carries exactly one thing.")
    content = fields.read(keys[0], _KINDS[keys[0]].read)
    if _read_discord(fields) and not isinstance(content, Invite | SharedCampaign):
        raise FieldError(_DISCORD, "Only an invite carries a webhook.")
    return content
