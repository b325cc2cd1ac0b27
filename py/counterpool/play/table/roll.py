"""A roll that has happened: its set-up, and its throws in order.

It keeps its own rules, so later edits to the game cannot change it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Annotated, NamedTuple

from counterpool.notation.adding import add_up_faces
from counterpool.notation.dice import MAX_SIDES
from counterpool.notation.expression import SUCCESS
from counterpool.notation.total import THROWS, Total
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.table import rethrows
from counterpool.play.table.rethrows import Offer, Rethrow
from counterpool.play.table.setup import Setup
from counterpool.rules.again import landed
from counterpool.rules.game import Game, Outcome
from counterpool.rules.pools import PLAYER, Pool
from counterpool.rules.scoring import Dice, Result, check_faces, ranking, score
from counterpool.rules.sheet import RollOption
from counterpool.rules.sizes import dice_count_for_faces, sizes_for_faces
from counterpool.validation import checks
from counterpool.validation.aliases import Id, Text
from counterpool.validation.checks import between
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.schema import Stored

MAX_HITS = checks.MAX_BONUS + checks.MAX_POOLS * checks.MAX_DICE
MAX_THROWS = 20
MAX_THROWN = 20_000  # faces of one pool in one throw. Notation has just one, for all of its terms.

_Face = Annotated[int, between(-MAX_SIDES, MAX_SIDES)]
_Thrown = Annotated[tuple[_Face, ...], Stored(limit=MAX_THROWN)]


class Throw(NamedTuple):
    """Dice that hit the table together. `real` names the pools that were typed in.

    In a second throw, which is `by` some rule, `again` is the choice of which dice these faces replace. Any more faces
    are dice that were added or that explosions brought.
    """

    faces: dict[Id, _Thrown]
    real: Annotated[tuple[Id, ...], Stored(limit=checks.MAX_POOLS)] = ()
    again: Mapping[Id, _Thrown] = {}
    by: Rethrow | None = None
    option: Id = ""  # of the sheet's that it takes, and the line that it is taken for
    line: Text = ""


class Verdict(NamedTuple):
    """What the game master announced, to a player who has not seen the other side's dice."""

    outcome: Id
    dominant: Id = ""


class Report(NamedTuple):
    """What the player says in a secret roll: their hits, bonus included, and their best pool with its faces."""

    hits: Annotated[int, between(-MAX_HITS, MAX_HITS)]
    pool: Id = ""
    faces: Annotated[tuple[_Face, ...], Stored(limit=checks.MAX_DICE)] = ()


class Source(Enum):
    ROLLED = "rolled"
    TYPED = "typed"
    MIXED = "mixed"


