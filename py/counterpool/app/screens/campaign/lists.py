"""Adding a pasted list of opponents, once the user has seen how it was read."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.scenes.opponents import number_name
from counterpool.app.state import App
from counterpool.formats.entities import OPPONENT
from counterpool.formats.roster import Roster, read_roster
from counterpool.play.campaign.opponent import Opponent, is_difficulty
from counterpool.words.numbers import count
from counterpool.words.setups import opponent_number


@dataclass
class Pasted:
    """The list stays in its field until it has been added."""

    text: str = ""
    fixed: bool = False


class Line(NamedTuple):
    name: str
    number: int
    against: str
    remark: str  # why it is not added, if it is not
    notes: str


@dataclass(frozen=True)
class ListView(View):
    template = "screens/campaign/list.html"
    what: str
    lines: list[Line]
    left_out: list[str]
    new: int


@dataclass(frozen=True)
class ListDialog:
    roster: Roster
    fixed: bool

    def view(self, app: App) -> ListView:
        lines = self.lines(app)
        return ListView(
            number_name(app, self.fixed), lines, self.roster.left_out, sum(not line.remark for line in lines)
        )

    def lines(self, app: App) -> list[Line]:
        here = {(foe.name, foe.number, foe.fixed) for foe in app.campaigns.opponents(app.game).values()}
        lines, listed = [], set()
        for name, number, notes in self.roster.entries:
            remark = ""
            if (name, number, self.fixed) in here:
                remark = "here already"
            elif (name, number) in listed:
                remark = "repeated"
            listed.add((name, number))
            against = opponent_number(app.game, Opponent(name, app.game.id, number, self.fixed))
            lines.append(Line(name, number, against, remark, notes))
        return lines


@action
def read(app: App, list: str, fixed: bool = False) -> None:
    roster = read_roster(list, number_name(app, fixed), signed=is_difficulty(app.game, fixed))
    pasted = app.memory(Pasted)
    pasted.text, pasted.fixed = list, fixed
    app.dialog = ListDialog(roster, fixed)


@action
def add(app: App) -> None:
    dialog = app.open_dialog(ListDialog)
    game = app.keep_game()
    new = [line for line in dialog.lines(app) if not line.remark]
    for line in new:
        opponent = Opponent(line.name, game.id, line.number, dialog.fixed, campaign=app.campaigns.label(game))
        app.library.save_notes(app.entities.add(OPPONENT, opponent), line.notes)
    app.dialog = None
    app.memory(Pasted).text = ""
    app.say(f"Added {count(len(new), 'opponent')}.", undo=bool(new))
