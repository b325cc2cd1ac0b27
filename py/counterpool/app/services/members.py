"""Changing a live table's list of members, and what each person says of themselves there."""

from datetime import datetime, timedelta

from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import LIVE_SETTINGS, PLAYER
from counterpool.formats.ids import id_of, new_id
from counterpool.play.campaign.membership import (
    FOR_GOOD,
    MAX_BROUGHT,
    DeviceReport,
    Gifts,
    LiveSettings,
    Membership,
    Player,
    new_removal_id,
)
from counterpool.play.campaign.permissions import live_settings_id
from counterpool.play.facts.entity import restated
from counterpool.validation.errors import CounterpoolError
from counterpool.words.members import GAME_MASTER
from counterpool.words.times import hours_between

BETWEEN_REPORTS = 7 * 24  # hours
DEVICE_IN_USE = timedelta(days=90)  # since it was last live
MOST_DEVICES = 8


class MemberService(Part):
    def __init__(self, ui: Ui, library: Library, writer: FactWriter) -> None:
        self._ui = ui
        self._library = library
        self._memberships = library.memberships
        self._writer = writer

    def save_player(self, membership: Membership, player: Player) -> None:
        self._writer.put(PLAYER, self._memberships.player_id(membership.campaign, membership.person), player)

    def save_settings(self, membership: Membership, settings: LiveSettings) -> None:
        if settings != self._settings(membership):
            self._writer.put(LIVE_SETTINGS, live_settings_id(membership.campaign), settings)

    def own_player(self, membership: Membership) -> Player:
        if (player := self._memberships.player(membership.campaign, membership.person)) is None:
            raise CounterpoolError("Your place at this table cannot be read. Leave it, and open the invite again.")
        return player

    def claim(self, membership: Membership, character_id: str) -> None:
        """Tell the table that a character from outside it is this player's."""
        player = self.own_player(membership)
        brought = (*filter(self._library.character, player.brought), character_id)
        if len(brought) > MAX_BROUGHT:
            raise CounterpoolError(f"A player can bring at most {MAX_BROUGHT} characters to one table.")
        self.save_player(membership, player._replace(brought=brought))

    def say_goodbye(self, membership: Membership) -> None:
        if player := self._memberships.player(membership.campaign, membership.person):
            devices = {device: report for device, report in player.devices.items() if device != self._device()}
            self.save_player(membership, player._replace(left_on=self._device(), assist=None, devices=devices))

    def report_device(self, membership: Membership) -> None:
        """Say which invite this device has, once it also has the list that goes with that invite."""
        invite, device = membership.invite, self._device()
        report = DeviceReport(min(invite.edition, self._settings(membership).edition or 1), self._ui.now(), invite.rank)
        player = self._memberships.player(membership.campaign, membership.person)
        if player is None and membership.is_master:
            player = Player(GAME_MASTER, membership.campaign)
        if player is None or player.left_on == device:
            return
        last = player.devices.get(device)
        is_news = last is None or last._replace(time=report.time) != report
        if is_news or player.left_on or (last and hours_between(last.time, report.time) > BETWEEN_REPORTS):
            latest = sorted(player.devices.items(), key=lambda item: item[1].time)[1 - MOST_DEVICES :]
            self.save_player(membership, player._replace(devices=dict(latest) | {device: report}, left_on=""))

    def _device(self) -> str:
        return id_of(self._library.store.database.epoch)[:8]

    def unheard(self, membership: Membership) -> list[str]:
        """Those who have a device that has yet to hear of the latest invite."""
        since = (datetime.fromisoformat(self._ui.now()) - DEVICE_IN_USE).isoformat()
        return self._memberships.members(membership).unheard(membership.invite.rank, since)

    def remove(self, membership: Membership, person: str) -> None:
        settings = self._settings(membership)
        if person not in settings.removed:
            removal_id = new_removal_id(self._ui.unix_time(), new_id(8))
            self.save_settings(membership, settings._replace(removed={**settings.removed, person: removal_id}))
            self.replace_invite(membership)

    def let_back_in(self, membership: Membership, person: str) -> None:
        settings = self._settings(membership)
        removed = {other: removal for other, removal in settings.removed.items() if other != person}
        self.save_settings(membership, settings._replace(removed=removed))

    def replace_invite(self, membership: Membership) -> None:
        """Record that the table needs a new invite. The next connection makes it before it sends anything."""
        settings = self._settings(membership)
        edition = max(settings.edition, membership.invite.edition) + 1
        self.save_settings(membership, settings._replace(edition=edition, renewal=new_id(8)))

    def be_shut_out(self, membership: Membership) -> None:
        stored = self._memberships.including_left(membership.campaign) or membership
        self._memberships.save(stored._replace(is_shut_out=True))
        self._library.remember(self._library.recent._replace(live=""))

    def give(self, membership: Membership, character_id: str, person: str) -> None:
        gifts = self._settings(membership).gifts
        if (character_id, person) in gifts:
            self._restate(character_id)
        self._save_gifts(membership, {**gifts, (character_id, person): FOR_GOOD})

    def take_back(self, membership: Membership, character_id: str, person: str) -> None:
        self._save_gifts(membership, {**self._settings(membership).gifts, (character_id, person): self._library.clock})
        self._restate(character_id)

    def _restate(self, character_id: str) -> None:
        """Record a sheet as it stands, so that no change with an earlier clock can alter it, whenever that comes."""
        self._writer.record(restated(character_id, self._library.entities.raw(character_id)))

    def link(self, membership: Membership, person: str, other: str) -> None:
        self._save_links(membership, self._memberships.members(membership).linked(person, other))

    def tell_apart(self, membership: Membership, person: str, other: str) -> None:
        """Record that two namesakes are different people, so that the game master is not asked again."""
        self._save_links(membership, {(person, other): 0, (other, person): 0, **self._settings(membership).links})

    def unlink(self, membership: Membership, person: str) -> None:
        self._save_links(membership, self._memberships.members(membership).unlinked(person, self._library.clock))

    def _save_gifts(self, membership: Membership, gifts: Gifts) -> None:
        self.save_settings(membership, self._settings(membership)._replace(gifts=gifts))

    def _save_links(self, membership: Membership, links: Gifts) -> None:
        self.save_settings(membership, self._settings(membership)._replace(links=links))

    def _settings(self, membership: Membership) -> LiveSettings:
        return self._memberships.live_settings(membership.campaign)
