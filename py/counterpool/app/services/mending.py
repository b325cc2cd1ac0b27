"""Choosing between this device's copy of a fact or a record and a backup's, when the two differ.

The backup's is taken only where ours can be shown to be damaged. Where nothing shows which is, the user chooses.
"""

from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from counterpool.app.runtime.jobs import BridgeRequest, Task
from counterpool.app.storage.backups import STAYS_ON_ITS_DEVICE
from counterpool.app.storage.device_records import DeviceRecords
from counterpool.formats import checksums
from counterpool.formats.discord.stored import DiscordSettings
from counterpool.formats.facts import BATCH, SENDER, FactRow, FindRules, data_in, facts_in, row_of
from counterpool.formats.legacy import format_1
from counterpool.formats.records import DISCORD, MEMBERSHIP, RECENT, RULES, set_aside
from counterpool.formats.rules import is_rules_id
from counterpool.play.campaign.membership import PERSON_LENGTH, Membership
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data

_STAMP = ("author", "number", "clock", "time")


class Choice(Enum):
    KEEP = auto()  # ours
    TAKE = auto()  # the backup's, as ours is missing or out of date
    MEND = auto()  # the backup's, in place of our damaged copy
    ASK = auto()


class RecordChoice(NamedTuple):
    """What to do about one of a backup's records, and the records to write for it."""

    choice: Choice
    records: tuple[Data, ...] = ()


def choose_fact(ours: FactRow, theirs: FactRow, find_rules: FindRules) -> Choice:
    """Choose between two rows with one id. `theirs` has been checked."""
    if _is_same_row(ours, theirs):
        return Choice.MEND if checksums.is_altered_row(ours) else Choice.KEEP
    if not facts_in([ours], find_rules) or checksums.was_stored_as(ours, theirs["text"]):
        return Choice.MEND
    our_data, their_data = checks.table(data_in(ours)), checks.table(data_in(theirs))
    if checksums.is_altered_row(ours):
        return Choice.ASK
    if not _is_same_row(ours, row_of(our_data) | {"text": ours["text"]}):
        return Choice.MEND
    return Choice.KEEP if _may_both_be_good(our_data, their_data) else Choice.ASK


def _is_same_row(one: FactRow, other: FactRow) -> bool:
    return all(one.get(key) == other.get(key) for key in ("id", "about", "place", "text"))


def _may_both_be_good(ours: Data, theirs: Data) -> bool:
    """Whether two facts with one id differ only as two devices' copies can."""
    if ours["author"] != theirs["author"]:  # Each recorded it, under an id that follows from its cause.
        return True
    ignored = (SENDER, *_STAMP) if theirs["author"] == format_1.AUTHOR else (SENDER,)
    differing = {key for key in ours.keys() | theirs.keys() if ours.get(key) != theirs.get(key)}
    return differing.issubset(ignored) or ours.get("kind") == theirs.get("kind") == BATCH


def choose_record(here: DeviceRecords, theirs: Data) -> Task[RecordChoice]:
    """Choose whether to take a backup's record. A device keeps its own preferences, draft and tables, if it has any."""
    record_id, kind = theirs["id"], theirs["kind"]
    here.check(record_id)
    if kind in (*STAYS_ON_ITS_DEVICE, RECENT.name):
        return RecordChoice(Choice.KEEP)
    if record_id in here.unreadable:
        return (yield from _choose_for_unreadable(*here.unreadable[record_id], theirs))
    if record_id not in here.records:
        return RecordChoice(Choice.TAKE, (theirs,))
    if kind == MEMBERSHIP.name and here.get(MEMBERSHIP, record_id):
        return (yield from _choose_membership(here.records[record_id], theirs))
    if kind == DISCORD.name and _has_a_later_webhook(theirs, here.get(DISCORD, record_id)):
        return RecordChoice(Choice.TAKE, (theirs,))
    if kind == RULES.name and _are_true_rules(theirs):
        ours = here.find_rules(record_id)
        if ours is None or not is_rules_id(record_id, ours):
            return RecordChoice(Choice.MEND, (theirs,))
    return RecordChoice(Choice.KEEP)


