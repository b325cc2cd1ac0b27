"""How far a session has gone through storage, so that the next start reads only the later facts."""

import json

from counterpool.app.live.archive import Archive
from counterpool.app.live.feed import Feed
from counterpool.app.live.outbox import Outbox
from counterpool.app.runtime.jobs import Task
from counterpool.app.state import App
from counterpool.app.storage.database import Batch
from counterpool.formats.ids import id_of
from counterpool.play.seats import Seat

BETWEEN_WRITES = 20.0  # seconds


class Bookmark:
    def __init__(self, app: App, seat: Seat, archive: Archive, outbox: Outbox, feed: Feed) -> None:
        self._app = app
        self._key = f"live:{seat.campaign}:{seat.person}"
        self._archive = archive
        self._outbox = outbox
        self._feed = feed
        self._written = ""
        self._written_at = app.seconds()

    def resume(self) -> Task[int]:
        """Gives the position to go on from, which is the start if the bookmark is missing or damaged."""
        stored = yield from self._app.store.database.note(self._key)
        checksum, _, text = stored.partition(" ")
        if checksum != id_of(text):
            return 0
        bookmark = json.loads(text)
        self._archive.resume(bookmark["archive"])
        self._outbox.introduced = set(bookmark["told"])
        for roll_id, clock in bookmark["feed"].items():
            self._feed.add(roll_id, clock)
        return int(bookmark["through"])

    def move_up(self) -> None:
        """Only when nothing before it has still to be sent or stored."""
        app, database = self._app, self._app.store.database
        if app.seconds() < self._written_at + BETWEEN_WRITES or database.unsaved.rows or not self._outbox.is_empty:
            return
        self._written_at = app.seconds()
        bookmark = {
            "through": app.ledger.through,
            "told": sorted(self._outbox.introduced),
            "feed": {roll_id: item.clock for roll_id, item in self._feed.items.items()},
            "archive": self._archive.to_data(),
        }
        if (text := json.dumps(bookmark)) != self._written:
            self._written = text
            database.add(Batch(notes={self._key: f"{id_of(text)} {text}"}))
