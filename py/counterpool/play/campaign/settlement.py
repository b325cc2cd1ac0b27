"""Settlement works out a roll's effects: its round, whether it counts, the tracks that it fills and its costs.

`settle` uses only the roll's current state, so it is simply called again after a roll is corrected or struck.
`corrections` gives the facts that bring what is stored in line with that answer, and none once it is.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from counterpool.play.campaign import debts, effects, requests, rounds
from counterpool.play.campaign.debts import Debt
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.tracks import CLOCK, HARM, Track, Tracks, find_or_add, is_automatic, new_track
from counterpool.play.facts.fact import Check, Checked, Doubted, Marked, Payload, Refunded, Repeated
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.play.table.witness import Trust
from counterpool.rules.conflict import blow


class Objection(Enum):
    """Why a roll does not count."""

    STRUCK = auto()
    SECOND_ANSWER = auto()
    OTHER_DICE = auto()
    OTHER_RULES = auto()
    NOT_AS_WITNESSED = auto()


class CampaignState(NamedTuple):
    """As much of a campaign as settling one roll needs."""

    harm: Track  # what a roller is given when they first need it
    foe: Opponent | None = None
    rollers_tracks: Tracks | None = None  # None if nothing can bear the roller's harm
    helpers_tracks: Tracks | None = None  # None if no sheet here pays for help
    asked: Setup | None = None  # the opposition that the game master set, for a roll made on another device
    neighbours: Sequence[LogEntry] = ()  # the other rolls of its scene or its request
    is_a_players: bool = False  # phone at a live table, which may lack dice that the game master's has
    trust: Trust | None = None  # of a player's roll, on the other phones at a live table


class Settlement(NamedTuple):
    round: int
    check: Check | None
    is_repeat: bool
    is_doubted: bool
    objection: Objection | None
    marks: Mapping[str, Marked]  # on the clock, on harm and on sheets, by cause
    debts: tuple[Debt, ...]

    def brings(self, cause: str) -> bool:
        return any(debt.cause == cause for debt in self.debts)


def settle(entry: LogEntry, state: CampaignState) -> Settlement:
    """Work out all that follows from a roll."""
    place = _place_of(entry, state.neighbours)
    if entry.roll.context.can_be_held:
        entry = entry._replace(check=entry.check or _checked(entry.roll, state.asked), is_repeat=place.is_repeat)
    if state.trust:
        entry = entry._replace(is_doubted=state.trust in (Trust.FALSE, Trust.REPLACED))
    objection = objection_to(entry)
    made = (
        *_conflict_marks(entry, state),
        *effects.sheet_marks(entry.roll, state.rollers_tracks, state.helpers_tracks),
    )
    marks = {} if objection else {mark.cause: mark for mark in made}
    return Settlement(place.round, entry.check, entry.is_repeat, entry.is_doubted, objection, marks, debts_of(entry))


def corrections(entry: LogEntry, settlement: Settlement) -> Iterator[Payload]:
    """Yield the facts needed to bring a stored roll in line with its settlement."""
    roll = entry.roll
    if entry.is_struck and entry.keeps_price:
        return
    if settlement.check and not entry.check:
        yield Checked(roll.id, settlement.check)
    if settlement.is_repeat != entry.is_repeat and not entry.is_struck:
        yield Repeated(roll.id, settlement.is_repeat)
    if settlement.is_doubted != entry.is_doubted:
        yield Doubted(roll.id, settlement.is_doubted)
    for cause, wanted in settlement.marks.items():
        if cause not in entry.marks and wanted.boxes:
            yield wanted
    for made in entry.marks.values():
        if (boxes := _boxes_due(made, roll, settlement)) != made.boxes:
            yield made._replace(boxes=boxes, revises=True, by_hand=False)
    if entry.is_paid and roll.stakes and not settlement.brings(debts.PRICE):
        yield Refunded(roll.character, roll.id)


def objection_to(entry: LogEntry) -> Objection | None:
    """Why a roll does not count, by what is stored about it. The game master can accept any but a struck one."""
    if entry.is_struck:
        return Objection.STRUCK
    if entry.check is Check.ACCEPTED:
        return None
    if entry.is_doubted:
        return Objection.NOT_AS_WITNESSED
    if entry.is_repeat or entry.check is Check.SECOND_ANSWER:
        return Objection.SECOND_ANSWER
    if entry.check is Check.OTHER_DICE:
        return Objection.OTHER_DICE
    return Objection.OTHER_RULES if entry.check is Check.OTHER_RULES else None


def debts_of(entry: LogEntry) -> tuple[Debt, ...]:
    """The debts that a roll brings, taken or not."""
    return () if objection_to(entry) else tuple(debts.brought_by(entry))


def owed_for(entry: LogEntry) -> tuple[Debt, ...]:
    """The debts of a roll that still wait."""
    return tuple(debt for debt in debts_of(entry) if not debts.is_taken(debt, entry))


def boxes_as_rolled(roll: Roll, cause: str) -> int:
    """How many boxes a roll fills for one cause, before anyone overrules it."""
    if roll.outcome and cause in (CLOCK, HARM):
        dealt = blow(roll.game, roll.outcome, roll.margin)
        return dealt.clock if cause == CLOCK else dealt.harm
    if is_automatic(cause):
        return effects.changes_by_cause(roll).get(cause, 0)
    return next((each.boxes for each in roll.context.consequences if each.id == cause), 0)


def _place_of(entry: LogEntry, neighbours: Sequence[LogEntry]) -> rounds.Place:
    turn = rounds.turn_of(entry.roll)
    others = (rounds.turn_of(other.roll) for other in neighbours if rounds.takes_a_round(other))
    return rounds.places([turn, *(other for other in others if other.roller == turn.roller)])[turn.roll]


def _checked(roll: Roll, asked: Setup | None) -> Check | None:
    """Compare a roll with what was asked for, unless the game master's own phone throws the opposing dice."""
    if asked is None or roll.setup.has_own_dice or not roll.has_both_sides_in_one_throw:
        return None
    return requests.compare(roll.setup, asked)


