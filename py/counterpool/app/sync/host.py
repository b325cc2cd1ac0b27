"""What the game master's phone does to keep the list of members: adding, cutting off, and replacing the invite."""

import hmac
import math
from contextlib import suppress
from datetime import datetime
from itertools import chain

from counterpool.app.runtime.jobs import Task
from counterpool.app.services.incoming import IncomingService
from counterpool.app.services.members import MemberService
from counterpool.app.storage.library import Library
from counterpool.app.sync.admission import CUT, HASHES_IN_A_PART, Admission, CutPart, hash_of_fact
from counterpool.app.sync.archive import PAGES_AT_ONCE, Archive
from counterpool.app.sync.wire import Wire, seal_for, sign_text
from counterpool.formats.entities import CHARACTER
from counterpool.formats.live import invites, lines
from counterpool.play.campaign.membership import (
    FOR_GOOD,
    KEY_LENGTH,
    MAX_MEMBERS,
    SECRET_LENGTH,
    Invite,
    ListedMember,
    Membership,
    person_in,
    time_of_removal,
)
from counterpool.play.campaign.permissions import removals_heading
from counterpool.validation import schema
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.validation.schema import Medium


class Host:
    def __init__(
        self,
        library: Library,
        incoming: IncomingService,
        member_service: MemberService,
        membership: Membership,
        wire: Wire,
        archive: Archive,
        admission: Admission,
    ) -> None:
        self._library = library
        self._incoming = incoming
        self._member_service = member_service
        self._membership = membership
        self._wire = wire
        self._archive = archive
        self._admission = admission
        self._sealed_for: set[str] = set()  # who can open the present invite's notice
        with suppress(CounterpoolError):
            self._sealed_for = set(invites.notice_in(lines.read_line(membership.notice, membership.campaign)).sealed)

    @property
    def owes_an_invite(self) -> bool:
        return self._admission.settings.edition > self._membership.invite.edition or bool(self._membership.next_relays)

    def update_member_list(self) -> None:
        """List those who have joined, and say whether each character that they brought is theirs."""
        admission, archive = self._admission, self._archive
        members = self._library.memberships.members(self._membership)
        settings, listed, gifts = members.settings, dict(members.settings.listed), dict(members.settings.gifts)
        for person in members.staying[:MAX_MEMBERS]:
            if person in archive.public_keys and admission.is_admitted(person):
                listed.setdefault(person, ListedMember(archive.public_keys[person], self._library.clock + len(listed)))
                for key in admission.unanswered_claims(person):
                    gifts[key, person] = FOR_GOOD if admission.may_bring(person, key) else 0
                for key in self._carried_for(person):
                    gifts.setdefault((key, person), FOR_GOOD)
        self._member_service.save_settings(self._membership, settings._replace(listed=listed, gifts=gifts))
        # Another device of the game master's may have made the invite, before it knew of a removal.
        if not self.owes_an_invite and not self._sealed_for.isdisjoint(settings.removed):
            self._member_service.replace_invite(self._membership)

    def _carried_for(self, person: str) -> list[str]:
        """The party's characters that were a person's at an earlier table, and have yet to be theirs here."""
        memberships, membership = self._library.memberships, self._membership
        party = self._library.entities.ids_by(CHARACTER, "campaign").get(membership.campaign, [])
        theirs = (key for key in party if memberships.has_elsewhere(membership, person, key))
        return [key for key in theirs if not memberships.permissions(membership, person).has(key)]

    def prepare(self) -> Task[None]:
        """Carry out any removals, and make a new invite if one is due. This comes before connecting."""
        self.update_member_list()
        removed = self._admission.settings.removed
        for person, removal in {**self._membership.removals_heard, **removed}.items():
            if not self._admission.has_cut(removal):
                yield from self._cut_off(person, removal, math.inf if person in removed else time_of_removal(removal))
        if self.owes_an_invite:
            yield from self._make_an_invite()
        elif not self._membership.invite.signed:
            invite = yield from signed(self._membership.invite, self._membership.key)
            if (membership := self._library.memberships.at(invite.campaign)) and not membership.invite.signed:
                self._library.memberships.save(membership.with_invite(invite))

    def _cut_off(self, person: str, removal: str, until: float) -> Task[None]:
        """Record what this device has from a removed member. Nothing else of theirs counts, whatever its clock.

        A device that hears of the removal later adds only the facts dated up to the Unix time `until`.
        """
        counting: list[str] = []
        pages = self._archive.pages_of(person)
        for start in range(0, len(pages), PAGES_AT_ONCE):
            read = yield from self._archive.read(pages[start : start + PAGES_AT_ONCE])
            for batch in chain.from_iterable(read.values()):
                counting += [hash_of_fact(fact) for fact in batch.facts if _is_dated_by(fact, until)]
                if batch.steps and not batch.facts:
                    counting.append(batch.id)
        counting += [batch_id for batch_id, page in self._archive.lost.items() if person_in(page) == person]
        starts = range(0, len(counting) or 1, HASHES_IN_A_PART)
        for number, start in enumerate(starts):
            listed = tuple(counting[start : start + HASHES_IN_A_PART])
            part = CutPart(removal, self._library.store.ledger.author, number, len(starts), listed)
            data = {"kind": CUT} | schema.write(part, Medium.FACT)
            self._incoming.record_protocol_fact([removals_heading(self._membership.campaign)], data)

    def _has_the_invite(self, person: str) -> bool:
        """Whether a listed member was given the present invite. One who was not may have been removed elsewhere."""
        has_shown_it = invites.pass_for(self._membership.invite, person) in self._archive.passes
        was_given_it = not self._sealed_for or person in self._sealed_for or has_shown_it
        return was_given_it and person in self._admission.settings.listed

    def _make_an_invite(self) -> Task[None]:
        library, campaign_id = self._library, self._membership.campaign
        before = library.memberships.at(campaign_id) or self._membership
        if before.invite.secret != self._membership.invite.secret:
            return  # Another tab was first.
        members, campaign = library.memberships.members(before), library.campaigns.get(campaign_id)
        relays = before.next_relays or before.invite.relays
        settings = members.settings._replace(edition=max(members.settings.edition, before.invite.edition + 1))
        # Two tabs that answer one request come to the same secret.
        grounds = lines.compact([before.invite.secret, settings.edition, settings.renewal, relays])
        secret = hmac.digest(before.key.encode(), grounds.encode(), "sha256").hex()[:SECRET_LENGTH]
        invite = before.invite._replace(secret=secret, relays=relays, edition=settings.edition)
        invite = yield from signed(invite.for_campaign(campaign), before.key)
        after = before.with_invite(invite)
        keys = {person: settings.listed[person].public_key for person in filter(self._has_the_invite, members.staying)}
        keys[before.person] = invite.signed[:KEY_LENGTH]
        content = invites.SealedInvite(invite, after.earlier_secrets, settings.removed)
        sealed = yield from seal_for(keys, invites.write_sealed(content))
        notice = schema.write(invites.InviteNotice(invite.edition, invite.rank, sealed), Medium.FACT)
        line = yield from self._wire.sign(notice, and_send=False)
        left_behind = tuple(relay for relay in before.invite.relays if relay not in relays) or before.earlier_relays
        self._member_service.save_settings(before, self._admission.settings._replace(edition=invite.edition))
        library.memberships.save(after._replace(notice=line, earlier_relays=left_behind, next_relays=()))


def signed(invite: Invite, key: str) -> Task[Invite]:
    return invites.with_signature(invite, (yield from sign_text(key, invites.signed_text(invite))))


def _is_dated_by(fact: Data, unix_time: float) -> bool:
    try:
        return unix_time == math.inf or datetime.fromisoformat(fact["time"]).timestamp() <= unix_time
    except (KeyError, TypeError, ValueError, OverflowError):
        return False
