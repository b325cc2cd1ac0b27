"""Writing a queued post's messages from the campaign as it now stands, through its public view."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import result_link
from counterpool.formats.discord import posts
from counterpool.formats.discord.stored import QueuedPost
from counterpool.formats.entities import STORY_LINE
from counterpool.formats.links import link_content
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.facts.fact import roll_in
from counterpool.play.table.roll import Roll
from counterpool.validation.errors import CounterpoolError
from counterpool.words.story_rolls import StoryRoll, story_roll


class Composed(NamedTuple):
    messages: list[str]
    is_undone: bool = False  # all of it


def compose(ui: Ui, library: Library, queued: QueuedPost, subjects: Sequence[str]) -> Task[Composed]:
    """The messages of a post that has these subjects."""
    if queued.messages:
        return Composed(list(queued.messages))
    if not roll_in(queued.subject):
        line = library.entities.get(STORY_LINE, queued.subject)
        return Composed(posts.of_a_table_result(line.text)) if line else Composed([posts.TAKEN_BACK], is_undone=True)
    entries = yield from library.log.entries(map(roll_in, subjects))
    if not entries:
        raise CounterpoolError("This roll cannot be read from storage.")
    posted = []
    for entry in sorted(entries.values(), key=lambda entry: entry.roll.id):
        roll = entry.roll
        foe = "" if library.public.is_secret(roll) else library.name(roll.context.foe)
        posted.append(
            posts.PostedRoll(library.public.entry(entry), _told(library, entry), foe, _link(ui, library, roll))
        )
        yield None
    is_undone = all(entry.is_undone for entry in entries.values())
    return Composed(posts.of_rolls(posted, _heading(library, roll.context)), is_undone)


def label_of(library: Library, entry: LogEntry) -> str:
    return posts.summary(_told(library, entry))


def _told(library: Library, entry: LogEntry) -> StoryRoll:
    return story_roll(
        library.public.entry(library.as_filled(entry)), library.name, library.has_filled, library.spilled_by
    )


def _heading(library: Library, context: RollContext) -> str:
    """A round's heading. A scene that is only prepared is still a secret."""
    scene = library.campaigns.scene(context.scene)
    if not (scene and context.call):
        return ""
    return f"Round {context.call} · {scene.name}" if scene.begun or scene.is_anothers else f"Round {context.call}"


def _link(ui: Ui, library: Library, roll: Roll) -> str:
    if not (roll.missing or library.public.is_secret(roll)):
        with suppress(CounterpoolError):  # It is too large for any link.
            content = result_link(library, library.public.roll(replace(roll, notes=())))
            return f"{site_for(ui, library, roll.context.campaign)}#{link_content.chat_fragment(content)}"
    return ""


def site_for(ui: Ui, library: Library, campaign_id: str) -> str:
    """The address at which the rest of a group reach this site."""
    membership = library.memberships.at(campaign_id)
    return (membership and membership.site) or ui.device.base
