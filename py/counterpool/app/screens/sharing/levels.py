"""A player's tracks, as the game master's link has them."""

from collections.abc import Iterable, Iterator

from counterpool.app.runtime.jobs import Task
from counterpool.app.screens.sharing.visitors import with_origin
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.formats.ids import new_id
from counterpool.formats.records import POST, Post
from counterpool.formats.things import CHARACTER
from counterpool.formats.tracks import MOST_READ, tracks_to_values
from counterpool.play.facts import Changed, Marked
from counterpool.play.paths import Group, read_path
from counterpool.play.shared import Member
from counterpool.play.things import differences, edits_for
from counterpool.play.tidings import FROM_THE_MASTER, Tiding, tidings
from counterpool.play.tracks import Tracks

ERRAND = "levels"


def take_up(app: App, members: Iterable[Member], last_link: int) -> Task[None]:
    """A track stays as it is if the player has changed it since the clock `last_link`, and has yet to say so."""
    for member in members:
        if character_id := with_origin(app, member.origin):
            facts = yield from logbook.facts_about(app.store, character_id)
            post = app.shelf.get(POST, POST.key(character_id)) or Post()
            unsent = set(_tracks_in(tidings(facts, max(post.through, last_link))))
            _set(app, character_id, tuple(track for track in member.tracks if track.id not in unsent))


def _tracks_in(told: Iterable[Tiding]) -> Iterator[str]:
    for _, deed in told:
        if isinstance(deed, Marked):
            yield deed.track.id
        elif isinstance(deed, Changed):
            paths = (read_path(edit.path) for edit in deed.edits)
            yield from (track_id for group, track_id, _ in paths if group is Group.TRACKS)


def _set(app: App, character_id: str, tracks: Tracks) -> None:
    sheet = app.library.character(character_id)
    if sheet is None:
        return
    wanted = {track.id: track for track in (*sheet.tracks, *tracks)}
    changes = differences(tracks_to_values(sheet.tracks), tracks_to_values(tuple(wanted.values())[:MOST_READ]))
    if changes:
        edits = edits_for(app.things.raw(character_id), changes, written={})
        app.ledger.record(Changed(character_id, CHARACTER.name, edits), fact_id=FROM_THE_MASTER + new_id())
