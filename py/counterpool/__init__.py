"""Roll one pool of dice against another, and know the exact odds.

>>> odds("fringe", {"success": 6, "failure": 3}).outcomes["success"]
Fraction(191, 256)
"""

from counterpool.api import odds, roll, score
from counterpool.chances.odds import Odds
from counterpool.formats.catalog import list_games, load_game
from counterpool.notation.expression import Notation
from counterpool.notation.total import Total
from counterpool.rules.game import Game
from counterpool.rules.scoring import Result
from counterpool.validation.errors import CounterpoolError

__version__ = "1.0.0"
__all__ = [
    "CounterpoolError",
    "Game",
    "Notation",
    "Odds",
    "Result",
    "Total",
    "list_games",
    "load_game",
    "odds",
    "roll",
    "score",
]
