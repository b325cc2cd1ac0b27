"""Edits to a `Table`: who rolls, with whose help, and against what. Each replaces one part and leaves the rest."""

from collections.abc import Collection

from counterpool.play.campaign.character import Character, NamedChoice, SavedRoll
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.table import derive, named_rolls
from counterpool.play.table.parts import (
    BARE_NUMBERS,
    Circumstances,
    Lookup,
    Opposition,
    Participant,
    RolledHere,
    Roller,
    Table,
)
from counterpool.play.table.rules import Rules
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER, Parameter, Sizes
from counterpool.rules.sheet import NamedRoll, RollOption, SheetRules
from counterpool.rules.talents import Effect
from counterpool.validation.errors import CounterpoolError

NO_OPPOSITION = Opposition(dice={})


def with_roller_id(table: Table, roller_id: str, lookup: Lookup) -> Table:
    """Switch to another roller, who gets back their last choices and stops helping or opposing the roll."""
    has_participants = table.helpers or table.opposition.rival
    if has_participants and (sheet := derive.sheet_of(roller_id, table.game, lookup)):
        table = _without(table, Participant("", sheet.name, roller_id))
    return table._replace(roller_id=roller_id)


def _without(table: Table, someone: Participant) -> Table:
    """Remove someone from the helpers, or as the rival. Those who joined without a sheet are matched by name."""

    def is_them(participant: Participant) -> bool:
        if participant.character and someone.character:
            return participant.character == someone.character
        # A helper who came by link is known only by their term.
        return participant.name in (someone.name, derive.helping(someone.name))

    rival = table.opposition.rival
    if rival and is_them(rival):
        table = without_rival(table)
    return table._replace(helpers=tuple(helper for helper in table.helpers if not is_them(helper)))


def merged_with_saved(saved: Table, before: Table, after: Table) -> Table:
    """Merge a change with what another tab has saved: rollers whom the change did not touch are taken from `saved`."""
    touched = {key: roller for key, roller in after.rollers.items() if roller != before.rollers.get(key)}
    if after.roller_id == before.roller_id:
        touched[after.roller_id] = after.roller
    return after._replace(rollers={**after.rollers, **saved.rollers, **touched})


def with_pick(table: Table, trait_id: str, picked: bool) -> Table:
    picks = [pick for pick in table.roller.picks if pick != trait_id]
    if picked:
        picks.append(trait_id)
    return table.with_roller(table.roller._replace(picks=tuple(picks)))


def recalled(table: Table, saved: SavedRoll) -> Table:
    """Load a saved roll. One in notation leaves the choices for the game's dice as they are, to come back to."""
    if saved.notation:
        return named(with_notation(table, saved.notation, saved.name), "")
    roller = with_named_roll(table, saved.named.roll).roller
    roller = roller._replace(picks=saved.picks, stat=saved.stat, saved_roll=saved.name, instead={}, named=saved.named)
    return named(table.with_roller(roller), "")


def without_saved_roll(table: Table) -> Table:
    """Put a saved roll down, with all that it chose."""
    roller = with_notation(table, "").roller
    named = roller.named if table.has_own_dice else NamedChoice()
    return table.with_roller(roller._replace(picks=(), saved_roll="", instead={}, named=named))


def with_notation(table: Table, notation: str, saved_as: str = "") -> Table:
    """Set the dice notation to roll. An empty one goes back to the game's own dice, from a named roll's too."""
    if table.chosen_game.has_own_dice:
        table = with_named_roll(table, table.roller.waiting.roll)
    return table.with_roller(table.roller._replace(notation=notation, notation_name=saved_as))


def with_named_roll(table: Table, roll_id: str) -> Table:
    """Pick up a named roll or, with no id, the basic one. Choices for the game's dice outlast a roll with its own."""
    roller, was_away = table.roller._replace(notation="", instead={}), table.chosen_game.has_own_dice
    usual = roller.waiting if was_away else roller.named
    if table.game.for_roll(roll_id).has_own_dice:
        return table.with_roller(roller._replace(named=NamedChoice(roll_id), waiting=usual))
    if was_away and usual.roll == roll_id:
        return table.with_roller(roller._replace(named=usual, waiting=NamedChoice()))
    return table.with_roller(roller._replace(named=NamedChoice(roll_id), waiting=NamedChoice(), saved_roll=""))


def with_choice(table: Table, named: NamedChoice) -> Table:
    return table.with_roller(table.roller._replace(named=named))


def with_option(table: Table, rules: SheetRules, option: RollOption, is_on: bool) -> Table:
    """The table with an option taken or left. Taking one leaves any other of its group."""
    if option.by_helper:
        return table._replace(helpers=(Participant("someone", "Someone"),) if is_on else ())
    rivals = [other.id for other in rules.options if is_on and option.group and other.group == option.group]
    kept = tuple(key for key in table.roller.named.options if key not in (option.id, *rivals) and rules.option(key))
    return with_choice(table, table.roller.named._replace(options=(*kept, option.id) if is_on else kept))


