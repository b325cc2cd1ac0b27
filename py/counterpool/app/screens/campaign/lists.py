"""Adding a pasted list of opponents, once the user has seen how it was read."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.opponent_form import number_name
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.scenes import SceneService
from counterpool.formats.roster import Roster, read_roster
from counterpool.play.campaign.opponent import Opponent, is_difficulty
from counterpool.words.numbers import count
from counterpool.words.setups import opponent_number


@dataclass
class PastedList:
    """The text of the paste field, which stays there until its list has been added."""

    text: str = ""
    fixed: bool = False


class OpponentLine(NamedTuple):
    name: str
    number: int
    against: str
    remark: str  # why it is not added, if it is not
    notes: str


@dataclass(frozen=True)
class ListView(View):
    template = "screens/campaign/list.html"
    what: str
    lines: list[OpponentLine]
    left_out: list[str]
    new: int


@dataclass(frozen=True)
class ListDialog:
    roster: Roster
    fixed: bool

    def view(self, current: CurrentTable) -> ListView:
        lines = self.lines(current)
        new = sum(not line.remark for line in lines)
        return ListView(number_name(current, self.fixed), lines, self.roster.left_out, new)

    def lines(self, current: CurrentTable) -> list[OpponentLine]:
        here = {(foe.name, foe.number, foe.fixed) for foe in current.saved_opponents.values()}
        lines, listed = [], set()
        for name, number, notes in self.roster.entries:
            remark = ""
            if (name, number, self.fixed) in here:
                remark = "here already"
            elif (name, number) in listed:
                remark = "repeated"
            listed.add((name, number))
            against = opponent_number(current.game, Opponent(name, current.game.id, number, self.fixed))
            lines.append(OpponentLine(name, number, against, remark, notes))
        return lines


@action
def read(ui: Ui, current: CurrentTable, list: str, fixed: bool = False) -> None:
    roster = read_roster(list, number_name(current, fixed), signed=is_difficulty(current.game, fixed))
    pasted = ui.memory(PastedList)
    pasted.text, pasted.fixed = list, fixed
    ui.dialog = ListDialog(roster, fixed)


@action
def add(ui: Ui, current: CurrentTable, game_service: GameService, scene_service: SceneService) -> None:
    dialog = ui.need_dialog(ListDialog)
    game = game_service.keep_current()
    new = [line for line in dialog.lines(current) if not line.remark]
    for line in new:
        opponent = Opponent(line.name, game.id, line.number, dialog.fixed, campaign=current.campaign_id)
        scene_service.add_opponent(opponent, line.notes)
    ui.dialog = None
    ui.memory(PastedList).text = ""
    ui.say(f"Added {count(len(new), 'opponent')}.", undo=bool(new))
