"""What the command line prints for people to read."""

from fractions import Fraction

from counterpool.chances.notation_odds import NotationOdds
from counterpool.chances.odds import Odds
from counterpool.chances.outlook import mean_change
from counterpool.formats.catalog import built_in, list_games
from counterpool.formats.gamefile import write_game
from counterpool.notation.expression import Notation
from counterpool.notation.total import Total
from counterpool.rules.game import Game
from counterpool.rules.pools import HITS, Pool, Sizes
from counterpool.rules.printing import brief_fraction
from counterpool.rules.scoring import Result, readings_of, score
from counterpool.validation.errors import CounterpoolError
from counterpool.words import results
from counterpool.words.faces import typed_face
from counterpool.words.named_rolls import track_name
from counterpool.words.notation import read_back, result_words
from counterpool.words.numbers import count, decimal, percent, signed
from counterpool.words.setups import pools_line, second_throw_name

BAR_WIDTH = 30
MOST_ROWS = 120
RAREST_MARGIN = Fraction(1, 10_000)


def odds(game: Game | Notation, sizes: Sizes, bonus: int, chances: Odds, *, again: bool) -> str:
    if isinstance(game, Notation):
        assert isinstance(chances, NotationOdds)
        each = "\nThese are the odds for each one." if game.times > 1 else ""
        return _totals(f"{_with_bonus(game, bonus)}\n{read_back(game)}.{each}", chances)
    likely = [(signed(margin), p) for margin, p in chances.margins.items() if p >= RAREST_MARGIN]
    title = ": ".join(filter(None, [game.title, pools_line(game, sizes, bonus)]))
    outcomes = [(game.ending(outcome).name, chance) for outcome, chance in chances.outcomes.items()]
    blocks = [
        f"{title}, always taking {second_throw_name(game)}" if again else title,
        _chart("Outcome", outcomes),
    ]
    if game.flags:
        blocks.append(_chart("Flag", [(flag.name, chances.flags[flag.id]) for flag in game.flags]))
    for track, changes in chances.effects.items():
        if set(changes) != {0}:
            title = f"Change to {track_name(game, track)}, with a mean of {decimal(float(mean_change(changes)))}"
            blocks.append(_chart(title, [(signed(boxes), chance) for boxes, chance in changes.items()]))
    if likely:
        rest = "" if len(likely) == len(chances.margins) else " (--json has the rarest too)"
        blocks.append(_chart(f"Margin{rest}", likely))
    if chances.dominant:
        blocks.append(_chart("Dominant pool", [(game.pool(pool).name, p) for pool, p in chances.dominant.items()]))
    return "\n\n".join([*blocks, *filter(None, [chances.omitted])])


def result(rolled: Result | Total) -> str:
    if isinstance(rolled, Total):
        terms = [str(term) for each in rolled.results for term in each.terms]
        verdict = f"{_with_bonus(rolled.notation, rolled.bonus)}: {', '.join(map(result_words, rolled.results))}"
        return "\n".join([*terms, "", verdict]).lstrip()
    game, lines = rolled.game, _pools(rolled)
    if rolled.first is not None and game.again:
        first_throw = _pools(score(game, rolled.first, rolled.sizes, rolled.bonus))
        lines = [*first_throw, "", f"After {second_throw_name(game)}:", *lines]
    lines += ["", f"{': '.join(filter(None, [results.verdict(rolled), results.tally(rolled)]))}."]
    lines += filter(None, [game.ending(rolled.outcome).meaning])
    lines += [f"{name}. {flag.meaning}".strip() for flag, name in results.raised(rolled)]
    lines += [f"{track_name(game, track)} {signed(boxes)}." for track, boxes in rolled.effects.items() if boxes]
    if rolled.dominant:
        meaning = game.pool(rolled.dominant).means(is_failure=not game.ending(rolled.outcome).success)
        lines.append(f"{results.dominance_line(rolled)}. {meaning}".strip())
        lines.append(results.why_dominant(rolled))
    return "\n".join(lines)


def _pools(rolled: Result) -> list[str]:
    """A line for each pool. A hit is in square brackets, and a die that counts for nothing in round ones."""
    game, readings = rolled.game, readings_of(rolled)

    def die(pool: Pool, place: int, face: int) -> str:
        if place in readings.idle[pool.id]:
            return f"({typed_face(pool, face)})"
        is_a_hit = readings.tables[pool.id].amounts(HITS).get(face, 0) > 0
        return f"[{typed_face(pool, face)}]" if is_a_hit else f" {typed_face(pool, face)} "

    width, lines = max(len(pool.name) for pool in game.pools), []
    for pool in game.pools:
        faces = " ".join(die(pool, place, face) for place, face in enumerate(rolled.dice[pool.id]))
        hits = f"  {count(rolled.hits[pool.id], 'hit')}" if pool.has_hits or game.compares_hits else ""
        lines.append(f"{pool.name:<{width}}  {faces + hits if faces else 'no dice'}".rstrip())
    return lines


def games() -> str:
    listed = map(built_in, list_games())
    return "\n".join(
        f"{game.id:<21}{game.name:<27}{' '.join(parameter.id for parameter in game.parameters)}" for game in listed
    )


def game_file(game: Game | Notation) -> str:
    if isinstance(game, Notation):
        raise CounterpoolError(f"{game.name} is notation, and has no game file.")
    return write_game(game).rstrip()


def _with_bonus(notation: Notation, bonus: int) -> str:
    return f"{notation.id}, bonus {signed(bonus)}" if bonus else notation.id


def _totals(title: str, chances: NotationOdds) -> str:
    """Chart each likely total, and then the chance of that or more. A wide spread is given in steps."""
    if chances.totals is None:
        return f"{title}\n\n{chances.omitted}"
    if chances.outcomes:
        outcomes = [(outcome.capitalize(), chance) for outcome, chance in chances.outcomes.items()]
        return f"{title}\n\n{_chart('Outcome', outcomes)}"
    at_least, left = {}, Fraction(1)
    for total, chance in chances.totals.items():
        if left >= RAREST_MARGIN and (left <= 1 - RAREST_MARGIN or chance >= RAREST_MARGIN):
            at_least[total] = left
        left -= chance
    shown = list(at_least)[:: len(at_least) // MOST_ROWS + 1]
    rest = "" if len(shown) == len(chances.totals) else " (--json has them all)"
    blocks = [
        _chart(f"Total{rest}", [(str(total), chances.totals[total]) for total in shown]),
        _chart("That total or more", [(str(total), at_least[total]) for total in shown]),
    ]
    return "\n\n".join([title, *blocks, f"The mean is {decimal(float(chances.mean))}."])


def _chart(title: str, chances: list[tuple[str, Fraction]]) -> str:
    width, top = max(len(label) for label, _ in chances), max(chance for _, chance in chances) or 1
    lines = [title]
    for label, chance in chances:
        bar = "█" * round(BAR_WIDTH * chance / top)
        lines.append(
            f"  {label:>{width}}  {percent(chance, 2):>7}  {bar:<{BAR_WIDTH}}  {brief_fraction(chance)}".rstrip()
        )
    return "\n".join(lines)
