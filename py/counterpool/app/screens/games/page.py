"""The list of games, and their files."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.files import Upload
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components import share_payload
from counterpool.app.screens.sharing import received
from counterpool.app.state import App, Screen
from counterpool.formats import gamefile
from counterpool.formats.catalog import built_in, list_games
from counterpool.formats.entities import GAME
from counterpool.formats.records import DRAFT
from counterpool.rules.game import Game


@dataclass(frozen=True)
class GamesView(View):
    template = "screens/games/page.html"
    own: list[Game]
    built_in: list[Game]
    has_draft: bool
    limit: int
    shareable: dict[str, share_payload.Ready | None]


def view(app: App) -> GamesView:
    has_draft = app.device_records.get(DRAFT, DRAFT.name) is not None
    own = app.library.own_games()
    shareable = {game.id: share_payload.ready(app, game) for game in own}
    return GamesView(own, list(map(built_in, list_games())), has_draft, gamefile.MAX_BYTES, shareable)


@action
def read(app: App, game: str) -> None:
    received.show_game(app, app.library.need(game))


@action
def import_file(app: App, file: Upload) -> None:
    received.show_game(app, gamefile.read_game(file.read(gamefile.WHAT, gamefile.MAX_BYTES)))


@action
def export_file(app: App, game: str) -> None:
    chosen = app.library.need(game)
    app.effects.download(f"{chosen.id}.toml", "application/toml", gamefile.write_game(chosen))


@action
def delete(app: App, game: str) -> None:
    gone = app.library.need(game)
    if app.game == gone:
        app.play(built_in(list_games()[0]))
    app.entities.remove(GAME.key(gone.id))
    app.say(f"Deleted {gone.name}. Its characters and logged rolls are still here.", undo=True)


SCREEN = Screen(view)
