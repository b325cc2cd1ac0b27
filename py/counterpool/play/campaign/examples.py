"""New character sheets: blank, or ready to play."""

from dataclasses import replace

from counterpool.play.campaign.character import Character, SavedRoll, Trait, TraitKind
from counterpool.play.campaign.sheet_values import bare_dice, with_declared_tracks
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER, Number, Parameter, Pool

EXAMPLE_STATS = (2, 3, 4, 3, 3, 3)


def blank(game: Game, name: str) -> Character:
    """A sheet at the game's starting values."""
    pools = {pool.id: _permanent_dice(game, pool) for pool in sheet_pools(game)}
    stats = {rating.name: group.start for group in game.sheet.groups if group.fills for rating in group.ratings}
    sheet = Character(name, game.id, pools, stats, numbers={number.id: number.start for number in sheet_numbers(game)})
    return with_declared_tracks(sheet, game.sheet)


def sheet_parameters(game: Game) -> list[Parameter]:
    """The pools and numbers that a sheet keeps a value for."""
    return [*sheet_pools(game), *sheet_numbers(game)]


def kept_dice(character: Character, game: Game) -> dict[Parameter, int]:
    """A character's value for each of those, and for any other that they have kept from before the game had ratings."""
    usual = {each: each.default for each in sheet_parameters(game)}
    return usual | {each: value for each, value in bare_dice(character, game) if each in usual or game.sheet_source}


def sheet_numbers(game: Game) -> list[Number]:
    return [number for number in game.numbers if number.side == PLAYER and number.id not in _set_by_the_sheet(game)]


def sheet_pools(game: Game) -> list[Pool]:
    """The pools that a sheet has one number for. Terms and ratings fill the others."""
    if game.sheet.has_terms:
        return []
    return [pool for pool in game.side(PLAYER) if pool.size is None and pool.id not in _set_by_the_sheet(game)]


def _set_by_the_sheet(game: Game) -> list[str]:
    """The pools and numbers that come from a rating, a track, or the formulas of the usual named roll."""
    rules = game.sheet
    by_formula = dict(rules.usual_roll.sets if rules.usual_roll else ())
    return [*(group.fills for group in rules.groups), *(track.id for track in rules.tracks), *by_formula]


def example(game: Game) -> Character:
    if game.sheet.usual_roll:
        return blank(game, "The adventurer")
    return _thief(game) if game.sheet.has_terms else _adventurer(game)


def _permanent_dice(game: Game, pool: Pool) -> int:
    """A pool's size on a new sheet. The push pool starts empty, unless that would make the character fallen."""
    is_lost_to_corruption = game.sheet.lasting is not None and game.sheet.lasting.loses[0] == pool.id
    return 0 if pool.id in game.sheet.repeatable and not is_lost_to_corruption else pool.start


def _thief(game: Game) -> Character:
    traits = (
        Trait("1", TraitKind.ATTRIBUTE, "Agility", 1),
        Trait("2", TraitKind.ATTRIBUTE, "Strength", -1),
        Trait("3", TraitKind.ATTRIBUTE, "Wits", 2),
        Trait("4", TraitKind.SKILL, "Acrobatics", 3),
        Trait("5", TraitKind.SKILL, "Locks", 2),
        Trait("6", TraitKind.ADVANTAGE, "Light step", 1),
        Trait("7", TraitKind.DISADVANTAGE, "Bad knee", -1),
        Trait("8", TraitKind.EQUIPMENT, "Rope", 2),
    )
    rolls = SavedRoll("Climb with rope", ("1", "4", "8")), SavedRoll("Pick a lock", ("3", "5"))
    return Character("The thief", game.id, traits=traits, rolls=rolls)


def _adventurer(game: Game) -> Character:
    group = game.sheet.filling
    sheet = blank(game, "The detective" if group else "The adventurer")
    stats = dict(zip(sheet.stats, EXAMPLE_STATS, strict=False))
    pool = group.fills if group else game.side(PLAYER)[0].id
    likely = Trait("1", TraitKind.TALENT, "Keen eye", 1, pool), Trait("2", TraitKind.TALENT, "Old hand", 1)
    talents = tuple(talent for talent in likely if talent.fits(game))
    search = SavedRoll("Search the scene", (talents[0].id,) if talents else (), list(stats)[-1] if stats else "")
    return replace(sheet, stats=stats, traits=talents, rolls=(search,))
