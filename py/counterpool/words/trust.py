"""How far a roll at a live table can be trusted."""

from typing import NamedTuple

from counterpool.play.table.witness import Trust


class Label(NamedTuple):
    text: str
    tone: str
    why: str = ""


LABELS = {
    Trust.WITNESSED: Label("Witnessed", "good"),
    Trust.UNWITNESSED: Label("Not witnessed", "plain"),
    Trust.REAL: Label("Real dice, not witnessed", "plain"),
    Trust.WITHHELD: Label(
        "Never shown", "bad", "A witness answered, but the roller never showed the dice. A lost signal can do that."
    ),
    Trust.REPLACED: Label(
        "Replaced, not witnessed",
        "bad",
        "A witness answered, but the roller showed other dice. A slow signal can do that.",
    ),
    Trust.FALSE: Label("False dice", "bad", "These are not the dice that were witnessed."),
}
