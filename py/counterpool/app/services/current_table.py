"""The set-up in hand. It belongs to this tab, and each game's last one is kept for the device."""

from counterpool.app.storage.device_records import DeviceRecords
from counterpool.app.storage.library import Library
from counterpool.formats.catalog import built_in, founding_games
from counterpool.formats.ids import new_id
from counterpool.formats.records import RECENT, TABLE, LastUsed
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.table import derive, editing, terms
from counterpool.play.table.parts import BARE_NUMBERS, Opposition, Table
from counterpool.play.table.rules import Rules
from counterpool.rules.game import Game

RECENT_GAMES = 12


class Hand:
    def __init__(self, device_records: DeviceRecords, library: Library) -> None:
        self.displaced: Table | None = None  # a saved set-up whose terms a link's has just replaced
        self.was_set = False  # by the step in hand
        self.lineage = ""  # changes with each link, and not with what the user does to the table
        self._device_records = device_records
        self._library = library
        self._table = Table(Rules(built_in(founding_games()[0])))
        self._is_saved = True
        library.campaigns.chosen_for = self._campaign_for

    def _campaign_for(self, game: Game) -> str:
        table = self._table if self._table.game.id == game.id else self.saved_as(game.id)
        return table.campaign if table else ""

    @property
    def table(self) -> Table:
        return self.up_to_date(self._table)

    def up_to_date(self, table: Table) -> Table:
        """Under the rules as they are now, with bare numbers if its sheet has gone, and out of a scene that is over."""
        library = self._library
        game = table.game if table.linked_game else library.find(table.game.id) or table.game
        campaign_id = library.campaigns.or_first(table.campaign, game)
        setting = table.rules.setting if table.linked_setting else library.campaigns.get(campaign_id).setting
        rules = Rules(game, setting)
        if library.is_hidden(table.opposition.foe) and library.opponent(table.opposition.foe) is None:
            table = table.against(Opposition())
        if table.scene:
            scene = library.campaigns.scene(table.scene)
            if scene is None or scene.ended or scene.campaign != campaign_id:
                table = editing.in_scene(table, "", library)
        roller_id = table.roller_id if derive.sheet_of(table.roller_id, game, library) else BARE_NUMBERS
        return editing.with_roller_id(table._replace(rules=rules), roller_id, library)

    def show(self, table: Table, lineage: str = "") -> None:
        """Take up a table from a link or from the browser's history, saving nothing."""
        self._table, self._is_saved = table, False
        self.lineage = lineage or new_id(8)

    def set(self, table: Table) -> None:
        """Change the table and save it, unless that would break a limit."""
        if table.game == self.table.game:
            table = editing.beside(self.saved_for(table.game), self.table, table)
        table = self.up_to_date(table)
        setup, before = derive.games_setup(table, self._library), derive.games_setup(self.table, self._library)
        is_smaller = sum(setup.sizes.values()) <= sum(before.sizes.values()) and len(setup.terms) <= len(before.terms)
        if not is_smaller or abs(setup.bonus) > abs(before.bonus):
            setup.checked()
        if not self._is_saved and table.game == self.table.game:
            saved = self.saved_for(table.game)
            if terms.one_offs(saved._replace(roller_id=table.roller_id)) - terms.one_offs(self.table):
                self.displaced = saved
        self._table = table
        self._is_saved = self.was_set = True
        self._device_records.put(TABLE, TABLE.key(table.game.id), table)
        self._device_records.put(RECENT, RECENT.name, self._recent()._replace(game=table.game.id))

    def note_as_played(self, game: Game) -> None:
        recent = self._recent()
        if game.id not in (*founding_games(), *recent.games[:1]):
            games = tuple(dict.fromkeys([game.id, *recent.games]))[:RECENT_GAMES]
            self._device_records.put(RECENT, RECENT.name, recent._replace(games=games))

    def return_to(self, game_id: str) -> bool:
        """Take up again the table that a step left for another game's, if it is still kept."""
        game = self._library.find(game_id)
        table = self.saved_as(game_id) or (game and self.saved_for(game))
        if table:
            self.set(table)
        return table is not None

    def saved_as(self, game_id: str) -> Table | None:
        return self._device_records.get(TABLE, TABLE.key(game_id))

    def saved_for(self, game: Game) -> Table:
        """The table as it was last left for a game, in the user's own setting."""
        saved = self.saved_as(game.id)
        if saved is None or self.up_to_date(saved).game != game:
            saved = Table(Rules(game))
        return self.up_to_date(saved._replace(linked_game=not self._library.has(game), linked_setting=False))

    def last(self) -> Table:
        """The table as the user left it, even in a game or a setting that came by link and was never kept."""
        saved = self.saved_as(self._recent().game)
        if saved is None:
            return self.saved_for(self.table.game)
        has_settings = self._library.campaign(saved.game).choices != Campaign()
        return self.up_to_date(saved._replace(linked_setting=saved.linked_setting and not has_settings))

    def _recent(self) -> LastUsed:
        return self._device_records.get(RECENT, RECENT.name) or LastUsed()
