"""Rounds: which round each roll of a scene belongs to, and which round comes next."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.membership import maker_of
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.table.roll import Roll


class Turn(NamedTuple):
    """What decides a roll's round: its id (for ordering), its roller, and the round that was asked for, if any."""

    roll: str
    roller: str
    call: int = 0


class Place(NamedTuple):
    round: int
    is_repeat: bool = False  # a second answer to the same request


class Rounds(NamedTuple):
    """A scene's rolls by round and then by roller. Other dice, such as damage, take no round."""

    by_number: dict[int, dict[str, list[LogEntry]]]
    rollers: dict[str, Roll]  # each with their latest roll, in the order that they first rolled
    others: list[LogEntry]

    @property
    def latest(self) -> int:
        return max(self.by_number, default=0)


def takes_a_round(entry: LogEntry) -> bool:
    return not (entry.is_struck or entry.roll.setup.has_own_dice)


def turn_of(roll: Roll) -> Turn:
    """Make a roll's `Turn`.

    Two people may share a name, so the name identifies the roller only when there is no sheet.
    """
    context = roll.context
    roller = roll.character or context.origin or maker_of(roll.id) + roll.setup.who.casefold()
    return Turn(roll.id, roller, context.call or int(bool(context.request)))


def answers_beside(roll: Roll, entries: Iterable[LogEntry]) -> list[LogEntry]:
    """Those of these entries that are the same roller's answers to the same request as a roll."""
    turn = turn_of(roll)
    return [entry for entry in entries if turn.call and turn_of(entry.roll)[1:] == turn[1:]]


def places(turns: Iterable[Turn]) -> dict[str, Place]:
    """Assign each roll a round.

    An answer to a request goes in the round that was asked for, and any other roll in its roller's next free one.

    >>> turns = [Turn("1", "ann"), Turn("2", "ann"), Turn("3", "ann", call=2), Turn("4", "ann", call=2)]
    >>> [tuple(place) for place in places(turns).values()]
    [(1, False), (3, False), (2, False), (2, True)]
    """
    ordered = sorted(turns)
    called = {(turn.roller, turn.call) for turn in ordered}
    answered = set()
    latest: dict[str, int] = defaultdict(int)
    found = {}
    for roll, roller, call in ordered:
        if call:
            found[roll] = Place(call, (roller, call) in answered)
            answered.add((roller, call))
        else:
            free = latest[roller] + 1
            while (roller, free) in called:
                free += 1
            found[roll] = Place(free)
        latest[roller] = max(latest[roller], found[roll].round)
    return found


def arranged(entries: Collection[LogEntry]) -> Rounds:
    """Sort a scene's rolls into rounds, leaving out those that are struck."""
    in_order = sorted(entries, key=lambda entry: entry.roll.id)
    turns = [(turn_of(entry.roll), entry) for entry in in_order if takes_a_round(entry)]
    placed = places(turn for turn, _ in turns)
    by_number: dict[int, dict[str, list[LogEntry]]] = {}
    for turn, entry in turns:
        number, is_repeat = placed[turn.roll]
        by_number.setdefault(number, {}).setdefault(turn.roller, []).append(entry._replace(is_repeat=is_repeat))
    others = [entry for entry in in_order if entry.roll.setup.has_own_dice and not entry.is_struck]
    return Rounds(dict(sorted(by_number.items())), {turn.roller: entry.roll for turn, entry in turns}, others)


def next_round(rounds: Rounds, rollers: Collection[str], asked_through: int = 0) -> int:
    """The round for these rollers' next roll: the latest if none of them is in it yet, or else the one after.

    It comes after the round `asked_through` too, whose answers may still be on their way.
    """
    is_taken = not rounds.by_number.get(rounds.latest, {}).keys().isdisjoint(rollers)
    return min(MAX_ROUND, max(rounds.latest + is_taken, asked_through + 1))


def round_to_call(rounds: Rounds, party: Collection[str], elsewhere: Collection[str], asked_through: int) -> int:
    """The round for a call to everyone. `elsewhere` are the rollers whose rolls came from other devices.

    A round that was begun on this device is not passed over while some of the party have yet to roll in it.
    """
    waiting = set(party) - rounds.by_number.get(rounds.latest, {}).keys()
    return next_round(rounds, {*waiting, *elsewhere} if waiting else rounds.rollers, asked_through)
