"""Adding a pasted list of opponents, once the user has checked its columns and its rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.opponent_form import number_name, typed_opponent
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.scenes import SceneService
from counterpool.formats.entities import MAX_NOTES
from counterpool.formats.roster.roles import ColumnRole, Roster, guess_roles
from counterpool.formats.roster.table import PastedRow, table_of
from counterpool.play.campaign.opponent import Opponent
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.cells import clipped
from counterpool.words.numbers import count


@dataclass
class PastedList:
    """The text of the paste field, which stays there until its list has been added."""

    text: str = ""
    fixed: bool = False  # whether its numbers are difficulties, in a game that also has opposing pools


class CheckedRow(NamedTuple):
    """A row of the table. It has an `opponent` only if it can be added, and its `remark` says why it may not be."""

    cells: Sequence[str]
    remark: str = ""
    opponent: Opponent | None = None
    notes: str = ""
    is_ticked: bool = False


class ColumnQuestion(NamedTuple):
    """Which column has a role. `answers` has a few words from each likely column, by its place."""

    role: ColumnRole
    answers: dict[int, str]


@dataclass(frozen=True)
class ListView(View):
    template = "screens/campaign/list.html"
    role_names: dict[ColumnRole, str]
    roles: list[ColumnRole]
    question: ColumnQuestion | None
    rows: list[CheckedRow]
    ticked: int


@dataclass(frozen=True)
class ListDialog:
    roster: Roster
    fixed: bool
    ticks: Mapping[int, bool] = field(default_factory=dict)  # those that the user has changed, by row

    def view(self, current: CurrentTable) -> ListView:
        names = {role: role.capitalize() for role in ColumnRole} | {ColumnRole.NUMBER: self.roster.number_name}
        rows = list(self.rows(current))
        return ListView(names, self.roster.roles, self.question, rows, sum(row.is_ticked for row in rows))

    @property
    def question(self) -> ColumnQuestion | None:
        roster = self.roster
        for role, places in roster.candidates.items():
            if role not in roster.roles:
                columns = {place: roster.table.columns[place] for place in places}
                samples = {place: ", ".join(filter(None, column.cells[:3])) for place, column in columns.items()}
                return ColumnQuestion(role, {at: clipped(columns[at].head or samples[at], 30) for at in places})
        return None

    def rows(self, current: CurrentTable) -> Iterator[CheckedRow]:
        known = {(foe.name, foe.number, foe.fixed): "Here already." for foe in current.saved_opponents.values()}
        has_a_question = self.question is not None
        for place, pasted in enumerate(self.roster.table.rows):
            row = CheckedRow(pasted.cells, pasted.doubt or "") if has_a_question else self._checked(current, pasted)
            if row.opponent:
                key = row.opponent.name, row.opponent.number, self.fixed
                remark = row.remark or known.get(key, "")
                row = row._replace(remark=remark, is_ticked=self.ticks.get(place, not remark))
                if row.is_ticked:
                    known.setdefault(key, "Repeated.")
            yield row

    def _checked(self, current: CurrentTable, pasted: PastedRow) -> CheckedRow:
        listed, row = self.roster.opponent_in(pasted), CheckedRow(pasted.cells, pasted.doubt or "")
        try:
            if not listed.number:
                raise CounterpoolError(f"{clipped(listed.name, 30) or 'This row'} has no number.")
            opponent = typed_opponent(current, listed.name, listed.number, self.fixed, listed.clock)
            return row._replace(opponent=opponent, notes=checks.lines(listed.notes, "The notes", MAX_NOTES))
        except CounterpoolError as error:
            return row._replace(remark=row.remark or str(error))


@action
def read(ui: Ui, current: CurrentTable, list: str, fixed: bool = False) -> None:
    what = number_name(current, fixed)
    ui.dialog = ListDialog(guess_roles(table_of(list, what), what), fixed)
    pasted = ui.memory(PastedList)
    pasted.text, pasted.fixed = list, fixed


@action
def role(ui: Ui, column: int, value: ColumnRole) -> None:
    dialog = ui.need_dialog(ListDialog)
    ui.dialog = replace(dialog, roster=dialog.roster.with_role(column, value))


@action
def tick(ui: Ui, row: int, value: bool) -> None:
    dialog = ui.need_dialog(ListDialog)
    ui.dialog = replace(dialog, ticks={**dialog.ticks, row: value})


@action
def add(ui: Ui, current: CurrentTable, game_service: GameService, scene_service: SceneService) -> None:
    rows = list(ui.need_dialog(ListDialog).rows(current))
    ticked = [(row.opponent, row.notes) for row in rows if row.opponent and row.is_ticked]
    if not ticked:
        raise CounterpoolError("No row is ticked, so nobody was added.")
    game = game_service.keep_current()
    for opponent, notes in ticked:
        scene_service.add_opponent(opponent._replace(game=game.id), notes)
    ui.dialog = None
    ui.memory(PastedList).text = ""
    ui.say(f"Added {count(len(ticked), 'opponent')}.", undo=True)
