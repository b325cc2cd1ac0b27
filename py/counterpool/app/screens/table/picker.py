"""Finding a game among all of them. Those that the user plays then stay at the table."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option, game_names
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.catalog import founding_games
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.names import sort_key, unaccented

USUAL_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d100")


@dataclass(frozen=True)
class PickerView(View):
    template = "screens/table/picker.html"
    search: str
    dice: list[str]  # to roll at once
    games: list[Option]
    played: tuple[str, ...]  # the ids of those that can be taken off the table


@dataclass(frozen=True)
class PickerDialog:
    search: str = ""

    def view(self, library: Library, current: CurrentTable) -> PickerView:
        games = sorted(library.games.all(), key=lambda game: (game.id not in founding_games(), sort_key(game.name)))
        names, words = game_names(games), unaccented(self.search).split()

        def is_in(text: str) -> bool:
            return all(word in unaccented(text) for word in words)

        found = [game for game in games if is_in(f"{game.name} {game.id} {game.about} {game.credit} {_dice(game)}")]
        found.sort(key=lambda game: not is_in(game.name))
        options = [Option(game.id, names[game.id], game == current.game, _note(game)) for game in found]
        removable = tuple(played for played in library.recent.games if played != current.game.id)
        return PickerView(self.search, _dice_in(self.search), options, removable)


@action
def begin(ui: Ui) -> None:
    ui.dialog = PickerDialog()


@action
def search(ui: Ui, value: str) -> None:
    if isinstance(ui.dialog, PickerDialog):  # The field may be left only as its dialog closes.
        checks.text(value, "The search")
        ui.dialog = PickerDialog(value)


@action
def choose(ui: Ui, library: Library, current: CurrentTable, game: str) -> None:
    current.play(library.games.need(game))
    ui.dialog = None
    ui.effects.reveal("result")


@action
def put_away(library: Library, game: str) -> None:
    library.remember(library.recent._replace(games=tuple(played for played in library.recent.games if played != game)))


def _dice_in(search: str) -> list[str]:
    """The notation that was typed or, before anything is, the usual dice."""
    from counterpool.notation.reader import read_notation

    try:
        return [read_notation(search).id] if search.strip() else list(USUAL_DICE)
    except CounterpoolError:
        return []


def _dice(game: Game) -> str:
    kinds = (f"d{pool.die}" if pool.is_numbered else "special dice" for pool in game.pools)
    return ", ".join(dict.fromkeys(kinds))


def _note(game: Game) -> str:
    return _dice(game) if game.has_a_sheet else f"{_dice(game)} · dice only"
