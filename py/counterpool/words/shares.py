"""A roll's outcomes, rounded in the same way wherever they are shown."""

from collections.abc import Mapping
from fractions import Fraction

from counterpool.rules.game import Game
from counterpool.words.numbers import parts


def outcome_shares(game: Game, chances: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """Each outcome's chance, best first, prepared for rounding.

    They add up to 100%, and the successes to the chance of success as it is shown alone.
    """
    endings = [outcome for outcome in game.best_first if outcome.id in chances]
    successes = [place for place, outcome in enumerate(endings) if outcome.success]
    shares = parts((chances[outcome.id] for outcome in endings), successes)
    return {outcome.id: share for outcome, share in zip(endings, shares, strict=True)}
