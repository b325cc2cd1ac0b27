"""Sharing by link: the actions for all that can be shared, and the dialog with the link's QR code.

The tap has already copied or shared the link when an action runs, and `handed` says how that went.
"""

from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import share_payload
from counterpool.app.screens.components.summary_cards import member_of
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import PlayerLinks
from counterpool.formats.entities import REQUEST
from counterpool.formats.links import chat
from counterpool.formats.links.disclosure import contents
from counterpool.formats.links.link_content import LinkContent, SharedCharacter
from counterpool.formats.records import LinkProgress
from counterpool.lab.query import Query
from counterpool.play.campaign.rulings import SheetNews
from counterpool.play.campaign.shared import (
    MAX_STAMP,
    Challenge,
    NewsForPlayers,
    SharedCampaign,
    SharedParty,
    SharedScene,
    SharedTable,
)
from counterpool.play.campaign.visibility import PublicRoll, PublicSetup, SecretError
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.validation.errors import CounterpoolError

LARGEST_QR_CODE = 2900
EASY_QR_CODE = 400
CHAT_MESSAGE = 2000
LOOPBACK = ("localhost", "127.", "[::1]")

SHARE_OUTCOMES = {
    "copied": "Copied this {}, to paste into a chat.",
    "shared": "Shared this {}.",
    "cancelled": "Not sent.",
}

PASTE_JOB = "paste"

Embeddable = PublicSetup | Challenge | PublicRoll | SharedCharacter | SharedParty | SharedScene | SharedTable | Query


@dataclass(frozen=True)
class ShareView(View):
    template = "screens/sharing/share.html"
    noun: str
    link: str
    line: str
    has_code: bool
    code_hint: str
    can_share: bool
    hints: list[str]
    can_embed: bool
    contents: list[str]
    with_note: bool | None  # None where there is no note to send


@dataclass(frozen=True)
class ShareDialog:
    noun: str
    line: str
    fragment: str
    subject: Embeddable | None
    contents: list[str]
    with_note: bool | None = None
    is_posted: bool = False  # to Discord

    def view(self, ui: Ui) -> ShareView:
        link, line = ui.address(self.fragment), chat.escape_for_chat(self.line)
        hints = ["This goes to Discord by itself, so you need not post it there."] if self.is_posted else []
        if len(link) + len(line) >= CHAT_MESSAGE and not self.is_posted:
            hints.append("This is longer than a Discord message. Send it by mail, or as a file.")
        if ui.device.base.partition("//")[2].startswith(LOOPBACK):
            hints.append("This address works only on this computer. To share with others, put the site on a host.")
        if isinstance(self.subject, Roll | Challenge):
            hints.append("A link records a roll. It does not prove that the roll was fair.")
        return ShareView(
            noun=self.noun,
            link=link,
            line=line,
            has_code=len(link) <= LARGEST_QR_CODE,
            code_hint=_code_hint(link),
            can_share=ui.device.can_share,
            hints=hints,
            can_embed=self.subject is not None,
            contents=self.contents,
            with_note=self.with_note,
        )


def _code_hint(link: str) -> str:
    if len(link) > LARGEST_QR_CODE:
        return "This link is too long for a QR code."
    return "This code is dense: hold it close, or send the link." if len(link) > EASY_QR_CODE else ""


@dataclass
class LastShared:
    dialog: ShareDialog | None = None


def offer(ui: Ui, library: Library, content: LinkContent, handed: str = "", with_note: bool | None = None) -> None:
    noun, _ = chat.describe(content)
    fragment = share_payload.fragment_for(library, content)
    line = chat.chat_line(content, ui.address(fragment))
    subject = embeddable(content)
    held = contents(content)
    if isinstance(content, SharedCampaign) and library.discord.for_invites(content.id):
        held.append("Your Discord webhook, which lets anyone with this link post to your channel")
    follow_up(ui, ShareDialog(noun, line, fragment, subject, held, with_note), handed)


def embeddable(content: LinkContent) -> Embeddable | None:
    if isinstance(content, Setup | Challenge | Roll | SharedCharacter | SharedParty | SharedScene | SharedTable):
        return content
    return None


