"""What a Share button hands over. It is on the page before the tap, as browsers honour a copy only inside one."""

from typing import NamedTuple

from counterpool.app.state import App
from counterpool.formats.links import chat, parcels
from counterpool.formats.links.parcels import Parcel
from counterpool.formats.links.replies import Reply
from counterpool.play.roll import Roll
from counterpool.rules.errors import CounterpoolError


class Ready(NamedTuple):
    link: str
    line: str


def ready(app: App, parcel: Parcel) -> Ready | None:
    """None for what cannot go into a link. Its button then says why."""
    try:
        link = app.address(fragment_for(app, parcel))
    except CounterpoolError:
        return None
    return Ready(link, chat.inert(chat.fitted(parcel, link))) if app.device.base else None


def fragment_for(app: App, parcel: Parcel) -> str:
    return parcels.chat_fragment(_as_an_answer(app, parcel) if isinstance(parcel, Roll) else parcel)


def _as_an_answer(app: App, roll: Roll) -> Roll | Reply:
    """A roll in someone else's scene finds its round there, even when it is shared and not sent."""
    scene = app.campaigns.scene(roll.occasion.scene)
    if scene is None or not scene.is_anothers:
        return roll
    sheet = app.library.character(roll.character)
    origin = (sheet.origin or roll.character) if sheet else ""
    return Reply(roll, origin if origin in scene.knows else "")
