"""What a Share button hands over. It is on the page before the tap, as browsers honour a copy only inside one."""

from typing import NamedTuple

from counterpool.app.state import App
from counterpool.formats.links import chat, link_content
from counterpool.formats.links.link_content import LinkContent
from counterpool.formats.links.replies import Reply
from counterpool.play.table.roll import Roll
from counterpool.validation.errors import CounterpoolError


class Ready(NamedTuple):
    link: str
    line: str


def ready(app: App, content: LinkContent) -> Ready | None:
    """None for what cannot go into a link. Its button then says why."""
    try:
        link = app.address(fragment_for(app, content))
    except CounterpoolError:
        return None
    return Ready(link, chat.inert(chat.fitted(content, link))) if app.device.base else None


def fragment_for(app: App, content: LinkContent) -> str:
    return link_content.chat_fragment(_as_an_answer(app, content) if isinstance(content, Roll) else content)


def _as_an_answer(app: App, roll: Roll) -> Roll | Reply:
    """A roll in someone else's scene finds its round there, even when it is shared and not sent."""
    scene = app.campaigns.scene(roll.context.scene)
    if scene is None or not scene.is_anothers:
        return roll
    sheet = app.library.character(roll.character)
    origin = (sheet.origin or roll.character) if sheet else ""
    return Reply(roll, origin if origin in scene.knows else "")