def follow_up(ui: Ui, dialog: ShareDialog, handed: str) -> None:
    """Confirm that a link was copied or shared. If it could not be, open the dialog, which has it to copy by hand."""
    if handed not in SHARE_OUTCOMES:
        ui.dialog = dialog
        return
    ui.memory(LastShared).dialog, ui.dialog = dialog, None
    ui.say(SHARE_OUTCOMES[handed].format(dialog.noun))
    ui.toast = ui.toast._replace(button="QR code and link", do="components.share.more")


@action
def more(ui: Ui) -> None:
    ui.dialog = ui.memory(LastShared).dialog


@action
def setup(ui: Ui, library: Library, current: CurrentTable, handed: str = "") -> None:
    offer(ui, library, share_payload.setup_to_share(current), handed)


@action
def result(ui: Ui, library: Library, current: CurrentTable, handed: str = "") -> None:
    _offer_result(ui, library, current, handed, with_note=False)


@action
def note(ui: Ui, library: Library, current: CurrentTable, value: bool) -> None:
    _offer_result(ui, library, current, "", with_note=value)


def _offer_result(ui: Ui, library: Library, current: CurrentTable, handed: str, *, with_note: bool) -> None:
    """Share the roll on show. Its note is for the log, and goes only when asked for."""
    roll = current.need_roll()
    if roll.missing:
        raise CounterpoolError("A secret roll is not shared by link.")
    if library.public.is_secret(roll):
        raise SecretError
    public = library.public.roll(roll if with_note else replace(roll, notes=()))
    offer(ui, library, public, handed, with_note if roll.note else None)


@action
def character(ui: Ui, library: Library, player_links: PlayerLinks, character: str, handed: str = "") -> None:
    shared = shared_character(library, character)
    player_links.note_as_sent(character, library.clock)
    offer(ui, library, shared, handed)


def shared_character(library: Library, character_id: str) -> SharedCharacter:
    sheet = library.need_character(character_id)
    rules = library.campaigns.rules(sheet.campaign, library.games.need(sheet.game))
    shared = replace(sheet, origin=sheet.origin or character_id, campaign="", heard=0)
    return SharedCharacter(rules, shared, stamp(library))


@action
def campaign(
    ui: Ui, library: Library, current: CurrentTable, campaign_service: CampaignService, handed: str = ""
) -> None:
    campaign_service.ensure()
    offer(ui, library, shared_campaign(current), handed)


def campaign_ready(ui: Ui, library: Library, current: CurrentTable) -> share_payload.SharePayload | None:
    """The campaign's link. With no campaign there is none, and sharing makes one."""
    shared = shared_campaign(current)
    return share_payload.ready(ui, library, shared) if shared.id else None


@action
def party(ui: Ui, library: Library, current: CurrentTable, handed: str = "") -> None:
    offer(ui, library, shared_party(library, current), handed)


def shared_campaign(current: CurrentTable) -> SharedCampaign:
    return SharedCampaign(current.game, current.campaign.choices, current.campaign_id)


def shared_party(library: Library, current: CurrentTable) -> SharedParty:
    members = tuple(member_of(library, key, sheet, current.game) for key, sheet in current.party.items())
    return SharedParty(shared_campaign(current), members)


def stamp(library: Library) -> int:
    return max(1, min(library.clock, MAX_STAMP))


def shared_challenge(library: Library, current: CurrentTable, request_id: str) -> Challenge:
    request = library.entities.need(REQUEST, request_id)
    campaign_id = library.campaigns.or_none(request.campaign)
    news = news_for_players(library, current) if campaign_id == current.campaign_id else ()
    return Challenge(PublicSetup(request.setup), NewsForPlayers(stamp(library) if news else 0, news, campaign_id))


def news_for_players(library: Library, current: CurrentTable) -> tuple[SheetNews, ...]:
    """The news that a request's link carries for each player who has sent a sheet or a reply."""
    news = (
        SheetNews(
            sheet.origin or key, library.heard_through(key), (library.link_progress(key) or LinkProgress()).rulings
        )
        for key, sheet in current.party.items()
    )
    return tuple(each for each in news if each.heard or each.rulings)


@action
def challenge(ui: Ui, library: Library, current: CurrentTable, challenge: str, handed: str = "") -> None:
    offer(ui, library, shared_challenge(library, current, challenge), handed)


@action
def game(ui: Ui, library: Library, game: str, handed: str = "") -> None:
    offer(ui, library, library.games.need(game), handed)
