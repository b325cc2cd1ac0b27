"""The app as the loop runs it."""

import math

from counterpool.app.runtime.actions import Action, Event
from counterpool.app.runtime.loop import Loop, Regions
from counterpool.app.shell import addresses, frame, nav, news, undo
from counterpool.app.shell.screens import find_action, screen_for
from counterpool.app.state import App, Toast
from counterpool.validation.fields import Data

TUMBLE_SECONDS = 0.6  # a little longer than the dice take to land

__all__ = ["Program", "nav", "news", "start"]  # Importing those two lists their actions.


def start(app: App | None = None) -> Loop:
    return Loop(Program(app or App()))


class Program:
    def __init__(self, app: App) -> None:
        self.app = app
        self.effects = app.effects
        self.jobs = app.jobs
        self._seen = app.device
        self._sent: dict[str, Data] = {}
        self._tumbling_until = 0.0
        self._has_started = False

    def find(self, name: str) -> Action:
        return find_action(name)

    def act(self, action: Action, event: Event) -> None:
        app = self.app
        if event.news:
            action.call(app, event.args)
            return
        if action.rolls and app.seconds() < self._tumbling_until:
            return
        self._tumbling_until = 0.0
        if not (app.dialog and app.toast.fall):  # A fall behind a dialog has yet to be seen.
            app.toast = Toast()
        if not action.rolls:
            app.error = ""
        if action.opens_link:
            self._sent = {}
            self._has_started = True
        roll = app.roll
        with undo.noting_step(app):
            action.call(app, event.args)
        if action.rolls and (app.roll is not roll or (app.live and app.live.is_waiting)):
            self._tumbling_until = math.inf  # The tumble starts once the roll is on the page.

    def refuse(self, message: str) -> None:
        self.app.error = message
        self.effects.announce(message)

    def settle(self) -> bool:
        app = self.app
        if app.live:
            app.live.keep_going()
        if not app.store.settle():
            return False
        if self._has_started:
            self._sit_where_wanted()
        if app.live is None:
            return True
        app.live.react()
        app.live.keep_going()
        return app.store.settle() and not app.live.is_waiting

    def _sit_where_wanted(self) -> None:
        """The user may have gone live, left or taken a new invite, in this tab or another."""
        app = self.app
        membership = None if app.device.embedded else app.memberships.at(app.recent.live)
        if app.live and not app.live.is_for(membership):
            app.live.close()
            app.live = None
            app.store.sync.has_news = True
        if membership and not app.live:
            from counterpool.app.sync.session import Session

            app.live = Session(app, membership)

    def wants_painting(self) -> bool:
        has_changed, self._seen = self.app.device != self._seen, self.app.device
        has_live_news = self.app.live is not None and self.app.live.take_news()
        return self.app.store.take_news() or has_changed or has_live_news

    def page(self) -> Regions:
        app = self.app
        regions = {
            "screen": screen_for(app.route).view(app).html(),
            "dialog": app.dialog.view(app).html(error=app.error) if app.dialog else "",
            "nav": "" if app.device.embedded else frame.navigation(app).html(),
            "live": frame.live_bar(app),
            "notices": frame.messages(app).html(),
        }
        for name, details in addresses.page_effects(app).items():
            if details != self._sent.get(name):
                self._sent[name] = details
                self.effects.add(name, **details)
        app.new_page = False
        self._tumbling_until = min(self._tumbling_until, app.seconds() + TUMBLE_SECONDS)
        return regions

    def while_waiting(self) -> Regions:
        busy = frame.busy(self.app)
        return {"notices": busy.html()} if busy else {}

    def after_a_fault(self) -> Regions:
        self.app.dialog = None
        self._tumbling_until = 0.0
        return {"notices": frame.MessagesView([], self.app.error, Toast()).html(), "dialog": ""}
