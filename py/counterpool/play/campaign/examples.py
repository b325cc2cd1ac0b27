"""New character sheets: blank, or ready to play."""

from dataclasses import replace

from counterpool.play.campaign.character import Character, SavedRoll, Trait, TraitKind
from counterpool.rules.game import Game, is_stat_pool
from counterpool.rules.pools import PLAYER, Number, Pool

EXAMPLE_STATS = (2, 3, 4, 3, 3, 3)


def blank(game: Game, name: str) -> Character:
    """A sheet at the game's starting values."""
    pools = {pool.id: _permanent_dice(game, pool) for pool in sheet_pools(game)}
    stats = {}
    if game.stats:
        stats = {stat.name: game.pool(game.stats.pool).start for stat in game.stats.kinds}
    return Character(name, game.id, pools, stats, numbers={number.id: number.start for number in sheet_numbers(game)})


def sheet_numbers(game: Game) -> list[Number]:
    return [number for number in game.numbers if number.side == PLAYER]


def sheet_pools(game: Game) -> list[Pool]:
    """The pools that a sheet has one number for. Terms and stats fill the others."""
    if game.terms:
        return []
    return [pool for pool in game.side(PLAYER) if pool.size is None and not is_stat_pool(game, pool.id)]


def example(game: Game) -> Character:
    return _thief(game) if game.terms else _adventurer(game)


def _permanent_dice(game: Game, pool: Pool) -> int:
    """A pool's size on a new sheet. The push pool starts empty, unless that would make the character fallen."""
    is_lost_to_corruption = game.corruption is not None and game.corruption.loses == pool.id
    return 0 if pool.id == game.push and not is_lost_to_corruption else pool.start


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
    sheet = blank(game, "The detective" if game.stats else "The adventurer")
    stats = dict(zip(sheet.stats, EXAMPLE_STATS, strict=False))
    pool = game.stats.pool if game.stats else game.side(PLAYER)[0].id
    likely = Trait("1", TraitKind.TALENT, "Keen eye", 1, pool), Trait("2", TraitKind.TALENT, "Old hand", 1)
    talents = tuple(talent for talent in likely if talent.fits(game))
    search = SavedRoll("Search the scene", (talents[0].id,) if talents else (), list(stats)[-1] if stats else "")
    return replace(sheet, stats=stats, traits=talents, rolls=(search,))
