"""Finding and loading a game: by built-in id, from a file, or as dice notation."""

import os
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from counterpool.formats import gamefile
from counterpool.notation.expression import Notation
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError, quote, suggest

_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "games")

GameSource = Game | Notation | str | os.PathLike[str] | Mapping[str, Any]


def list_games() -> list[str]:
    """The ids of the built-in games."""
    return [*founding_games(), *_index()["others"]]


def founding_games() -> list[str]:
    """The ids of the built-in games that the app offers first."""
    return list(_index()["founding"])


@cache
def built_in(game_id: str) -> Game:
    if game_id not in list_games():
        raise CounterpoolError(f"There is no game {quote(game_id)}. {suggest(game_id, list_games())}")
    return gamefile.read_game(_shipped(f"{game_id}.toml"), is_built_in=True)


def is_built_in(game: Game) -> bool:
    return game.id in list_games() and game == built_in(game.id)


def example_data(game_id: str) -> list[dict[str, Any]]:
    """The example characters that come with a built-in game, if it has its own."""
    if game_id not in _index()["with-examples"]:
        return []
    return list(tomllib.loads(_shipped(f"examples/{game_id}.toml").decode())["characters"])


@cache
def _index() -> dict[str, list[str]]:
    return tomllib.loads(_shipped("_index.toml").decode())


def _shipped(name: str) -> bytes:
    # The loader reads from a zip as well as a folder, and is far cheaper to import than importlib.resources.
    loader: Any = __spec__.loader
    return bytes(loader.get_data(os.path.join(_FOLDER, name)))


def names_a_game(name: str) -> bool:
    return name.lower() in list_games() or name.lower().endswith(".toml") or os.path.isfile(name)


def is_notation(name: str) -> bool:
    """Whether some text is dice notation. A game's id or path wins over notation that is spelled the same."""
    if names_a_game(name):
        return False
    from counterpool.notation.wrapping import looks_like_notation

    return looks_like_notation(name)


def load_game(game: GameSource) -> Game | Notation:
    """A built-in game by its id, the game in a TOML file or in a mapping with the same keys, or dice notation."""
    if isinstance(game, Game | Notation):
        return game
    if isinstance(game, Mapping):
        return gamefile.game_from_mapping(game)
    if not isinstance(game, str | os.PathLike):
        raise CounterpoolError(f"A game is a built-in id, notation, a file's path or a mapping, not {quote(game)}.")
    path = os.fspath(game)
    if isinstance(game, str):
        if is_notation(path):
            from counterpool.notation.reader import read_notation

            return read_notation(path)
        like_a_file = any(mark in path for mark in "./\\") or os.path.isfile(path)
        if path.lower() in list_games() or not like_a_file:
            return built_in(path.lower())
    try:
        with open(path, "rb") as file:
            data = file.read(gamefile.MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise CounterpoolError(f"Cannot read the game file {path}: {getattr(error, 'strerror', error)}.") from None
    try:
        return gamefile.read_game(data)
    except CounterpoolError as error:
        raise CounterpoolError(f"{path}: {error}") from None
