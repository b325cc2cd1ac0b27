"""Sharing. One tap has already `handed` the link over, and the dialog with its QR code is behind another."""

from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components import share_payload
from counterpool.app.screens.components.summary_cards import member_of
from counterpool.app.screens.table import rolling
from counterpool.app.state import App
from counterpool.formats.entities import CHALLENGE, CHARACTER
from counterpool.formats.links import chat
from counterpool.formats.links.disclosure import contents
from counterpool.formats.links.link_content import Challenge, LinkContent, SharedCharacter
from counterpool.formats.records import POST, Post
from counterpool.lab.query import Query
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.shared import MAX_STAMP, SharedCampaign, SharedParty, SharedScene
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.validation.errors import CounterpoolError

LARGEST_QR_CODE = 2900
EASY_QR_CODE = 400
CHAT_MESSAGE = 2000
LOOPBACK = ("localhost", "127.", "[::1]")

HANDED = {"copied": "Copied this {}, to paste into a chat.", "shared": "Shared this {}.", "cancelled": "Not sent."}

Embeddable = Setup | Challenge | Roll | SharedCharacter | SharedParty | SharedScene | Query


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

    def view(self, app: App) -> ShareView:
        link, line = app.address(self.fragment), chat.inert(self.line)
        hints = []
        if len(link) + len(line) >= CHAT_MESSAGE:
            hints.append("This is longer than a Discord message. Send it by mail, or as a file.")
        if app.device.base.partition("//")[2].startswith(LOOPBACK):
            hints.append("This address works only on this computer. To share with others, put the site on a host.")
        if isinstance(self.subject, Roll | Challenge):
            hints.append("A link records a roll. It does not prove that the roll was fair.")
        return ShareView(
            noun=self.noun,
            link=link,
            line=line,
            has_code=len(link) <= LARGEST_QR_CODE,
            code_hint=_code_hint(link),
            can_share=app.device.can_share,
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


def offer(app: App, content: LinkContent, handed: str = "", with_note: bool | None = None) -> None:
    noun, _ = chat.describe(content)
    fragment = share_payload.fragment_for(app, content)
    line = chat.fitted(content, app.address(fragment))
    subject = content if isinstance(content, Embeddable) else None
    follow_up(app, ShareDialog(noun, line, fragment, subject, contents(content), with_note), handed)


def follow_up(app: App, dialog: ShareDialog, handed: str) -> None:
    """Where nothing could be handed over, the dialog has the link to copy by hand."""
    if handed not in HANDED:
        app.dialog = dialog
        return
    app.memory(LastShared).dialog = dialog
    app.say(HANDED[handed].format(dialog.noun))
    app.toast = app.toast._replace(button="QR code and link", do="components.share.more")


@action
def more(app: App) -> None:
    app.dialog = app.memory(LastShared).dialog


@action
def setup(app: App, handed: str = "") -> None:
    if app.library.is_hidden(app.table.opposition.foe):
        raise CounterpoolError("This link would show a hidden opponent. Reveal them first.")
    offer(app, replace(app.setup.checked(), challenge=""), handed)


@action
def result(app: App, handed: str = "") -> None:
    _offer_result(app, handed, with_note=False)


@action
def note(app: App, value: bool) -> None:
    _offer_result(app, "", with_note=value)


def _offer_result(app: App, handed: str, *, with_note: bool) -> None:
    """A note is for the log, and goes only when asked."""
    roll = rolling.current(app)
    if roll.missing:
        raise CounterpoolError("A secret roll is not shared by link.")
    offer(app, roll if with_note else replace(roll, notes=()), handed, with_note if roll.note else None)


@action
def character(app: App, character: str, handed: str = "") -> None:
    shared = shared_character(app, character)
    if app.device_records.get(POST, POST.key(character)) is None:  # From now on, a reply tells what has changed.
        app.device_records.put(POST, POST.key(character), Post(through=app.ledger.clock))
    offer(app, shared, handed)


def shared_character(app: App, character_id: str) -> SharedCharacter:
    sheet = app.entities.need(CHARACTER, character_id)
    rules = app.library.rules(app.library.need(sheet.game))
    return SharedCharacter(rules, replace(sheet, origin=sheet.origin or character_id, campaign=""), stamp(app))


@action
def campaign(app: App, handed: str = "") -> None:
    app.campaigns.found(app.keep_game())
    offer(app, shared_campaign(app), handed)


def campaign_ready(app: App) -> share_payload.Ready | None:
    """A campaign has no link until it has an id, which sharing it for the first time gives it."""
    shared = shared_campaign(app)
    return share_payload.ready(app, shared) if shared.id else None


@action
def party(app: App, handed: str = "") -> None:
    offer(app, shared_party(app), handed)


def shared_campaign(app: App) -> SharedCampaign:
    campaign_id = app.campaigns.current(app.game)
    return SharedCampaign(app.game, app.campaign.choices, campaign_id if app.campaigns.is_founded(campaign_id) else "")


def shared_party(app: App) -> SharedParty:
    sheets = list(app.campaigns.party(app.game).items())[:MAX_PARTY]
    return SharedParty(shared_campaign(app), tuple(member_of(app, key, sheet, app.game) for key, sheet in sheets))


def stamp(app: App) -> int:
    return max(1, min(app.ledger.clock, MAX_STAMP))


@action
def challenge(app: App, challenge: str, handed: str = "") -> None:
    offer(app, Challenge(app.entities.need(CHALLENGE, challenge)), handed)


@action
def game(app: App, game: str, handed: str = "") -> None:
    offer(app, app.library.need(game), handed)
