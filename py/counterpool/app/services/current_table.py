"""The table that this tab is at: its set-up, its campaign and the roll on show.

Each game's last table is kept for the device. That is a record, so nothing here makes a fact.
"""

from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.formats.catalog import built_in, founding_games
from counterpool.formats.ids import new_id
from counterpool.formats.records import TABLE
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import Scene
from counterpool.play.campaign.visibility import PublicSetup
from counterpool.play.table import derive, editing, terms
from counterpool.play.table.parts import BARE_NUMBERS, Opposition, Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.words.names import sort_key

RECENT_GAMES = 12


class CurrentTable(Part):
    def __init__(self, ui: Ui, library: Library) -> None:
        self.displaced: Table | None = None  # a saved set-up whose terms a link's has just replaced
        self.was_set = False  # during the current undo step
        self.lineage = ""  # changes with each link, and not with what the user does to the table
        self.guest_roll: Roll | None = None  # on show from an embed, and in no log
        self._ui = ui
        self._library = library
        self._campaigns = library.campaigns
        self._table = Table(Rules(built_in(founding_games()[0])))
        self._is_saved = True

    @property
    def table(self) -> Table:
        return self.up_to_date(self._table)

    @property
    def game(self) -> Game:
        """The game at the table, without its setting's words."""
        return self._game_of(self._table)

    @property
    def rules(self) -> Rules:
        """The game in the campaign's words, even where a link has brought others to the table."""
        return self._campaigns.rules(self.campaign_id, self.game)

    @property
    def setup(self) -> Setup:
        return derive.setup_of(self.table, self._library)

    @property
    def public_setup(self) -> PublicSetup:
        return self._library.public.setup(self.table, self._library)

    @property
    def faces_hidden_opponent(self) -> bool:
        return self._table.opposition.foe in self._library.public.hidden

    @property
    def sheet(self) -> Character | None:
        """The sheet of the character who is rolling."""
        return self._library.character(self.table.roller_id)

    @property
    def entry(self) -> LogEntry | None:
        """The log's entry for the roll on show."""
        return None if self.guest_roll else self._library.store.ledger.shown

    @property
    def roll(self) -> Roll | None:
        return self.guest_roll or (self.entry.roll if self.entry else None)

    def need_roll(self) -> Roll:
        if self.roll is None:
            raise CounterpoolError("Roll first.")
        return self.roll

    @property
    def campaign_id(self) -> str:
        """The campaign that is being played, which is empty for none."""
        return self.campaign_of(self._table)

    @property
    def campaign(self) -> Campaign:
        return self._campaigns.get(self.campaign_id)

    @property
    def scene(self) -> Scene | None:
        """The scene that the table's rolls go into."""
        return self._campaigns.scene(self.table.scene)

    @property
    def membership(self) -> Membership | None:
        """This person's membership of the campaign's live table, connected or not."""
        return self._library.memberships.at(self.campaign_id)

    @property
    def party_ids(self) -> list[str]:
        return self._campaigns.party_ids(self.campaign_id, self.game)

    @property
    def party(self) -> dict[str, Character]:
        return self._library.sheets(self.party_ids)

    @property
    def playable_ids(self) -> list[str]:
        return self._campaigns.playable_ids(self.campaign_id, self.game)

    @property
    def saved_opponents(self) -> dict[str, Opponent]:
        ids = self._campaigns.saved_opponent_ids(self.campaign_id, self.game)
        found = [(key, foe) for key in ids if (foe := self._library.opponent(key))]
        return dict(sorted(found, key=lambda item: sort_key(item[1].name)))

    @property
    def last_scene_id(self) -> str:
        """The table's scene when it was last brought up to date, for a caller that asks about each of many facts."""
        return self._table.scene

    def need_own_table(self) -> Membership:
        """The membership of the campaign that is being played, which must be its game master's."""
        if (membership := self.membership) is None or not membership.is_master:
            raise CounterpoolError("Only the game master of a live table can do that.")
        return membership

    def drop_lapsed_call(self, now: str) -> bool:
        """Take a live call off the table once it is no longer open, and return whether there was one."""
        table, membership = self.table, self.membership
        if not (table.opposition.call and membership) or membership.is_master:
            return False
        if self._campaigns.open_call(membership, now):
            return False
        is_still_faced = table.scene and table.opposition.foe
        uncalled = table.against(table.opposition._replace(call=0))
        self.set(uncalled if is_still_faced else editing.with_plain_opposition(uncalled, self._library))
        return True

    def has_roll(self, roll: Roll) -> bool:
        return self._campaigns.has_roll(self.campaign_id, self.game, roll)

    def campaign_of(self, table: Table) -> str:
        """The campaign that a table names, if that still exists and plays its game."""
        return table.campaign if self._campaigns.get(table.campaign).game == table.game.id else ""

    def campaign_for(self, game: Game) -> str:
        """The campaign that is open at a game's table."""
        return self.campaign_id if game.id == self._table.game.id else self.campaign_of(self.saved_for(game))

    def rules_for(self, game: Game) -> Rules:
        """A game in the words of the campaign that is open at its table."""
        return self._campaigns.rules(self.campaign_for(game), game)

    def _game_of(self, table: Table) -> Game:
        return table.game if table.linked_game else self._library.games.find(table.game.id) or table.game

    def up_to_date(self, table: Table) -> Table:
        """A table under the rules as they are now, with bare numbers if its sheet has gone, and in no ended scene."""
        library, game, campaign_id = self._library, self._game_of(table), self.campaign_of(table)
        setting = table.rules.setting if table.linked_setting else self._campaigns.get(campaign_id).setting
        if table.opposition.foe in library.public.hidden and library.opponent(table.opposition.foe) is None:
            table = table.against(Opposition())
        if table.scene:
            scene = self._campaigns.scene(table.scene)
            if scene is None or scene.ended or scene.campaign != campaign_id:
                table = editing.in_scene(table, "", library)
        roller_id = table.roller_id if derive.sheet_of(table.roller_id, game, library) else BARE_NUMBERS
        return editing.with_roller_id(table._replace(rules=Rules(game, setting)), roller_id, library)

    def show(self, table: Table, lineage: str = "") -> None:
        """Take up a table from a link or from the browser's history, saving nothing."""
        self._table, self._is_saved = table, False
        self.lineage = lineage or new_id(8)

    def set(self, table: Table) -> None:
        """Change the table and save it, unless that would break a limit."""
        library, old = self._library, self.table
        if table.game == old.game:
            table = editing.merged_with_saved(self.saved_for(table.game), old, table)
        table = editing.without_spent_talents(self.up_to_date(table), library)
        setup, before = derive.game_dice_setup(table, library), derive.game_dice_setup(old, library)
        is_smaller = sum(setup.sizes.values()) <= sum(before.sizes.values()) and len(setup.terms) <= len(before.terms)
        if not is_smaller or abs(setup.bonus) > abs(before.bonus):
            setup.checked()
        if not self._is_saved and table.game == old.game:
            saved = self.saved_for(table.game)
            if terms.one_offs(saved._replace(roller_id=table.roller_id)) - terms.one_offs(old):
                self.displaced = saved
        self._table = table
        self._is_saved = self.was_set = True
        library.records.put(TABLE, TABLE.key(table.game.id), table)
        library.remember(library.recent._replace(game=table.game.id))
        if not self._ui.device.embedded:
            self._ui.held_link = ""

    def show_roll(self, roll_id: str) -> None:
        self.guest_roll = None
        self._library.store.ledger.show(roll_id)

    def play(self, game: Game) -> None:
        """Change to a game's table as it was last left, but with the game's own dice in place of any notation."""
        if game != self.game:
            self.show_roll("")
        self.set(editing.with_notation(self.saved_for(game), ""))

    def play_campaign(self, campaign_id: str) -> None:
        """Change to a campaign's table, or to none. Whoever was rolling or helping in another stays behind."""
        game = self._library.games.need(self._campaigns.get(campaign_id).game) if campaign_id else self.game
        if game != self.game:
            self.play(game)
        if campaign_id == self.campaign_id:
            return
        table = editing.with_plain_opposition(editing.without_rival(self.table), self._library)
        self.show_roll("")
        self.set(table._replace(campaign=campaign_id, roller_id=BARE_NUMBERS, helpers=(), linked_setting=False))

    def note_as_played(self, game: Game) -> None:
        recent = self._library.recent
        if game.id not in (*founding_games(), *recent.games[:1]):
            games = tuple(dict.fromkeys([game.id, *recent.games]))[:RECENT_GAMES]
            self._library.remember(recent._replace(games=games))

    def saved_as(self, game_id: str) -> Table | None:
        return self._library.records.get(TABLE, TABLE.key(game_id))

    def saved_for(self, game: Game) -> Table:
        """A game's table as it was last left, in the user's own setting. A new one opens the latest campaign."""
        saved = self.saved_as(game.id)
        if saved is None or self._game_of(saved) != game:
            played = list(self._campaigns.of_game(game))
            saved = Table(Rules(game), campaign=played[-1] if played else "")
        return self.up_to_date(saved._replace(linked_game=not self._library.games.has(game), linked_setting=False))

    def last(self) -> Table:
        """The table as the user left it, even in a game or a setting that came by link and was never kept."""
        saved = self.saved_as(self._library.recent.game)
        if saved is None:
            return self.saved_for(self.game)
        has_settings = self._campaigns.get(self.campaign_of(saved)).choices != Campaign()
        return self.up_to_date(saved._replace(linked_setting=saved.linked_setting and not has_settings))
