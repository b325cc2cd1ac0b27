"""Every change to a sheet or another thing, and a choice wherever two people changed the same field."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.state import App, Screen
from counterpool.app.storage import logbook
from counterpool.formats.entities import CHARACTER, GAME, OPPONENT
from counterpool.formats.ids import id_of
from counterpool.play.facts.entity import Entity, Values
from counterpool.play.facts.fact import Changed, Value, in_force
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.words import history
from counterpool.words.numbers import count
from counterpool.words.times import when

CHANGES_SHOWN = 200
BACK_TO = {CHARACTER.name: Route.CHARACTERS, OPPONENT.name: Route.MASTER, GAME.name: Route.GAMES}


class Version(NamedTuple):
    key: str
    text: str
    is_in_use: bool


class Clash(NamedTuple):
    path: str
    label: str
    versions: list[Version]


class Change(NamedTuple):
    time: str
    lines: list[str]


@dataclass(frozen=True)
class HistoryView(View):
    template = "screens/characters/history.html"
    name: str
    back: Route
    sheet: str  # the id of the sheet to go back to, if this is one
    is_gone: bool
    clashes: list[Clash]
    can_keep_both: bool
    job: Job[list[Change]]


def view(app: App) -> HistoryView:
    entity_id, entity = app.opened, app.entities.raw(app.opened)
    game = _game(app, entity)
    job = app.jobs.want(("history", entity_id, app.ledger.version), lambda: _changes(app, entity_id, game))
    return HistoryView(
        name=history.entity_name(entity) if entity.kind else "",
        back=BACK_TO.get(entity.kind, Route.CAMPAIGN),
        sheet=entity_id if app.library.character(entity_id) else "",
        is_gone=entity.gone,
        clashes=[_clash(entity, path, game) for path in entity.rivals],
        can_keep_both=entity.kind == GAME.name,
        job=job,
    )


@action
def show(app: App, subject: str) -> None:
    app.go(Route.HISTORY, subject)


@action
def choose(app: App, path: str, version: str) -> None:
    entity = app.entities.raw(app.opened)
    value = _version(entity, path, version)
    app.entities.settle(app.opened, path, value)
    label = history.field_name(path, entity.values, _game(app, entity))
    app.say(f"{label}: {history.value_text(path, value, entity.values)}.", undo=True)


@action
def keep_both(app: App, path: str) -> None:
    """Make a game's other versions games of their own."""
    entity = app.entities.raw(app.opened)
    kept = [app.library.keep(GAME.read({path: rival})) for rival in entity.rivals.get(path, ())]
    if kept:
        app.entities.settle(app.opened, path, entity.values[path])
        app.say(f"Kept {kept[0].name} beside it.", undo=True)


@action
def bring_back(app: App) -> None:
    if app.entities.raw(app.opened).gone:
        app.entities.bring_back(app.opened)


def _game(app: App, entity: Entity) -> Game | None:
    game = app.library.find(str(entity.values.get("game")))
    return app.library.rules(game).shown if game else None


def _clash(entity: Entity, path: str, game: Game | None) -> Clash:
    standing = entity.versions(path)
    versions = [
        Version(id_of(value), history.value_text(path, value, entity.values), value is standing[-1])
        for value in reversed(standing)
    ]
    return Clash(path, history.field_name(path, entity.values, game), versions)


def _version(entity: Entity, path: str, key: str) -> Value:
    for value in entity.standing.get(path, ()):
        if id_of(value) == key:
            return value
    raise CounterpoolError("That has just been changed again. Choose among the versions that are there now.")


def _changes(app: App, entity_id: str, game: Game | None) -> Task[list[Change]]:
    facts = in_force((yield from logbook.facts_about(app.store, entity_id)))
    names: Values = {}
    changes = []
    for fact in facts:
        if isinstance(fact.payload, Changed):
            names |= {edit.path: edit.value for edit in fact.payload.edits if edit.value is not None}
        if lines := list(history.payload_lines(fact.payload, names, game)):
            changes.append(Change(when(fact.time, app.device.zone) or "From an earlier version", lines))
        yield None
    if len(changes) > CHANGES_SHOWN:
        earlier = count(len(changes) - CHANGES_SHOWN, "earlier change")
        changes[:-CHANGES_SHOWN] = [Change("Before that", [f"{earlier}, which a backup holds"])]
    return changes[::-1]


SCREEN = Screen(view)
