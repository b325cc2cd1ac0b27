"""How far a session has gone through storage, so that the next start reads only the later facts."""

import json

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.database import StorageWrite
from counterpool.app.storage.library import Library
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.feed import Feed
from counterpool.app.sync.outbox import Outbox
from counterpool.formats.ids import id_of
from counterpool.play.campaign.membership import Membership

BETWEEN_WRITES = 20.0  # seconds


class SyncCursor:
    def __init__(
        self, ui: Ui, library: Library, membership: Membership, archive: Archive, outbox: Outbox, feed: Feed
    ) -> None:
        self._ui = ui
        self._library = library
        self._key = f"live:{membership.campaign}:{membership.person}"
        self._archive = archive
        self._outbox = outbox
        self._feed = feed
        self._written = ""
        self._written_at = ui.seconds()

    def resume(self) -> Task[int]:
        """Restore the saved state, and return the position to go on from: 0 if the cursor is missing or damaged."""
        stored = yield from self._library.store.database.note(self._key)
        checksum, _, text = stored.partition(" ")
        if checksum != id_of(text):
            return 0
        cursor = json.loads(text)
        self._archive.resume(cursor["archive"])
        self._outbox.introduced = set(cursor["told"])
        for roll_id, clock in cursor["feed"].items():
            self._feed.add(roll_id, clock)
        return int(cursor["through"])

    def save_if_due(self) -> None:
        """Save the cursor at the current position, unless a fact before it has still to be sent or stored."""
        database = self._library.store.database
        if self._ui.seconds() < self._written_at + BETWEEN_WRITES or database.unsaved.rows or not self._outbox.is_empty:
            return
        self._written_at = self._ui.seconds()
        cursor = {
            "through": self._library.store.ledger.through,
            "told": sorted(self._outbox.introduced),
            "feed": {roll_id: item.clock for roll_id, item in self._feed.items.items()},
            "archive": self._archive.to_data(),
        }
        if (text := json.dumps(cursor)) != self._written:
            self._written = text
            database.add(StorageWrite(notes={self._key: f"{id_of(text)} {text}"}))
