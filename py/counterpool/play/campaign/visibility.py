"""The public view: what the players may see of a campaign.

Links, embeds, pictures, exports, recaps and the big screen accept only the types here.
Notes need no hiding, as they are entities of their own that nothing here is given.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, NewType

from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.story import CampaignClock
from counterpool.play.facts.fact import Marked, Payload, Rolled, Threw
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import Lookup, Table
from counterpool.play.table.roll import Roll, Verdict
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.validation.errors import CounterpoolError

PublicOpponent = NewType("PublicOpponent", Opponent)
PublicSetup = NewType("PublicSetup", Setup)
PublicRoll = NewType("PublicRoll", Roll)
PublicEntry = NewType("PublicEntry", LogEntry)

HOW_TO_REVEAL = "To reveal them, tap them and switch off “Hidden from the players”."


class SecretError(CounterpoolError):
    def __init__(self) -> None:
        super().__init__(f"That would show a hidden opponent. {HOW_TO_REVEAL}")


class PublicView(NamedTuple):
    hidden: frozenset[str] = frozenset()  # the ids of hidden opponents and clocks, deleted or not
    hidden_name: str = ""  # what a roll against one is called

    def opponents(self, opponents: Mapping[str, Opponent]) -> dict[str, PublicOpponent]:
        return {key: PublicOpponent(opponent) for key, opponent in opponents.items() if key not in self.hidden}

    def clocks(self, clocks: Mapping[str, CampaignClock]) -> dict[str, CampaignClock]:
        return {key: clock for key, clock in clocks.items() if key not in self.hidden}

    def opponent(self, opponent: Opponent) -> PublicOpponent:
        if opponent.is_hidden:
            raise SecretError
        return PublicOpponent(opponent)

    def table(self, table: Table, lookup: Lookup) -> Table:
        """The table, with the starting dice in place of a hidden opponent."""
        return editing.with_plain_opposition(table, lookup) if table.opposition.foe in self.hidden else table

    def table_to_roll(self, table: Table, lookup: Lookup) -> Table:
        """The table without a hidden opponent's name, which would outlast their being renamed and then revealed."""
        if table.opposition.foe not in self.hidden:
            return table
        return table.against(editing.editable_opposition(table, lookup)._replace(name=self.hidden_name))

    def setup(self, table: Table, lookup: Lookup) -> PublicSetup:
        return PublicSetup(derive.setup_of(self.table(table, lookup), lookup))

    def is_secret(self, roll: Roll) -> bool:
        """Whether a roll has a hidden opponent's name or dice, or is the game master's half of a secret roll."""
        return roll.context.foe in self.hidden or roll.is_game_masters

    def roll(self, roll: Roll) -> PublicRoll:
        """The roll or, if it is secret, no more than who rolled and the verdict."""
        if not self.is_secret(roll):
            return PublicRoll(roll)
        name = self.hidden_name if roll.context.foe in self.hidden else roll.setup.name
        setup = Setup(roll.setup.rules, who=roll.setup.who, name=name, rival=roll.setup.rival)
        verdict = roll.outcome and Verdict(roll.outcome.id, roll.dominant.id if roll.dominant else "")
        return PublicRoll(replace(roll, setup=setup, throws=(), spoken=verdict))

    def entry(self, entry: LogEntry) -> PublicEntry:
        marks = {cause: mark for cause, mark in entry.marks.items() if mark.entity not in self.hidden}
        return PublicEntry(entry._replace(roll=self.roll(entry.roll), marks=marks))

    def shows(self, payload: Payload, *, is_a_players: bool = False) -> bool:
        """Whether a live table may have a fact about a roll. A player's own half of a secret roll is no secret."""
        match payload:
            case Rolled(roll):
                return is_a_players or not self.is_secret(roll)
            case Threw():
                return not payload.is_hidden
            case Marked():
                return payload.entity not in self.hidden
        return True

    def scenes_and_foes(self, begun_scenes: Iterable[str], foes: Mapping[str, list[str]]) -> Iterator[str]:
        """The ids of these scenes and of their visible opponents. `foes` are the opponents' ids, by scene."""
        for scene_id in begun_scenes:
            yield scene_id
            yield from (key for key in foes.get(scene_id, []) if key not in self.hidden)


def opposition_of(opponent: PublicOpponent, rules: Rules) -> PublicSetup:
    """What an opponent brings, whoever faces them."""
    opposition = derive.opposition_of_strength(rules.game, opponent.number, opponent.fixed)._replace(name=opponent.name)
    return PublicSetup(derive.opposition_alone(rules, opposition))
