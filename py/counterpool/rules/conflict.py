"""What one roll does in a conflict: to the opponent's clock, and to the roller's harm."""

from typing import NamedTuple

from counterpool.rules.game import Game, Outcome


class Blow(NamedTuple):
    clock: int
    harm: int


def blow(game: Game, outcome: Outcome, margin: int | None) -> Blow:
    """The boxes of clock and of harm that a roll fills.

    Where the margin is unknown, as in a secret roll, it is 1 box.
    """
    if margin is None or not game.has_margin:
        usual = Blow(1, 0) if outcome.success else Blow(0, 1)
    else:
        usual = Blow(max(margin, 1), 0) if outcome.success else Blow(0, max(-margin, 0))
    return Blow(
        usual.clock if outcome.fills is None else outcome.fills,
        usual.harm if outcome.harms is None else outcome.harms,
    )
