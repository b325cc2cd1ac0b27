"""Joining and leaving a live table, and connecting to it."""

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.members import MemberService
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import CAMPAIGN
from counterpool.formats.facts import SENDER, data_in, facts_in, write_fact
from counterpool.formats.ids import new_id
from counterpool.play.campaign.membership import Invite, Membership, Player
from counterpool.play.facts.fact import Changed, Edit, Fact, Removed, Retracted, subjects
from counterpool.play.table import editing
from counterpool.play.table.parts import BARE_NUMBERS
from counterpool.validation.errors import CounterpoolError
from counterpool.words.members import SHUT_OUT


class MembershipService(Part):
    def __init__(self, library: Library, current: CurrentTable, writer: FactWriter, members: MemberService) -> None:
        self._library = library
        self._memberships = library.memberships
        self._current = current
        self._writer = writer
        self._members = members

    def connect(self, membership: Membership) -> None:
        if membership.is_shut_out:
            raise CounterpoolError(SHUT_OUT)
        self._library.remember(self._library.recent._replace(live=membership.campaign))

    def disconnect(self) -> None:
        self._library.remember(self._library.recent._replace(live=""))

    def join(self, invite: Invite, key: str, person: str, name: str) -> Task[Membership]:
        """Join a live table under a name, and connect to it."""
        memberships = self._memberships
        yield from self._drop_own_version(invite.campaign, memberships.including_left(invite.campaign))
        # Another tab may have joined meanwhile.
        before = memberships.including_left(invite.campaign) or Membership(invite, key, person)
        membership = before.with_invite(invite)._replace(is_shut_out=False, has_left=False)
        memberships.save(membership)
        self._add_placeholder_campaign(invite)
        player = memberships.player(invite.campaign, membership.person) or Player(name, invite.campaign)
        self._members.save_player(membership, player._replace(name=name, left_on=""))
        self.connect(membership)
        return membership

    def leave(self, membership: Membership) -> None:
        """Leave a table for good. The membership is kept, so that someone who comes back is the same person."""
        library, permissions = self._library, self._memberships.permissions(membership)
        in_it = [key for key, _ in library.entities.all_raw() if self._is_in(key, membership.campaign)]
        self._memberships.save(membership._replace(has_left=True, seen_events=()))
        library.discord.disconnect(membership.campaign)
        if library.recent.live == membership.campaign:
            self.disconnect()
        for entity_id in in_it:
            if not permissions.has(entity_id):
                self._writer.remove(entity_id)

    def go_to_table(self, membership: Membership) -> None:
        """Change to the campaign's table, with a character of this person's if they have one."""
        library, current = self._library, self._current
        current.play_campaign(membership.campaign)
        own = current.playable_ids
        if not (membership.is_master or current.table.roller_id in own):
            table = editing.with_roller_id(current.table, BARE_NUMBERS, library)
            current.set(editing.with_character_rolling(table, own[0], library) if own else table)

    def _is_in(self, entity_id: str, campaign_id: str) -> bool:
        return self._memberships.live_campaign_of(entity_id) == campaign_id

    def _drop_own_version(self, campaign_id: str, before: Membership | None) -> Task[None]:
        """Take back what this device made of the campaign from links, or deleted on leaving. The table has its own."""
        library = self._library
        is_a_copy = library.campaigns.get(campaign_id).came_by_link
        in_it = [key for key in library.world.entities if self._is_in(key, campaign_id)]
        not_ours = [key for key in in_it if not (before and self._memberships.permissions(before).has(key))]
        histories = yield from library.store.database.rows_about(not_ours)
        with self._writer.unguarded():
            for entity_id, rows in histories.items():
                if library.character(entity_id):
                    if is_a_copy:  # A player's own characters are no part of the live party until they bring them.
                        self._writer.change(entity_id, {"campaign": None})
                    continue
                own = [row for row in rows if isinstance(data := data_in(row), dict) and SENDER not in data]
                for fact in facts_in(own, library.records.find_rules):
                    if isinstance(fact.payload, Removed) or (is_a_copy and not isinstance(fact.payload, Retracted)):
                        self._writer.record(Retracted(fact.id, subjects(fact.payload)))
        while library.store.ledger.stale:
            yield None

    def _add_placeholder_campaign(self, invite: Invite) -> None:
        """Make enough of the campaign to roll in before anyone has answered. Every real fact comes later, and wins."""
        if not self._library.entities.raw(invite.campaign).exists:
            payload = Changed(invite.campaign, CAMPAIGN.name, (Edit("game", invite.game),))
            fact = Fact(new_id(), self._library.store.ledger.author, 0, 0, "", payload)
            self._writer.accept(write_fact(fact), fact)
