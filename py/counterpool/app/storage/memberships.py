"""This device's memberships of live tables, and what they allow it to change, connected or not."""

from collections.abc import Iterator

from counterpool.app.storage.entities import Entities
from counterpool.app.storage.store import Store
from counterpool.formats.entities import CAMPAIGN, GAME, LIVE_SETTINGS, OPPONENT, PLAYER
from counterpool.formats.facts import act_in
from counterpool.formats.ids import new_id
from counterpool.formats.records import MEMBERSHIP
from counterpool.play.campaign.membership import LiveSettings, Membership, Player, maker_of, owned, player_id
from counterpool.play.campaign.permissions import Permissions, live_settings_id
from counterpool.play.facts.fact import roll_in
from counterpool.validation.fields import Data


class Memberships:
    def __init__(self, store: Store, entities: Entities) -> None:
        self._device_records = store.records
        self._ledger = store.ledger
        self._entities = entities

    def including_left(self, campaign_id: str) -> Membership | None:
        """The stored membership, even if it was left, so that someone who comes back is the same person."""
        return self._device_records.get(MEMBERSHIP, MEMBERSHIP.key(campaign_id))

    def at(self, campaign_id: str) -> Membership | None:
        membership = self.including_left(campaign_id)
        return None if membership is None or membership.has_left else membership

    def as_player(self, campaign_id: str) -> Membership | None:
        membership = self.at(campaign_id)
        return None if membership is None or membership.is_master else membership

    def save(self, membership: Membership) -> None:
        self._device_records.put(MEMBERSHIP, MEMBERSHIP.key(membership.campaign), membership)

    def campaign_ids(self) -> list[str]:
        start = MEMBERSHIP.key("")
        return [key.removeprefix(start) for key in self._device_records.records if key.startswith(start)]

    def live_settings(self, campaign_id: str) -> LiveSettings:
        return self._entities.get(LIVE_SETTINGS, live_settings_id(campaign_id)) or LiveSettings()

    def players(self, campaign_id: str) -> dict[str, Player]:
        """A campaign's players, by person id."""
        ids = self._entities.ids_by(PLAYER, "campaign").get(campaign_id, [])
        found = ((maker_of(key), self._entities.get(PLAYER, player_id(maker_of(key)))) for key in ids)
        return {person: player for person, player in found if player}

    def assist_ids(self, campaign_id: str) -> list[str]:
        """The ids of the parts that players have offered in each other's rolls."""
        return [player.assist.participant.id for player in self.players(campaign_id).values() if player.assist]

    def name_of(self, person: str, membership: Membership) -> str:
        if person == membership.invite.master:
            return "Game master"
        player = self._entities.get(PLAYER, player_id(person))
        return player.name if player else "Someone"

    def permissions(self, membership: Membership, person: str = "") -> Permissions:
        return Permissions(
            membership.campaign,
            membership.invite.master,
            person or membership.person,
            self.live_settings(membership.campaign).gifts,
        )

    def new_id(self, campaign_id: str, start: str = "") -> str:
        """Make an id for a character or a roll. At a live table, it also names the person who owns it."""
        membership = self.at(campaign_id)
        return owned(start or new_id(8), membership.person) if membership else start or new_id()

    def may_change(self, entity_id: str) -> bool:
        membership = self.as_player(self._table_of(entity_id))
        return membership is None or self.permissions(membership).has(entity_id)

    def is_game_master_of(self, entity_id: str) -> bool:
        """Whether this person has the game master's say over an entity, as anyone has outside a live table."""
        return self.as_player(self.live_campaign_of(entity_id)) is None

    def has_rolled(self, roll_id: str, campaign_id: str) -> bool:
        """Whether a roll was made by this person, as any is outside a live table."""
        membership = self.at(campaign_id)
        return membership is None or (maker_of(roll_id) or membership.invite.master) == membership.person

    def live_campaign_of(self, entity_id: str) -> str:
        """The campaign whose live table would share an entity. None shares a saved opponent."""
        entity = self._entities.raw(entity_id)
        if entity.kind in (CAMPAIGN.name, LIVE_SETTINGS.name):
            return entity_id.removeprefix(live_settings_id(""))
        if entity.kind == OPPONENT.name:
            entity = self._entities.raw(str(entity.value("scene")))
        return str(entity.value("campaign") or "")

    def _table_of(self, entity_id: str) -> str:
        """The id of the campaign whose permissions apply to an entity.

        A character who is out of the party may come back, so the live table of the person who made them still applies.
        """
        if maker := maker_of(entity_id):
            for membership in filter(None, map(self.as_player, self.campaign_ids())):
                plays_there = self._entities.raw(player_id(maker)).value("campaign") == membership.campaign
                is_there = plays_there or maker == membership.invite.master
                if is_there and not self.permissions(membership).has(entity_id):
                    return membership.campaign
        return self.live_campaign_of(entity_id)

    def allows(self, data: Data) -> bool:
        """Whether the other phones at a live table would take a fact that this one is about to make."""
        memberships = list(filter(None, map(self.as_player, self.campaign_ids())))
        if not memberships or data["kind"] == "noted":
            return True
        touched = set(self._campaigns_in(data))

        def is_concerned(membership: Membership) -> bool:
            game_id = str(self._entities.raw(membership.campaign).value("game"))
            return membership.campaign in touched or data["about"][0] == GAME.key(game_id)

        return all(self.permissions(each).allows(act_in(data)) for each in memberships if is_concerned(each))

    def _campaigns_in(self, data: Data) -> Iterator[str]:
        subject = data["about"][0]
        if data["kind"] == "rolled":
            yield data["roll"].get("campaign", "")
        elif roll_id := roll_in(subject):
            entry = self._ledger.entry(roll_id)
            yield entry.roll.context.campaign if entry else ""
        else:
            yield self._table_of(subject)
            edits = {path: value for path, value, *_ in data.get("edits", ())}
            if data.get("thing") == OPPONENT.name:
                yield self.live_campaign_of(edits.get("scene") or "")
            else:
                yield edits.get("campaign") or ""
