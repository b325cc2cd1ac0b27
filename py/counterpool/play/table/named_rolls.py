"""What a character's sheet brings to a roll: the named roll, its ratings, and the options that they can pay for."""

from collections import Counter
from typing import NamedTuple

from counterpool.play.campaign import effects
from counterpool.play.campaign.character import Character, NamedChoice
from counterpool.play.campaign.sheet_values import has_bare_dice, levels_of, ratings_of, values_of
from counterpool.play.table.parts import Participant
from counterpool.play.table.setup import SheetUse
from counterpool.rules.game import Game
from counterpool.rules.pools import Sizes
from counterpool.rules.sheet import PICKED, NamedRoll, RollOption, SheetRules, is_met, worked_out


class Pickable(NamedTuple):
    """A rating, a group's value or a line, which a named roll lets the player pick."""

    id: str
    name: str
    value: int
    source: str  # the id of the group or the list that it is in, which is empty for a group's own value


class Helper(NamedTuple):
    """Someone who helps. Without a `sheet` here, they pay on their own phone."""

    participant: Participant
    sheet: Character | None


class SheetContribution(NamedTuple):
    fixed: Sizes  # the pools and numbers that the sheet sets
    added: Sizes  # by the modifier and the options
    bonus: int
    name: str
    use: SheetUse


def chosen_roll(game: Game, choice: NamedChoice, character: Character | None) -> NamedRoll | None:
    """The named roll that is set up, or None for the basic roll, which is for bare numbers and bare dice."""
    if not (choice.roll or character):
        return None
    chosen, usual = game.sheet.roll(choice.roll), game.sheet.usual_roll
    if chosen or character is None or usual is None:
        return chosen
    return None if has_bare_dice(character, game, usual) else usual


def pickable(rules: SheetRules, roll: NamedRoll, character: Character) -> list[Pickable]:
    values = ratings_of(character, rules)
    found = [Pickable(group.id, group.name, values[group.id], "") for group in rules.groups if group.id in roll.values]
    for group in rules.groups:
        if group.id in roll.ratings:
            found += [Pickable(rating.id, rating.name, values[rating.id], group.id) for rating in group.ratings]
    for each in rules.lists:
        if each.id in roll.ratings:
            found += [Pickable(line.id, line.name, line.value, each.id) for line in character.lines(each.id)]
    return found


def picked(rules: SheetRules, roll: NamedRoll, choice: NamedChoice, character: Character) -> list[Pickable]:
    """What the player has picked, in the sheet's order. Of more than the roll takes, the latest count."""
    offered = pickable(rules, roll, character)
    latest = [key for key in choice.ratings if any(each.id == key for each in offered)][-roll.picks :]
    return [each for each in offered if each.id in latest]


def can_take(rules: SheetRules, option: RollOption, character: Character, beside: list[RollOption]) -> bool:
    """Whether a character meets an option's test, and can pay for it `beside` some others."""
    can_pay = effects.can_pay(rules, levels_of(character, rules), effects.costs_of(rules, [*beside, option]))
    return can_pay and is_met(option.when, values_of(character, rules))


def options_taken(
    rules: SheetRules, roll_id: str, choice: NamedChoice, character: Character, helper: Helper | None
) -> list[RollOption]:
    """The chosen options that are allowed, and the usual one of each other group."""
    before = [option for option in rules.options_for(roll_id) if not option.is_after]
    own = [option for option in before if not option.by_helper]
    taken: list[RollOption] = []
    for option in (*(each for each in own if each.id in choice.options), *(each for each in own if each.is_usual)):
        has_a_rival = option.group and any(other.group == option.group for other in taken)
        if not has_a_rival and can_take(rules, option, character, taken):
            taken.append(option)
    for option in before:
        if option.by_helper and helper and (helper.sheet is None or can_take(rules, option, helper.sheet, [])):
            taken.append(option)
    return [option for option in before if option in taken]


def sheet_contribution(
    game: Game, choice: NamedChoice, character: Character, helper: Helper | None
) -> SheetContribution | None:
    if game.sheet_source is None:
        return None
    rules, roll = game.sheet, chosen_roll(game, choice, character) or NamedRoll("", "")
    dice_game, values = game.for_roll(roll.id), values_of(character, rules)
    chosen, options = picked(rules, roll, choice, character), options_taken(rules, roll.id, choice, character, helper)
    values[PICKED] = sum(each.value for each in chosen)

    fixed = {track.id: values[track.id] for track in rules.tracks if track.id in dice_game.starting}
    fixed |= {key: worked_out(formula, values) for key, formula in roll.sets}
    added = Counter({roll.modifier: choice.modifier} if roll.modifier else {})
    for option in options:
        added.update(dict(option.adds))

    use = SheetUse(roll.id, tuple(option.id for option in options))
    if helper and any(option.by_helper for option in options):
        name = helper.sheet.name if helper.sheet else helper.participant.name
        use = use._replace(helpers_name=name, helper=helper.participant.character)
    return SheetContribution(fixed, added, sum(option.bonus for option in options), _name(rules, roll, chosen), use)


def barred_roll(game: Game, choice: NamedChoice, character: Character | None) -> NamedRoll | None:
    """The chosen named roll, if the character's sheet does not allow it now."""
    roll = chosen_roll(game, choice, character)
    return roll if roll and character and not is_met(roll.when, values_of(character, game.sheet)) else None


def _name(rules: SheetRules, roll: NamedRoll, chosen: list[Pickable]) -> str:
    """Such as "Prowl", "Strength + Brawl" or "Resist: Insight". The usual roll goes by its ratings alone."""
    ratings = " + ".join(each.name for each in chosen)
    if not ratings or roll == rules.usual_roll:
        return ratings or roll.name
    return f"{roll.name}: {ratings}"
