"""A conflict's odds and rules in words."""

from counterpool.chances.conflict import Prospects
from counterpool.rules.conflict import blow
from counterpool.rules.game import Game, Outcome
from counterpool.validation.errors import series


def length(prospects: Prospects) -> str:
    if prospects.rounds is None:
        return "for ever"
    return f"about {float(prospects.rounds):,.1f} rounds" if prospects.rounds != 1 else "1 round"


def conflict_rule(game: Game) -> str:
    said = [outcome for outcome in game.outcomes if (outcome.fills, outcome.harms) != (None, None)]
    if not game.has_margin:
        return f"In a conflict, {'; '.join(_filling(game, outcome) for outcome in game.outcomes)}."
    usual = (
        "In a conflict, a success fills the opponent’s clock by its margin, and by at least 1. "
        "A failure fills the roller’s harm by as much as the margin is below 0."
    )
    return f"{usual} But {'; '.join(_filling(game, outcome) for outcome in said)}." if said else usual


def _filling(game: Game, outcome: Outcome) -> str:
    clock, harm = (outcome.fills, outcome.harms) if game.has_margin else blow(game, outcome, None)
    filled = [
        f"{boxes} of the {track}"
        for boxes, track in ((clock, "clock"), (harm, "harm"))
        if boxes or (boxes == 0 and game.has_margin)
    ]
    return f"“{outcome.name}” fills {series(filled) if filled else 'nothing'}"
