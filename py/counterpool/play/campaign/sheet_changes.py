"""What has happened to a sheet, for a reply to bring to the game master."""

from collections.abc import Iterable
from typing import NamedTuple

from counterpool.play.campaign.character import Character
from counterpool.play.campaign.tracks import CLOCK, HARM
from counterpool.play.facts.fact import Changed, CorruptionStep, Edit, Fact, Marked, Retracted, in_order
from counterpool.validation.schema import keys_not_in_links

STAYS_HERE = ("game", "origin", *keys_not_in_links(Character))
FROM_THE_MASTER = "told-"  # starts the id of a fact that the game master's link made, which is no news to them


class Undone(NamedTuple):
    """The change that was sent with this clock no longer counts."""

    clock: int


class SheetChange(NamedTuple):
    """The sender's logical clock tells one change from another, and puts them in order."""

    clock: int
    payload: Changed | CorruptionStep | Marked | Undone


def sheet_changes(facts: Iterable[Fact], since: int) -> list[SheetChange]:
    """The changes after a clock. Of several to one field only the last is told, and none that was undone unsent."""
    ordered = in_order(facts)
    clocks = {fact.id: fact.clock for fact in ordered}
    undone = {fact.payload.fact for fact in ordered if isinstance(fact.payload, Retracted)}
    told = set(STAYS_HERE)  # the fields that need no more telling
    found = []
    for fact in reversed(ordered):
        payload = fact.payload
        if fact.clock <= since or fact.id in undone or fact.id.startswith(FROM_THE_MASTER):
            continue
        if isinstance(payload, Changed) and not _is_the_making(payload):
            edits = [Edit(edit.path, edit.value) for edit in payload.edits if edit.path not in told]
            told.update(edit.path for edit in edits)
            if edits:
                found.append(SheetChange(fact.clock, Changed(payload.entity, payload.kind, tuple(edits))))
        elif isinstance(payload, CorruptionStep) or (
            isinstance(payload, Marked) and payload.cause not in (CLOCK, HARM)
        ):
            found.append(
                SheetChange(fact.clock, payload)
            )  # The game master's device works out a roll's harm for itself.
        elif isinstance(payload, Retracted) and 0 < clocks.get(payload.fact, 0) <= since:
            found.append(SheetChange(fact.clock, Undone(clocks[payload.fact])))
    return found[::-1]


def _is_the_making(payload: Changed) -> bool:
    return payload.is_whole or any(edit.path == "game" for edit in payload.edits)
