"""Tracks to and from plain data: as a list in a link, or field by field in facts."""

from counterpool.formats.ids import check_id
from counterpool.play.campaign.tracks import Track, Tracks
from counterpool.play.facts.entity import Values
from counterpool.play.facts.paths import Group, read_path, track_path
from counterpool.validation.checks import MAX_BOXES
from counterpool.validation.fields import Data, Fields, filled

MOST_READ = 200  # Consequences, rollers without sheets and other devices can all add tracks past the usual limit.
TRACK_KEYS = " ".join(Track._fields)


def read_track(fields: Fields) -> Track:
    size = fields.whole("size", 1, MAX_BOXES)
    level = fields.whole("filled", 0, MAX_BOXES, 0)
    return Track(fields.read("id", check_id), fields.text("name"), size, min(level, size))


def write_track(track: Track) -> Data:
    return filled(track._asdict())


def read_tracks(fields: Fields) -> Tracks:
    tracks = map(read_track, fields.tables("tracks", TRACK_KEYS, MOST_READ))
    return tuple({track.id: track for track in tracks}.values())


def write_tracks(tracks: Tracks) -> list[Data]:
    return list(map(write_track, tracks))


def tracks_to_values(tracks: Tracks) -> Values:
    return {track_path(track.id, part): getattr(track, part) for track in tracks for part in ("name", "size", "filled")}


def tracks_from_values(values: Values) -> Tracks:
    """A field of a track can outlast the rest, when one tab changes it while another removes the track."""
    found: dict[str, Data] = {}
    for path, value in values.items():
        if path.startswith(Group.TRACKS):
            _, track_id, part = read_path(path)
            found.setdefault(track_id, {"id": track_id})[part] = value
    whole = (track for track in found.values() if "name" in track and "size" in track)
    return tuple(read_track(Fields(track, None, "tracks")) for track in whole)
