"""The fields of a sheet that is being edited."""

from typing import NamedTuple

from counterpool.app.screens.components.choices import Option, numbered
from counterpool.app.storage.library import Library
from counterpool.formats.talents import talent_word
from counterpool.play.campaign.character import Character, SavedRoll, Trait, colour_of
from counterpool.play.campaign.examples import kept_dice
from counterpool.play.campaign.sheet_values import has_bare_dice, other_tracks, ratings_of, tracks_of
from counterpool.play.campaign.tracks import Track
from counterpool.play.table import named_rolls
from counterpool.play.table.rules import belongs
from counterpool.rules.game import Game
from counterpool.rules.pools import COLOURS, Pool
from counterpool.rules.sheet import LineList, Look
from counterpool.rules.talents import Effect, Talent, possible_talents
from counterpool.words import sheets
from counterpool.words.names import campaign_name
from counterpool.words.numbers import plain_number, signed
from counterpool.words.talents import kind_name

MOST_CHOICES = 25


class SheetNumber(NamedTuple):
    key: str
    label: str
    value: int


class TalentFields(NamedTuple):
    talent: Trait
    effect: str
    has_value: bool


class RatingFields(NamedTuple):
    heading: str
    scale: dict[int, str]  # to choose from, or empty if the rating is typed
    ratings: list[SheetNumber]


class ListFields(NamedTuple):
    listed: LineList
    scale: dict[int, str]  # to choose from, or empty if the rating is typed or there is none
    usual: int
    lines: dict[Trait, str]  # each with a hint


class SheetForm(NamedTuple):
    colours: dict[str, str]
    colour: str
    parties: dict[str, str]
    party: str
    pools: list[SheetNumber]
    numbers: list[SheetNumber]
    has_bare_dice: bool  # from before its game had a sheet, which it can do without
    groups: list[RatingFields]
    lists: list[ListFields]
    sizes: list[SheetNumber]  # of the sheet's tracks that no formula gives a size
    tracks: list[Track]  # that the player has made
    looks: dict[Look, str]
    talents: list[TalentFields]
    talent_effects: dict[str, str]
    saved_rolls: list[Option]


def sheet_form(library: Library, sheet: Character, game: Game) -> SheetForm:
    rules, kept = game.sheet, kept_dice(sheet, game)
    dice = {each: SheetNumber(each.id, sheets.pool_label(game, each), value) for each, value in kept.items()}
    values, tracks = ratings_of(sheet, rules), tracks_of(sheet, rules)
    return SheetForm(
        colours={colour: colour.capitalize() for colour in COLOURS},
        colour=colour_of(sheet),
        parties=parties_for(library, game),
        party=library.campaigns.or_none(sheet.campaign),
        pools=[field for each, field in dice.items() if isinstance(each, Pool)],
        numbers=[field for each, field in dice.items() if not isinstance(each, Pool)],
        has_bare_dice=rules.usual_roll is not None and has_bare_dice(sheet, game, rules.usual_roll),
        groups=[
            RatingFields(
                group.name,
                {value: plain_number(value) for value in _choices_on(group.scale)},
                [SheetNumber(rating.id, rating.name, values[rating.id]) for rating in group.ratings],
            )
            for group in rules.groups
            if group.ratings
        ],
        lists=[_list(each, sheet) for each in rules.lists],
        sizes=[
            SheetNumber(each.id, each.name, tracks[each.id].size)
            for each in rules.tracks
            if isinstance(each.boxes.tree, int) and each.look is not Look.COUNTER
        ],
        tracks=other_tracks(sheet, game.sheet),
        looks={Look.BOXES: "Boxes", Look.CLOCK: "A clock", Look.COUNTER: "A counter"},
        talents=[
            TalentFields(trait, _effect_key(trait.talent), trait.effect is not Effect.MISSES)
            for trait in sheet.traits
            if trait.is_talent
        ],
        talent_effects={_effect_key(talent): kind_name(talent, game) for talent in possible_talents(game)},
        saved_rolls=[Option(saved.name, saved.name, note=_choices(sheet, saved, game)) for saved in sheet.rolls],
    )


def _list(listed: LineList, sheet: Character) -> ListFields:
    def step(value: int) -> str:
        return f"{signed(value)} {listed.step_name(value)}" if listed.ladder else plain_number(value)

    scale = {value: step(value) for value in _choices_on(listed.scale)}
    usual = min(listed.scale or (), key=lambda value: abs(value - listed.start), default=0)
    return ListFields(listed, scale, usual, {line: sheets.hint(listed, line.value) for line in sheet.lines(listed.id)})


def _choices_on(scale: range | None) -> range:
    return scale if scale and len(scale) <= MOST_CHOICES else range(0)


def parties_for(library: Library, game: Game) -> dict[str, str]:
    """The campaigns that a character of this game can be in."""
    played = ((key, each, library.games.find(each.game)) for key, each in library.campaigns.all().items())
    names = {
        key: campaign_name(each, its_game) for key, each, its_game in played if its_game and belongs(game.id, its_game)
    }
    return numbered(names) | {"": "None"}


def _effect_key(talent: Talent) -> str:
    return talent_word(talent._replace(value=1))


def _choices(sheet: Character, saved: SavedRoll, game: Game) -> str:
    names = [saved.notation, saved.stat, *(trait.name for trait in sheet.traits if trait.id in saved.picks)]
    if roll := game.sheet.roll(saved.named.roll):
        names += [roll.name, *(each.name for each in named_rolls.picked(game.sheet, roll, saved.named, sheet))]
    names += [
        f"{game.sized[parameter].name} {plain_number(value)}"
        for parameter, value in saved.dice
        if parameter in game.sized
    ]
    return ", ".join(name for name in names if name)
