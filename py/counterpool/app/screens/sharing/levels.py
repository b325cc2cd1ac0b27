"""A player's tracks, as the game master's link has them."""

from collections.abc import Iterable, Iterator

from counterpool.app.runtime.jobs import Task
from counterpool.app.screens.sharing.imported_characters import with_origin
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.formats.entities import CHARACTER, tracks_to_values
from counterpool.formats.ids import new_id
from counterpool.formats.records import POST, Post
from counterpool.play.campaign.shared import Member
from counterpool.play.campaign.sheet_changes import FROM_THE_MASTER, SheetChange, sheet_changes
from counterpool.play.campaign.tracks import MOST_READ, Tracks
from counterpool.play.facts.entity import differences, edits_for
from counterpool.play.facts.fact import Changed, Marked
from counterpool.play.facts.paths import Group, read_path

JOB = "levels"


def take_up(app: App, members: Iterable[Member], last_link: int) -> Task[None]:
    """A track stays as it is if the player has changed it since the clock `last_link`, and has yet to say so."""
    for member in members:
        if character_id := with_origin(app, member.origin):
            facts = yield from logbook.facts_about(app.store, character_id)
            post = app.device_records.get(POST, POST.key(character_id)) or Post()
            unsent = set(_tracks_in(sheet_changes(facts, max(post.through, last_link))))
            _set(app, character_id, tuple(track for track in member.tracks if track.id not in unsent))


def _tracks_in(told: Iterable[SheetChange]) -> Iterator[str]:
    for _, payload in told:
        if isinstance(payload, Marked):
            yield payload.track.id
        elif isinstance(payload, Changed):
            paths = (read_path(edit.path) for edit in payload.edits)
            yield from (track_id for group, track_id, _ in paths if group is Group.TRACKS)


def _set(app: App, character_id: str, tracks: Tracks) -> None:
    sheet = app.library.character(character_id)
    if sheet is None:
        return
    wanted = {track.id: track for track in (*sheet.tracks, *tracks)}
    changes = differences(tracks_to_values(sheet.tracks), tracks_to_values(tuple(wanted.values())[:MOST_READ]))
    if changes:
        edits = edits_for(app.entities.raw(character_id), changes, written={})
        app.ledger.record(Changed(character_id, CHARACTER.name, edits), fact_id=FROM_THE_MASTER + new_id())
