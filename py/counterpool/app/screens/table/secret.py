"""Finishing a secret roll from what the other side says."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rolls import RollService
from counterpool.formats import spoken
from counterpool.play.facts.fact import Declared
from counterpool.play.table.roll import Report, Roll, Verdict
from counterpool.validation.errors import CounterpoolError
from counterpool.words.rolls import said
from counterpool.words.setups import outcome_name


@dataclass(frozen=True)
class VerdictView(View):
    template = "screens/table/verdict.html"
    outcomes: list[Option]
    pools: list[Option]
    is_correction: bool


@dataclass(frozen=True)
class ReportView(View):
    template = "screens/table/report.html"
    sample: str
    pools: list[Option]


@dataclass(frozen=True)
class VerdictDialog:
    roll: Roll

    def view(self) -> VerdictView:
        roll = self.roll
        outcomes = [
            Option(outcome.id, outcome_name(roll.setup, outcome), outcome == roll.outcome)
            for outcome in roll.game.outcomes
        ]
        pools = [Option(pool.id, pool.name, pool == roll.dominant) for pool in roll.could_dominate]
        if pools:
            pools.append(Option("", "Not said", roll.dominant is None))
        return VerdictView(outcomes, pools, is_correction=roll.spoken is not None)


@dataclass(frozen=True)
class ReportDialog:
    roll: Roll

    def view(self) -> ReportView:
        game, pools = self.roll.game, spoken.contenders(self.roll.setup.rules)
        sample = Report(3, pools[0].id, (pools[0].die, 2, 1)) if pools else Report(3)
        return ReportView(said(game, sample), [Option(pool.id, pool.name) for pool in pools])


@action
def ask_verdict(ui: Ui, current: CurrentTable) -> None:
    ui.dialog = VerdictDialog(unfinished(current))


@action
def ask_report(ui: Ui, current: CurrentTable) -> None:
    ui.dialog = ReportDialog(unfinished(current))


@action
def announce(ui: Ui, current: CurrentTable, roll_service: RollService, outcome: str = "", dominant: str = "") -> None:
    ui.need_dialog(VerdictDialog)
    _declare(current, roll_service, Verdict(outcome, dominant))


@action
def report(
    ui: Ui,
    current: CurrentTable,
    roll_service: RollService,
    line: str = "",
    hits: str = "",
    pool: str = "",
    faces: str = "",
) -> None:
    rules = ui.need_dialog(ReportDialog).roll.setup.rules
    if not line.strip():
        _declare(current, roll_service, spoken.report_of(rules, hits, pool, faces))
    elif hits.strip() or faces.strip():
        raise CounterpoolError(
            "There is something both in the line and in the fields below it. Clear one or the other."
        )
    else:
        heard = spoken.read_report(rules, line)
        if pool not in ("", heard.pool):
            raise CounterpoolError("The line names one best pool, and another is chosen below it. Make them agree.")
        _declare(current, roll_service, heard)


def unfinished(current: CurrentTable) -> Roll:
    roll = current.need_roll()
    if not roll.missing:
        raise CounterpoolError("This roll is finished: all of its dice are here.")
    return roll


def _declare(current: CurrentTable, roll_service: RollService, words: Verdict | Report) -> None:
    roll = current.need_roll().with_verdict(words)
    roll_service.commit(Declared(roll.id, words))
