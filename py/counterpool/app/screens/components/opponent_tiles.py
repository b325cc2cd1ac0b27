"""Opponents as a scene and the campaign's list show them."""

from collections.abc import Mapping
from typing import NamedTuple

from counterpool.app.storage.library import Library
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.tracks import Track
from counterpool.play.table.rules import Rules
from counterpool.words.summaries import tile_note


class OpponentTile(NamedTuple):
    id: str
    name: str
    note: str  # their numbers, and any tracks but their clock
    clock: Track | None
    notes: str


def opponent_tiles(library: Library, foes: Mapping[str, Opponent], rules: Rules) -> list[OpponentTile]:
    return [
        OpponentTile(key, foe.name, tile_note(foe, rules), foe.clock, library.notes(key)) for key, foe in foes.items()
    ]
