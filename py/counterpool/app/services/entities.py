"""Changes that suit an entity of any kind: its notes, its tracks, and its history."""

from counterpool.app.runtime.parts import Part
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import NOTES, RECAP_EDITS, RECAP_EDITS_ID, tracks_to_values
from counterpool.play.campaign.recap_edits import RecapEdits
from counterpool.play.campaign.tracks import Track
from counterpool.play.facts.fact import Changed, Edit, Marked, Value
from counterpool.play.facts.paths import track_path


class EntityService(Part):
    def __init__(self, library: Library, writer: FactWriter) -> None:
        self._library = library
        self._writer = writer

    def save_notes(self, entity_id: str, text: str) -> None:
        if text != self._library.notes(entity_id):
            self._writer.put(NOTES, NOTES.key(entity_id), text)

    def save_recap_edits(self, edits: RecapEdits) -> None:
        self._writer.put(RECAP_EDITS, RECAP_EDITS_ID, edits)

    def add_track(self, holder: str, track: Track) -> None:
        self._writer.change(holder, tracks_to_values((track,)))

    def change_track(self, holder: str, old: Track, new: Track) -> None:
        """Record the parts that differ. A new size sets the level too, or boxes that had overflowed would come back."""
        differs = {"name": new.name != old.name, "size": new.size != old.size, "look": new.look != old.look}
        differs["filled"] = (new.size, new.filled) != (old.size, old.filled)
        self._writer.change(holder, {track_path(old.id, part): getattr(new, part) for part in differs if differs[part]})

    def remove_track(self, holder: str, track: Track) -> None:
        self._writer.change(holder, dict.fromkeys(tracks_to_values((track,))))

    def fill_track(self, holder: str, track: Track, boxes: int) -> Marked:
        return self._writer.mark(Marked(holder, track, boxes, by_hand=True))

    def choose_version(self, entity_id: str, path: str, value: Value) -> None:
        """Choose one of a field's rival values. The others stay in the entity's history."""
        entity = self._library.entities.raw(entity_id)
        self._writer.record(Changed(entity_id, entity.kind, (Edit(path, value, entity.choices[path]),)))

    def bring_back(self, entity_id: str) -> None:
        self._writer.record(Changed(entity_id, self._library.entities.raw(entity_id).kind))
