"""Answering a scene or a challenge. The reply is ready before the tap, as browsers only honour a copy inside it."""

from dataclasses import replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.formats.links import chat, link_content
from counterpool.formats.links.replies import MAX_CHANGES, Reply
from counterpool.formats.records import POST, Post
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.sheet_changes import sheet_changes
from counterpool.play.facts.entity import Values, fold_entity
from counterpool.play.facts.fact import Fact
from counterpool.play.facts.paths import Group, read_path
from counterpool.play.table.roll import Roll

INTRODUCED = (Group.POOLS, Group.STATS, Group.NUMBERS, Group.TRACKS)


class Sending(NamedTuple):
    """Its link is empty for the moment that it takes to make. It has the sheet's changes up to the clock `through`."""

    link: str = ""
    line: str = ""
    can_share: bool = False
    changes: int = 0
    since: int = 0
    through: int = 0


def is_an_answer(app: App, roll: Roll) -> bool:
    scene = app.campaigns.scene(roll.context.scene)
    is_asked_for = bool(roll.setup.challenge) or (scene is not None and scene.is_anothers)
    is_live = app.memberships.at(roll.context.campaign) is not None and not roll.setup.challenge
    return is_asked_for and not (roll.missing or roll.context.is_posted or is_live)


def shown(app: App, entry: LogEntry) -> Sending | None:
    if not is_an_answer(app, entry.roll):
        return None
    key = ("reply", entry.roll.id, app.ledger.version)
    return app.jobs.want(key, lambda: _prepare(app, entry)).value or Sending()


def _prepare(app: App, entry: LogEntry) -> Task[Sending]:
    roll, through = replace(entry.roll, notes=()), app.ledger.clock
    reply, since = Reply(roll), 0
    if sheet := app.library.character(roll.character):
        origin, scene = sheet.origin or roll.character, app.campaigns.scene(roll.context.scene)
        is_known = scene is not None and origin in scene.knows
        facts = yield from logbook.facts_about(app.store, roll.character)
        since = _since(app, entry, is_known=is_known)
        told = sheet_changes(facts, since)[-MAX_CHANGES:]
        reply = Reply(
            roll,
            origin,
            before=tuple(change for change in told if change.clock < entry.clock),
            after=tuple(change for change in told if change.clock > entry.clock),
            numbers=_numbers(facts, entry.clock) if scene and not is_known else {},
            stamp=entry.clock,
        )
    link = app.address(link_content.chat_fragment(reply))
    changes = len(reply.before) + len(reply.after)
    return Sending(link, chat.inert(chat.fitted(reply, link)), app.device.can_share, changes, since, through)


def _since(app: App, entry: LogEntry, *, is_known: bool) -> int:
    """Sending the same roll again tells all that it told before. A sheet that nobody has has no past to tell."""
    post = app.device_records.get(POST, POST.key(entry.roll.character))
    if post is None:
        return 0 if is_known else entry.clock
    return post.since if post.roll == entry.roll.id else post.through


def _numbers(facts: list[Fact], clock: int) -> Values:
    """The sheet's numbers as they were when the roll was made."""
    values = fold_entity(fact for fact in facts if fact.clock < clock).values
    return {path: value for path, value in values.items() if read_path(path).group in INTRODUCED}


@action
def sent(app: App, since: int, through: int) -> None:
    """The bridge has shared or copied the reply, so the next need not tell the same changes."""
    if (roll := app.roll) and app.library.character(roll.character):
        key = POST.key(roll.character)
        post = app.device_records.get(POST, key) or Post()
        app.device_records.put(POST, key, post._replace(roll=roll.id, since=since, through=through))
