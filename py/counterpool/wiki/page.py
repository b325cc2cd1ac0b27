"""Answers one page's requests. Each is JSON with a `do`, and so is each answer; a refusal is an `error`."""

import json
import random
from typing import TYPE_CHECKING, Any

from counterpool.notation.adding import add_up
from counterpool.notation.expression import Notation
from counterpool.notation.total import Total
from counterpool.validation.errors import CounterpoolError, WorkLimitError
from counterpool.wiki import plain_dice
from counterpool.wiki.answers import Odds, Rolled
from counterpool.wiki.chips import GameRoll, read_chip
from counterpool.wiki.page_tables import PageTables, TablesRolled

if TYPE_CHECKING:
    from counterpool.play.table.roll import Roll

ROLLS_KEPT = 50

Request = dict[str, Any]
Answer = dict[str, Any]


class NeedsGamesError(Exception):
    """The request must be made again once the second download, which has the games, is in."""


class Page:
    def __init__(self, rng: random.Random | None = None, *, has_games: bool = True) -> None:
        self.has_games = has_games
        self._rng = rng or random.SystemRandom()
        self._rolls: dict[int, Roll | Total | TablesRolled] = {}
        self._rolls_made = 0

    def handle(self, message: str) -> str:
        request = json.loads(message)
        steps = {"roll": self._roll, "odds": self._odds, "table": self._table, "link": self._link}
        try:
            answer = steps[request["do"]](request)
        except NeedsGamesError:
            answer = {"needsGames": True}
        except CounterpoolError as error:
            answer = {"error": str(error)}
        return json.dumps(answer)

    def _roll(self, request: Request) -> Answer:
        """Roll a chip. One that needs the reader's dice gives their `fields`, and rolls only once they are set."""
        chip = self._read(request)
        if isinstance(chip, Notation):
            total = add_up(chip, self._rng.choice)
            return self._kept(total, plain_dice.rolled(total))
        from counterpool.wiki import games

        setup, takes_readers_dice = games.read(chip)
        asked: Answer = {}
        if takes_readers_dice:
            dice = games.readers_dice(setup, request["dice"])
            setup, asked = games.with_readers_dice(setup, dice), {"yours": dice}
            if dice["key"] not in request["dice"]:
                return asked
        roll = games.roll(setup, self._rng)
        return asked | self._kept(roll, plain_dice.rolled(roll.total) if roll.total else games.rolled(roll))

    def _odds(self, request: Request) -> Answer:
        """A chip's odds, which point out its latest roll if the request has that one's `number`."""
        made = self._rolls.get(request.get("number", 0))
        try:
            return {"odds": self._odds_of(self._read(request), made, request)}
        except WorkLimitError as error:
            return {"odds": Odds(lines=[str(error)], bars=[])}

    def _odds_of(self, chip: Notation | GameRoll, made: object, request: Request) -> Odds:
        if isinstance(chip, Notation):
            return plain_dice.odds(chip, made if isinstance(made, Total) else None)
        from counterpool.play.table.roll import Roll
        from counterpool.wiki import games

        setup, takes_readers_dice = games.read(chip)
        if setup.notation:
            return plain_dice.odds(setup.notation, made.total if isinstance(made, Roll) else None)
        if isinstance(made, Roll):
            return games.odds(made.setup)
        if takes_readers_dice:
            setup = games.with_readers_dice(setup, games.readers_dice(setup, request["dice"]))
        return games.odds(setup)

    def _table(self, request: Request) -> Answer:
        """Roll on a table, or give its `chances`. It first `wants` the tables that its rows name."""
        tables = PageTables(request["tables"])
        if request.get("chances"):
            return {"chances": tables.chances()}
        if wanted := tables.lacking():
            return {"wants": wanted}
        rolled = tables.roll(self._rng)
        return self._kept(TablesRolled(tables.apart_from_the_page(), rolled["text"]), rolled)

    def _link(self, request: Request) -> Answer:
        self._need_games()
        from counterpool.wiki import games

        if request["number"] not in self._rolls:
            raise CounterpoolError("That roll is too far back.")
        return {"fragment": games.fragment_for(self._rolls[request["number"]])}

    def _read(self, request: Request) -> Notation | GameRoll:
        chip = read_chip(request.get("text", ""), request.get("link", ""), is_prose=request.get("isProse", False))
        if isinstance(chip, GameRoll):
            self._need_games()
        return chip

    def _need_games(self) -> None:
        if not self.has_games:
            raise NeedsGamesError

    def _kept(self, made: "Roll | Total | TablesRolled", rolled: Rolled) -> Answer:
        self._rolls_made += 1
        self._rolls[self._rolls_made] = made
        self._rolls.pop(self._rolls_made - ROLLS_KEPT, None)
        return {"rolled": rolled, "number": self._rolls_made}