@dataclass(frozen=True)
class Roll:
    """A roll and its throws. `character` is the sheet that rolled. With `stakes`, corruption was in play for them."""

    id: str
    time: str
    setup: Setup
    throws: tuple[Throw, ...]
    character: str = ""
    stakes: bool = False
    spoken: Verdict | Report | None = None
    notes: tuple[str, ...] = ()  # the last is the note; any others were written on another device
    context: RollContext = RollContext()  # noqa: RUF009 (A named tuple cannot change.)

    @property
    def game(self) -> Game:
        return self.setup.game

    @cached_property
    def _states(self) -> list[Dice]:
        """How the dice lay after each throw. A side that has not been rolled here is left out."""
        states: list[Dice] = [{}]
        for throw in self.throws:
            lying = landed(states[-1], throw.again, throw.faces)
            states.append({pool: lying[pool] for pool in self.game.pool_ids if pool in lying})
        return states

    @property
    def faces(self) -> Dice:
        """The dice as they finally lie."""
        return self._states[-1]

    @property
    def second_throws(self) -> list[tuple[Dice, Throw]]:
        """Each second throw, with the dice as they lay before it."""
        return [(before, throw) for before, throw in zip(self._states, self.throws, strict=False) if throw.by]

    @property
    def offers(self) -> list[Offer]:
        if self.spoken or self.is_game_masters:
            return []
        found = rethrows.offers(self.result, self.setup.talents, [throw.by for throw in self.throws if throw.by])
        has_room = len(self.throws) < MAX_THROWS - len(Rethrow)
        if self.game.sheet_source and has_room and all(offer.kind is not Rethrow.MISSES for offer in found):
            later = (option for option in self.game.sheet.options_for(self.setup.use.roll) if option.is_after)
            found += [
                rethrows.option_offer(each, self.result)
                for each in later
                if each.each or each not in self.options_after
            ]
        return found

    @property
    def options_after(self) -> list[RollOption]:
        """The options that were taken after the first throw, in order."""
        taken = [throw.option for throw in self.throws if throw.option]
        return [option for key in taken if (option := self.game.sheet.option(key))]

    @property
    def lines_used(self) -> list[str]:
        return [throw.line for throw in self.throws if throw.line]

    @property
    def real(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(pool for throw in self.throws for pool in throw.real))

    @property
    def note(self) -> str:
        return self.notes[-1] if self.notes else ""

    @cached_property
    def missing(self) -> list[Pool]:
        return [pool for pool in self.game.pools if pool.id not in self.faces]

    @property
    def has_both_sides_in_one_throw(self) -> bool:
        """Whether every pool was thrown on the roller's own device, as in any roll but a secret one."""
        return bool(self.throws) and self.throws[0].faces.keys() >= set(self.game.pool_ids)

    @property
    def is_game_masters(self) -> bool:
        """Whether this is the secret half of a roll: the player's dice are elsewhere."""
        return any(pool.side == PLAYER for pool in self.missing)

    @property
    def source(self) -> Source:
        if not self.real:
            return Source.ROLLED
        pools = ((throw, pool) for throw in self.throws for pool, faces in throw.faces.items() if faces)
        some_rolled = any(pool not in throw.real for throw, pool in pools)
        return Source.MIXED if some_rolled else Source.TYPED

    @cached_property
    def result(self) -> Result:
        """The score of the dice that are here, which is the verdict only when none are missing."""
        first = next((before for before, throw in self.second_throws if throw.by is Rethrow.GAME), None)
        bonus = self.setup.bonus + sum(option.bonus for option in self.options_after)
        return score(self.game, self.faces, self.setup.sizes, bonus, first)

    @cached_property
    def total(self) -> Total | None:
        """What the dice add up to, in a roll of notation."""
        notation = self.setup.notation
        return add_up_faces(notation, self.faces.get(THROWS, ())) if notation else None

    @property
    def unchosen(self) -> Result:
        """The score before any throw that the player chose to take, which is what the set-up's odds are for."""
        chosen = [before for before, throw in self.second_throws if throw.by is not Rethrow.MISSES]
        return score(self.game, self.faces | chosen[0], self.setup.sizes, self.setup.bonus) if chosen else self.result

    @property
    def report(self) -> Report:
        """What the player says across the table."""
        best = ranking(self.game, self.faces)
        if not best:
            return Report(self.result.margin)
        return Report(self.result.margin, best[0], self.faces[best[0]])

    @property
    def margin(self) -> int | None:
        if not self.missing:
            return self.result.margin
        if isinstance(self.spoken, Report):
            return self.spoken.hits + self.result.margin
        return None

    @cached_property
    def outcome(self) -> Outcome | None:
        if not self.missing:
            return self.game.ending(self.result.outcome)
        if self.margin is not None:
            return self.game.outcome(self.margin, self.setup.sizes)
        if isinstance(self.spoken, Verdict):
            return next(outcome for outcome in self.game.outcomes if outcome.id == self.spoken.outcome)
        return None

    @property
    def succeeded(self) -> bool | None:
        """Whether the roll is a success, or None while that is unknown or where it means nothing."""
        return self.outcome.success if self.outcome else None

    @property
    def dominant(self) -> Pool | None:
        if not self.missing:
            pool = self.result.dominant
        elif isinstance(self.spoken, Report):
            said = {self.spoken.pool: self.spoken.faces} if self.spoken.pool else {}
            pool = next(iter(ranking(self.game, said | self.faces)), None)
        else:
            pool = self.spoken.dominant if self.spoken else None
        return self.game.pool(pool) if pool else None

    def after(self, throw: Throw) -> "Roll":
        """Return the roll with one more throw. Raises an error if the throw does not fit the dice so far."""
        game = self.game
        for pool_id, faces in throw.faces.items():
            check_faces(game, game.pool(pool_id), faces)
        if not throw.faces.keys() <= set(game.pool_ids):
            raise CounterpoolError("Those are not this game’s pools.")
        if throw.by:
            self._check_second(throw, rethrows.offer_of(throw.by, self.offers, throw.option))
        elif throw.again or throw.option or throw.faces.keys() & self.faces.keys():
            raise CounterpoolError("Those dice have already been thrown.")
        sizes = self.setup.sizes if throw.by else sizes_for_faces(game, self.setup.sizes, throw.faces)
        return replace(self, setup=self.setup.resized(sizes), throws=(*self.throws, throw))

    def _check_second(self, throw: Throw, offer: Offer) -> None:
        if throw.line in self.lines_used:
            raise CounterpoolError(f"“{throw.line}” has already been used for this roll.")
        wanted = offer.handful(throw.again).dice
        given = dice_count_for_faces(self.game, self.setup.sizes, throw.faces)
        for pool in self.game.pools:
            if (number := wanted.get(pool.id, 0)) != given.get(pool.id, 0):
                more = " Each that explodes needs one more." if pool.explodes else ""
                faces = len(throw.faces.get(pool.id, ()))
                raise CounterpoolError(f"This throws {number} of {pool.name}, and you gave {faces} faces.{more}")

    def with_verdict(self, spoken: Verdict | Report) -> "Roll":
        """Return the roll with what the other side announced, replacing anything that they announced before."""
        game = self.game
        if not self.missing:
            raise CounterpoolError("This roll is finished: all of its dice are here.")
        if isinstance(spoken, Verdict):
            if spoken.outcome not in (outcome.id for outcome in game.outcomes):
                raise CounterpoolError("Choose the outcome that was announced.")
            if spoken.dominant and spoken.dominant not in game.pool_ids:
                raise CounterpoolError("Choose the pool that was announced.")
        elif not self.is_game_masters or (spoken.pool and game.pool(spoken.pool).side != PLAYER):
            raise CounterpoolError("The best pool must be one of the player’s.")
        elif spoken.pool:
            check_faces(game, game.pool(spoken.pool), spoken.faces)
        return replace(self, spoken=spoken)

    @property
    def could_dominate(self) -> list[Pool]:
        """The pools that could dominate a secret roll: this side's best, and those not seen."""
        best = ranking(self.game, self.faces)[:1]
        return [self.game.pool(pool) for pool in self.game.contenders if pool in best or pool not in self.faces]


class NotationRoll(Roll):
    """A roll of dice notation. It has one throw and a `total`, and its `result`, which is a game's, is empty."""

    @property
    def faces(self) -> Dice:
        return self.throws[0].faces

    @property
    def margin(self) -> int | None:
        """The total or, in a test, the total that was tested. Several separate results have none."""
        if self.total is None or len(self.total.results) > 1:
            return None
        return self.total.total if self.total.tested is None else self.total.tested

    @property
    def succeeded(self) -> bool | None:
        return self.total.outcome == SUCCESS if self.total and self.total.outcome else None

    @property
    def outcome(self) -> None:
        return None

    def after(self, throw: Throw) -> Roll:
        if self.throws or throw.by or list(throw.faces) != [THROWS]:
            raise CounterpoolError("Those dice have already been thrown.")
        thrown = replace(self, throws=(throw,))
        thrown.total  # noqa: B018 (Adding the faces up is what checks them.)
        return thrown


def unthrown(roll_id: str, time: str, setup: Setup, character: str = "", *, stakes: bool = False) -> Roll:
    kind = NotationRoll if setup.is_notation else Roll
    return kind(roll_id, time, setup, (), character, stakes)
