"""Carrying out the plan for a restore: merging a backup in by union, all of it or none."""

from collections.abc import Callable
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.entities import EntityService
from counterpool.app.services.mending import Choice
from counterpool.app.services.restore_plan import Plan, choose_records
from counterpool.app.services.resuming import LeftOff, ResumeService
from counterpool.app.services.settler import Settler
from counterpool.app.storage.backups import go_through
from counterpool.app.storage.database import PAGE, StorageError, StorageWrite, Trouble
from counterpool.app.storage.library import Library
from counterpool.app.storage.store import Store
from counterpool.formats import checkpoint
from counterpool.formats.facts import FactRow, row_of
from counterpool.formats.json_stream import JsonMember
from counterpool.formats.legacy import format_2
from counterpool.validation.errors import CounterpoolError

# A lost phone may have gone on after its backup, and sent links. Its successor's clock must be later than theirs.
CLOCK_LEAP = 10_000


class Restored(NamedTuple):
    place: LeftOff  # where the backup left off
    has_moved: bool  # whether the table went there


class RestoreService(Part):
    def __init__(
        self,
        library: Library,
        entities: EntityService,
        campaigns: CampaignService,
        resuming: ResumeService,
        settler: Settler,
    ) -> None:
        self._library = library
        self._entities = entities
        self._campaigns = campaigns
        self._resuming = resuming
        self._settler = settler

    def restore(self, plan: Plan, *, revive: bool, prefer_backup: bool) -> Task[Restored]:
        """Carry out a plan.

        With `revive`, what the backup has and this device has deleted comes back. With `prefer_backup`, the backup's
        copy is taken where two differ and nothing shows which is damaged.
        """
        library, store = self._library, self._library.store
        before = self._resuming.before_restoring()
        yield from _store_all(store, plan, prefer_backup=prefer_backup)
        while store.is_behind:
            yield None
        for roll_id in plan.amended_rolls:
            self._settler.queue_received(roll_id)
        for entity_id in plan.deleted_here if revive else ():
            self._entities.bring_back(entity_id)
        for derived, real in list(format_2.split_campaigns(library.world.entities)):
            yield from self._campaigns.merge(derived, real)
        if not (plan.same or plan.updated or plan.contested):
            store.ledger.advance_to(library.clock + CLOCK_LEAP)
        library.remember(library.recent._replace(unsaved_steps=0, least_clock=library.clock))
        place = self._resuming.place_of(plan)
        return Restored(place, self._resuming.resume(place, before))


def _store_all(store: Store, plan: Plan, *, prefer_backup: bool) -> Task[None]:
    """Write a plan to storage. Memory changes only once storage has taken all of it."""
    database = store.database
    if database.is_blocked:
        yield from _hold_in_memory(store, plan, prefer_backup=prefer_backup)
        return
    staging = database.new_staging()
    try:
        yield from _read_wanted_rows(plan, lambda rows: database.stage(staging, rows))
        batch = yield from _all_but_the_rows(store, plan, prefer_backup=prefer_backup)
        yield from database.write(batch, staged=staging)
    except StorageError as error:
        cause = "Storage is full" if error.trouble is Trouble.FULL else "Storage refused it"
        raise CounterpoolError(f"{cause}, so nothing was restored. Make room, and try again.") from None
    except CounterpoolError:
        yield from database.drop_staged(staging)
        raise
    store.catch_up.look(records=True, urgently=True)
    if plan.to_fold_again:
        store.catch_up.fold_again(plan.to_fold_again)


def _hold_in_memory(store: Store, plan: Plan, *, prefer_backup: bool) -> Task[None]:
    held: dict[str, FactRow] = {}

    def hold(rows: list[FactRow]) -> Task[None]:
        held.update({row["id"]: row for row in rows})
        yield None

    yield from _read_wanted_rows(plan, hold)
    batch = yield from _all_but_the_rows(store, plan, prefer_backup=prefer_backup)
    store.adopt(StorageWrite(held, batch.records))


def _read_wanted_rows(plan: Plan, take: Callable[[list[FactRow]], Task[None]]) -> Task[None]:
    """Read the backup once more, and pass the rows that this device needs to `take`, a page at a time."""
    wanted = iter(plan.wanted)

    def take_from(members: list[JsonMember]) -> Task[None]:
        needed = [member for member in members if next(wanted)]
        if rows := [row_of(data) for member in needed for data in plan.backup.facts_in(member)]:
            yield from take(rows)

    if any(plan.wanted):
        yield from go_through(plan.file, take_from, (0, 1))
    for start in range(0, len(plan.derived), PAGE):
        yield from take(plan.derived[start : start + PAGE])


def _all_but_the_rows(store: Store, plan: Plan, *, prefer_backup: bool) -> Task[StorageWrite]:
    yield from choose_records(store, plan)  # again, as a live table may have changed ours since the preview
    chosen = (each for each in plan.records.values() if prefer_backup or each.choice is not Choice.ASK)
    return StorageWrite(
        records={record["id"]: record for each in chosen for record in each.records},
        notes={checkpoint.KEY: ""} if plan.to_fold_again else {},  # It was folded from the damaged facts.
        replacing=frozenset(plan.damaged | plan.disputed if prefer_backup else plan.damaged),
    )
