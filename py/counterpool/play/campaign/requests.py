"""Roll requests: who was asked to roll what. One goes out either in a link or to a live table."""

import zlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Annotated, NamedTuple

from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.membership import EVERYONE, maker_of
from counterpool.play.campaign.scenes import RoundNumber
from counterpool.play.campaign.tracks import Track
from counterpool.play.facts.fact import Check
from counterpool.play.table import derive, editing, from_link, targets
from counterpool.play.table.parts import BARE_NUMBERS, Lookup, RolledHere, Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION
from counterpool.validation.aliases import Clock, Id, OwnId, Text
from counterpool.validation.schema import BY_HAND, Stored

CALL_LASTS = 6  # hours, at a live table


class Assignment(NamedTuple):
    """What a request says of one character alone. In a link, `character` is their origin."""

    character: Id
    foe: OwnId = ""  # if it is not the request's
    foes_roll: Annotated[Text, Stored(key="foes-roll")] = ""
    attempt: Text = ""
    is_out: Annotated[bool, Stored(key="out")] = False


Assignments = Annotated[tuple[Assignment, ...], Stored(limit=MAX_PARTY)]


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
    each: Assignments = ()

    def assignment(self, character_id: str) -> Assignment:
        return next((each for each in self.each if each.character == character_id), Assignment(character_id))

    def put_to(self, character_id: str) -> "RollRequest":
        """The request against a character's own target, if they have one."""
        theirs = self.assignment(character_id)
        return self._replace(foe=theirs.foe, foes_roll=theirs.foes_roll) if theirs.foe else self

    def leaves_out(self, character_ids: Collection[str]) -> bool:
        """Whether all of a player's characters are out of the round."""
        return bool(character_ids) and all(self.assignment(key).is_out for key in character_ids)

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

        A live call takes the place of the last one to the same people. Each call by link is kept, as its replies
        may be late, and one round can have calls against several opponents and rolls.
        """
        if self.is_live:
            return f"call-{self.who}-{self.campaign}-live"
        against = zlib.crc32(f"{self.foe} {self.foes_roll}".encode())
        return self.setup.challenge or f"call-{self.scene}-{self.round}-{against:x}-link"


def assignments(
    table: Table, party: Mapping[str, Track], foes: targets.Foes, *, with_targets: bool
) -> tuple[Assignment, ...]:
    """What the game master's table says of each of the party, who are given with their harm.

    One who only sits out of Everyone rolls is still asked, as that is how a player on another phone is left to roll.
    """
    found = []
    for key, harm in party.items():
        target = (targets.target_of(table, key, foes), targets.roll_faced_by(table, key, foes))
        foe, foes_roll = target if with_targets else ("", "")
        is_out = harm.is_full and not targets.takes_part(table, key, harm)
        found.append(Assignment(key, foe, foes_roll, "" if is_out else table.attempts.get(key, ""), is_out))
    return tuple(each for each in found if each != Assignment(each.character))


def latest(requests: Iterable[RollRequest]) -> RollRequest | None:
    return max(requests, key=lambda request: request.clock, default=None)


def set_up_for(table: Table, request: RollRequest, lookup: Lookup) -> Table:
    """A player's table, ready to answer a request in a scene or at a live table."""
    request, opposition = request.put_to(table.roller_id), from_link.opposition_in(request.setup)
    opposition = opposition._replace(foe=request.foe, call=request.round, is_hidden=request.is_hidden)
    if foe := lookup.opponent(request.foe):  # The table then follows any change to their number.
        opposition = derive.opposed_by(table.game, request.foe, foe, request.foes_roll)._replace(call=request.round)
    table = editing.named(editing.with_notation(editing.in_scene(table, request.scene, lookup), ""), "")
    for each in request.each:
        if each.attempt and each.character == BARE_NUMBERS:
            table = editing.named(table, each.attempt)
        elif each.attempt:
            table = editing.with_attempt(table, each.character, each.attempt)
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
