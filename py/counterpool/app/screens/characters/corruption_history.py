"""A character's corruption history: their levels now, and every step either way with the roll that caused it."""

from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.drawing import Drawing, draw
from counterpool.app.screens.components.last_answer import last_answer
from counterpool.app.screens.components.summary_cards import PoolLevel
from counterpool.app.storage.library import Library
from counterpool.play.campaign import corruption_history
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.corruption import Price, price_in
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.rules.game import Game
from counterpool.words.corruption_history import corruption_plot, step_line
from counterpool.words.story_rolls import outcome_line
from counterpool.words.times import when

STEPS_CHARTED = 40


class CorruptionLine(NamedTuple):
    text: str
    time: str
    roll: str
    cause: str


class CorruptionHistory(NamedTuple):
    chart: Drawing
    lines: list[CorruptionLine]  # the latest first


class CorruptionPanel(NamedTuple):
    kept: PoolLevel
    lost: PoolLevel
    has_fallen: bool
    past: CorruptionHistory | None


def shown(ui: Ui, library: Library, character_id: str, sheet: Character, game: Game) -> CorruptionPanel | None:
    if (price := price_in(game)) is None:
        return None
    kept, lost = (PoolLevel(end.name, game.pool(end.pool).colour, end.level(sheet)) for end in price)
    subject = character_id, game
    past = last_answer(
        ui, library, "corruption history", subject, lambda: _past(ui, library, character_id, game, price)
    )
    return CorruptionPanel(kept, lost, price.has_fallen(sheet), past)


def _past(ui: Ui, library: Library, character_id: str, game: Game, price: Price) -> Task[CorruptionHistory | None]:
    steps = corruption_history.steps((yield from library.log.facts_about(character_id, but_marks=True)), price)
    if not steps:
        return None
    causes = yield from library.log.entries([step.roll for step in steps if step.roll])
    name, charted = library.name(character_id), steps[-STEPS_CHARTED:]
    lines = [
        CorruptionLine(
            text=step_line(name, step, price),
            time=when(step.time, ui.device.zone),
            roll=step.roll if step.roll in causes else "",
            cause=_cause(library, causes[step.roll]) if step.roll in causes else "",
        )
        for step in reversed(steps)
    ]
    return CorruptionHistory(draw(corruption_plot(charted, game, skipped=len(steps) - len(charted))), lines)


def _cause(library: Library, entry: LogEntry) -> str:
    where = ", ".join(filter(None, [library.name(entry.roll.context.scene), entry.roll.setup.name]))
    return ": ".join(filter(None, [where, outcome_line(entry)]))