def _conflict_marks(entry: LogEntry, state: CampaignState) -> Iterator[Marked]:
    roll, foe = entry.roll, state.foe
    if not (roll.outcome and not roll.setup.has_own_dice and _is_a_conflict(entry, state)) or (
        roll.missing and state.is_a_players
    ):
        return
    if foe and foe.clock:
        yield Marked(roll.context.foe, foe.clock, boxes_as_rolled(roll, CLOCK), roll.id, CLOCK)
    if state.rollers_tracks is not None:
        name = debts.rollers_track(roll, state.harm.name)
        harm = state.harm if name == state.harm.name else new_track(name, state.harm.size)
        harm = find_or_add(state.rollers_tracks, harm)
        yield Marked(debts.bearer_for(roll), harm, boxes_as_rolled(roll, HARM), roll.id, HARM)


def _is_a_conflict(entry: LogEntry, state: CampaignState) -> bool:
    """Whether the foe's clock was still running. A round is fought to its end, whoever fills the clock."""
    roll, context, foe = entry.roll, entry.roll.context, state.foe
    if context.is_conflict:
        return True
    # A player who rolled only their own side may not have known that the opponent has a clock.
    was_finished_here = not (roll.missing or roll.has_both_sides_in_one_throw)
    if foe and was_finished_here and (foe.is_in_conflict or not entry.marks.keys().isdisjoint([CLOCK, HARM])):
        return True
    earlier = (other.roll.context for other in state.neighbours if other.clock < entry.clock)
    fought = (each for each in earlier if each.is_conflict)
    return any(each.foe == context.foe and 0 < context.call <= each.call for each in fought)


def _boxes_due(made: Marked, roll: Roll, settlement: Settlement) -> int:
    """The boxes that an earlier mark should now fill. One set by hand is kept for as long as its roll counts."""
    if settlement.objection:
        return 0
    if is_automatic(made.cause):
        wanted = settlement.marks.get(made.cause)
        return wanted.boxes if wanted and not made.by_hand else made.boxes
    is_the_campaigns = any(each.id == made.cause for each in roll.context.consequences)
    return made.boxes if settlement.brings(made.cause) or not is_the_campaigns else 0
