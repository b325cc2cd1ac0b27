"""Answering a scene or a challenge. The reply is ready before the tap, as browsers only honour a copy inside it."""

from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import PlayerLinks
from counterpool.formats.links import chat, link_content
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.table.roll import Roll


class ReplyPanel(NamedTuple):
    """A reply, whose link is empty for the moment that it takes to make."""

    link: str = ""
    line: str = ""
    can_share: bool = False
    changes: int = 0
    since: int = 0  # the clock after which it carries the sheet's changes


def is_an_answer(library: Library, roll: Roll) -> bool:
    scene = library.campaigns.scene(roll.context.scene)
    is_asked_for = bool(roll.setup.challenge) or (scene is not None and scene.is_anothers)
    is_live = library.memberships.at(roll.context.campaign) is not None and not roll.setup.challenge
    return is_asked_for and not (roll.missing or roll.context.came_by_link or is_live)


def shown(ui: Ui, library: Library, player_links: PlayerLinks, entry: LogEntry) -> ReplyPanel | None:
    if not is_an_answer(library, entry.roll):
        return None
    key = ("reply", entry.roll.id, library.version)
    return ui.jobs.want(key, lambda: _prepare(ui, player_links, entry)).value or ReplyPanel()


def _prepare(ui: Ui, player_links: PlayerLinks, entry: LogEntry) -> Task[ReplyPanel]:
    reply = yield from player_links.reply_for(entry)
    link = ui.address(link_content.chat_fragment(reply))
    changes = len(reply.before) + len(reply.after)
    return ReplyPanel(
        link, chat.escape_for_chat(chat.chat_line(reply, link)), ui.device.can_share, changes, reply.since
    )


@action
def sent(library: Library, current: CurrentTable, player_links: PlayerLinks, since: int) -> None:
    """Note that the bridge has shared or copied the reply."""
    if (roll := current.roll) and library.character(roll.character):
        player_links.note_as_sent(roll.character, since)
