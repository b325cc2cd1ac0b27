"""How far a session has gone through storage, so that the next start reads only the later facts."""

import json

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import StorageWrite
from counterpool.app.storage.library import Library
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.feed import Feed
from counterpool.app.sync.outbox import Outbox
from counterpool.app.sync.rejudging import Rejudging
from counterpool.app.sync.suspect_rolls import SuspectRolls
from counterpool.formats.ids import id_of
from counterpool.play.campaign.membership import Membership

LEAST_BETWEEN_WRITES = 32  # facts
BATCHES_FOR_A_FACT = 100  # A large cursor is written less often.


class SyncCursor:
    def __init__(
        self,
        library: Library,
        membership: Membership,
        archive: Archive,
        rejudging: Rejudging,
        outbox: Outbox,
        feed: Feed,
        suspect_rolls: SuspectRolls,
    ) -> None:
        self._store = library.store
        self._key = f"live-2:{membership.campaign}:{membership.person}"
        self._archive = archive
        self._rejudging = rejudging
        self._outbox = outbox
        self._feed = feed
        self._suspect_rolls = suspect_rolls
        self._through = 0

    def resume(self) -> Task[int]:
        """Restore the saved state, and return the position to go on from: 0 if the cursor is missing or damaged."""
        stored = yield from self._store.database.note(self._key)
        checksum, _, text = stored.partition(" ")
        if checksum != id_of(text):
            return 0
        cursor = json.loads(text)
        self._archive.resume(cursor["archive"])
        self._rejudging.resume(cursor["review"])
        self._outbox.introduced = set(cursor["told"])
        self._suspect_rolls.unchecked |= cursor["unchecked"]
        for roll_id, clock in cursor["feed"].items():
            self._feed.add(roll_id, clock)
        self._through = int(cursor["through"])
        return self._through

    def save_if_due(self) -> None:
        """Save the cursor at the current position, unless a fact before it has still to be sent or stored."""
        database, through = self._store.database, self._store.ledger.through
        between_writes = max(LEAST_BETWEEN_WRITES, self._archive.index.count // BATCHES_FOR_A_FACT)
        if through < self._through + between_writes or database.unsaved.rows or not self._outbox.is_empty:
            return
        self._through = through
        cursor = {
            "through": through,
            "told": sorted(self._outbox.introduced),
            "feed": {roll_id: item.clock for roll_id, item in self._feed.items.items()},
            "unchecked": self._suspect_rolls.unchecked,
            "archive": self._archive.to_data(),
            "review": self._rejudging.to_data(),
        }
        text = json.dumps(cursor)
        database.add(StorageWrite(notes={self._key: f"{id_of(text)} {text}"}))
