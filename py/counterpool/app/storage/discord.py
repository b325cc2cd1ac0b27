"""This device's Discord settings for each campaign, and its queue of posts."""

from counterpool.app.storage.device_records import DeviceRecords
from counterpool.formats.discord.stored import DiscordSettings, QueuedPost
from counterpool.formats.discord.webhook import Destination
from counterpool.formats.records import DISCORD, QUEUED_POST


class DiscordRecords:
    """Each queued post is a record of its own, so two tabs that both add one lose neither."""

    def __init__(self, records: DeviceRecords) -> None:
        self._records = records

    def campaign_ids(self) -> list[str]:
        return self._records.owners(DISCORD)

    def settings(self, campaign_id: str) -> DiscordSettings:
        return self._records.get(DISCORD, DISCORD.key(campaign_id)) or DiscordSettings()

    def save(self, campaign_id: str, settings: DiscordSettings) -> None:
        self._records.put(DISCORD, DISCORD.key(campaign_id), settings)

    def for_invites(self, campaign_id: str) -> Destination | None:
        """What a campaign's invites pass on, if anything. Discord must first have said where the webhook leads."""
        settings = self.settings(campaign_id)
        is_usable = settings.destination and settings.destination.name and not (settings.refusal or settings.is_exposed)
        return settings.destination if settings.is_in_invites and is_usable else None

    def note_exposed(self, campaign_id: str) -> None:
        """Note that someone who should no longer post may have the webhook."""
        if (settings := self.settings(campaign_id)).destination:
            self.save(campaign_id, settings._replace(is_exposed=True))

    def disconnect(self, campaign_id: str) -> None:
        """Forget a campaign's webhook, and whatever waits for it."""
        for key, queued in self.queue().items():
            if queued.campaign == campaign_id:
                self.remove(key)
        if self.settings(campaign_id).destination:
            self.save(campaign_id, DiscordSettings())

    def queue(self) -> dict[str, QueuedPost]:
        """All that waits, oldest first."""
        keys = sorted(self._records.owners(QUEUED_POST))
        return {key: each for key in keys if (each := self._records.get(QUEUED_POST, QUEUED_POST.key(key)))}

    def put(self, key: str, queued: QueuedPost) -> None:
        self._records.put(QUEUED_POST, QUEUED_POST.key(key), queued)

    def remove(self, key: str) -> None:
        self._records.write(QUEUED_POST.key(key), None)