def with_rating(table: Table, character: Character, roll: NamedRoll, rating: str, is_on: bool) -> Table:
    """The table with a rating picked or put back. One more than the roll takes replaces the earliest."""
    rules = table.game.sheet
    if named_rolls.chosen_roll(table.game, table.roller.named, character) != roll or table.roller.notation:
        table = with_named_roll(table, roll.id)
    choice = table.roller.named._replace(roll=roll.id)
    counting = [each.id for each in named_rolls.picked(rules, roll, choice, character)]
    others = [key for key in choice.ratings if key in counting and key != rating]
    ratings = [*others, rating][-roll.picks :] if is_on else others
    return with_choice(table, choice._replace(ratings=tuple(ratings)))


def without_spent_talents(table: Table, lookup: Lookup) -> Table:
    """Untick every once-a-scene talent that has been used, so that none is still ticked when it comes back."""

    def unticked(roller_id: str, roller: Roller) -> Roller:
        sheet = lookup.character(roller_id) if roller.picks else None
        spent = [trait.id for trait in sheet.traits if trait.is_spent] if sheet else []
        return roller._replace(picks=tuple(pick for pick in roller.picks if pick not in spent)) if spent else roller

    return table._replace(rollers={key: unticked(key, roller) for key, roller in table.rollers.items()})


def named(table: Table, name: str) -> Table:
    return table._replace(circumstances=table.circumstances._replace(name=name))


def with_attempt(table: Table, character_id: str, attempt: str) -> Table:
    """Say what one character tries with their next roll."""
    others = {key: text for key, text in table.attempts.items() if key != character_id}
    return table._replace(attempts=others | {character_id: attempt} if attempt else others)


def facing(table: Table, opponent_id: str, opponent: Opponent, foes_roll: str = "") -> Table:
    opposition = derive.opposed_by(table.game, opponent_id, opponent, foes_roll)
    return named(with_notation(table, ""), "").against(opposition)


def in_scene(table: Table, scene_id: str, lookup: Lookup) -> Table:
    """Move to another scene, or to none. The old scene's opponent is dropped, as is a challenge."""
    if scene_id == table.scene:
        return table
    if table.scene or scene_id:
        table = with_plain_opposition(table._replace(before_contest=None), lookup)
    return table._replace(scene=scene_id, resting=(), kept_in=(), targets={}, foes_rolls={}, attempts={})


def with_character_rolling(table: Table, roller_id: str, lookup: Lookup) -> Table:
    """Make a character the roller of the game's dice. One who has chosen nothing yet takes their first saved roll."""
    table = with_notation(with_roller_id(table, roller_id, lookup), "")
    sheet = derive.sheet_of(roller_id, table.game, lookup)
    saved = [saved for saved in sheet.rolls if not recalled(table, saved).has_own_dice] if sheet else []
    if saved and table.roller == Roller():
        return recalled(table, saved[0])._replace(circumstances=table.circumstances)
    return table


def for_group_roll(table: Table, roller_id: str, lookup: Lookup) -> Table:
    """Set up one character's roll when everyone rolls: nobody is free to help or oppose, and no dice are secret."""
    return with_character_rolling(without_rival(table)._replace(helpers=(), side=RolledHere.BOTH), roller_id, lookup)


def helped(table: Table, helper: Participant) -> Table:
    """Add a helper, replacing any part that they already had in the roll."""
    table = _without(table, helper)
    return table._replace(helpers=(*table.helpers, helper))


def opposed(table: Table, rival: Participant) -> Table:
    """Begin a contest. The rival takes the opposition's place, unless that is a challenge."""
    table = _without(table, rival)
    if table.opposition.challenge:
        return table.against(table.opposition._replace(rival=rival))
    before = without_rival(table).opposition
    return table.against(NO_OPPOSITION._replace(rival=rival))._replace(before_contest=before)


def without_rival(table: Table) -> Table:
    """End a contest. The opposition from before it comes back, unless another has been set since."""
    left = table.opposition._replace(rival=None)
    is_empty = not (any((left.dice or {}).values()) or left.bonus or left.modifiers)
    return table.against(table.before_contest if table.before_contest and is_empty else left)


def with_plain_opposition(table: Table, lookup: Lookup) -> Table:
    """Detach the opposing dice from their challenge or named opponent. A hidden opponent's dice are dropped."""
    opposition, foe = derive.opposition_of(table, lookup), lookup.opponent(table.opposition.foe)
    if opposition.is_hidden or (foe and foe.is_hidden):
        return table.against(Opposition())
    bonus = opposition.bonus if table.game.difficulty else 0  # Without a control of its own, it could never be unset.
    nameless = opposition._replace(name="", opponent="", challenge="", foe="", foes_roll="")
    return table.against(nameless._replace(call=0, bonus=bonus))


