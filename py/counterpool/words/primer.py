"""As little of a game's rules as a newcomer needs to roll, and to read the dice."""

from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION
from counterpool.words.faces import some_faces


def aim(game: Game) -> str:
    """A game's aim in a sentence or two: which faces hit, and how many hits succeed."""
    success_lows = [outcome.low for outcome in game.outcomes if outcome.success and outcome.low is not None]
    lowest = min(success_lows, default=None)
    faces = _hitting_faces(game)
    if not (game.compares_hits and faces) or lowest is None or lowest not in (0, 1):
        return "".join(game.about.partition(". ")[:2]).strip()
    others = [f"the {pool.name} dice" for pool in game.side(OPPOSITION)] + ["the difficulty"] * game.difficulty
    if not others:
        return f"{faces[0].upper()}{faces[1:]} is a hit."
    return f"{faces[0].upper()}{faces[1:]} is a hit. You succeed with {_enough(game, lowest, others)}."


def _enough(game: Game, lowest_success: int, others: list[str]) -> str:
    if lowest_success:
        return f"more hits than {' plus '.join(others)}"
    opposed, unopposed = dict.fromkeys(game.sized, 1), dict.fromkeys(game.sized, 0)
    if game.difficulty and game.outcome(0, unopposed).success and not game.outcome(0, opposed).success:
        return f"more hits than {' plus '.join(others[:-1])}, or by meeting a difficulty"
    return f"at least as many hits as {' plus '.join(others)}"


def legend(game: Game) -> str:
    if not any(pool.has_hits and not pool.symbols for pool in game.pools):
        return ""
    return f"Solid dice are hits: {faces}." if (faces := _hitting_faces(game)) else "Solid dice are hits."


def dominance(game: Game) -> str:
    if game.dominance is None:
        return ""
    return f"The crowned pool has the {game.dominance.by} dice. Win or lose, it tells how things went."


def _hitting_faces(game: Game) -> str:
    """The faces that hit, in words, or "" unless every pool hits on the same faces."""
    is_alike = len({tuple(pool.hits) for pool in game.pools}) == 1
    return some_faces(game.pools[0], list(game.pools[0].hits)) if is_alike and game.pools[0].hits else ""
