"""The parts of a sheet that a game file's `[stats]`, `terms`, `push` and `[corruption]` stand for."""

from counterpool.rules.game import Game
from counterpool.rules.sheet import STAT_PREFIX, LastingEffect, LineList, Rating, RatingGroup, RollOption, SheetRules
from counterpool.rules.triggers import Trigger, When
from counterpool.validation.checks import MAX_DICE

_SIGNED = range(-MAX_DICE, MAX_DICE + 1)
TERM_LISTS = (
    LineList("attribute", "Attributes", _SIGNED, are_terms=True, human=range(-2, 3)),
    LineList("skill", "Skills", _SIGNED, are_terms=True, human=range(6)),
    LineList("advantage", "Advantages", _SIGNED, are_terms=True),
    LineList("disadvantage", "Disadvantages", _SIGNED, are_terms=True, start=-1),
    LineList("equipment", "Equipment", _SIGNED, are_terms=True),
)


def whole_sheet(game: Game) -> SheetRules:
    """What a game's file declares, after the parts that its short keys stand for."""
    declared = game.sheet_source.read() if game.sheet_source else SheetRules()
    return declared._replace(
        groups=(*_stats(game), *declared.groups),
        lists=(*(TERM_LISTS if game.terms else ()), *declared.lists),
        options=(*declared.options, *_push(game)),
        lasting=_corruption(game),
    )


def _stats(game: Game) -> list[RatingGroup]:
    if (stats := game.stats) is None:
        return []
    ratings = tuple(Rating(STAT_PREFIX + stat.name, stat.name, stat.aspects) for stat in stats.kinds)
    start = game.pool(stats.pool).start
    return [RatingGroup(STAT_PREFIX, "Stats", ratings, range(MAX_DICE + 1), start, None, stats.pool, stats.spheres)]


def _push(game: Game) -> list[RollOption]:
    if not game.push:
        return []
    name = f"Temporary {game.pool(game.push).name}"
    return [RollOption(f"push/{game.push}", name, adds=((game.push, 1),), repeats=True)]


def _corruption(game: Game) -> LastingEffect | None:
    if (rule := game.corruption) is None:
        return None
    return LastingEffect(Trigger(rule.trigger, When(rule.when)), (rule.loses, rule.lost), (rule.gains, rule.gained))
