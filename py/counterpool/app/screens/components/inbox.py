"""The link that is being looked at."""

from dataclasses import dataclass
from typing import TypeVar

from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.formats.links import link_content
from counterpool.formats.links.link_content import LinkContent
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError

T = TypeVar("T")


@dataclass
class Inbox:
    content: LinkContent | None = None
    token: str = ""


def received(ui: Ui, kind: type[T]) -> T:
    content = ui.memory(Inbox).content
    if not isinstance(content, kind):
        raise CounterpoolError("That link is no longer open. Open it again.")
    return content


def show_game(ui: Ui, game: Game) -> None:
    """Show a game's rules, as its link would."""
    inbox = ui.memory(Inbox)
    inbox.content, inbox.token = game, link_content.token(game)
    ui.guest_skin = None
    ui.go(Route.RECEIVED)
