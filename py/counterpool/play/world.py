"""The fold: any facts, in any order and with any repeats, give one world.

Each subject is folded from its own facts alone. So a world can be kept up to date without its history, by
adding a fact that comes last or, failing that, by folding that one subject again.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from counterpool.play.corruption import Debt, oldest_first
from counterpool.play.dues import Due
from counterpool.play.entries import Entry, fold_entry
from counterpool.play.facts import Deed, Fact, Retracted, is_heading, roll_in, subjects
from counterpool.play.things import Thing, fold_thing


@dataclass
class World:
    """All that play needs at hand. The rolls themselves stay in the log, but for what they leave owing."""

    things: dict[str, Thing] = field(default_factory=dict)
    debts: dict[str, Debt] = field(default_factory=dict)  # by roll id
    dues: dict[str, tuple[Due, ...]] = field(default_factory=dict)  # the same

    def is_owed(self, roll_id: str) -> bool:
        return roll_id in self.debts or roll_id in self.dues

    def debts_of(self, character_id: str) -> list[Debt]:
        return oldest_first(debt for debt in self.debts.values() if debt.character == character_id)

    def refold(self, subject: str, facts: Iterable[Fact]) -> Entry | None:
        """Take a subject anew from all of its facts. For a roll, gives its entry."""
        if not (roll_id := roll_in(subject)):
            self.things[subject] = fold_thing(facts)
            return None
        entry = fold_entry(facts)
        self.debts.pop(roll_id, None)
        self.dues.pop(roll_id, None)
        if entry and (debt := entry.debt):
            self.debts[roll_id] = debt
        if entry and (dues := entry.dues):
            self.dues[roll_id] = dues
        return entry

    def extend(self, thing_id: str, fact: Fact) -> bool:
        """Add a fact to a thing. False if that takes its history: the fact is late, or retracts another."""
        thing = self.things.get(thing_id, Thing())
        if isinstance(fact.deed, Retracted) or (thing.last and fact.order <= thing.last):
            return False
        self.things[thing_id] = thing.after(fact)
        return True


def folded_subjects(deed: Deed) -> list[str]:
    return [subject for subject in subjects(deed) if not is_heading(subject)]


def by_subject(facts: Iterable[Fact]) -> dict[str, list[Fact]]:
    grouped = defaultdict(list)
    for fact in facts:
        for subject in folded_subjects(fact.deed):
            grouped[subject].append(fact)
    return grouped


def fold(facts: Iterable[Fact]) -> World:
    world = World()
    for subject, history in by_subject(facts).items():
        world.refold(subject, history)
    return world
