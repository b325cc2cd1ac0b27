"""Invite players: to a live table, or to play by link."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import share
from counterpool.app.screens.components.share_payload import SharePayload
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.storage.library import Library
from counterpool.app.sync.session import session_of
from counterpool.formats.discord.stored import DiscordSettings


@dataclass(frozen=True)
class InviteView(View):
    template = "screens/campaign/invite.html"
    live_link: str  # once the table is live
    shareable: SharePayload | None
    discord: DiscordSettings


class InviteDialog:
    def view(self, ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection) -> InviteView:
        link = ""
        if (membership := current.membership) and session_of(current, connection):
            from counterpool.app.screens.components.live_panel import invite_link

            link = invite_link(ui, library, membership)
        return InviteView(
            link, share.campaign_ready(ui, library, current), library.discord.settings(current.campaign_id)
        )


@action
def begin(ui: Ui) -> None:
    ui.dialog = InviteDialog()
