"""All the odds of a game's roll, as the public interface gives them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from counterpool.chances import dominance, outlook
from counterpool.chances.margins import is_plain
from counterpool.chances.work import finish
from counterpool.rules.again import check_taking_for_the_player, policy_of
from counterpool.rules.game import Game
from counterpool.rules.pools import Sizes
from counterpool.rules.printing import LONGEST_PRINTED_BITS, brief_fraction, html_table, percent
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, WorkLimitError


@dataclass(frozen=True, repr=False)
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
    effects: outlook.TrackChances = field(default_factory=dict)
    policy: str = ""  # the dice that were picked for the player's second throw

    def __repr__(self) -> str:
        return f"<Odds: {', '.join(f'{name} {percent(chance, 1)}' for name, chance in self._named().items())}>"

    def _repr_html_(self) -> str:
        rows = [(name, percent(chance, 2), brief_fraction(chance)) for name, chance in self._rows().items()]
        return html_table(self.omitted or self.policy, ("", "Chance", "Exactly"), rows)

    @property
    def mean(self) -> Fraction:
        """The mean margin. Where dice explode, it is that of the margins that are listed."""
        margins = self._listed_margins()
        return sum(margin * chance for margin, chance in margins.items()) / sum(margins.values(), Fraction())

    def at_least(self, number: int) -> Fraction:
        """The chance of this margin or a higher one."""
        margins, number = self._listed_margins(), checked_number(number)
        if number > max(margins) + 1 and sum(margins.values()) < 1:
            raise CounterpoolError(f"A margin of {number:,} is too rare to work out. Ask about a lower one.")
        return 1 - sum((chance for margin, chance in margins.items() if margin < number), Fraction())

    def _listed_margins(self) -> dict[int, Fraction]:
        if not self.margins:
            raise CounterpoolError(self.omitted or "This game has no margin. Its chances are in outcomes and flags.")
        return self.margins

    def _named(self) -> dict[str, Fraction]:
        return self.outcomes | {f"flag {flag}": chance for flag, chance in self.flags.items()}

    def _rows(self) -> dict[str, Fraction]:
        return self._named() | {f"{pool} dominates": chance for pool, chance in (self.dominant or {}).items()}

    def to_dict(self) -> dict[str, Any]:
        """The odds as JSON data, with each chance as the text of a fraction."""
        cells = [
            {"margin": margin, "dominant": pool, "chance": spelled(p)}
            for (margin, pool), p in (self.joint or {}).items()
        ]
        data: dict[str, Any] = {
            "outcomes": as_text(self.outcomes),
            "margins": as_text(self.margins),
            "dominant": None if self.dominant is None else as_text(self.dominant),
            "joint": None if self.joint is None else cells,
            "flags": as_text(self.flags),
        }
        if self.effects:
            data["effects"] = {track: as_text(chances) for track, chances in self.effects.items()}
        return data | {key: text for key, text in (("omitted", self.omitted), ("policy", self.policy)) if text}


def game_odds(game: Game, sizes: Mapping[str, int], bonus: int, *, again: bool) -> Odds:
    if again:
        check_taking_for_the_player(game)
        game = replace(game, always_again=True)
    checked, bonus = game.sizes(sizes), game.check_bonus(bonus)
    outcomes, flags = finish(outlook.outcomes(game, checked, bonus)), finish(outlook.flags(game, checked, bonus))
    found = Odds(outcomes, {}, {}, {}, flags=flags, policy=policy_of(game) if again else "")
    if game.has_margin:
        try:
            found = replace(found, margins=finish(outlook.margins_of(game, checked, bonus)).chances())
        except WorkLimitError as error:
            found = replace(found, omitted=f"The margins are left out. {error}")
    if game.effects:
        try:
            found = replace(found, effects=outlook.by_track(game, finish(outlook.effects(game, checked, bonus))))
        except WorkLimitError as error:
            found = replace(found, omitted=found.omitted or f"The effects are left out. {error}")
    return _with_dominance(found, game, checked, bonus) if game.dominance else found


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


def as_text(chances: Mapping[Any, Fraction]) -> dict[str, str]:
    return {str(key): spelled(chance) for key, chance in chances.items()}


def spelled(chance: Fraction) -> str:
    """Write a fraction as `str` does. A very long one goes by way of decimals, as Python would refuse to print it."""
    if chance.denominator.bit_length() < LONGEST_PRINTED_BITS:
        return str(chance)
    return f"{Decimal(chance.numerator)}/{Decimal(chance.denominator)}"


def checked_number(number: object) -> int:
    return checks.whole(number, "The number to reach", -(10**18), 10**18)
