"""Asking a player whether to post their rolls, when their invite has passed on a Discord webhook."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.formats.discord.stored import DiscordSettings
from counterpool.formats.discord.webhook import Destination
from counterpool.formats.links import link_content


@dataclass(frozen=True)
class OfferView(View):
    template = "screens/sharing/discord_offer.html"
    destination: Destination
    replaces: bool


@dataclass(frozen=True)
class OfferDialog:
    campaign: str
    destination: Destination

    def view(self, library: Library) -> OfferView:
        return OfferView(self.destination, library.discord.settings(self.campaign).is_on)


def ask(ui: Ui, library: Library, campaign_id: str, token: str) -> None:
    """Ask about an invite's webhook, unless this device has it already, or has a later one.

    It is kept, switched off, for someone who agrees later. One that is in use stays until the player agrees.
    """
    offered, settings = link_content.discord_in(token), library.discord.settings(campaign_id)
    known = settings.destination
    if offered is None or (known and (known.webhook == offered.webhook or offered.is_older_than(known))):
        return
    was_disconnected = known is None and campaign_id in library.discord.campaign_ids()
    if (settings.refusal or not settings.is_on) and not was_disconnected:
        library.discord.save(campaign_id, DiscordSettings(offered))
    ui.dialog = OfferDialog(campaign_id, offered)


@action
def agree(ui: Ui, library: Library) -> None:
    dialog = ui.need_dialog(OfferDialog)
    library.discord.save(dialog.campaign, DiscordSettings(dialog.destination, is_on=True))
    ui.dialog = None
    ui.say("Your rolls will be posted to Discord.")
