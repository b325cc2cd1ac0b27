"""Named rolls in words: their options, their costs and what they do to a sheet."""

import re

from counterpool.play.campaign.character import Character
from counterpool.play.campaign.sheet_values import values_of
from counterpool.play.table.setup import Setup
from counterpool.rules.formulas.tree import readings_in
from counterpool.rules.game import Game
from counterpool.rules.sheet import Look, NamedRoll, RollOption, SheetRules, SheetTrack
from counterpool.validation.errors import series
from counterpool.words.numbers import plain_number


def track_name(game: Game, key: str) -> str:
    """The name of one of the sheet's tracks, or of its worse marks."""
    for track in game.sheet.tracks:
        if key in (track.id, track.worse_id):
            return track.name if key == track.id else f"{track.worse} {track.name}"
    return key


def amount_of(track: SheetTrack, amount: int) -> str:
    """Such as "2 Stress" or "1 Fate point"."""
    is_one_of_many = amount == 1 and track.look is Look.COUNTER and re.search(r"[^su]s$", track.name)
    return f"{plain_number(amount)} {track.name[:-1] if is_one_of_many else track.name}"


def cost_words(rules: SheetRules, option: RollOption) -> str:
    return series(amount_of(rules.track(track), cost) for track, cost in option.cost)


def option_label(rules: SheetRules, option: RollOption) -> str:
    """Such as "Push (2 Stress)"."""
    return f"{option.name} ({cost_words(rules, option)})" if option.cost else option.name


def options_line(setup: Setup) -> str:
    """The options that a roll took before its throw, such as "Push, Assist by Ann, Risky"."""
    helper = setup.use.helpers_name
    return ", ".join(f"{each.name} by {helper}" if each.by_helper and helper else each.name for each in setup.options)


def why_not(roll: NamedRoll, game: Game, character: Character) -> str:
    """Why a sheet does not allow a named roll now, by the values that its test reads."""
    rules = game.sheet
    values = values_of(character, rules)
    read = dict.fromkeys(reading.id for reading in readings_in(roll.when.tree)) if roll.when else {}
    state = series(f"{rules.names[key]} {plain_number(values[key])}" for key in read)
    return f"{roll.name} cannot be chosen{f' at {state}' if state else ''}."
