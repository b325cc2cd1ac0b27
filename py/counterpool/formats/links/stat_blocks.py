"""What a plain link to an opponent can add for their card: a description, named rolls and a clock."""

import re
from typing import NamedTuple

from counterpool.formats.links.plain import Params
from counterpool.play.campaign.opponent import MAX_OPPOSING_ROLLS, Opponent, OpposingRoll
from counterpool.play.campaign.tracks import CLOCK, Track
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.fields import filled
from counterpool.words.tracks import CLOCK_NAME

ABOUT, ROLLS, ITS_CLOCK = "foe.about", "foe.rolls", "foe.clock"


class StatBlock(NamedTuple):
    about: str
    rolls: list[OpposingRoll]
    clock: Track | None


def block_params(opponent: Opponent) -> dict[str, object]:
    rolls = ",".join(f"{roll.name.replace(',', '，')} {roll.number}" for roll in opponent.rolls[:MAX_OPPOSING_ROLLS])
    clock = opponent.clock and f"{opponent.clock.filled}/{opponent.clock.size}"
    return filled({ROLLS: rolls, ITS_CLOCK: clock, ABOUT: opponent.about})


def read_block(params: Params) -> StatBlock:
    written = [each.strip() for each in params.get(ROLLS, "").split(",") if each.strip()]
    if len(written) > MAX_OPPOSING_ROLLS:
        raise CounterpoolError(f"An opponent has at most {MAX_OPPOSING_ROLLS} named rolls.")
    about = checks.text(params.get(ABOUT, ""), "The description", checks.MAX_PROSE)
    return StatBlock(about, list(map(_roll, written)), _clock(params[ITS_CLOCK]) if params.get(ITS_CLOCK) else None)


def _roll(written: str) -> OpposingRoll:
    if not (found := re.fullmatch(r"(.+) (-?\d{1,3})", written)):
        raise CounterpoolError(f"Write an opponent’s roll as a name and a number, as in Knife 5, not {quote(written)}.")
    return OpposingRoll(checks.text(found[1], "A roll’s name"), int(found[2]))


def _clock(written: str) -> Track:
    level, _, segments = written.rpartition("/")
    size = checks.whole(segments, "The clock’s size", 1, checks.MAX_BOXES)
    return Track(CLOCK, CLOCK_NAME, size, checks.whole(level or 0, "The number filled", 0, size))
