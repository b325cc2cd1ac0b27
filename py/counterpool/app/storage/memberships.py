"""This device's memberships of live tables, and what they allow it to change, connected or not."""

from collections.abc import Iterator

from counterpool.app.storage.entities import Entities
from counterpool.app.storage.store import Store
from counterpool.formats.entities import CAMPAIGN, GAME, LIVE_SETTINGS, OPPONENT, PLAYER
from counterpool.formats.facts import act_in
from counterpool.formats.ids import new_id
from counterpool.formats.records import MEMBERSHIP
from counterpool.play.campaign.members import Members
from counterpool.play.campaign.membership import FOR_GOOD, Assist, LiveSettings, Membership, Player, maker_of, owned
from counterpool.play.campaign.permissions import Permissions, live_settings_id
from counterpool.play.facts.fact import roll_in
from counterpool.validation.fields import Data
from counterpool.words.members import GAME_MASTER, NO_NAME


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
        return self._device_records.owners(MEMBERSHIP)

    def all_including_left(self) -> list[Membership]:
        return list(filter(None, map(self.including_left, self.campaign_ids())))

    def live_settings(self, campaign_id: str) -> LiveSettings:
        return self._entities.get(LIVE_SETTINGS, live_settings_id(campaign_id)) or LiveSettings()

    def members(self, membership: Membership) -> Members:
        ids = self._entities.ids_by(PLAYER, "campaign").get(membership.campaign, [])
        found = ((person, self.player(membership.campaign, person)) for person in map(maker_of, ids))
        players = {person: player for person, player in found if player}
        return Members(membership.invite.master, self.live_settings(membership.campaign), players)

    def players(self, membership: Membership) -> dict[str, str]:
        """The names of those who play at a table, by the person of each one's newest phone."""
        members = self.members(membership)
        names = members.names(GAME_MASTER, NO_NAME)
        return {person: names[person] for person in members.playing}

    def player_id(self, campaign_id: str, person: str) -> str:
        """The id of what a person says of themselves. It had no campaign in it while each table had its own keys."""
        first_form = owned("player", person)
        is_in_use = self._entities.raw(first_form).value("campaign") == campaign_id
        return first_form if is_in_use else owned(f"player-{campaign_id}", person)

    def player(self, campaign_id: str, person: str) -> Player | None:
        player = self._entities.get(PLAYER, self.player_id(campaign_id, person))
        return player if player and player.campaign == campaign_id else None

    def linked_persons(self, campaign_id: str, person: str) -> set[str]:
        """A person, and those who are the same player on other phones."""
        return Members("", self.live_settings(campaign_id), {}).linked_persons(person)

    def has_elsewhere(self, membership: Membership, person: str, character_id: str) -> bool:
        """Whether a character is a person's at another table that this device has been at."""
        others = (other for other in self.all_including_left() if other.campaign != membership.campaign)
        return any(self.permissions(other, person).has(character_id) for other in others)

    def key_to_reuse(self, character_id: str = "") -> Membership | None:
        """A membership whose key a new table should use too, so that a character stays its owner's at both."""
        return max(self.all_including_left(), key=lambda each: self.permissions(each).has(character_id), default=None)

    def assists(self, membership: Membership) -> list[Assist]:
        """The parts that players have offered in each other's rolls."""
        members = self.members(membership)
        players = (members.players[person] for person in members.staying if person in members.players)
        return [player.assist for player in players if player.assist]

    def name_of(self, person: str, membership: Membership) -> str:
        return self.members(membership).names(GAME_MASTER, NO_NAME).get(person, NO_NAME)

    def permissions(self, membership: Membership, person: str = "") -> Permissions:
        """What a person may do, which is this one unless another is named.

        What this one brought is theirs on their own phone, unless it was a gift that has been taken back.
        """
        settings, own = self.live_settings(membership.campaign), self.player(membership.campaign, membership.person)
        brought = [(key, membership.person) for key in own.brought] if own else []
        gifts = {**settings.gifts, **{gift: FOR_GOOD for gift in brought if not settings.gifts.get(gift)}}
        return Permissions(
            membership.campaign, membership.invite.master, person or membership.person, gifts, settings.links
        )

    def may_witness(self, roller: str, witness: str) -> bool:
        """Whether one person's answer can vouch for another's roll: they are a member, and not the same player."""
        for members in map(self.members, self.all_including_left()):
            is_known = witness == members.master or witness in members.settings.listed or witness in members.staying
            if is_known and witness not in members.linked_persons(roller):
                return True
        return False

    def given_characters(self) -> set[str]:
        """The characters that were given at any table here, as against those that their players brought."""
        given = set()
        for members in map(self.members, filter(None, map(self.at, self.campaign_ids()))):
            brought = {key for player in members.players.values() for key in player.brought}
            given |= {key for key, _ in members.settings.gifts} - brought
        return given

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
        campaign_id = self.live_campaign_of(entity_id)
        if (maker := maker_of(entity_id)) and not self.at(campaign_id):
            for membership in filter(None, map(self.as_player, self.campaign_ids())):
                plays_there = self.player(membership.campaign, maker) is not None
                is_there = plays_there or maker == membership.invite.master
                if is_there and not self.permissions(membership).has(entity_id):
                    return membership.campaign
        return campaign_id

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
