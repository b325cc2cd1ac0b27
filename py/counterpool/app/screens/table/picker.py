"""Finding a game among all of them, or dice to roll."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option, game_names, recent_games
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.notation.reader import read_notation
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.names import sort_key, unaccented


@dataclass(frozen=True)
class PickerView(View):
    template = "screens/table/picker.html"
    search: str
    dice: str  # that were typed, to roll at once
    games: list[Option]


@dataclass(frozen=True)
class PickerDialog:
    search: str = ""

    def view(self, library: Library, current: CurrentTable) -> PickerView:
        at_hand = [game.id for game in recent_games(library, current)]
        games = sorted(library.games.all(), key=lambda game: (game.id not in at_hand, sort_key(game.name)))
        names, words = game_names(games), unaccented(self.search).split()

        def is_in(text: str) -> bool:
            return all(word in unaccented(text) for word in words)

        found = [game for game in games if is_in(f"{game.name} {game.id} {game.about} {game.credit} {_dice(game)}")]
        found.sort(key=lambda game: not is_in(game.name))
        options = [Option(game.id, names[game.id], game == current.game, _note(game)) for game in found]
        return PickerView(self.search, _dice_in(self.search), options)


@action
def begin(ui: Ui) -> None:
    ui.dialog = PickerDialog()


@action
def search(ui: Ui, value: str) -> None:
    if isinstance(ui.dialog, PickerDialog):  # The field may be left only as its dialog closes.
        checks.text(value, "The search")
        ui.dialog = PickerDialog(value)


def _dice_in(search: str) -> str:
    try:
        return read_notation(search).id
    except CounterpoolError:
        return ""


def _dice(game: Game) -> str:
    kinds = (f"d{pool.die}" if pool.is_numbered else "special dice" for pool in game.pools)
    return ", ".join(dict.fromkeys(kinds))


def _note(game: Game) -> str:
    return _dice(game) if game.has_a_sheet else f"{_dice(game)} · dice only"
