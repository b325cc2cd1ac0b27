"""Making, joining, changing and deleting campaigns."""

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
from counterpool.play.facts.fact import Assigned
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
        """Delete a campaign with its scenes, and return how many entities went.

        All else in it is then in no campaign.
        """
        if self._library.recent.live == campaign_id:
            raise CounterpoolError("This campaign is live, so it would go from every phone. Go offline first.")
        scenes = self._campaigns.scene_ids(campaign_id)
        gone = [campaign_id, *scenes, *(key for scene_id in scenes for key in self._campaigns.foes(scene_id))]
        for entity_id in gone:
            self._writer.remove(entity_id)
        return len(gone)

    def _take_in(self, campaign_id: str, game: Game) -> None:
        finders = self._campaigns.party_ids, self._campaigns.saved_opponent_ids, self._campaigns.challenges
        for entity_id in [key for find in finders for key in find("", game)]:
            if not self._library.entities.raw(entity_id).value("campaign") and self._library.is_ours(entity_id):
                self._writer.change(entity_id, {"campaign": campaign_id})
        self._ui.jobs.begin(f"take in {campaign_id}", self._take_in_rolls(campaign_id, game))

    def _take_in_rolls(self, campaign_id: str, game: Game) -> Task[None]:
        made_at, loose = self._library.clock, []

        def note(place: str, entry: LogEntry) -> None:
            roll = entry.roll
            if not roll.context.campaign and entry.clock <= made_at and self._campaigns.has_roll("", game, roll):
                loose.append(roll.id)

        def may_be_loose(rows: list[FactRow]) -> bool:
            """Whether a roll may be in no campaign. This quick check spares reading the rolls of other campaigns."""
            return not any(isinstance(data := data_in(row), dict) and campaign_in(data) for row in rows)

        yield from self._library.log.scan(note, worth_reading=may_be_loose)
        for roll_id in loose:
            self._writer.record(Assigned(roll_id, campaign_id))
            yield None
