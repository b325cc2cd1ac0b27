"""A roll, ready to be drawn."""

from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.faces import Face, Symbol, face_of, key_to, notation_faces
from counterpool.app.screens.components.sizing import die_size
from counterpool.app.storage.library import Library
from counterpool.notation.total import Total
from counterpool.play.table.roll import Roll, Throw
from counterpool.rules.again import Spot
from counterpool.rules.faces import face_table
from counterpool.rules.formulas.tree import Reading, ReadingSource, readings_in
from counterpool.rules.game import Game
from counterpool.rules.pools import TOTAL, Pool
from counterpool.rules.scoring import Dice, DiceReadings, readings_of
from counterpool.validation.errors import WorkLimitError
from counterpool.words import primer, results, rolls
from counterpool.words.named_rolls import options_line
from counterpool.words.notation import result_words, term_name


class ShownPool(NamedTuple):
    name: str
    colour: str
    faces: list[Face]
    hits: int | None = None  # None where the dice do not hit
    real: bool = False
    dominant: bool = False
    pool: str = ""


class EarlierThrow(NamedTuple):
    """How the dice lay before a second throw, with those that it took struck out."""

    title: str
    hands: list[ShownPool]


class RaisedFlag(NamedTuple):
    name: str
    tone: str


class RollDisplay(NamedTuple):
    id: str
    throws: int
    caption: str
    prompt: str
    headline: str
    tone: str
    detail: str
    hands: list[ShownPool]
    earlier: list[EarlierThrow]
    flags: list[RaisedFlag]
    key: list[Symbol]
    gloss: str  # what the outcome and the flags mean
    dominance: str
    meaning: str
    colour: str
    legend: str
    size: int  # of its dice, in a tray


class Explanation(NamedTuple):
    why: str
    subject: str  # of the sentence that gives its chance
    chance: Fraction | None


def display_of(roll: Roll) -> RollDisplay:
    dominant = roll.dominant
    tone = "total" if roll.setup.is_notation else "aloud"
    if roll.succeeded is not None:
        tone = "good" if roll.succeeded else "bad"
    raised = results.raised(roll.result)
    shown_pools = _terms(roll, roll.total) if roll.total else _shown_pools(roll)
    return RollDisplay(
        legend="" if roll.setup.is_notation else primer.legend(roll.game),
        size=die_size([len(shown.faces) for shown in shown_pools]),
        id=roll.id,
        throws=sum(bool(throw.faces) for _, throw in roll.second_throws),
        caption=" · ".join(name for name in (roll.setup.who, roll.setup.name, options_line(roll.setup)) if name),
        prompt=rolls.prompt(roll),
        headline=rolls.headline(roll),
        tone=tone,
        detail=rolls.detail(roll),
        hands=shown_pools,
        earlier=[_earlier(roll, before, throw) for before, throw in roll.second_throws],
        flags=[RaisedFlag(name, "good" if flag.is_good else "bad") for flag, name in raised],
        key=key_to(roll.game, _letters(roll)),
        gloss=rolls.gloss(roll),
        dominance=rolls.dominance(roll),
        meaning=rolls.meaning(roll),
        colour=dominant.colour if dominant else "",
    )


def special_dice(game: Game) -> list[ShownPool]:
    """Every side of each die that is not numbered from 1."""

    def sides(pool: Pool) -> list[Face]:
        table = face_table(game, pool, game.starting | {pool.id: 1})
        return [face_of(game, pool, table, face) for face in pool.faces]

    return [ShownPool(pool.name, pool.colour, sides(pool)) for pool in game.pools if not pool.is_numbered]


def _letters(roll: Roll) -> str:
    pools = [pool for pool in roll.game.pools if pool.symbols]
    return "".join(pool.symbols[face - 1] for pool in pools for face in roll.faces.get(pool.id, ()))


def with_choices(display: RollDisplay, free: Collection[Spot], chosen: Collection[Spot]) -> RollDisplay:
    """The display with the `free` dice made tappable, and the `chosen` ones marked."""

    def marked(shown: ShownPool) -> ShownPool:
        spots = [((shown.pool, face.place), face) for face in shown.faces]
        faces = [face._replace(is_chosen=spot in chosen) if spot in free else face for spot, face in spots]
        return shown._replace(faces=faces)

    return display._replace(hands=list(map(marked, display.hands)))


def explanation_of(ui: Ui, library: Library, roll: Roll) -> Explanation | None:
    if roll.total and library.prefs.odds:
        from counterpool.app.screens.components.totals import explain_total

        return explain_total(ui.jobs, roll.total)
    return explain(roll, odds=library.prefs.odds)