def _has_a_later_webhook(record: Data, ours: DiscordSettings | None) -> bool:
    theirs = DISCORD.read(record["data"]).destination
    return bool(theirs and ours and ours.destination and ours.destination.is_older_than(theirs))


def _are_true_rules(record: Data) -> bool:
    return is_rules_id(record["id"], RULES.read(record["data"]))


def _choose_for_unreadable(ours: Data, error: CounterpoolError, theirs: Data) -> Task[RecordChoice]:
    """Mend unreadable rules, or a membership. One that may hold something more than the backup's is set aside."""
    if isinstance(error, NewerVersionError) or theirs["kind"] not in (RULES.name, MEMBERSHIP.name):
        return RecordChoice(Choice.KEEP)
    if theirs["kind"] == RULES.name:
        return RecordChoice(Choice.MEND, (theirs,))
    data = ours["data"] if isinstance(ours.get("data"), dict) else {}
    identity = {field: theirs["data"][field] for field in ("key", "person")}
    if any(data.get(field) == value for field, value in identity.items()) and (yield from _is_sound(theirs)):
        with suppress(CounterpoolError):  # If only the key was damaged, our invite may be the later one.
            mine = MEMBERSHIP.read(data | identity)
            if mine.invite.edition > MEMBERSHIP.read(theirs["data"]).invite.edition:
                return _mended_as(theirs["id"], mine)
            return RecordChoice(Choice.MEND, (theirs,))
    return RecordChoice(Choice.MEND, (theirs, set_aside(ours, error)))


def _choose_membership(our_record: Data, their_record: Data) -> Task[RecordChoice]:
    """Choose between two memberships. The game master's beats a player's, and a later invite an earlier."""
    ours, theirs = MEMBERSHIP.read(our_record["data"]), MEMBERSHIP.read(their_record["data"])
    keep, take = RecordChoice(Choice.KEEP), RecordChoice(Choice.TAKE, (their_record,))
    if checksums.is_altered_membership(their_record):
        return keep
    if ours.person != theirs.person and ours.key != theirs.key:
        is_the_masters = theirs.is_master and theirs.invite.master == ours.invite.master
        return take if is_the_masters and (yield from _is_sound(their_record)) else keep
    is_altered = checksums.is_altered_membership(our_record)
    is_later = theirs.invite.edition > ours.invite.edition
    has_a_later_secret = ours.invite.edition > theirs.invite.edition and ours.invite.secret != theirs.invite.secret
    if (ours.key, ours.person) != (theirs.key, theirs.person):
        is_theirs_right = yield from _key_fits(theirs)
        if is_theirs_right is False:
            with_our_key = theirs._replace(key=ours.key, person=ours.person)
            return _mended_as(our_record["id"], with_our_key)._replace(choice=Choice.TAKE) if is_later else keep
        kept = ours if has_a_later_secret else theirs
        mended = _mended_as(our_record["id"], kept._replace(key=theirs.key, person=theirs.person))
        return mended if is_theirs_right or is_altered else mended._replace(choice=Choice.ASK)
    if is_later:
        return take
    if has_a_later_secret:
        return keep
    mended = _mended_as(our_record["id"], ours._replace(invite=theirs.invite))
    if is_altered:
        return mended
    return keep if ours.invite.secret == theirs.invite.secret else mended._replace(choice=Choice.ASK)


def _mended_as(record_id: str, membership: Membership) -> RecordChoice:
    record = checksums.membership_with_checksum(MEMBERSHIP.record(record_id, membership), {})
    return RecordChoice(Choice.MEND, (record,))


def _is_sound(record: Data) -> Task[bool]:
    """Whether nothing shows a membership's record to be damaged."""
    if checksums.is_altered_membership(record):
        return False
    return (yield from _key_fits(MEMBERSHIP.read(record["data"]))) is not False


def _key_fits(membership: Membership) -> Task[bool | None]:
    """Whether a membership's key is its person's, or None if the live worker cannot say."""
    answer = yield BridgeRequest({"do": "live", "request": "keys", "key": membership.key})
    if answer.get("key") != membership.key:
        return None
    return bool(answer["public"][:PERSON_LENGTH] == membership.person)
