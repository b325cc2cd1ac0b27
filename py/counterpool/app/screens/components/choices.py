"""Options for menus and lists, and the names by which games and campaigns are offered."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.catalog import built_in, founding_games
from counterpool.rules.game import Game
from counterpool.words.names import campaign_name, sort_key


class Option(NamedTuple):
    value: str
    text: str
    chosen: bool = False
    note: str = ""


def game_names(games: Iterable[Game]) -> dict[str, str]:
    """The games' names, by id. Games from two devices can have the same name, and are then numbered."""
    return numbered({game.id: game.name for game in games})


def numbered(names: Mapping[str, str]) -> dict[str, str]:
    """Number equal names to tell them apart.

    >>> numbered({"a": "Noir", "b": "Pulp", "c": "Noir"})
    {'a': 'Noir', 'b': 'Pulp', 'c': 'Noir (2)'}
    """
    seen: Counter[str] = Counter()
    distinct = {}
    for key, name in names.items():
        seen[name] += 1
        distinct[key] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return distinct


OTHER_GAMES_AT_HAND = 3  # besides the founding games


def recent_games(library: Library, current: CurrentTable) -> list[Game]:
    """The founding games, then those last rolled, sorted by name so that their buttons stay where they are."""
    game_ids = (current.game.id, *library.recent.games)
    lately = dict.fromkeys(game_id for game_id in game_ids if game_id not in founding_games())
    found = (current.game if game_id == current.game.id else library.games.find(game_id) for game_id in lately)
    others = list(islice(filter(None, found), OTHER_GAMES_AT_HAND))
    return [*map(built_in, founding_games()), *sorted(others, key=lambda game: sort_key(game.name))]


def current_name(current: CurrentTable) -> str:
    """What the campaign that is being played is called, or the lack of one."""
    game = current.game
    return campaign_name(current.campaign, game) if current.campaign_id else f"{game.name}, no campaign"
