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
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.mending import Choice
from counterpool.app.services.restore_plan import ROLL, Plan, plan_restore
from counterpool.app.services.restoring import RestoreService
from counterpool.app.services.resuming import LeftOff, ResumeService
from counterpool.app.storage import backups
from counterpool.app.storage.library import Library
from counterpool.formats.entities import (
    CAMPAIGN,
    CAMPAIGN_CLOCK,
    CHARACTER,
    GAME,
    KEPT_TABLE,
    KINDS,
    NOTES,
    OPPONENT,
    RECAP_EDITS,
    REQUEST,
    SCENE,
    STORY_LINE,
)
from counterpool.formats.records import DISCORD, MEMBERSHIP, RULES, original
from counterpool.play.facts.entity import Entity
from counterpool.validation.errors import CounterpoolError, series
from counterpool.words.history import entity_name
from counterpool.words.numbers import count

NAMES_SHOWN = 20
NOUNS = {
    CAMPAIGN.name: ("campaign", "campaigns"),
    CHARACTER.name: ("character", "characters"),
    OPPONENT.name: ("opponent", "opponents"),
    SCENE.name: ("scene", "scenes"),
    STORY_LINE.name: ("line of story", "lines of story"),
    CAMPAIGN_CLOCK.name: ("clock", "clocks"),
    KEPT_TABLE.name: ("random table", "random tables"),
    GAME.name: ("game", "games"),
    REQUEST.name: ("request for a roll", "requests for rolls"),
    ROLL: ("roll", "rolls"),
}


@dataclass(frozen=True)
class SavesView(View):
    template = "screens/settings/saves.html"
    held: str
    holds_keys: bool
    is_persistent: bool
    job: Job[None] | None
    unreadable: list[str]


@dataclass(frozen=True)
class RestoreView(View):
    template = "screens/settings/restore.html"
    lines: list[str]
    deleted_here: str
    disputed: str
    can_restore: bool


@dataclass(frozen=True)
class RestoreDialog:
    plan: Plan

    def view(self) -> RestoreView:
        plan = self.plan
        return RestoreView(list(_preview(plan)), _names(plan.deleted_here), _disputed(plan), plan.changes_something)


@dataclass
class LastRestored:
    """Where the latest backup left off, if the table did not go there."""

    place: LeftOff | None = None


def view(ui: Ui, library: Library) -> SavesView:
    errors = [*(error for _, error in library.records.unreadable.values()), *library.entities.unreadable().values()]
    return SavesView(
        held=_counted({name: len(library.entities.ids(kind)) for name, kind in KINDS.items()}),
        holds_keys=bool(library.memberships.campaign_ids()),
        is_persistent=ui.device.persistent,
        job=next(filter(None, map(ui.jobs.in_background, ("backup", "preview", "restore"))), None),
        unreadable=list(map(str, errors)),
    )


@action
def show(ui: Ui) -> None:
    ui.go(Route.SAVES)


@action
def backup(ui: Ui, library: Library) -> None:
    def write() -> Task[None]:
        file = Download(f"counterpool-backup-{ui.now()[:10]}.json.gz", "application/gzip")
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
        ui.dialog = RestoreDialog((yield from plan_restore(library.store, file)))

    if ui.jobs.in_background("restore"):
        raise CounterpoolError("A backup is still being restored. Choose the next one when that is done.")
    ui.jobs.begin("preview", plan())


@action
def restore(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    restore_service: RestoreService,
    revive: bool = False,
    prefer_backup: bool = False,
) -> None:
    plan = ui.need_dialog(RestoreDialog).plan
    ui.dialog = None

    def merge() -> Task[None]:
        restored = yield from restore_service.restore(plan, revive=revive, prefer_backup=prefer_backup)
        ui.effects.add(PageEffect.PERSIST)
        is_saved = not library.store.database.is_blocked
        message = "Restored." if is_saved else "Restored, but only in this tab until storage opens."
        if restored.has_moved and _can_reconnect(library, current):
            message += " Tap Reconnect to go back to its live table."
        ui.say(message)
        if restored.has_moved and current.campaign_id and ui.route is Route.SAVES:
            ui.go(Route.TABLE)
        elif restored.place.campaign not in ("", current.campaign_id):
            ui.memory(LastRestored).place = restored.place
            ui.toast = ui.toast._replace(button="Open its campaign", do="settings.saves.resume")

    ui.jobs.begin("restore", merge())


@action
def resume(ui: Ui, resume_service: ResumeService) -> None:
    if place := ui.memory(LastRestored).place:
        resume_service.go_to(place)
        ui.go(Route.TABLE)


@action
def rescue(ui: Ui, library: Library) -> None:
    items = [original(record) for record, _ in library.records.unreadable.values()]
    for entity_id in library.entities.unreadable():
        entity = library.entities.raw(entity_id)
        items.append({"id": entity_id, "kind": entity.kind, "fields": entity.values})
    ui.effects.download("counterpool-unreadable.json", "application/json", json.dumps(items, indent=1))


def _can_reconnect(library: Library, current: CurrentTable) -> bool:
    membership = current.membership
    return membership is not None and not membership.is_shut_out and library.recent.live != membership.campaign


def _preview(plan: Plan) -> Iterator[str]:
    if plan.backup.time:
        yield f"It was made on {plan.backup.time[:10]}."
    taken, mended = plan.kinds_of_record(Choice.TAKE), _facts_and_keys(len(plan.damaged), plan, Choice.MEND)
    if added := _counted(plan.added):
        yield f"It adds {added}."
    elif plan.added[NOTES.name] or plan.added[RECAP_EDITS.name]:
        yield "It adds only notes and settings."
    elif taken:
        yield "It adds only settings."
    elif not (plan.updated or plan.contested or plan.removed or plan.amended_rolls or mended):
        yield "It adds nothing new."
    if mended:
        yield f"It mends what is damaged on this device: {mended}."
    if disputed := _disputed(plan):
        yield f"It differs from this device in {disputed}. Nothing shows which is right, so you choose."
    if taken[MEMBERSHIP.name]:
        yield "It has keys to a live table, where this device can then act as the person who made it."
    if taken[DISCORD.name]:
        yield "It has Discord settings. If it was posting a campaign’s rolls, this device will post them too."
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
    if unreadable := plan.backup.unreadable:
        yield f"{count(unreadable, 'unreadable item stays', 'unreadable items stay')} in the file."
    if plan.updated or plan.contested or plan.removed:
        yield "Every earlier value stays in its history."


def _disputed(plan: Plan) -> str:
    return _facts_and_keys(len(plan.disputed), plan, Choice.ASK)


def _facts_and_keys(facts: int, plan: Plan, choice: Choice) -> str:
    records = plan.kinds_of_record(choice)
    counts = {
        ("saved roll or change", "saved rolls or changes"): facts,
        ("key to a live table", "keys to live tables"): records[MEMBERSHIP.name],
        ("copy of a game’s rules", "copies of games’ rules"): records[RULES.name],
    }
    found = [count(number, *nouns) for nouns, number in counts.items() if number]
    return series(found) if found else ""


def _counted(counts: Mapping[str, int]) -> str:
    found = [count(counts[kind], *nouns) for kind, nouns in NOUNS.items() if counts.get(kind)]
    return series(found) if found else ""


def _names(entities: Mapping[str, Entity]) -> str:
    names = [entity_name(entity) for entity in entities.values()]
    if len(names) > NAMES_SHOWN:
        names[NAMES_SHOWN:] = [f"{len(names) - NAMES_SHOWN:,} more"]
    return series(names) if names else ""


SCREEN = Screen(view)