def under_other_rules(table: Table, game: Game, lookup: Lookup) -> Table:
    """Switch the table to a house rule. A challenge was set under the old rules, so only its dice stay."""
    if table.opposition.challenge:
        table = with_plain_opposition(table, lookup)
    return with_notation(table, "")._replace(rules=Rules(game), linked_game=False, linked_setting=False)


def with_total(table: Table, parameter: Parameter, value: int, lookup: Lookup) -> Table:
    """Set a pool or a number by hand. For a character, that stands in for their sheet's for one roll."""
    sheet, roller = derive.sheet_of(table.roller_id, table.game, lookup), table.roller
    if (share := derive.sheet_contribution(table, lookup)) and parameter.id in share.fixed:
        raise CounterpoolError(f"{parameter.name} comes from the sheet. Change it there.")
    value -= share.added.get(parameter.id, 0) if share else 0
    if table.chosen_game.has_own_dice:
        return table.with_roller(roller._replace(instead={**roller.instead, parameter.id: value}))
    if sheet is None or parameter.side == OPPOSITION:
        return with_size(table, parameter, value, lookup)
    value -= derive.added_by(derive.talents_of(roller, sheet, table.game), Effect.DICE, parameter.id)
    temporary = roller.dice and {**roller.dice, parameter.id: 0}
    return table.with_roller(roller._replace(dice=temporary, instead={**roller.instead, parameter.id: value}))


def set_by_hand(table: Table, side: str, lookup: Lookup) -> Sizes:
    """One side's dice and numbers that were set by hand, or are the starting ones."""
    if side == OPPOSITION:
        return derive.unnamed_dice(derive.opposition_of(table, lookup).dice, table.game, side)
    if table.roller_id == BARE_NUMBERS:
        return derive.unnamed_dice(table.roller.dice, table.game, side)
    temporary = table.roller.dice or {}
    return {parameter.id: temporary.get(parameter.id, 0) for parameter in table.game.parameters_of(side)}


def with_size(table: Table, pool: Parameter, size: int, lookup: Lookup) -> Table:
    """Set the hand-set part of a pool or a number, which for a character is their temporary dice."""
    dice = set_by_hand(table, pool.side, lookup) | {pool.id: size}
    if pool.side == PLAYER:
        return table.with_roller(table.roller._replace(dice=dice))
    opposition = editable_opposition(table, lookup)
    stands_for_the_difficulty = table.game.difficulty and size and pool.id in table.game.pool_ids
    bonus = 0 if stands_for_the_difficulty else opposition.bonus
    return table.against(opposition._replace(dice=dice, bonus=bonus))


def with_difficulty(table: Table, number: int, lookup: Lookup, *, fixed: bool) -> Table:
    """Set the difficulty by hand, in place of all that the difficulty was."""
    opposition = editable_opposition(table, lookup)
    if fixed and not number:
        return table.against(opposition._replace(bonus=0))
    wanted = derive.opposition_of_strength(table.game, number, fixed)
    return table.against(opposition._replace(dice=wanted.dice, bonus=wanted.bonus, modifiers=()))


def editable_opposition(table: Table, lookup: Lookup) -> Opposition:
    """The opposition, ready to be changed. It keeps a saved opponent's name, but no longer follows their number."""
    if table.opposition.challenge:
        raise CounterpoolError("The game master asked for this roll. Leave it to change the opposition.")
    return derive.opposition_of(table, lookup)._replace(opponent="")


def cleared(table: Table) -> Table:
    """Clear the table. The roller's sheet keeps its own dice, and a challenge or a scene's opponent stays."""
    is_set = table.opposition.challenge or (table.scene and table.opposition.foe)
    opposition = table.opposition._replace(rival=None) if is_set else NO_OPPOSITION
    name = table.roller.name if is_set else ""
    table = table.with_roller(Roller(dice={}, name=name))
    return table._replace(helpers=(), opposition=opposition, circumstances=Circumstances(), before_contest=None)


def after_roll(table: Table) -> Table:
    """Drop what lasts for only one roll: a character's attempt, temporary dice, overrides and options."""
    roller = table.roller
    if table.roller_id == BARE_NUMBERS or roller.notation:
        return table
    if not table.has_own_dice:
        table = with_attempt(table, table.roller_id, "")
    if table.game.sheet_source and not (table.game.terms or table.has_own_dice):
        table = table._replace(helpers=())
    named = roller.named._replace(
        modifier=roller.named.modifier if roller.saved_roll and not table.has_own_dice else 0, options=()
    )
    return table.with_roller(roller._replace(dice=roller.dice if table.game.terms else None, instead={}, named=named))


def after_live_roll(table: Table, assist_ids: Collection[str]) -> Table:
    """Drop what lasts for only one roll at a live table: the call, and those who joined in from their own devices."""
    rival = table.opposition.rival
    if rival and rival.id in assist_ids:
        table = without_rival(table)
    helpers = tuple(helper for helper in table.helpers if helper.id not in assist_ids)
    return table._replace(helpers=helpers).against(table.opposition._replace(call=0))
