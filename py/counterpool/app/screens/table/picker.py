"""Finding a game among all of them. Those that the user plays then stay at the table."""

from dataclasses import dataclass
from itertools import islice

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components.choices import Option, game_names
from counterpool.app.state import App
from counterpool.formats.catalog import built_in, founding_games
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.words.names import sort_key, unaccented

AT_THE_TABLE = 3  # besides the founding games


@dataclass(frozen=True)
class PickerView(View):
    template = "screens/table/picker.html"
    search: str
    games: list[Option]
    played: tuple[str, ...]  # the ids of those that can be taken off the table


@dataclass(frozen=True)
class PickerDialog:
    search: str = ""

    def view(self, app: App) -> PickerView:
        games = sorted(app.library.all_games(), key=lambda game: (game.id not in founding_games(), sort_key(game.name)))
        names, words = game_names(games), unaccented(self.search).split()

        def is_in(text: str) -> bool:
            return all(word in unaccented(text) for word in words)

        found = [game for game in games if is_in(f"{game.name} {game.id} {game.about} {game.credit} {_dice(game)}")]
        found.sort(key=lambda game: not is_in(game.name))
        options = [Option(game.id, names[game.id], game == app.game, _dice(game)) for game in found]
        return PickerView(self.search, options, tuple(played for played in app.recent.games if played != app.game.id))


def at_hand(app: App) -> list[Game]:
    """The founding games, and those last rolled, by name so that their buttons stay where they are."""
    lately = dict.fromkeys(game_id for game_id in (app.game.id, *app.recent.games) if game_id not in founding_games())
    found = (app.game if game_id == app.game.id else app.library.find(game_id) for game_id in lately)
    others = list(islice(filter(None, found), AT_THE_TABLE))
    return [*map(built_in, founding_games()), *sorted(others, key=lambda game: sort_key(game.name))]


@action
def begin(app: App) -> None:
    app.dialog = PickerDialog()


@action
def search(app: App, value: str) -> None:
    if isinstance(app.dialog, PickerDialog):  # The field may be left only as its dialog closes.
        checks.text(value, "The search")
        app.dialog = PickerDialog(value)


@action
def choose(app: App, game: str) -> None:
    app.play(app.library.need(game))
    app.dialog = None
    app.effects.reveal("result")


@action
def put_away(app: App, game: str) -> None:
    app.remember(app.recent._replace(games=tuple(played for played in app.recent.games if played != game)))


def _dice(game: Game) -> str:
    kinds = (f"d{pool.die}" if pool.is_numbered else "special dice" for pool in game.pools)
    return ", ".join(dict.fromkeys(kinds))
