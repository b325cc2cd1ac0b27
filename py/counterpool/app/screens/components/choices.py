"""Things to choose among."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from counterpool.play.campaign.campaign import Campaign
from counterpool.rules.game import Game


class Option(NamedTuple):
    value: str
    text: str
    chosen: bool = False
    note: str = ""


def campaign_name(campaign: Campaign, game: Game) -> str:
    return campaign.name or f"Our {game.name} campaign"


def game_names(games: Iterable[Game]) -> dict[str, str]:
    """Games from two devices can meet with one name, and are then numbered."""
    return numbered({game.id: game.name for game in games})


def numbered(names: Mapping[str, str]) -> dict[str, str]:
    """Tells equal names apart.

    >>> numbered({"a": "Noir", "b": "Pulp", "c": "Noir"})
    {'a': 'Noir', 'b': 'Pulp', 'c': 'Noir (2)'}
    """
    seen: Counter[str] = Counter()
    distinct = {}
    for key, name in names.items():
        seen[name] += 1
        distinct[key] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return distinct
