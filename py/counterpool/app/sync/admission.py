"""Whose facts count at a live table. The answer follows from the game master's list, so every phone gives the same."""

import time
from collections import defaultdict
from contextlib import suppress
from typing import Annotated, NamedTuple

from counterpool.app.storage.library import Library
from counterpool.app.sync.archive import Archive
from counterpool.formats.entities import CHARACTER
from counterpool.formats.facts import act_in
from counterpool.formats.live.invites import pass_for
from counterpool.formats.live.lines import HASH_LENGTH, SignedBatch, compact, hash_of
from counterpool.formats.witnessing import Pledge
from counterpool.play.campaign.membership import FOR_GOOD, LiveSettings, Membership, maker_of
from counterpool.play.campaign.permissions import Permissions
from counterpool.play.facts.fact import clock_above_all, roll_in
from counterpool.validation import schema
from counterpool.validation.aliases import Clock, Id
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.validation.identifiers import hex_of
from counterpool.validation.schema import Medium, Stored

# How far a player's logical clock may run ahead, so that nobody can use it up.
AHEAD_OF_THE_TIME = 10**7
AHEAD_OF_OURS = 1000
CUT = "cut"  # the kind of fact that holds a `CutPart`
HASHES_IN_A_PART = 1500
_IDS_TO_COME = ("call-", "player-")  # start the ids that can be known before their entities exist


class CutPart(NamedTuple):
    """Part of the list of what still counts of a removed member's: the hashes of facts, or of whole batches."""

    removal: Id
    author: Annotated[Id, Stored(key="by")]
    part: Clock
    parts: Clock
    counting: Annotated[tuple[Annotated[str, hex_of(HASH_LENGTH)], ...], Stored(limit=HASHES_IN_A_PART)] = ()


