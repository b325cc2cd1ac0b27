"""What every action and view is given: the user's things, the set-up in hand, and what is on screen."""

import random
import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta, timezone
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from counterpool.app.runtime.device import Device
from counterpool.app.runtime.effects import Effects
from counterpool.app.runtime.jobs import Jobs
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.services.current_table import Hand
from counterpool.app.services.tracks import Marking
from counterpool.app.storage.entities import Entities
from counterpool.app.storage.library import Library
from counterpool.app.storage.memberships import Memberships
from counterpool.app.storage.store import Store
from counterpool.formats.links.plain import Params
from counterpool.formats.records import PREFS, RECENT, LastUsed, Prefs
from counterpool.play.campaign.campaign import Campaign, Skin
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.scenes import Scene
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import BARE_NUMBERS, Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.rules.game import Game
from counterpool.rules.rolling import RandomSource
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

T = TypeVar("T")


class Screen(NamedTuple):
    """`enter` reads the screen's own part of a link, and `address` writes it."""

    view: Callable[["App"], View]
    enter: Callable[["App", Params], None] | None = None
    address: Callable[["App"], dict[str, object]] | None = None


class Dialog(Protocol):
    def view(self, app: "App") -> View: ...


class LiveTable(Protocol):
    """What the rest of the app knows of `live/`, which is loaded only for someone who is at a live table."""

    @property
    def membership(self) -> Membership: ...

    @property
    def is_waiting(self) -> bool:
        """Whether a roll is waiting for its witness."""

    def witness(
        self, intents: Sequence[Intent | SecondIntent], then: Callable[[Sequence[RandomSource]], None]
    ) -> None: ...

    def hear(self, news: Data) -> None: ...

    def keep_going(self) -> None: ...

    def react(self) -> None:
        """Act on what others have done, now that the world is whole."""

    def take_news(self) -> bool: ...

    def is_for(self, membership: Membership | None) -> bool: ...

    def close(self) -> None: ...


class Fall(NamedTuple):
    character: str
    who: str
    lost: str
    gained: str
    colour: str


class Toast(NamedTuple):
    text: str = ""
    can_undo: bool = False
    step: str = ""  # that its Undo takes back
    button: str = ""  # of another kind, and its action
    do: str = ""
    fall: Fall | None = None


class App:
    def __init__(self, rng: random.Random | None = None, seconds: Callable[[], float] = time.monotonic) -> None:
        self.rng = rng or random.SystemRandom()
        self.seconds = seconds
        self.device = Device()
        self.effects = Effects()
        self.jobs = Jobs(self.effects)
        self.store = Store(self.jobs, self.now)
        self.device_records = self.store.device_records
        self.ledger = self.store.ledger
        self.entities = Entities(self.ledger)
        self.memberships = Memberships(self.store, self.entities)
        self.library = Library(self.entities, self.memberships)
        self.campaigns = self.library.campaigns
        self.marking = Marking(self.ledger, self.entities, self.library)
        self.hand = Hand(self.device_records, self.library)
        self.route = Route.TABLE
        self.opened = ""  # the thing that the screen is about, if it shows just one
        self.new_page = False  # whether this event earns an entry in the browser's history
        self.held_link = ""  # a link that stays in the address bar until an update can open it
        self.dialog: Dialog | None = None
        self.error = ""
        self.toast = Toast()
        self.guest_roll: Roll | None = None  # on show in an embed, and in no log
        self.guest_skin: Skin | None = None  # of what a link holds, which is in no campaign here
        self.live: LiveTable | None = None
        self._memories: dict[object, Any] = {}

    def memory(self, kind: Callable[[], T]) -> T:
        """A screen's private state, made when first asked for."""
        if kind not in self._memories:
            self._memories[kind] = kind()
        return cast(T, self._memories[kind])

    def open_dialog(self, kind: type[T]) -> T:
        if not isinstance(self.dialog, kind):
            raise CounterpoolError("That has already been done.")
        return self.dialog

    @property
    def prefs(self) -> Prefs:
        return self.device_records.get(PREFS, PREFS.name) or Prefs()

    @property
    def recent(self) -> LastUsed:
        return self.device_records.get(RECENT, RECENT.name) or LastUsed()

    def remember(self, recent: LastUsed) -> None:
        self.device_records.put(RECENT, RECENT.name, recent)

    @property
    def table(self) -> Table:
        return self.hand.table

    @property
    def game(self) -> Game:
        """The game at the table, without its setting's words."""
        return self.table.game

    @property
    def sheet(self) -> Character | None:
        """The seated character's."""
        return self.library.character(self.table.roller_id)

    @property
    def setup(self) -> Setup:
        return derive.setup_of(self.table, self.library)

    @property
    def roll(self) -> Roll | None:
        """The roll on show."""
        entry = self.ledger.shown
        return self.guest_roll or (entry.roll if entry else None)

    @property
    def campaign(self) -> Campaign:
        """The one that is being played."""
        return self.library.campaign(self.game)

    @property
    def scene(self) -> Scene | None:
        """The one that the table's rolls go into."""
        return self.campaigns.scene(self.table.scene)

    @property
    def membership(self) -> Membership | None:
        """At the live table of the campaign that is being played, connected or not."""
        return self.memberships.at(self.campaigns.current(self.game))

    def show_roll(self, roll_id: str) -> None:
        self.guest_roll = None
        self.ledger.watch(roll_id)

    def set_table(self, table: Table) -> None:
        self.hand.set(table)
        if not self.device.embedded:
            self.held_link = ""

    def play(self, game: Game) -> None:
        """Change to a game's table, as it was last left, but with the game's own dice in hand."""
        if game != self.game:
            self.show_roll("")
        self.set_table(editing.with_notation(self.hand.saved_for(game), ""))

    def play_campaign(self, campaign_id: str) -> None:
        """Change to a campaign's table. Those who sat or stood there in another campaign stay behind."""
        game = self.library.need(self.campaigns.get(campaign_id).game or campaign_id.partition(":")[2])
        if game != self.game:
            self.play(game)
        if campaign_id == self.campaigns.current(game):
            return
        table = editing.unlabelled(editing.without_rival(self.table), self.library)
        self.show_roll("")
        self.set_table(table._replace(campaign=campaign_id, roller_id=BARE_NUMBERS, helpers=(), linked_setting=False))

    def keep_game(self) -> Game:
        """The game at the table, which is saved first if it came by link, so that things can be made for it."""
        table = self.table
        kept = self.library.keep(table.game)
        if table.linked_game:
            self.set_table(table.with_kept_game(kept))
        return kept

    def go(self, route: Route, opened: str = "") -> None:
        self.route, self.opened = route, opened
        self.dialog = None
        self.new_page = True

    def say(self, message: str, *, undo: bool = False) -> None:
        """Confirm an action. With `undo`, all that this event did becomes a step that can be taken back."""
        self.toast = Toast(message, undo)
        self.effects.announce(message)

    def address(self, fragment: str, page: str = "") -> str:
        return f"{self.device.base}{page}#{fragment}"

    def now(self) -> str:
        return datetime.now(timezone(timedelta(minutes=self.device.zone))).isoformat(timespec="seconds")
