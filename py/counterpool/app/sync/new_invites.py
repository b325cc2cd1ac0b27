"""Passing a new invite to the members who are still on an earlier one, and taking it up from them."""

from collections import deque
from contextlib import suppress

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.app.sync.wire import Wire, unseal
from counterpool.formats.live import invites, lines
from counterpool.play.campaign.membership import Membership
from counterpool.validation.errors import CounterpoolError

NOTICE = "notice"  # what the line says that a notice comes with
BETWEEN_NOTICES = 2.0  # seconds
MOST_UNREAD = 20


class NewInvites:
    """Passes on the game master's notice of a new invite, and takes one up. Only those whom it names can open it."""

    def __init__(self, ui: Ui, library: Library, membership: Membership, wire: Wire) -> None:
        self.is_left_out = False  # of the latest invite
        self._ui = ui
        self._library = library
        self._membership = membership
        self._wire = wire
        self._unread: deque[tuple[str, str]] = deque(maxlen=MOST_UNREAD)
        self._told_at: dict[str, float] = {}  # by secret
        self._told = 0

    @property
    def has_unread(self) -> bool:
        return bool(self._unread)

    def is_a_notice(self, message: str) -> bool:
        return f'"says":"{NOTICE}"' in message.partition("\n")[0][:400]

    def deliver(self, message: str, earlier_secret: str = "") -> None:
        self._unread.append((message, earlier_secret))

    def announce(self) -> None:
        for secret in self._membership.earlier_secrets:
            self._tell(secret)

    def read(self) -> Task[None]:
        while self._unread:
            message, secret = self._unread.popleft()
            with suppress(CounterpoolError):
                is_as_new = self.is_a_notice(message) and (yield from self._take_up(lines.sections_in(message)[-1][-1]))
                if secret and not is_as_new:
                    self._tell(secret)

    def _tell(self, secret: str) -> None:
        now = self._ui.seconds()
        if self._membership.notice and now >= self._told_at.get(secret, -BETWEEN_NOTICES) + BETWEEN_NOTICES:
            self._told_at[secret], self._told = now, self._told + 1
            self._wire.send({"says": NOTICE, "count": self._told}, [self._membership.notice], secret)

    def _take_up(self, text: str) -> Task[bool]:
        """Move to a notice's invite if it is newer than ours. Return whether it is at least as new."""
        campaign_id, memberships = self._membership.campaign, self._library.memberships
        line = lines.read_line(text, campaign_id)
        notice, ours = invites.notice_in(line), (memberships.at(campaign_id) or self._membership).invite
        standing, our_standing = (notice.edition, notice.rank), (ours.edition, ours.rank)
        if line.person != ours.master or standing <= our_standing:
            return line.person == ours.master and standing == our_standing
        if self._membership.person not in notice.sealed:
            self.is_left_out = True
            return True
        opened = yield from unseal(self._membership.key, notice.sealed[self._membership.person])
        invite, earlier, removed = invites.read_sealed(opened)
        membership = memberships.at(campaign_id)
        if membership and membership.invite == ours and (invite.campaign, invite.master) == (campaign_id, ours.master):
            moved = membership.with_invite(invite, text, earlier)
            if membership.is_master:
                # If the other device did not know of our invite, what ours was made to revoke may still stand.
                is_overruled = bool(membership.notice) and ours.secret not in earlier
                moved = moved._replace(removals_heard=removed, next_relays=invite.relays if is_overruled else ())
            memberships.save(moved)
        return True
