"""Comparing names, and putting them in order."""

import re
import unicodedata

from counterpool.play.campaign.campaign import Campaign
from counterpool.rules.game import Game

_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})


def folded(name: str) -> str:
    """A name in a form for comparing, which ignores letter case and Unicode encoding."""
    return unicodedata.normalize("NFC", name.casefold())


def unaccented(name: str) -> str:
    """
    >>> unaccented("Émile Bjørn")
    'emile bjorn'
    """
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_PLAIN_LETTERS)


def sort_key(name: str) -> tuple[list[str | int], str]:
    """A key for sorting names. Accents and opening quotes are ignored, and numbers go by their value.

    >>> sorted(["Zed", "Guard 10", "Émile", "“Knuckles”", "guard 2", "Finn", "Anna"], key=sort_key)
    ['Anna', 'Émile', 'Finn', 'guard 2', 'Guard 10', '“Knuckles”', 'Zed']
    """
    pieces = re.split(r"(\d+)", unaccented(name).lstrip("\"'“‘«„(["))
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], folded(name)


def campaign_name(campaign: Campaign, game: Game) -> str:
    return campaign.name or f"Our {game.name} campaign"
