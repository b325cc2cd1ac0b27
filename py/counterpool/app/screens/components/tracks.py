"""The tracks and notes of a character, an opponent or a scene, which is their `holder`."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.state import App
from counterpool.formats.entities import MAX_NOTES, tracks_to_values
from counterpool.play.campaign.tracks import MAX_TRACKS, Track, new_track, with_id
from counterpool.play.facts.fact import Marked
from counterpool.play.facts.paths import track_path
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

    def view(self, app: App) -> TrackView:
        track = with_id(app.marking.tracks(self.holder), self.track)
        return TrackView(self.holder, tracks.whose(app.marking.name(self.holder), track) if track else GONE, track)


def read_boxes(typed: str, what: str = "The number of boxes") -> int:
    return checks.whole(typed, what, 1, checks.MAX_BOXES)


def standing(app: App, mark: Marked) -> str:
    """Where a mark has left its track."""
    holder, track = app.marking.name(mark.entity), app.marking.now(mark)
    return tracks.is_full(holder, track) if track.is_full else f"{tracks.whose(holder, track)}: {tracks.level(track)}."


@action
def fill(app: App, holder: str, track: str, boxes: int) -> None:
    chosen = _need(app, holder, track)
    if boxes := max(-chosen.filled, min(chosen.room, boxes)):
        app.say(standing(app, app.marking.step(holder, chosen, boxes)), undo=True)


@action
def add(app: App, holder: str, name: str, number: str) -> None:
    if not app.entities.raw(holder).exists:
        raise CounterpoolError(GONE)
    held = app.marking.tracks(holder)
    if len(held) >= MAX_TRACKS:
        raise CounterpoolError(f"There is room for {MAX_TRACKS} tracks here. Remove one first.")
    track = new_track(_free_name(app, holder, name), read_boxes(number))
    while with_id(held, track.id):  # One that was made with this name has been given another.
        track = track._replace(id=new_track(f"{track.id} again", track.size).id)
    app.entities.change(holder, tracks_to_values((track,)))
    app.effects.announce(f"Added {track.name}.")


@action
def edit(app: App, holder: str, track: str) -> None:
    app.dialog = TrackDialog(holder, _need(app, holder, track).id)


@action
def save(app: App, holder: str, track: str, name: str, size: str, filled: str) -> None:
    old, boxes = _need(app, holder, track), read_boxes(size)
    level = checks.whole(filled or 0, "The number filled", 0, checks.MAX_BOXES if filled == str(old.filled) else boxes)
    new = Track(old.id, _free_name(app, holder, name, but=old.id), boxes, min(level, boxes))
    # A new size sets the level too, or else boxes that had overflowed would come back.
    changed = {"name": new.name != old.name, "size": new.size != old.size, "filled": new[2:] != old[2:]}
    changes = {track_path(old.id, part): getattr(new, part) for part, differs in changed.items() if differs}
    app.dialog = None
    if changes:
        app.entities.change(holder, changes)
        app.say(standing(app, Marked(holder, new, 0)), undo=True)


@action
def remove(app: App, holder: str, track: str) -> None:
    gone = _need(app, holder, track)
    app.entities.change(holder, dict.fromkeys(tracks_to_values((gone,))))
    app.dialog = None
    app.say(f"Removed {tracks.whose(app.marking.name(holder), gone)}.", undo=True)


@action
def notes(app: App, holder: str, value: str) -> None:
    app.library.save_notes(holder, checks.lines(value, "The notes", MAX_NOTES))


def _need(app: App, holder: str, track_id: str) -> Track:
    if (track := with_id(app.marking.tracks(holder), track_id)) is None:
        raise CounterpoolError(GONE)
    return track


def _free_name(app: App, holder: str, typed: str, but: str = "") -> str:
    name = checks.text(typed, "The track’s name", required=True)
    if any(folded(track.name) == folded(name) and track.id != but for track in app.marking.tracks(holder)):
        raise CounterpoolError(f"There is a track called {name} here already.")
    return name
