"""The roll on show, with what can still be done about it."""

from dataclasses import replace
from typing import NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import debts, marks, second_throws, share_payload
from counterpool.app.screens.components.dice import Explanation, explanation_of
from counterpool.app.screens.components.marks import ShownMark
from counterpool.app.screens.table import sending
from counterpool.app.screens.table.sending import ReplyPanel
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import PlayerLinks
from counterpool.play.table import derive
from counterpool.play.table.roll import Roll
from counterpool.words import primer
from counterpool.words.named_rolls import options_line


class NextButton(NamedTuple):
    """A button under the result."""

    text: str
    do: str
    style: str = ""


KEEP = NextButton("Keep these dice", "table.rolling.keep", "strong")


class ResultPanel(NamedTuple):
    again: second_throws.SecondThrowPanel
    next: list[NextButton]
    explanation: Explanation | None
    note: str | None  # None for a roll that is in no log
    other_notes: tuple[str, ...]
    can_share: bool
    shareable: share_payload.SharePayload | None
    marks: list[ShownMark]
    filled: str  # the same in a few words
    lesson: str  # on dominance, the first time that it happens
    owed: list[debts.DebtOffer]
    held: marks.HeldRoll | None
    sending: ReplyPanel | None
    is_waiting: bool  # for the game master's phone


def shown(ui: Ui, library: Library, current: CurrentTable, player_links: PlayerLinks) -> ResultPanel | None:
    if (roll := current.roll) is None:
        return None
    public = library.public.roll(replace(roll, notes=()) if roll.notes else roll)
    explanation = explanation_of(ui, library, roll)
    entry = current.entry
    is_a_players = library.memberships.as_player(roll.context.campaign) is not None
    again = second_throws.shown(ui, library, current, roll)
    if roll.character and roll.character == current.table.roller_id:
        again = again._replace(display=again.display._replace(caption=_caption(library, current, roll)))
    is_waiting = is_a_players and bool(roll.missing) and not (roll.spoken or roll.is_game_masters)
    is_own = library.memberships.has_rolled(roll.id, roll.context.campaign)
    may_keep = is_waiting and is_own and entry is not None and entry.may_throw_again
    return ResultPanel(
        is_waiting=is_waiting and not may_keep,
        marks=marks.marks_of(library, entry) if entry else [],
        filled=marks.filled_by(library, entry) if entry else "",
        lesson=primer.dominance(roll.game) if roll.id == library.recent.first_dominance else "",
        held=marks.held(library, entry) if entry else None,
        owed=debts.of_a_roll(ui, library, current, roll.id),
        sending=sending.shown(ui, library, player_links, entry) if entry and not ui.device.embedded else None,
        again=_without_prompt(again) if is_a_players else again,
        next=[KEEP] * may_keep if is_a_players else _next(roll),
        explanation=explanation,
        note=None if current.guest_roll else roll.note,
        other_notes=roll.notes[:-1],
        can_share=not public.missing,
        shareable=None if public.missing else share_payload.ready(ui, library, public),
    )


def _without_prompt(shown: second_throws.SecondThrowPanel) -> second_throws.SecondThrowPanel:
    """Remove the prompt, since at a live table there is nothing to say aloud."""
    return shown._replace(display=shown.display._replace(prompt=""))


def _next(roll: Roll) -> list[NextButton]:
    if not roll.missing:
        return []
    if roll.is_game_masters:
        if roll.spoken:
            return [NextButton("Correct what was said", "table.secret.ask_report", "bare")]
        return [NextButton("Enter what the player said", "table.secret.ask_report", "strong")]
    if roll.spoken:
        return [NextButton("Correct the verdict", "table.secret.ask_verdict", "bare")]
    return [
        NextButton("Add the verdict", "table.secret.ask_verdict"),
        NextButton("Add the other side’s dice", "table.real.complete"),
    ]


def _caption(library: Library, current: CurrentTable, roll: Roll) -> str:
    """What the seated character's roll was for, without the names that stand above the tray."""
    faced, name = derive.opposition_of(current.table, library).name, roll.setup.name
    if faced and roll.context.foe == current.table.opposition.foe:
        name = "" if name == faced else name.removesuffix(f": {faced}")
    return " · ".join(filter(None, [name, options_line(roll.setup)]))
