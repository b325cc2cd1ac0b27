"""Editing the dice of a named roll, as a small game within the draft of the whole one."""

from counterpool.formats.drafting.draft import Draft
from counterpool.formats.drafting.shape import DraftPart, items, names
from counterpool.formats.drafting.sheet import dice_form
from counterpool.formats.drafting.starters import draft_from, unopposed_rules
from counterpool.formats.gamedata.own_rules import own_rules
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data


def opened(outer: Draft, roll_id: str) -> Draft:
    """A draft of a named roll's own dice. One that has none yet starts with a single pool."""
    roll = _roll(outer, roll_id)
    name = roll["name"] or "This roll"
    if "rules" in roll:
        inner = draft_from(own_rules(dice_form(outer.form, roll)), name, is_new=False)
    else:
        inner = draft_from(unopposed_rules(), name)
    return Draft(inner.before, inner.form, outer, roll_id)


def closed(inner: Draft, dice: Game | None) -> Draft:
    """The whole game's draft, with the named roll's own dice as they were finished or, with none, without any."""
    outer = inner.whole.copy()
    roll = _roll(outer, inner.roll)
    roll.pop("rules", None)
    if dice:
        roll["rules"] = own_rules(game_to_data(dice))
    known = names(dice_form(outer.form, roll), DraftPart.POOLS, DraftPart.NUMBERS)
    options = [option for option in items(outer.form, DraftPart.OPTIONS) if inner.roll in option.get("rolls", ())]
    for holder, key in ((roll, "sets"), *((option, "adds") for option in options)):
        holder[key] = {parameter: value for parameter, value in holder.get(key, {}).items() if parameter in known}
    if roll.get("modifier") not in known:
        roll.pop("modifier", None)
    return outer


def _roll(draft: Draft, roll_id: str) -> Data:
    for roll in items(draft.form, DraftPart.ROLLS):
        if roll["id"] == roll_id:
            return roll
    raise CounterpoolError("That named roll has just been removed.")
