"""All the odds of one roll, as the public interface gives them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from counterpool.chances import dominance, outlook
from counterpool.chances.margins import is_plain
from counterpool.chances.work import finish
from counterpool.notation.expression import Notation
from counterpool.rules.again import without_choice
from counterpool.rules.game import Game
from counterpool.rules.pools import Sizes
from counterpool.validation import checks
from counterpool.validation.errors import WorkLimitError


@dataclass(frozen=True)
class Odds:
    """Exact chances, by outcome id, margin, dominant pool id, (margin, dominant pool id), and flag id.

    `dominant` and `joint` are empty where nothing can dominate, and `margins` in a game without one. Past the work
    limit the first two are None and the last is empty, and `omitted` says why.
    """

    outcomes: dict[str, Fraction]
    margins: dict[int, Fraction]
    dominant: dict[str, Fraction] | None
    joint: dict[tuple[int, str], Fraction] | None
    omitted: str | None = None
    flags: dict[str, Fraction] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The odds as JSON data, with each chance as the text of a fraction."""
        cells = [
            {"margin": margin, "dominant": pool, "chance": _spelled(p)}
            for (margin, pool), p in (self.joint or {}).items()
        ]
        data = {
            "outcomes": _as_text(self.outcomes),
            "margins": _as_text(self.margins),
            "dominant": None if self.dominant is None else _as_text(self.dominant),
            "joint": None if self.joint is None else cells,
            "flags": _as_text(self.flags),
        }
        return data | {"omitted": self.omitted} if self.omitted else data


@dataclass(frozen=True)
class NotationOdds(Odds):
    """Exact chances by total, and of all the totals too high to list. Where they are None, `omitted` says why."""

    totals: dict[int, Fraction] | None = None
    beyond: Fraction | None = None

    def to_dict(self) -> dict[str, Any]:
        if self.totals is None:
            return {"totals": None, "beyond": None, "flags": {}, "omitted": self.omitted}
        return {"totals": _as_text(self.totals), "beyond": _spelled(self.beyond), "flags": {}}


def odds(game: Game | Notation, sizes: Mapping[str, int], bonus: int = 0, again: bool = False) -> Odds:
    """The exact odds of a roll. A pool left out has no dice. With `again`, the second throw is taken unless barred."""
    if isinstance(game, Notation):
        game.refuse_game_options(sizes, again=again)
        return _notation_odds(game, checks.bonus(bonus))
    if again:
        without_choice(game)
        game = replace(game, always_again=True)
    checked, bonus = game.sizes(sizes), game.check_bonus(bonus)
    outcomes, flags = finish(outlook.outcomes(game, checked, bonus)), finish(outlook.flags(game, checked, bonus))
    found = Odds(outcomes, {}, {}, {}, flags=flags)
    if game.has_margin:
        try:
            found = replace(found, margins=finish(outlook.margins_of(game, checked, bonus)).chances())
        except WorkLimitError as error:
            found = replace(found, omitted=f"The margins are left out. {error}")
    return _with_dominance(found, game, checked, bonus)


def _with_dominance(found: Odds, game: Game, sizes: Sizes, bonus: int) -> Odds:
    try:
        table = finish(dominance.joint(game, sizes, bonus))
    except WorkLimitError as error:
        found = replace(found, dominant=None, joint=None, omitted=found.omitted or str(error))
        if is_plain(game):
            return found
        with suppress(WorkLimitError):  # Here the margin may be all that makes it too costly.
            return replace(found, dominant=finish(dominance.dominant(game, sizes, bonus)))
        return found
    dominant = {pool: table.chance(game, pool) for pool in game.pool_ids} if table.ways else {}
    return replace(found, dominant=dominant, joint=table.chances() if game.has_margin else {})


def _notation_odds(notation: Notation, bonus: int) -> NotationOdds:
    from counterpool.chances.totals import totals

    try:
        found = finish(totals(notation.expression))
    except WorkLimitError as error:
        return NotationOdds({}, {}, {}, {}, str(error))
    all_ways = found.all_ways
    chances = {total + bonus: Fraction(ways, all_ways) for total, ways in found.ways.items()}
    return NotationOdds({}, {}, {}, {}, totals=chances, beyond=Fraction(found.beyond, all_ways))


def _as_text(chances: Mapping[Any, Fraction]) -> dict[str, str]:
    return {str(key): _spelled(chance) for key, chance in chances.items()}


def _spelled(chance: Fraction | None) -> str:
    """Write a fraction as `str` does, but by way of decimals, which Python will print however many digits they have."""
    if chance is None or chance.denominator == 1:
        return str(chance)
    return f"{Decimal(chance.numerator)}/{Decimal(chance.denominator)}"
