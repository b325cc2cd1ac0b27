"""The labels that say how far a roll at a live table can be trusted."""

from typing import NamedTuple

from counterpool.play.table.witness import Trust


class TrustLabel(NamedTuple):
    text: str
    tone: str
    why: str = ""


LABELS = {
    Trust.WITNESSED: TrustLabel("Witnessed", "good"),
    Trust.UNWITNESSED: TrustLabel("Not witnessed", "plain"),
    Trust.REAL: TrustLabel("Real dice, not witnessed", "plain"),
    Trust.WITHHELD: TrustLabel(
        "Never shown", "bad", "A witness answered, but the roller never showed the dice. A lost signal can do that."
    ),
    Trust.LATE: TrustLabel(
        "Not witnessed: late answer", "plain", "The witness’s answer came after the dice were thrown."
    ),
    Trust.REPLACED: TrustLabel(
        "Replaced", "bad", "A witness answered, but the roller threw again in place of those dice."
    ),
    Trust.FALSE: TrustLabel("False dice", "bad", "These are not the dice that were witnessed."),
}


COLUMNS = {Trust.WITHHELD: "Never shown", Trust.LATE: "Late answer", Trust.REPLACED: "Replaced", Trust.FALSE: "False"}
