"""Keeping, changing and deleting the user's own games."""

from dataclasses import replace

from counterpool.app.runtime.parts import Part
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.catalog import built_in, list_games
from counterpool.formats.entities import CAMPAIGN, GAME
from counterpool.play.table import editing
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError, series
from counterpool.words.names import campaign_name


class GameService(Part):
    def __init__(self, library: Library, current: CurrentTable, writer: FactWriter) -> None:
        self._library = library
        self._games = library.games
        self._current = current
        self._writer = writer

    def save(self, game: Game) -> None:
        self._writer.put(GAME, GAME.key(game.id), game)

    def keep(self, game: Game) -> Game:
        """Have a game on this device. One that clashes with another is kept beside it."""
        if self._games.namesake(game):
            game = self._games.beside_namesake(game)
        if not self._games.has(game):
            self.save(game)
        return game

    def keep_current(self) -> Game:
        """Return the game at the table, saving it first if it came by link, so that entities can be made for it."""
        table = self._current.table
        kept = self.keep(table.game)
        if table.linked_game:
            self._current.set(table.with_kept_game(kept))
        return kept

    def chosen(self, game_id: str) -> Game:
        """The game of this id, which may be the one at the table that has yet to be saved."""
        return self.keep_current() if game_id == self._current.game.id else self._games.need(game_id)

    def change_rules(self, old: Game, new: Game) -> None:
        """Carry a game's table, and the campaign that is open there, over to other rules."""
        current, campaign_id = self._current, self._current.campaign_for(old)
        table = current.table if current.game == old else current.saved_for(old)
        if campaign_id and not self._library.memberships.as_player(campaign_id):
            self._move(campaign_id, new)
        current.set(editing.under_other_rules(table, new, self._library))

    def delete(self, game: Game) -> None:
        """Delete a game. Campaigns that play a house rule go back to the game that it changed."""
        played = self._library.campaigns.of_game(game)
        base = self._games.find(game.based_on)
        if played and base is None:
            names = series(campaign_name(campaign, game) for campaign in played.values())
            raise CounterpoolError(f"{game.name} is the game of {names}, which would be lost. Delete that first.")
        if self._current.game == game:
            if base and self._current.campaign_id:
                self.change_rules(game, base)
            else:
                self._current.play(base or built_in(list_games()[0]))
        for campaign_id in played if base else ():
            self._move(campaign_id, base or game)
        self._writer.remove(GAME.key(game.id))

    def take_from_live_table(self, game: Game, campaign_id: str) -> None:
        """Keep the game master's house rule. A game of the player's own with the same id is kept under another."""
        mine, key = self._games.find(game.id), GAME.key(game.id)
        if mine == game or (mine and not self._games.is_own(mine)):
            return
        with self._writer.unguarded():
            if mine and self._library.entities.raw(key).value("table") != campaign_id:
                self.keep(replace(mine, name=self._games.free_name(mine.name)))
            self.save(game)
            self._writer.change(key, {"table": campaign_id})

    def _move(self, campaign_id: str, game: Game) -> None:
        self._writer.put(CAMPAIGN, campaign_id, self._library.campaigns.get(campaign_id)._replace(game=game.id))
