"""The public `odds`, `roll` and `score`. Each takes a game or dice notation, in any form that `load_game` does.

With `roll`, each takes that named roll of the game in place of its basic one.
"""

import random
from collections.abc import Iterable, Mapping, Sequence

from counterpool.chances.odds import Odds, game_odds
from counterpool.formats.catalog import GameSource, load_game
from counterpool.notation.adding import add_up, add_up_faces
from counterpool.notation.expression import Notation
from counterpool.notation.total import THROWS, Total
from counterpool.rules import scoring
from counterpool.rules.again import barring, check_taking_for_the_player, landed, taken_for_the_player
from counterpool.rules.game import Game, named_roll
from counterpool.rules.rolling import roll_faces
from counterpool.rules.scoring import Result, check_faces
from counterpool.rules.sizes import dice_count_for_faces, picked_up, sizes_for_faces
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError


def odds(
    game: GameSource, sizes: Mapping[str, int] = {}, bonus: int = 0, again: bool = False, *, roll: str = ""
) -> Odds:
    """The exact odds of a roll. A pool left out has no dice. `again` is as for `roll`."""
    game = load_roll(game, roll)
    if isinstance(game, Game):
        return game_odds(game, sizes, bonus, again=again)
    from counterpool.chances.notation_odds import NotationOdds

    game.refuse_game_options(sizes, again=again)
    return NotationOdds(game, checks.bonus(bonus))


def roll(
    game: GameSource,
    sizes: Mapping[str, int] = {},
    rng: random.Random | None = None,
    bonus: int = 0,
    again: bool = False,
    *,
    roll: str = "",
) -> Result | Total:
    """Roll and score. Faces come from the system's secure source unless `rng` is given.

    With `again`, the game's second throw is taken unless a flag bars it. Where the player would choose its dice, it
    takes as many misses as it may, in the order that they were thrown.
    """
    game, source = load_roll(game, roll), rng or random.SystemRandom()
    if isinstance(game, Notation):
        game.refuse_game_options(sizes, again=again)
        return add_up(game, source.choice, checks.bonus(bonus))
    if again:
        check_taking_for_the_player(game)
    checked, bonus = game.sizes(sizes), game.check_bonus(bonus)
    first = scoring.score(game, roll_faces(game, picked_up(game, checked), checked, source), checked, bonus)
    if not again or barring(first):
        return first
    handful = taken_for_the_player(first)
    dice = landed(first.dice, handful.places, roll_faces(game, handful.dice, checked, source))
    return scoring.score(game, dice, checked, bonus, first.dice)


def score(
    game: GameSource,
    dice: Mapping[str, Sequence[int] | int] | Sequence[int],
    bonus: int = 0,
    sizes: Mapping[str, int] = {},
    *,
    roll: str = "",
) -> Result | Total:
    """Score the faces of each pool. A pool left out has no dice. A game's numbers go in `sizes`, or beside the faces.

    A pool's size follows from its faces. Give it in `sizes` only if it is 0, for a pool that then still rolls. For
    notation, `dice` can be just the list of faces.
    """
    game = load_roll(game, roll)
    if isinstance(game, Notation):
        game.refuse_game_options(sizes)
        return _add_up_given(game, dice, bonus)
    given, stated = game.by_id(dice), game.by_id(sizes)
    faces = {pool.id: check_faces(game, pool, given.pop(pool.id, ())) for pool in game.pools}
    planned = game.sizes(given | stated)
    # Unless it is said to be empty, a pool with faces has dice of its own.
    planned |= {pool.id: 1 for pool in game.pools if faces[pool.id] and pool.empty and pool.id not in stated}
    found = game.sizes(sizes_for_faces(game, planned, faces))
    expected, thrown = picked_up(game, game.sizes(found | stated)), dice_count_for_faces(game, found, faces)
    for pool in game.pools:
        if thrown[pool.id] != expected[pool.id]:
            raise CounterpoolError(
                f"{pool.name} throws {expected[pool.id]} in this roll, and the faces given are for {thrown[pool.id]}."
            )
    return scoring.score(game, faces, found, game.check_bonus(bonus))


def load_roll(source: GameSource, roll_id: str) -> Game | Notation:
    """Load a game as one of its named rolls plays it or, with no id, as it is."""
    game = load_game(source)
    if isinstance(game, Notation) and roll_id:
        raise CounterpoolError(f"{game.name} is notation, and has no named rolls.")
    return named_roll(game, roll_id) if isinstance(game, Game) and roll_id else game


def _add_up_given(notation: Notation, dice: object, bonus: int) -> Total:
    faces = dice.get(THROWS) if isinstance(dice, Mapping) and len(dice) == 1 else dice
    if not isinstance(faces, Iterable) or isinstance(faces, str | bytes | Mapping):
        raise CounterpoolError(f"Give the faces for {notation.name} in the order thrown, as [3, 4].")
    return add_up_faces(notation, faces, checks.bonus(bonus))