class Admission:
    def __init__(self, library: Library, membership: Membership, archive: Archive) -> None:
        self._library = library
        self._membership = membership
        self._archive = archive
        self._parts: dict[tuple[str, str], dict[int, CutPart]] = defaultdict(dict)  # by removal and author
        self._cuts: dict[str, set[str]] = {}  # by removal, once all parts of a list are here

    @property
    def settings(self) -> LiveSettings:
        return self._library.memberships.live_settings(self._membership.campaign)

    def consider_cut(self, data: Data) -> None:
        with suppress(CounterpoolError):
            part = schema.read(CutPart, data, Medium.FACT)
            parts = self._parts[part.removal, part.author]
            parts[part.part] = part
            if len(parts) >= part.parts:
                self._cuts.setdefault(part.removal, set()).update(*(each.counting for each in parts.values()))

    def has_cut(self, removal: str) -> bool:
        return removal in self._cuts

    def is_admitted(self, person: str) -> bool:
        """Whether a person is on the list, or may be put on it because they hold the present invite."""
        invite, settings = self._membership.invite, self.settings
        if person in (invite.master, self._membership.person) or person in settings.listed or not settings.edition:
            return True
        return pass_for(invite, person) in self._archive.passes

    def restrictions_on(self, person: str) -> str:
        """A text that changes whenever some facts of a person's may have ceased to count. It is empty if none can."""
        settings = self.settings
        removal = settings.removed.get(person, "")
        cut = f"{removal} {len(self._cuts[removal])}" if removal in self._cuts else ""
        phones = {person, *(other for other, to in settings.links if to == person)}
        grants = [*settings.gifts.items(), *settings.links.items()]
        ended = sorted((*grant, until) for grant, until in grants if grant[1] in phones and until < FOR_GOOD)
        limits = [cut, ended, not self.is_admitted(person)]
        return compact(limits) if any(limits) else ""

    def acceptance_version(self) -> object:
        """A value that changes whenever a fact that was refused may have come to count."""
        members = self._library.memberships.members(self._membership)
        brought = {person: player.brought for person, player in members.players.items()}
        return members.settings, brought, len(self._archive.passes), len(self._library.records.records)

    def permissions(self, person: str) -> Permissions:
        """What a person may do. What they say that they brought is theirs until the game master's phone answers."""
        permissions = self._library.memberships.permissions(self._membership, person)
        claims = {(key, person): FOR_GOOD for key in self.unanswered_claims(person) if self.may_bring(person, key)}
        return permissions._replace(gifts={**permissions.gifts, **claims})

    def unanswered_claims(self, person: str) -> list[str]:
        player = self._library.memberships.player(self._membership.campaign, person)
        return [key for key in player.brought if (key, person) not in self.settings.gifts] if player else []

    def may_bring(self, person: str, character_id: str) -> bool:
        """Whether nothing that this phone knows speaks against a character being a person's."""
        if self._library.memberships.has_elsewhere(self._membership, person, character_id):
            return True
        if character_id in self._archive.entities:
            return self._archive.entities[character_id] == person
        is_new = not self._library.entities.raw(character_id).kind
        is_the_tables = character_id.startswith(_IDS_TO_COME)
        return is_new and not is_the_tables and maker_of(character_id) not in self._archive.public_keys

    def allows(self, sent: Data, sender: Permissions, batch_id: str = "") -> bool:
        """Whether a fact counts. Its stamp must have been read."""
        act = act_in(sent)
        if act.clock > self._highest_clock(sender) or not sender.allows(act):
            return False
        if sender.person == self._membership.person:
            return True
        if act.kind == "rolled" and not self._library.records.holds(str(sent.get("rules"))):
            return False
        return self._is_a_members(sender.person, batch_id, sent) and not self._is_private(act.subjects[0])

    def is_from_after_a_take_back(self, sent: Data, sender: Permissions) -> bool:
        """Whether a refused fact would have counted before its character was taken back."""
        return sent["clock"] <= self._highest_clock(sender) and self.allows(sent | {"clock": 0}, sender)

    def allows_steps(self, batch: SignedBatch, sender: Permissions) -> bool:
        """Whether a batch's pledges and answers count."""
        is_master = sender.person == sender.master
        pledged = (step.roll for step in batch.steps if isinstance(step, Pledge))
        if any(step.clock > self._highest_clock(sender) for step in batch.steps):
            return False
        if not all(is_master or sender.has_rolled(roll) for roll in pledged):
            return False
        return not batch.steps or self._is_a_members(sender.person, batch.id)

    def _highest_clock(self, sender: Permissions) -> int:
        if sender.person in (sender.master, self._membership.person):
            return MAX_CLOCK // 2
        return max(self._library.clock + AHEAD_OF_OURS, clock_above_all(time.time()) + AHEAD_OF_THE_TIME)

    def _is_a_members(self, person: str, batch_id: str, sent: Data | None = None) -> bool:
        """Whether a batch, or a fact in it, was signed by a member and is not from after their removal."""
        cut = self._cuts.get(self.settings.removed.get(person, ""))
        if cut is None or person == self._membership.person:
            return self.is_admitted(person)
        return batch_id in cut or (sent is not None and hash_of_fact(sent) in cut)

    def _is_private(self, subject: str) -> bool:
        """Whether a subject is an entity outside this table. Someone who knows its id must not reach it from here.

        A character from another live table is not, since a group takes its characters on to its next campaign.
        """
        kind, memberships = self._library.entities.raw(subject).kind, self._library.memberships
        if roll_in(subject) or subject in self._archive.entities or not kind:
            return False
        campaign_id = memberships.live_campaign_of(subject)
        has_been_live = kind == CHARACTER.name and (maker_of(subject) or self._was_given(subject, campaign_id))
        return campaign_id != self._membership.campaign and not has_been_live

    def _was_given(self, character_id: str, campaign_id: str) -> bool:
        """Whether a character came here from the live table that they are in, or is a player's there."""
        memberships = self._library.memberships
        given = (given for given, _ in memberships.live_settings(campaign_id).gifts)
        return memberships.as_player(campaign_id) is not None or character_id in given


def hash_of_fact(sent: Data) -> str:
    return hash_of(compact(sent))
