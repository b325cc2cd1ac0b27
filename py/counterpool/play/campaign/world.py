"""The current state of play, folded from facts. Neither their order nor repeats make a difference.

Each subject is folded from its own facts alone. So a world can be kept up to date without its history, by
adding a fact that comes last or, failing that, by folding that one subject again.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from counterpool.play.campaign.debts import PRICE, Debt, oldest_first
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.campaign.settlement import owed_for
from counterpool.play.facts.entity import Entity, fold_entity
from counterpool.play.facts.fact import Fact, Payload, Retracted, is_heading, roll_in, subjects


@dataclass
class World:
    """The current state: every entity, and what rolls have left owing. The rolls themselves stay in the log."""

    entities: dict[str, Entity] = field(default_factory=dict)
    debts: dict[str, tuple[Debt, ...]] = field(default_factory=dict)  # by roll id
    revision: int = field(default=0, compare=False)  # rises whenever an entity changes

    @property
    def all_debts(self) -> list[Debt]:
        return oldest_first(chain.from_iterable(self.debts.values()))

    def debts_of(self, holder: str) -> list[Debt]:
        return [debt for debt in self.all_debts if debt.holder == holder]

    def prices_of(self, character_id: str) -> list[Debt]:
        """What a character owes to corruption."""
        return [debt for debt in self.debts_of(character_id) if debt.cause == PRICE]

    def refold(self, subject: str, facts: Iterable[Fact]) -> LogEntry | None:
        """Rebuild one subject from all of its facts. For a roll, return its log entry."""
        if not (roll_id := roll_in(subject)):
            self.entities[subject] = fold_entity(facts)
            self.revision += 1
            return None
        entry = fold_entry(facts)
        self.debts.pop(roll_id, None)
        if entry and (owed := owed_for(entry)):
            self.debts[roll_id] = owed
        return entry

    def extend(self, entity_id: str, fact: Fact) -> bool:
        """Apply one more fact to an entity.

        Return False if the entity must be refolded instead, because the fact is late or retracts another.
        """
        entity = self.entities.get(entity_id, Entity())
        if isinstance(fact.payload, Retracted) or (entity.last and fact.order <= entity.last):
            return False
        self.entities[entity_id] = entity.after(fact)
        self.revision += 1
        return True


def folded_subjects(payload: Payload) -> list[str]:
    return [subject for subject in subjects(payload) if not is_heading(subject)]


def by_subject(facts: Iterable[Fact]) -> dict[str, list[Fact]]:
    grouped = defaultdict(list)
    for fact in facts:
        for subject in folded_subjects(fact.payload):
            grouped[subject].append(fact)
    return grouped


def fold(facts: Iterable[Fact]) -> World:
    world = World()
    for subject, history in by_subject(facts).items():
        world.refold(subject, history)
    return world
