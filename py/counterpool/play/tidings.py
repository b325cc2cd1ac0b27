"""What has happened to a sheet, for a reply to bring to the game master."""

from collections.abc import Iterable
from typing import NamedTuple

from counterpool.play.facts import Changed, Edit, Fact, Marked, Retracted, Slid, in_order
from counterpool.play.tracks import CLOCK, HARM

STAYS_HERE = ("game", "origin", "campaign")
FROM_THE_MASTER = "told-"  # starts the id of a fact that the game master's link made, which is no news to them


class Undone(NamedTuple):
    """The change that was sent with this clock no longer counts."""

    clock: int


class Tiding(NamedTuple):
    """The sender's logical clock tells one change from another, and puts them in order."""

    clock: int
    deed: Changed | Slid | Marked | Undone


def tidings(facts: Iterable[Fact], since: int) -> list[Tiding]:
    """The changes after a clock. Of several to one field only the last is told, and none that was undone unsent."""
    ordered = in_order(facts)
    clocks = {fact.id: fact.clock for fact in ordered}
    undone = {fact.deed.fact for fact in ordered if isinstance(fact.deed, Retracted)}
    told = set(STAYS_HERE)  # the fields that need no more telling
    found = []
    for fact in reversed(ordered):
        deed = fact.deed
        if fact.clock <= since or fact.id in undone or fact.id.startswith(FROM_THE_MASTER):
            continue
        if isinstance(deed, Changed) and not _is_the_making(deed):
            edits = [Edit(edit.path, edit.value) for edit in deed.edits if edit.path not in told]
            told.update(edit.path for edit in edits)
            if edits:
                found.append(Tiding(fact.clock, Changed(deed.thing, deed.kind, tuple(edits))))
        elif isinstance(deed, Slid) or (isinstance(deed, Marked) and deed.cause not in (CLOCK, HARM)):
            found.append(Tiding(fact.clock, deed))  # The game master's device works out a roll's harm for itself.
        elif isinstance(deed, Retracted) and 0 < clocks.get(deed.fact, 0) <= since:
            found.append(Tiding(fact.clock, Undone(clocks[deed.fact])))
    return found[::-1]


def _is_the_making(deed: Changed) -> bool:
    return deed.is_whole or any(edit.path == "game" for edit in deed.edits)
