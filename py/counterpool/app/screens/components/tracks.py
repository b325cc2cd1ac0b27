"""The tracks and notes of a character, an opponent or a scene, which is their `holder`."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.entities import EntityService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import MAX_NOTES
from counterpool.play.campaign.tracks import MAX_TRACKS, Track, new_track, with_id
from counterpool.play.facts.fact import Marked
from counterpool.rules.sheet import Look
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words import tracks
from counterpool.words.names import folded

GONE = "That is no longer here. It may have been deleted in another tab."


@dataclass(frozen=True)
class TrackView(View):
    template = "components/track.html"
    holder: str
    title: str
    track: Track | None


@dataclass(frozen=True)
class TrackDialog:
    holder: str
    track: str

    def view(self, library: Library) -> TrackView:
        track = with_id(library.tracks(self.holder), self.track)
        return TrackView(self.holder, tracks.whose(library.name(self.holder), track) if track else GONE, track)


def read_boxes(typed: str, what: str = "The number of boxes") -> int:
    return checks.whole(typed, what, 1, checks.MAX_BOXES)


@action
def fill(ui: Ui, library: Library, entity_service: EntityService, holder: str, track: str, boxes: int) -> None:
    chosen = _need(library, holder, track)
    if boxes := max(-chosen.filled, min(chosen.room, boxes)):
        ui.say(library.describe_track(entity_service.fill_track(holder, chosen, boxes)), undo=True)


@action
def add(
    ui: Ui,
    library: Library,
    entity_service: EntityService,
    holder: str,
    name: str,
    number: str,
    look: Look = Look.BOXES,
) -> None:
    if not library.entities.raw(holder).exists:
        raise CounterpoolError(GONE)
    held = library.tracks(holder)
    if len(held) >= MAX_TRACKS:
        raise CounterpoolError(f"There is room for {MAX_TRACKS} tracks here. Remove one first.")
    track = new_track(_free_name(library, holder, name), read_boxes(number))._replace(look=look)
    while with_id(held, track.id):  # One that was made with this name has been given another.
        track = track._replace(id=new_track(f"{track.id} again", track.size).id)
    entity_service.add_track(holder, track)
    ui.effects.announce(f"Added {track.name}.")


@action
def edit(ui: Ui, library: Library, holder: str, track: str) -> None:
    ui.dialog = TrackDialog(holder, _need(library, holder, track).id)


@action
def save(
    ui: Ui, library: Library, entity_service: EntityService, holder: str, track: str, name: str, size: str, filled: str
) -> None:
    old, boxes = _need(library, holder, track), read_boxes(size)
    level = checks.whole(filled or 0, "The number filled", 0, checks.MAX_BOXES if filled == str(old.filled) else boxes)
    new = old._replace(name=_free_name(library, holder, name, but=old.id), size=boxes, filled=min(level, boxes))
    ui.dialog = None
    if new != old:
        entity_service.change_track(holder, old, new)
        ui.say(library.describe_track(Marked(holder, new, 0)), undo=True)


@action
def remove(ui: Ui, library: Library, entity_service: EntityService, holder: str, track: str) -> None:
    gone = _need(library, holder, track)
    entity_service.remove_track(holder, gone)
    ui.dialog = None
    ui.say(f"Removed {tracks.whose(library.name(holder), gone)}.", undo=True)


@action
def notes(entity_service: EntityService, holder: str, value: str) -> None:
    entity_service.save_notes(holder, checks.lines(value, "The notes", MAX_NOTES))


def _need(library: Library, holder: str, track_id: str) -> Track:
    if (track := with_id(library.tracks(holder), track_id)) is None:
        raise CounterpoolError(GONE)
    return track


def _free_name(library: Library, holder: str, typed: str, but: str = "") -> str:
    name = checks.text(typed, "The track’s name", required=True)
    if any(folded(track.name) == folded(name) and track.id != but for track in library.tracks(holder)):
        raise CounterpoolError(f"There is a track called {name} here already.")
    return name
