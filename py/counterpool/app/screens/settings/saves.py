"""Backing up, restoring, and rescuing what cannot be read."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.effects import PageEffect
from counterpool.app.runtime.files import Download, Upload
from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.services import restoring
from counterpool.app.services.restoring import ROLL, Plan, RestoreService
from counterpool.app.storage import backups
from counterpool.app.storage.library import Library
from counterpool.formats.backup import MAX_BYTES, WHAT
from counterpool.formats.entities import (
    CAMPAIGN,
    CHARACTER,
    GAME,
    KINDS,
    NOTES,
    OPPONENT,
    REQUEST,
    SCENE,
)
from counterpool.formats.records import MEMBERSHIP, original
from counterpool.play.facts.entity import Entity
from counterpool.validation.errors import series
from counterpool.words.history import entity_name
from counterpool.words.numbers import count

NAMES_SHOWN = 20
NOUNS = {
    CAMPAIGN.name: ("campaign", "campaigns"),
    CHARACTER.name: ("character", "characters"),
    OPPONENT.name: ("opponent", "opponents"),
    SCENE.name: ("scene", "scenes"),
    GAME.name: ("game", "games"),
    REQUEST.name: ("challenge or call", "challenges or calls"),
    ROLL: ("roll", "rolls"),
}


@dataclass(frozen=True)
class SavesView(View):
    template = "screens/settings/saves.html"
    held: str
    holds_keys: bool
    is_persistent: bool
    limit: int
    job: Job[None] | None
    unreadable: list[str]


@dataclass(frozen=True)
class RestoreView(View):
    template = "screens/settings/restore.html"
    lines: list[str]
    deleted_here: str
    can_restore: bool


@dataclass(frozen=True)
class RestoreDialog:
    plan: Plan

    def view(self) -> RestoreView:
        plan = self.plan
        return RestoreView(list(_preview(plan)), _names(plan.deleted_here), bool(plan.batch or plan.deleted_here))


def view(ui: Ui, library: Library) -> SavesView:
    errors = [*(error for _, error in library.records.unreadable.values()), *library.entities.unreadable().values()]
    return SavesView(
        held=_counted({name: len(library.entities.ids(kind)) for name, kind in KINDS.items()}),
        holds_keys=bool(library.memberships.campaign_ids()),
        is_persistent=ui.device.persistent,
        limit=MAX_BYTES,
        job=ui.jobs.in_background("backup") or ui.jobs.in_background("restore"),
        unreadable=list(map(str, errors)),
    )


@action
def show(ui: Ui) -> None:
    ui.go(Route.SAVES)


@action
def backup(ui: Ui, library: Library) -> None:
    def write() -> Task[None]:
        file = Download(f"counterpool-backup-{ui.now()[:10]}.json", "application/json")
        is_whole = yield from backups.gather(library.store, ui.now(), file)
        message = "Backup downloaded. Keep it somewhere other than this device."
        if library.memberships.campaign_ids():
            message += " It holds your keys to live tables, so keep it to yourself."
        if is_whole:
            library.remember(library.recent._replace(unsaved_steps=0))
        else:
            message += " Storage could not be read, so it may lack older work: keep earlier backups too."
        ui.say(message)

    ui.jobs.begin("backup", write())


@action
def preview(ui: Ui, library: Library, file: Upload) -> None:
    def plan() -> Task[None]:
        opened = yield from file.open(WHAT, MAX_BYTES)
        ui.dialog = RestoreDialog((yield from restoring.plan_restore(library.store, opened)))

    ui.jobs.begin("restore", plan())


@action
def restore(ui: Ui, library: Library, restore_service: RestoreService, revive: bool = False) -> None:
    plan = ui.need_dialog(RestoreDialog).plan
    ui.dialog = None

    def merge() -> Task[None]:
        yield from restore_service.restore(plan, revive=revive)
        ui.effects.add(PageEffect.PERSIST)
        ui.say("Restored, but only until this tab closes." if library.store.database.is_blocked else "Restored.")

    ui.jobs.begin("restore", merge())


@action
def rescue(ui: Ui, library: Library) -> None:
    items = [original(record) for record, _ in library.records.unreadable.values()]
    for entity_id in library.entities.unreadable():
        entity = library.entities.raw(entity_id)
        items.append({"id": entity_id, "kind": entity.kind, "fields": entity.values})
    ui.effects.download("counterpool-unreadable.json", "application/json", json.dumps(items, indent=1))


def _preview(plan: Plan) -> Iterator[str]:
    if plan.time:
        yield f"It was made on {plan.time[:10]}."
    if added := _counted(plan.added):
        yield f"It adds {added}."
    elif plan.added[NOTES.name]:
        yield "It adds only notes and settings."
    elif plan.added[CAMPAIGN.name] or plan.batch.records:
        yield "It adds only settings."
    elif not (plan.updated or plan.contested or plan.removed or plan.amended_rolls):
        yield "It adds nothing new."
    if any(record and record["kind"] == MEMBERSHIP.name for record in plan.batch.records.values()):
        yield "It has keys to a live table, where this device can then act as the person who made it."
    if plan.updated:
        yield f"It has later changes to {_names(plan.updated)}."
    if plan.amended_rolls:
        yield f"It has a later note or ending for {count(len(plan.amended_rolls), 'roll')}."
    if plan.contested:
        yield f"Changed both in the backup and on this device, for you to choose afterwards: {_names(plan.contested)}."
    if plan.removed:
        yield f"It removes what had been deleted by the time it was made: {_names(plan.removed)}."
    if plan.same:
        yield f"{count(plan.same, 'of its items is', 'of its items are')} on this device already."
    if plan.unreadable:
        yield f"{count(plan.unreadable, 'unreadable item stays', 'unreadable items stay')} in the file."
    if plan.updated or plan.contested or plan.removed:
        yield "Every earlier value stays in its history."


def _counted(counts: Mapping[str, int]) -> str:
    found = [count(counts[kind], *nouns) for kind, nouns in NOUNS.items() if counts.get(kind)]
    return series(found) if found else ""


def _names(entities: Mapping[str, Entity]) -> str:
    names = [entity_name(entity) for entity in entities.values()]
    if len(names) > NAMES_SHOWN:
        names[NAMES_SHOWN:] = [f"{len(names) - NAMES_SHOWN:,} more"]
    return series(names) if names else ""


SCREEN = Screen(view)
