"""Working out where a backup left off, and taking the table there after a restore."""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from counterpool.app.runtime.parts import Part
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.membership import MembershipService
from counterpool.app.services.restore_plan import Activity, Plan
from counterpool.app.services.scenes import table_in
from counterpool.app.storage.library import Library
from counterpool.formats.backup import Backup
from counterpool.formats.records import RECENT, TABLE, LastUsed, RecordKind
from counterpool.play.table import editing
from counterpool.play.table.parts import Table

T = TypeVar("T")


class LeftOff(NamedTuple):
    """Where a backup left off: a game's id, a campaign's, and that game's table if the backup has it."""

    game: str = ""
    campaign: str = ""
    table: Table | None = None


class Before(NamedTuple):
    """What a device had before a restore."""

    is_empty: bool
    running_scenes: dict[str, str]  # of every campaign, by its id
    live_campaigns: set[str]  # that it had a key to


class ResumeService(Part):
    def __init__(self, library: Library, current: CurrentTable, membership_service: MembershipService) -> None:
        self._library = library
        self._campaigns = library.campaigns
        self._current = current
        self._membership_service = membership_service

    def before_restoring(self) -> Before:
        library, campaign_ids = self._library, self._campaigns.all()
        return Before(
            is_empty=not any(library.entities.all_raw()),
            running_scenes={key: self._campaigns.running_scene(key)[0] for key in campaign_ids},
            live_campaigns=set(filter(library.memberships.at, campaign_ids)),
        )

    def place_of(self, plan: Plan) -> LeftOff:
        """Where a backup that has been restored left off. A live table that it was at comes before any other."""
        activities = sorted(self._activities(plan), key=lambda activity: activity.clock)
        recent = _record(plan.backup, RECENT, RECENT.name) or LastUsed()
        if not recent.game:
            recent = self._guess(activities, plan.last_roll)
        game_id = self._campaigns.get(recent.live).game or recent.game
        table = _record(plan.backup, TABLE, TABLE.key(game_id))
        played = (activity.campaign for activity in reversed(activities))
        candidates = [recent.live, table.campaign if table else "", *played]
        campaign_id = next((key for key in candidates if game_id and self._campaigns.get(key).game == game_id), "")
        return LeftOff(game_id, campaign_id, table)

    def resume(self, place: LeftOff, before: Before) -> bool:
        """Go to a backup's place unless the user is busy with something else, and return whether the table moved."""
        library, current = self._library, self._current
        if library.memberships.at(library.recent.live):
            return False
        if before.is_empty and place.table:
            library.records.put(TABLE, TABLE.key(place.game), place.table)
            library.remember(library.recent._replace(game=place.game))
            current.show(current.last())
            current.show_roll("")
        elif not (before.is_empty or self._is_worth_moving_to(place.campaign, before)):
            return False
        self.go_to(place)
        return True

    def go_to(self, place: LeftOff) -> None:
        """Open a place's campaign, in its running scene and with its roller. This connects to no live table."""
        library, current = self._library, self._current
        if not library.games.find(self._campaigns.get(place.campaign).game):
            return
        current.play_campaign(place.campaign)
        theirs = current.up_to_date(place.table) if place.table else current.table
        if theirs.roller_id != current.table.roller_id and theirs.roller_id in current.playable_ids:
            current.set(editing.with_character_rolling(current.table, theirs.roller_id, library))
        if membership := current.membership:
            self._membership_service.go_to_table(membership)
        their_scene = theirs.scene if theirs.campaign == place.campaign else ""
        scene_id = their_scene or self._campaigns.running_scene(place.campaign)[0]
        if scene_id not in ("", current.table.scene):
            current.set(table_in(current.table, library, scene_id, theirs.opposition.foe))

    def _is_worth_moving_to(self, campaign_id: str, before: Before) -> bool:
        """Whether to take a device that was in use to a campaign.

        It is if the backup brought the key to its live table, if the campaign is new here and no other is open, or if
        it is the open one and has gone on to another scene.
        """
        if not campaign_id:
            return False
        if self._library.memberships.at(campaign_id) and campaign_id not in before.live_campaigns:
            return True
        if campaign_id not in before.running_scenes:
            return self._current.campaign_id not in before.running_scenes
        has_gone_on = self._campaigns.running_scene(campaign_id)[0] != before.running_scenes[campaign_id]
        return has_gone_on and campaign_id == self._current.campaign_id

    def _activities(self, plan: Plan) -> Iterator[Activity]:
        """The last change to each of a backup's entities, and its last roll, where they tell of a game."""
        library = self._library
        for entity_id in plan.entity_ids:
            entity = library.entities.raw(entity_id)
            campaign_id = library.memberships.live_campaign_of(entity_id)
            game_id = self._campaigns.get(campaign_id).game or str(entity.value("game") or "")
            if entity.exists and entity.changed and game_id:
                yield Activity(entity.changed.clock, campaign_id, game_id)
        if roll := plan.last_roll:
            game_id = self._campaigns.get(roll.campaign).game or roll.game
            if library.games.find(game_id):
                yield roll._replace(game=game_id)

    def _guess(self, activities: list[Activity], last_roll: Activity | None) -> LastUsed:
        """Guess where a backup left off: in the game last played, and at that game's latest live table.

        It was at no live table if its last roll was in some other campaign of that game.
        """
        if not activities:
            return LastUsed()
        game_id = activities[-1].game
        rolled_in = last_roll.campaign if last_roll else ""
        if self._campaigns.get(rolled_in).game == game_id and not self._library.memberships.at(rolled_in):
            return LastUsed(game=game_id)
        campaign_ids = (activity.campaign for activity in reversed(activities) if activity.game == game_id)
        return LastUsed(game=game_id, live=next(filter(self._library.memberships.at, campaign_ids), ""))


def _record(backup: Backup, kind: RecordKind[T], record_id: str) -> T | None:
    record = backup.records.get(record_id)
    return kind.read(record["data"]) if record and record["kind"] == kind.name else None
