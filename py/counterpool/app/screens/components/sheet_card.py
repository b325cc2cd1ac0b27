"""A character's sheet as something to look at and play from, in any game."""

from typing import NamedTuple

from counterpool.app.screens.components import sheet_tracks
from counterpool.app.screens.components.sheet_tracks import ShownTrack
from counterpool.play.campaign.character import Character, colour_of
from counterpool.play.campaign.examples import kept_dice
from counterpool.play.campaign.sheet_values import ratings_of
from counterpool.play.facts.paths import Group, Path
from counterpool.rules.game import Game
from counterpool.rules.sheet import LineList, RatingGroup, SheetRules
from counterpool.validation.checks import MAX_DICE
from counterpool.words.numbers import plain_number, signed
from counterpool.words.sheets import pool_label, worth

MOST_DOTS = 6
USUAL_DOTS = 5
_ANY_NUMBER = range(MAX_DICE + 1)


class SheetLine(NamedTuple):
    """A rating or a named line. It shows `value` of so many `dots`, or else its `text`.

    If it has a `path`, a tap sets up its roll.
    """

    name: str
    text: str = ""
    value: int = 0
    dots: int = 0
    path: str = ""


class SheetBlock(NamedTuple):
    heading: SheetLine
    lines: list[SheetLine]
    is_prose: bool = False  # Its lines have no ratings, and need the whole width.


class SheetCard(NamedTuple):
    name: str
    game: str
    colour: str
    tracks: list[ShownTrack]
    blocks: list[SheetBlock]


def sheet_card(character: Character, game: Game) -> SheetCard:
    rules = game.sheet
    values = ratings_of(character, rules)
    blocks = [
        _basic_roll(character, game),
        *(_group(rules, group, values) for group in rules.groups),
        *(_list(rules, each, character) for each in rules.lists),
        _talents(character, game),
    ]
    shown = [block for block in blocks if block.lines or block.heading.text]
    return SheetCard(character.name, game.name, colour_of(character), sheet_tracks.shown(character, game), shown)


def _rating(name: str, value: int, scale: range, path: str) -> SheetLine:
    """A rating, with dots if it has few. On a scale that has no near end, there are as many as are needed."""
    dots = max(USUAL_DOTS, value) if scale == _ANY_NUMBER else scale[-1]
    has_dots = scale[0] >= 0 and 0 <= value <= dots <= MOST_DOTS
    return SheetLine(name, plain_number(value), value, dots if has_dots else 0, path)


def _group(rules: SheetRules, group: RatingGroup, values: dict[str, int]) -> SheetBlock:
    def path(key: str, *, is_rolled: bool) -> str:
        return str(Path(Group.NUMBERS, key)) if is_rolled else ""

    is_rolled = bool(group.fills) or any(group.id in roll.ratings for roll in rules.rolls)
    lines = [
        _rating(each.name, values[each.id], group.scale, path(each.id, is_rolled=is_rolled)) for each in group.ratings
    ]
    own_value = plain_number(values[group.id]) if group.formula else ""
    own_path = path(group.id, is_rolled=any(group.id in roll.values for roll in rules.rolls))
    return SheetBlock(SheetLine(group.name, own_value, path=own_path), lines)


def _list(rules: SheetRules, listed: LineList, character: Character) -> SheetBlock:
    is_rolled = listed.are_terms or any(listed.id in roll.ratings for roll in rules.rolls)
    lines = []
    for line in sorted(character.lines(listed.id), key=lambda line: -line.value):
        path = str(Path(Group.TRAITS, line.id)) if is_rolled else ""
        if listed.ladder or listed.are_terms:
            text = f"{listed.step_name(line.value)} {signed(line.value)}".strip()
            lines.append(SheetLine(line.name, text, path=path))
        else:
            lines.append(_rating(line.name, line.value, listed.scale, path) if listed.scale else SheetLine(line.name))
    return SheetBlock(SheetLine(listed.name), lines, is_prose=listed.scale is None)


def _basic_roll(character: Character, game: Game) -> SheetBlock:
    """The pools and numbers that the sheet brings to the game's basic roll."""
    dice = [
        _rating(pool_label(game, each), value, _ANY_NUMBER, str(Path(Group.POOLS, each.id)))
        for each, value in kept_dice(character, game).items()
    ]
    return SheetBlock(SheetLine("Basic roll" if game.sheet_source else "Dice"), dice)


def _talents(character: Character, game: Game) -> SheetBlock:
    talents = (trait for trait in character.usable(game) if trait.is_talent)
    lines = [SheetLine(each.name, worth(each, game), path=str(Path(Group.TRAITS, each.id))) for each in talents]
    return SheetBlock(SheetLine("Talents"), lines, is_prose=True)
