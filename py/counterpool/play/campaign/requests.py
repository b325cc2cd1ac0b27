"""Roll requests: who was asked to roll what. One goes out either in a link or to a live table."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Annotated, NamedTuple

from counterpool.play.campaign.membership import EVERYONE, maker_of
from counterpool.play.campaign.scenes import RoundNumber
from counterpool.play.facts.fact import Check
from counterpool.play.table import derive, editing, from_link
from counterpool.play.table.parts import Lookup, RolledHere, Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION
from counterpool.validation.aliases import Clock, Id, OwnId, Text
from counterpool.validation.schema import BY_HAND, Stored

CALL_LASTS = 6  # hours, at a live table


class RollRequest(NamedTuple):
    """A request for a roll. One sent by link outside any scene is a challenge, and its set-up carries its id."""

    setup: Annotated[Setup, BY_HAND]  # the opposition alone, with no dice if it is hidden
    campaign: Id = ""
    scene: OwnId = ""
    foe: OwnId = ""
    round: RoundNumber = 0
    who: Id = ""  # at a live table, a person or everyone
    is_hidden: Annotated[bool, Stored(key="blind")] = False
    clock: Clock = 0
    time: Text = ""
    foes_roll: Annotated[Text, Stored(key="foes-roll")] = ""

    @property
    def is_live(self) -> bool:
        return bool(self.who)

    def asks(self, phones: Collection[str]) -> bool:
        """Whether it is for the player who is these persons."""
        return self.who == EVERYONE or self.who in phones

    def is_answered_by(self, roll: Roll, rollers_phones: Collection[str] = ()) -> bool:
        if self.setup.challenge or roll.setup.challenge:
            return self.setup.challenge == roll.setup.challenge
        context = roll.context
        is_theirs = self.asks({maker_of(roll.id), *rollers_phones}) if self.is_live else context.came_by_link
        return is_theirs and (self.scene, self.foe, self.round) == (context.scene, context.foe, context.call)

    def entity_id(self) -> str:
        """The id that the request is stored under.

        A live call takes the place of the last one to the same people. A call by link is kept, as
        its replies may be late.
        """
        if self.is_live:
            return f"call-{self.who}-{self.campaign}-live"
        return self.setup.challenge or f"call-{self.scene}-{self.round}-link"


def latest(requests: Iterable[RollRequest]) -> RollRequest | None:
    return max(requests, key=lambda request: request.clock, default=None)


def set_up_for(table: Table, request: RollRequest, lookup: Lookup) -> Table:
    """A player's table, ready to answer a request in a scene or at a live table."""
    opposition = from_link.opposition_in(request.setup)
    opposition = opposition._replace(foe=request.foe, call=request.round, is_hidden=request.is_hidden)
    if foe := lookup.opponent(request.foe):  # The table then follows any change to their number.
        opposition = derive.opposed_by(table.game, request.foe, foe, request.foes_roll)._replace(call=request.round)
    table = editing.named(editing.with_notation(editing.in_scene(table, request.scene, lookup), ""), "")
    return table.against(opposition)._replace(side=RolledHere.PLAYER_ONLY if opposition.is_hidden else RolledHere.BOTH)


def compare(rolled: Setup, asked: Setup) -> Check:
    """Check whether a roll was made under the rules, and against the dice, that were asked for."""
    if not _are_the_same_rules(rolled.rules.game.basic, asked.rules.game.basic):
        return Check.OTHER_RULES
    opposing = asked.game.parameters_of(OPPOSITION)
    has_the_dice = all(rolled.dice.get(each.id, each.default) == asked.sizes[each.id] for each in opposing)
    has_the_difficulty = asked.bonus >= 0 or rolled.opposing_bonus == asked.bonus
    return Check.AS_ASKED if has_the_dice and has_the_difficulty else Check.OTHER_DICE


def _are_the_same_rules(rolled: Game, asked: Game) -> bool:
    """Compare games, but not their names: a player may have had to save one under another, beside a game of their own.

    What was asked for before its game had a sheet can be answered from that sheet.
    """
    rolled = replace(rolled, id=asked.id, name=asked.name, based_on=asked.based_on)
    if asked.sheet_source is None:
        rolled = replace(rolled, sheet_source=None, effects=(), about=asked.about)
    return rolled == asked
