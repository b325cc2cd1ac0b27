"""Every change to a sheet or another entity, and a choice wherever two people changed the same field."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.entities import EntityService
from counterpool.app.services.games import GameService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import CHARACTER, GAME, OPPONENT
from counterpool.formats.ids import id_of
from counterpool.play.facts.entity import Entity, Values
from counterpool.play.facts.fact import Changed, Value, in_force
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.words import history
from counterpool.words.names import campaign_name
from counterpool.words.numbers import count
from counterpool.words.times import when

CHANGES_SHOWN = 200
BACK_TO = {CHARACTER.name: Route.CHARACTERS, OPPONENT.name: Route.OPPONENTS, GAME.name: Route.GAMES}


class Version(NamedTuple):
    key: str
    text: str
    is_in_use: bool


class FieldConflict(NamedTuple):
    path: str
    label: str
    versions: list[Version]


class HistoryItem(NamedTuple):
    time: str
    lines: list[str]


@dataclass(frozen=True)
class HistoryView(View):
    template = "screens/characters/history.html"
    name: str
    back: Route
    sheet: str  # the id of the sheet to go back to, if this is one
    is_gone: bool
    clashes: list[FieldConflict]
    can_keep_both: bool
    job: Job[list[HistoryItem]]


def view(ui: Ui, library: Library, current: CurrentTable) -> HistoryView:
    entity_id, entity = ui.opened, library.entities.raw(ui.opened)
    game = _game(library, current, entity)
    job = ui.jobs.want(("history", entity_id, library.version), lambda: _changes(ui, library, entity_id, game))
    return HistoryView(
        name=history.entity_name(entity) if entity.kind else "",
        back=BACK_TO.get(entity.kind, Route.CAMPAIGN),
        sheet=entity_id if library.character(entity_id) else "",
        is_gone=entity.gone,
        clashes=[_clash(library, entity, path, game) for path in entity.rivals],
        can_keep_both=entity.kind == GAME.name,
        job=job,
    )


@action
def show(ui: Ui, subject: str) -> None:
    ui.go(Route.HISTORY, subject)


@action
def choose(
    ui: Ui, library: Library, current: CurrentTable, entity_service: EntityService, path: str, version: str
) -> None:
    entity = library.entities.raw(ui.opened)
    value = _version(entity, path, version)
    entity_service.choose_version(ui.opened, path, value)
    label = history.field_name(path, entity.values, _game(library, current, entity))
    ui.say(f"{label}: {_value_text(library, path, value, entity)}.", undo=True)


@action
def keep_both(ui: Ui, library: Library, game_service: GameService, entity_service: EntityService, path: str) -> None:
    """Make a game's other versions games of their own."""
    entity = library.entities.raw(ui.opened)
    kept = [game_service.keep(GAME.read({path: rival})) for rival in entity.rivals.get(path, ())]
    if kept:
        entity_service.choose_version(ui.opened, path, entity.values[path])
        ui.say(f"Kept {kept[0].name} beside it.", undo=True)


@action
def bring_back(ui: Ui, library: Library, entity_service: EntityService) -> None:
    if library.entities.raw(ui.opened).gone:
        entity_service.bring_back(ui.opened)


def _game(library: Library, current: CurrentTable, entity: Entity) -> Game | None:
    game = library.games.find(str(entity.values.get("game")))
    return current.rules_for(game).shown if game else None


def _clash(library: Library, entity: Entity, path: str, game: Game | None) -> FieldConflict:
    choices = entity.versions(path)
    versions = [
        Version(id_of(value), _value_text(library, path, value, entity), value is choices[-1])
        for value in reversed(choices)
    ]
    return FieldConflict(path, history.field_name(path, entity.values, game), versions)


def _version(entity: Entity, path: str, key: str) -> Value:
    for value in entity.choices.get(path, ()):
        if id_of(value) == key:
            return value
    raise CounterpoolError("That has just been changed again. Choose among the versions that are there now.")


def _changes(ui: Ui, library: Library, entity_id: str, game: Game | None) -> Task[list[HistoryItem]]:
    facts = in_force((yield from library.log.facts_about(entity_id)))
    names: Values = {}
    changes = []
    for fact in facts:
        if isinstance(fact.payload, Changed):
            names |= {edit.path: edit.value for edit in fact.payload.edits if edit.value is not None}
        if lines := list(history.payload_lines(fact.payload, names, game)):
            changes.append(HistoryItem(when(fact.time, ui.device.zone) or "From an earlier version", lines))
        yield None
    if len(changes) > CHANGES_SHOWN:
        earlier = count(len(changes) - CHANGES_SHOWN, "earlier change")
        changes[:-CHANGES_SHOWN] = [HistoryItem("Before that", [f"{earlier}, which a backup holds"])]
    return changes[::-1]


def _value_text(library: Library, path: str, value: Value, entity: Entity) -> str:
    """A field's value in words, with a campaign's name in place of its id."""
    if path != "campaign":
        return history.value_text(path, value, entity.values)
    campaign = library.campaigns.get(str(value))
    game = library.games.find(campaign.game)
    return campaign_name(campaign, game) if game else "None"


SCREEN = Screen(view)