def explain(roll: Roll, *, odds: bool) -> Explanation | None:
    """Say why a roll ended as it did, and how likely that was.

    The chance is of the roll as it was set up, so it is not given once the player has chosen a second throw.
    """
    if roll.missing or not roll.outcome:
        return None
    why, setup = results.why_dominant(roll.result), roll.setup
    if roll.result.flags or not roll.game.compares_hits:
        from counterpool.words.rulebook import why_outcome

        why = f"{why_outcome(roll.result)} {why}".strip()
    if odds and roll.unchosen is roll.result and setup.quick_success is not None:
        if not roll.game.compares_hits:
            with suppress(WorkLimitError):
                return Explanation(why, f"“{roll.outcome.name}”", setup.outcomes[roll.outcome.id])
        elif roll.outcome.success:
            return Explanation(why, "A result at least this good", setup.margins.at_least(roll.result.margin))
        else:
            return Explanation(why, "A result at least this bad", setup.margins.at_most(roll.result.margin))
    return Explanation(why, "", None)


def _shown_pools(roll: Roll) -> list[ShownPool]:
    game, readings = roll.game, readings_of(roll.result)
    deciding = _deciding(roll, readings)

    def face(pool: Pool, place: int, number: int) -> Face:
        drawn = face_of(game, pool, readings.tables[pool.id], number)
        if place in readings.idle[pool.id]:
            drawn = drawn.idle("dropped" if pool.empty else "cancelled")
        elif (pool.id, number) in deciding and not pool.has_hits:
            drawn = drawn._replace(hit=True, said="counts")
        return drawn._replace(place=place)

    return [
        ShownPool(
            rolls.pool_name(roll, pool),
            pool.colour,
            [face(pool, place, number) for place, number in enumerate(roll.faces[pool.id])],
            hits=roll.result.hits[pool.id]
            if game.compares_hits or (pool.has_hits and not game.names_its_hits)
            else None,
            real=pool.id in roll.real,
            dominant=pool == roll.dominant,
            pool=pool.id,
        )
        for pool in game.pools
        if roll.faces.get(pool.id)
    ]


def _deciding(roll: Roll, readings: DiceReadings) -> set[tuple[str, int]]:
    """The faces that the outcomes read for themselves, by pool: a highest or a lowest, or those that are added up."""
    game = roll.game
    if game.compares_hits:
        return set()
    trees = [game.margin_tree, *(outcome.when.tree for outcome in game.outcomes if outcome.when)]
    deciding_readings: set[Reading] = {reading for tree in trees for reading in readings_in(tree)}
    faces = set()
    for reading in deciding_readings:
        if reading.source in (ReadingSource.HIGHEST, ReadingSource.LOWEST):
            faces |= {(pool, readings.read(reading)) for pool in reading.pools}
        elif reading.source is ReadingSource.TALLY and reading.id == TOTAL:
            faces |= {(pool, face) for pool in reading.pools for face in roll.faces.get(pool, ()) if face > 0}
    return faces


def _earlier(roll: Roll, before: Dice, throw: Throw) -> EarlierThrow:
    tables = readings_of(roll.result).tables

    def face(pool: Pool, place: int, number: int) -> Face:
        drawn = face_of(roll.game, pool, tables[pool.id], number)
        return drawn.idle(said="thrown again") if place in throw.again.get(pool.id, ()) else drawn._replace(note="")

    shown_pools = [
        ShownPool(pool.name, pool.colour, [face(pool, place, number) for place, number in enumerate(before[pool.id])])
        for pool in roll.game.pools
        if before.get(pool.id) and pool.id in throw.faces
    ]
    return EarlierThrow(f"{'Before ' * bool(throw.faces)}{rolls.rethrow_name(roll, throw)}", shown_pools)


def _terms(roll: Roll, total: Total) -> list[ShownPool]:
    """A row of dice for each term or, where there are several separate results, for each of those."""
    if len(total.results) > 1:
        rows = [(result_words(result), result.terms) for result in total.results]
    else:
        rows = [(term_name(term.dice), (term,)) for term in total.results[0].terms]
    shown = [(name, [face for term in terms for face in notation_faces(term)]) for name, terms in rows]
    return [
        ShownPool(name, ("blue", "amber", "purple", "teal")[place % 4], faces, real=bool(roll.real))
        for place, (name, faces) in enumerate(shown)
        if faces
    ]
