"""What a set of faces comes to, in words, for the site and the command line alike."""

from counterpool.play.table.rules import Wording
from counterpool.rules.formulas.tree import ReadingSource
from counterpool.rules.game import Flag, Game, Outcome
from counterpool.rules.pools import OPPOSITION, PLAYER, Pool
from counterpool.rules.scoring import Result, best_first, ranking, readings_of
from counterpool.validation.errors import series
from counterpool.words.numbers import count, plain_number, signed


def headline(outcome: Outcome, margin: int) -> str:
    """The outcome with its degree, such as "Success by 2"."""
    if margin == 0:
        return outcome.name if outcome.id == "tie" else f"{outcome.name} on a tie"
    if outcome.success == (margin > 0) and "," not in outcome.name:
        return f"{outcome.name} by {abs(margin)}"
    return f"{outcome.name} (margin {signed(margin)})"


def verdict(result: Result) -> str:
    outcome = result.game.ending(result.outcome)
    return headline(outcome, result.margin) if result.game.compares_hits else outcome.name


def raised(result: Result) -> list[tuple[Flag, str]]:
    """The flags that a roll raised, each with a label: its name, and its count if it has one."""
    flags = [flag for flag in result.game.flags if flag.id in result.flags]
    return [
        (flag, f"{flag.name} {plain_number(result.counts[flag.id])}" if flag.number else flag.name) for flag in flags
    ]


def _counts(result: Result) -> str:
    """The tallies that the game shows, or else the margin; the numbers that they were set against; and the bonus."""
    game, readings = result.game, readings_of(result)
    as_margin = game.margin.text.lower() if game.margin else ""  # A tally that is the margin takes the bonus too.
    shown = [
        (tally.name, result.margin if tally.id == as_margin else readings.value(game.tally_tree(tally)))
        for tally in game.tallies
        if tally.is_shown
    ]
    if not shown and game.has_margin:
        shown = [("Margin", result.margin)]
    deciding = {reading.id for reading in game.readings if reading.source is ReadingSource.SIZE}
    numbers = [number for number in game.numbers if number.id in deciding and result.sizes[number.id]]
    shown += [(number.name, result.sizes[number.id]) for number in numbers]
    parts = [f"{name} {plain_number(value)}" for name, value in shown]
    return ", ".join([*parts, f"bonus {signed(result.bonus)}"] if result.bonus else parts)


def tally(result: Result, automatic: int = 0) -> str:
    """How the margin came about, such as "3 hits against 2". `automatic` is the roller's part of the bonus."""
    game = result.game
    if not game.compares_hits:
        return _counts(result)
    mine, theirs = (sum(result.hits[pool.id] for pool in game.side(side)) for side in (PLAYER, OPPOSITION))
    if game.difficulty and result.bonus < automatic:
        pool = f"{theirs} and " if any(result.dice[pool.id] for pool in game.side(OPPOSITION)) else ""
        return f"{count(mine + automatic, 'hit')} against {pool}difficulty {automatic - result.bonus}"
    bonus = f" and a bonus of {signed(result.bonus)}" if result.bonus else ""
    return f"{count(mine, 'hit')}{bonus} against {theirs}"


def dominance_line(result: Result) -> str:
    if result.dominant is None:
        return "No pool dominates" if result.game.dominance else ""
    return f"{result.game.pool(result.dominant).name} dominates{' in a dead heat' if result.dead_heat else ''}"


def meanings(pool: Pool | Wording) -> str:
    """What a pool's dominance means, whichever way the roll went."""
    on_failure = f"On a failure: {pool.failure_meaning}" if pool.failure_meaning else ""
    return f"{pool.meaning} {on_failure}".strip()


def hand(game: Game, faces: tuple[int, ...]) -> str:
    return "-".join(map(str, best_first(game, faces)))


def why_dominant(result: Result) -> str:
    """The dice that decided dominance, in a sentence."""
    game = result.game
    order = ranking(game, result.dice)
    if len(order) < 2:
        return f"{game.pool(order[0]).name} was the only contending pool with dice." if order else ""
    winner, rival = (game.pool(pool).name for pool in order[:2])
    ours, theirs = (best_first(game, result.dice[pool]) for pool in order[:2])
    if result.dead_heat:
        level = series(game.pool(pool).name for pool in order if best_first(game, result.dice[pool]) == ours)
        return f"{level} rolled the same, {hand(game, tuple(ours))}. A dead heat goes to {winner}."
    depth = next((place for place, face in enumerate(theirs) if face != ours[place]), len(theirs))
    if depth == 0:
        best = game.dominance.by if game.dominance else ""
        return f"{winner}’s {best} die, {ours[0]}, beats the {best} of any other pool, {rival}’s {theirs[0]}."
    shared = f"{winner} and {rival} both show {hand(game, tuple(ours[:depth]))}"
    if depth == len(theirs):
        return f"{shared}; then {rival} runs out of dice."
    return f"{shared}; {winner}’s next die is {ours[depth]} and {rival}’s is {theirs[depth]}."
