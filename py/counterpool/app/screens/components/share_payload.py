"""The link and text that a Share button sends.

They are on the page before the tap, as browsers copy only during one.
"""

from dataclasses import replace
from typing import NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import result_link
from counterpool.formats.links import chat, link_content
from counterpool.formats.links.link_content import LinkContent
from counterpool.play.campaign.shared import SharedCampaign
from counterpool.play.campaign.visibility import PublicSetup, SecretError
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import SheetUse
from counterpool.validation.errors import CounterpoolError


class SharePayload(NamedTuple):
    link: str
    line: str


def ready(ui: Ui, library: Library, content: LinkContent) -> SharePayload | None:
    """The payload for some content, or None if it cannot go into a link. Its button then says why."""
    try:
        link = ui.address(fragment_for(library, content))
    except CounterpoolError:
        return None
    return SharePayload(link, chat.escape_for_chat(chat.chat_line(content, link))) if ui.device.base else None


def fragment_for(library: Library, content: LinkContent) -> str:
    if isinstance(content, SharedCampaign):
        return link_content.fragment(content, library.discord.for_invites(content.id))
    return link_content.chat_fragment(result_link(library, content) if isinstance(content, Roll) else content)


def setup_to_share(current: CurrentTable) -> PublicSetup:
    if current.faces_hidden_opponent:
        raise SecretError
    return PublicSetup(replace(current.public_setup.checked(), challenge="", use=SheetUse()))
