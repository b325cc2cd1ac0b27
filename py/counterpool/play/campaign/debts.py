"""Debts: the effects of a roll that wait to be taken or waived, where a sheet's own effects apply at once.

A sheet's lasting effect is one, which is corruption's price, and so is each of a campaign's consequences.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from counterpool.play.campaign.character import Character
from counterpool.play.campaign.consequences import Bearer, Consequence
from counterpool.play.campaign.corruption import Price, giving_in, price_in
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.tracks import Track, find_or_add, new_track
from counterpool.play.facts.fact import CorruptionStep, Marked
from counterpool.play.table.roll import Roll
from counterpool.rules.triggers import Trigger
from counterpool.validation.errors import CounterpoolError

PRICE = ""  # the cause of corruption's price. That of a consequence is its id.


class Debt(NamedTuple):
    roll: str
    effect: Price | Consequence
    holder: str  # the character, opponent or scene that it changes
    who: str  # rolled
    scene: str
    clock: int
    name: str  # the roll's, and its time
    time: str

    @property
    def cause(self) -> str:
        return self.effect.id if isinstance(self.effect, Consequence) else PRICE

    def can_be_taken_by(self, sheet: Character | None) -> bool:
        return isinstance(self.effect, Consequence) or (sheet is not None and self.effect.can_be_paid_by(sheet))

    def taken(self, sheet: Character | None, tracks: Sequence[Track]) -> CorruptionStep | Marked:
        """The fact of taking it, given its holder's tracks and, for a character, their sheet."""
        if isinstance(rule := self.effect, Consequence):
            track = find_or_add(tracks, new_track(rule.track, rule.size))
            return Marked(self.holder, track._replace(filled=0), rule.boxes, self.roll, rule.id)
        if sheet is None:
            raise CounterpoolError("That character is no longer here.")
        return CorruptionStep(self.holder, giving_in(sheet, rule), self.roll)


def brought_by(entry: LogEntry) -> Iterator[Debt]:
    """The debts that a roll brings if it counts, taken or not. A waiver wins over a taking made elsewhere meanwhile."""
    roll, context = entry.roll, entry.roll.context
    holders = {Bearer.ROLLER: bearer_for(roll), Bearer.OPPONENT: context.foe, Bearer.SCENE: context.scene}
    about = roll.setup.who, context.scene, entry.clock, roll.setup.name, roll.time
    effect = roll.game.sheet.lasting if roll.stakes and PRICE not in entry.waived else None
    if effect and _is_met(effect.trigger, roll) and (price := price_in(roll.game)):
        yield Debt(roll.id, price, roll.character, *about)
    for rule in context.consequences:
        trigger = Trigger(rule.trigger, rule.when, rule.is_flag)
        if holders[rule.bearer] and rule.id not in entry.waived and _is_met(trigger, roll):
            yield Debt(roll.id, _as_borne(rule, roll), holders[rule.bearer], *about)


def is_taken(debt: Debt, entry: LogEntry) -> bool:
    return entry.is_paid if debt.cause == PRICE else debt.cause in entry.taken


def oldest_first(debts: Iterable[Debt]) -> list[Debt]:
    return sorted(debts, key=lambda debt: (debt.clock, debt.roll, debt.cause != PRICE))


def bearer_for(roll: Roll) -> str:
    """The id of the entity whose tracks take the roller's harm: their sheet or, without one, the scene."""
    return roll.character or roll.context.scene


def rollers_track(roll: Roll, name: str) -> str:
    """A track's name, with its roller's in front where the scene keeps it for them."""
    return name if roll.character or not roll.setup.who else f"{roll.setup.who[:60]}: {name[:58]}".strip()


def _as_borne(consequence: Consequence, roll: Roll) -> Consequence:
    if consequence.bearer is not Bearer.ROLLER:
        return consequence
    return consequence._replace(track=rollers_track(roll, consequence.track))


def _is_met(trigger: Trigger, roll: Roll) -> bool:
    if roll.outcome is None:
        return False
    flags = () if roll.missing else roll.result.flags
    return trigger.is_met(roll.dominant.id if roll.dominant else "", flags, success=roll.outcome.success)
