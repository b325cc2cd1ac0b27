"""The app as the loop runs it."""

import math

from counterpool.app.runtime.actions import Action, Event
from counterpool.app.runtime.effects import PageEffect
from counterpool.app.runtime.loop import Loop, Regions
from counterpool.app.runtime.ui import Toast
from counterpool.app.shell import addresses, frame, nav, news, undo
from counterpool.app.shell.app import App
from counterpool.app.shell.loading import Loader
from counterpool.app.shell.screens import find_action, screen_for
from counterpool.validation.fields import Data

TUMBLE_SECONDS = 0.6  # a little longer than the dice take to land

__all__ = ["AppProgram", "nav", "news", "start", "undo"]  # Importing those three lists their actions.


def start(app: App | None = None) -> Loop:
    return Loop(AppProgram(app or App()))


class AppProgram:
    def __init__(self, app: App) -> None:
        self.app = app
        self.effects = app.ui.effects
        self.jobs = app.ui.jobs
        self._loader = app.get(Loader)
        self._seen = app.ui.device
        self._sent: dict[str, Data] = {}
        self._tumbling_until = 0.0
        self._has_started = False
        self._has_asked_to_persist = False

    def find(self, name: str) -> Action:
        return find_action(name)

    def act(self, action: Action, event: Event) -> None:
        app = self.app
        if event.news:
            action.call(app, event.args)
            return
        if action.rolls and app.ui.seconds() < self._tumbling_until:
            return
        self._tumbling_until = 0.0
        if not (app.ui.dialog and app.ui.toast.fall):  # A fall behind a dialog has yet to be seen.
            app.ui.toast = Toast()
        if not action.rolls:
            app.ui.error = ""
        if action.opens_link:
            self._sent = {}
            self._has_started = True
        roll = app.current.roll
        with app.undo_service.step() as made:
            action.call(app, event.args)
        if made:
            self._count_work(least_steps=1)
        session = app.connection.session
        if action.rolls and (app.current.roll is not roll or (session and session.is_waiting)):
            self._tumbling_until = math.inf  # The tumble starts once the roll is on the page.

    def refuse(self, message: str) -> None:
        self.app.ui.error = message
        self.effects.announce(message)

    def flush(self) -> bool:
        connection = self.app.connection
        if connection.session:
            connection.session.keep_going()
        if not self._flush_storage():
            return False
        if self._has_started:
            self._connect_as_wanted()
            self.app.library.store.catch_up.has_news |= self.app.current.drop_lapsed_call(self.app.ui.now())
        if self._has_started and self.app.library.discord.campaign_ids():
            from counterpool.app.discord.sender import Sender

            self.app.get(Sender).keep_going()
            self.app.library.store.flush()
        if connection.session is None:
            return True
        connection.session.react()
        connection.session.keep_going()
        return self._flush_storage() and not connection.session.is_waiting

    def _flush_storage(self) -> bool:
        """Settle the rolls that have changed before saving, so that a roll and its marks go in one write."""
        store, session = self.app.library.store, self.app.connection.session
        self._loader.keep_going()
        if store.is_behind:
            store.flush()
        if not store.is_behind:
            self.app.settler.keep_going(with_received=not (session and session.is_catching_up))
        self._count_work()
        is_settled = store.flush()
        self._loader.schedule_retry()
        return is_settled and not self.app.settler.holds_up_the_page

    def _count_work(self, least_steps: int = 0) -> None:
        """Note more work that no backup holds, and ask the browser to treat storage as precious.

        Each roll is a step, even one that waited for a witness or came from another phone.
        """
        library, device = self.app.library, self.app.ui.device
        added = library.store.database.take_added()
        if steps := max(least_steps, sum(bool(row["place"]) for row in added)):
            library.remember(library.recent._replace(unsaved_steps=library.recent.unsaved_steps + steps))
        if added and not (device.persistent or device.embedded or self._has_asked_to_persist):
            self._has_asked_to_persist = True
            self.effects.add(PageEffect.PERSIST)

    def _connect_as_wanted(self) -> None:
        """Open or close the live session, as the user may have gone live or left, in this tab or another."""
        library, connection = self.app.library, self.app.connection
        membership = None if self.app.ui.device.embedded else library.memberships.at(library.recent.live)
        if connection.session and not connection.session.matches(membership):
            connection.close()
            library.store.catch_up.has_news = True
        if membership and not connection.session:
            from counterpool.app.sync.session import Session

            connection.session = self.app.call(Session, membership=membership)

    def wants_painting(self) -> bool:
        has_changed, self._seen = self.app.ui.device != self._seen, self.app.ui.device
        has_live_news = self.app.connection.session is not None and self.app.connection.session.take_news()
        has_discord_news = (status := self.app.call(frame.discord_status)) is not None and status.take_news()
        return self.app.library.store.take_news() or has_changed or has_live_news or has_discord_news

    def page(self) -> Regions:
        app, regions = self.app, self.draw()
        for name, details in app.call(addresses.page_effects).items():
            if details != self._sent.get(name):
                self._sent[name] = details
                self.effects.add(name, **details)
        app.ui.new_page = False
        self._tumbling_until = min(self._tumbling_until, app.ui.seconds() + TUMBLE_SECONDS)
        return regions

    def draw(self) -> Regions:
        app = self.app
        return {
            "screen": app.call(screen_for(app.ui.route).view).html(),
            "dialog": app.call(app.ui.dialog.view).html(error=app.ui.error) if app.ui.dialog else "",
            "nav": "" if app.ui.device.embedded else app.call(frame.navigation).html(),
            "live": app.call(frame.live_bar),
            "message": app.call(frame.message).html(),
            "notices": app.call(frame.notices).html(),
        }

    def while_waiting(self) -> Regions:
        busy = self.app.call(frame.busy)
        return {"notices": busy.html()} if busy else {}

    def after_a_fault(self) -> Regions:
        self.app.ui.dialog = None
        self._tumbling_until = 0.0
        return {"message": frame.MessageView(self.app.ui.error, Toast()).html(), "dialog": ""}
