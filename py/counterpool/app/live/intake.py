"""Letting letters in. One is taken whole, in its turn, and only if its author may do all that it says."""

from enum import Enum, auto

from counterpool.app.live.archive import Archive, Head
from counterpool.app.runtime.jobs import Task
from counterpool.app.state import App
from counterpool.formats.facts import SENDER, act_in, read_stamp, write_stamp
from counterpool.formats.ids import check_id
from counterpool.formats.live.lines import Letter, read_letters
from counterpool.formats.records import RULES, read_record
from counterpool.formats.rules import rules_id
from counterpool.play.facts import Fact, roll_in
from counterpool.play.permits import Permit
from counterpool.play.seats import Seat, maker_of
from counterpool.rules.errors import CounterpoolError, NewerVersionError
from counterpool.rules.fields import Data, Fields

LONGEST_LEAP = 10**7  # of the logical clock, so that nobody can use it up
MOST_AUTHORS = 20_000


class Taken(Enum):
    NEW = auto()
    KNOWN = auto()
    EARLY = auto()  # letters before it are missing
    REFUSED = auto()  # for now: what would allow it may still come
    CONTRADICTS = auto()


class Intake:
    def __init__(self, app: App, seat: Seat, archive: Archive) -> None:
        self._app = app
        self._seat = seat
        self._archive = archive

    def take(self, letters: list[Letter]) -> Task[Taken]:
        """Some of one author's letters, which follow one another."""
        author, head = letters[0].author, self._archive.head(letters[0].author)
        if letters[0].number > head.number + 1:
            return Taken.EARLY
        if odd := next((letter for letter in letters if _disputes(letter, head)), None):
            yield from self._show_up(odd, head)
            return Taken.CONTRADICTS
        new = [letter for letter in letters if letter.number > head.number]
        if not new:
            return Taken.KNOWN
        if author not in self._archive.heads and len(self._archive.heads) >= MOST_AUTHORS:
            return Taken.REFUSED
        allowed, facts = [], []
        permit = self._app.seats.permit(self._seat, letters[0].line.person)
        for letter in new:
            try:
                facts += [self._as_stored(fact, permit) for fact in letter.facts]
                self._keep_rules(letter)
            except CounterpoolError:
                break
            allowed.append(letter)
            yield None
        if not allowed:
            return Taken.REFUSED
        # The letters and their facts are stored in one write, so neither is ever here without the other.
        self._archive.keep(allowed)
        for data, stamp in facts[: sum(len(letter.facts) for letter in allowed)]:
            self._app.ledger.receive(data, stamp)
        return Taken.NEW

    def _as_stored(self, data: Data, permit: Permit) -> tuple[Data, Fact]:
        """Another player's fact has an id of theirs here, so that it can neither displace nor retract anyone else's."""
        stamp = read_stamp(Fields(data, None))
        act = act_in(data)
        if stamp.clock > self._app.ledger.clock + LONGEST_LEAP or ":" in stamp.id or not permit.allows(act):
            raise CounterpoolError("Its author may not do this.")
        if permit.person == self._seat.person:
            return data | write_stamp(stamp), stamp
        if self._is_private(act.subjects[0]):
            raise CounterpoolError("This is about something that was never at the table.")
        if permit.person != permit.master:
            stamp = stamp._replace(id=check_id(f"{permit.person}:{stamp.id}"))
            if act.kind == "retracted":
                data = data | {"fact": f"{permit.person}:{data.get('fact')}"}
        return data | write_stamp(stamp) | {SENDER: permit.person}, stamp

    def _is_private(self, subject: str) -> bool:
        """Someone who knows an id from another table must not reach it through this one."""
        if roll_in(subject) or subject in self._archive.things or not self._app.things.raw(subject).kind:
            return False
        is_ours = self._app.seats.campaign_of(subject) == self._seat.campaign
        return not is_ours and maker_of(subject) != self._seat.person

    def _keep_rules(self, letter: Letter) -> None:
        """Rules that only a newer version can read are kept for it."""
        shelf = self._app.shelf
        for record_id, record in letter.line.fields.table("rules", "").data.items():
            if record_id in shelf.records or record_id in shelf.unreadable:
                continue
            fields = Fields(record, None)
            is_named_so = (fields.data.get("id"), fields.data.get("kind")) == (record_id, RULES.name)
            try:
                is_genuine = is_named_so and rules_id(read_record(record)) == record_id
            except NewerVersionError:
                is_genuine = record_id.startswith(RULES.key(""))
            if not is_genuine:
                raise CounterpoolError("These are not the rules that their id names.")
            shelf.write(record_id, fields.data)

    def _show_up(self, odd: Letter, head: Head) -> Task[None]:
        if odd.line.person not in self._archive.contradictions:
            ours = yield from self._archive.lines_from(odd.author, head.number)
            for letter in read_letters(ours[:1], self._seat.campaign):
                self._archive.keep_contradiction(letter, odd)


def _disputes(letter: Letter, head: Head) -> bool:
    if letter.number == head.number:
        return letter.hash != head.hash
    return letter.number == head.number + 1 > 1 and letter.previous != head.hash
