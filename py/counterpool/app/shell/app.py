"""The whole app, put together from its parts. Only the shell and tests hold all of it."""

import random
import time
from collections.abc import Callable

from counterpool.app.runtime.jobs import Jobs
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.rulings import RulingService
from counterpool.app.services.settler import Settler
from counterpool.app.services.undo import UndoService
from counterpool.app.storage.library import Library
from counterpool.app.storage.store import Store


class App(Parts):
    def __init__(self, rng: random.Random | None = None, seconds: Callable[[], float] = time.monotonic) -> None:
        self.ui = Ui(seconds)
        self.rng = rng or random.SystemRandom()
        super().__init__(
            {Ui: self.ui, Jobs: self.ui.jobs, Store: Store(self.ui.jobs, self.ui.now), random.Random: self.rng}
        )
        self.library = self.get(Library)
        self.current = self.get(CurrentTable)
        self.connection = self.get(LiveConnection)
        self.settler = self.get(Settler)
        # These two listen to the settler, and so must be there before anything asks for them.
        self.undo_service = self.get(UndoService)
        self.get(RulingService)
