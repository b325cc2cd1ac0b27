"""The games that a user can play, built in or their own, and what they have made for each."""

from dataclasses import replace
from itertools import chain, count

from counterpool.app.storage.campaigns import Campaigns
from counterpool.app.storage.entities import Entities
from counterpool.app.storage.memberships import Memberships
from counterpool.formats.catalog import built_in, is_built_in, list_games
from counterpool.formats.entities import CAMPAIGN, CHARACTER, GAME, NOTES, OPPONENT, REPLY
from counterpool.formats.ids import id_of
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules, belongs
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.identifiers import slug
from counterpool.words.names import folded, sort_key


class Library:
    def __init__(self, entities: Entities, memberships: Memberships) -> None:
        self._entities = entities
        self.campaigns = Campaigns(entities, memberships)

    def own_games(self) -> list[Game]:
        return sorted(self._entities.items(GAME).values(), key=lambda game: sort_key(game.name))

    def all_games(self) -> list[Game]:
        """One of the user's own stands in for a built-in game that has since come with the same id."""
        own = self.own_games()
        taken = [game.id for game in own]
        return [*(built_in(game_id) for game_id in list_games() if game_id not in taken), *own]

    def find(self, game_id: str) -> Game | None:
        own = self._entities.get(GAME, GAME.key(game_id))
        return own or (built_in(game_id) if game_id in list_games() else None)

    def need(self, game_id: str) -> Game:
        if (game := self.find(game_id)) is None:
            raise CounterpoolError(
                f"The game {quote(game_id)} is not on this device. Open its link or import its file."
            )
        return game

    def has(self, game: Game) -> bool:
        return self.find(game.id) == game

    def is_own(self, game: Game) -> bool:
        return self.has(game) and not is_built_in(game)

    def namesake(self, game: Game) -> Game | None:
        """A different game that has this one's id or name."""
        if self.has(game):
            return None
        return self.called(game.name) or self.find(game.id)

    def called(self, name: str) -> Game | None:
        return next((game for game in reversed(self.all_games()) if folded(game.name) == folded(name)), None)

    def free_name(self, name: str) -> str:
        numbered = (f"{name} ({number})" for number in count(2))
        return next(each for each in chain([name], numbered) if not self.called(each))

    def free_id(self, game_id: str) -> str:
        """A deleted game's id stays taken, since its characters are still here."""
        numbered = (f"{game_id}-{number}" for number in count(2))
        ids = (each for each in chain([game_id], numbered) if each not in list_games())
        return next(each for each in ids if not self._entities.raw(GAME.key(each)).kind)

    def keep(self, game: Game) -> Game:
        """Have a game on this device. One that clashes with another is kept beside it."""
        if self.namesake(game):
            game = self._beside(game)
        if not self.has(game):
            self.save_game(game)
        return game

    def save_game(self, game: Game) -> None:
        self._entities.put(GAME, GAME.key(game.id), game)

    def _beside(self, game: Game) -> Game:
        """The game under the first id and name that are free, or that this very game was given before."""
        family = game.based_on or (game.id if self.find(game.id) else "")

        def copy(number: int, name: str) -> Game:
            return replace(game, id=f"{slug(game.id, 'game')}-{number}", name=name, based_on=family)

        for number in count(2):
            for name in (game.name, f"{game.name[: checks.MAX_NAME - 8]} ({number})"):
                if not self.namesake(copy(number, name)):
                    return copy(number, name)
        raise AssertionError

    def campaign(self, game: Game) -> Campaign:
        """The one that is being played."""
        return self.campaigns.get(self.campaigns.current(game))

    def save_campaign(self, game: Game, campaign: Campaign) -> None:
        self._entities.put(CAMPAIGN, self.campaigns.current(game), campaign._replace(game=self.campaign(game).game))

    def rules(self, game: Game) -> Rules:
        return Rules(game, self.campaign(game).setting)

    def character(self, character_id: str) -> Character | None:
        return self._entities.get(CHARACTER, character_id)

    def add_character(self, sheet: Character) -> str:
        return self._entities.put(CHARACTER, self.campaigns.memberships.new_id(sheet.campaign), sheet)

    def enlist(self, character_id: str, label: str) -> str:
        """Put a character in a party, and give their id there. To another's live table they go as a copy."""
        sheet, membership = self._entities.need(CHARACTER, character_id), self.campaigns.memberships.as_player(label)
        if membership is None or self.campaigns.memberships.permissions(membership).has(character_id):
            return self._entities.put(CHARACTER, character_id, replace(sheet, campaign=label))
        copy_id = self.add_character(replace(sheet, campaign=label, origin=""))
        self.save_notes(copy_id, self.notes(character_id))
        return copy_id

    def opponent(self, opponent_id: str) -> Opponent | None:
        return self._entities.get(OPPONENT, opponent_id)

    def is_hidden(self, opponent_id: str) -> bool:
        """Deleting an opponent does not reveal them."""
        return bool(self._entities.raw(opponent_id).value("hidden"))

    def characters(self, game: Game | None = None) -> dict[str, Character]:
        """By name, for one game or for all."""
        sheets = self._entities.items(CHARACTER).items()
        found = [(key, sheet) for key, sheet in sheets if game is None or belongs(sheet.game, game)]
        return dict(sorted(found, key=lambda item: sort_key(item[1].name)))

    def notes(self, entity_id: str) -> str:
        return self._entities.get(NOTES, NOTES.key(entity_id)) or ""

    def save_notes(self, entity_id: str, text: str) -> None:
        if text != self.notes(entity_id):
            self._entities.put(NOTES, NOTES.key(entity_id), text)

    def file_reply(self, roll: Roll) -> bool:
        """Keep a challenge's reply, unless this very roll is here already. A second throw brings one up to date."""
        key = id_of([roll.id, roll.throws[0].faces])
        known = self._entities.get(REPLY, key)
        if known and len(known.throws) >= len(roll.throws):
            if known.throws[: len(roll.throws)] == roll.throws or len(roll.throws) == 1:
                return False
            key = id_of([roll.id, roll.faces])  # It was thrown again twice, and the game master sees both.
            if self._entities.get(REPLY, key):
                return False
        self._entities.put(REPLY, key, roll)
        return True
