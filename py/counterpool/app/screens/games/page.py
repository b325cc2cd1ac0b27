"""The list of games, and their files."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.files import Upload
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import share_payload
from counterpool.app.screens.components.choices import game_names
from counterpool.app.screens.components.inbox import show_game
from counterpool.app.services.drafts import Drafts
from counterpool.app.services.games import GameService
from counterpool.app.storage.library import Library
from counterpool.formats import gamefile
from counterpool.formats.catalog import built_in, list_games
from counterpool.formats.drafting.starters import STARTERS, Starter
from counterpool.rules.game import Game
from counterpool.words.times import when


class ListedDraft(NamedTuple):
    id: str
    name: str
    changed: str


@dataclass(frozen=True)
class GamesView(View):
    template = "screens/games/page.html"
    own: list[Game]
    built_in: list[Game]
    drafts: list[ListedDraft]
    limit: int
    shareable: dict[str, share_payload.SharePayload | None]


@dataclass(frozen=True)
class NewGameView(View):
    template = "screens/games/new.html"
    starters: dict[str, Starter]
    games: dict[str, str]


class NewGameDialog:
    def view(self) -> NewGameView:
        return NewGameView(STARTERS, game_names(list(map(built_in, list_games()))))


def view(ui: Ui, library: Library, drafts: Drafts) -> GamesView:
    listed = [
        ListedDraft(key, saved.draft.whole.form["name"], when(saved.time, ui.device.zone))
        for key, saved in drafts.unfinished().items()
    ]
    own = library.games.own()
    shareable = {game.id: share_payload.ready(ui, library, game) for game in own}
    return GamesView(own, list(map(built_in, list_games())), listed, gamefile.MAX_BYTES, shareable)


@action
def choose_a_start(ui: Ui) -> None:
    ui.dialog = NewGameDialog()


@action
def read(ui: Ui, library: Library, game: str) -> None:
    show_game(ui, library.games.need(game))


@action
def import_file(ui: Ui, library: Library, file: Upload) -> None:
    game = gamefile.read_game(file.read(gamefile.WHAT, gamefile.MAX_BYTES))
    show_game(ui, library.games.as_kept(game))


@action
def export_file(ui: Ui, library: Library, game: str) -> None:
    chosen = library.games.need(game)
    ui.effects.download(f"{chosen.id}.toml", "application/toml", gamefile.write_game(chosen))


@action
def delete(ui: Ui, library: Library, game_service: GameService, game: str) -> None:
    gone = library.games.need(game)
    game_service.delete(gone)
    kept = "campaigns, characters and logged rolls" if gone.based_on else "characters and logged rolls"
    ui.say(f"Deleted {gone.name}. Its {kept} are still here.", undo=True)


SCREEN = Screen(view)
