"""Reading the games that a user can play, built in or their own."""

from dataclasses import replace
from itertools import chain, count

from counterpool.app.storage.entities import Entities
from counterpool.formats.catalog import built_in, is_built_in, list_games
from counterpool.formats.entities import GAME
from counterpool.play.facts.entity import WHOLE
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.identifiers import slug
from counterpool.words.names import folded, sort_key


class Games:
    def __init__(self, entities: Entities) -> None:
        self._entities = entities

    def own(self) -> list[Game]:
        return sorted(self._entities.items(GAME).values(), key=lambda game: sort_key(game.name))

    def all(self) -> list[Game]:
        """Every game. One of the user's own stands in for a built-in game that has since come with the same id."""
        own = self.own()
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

    def playable(self, game_id: str) -> str:
        """A game's id or, once it has been deleted, that of the game of which it was a house rule."""
        entity = self._entities.raw(GAME.key(game_id))
        data = entity.value(WHOLE) if entity.gone else None
        return str(data.get("based-on") or game_id) if isinstance(data, dict) else game_id

    def has(self, game: Game) -> bool:
        return self.find(game.id) == game

    def is_own(self, game: Game) -> bool:
        return self.has(game) and not is_built_in(game)

    def as_kept(self, game: Game) -> Game:
        """The user's own game that differs from this one only in its id, or else this one.

        A file without an id gets one from its name, and the first release spelled that differently.
        """
        twins = (own for own in self.own() if replace(game, id=own.id) == own)
        return game if self.has(game) else next(twins, game)

    def namesake(self, game: Game) -> Game | None:
        """A different game that has this one's id or name."""
        if self.has(game):
            return None
        return self.called(game.name) or self.find(game.id)

    def called(self, name: str) -> Game | None:
        return next((game for game in reversed(self.all()) if folded(game.name) == folded(name)), None)

    def free_name(self, name: str) -> str:
        numbered = (f"{name} ({number})" for number in count(2))
        return next(each for each in chain([name], numbered) if not self.called(each))

    def free_id(self, game_id: str) -> str:
        """An id that no game has had. A deleted game's stays taken, since its characters are still here."""
        numbered = (f"{game_id}-{number}" for number in count(2))
        ids = (each for each in chain([game_id], numbered) if each not in list_games())
        return next(each for each in ids if not self._entities.raw(GAME.key(each)).kind)

    def beside_namesake(self, game: Game) -> Game:
        """The game under the first id and name that are free, or that this very game was given before."""
        family = game.based_on or (game.id if self.find(game.id) else "")
        copies = (
            replace(game, id=f"{slug(game.id, 'game')}-{number}", name=name, based_on=family)
            for number in count(2)
            for name in (game.name, f"{game.name[: checks.MAX_NAME - 8]} ({number})")
        )
        return next(copy for copy in copies if not self.namesake(copy))
