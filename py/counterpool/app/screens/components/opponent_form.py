"""The fields for an opponent, and reading what was typed into them."""

import re
from typing import NamedTuple

from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.tracks import read_boxes
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.play.campaign.opponent import (
    Opponent,
    can_be_either,
    can_be_opposed,
    is_difficulty,
    is_fixed,
    opposing_parameter,
)
from counterpool.play.campaign.tracks import CLOCK, Track
from counterpool.rules.game import checked
from counterpool.rules.pools import Number
from counterpool.validation import checks
from counterpool.words.setups import opponent_number, opposition_name
from counterpool.words.tracks import CLOCK_NAME


class OpponentFields(NamedTuple):
    """The fields for a new opponent. `what` is empty in a game where nothing opposes a roll."""

    what: str
    can_be_fixed: bool
    can_be_hidden: bool  # from the start, as a live table hears of an opponent at once


def blank(current: CurrentTable) -> OpponentFields:
    what = number_name(current, fixed=False) if can_be_opposed(current.game) else ""
    return OpponentFields(what, can_be_either(current.game), can_be_hidden=current.membership is not None)


def saved(current: CurrentTable) -> list[Option]:
    opponents = current.saved_opponents.items()
    return [Option(key, foe.name, note=opponent_number(current.game, foe)) for key, foe in opponents]


def number_name(current: CurrentTable, fixed: bool) -> str:
    return opposition_name(current.rules.shown, fixed)


def read_number(current: CurrentTable, typed: str, fixed: bool) -> int:
    """Read an opponent's number. A difficulty may be written as negative, and a spreadsheet may add a decimal 0."""
    parameter, typed = opposing_parameter(current.game), re.sub(r"[.,]0{1,2}$", "", checks.plain(typed).strip())
    if isinstance(parameter, Number) and not is_fixed(current.game, fixed):
        return checked(parameter, typed)
    digits = typed.removeprefix("-") if is_difficulty(current.game, fixed) else typed
    return checks.whole(digits, number_name(current, fixed))


def typed_opponent(current: CurrentTable, name: str, number: str, fixed: bool, clock: str) -> Opponent:
    name = checks.text(name, "The name", required=True)
    size = read_number(current, number, fixed) if can_be_opposed(current.game) else 0
    return Opponent(name, current.game.id, size, fixed, _clock(clock), current.campaign_id)


def _clock(typed: str) -> tuple[Track, ...]:
    """Read a clock's size or, as in 2/6, its filled boxes and its size."""
    filled, _, boxes = typed.strip().rpartition("/")
    if boxes in ("", "0"):
        return ()
    size = read_boxes(boxes, "The clock")
    return (Track(CLOCK, CLOCK_NAME, size, checks.whole(filled or 0, "The clock’s filled boxes", 0, size)),)


def read(
    current: CurrentTable, game_service: GameService, name: str, number: str, fixed: bool, clock: str = ""
) -> Opponent:
    """Read an opponent that is about to be saved, and so keep its game."""
    return typed_opponent(current, name, number, fixed, clock)._replace(game=game_service.keep_current().id)


def read_for_scene(
    current: CurrentTable, game_service: GameService, name: str, number: str, fixed: bool, clock: str
) -> Opponent:
    """Read an opponent for a scene. A blank name gets a default, since a difficulty needs none."""
    default_name = "The opposition" if clock.strip() else "The task"
    return read(current, game_service, name.strip() or default_name, number, fixed, clock)
