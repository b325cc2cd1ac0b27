"""Making, joining, changing and deleting campaigns."""

from collections.abc import Callable

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import CAMPAIGN
from counterpool.formats.facts import FactRow, campaign_in, data_in
from counterpool.formats.ids import SHORT_ID, new_id
from counterpool.play.campaign.campaign import MAX_CAMPAIGNS, Campaign
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.shared import SharedCampaign
from counterpool.play.facts.fact import Assigned, Changed, Edit
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError


class CampaignService(Part):
    def __init__(self, ui: Ui, library: Library, current: CurrentTable, writer: FactWriter, games: GameService) -> None:
        self._ui = ui
        self._library = library
        self._campaigns = library.campaigns
        self._current = current
        self._writer = writer
        self._games = games

    def create(self, settings: Campaign, game: Game, campaign_id: str = "") -> str:
        """Make a campaign and open it. If none was open, it takes in everything that has never been in a campaign."""
        if len(self._campaigns.all()) >= MAX_CAMPAIGNS:
            raise CounterpoolError(f"This device holds at most {MAX_CAMPAIGNS} campaigns. Delete one first.")
        current, is_the_first = self._current, not self._current.campaign_for(game)
        campaign_id = self._writer.put(CAMPAIGN, campaign_id or new_id(SHORT_ID), settings._replace(game=game.id))
        if is_the_first:
            self._take_in(campaign_id, game)
        if is_the_first and game == current.game:
            current.set(current.table._replace(campaign=campaign_id))
        current.play_campaign(campaign_id)
        return campaign_id

    def ensure(self) -> str:
        """The id of the campaign that is being played, which is made if there is none."""
        game = self._games.keep_current()
        return self._current.campaign_id or self.create(Campaign(), game)

    def save(self, settings: Campaign) -> None:
        """Change the settings of the campaign that is being played."""
        campaign_id = self.ensure()
        self._writer.put(CAMPAIGN, campaign_id, settings._replace(game=self._current.game.id))
        self._current.set(self._current.table._replace(linked_setting=False))

    def join(self, shared: SharedCampaign) -> None:
        """Keep a campaign that came by link, and open it. A link with no id sets up the campaign that is open."""
        self._library.entities.check_free(CAMPAIGN, shared.id)
        game = self._games.keep(shared.game)
        known = shared.id and self._campaigns.or_none(shared.id)
        if campaign_id := known if shared.id else self._current.campaign_for(game):
            came_by_link = self._campaigns.get(campaign_id).came_by_link
            self._writer.put(CAMPAIGN, campaign_id, shared.settings._replace(game=game.id, came_by_link=came_by_link))
        else:
            campaign_id = self.create(shared.settings._replace(came_by_link=bool(shared.id)), game, shared.id)
        self._current.play(game)
        self._current.play_campaign(campaign_id)

    def delete(self, campaign_id: str) -> int:
        """Delete a campaign with its scenes, lines and clocks, and return how many entities went.

        All else in it is then in no campaign.
        """
        if self._library.recent.live == campaign_id:
            raise CounterpoolError("This campaign is live, so it would go from every phone. Go offline first.")
        scenes = self._campaigns.scene_ids(campaign_id)
        gone = [campaign_id, *scenes, *(key for scene_id in scenes for key in self._campaigns.foes(scene_id))]
        gone += [*self._campaigns.lines(campaign_id), *self._campaigns.clocks(campaign_id)]
        for entity_id in gone:
            self._writer.remove(entity_id)
        return len(gone)

    def _take_in(self, campaign_id: str, game: Game) -> None:
        finders = self._campaigns.party_ids, self._campaigns.saved_opponent_ids, self._campaigns.challenges
        for entity_id in [key for find in finders for key in find("", game)]:
            if not self._library.entities.raw(entity_id).value("campaign") and self._library.is_ours(entity_id):
                self._writer.change(entity_id, {"campaign": campaign_id})
        made_at = self._library.clock

        def is_loose(entry: LogEntry) -> bool:
            has_been_in_one = self._library.entities.raw(entry.roll.context.campaign).kind
            return entry.clock <= made_at and not has_been_in_one and self._campaigns.has_roll("", game, entry.roll)

        self._ui.jobs.begin(f"take in {campaign_id}", self._assign_rolls(campaign_id, is_loose, made_in=""))

    def merge(self, campaign_id: str, into: str) -> Task[None]:
        """Move all of one campaign into another, and delete it."""
        entities = self._library.entities
        for entity_id, entity in list(entities.all_raw()):
            if campaign_id in entity.versions("campaign") and entity.value("campaign") in (campaign_id, into):
                edit = Edit("campaign", into, entity.choices["campaign"])
                self._writer.record(Changed(entity_id, entity.kind, (edit,)))
        if self._current.campaign_id == campaign_id:
            self._current.set(self._current.table._replace(campaign=into))
        self._writer.remove(campaign_id)
        yield from self._assign_rolls(into, lambda entry: entry.roll.context.campaign == campaign_id, campaign_id)

    def _assign_rolls(self, campaign_id: str, is_wanted: Callable[[LogEntry], bool], made_in: str) -> Task[None]:
        """Put the wanted rolls in a campaign. Only those that were made in none, or in `made_in`, are read."""
        wanted = []

        def note(place: str, entry: LogEntry) -> None:
            if is_wanted(entry):
                wanted.append(entry.roll.id)

        def is_worth_reading(rows: list[FactRow]) -> bool:
            return all(campaign_in(data) in ("", made_in) for data in map(data_in, rows) if isinstance(data, dict))

        yield from self._library.log.scan(note, worth_reading=is_worth_reading)
        for roll_id in wanted:
            self._writer.record(Assigned(roll_id, campaign_id))
            yield None
