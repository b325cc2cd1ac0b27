"""The parcel that is being looked at."""

from dataclasses import dataclass
from typing import TypeVar

from counterpool.app.state import App
from counterpool.formats.links.link_content import LinkContent
from counterpool.validation.errors import CounterpoolError

T = TypeVar("T")


@dataclass
class Inbox:
    content: LinkContent | None = None
    token: str = ""


def received(app: App, kind: type[T]) -> T:
    content = app.memory(Inbox).content
    if not isinstance(content, kind):
        raise CounterpoolError("That link is no longer open. Open it again.")
    return content
