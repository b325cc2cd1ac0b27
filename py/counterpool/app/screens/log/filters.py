"""Which rolls of the log are wanted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.library import Library
from counterpool.app.storage.logbook import Scanned
from counterpool.formats.facts import FactRow, data_in
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.table.roll import Roll, Source
from counterpool.play.table.rules import Rules
from counterpool.words.names import unaccented

_SEARCHED = ("who", "name", "stat", "rival")


class OutcomeFilter(StrEnum):
    ANY = ""
    SUCCESS = "success"
    FAILURE = "failure"


class SourceFilter(StrEnum):
    ANY = ""
    ROLLED = "rolled"
    TYPED = "typed"


class Filter(NamedTuple):
    text: str = ""
    game: str = ""
    ending: OutcomeFilter = OutcomeFilter.ANY
    dice: SourceFilter = SourceFilter.ANY

    def may_match(self, rows: list[FactRow], find_rules: Callable[[str], Rules | None]) -> bool:
        """Whether a roll's unparsed facts may match the search. This quick check spares reading most of a long log."""
        if not self.text:
            return True
        words = []
        for data in map(data_in, rows):
            if isinstance(data, dict):
                roll = data.get("roll")
                words += [roll.get(key, "") for key in _SEARCHED] if isinstance(roll, dict) else [data.get("note", "")]
                rules = find_rules(data["rules"]) if isinstance(data.get("rules"), str) else None
                words += _dice_and_labels(rules)
        return self._is_found_in(map(str, words))

    def matches(self, roll: Roll) -> bool:
        words = [getattr(roll.setup, key) for key in _SEARCHED]
        source = SourceFilter.ROLLED if roll.source is Source.ROLLED else SourceFilter.TYPED
        return (
            self._is_found_in([*filter(None, words), *roll.notes, *_dice_and_labels(roll.setup.rules)])
            and self.game in ("", roll.setup.rules.id)
            and self.ending in (OutcomeFilter.ANY, _ending(roll))
            and self.dice in (SourceFilter.ANY, source)
        )

    def _is_found_in(self, texts: Iterable[str]) -> bool:
        if not self.text:
            return True
        searched = unaccented(" ".join(texts))
        return all(word in searched for word in unaccented(self.text).split())


@dataclass
class LogState:
    filter: Filter = field(default_factory=Filter)
    pages: list[str] = field(default_factory=list)  # the place that each later page starts before
    version: int = 0  # of the ledger, when the log was last opened


def each_roll(
    library: Library,
    wanted: Filter,
    visit: Callable[[str, Roll], bool | None],
    before: str = "",
    visit_unshown: Callable[[str, str], bool] | None = None,
) -> Task[Scanned]:
    """Visit the wanted rolls. Those that were never shown match no filter, having no dice."""

    def look(place: str, entry: LogEntry) -> bool | None:
        return visit(place, entry.roll) if wanted.matches(entry.roll) else None

    may_match = partial(wanted.may_match, find_rules=library.records.find_rules)
    return library.log.scan(look, before, may_match, visit_unshown=None if any(wanted) else visit_unshown)


def _ending(roll: Roll) -> OutcomeFilter:
    if roll.succeeded is None:
        return OutcomeFilter.ANY
    return OutcomeFilter.SUCCESS if roll.succeeded else OutcomeFilter.FAILURE


def _dice_and_labels(rules: Rules | None) -> list[str]:
    return [rules.id] if rules and rules.notation else []
