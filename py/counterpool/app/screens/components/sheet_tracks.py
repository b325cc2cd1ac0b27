"""A character's tracks and counters, as the sheet and the table show them, and marking one by hand."""

from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.entities import EntityService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.effects import by_hand
from counterpool.play.campaign.sheet_values import levels_of, other_tracks, tracks_of
from counterpool.play.campaign.tracks import Track, with_id
from counterpool.play.table.rules import belongs
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError


class ShownTrack(NamedTuple):
    """A track, under the `key` that marks it. `worse` of its filled boxes have the kind of mark called `worse_name`."""

    key: str
    track: Track
    worse: int = 0
    worse_name: str = ""


def shown(character: Character, game: Game) -> list[ShownTrack]:
    """The tracks that the game's sheet declares, and then any others."""
    rules = game.sheet
    tracks, levels = tracks_of(character, rules), levels_of(character, rules)
    found = [ShownTrack(each.id, tracks[each.id], levels[each.id].worse, each.worse) for each in rules.tracks]
    return found + [ShownTrack(track.id, track) for track in other_tracks(character, rules)]


def game_of(library: Library, current: CurrentTable, character: Character) -> Game:
    """The rules that a character is played under: the table's, if they suit them, or else their own."""
    return current.game if belongs(character.game, current.game) else library.games.need(character.game)


@action
def mark(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    character_service: CharacterService,
    entity_service: EntityService,
    character: str,
    track: str,
    boxes: int,
    worse: bool = False,
) -> None:
    """Fill or clear one box. With `worse`, it is the track's worse kind of mark."""
    sheet = library.need_character(character)
    game, step = game_of(library, current, sheet), 1 if boxes > 0 else -1
    if track in (levels := levels_of(sheet, game.sheet)):
        declared = game.sheet.track(track)
        marks = character_service.mark(character, game, by_hand(declared, levels[track], step, is_worse=worse))
    elif own := with_id(sheet.tracks, track):
        marks = [entity_service.fill_track(character, own, step)] if 0 <= own.filled + step <= own.size else []
    else:
        raise CounterpoolError("That track is no longer on the sheet.")
    ui.say(" ".join(map(library.describe_track, marks)) or "There is no box for that.", undo=bool(marks))
