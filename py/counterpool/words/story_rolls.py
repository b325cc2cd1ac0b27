"""A compact summary of a roll for a recap, which may hold thousands of them in memory."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from counterpool.play.campaign.debts import PRICE
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import Turn, turn_of
from counterpool.play.campaign.settlement import Objection, objection_to, owed_for
from counterpool.play.campaign.tracks import Track
from counterpool.play.campaign.visibility import PublicEntry
from counterpool.play.facts.fact import Marked
from counterpool.play.table.roll import Roll
from counterpool.words import results, rolls
from counterpool.words.numbers import signed
from counterpool.words.tracks import whose


class StoryRoll(NamedTuple):
    """A roll as a recap needs it.

    `chance` is that of success, where it is known. `filled` has the tracks that it left full.
    """

    turn: Turn
    clock: int
    time: str
    scene: str
    who: str
    what: str
    result: str
    succeeded: bool | None
    chance: Fraction | None
    marks: str
    filled: tuple[str, ...]
    note: str
    objection: Objection | None  # why it does not count
    owes_a_price: bool
    is_stray: bool  # Nobody made it, and nothing came of it.
    takes_a_round: bool  # as other dice, such as damage, do not

    @property
    def attempt(self) -> str:
        return f"{self.who} ({self.what})" if self.what else self.who


def story_roll(
    entry: PublicEntry,
    name_of: Callable[[str], str],
    has_filled: Callable[[Marked], bool] | None = None,
    spilled_by: Callable[[Marked], list[tuple[Track, int]]] = lambda _: [],
) -> StoryRoll:
    """Summarise a log entry.

    `name_of` gives the name of whatever has a track. `has_filled` says whether a mark filled its track, in place of the
    mark's own `fills`, which may be out of date.
    """
    roll, setup = entry.roll, entry.roll.setup
    is_as_set_up = not roll.missing and roll.unchosen is roll.result
    marks = [mark for mark in entry.marks.values() if mark.boxes]

    def track(mark: Marked) -> str:
        is_the_scenes = mark.entity == roll.context.scene
        return mark.track.name if is_the_scenes else whose(name_of(mark.entity), mark.track)

    def with_spills(mark: Marked) -> str:
        spills = (f"{other.name} {signed(boxes)}" for other, boxes in spilled_by(mark))
        return ", ".join([f"{track(mark)} {signed(mark.boxes)}", *spills])

    def filling(mark: Marked) -> str:
        taking = [other.name for other, _ in spilled_by(mark) if mark.track.clears]
        return f"{track(mark)} and marked {taking[0]}" if taking else track(mark)

    return StoryRoll(
        turn=turn_of(roll),
        clock=entry.clock,
        time=entry.time,
        scene=roll.context.scene,
        who=name_of(roll.character) or setup.who or "Someone",
        what=tried(roll, name_of(roll.context.foe)),
        result=outcome_line(entry),
        succeeded=roll.succeeded,
        chance=setup.quick_success if is_as_set_up else None,
        marks=", ".join(map(with_spills, marks)),
        filled=tuple(filling(mark) for mark in marks if (has_filled(mark) if has_filled else mark.fills)),
        note=roll.note,
        objection=objection_to(entry),
        owes_a_price=roll.stakes and any(debt.cause == PRICE for debt in owed_for(entry)),
        is_stray=not (roll.character or setup.who or marks or roll.note),
        takes_a_round=not setup.has_own_dice,
    )


def tried(roll: Roll, foes_name: str) -> str:
    """What a roll attempted. One that is named only after its opponent is told by its stat."""
    setup = roll.setup
    if foes_name and foes_name in (setup.name, setup.name.rpartition(" (")[0]):
        return f"{setup.stat} against {setup.name}" if setup.stat else f"Against {setup.name}"
    return setup.name or (setup.notation.name if setup.notation else setup.stat)


def outcome_line(entry: LogEntry) -> str:
    """A roll's result in one line, which never gives the dice of a secret roll."""
    roll = entry.roll
    if roll.missing and not roll.outcome:
        return "Rolled in secret"
    flags = [] if roll.missing else [name for _, name in results.raised(roll.result)]
    return ", ".join(filter(None, [rolls.headline(roll), *flags, rolls.dominance(roll)]))
