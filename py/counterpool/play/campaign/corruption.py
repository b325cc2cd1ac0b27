"""Corruption: the price of giving in, and redemption."""

from collections.abc import Mapping
from typing import NamedTuple

from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.character import Character
from counterpool.play.facts.paths import pool_path, stat_path
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError


class PricePool(NamedTuple):
    """The pool that corruption takes from or adds to. If stats fill the pool, every stat changes."""

    pool: str
    name: str
    dice: int
    is_stats: bool

    def on(self, sheet: Character) -> dict[str, int]:
        """The sheet's values for this pool, by field path."""
        if self.is_stats:
            return {stat_path(stat): value for stat, value in sheet.stats.items()}
        return {pool_path(self.pool): sheet.pools[self.pool]} if self.pool in sheet.pools else {}

    def level_in(self, values: Mapping[str, object]) -> int:
        """The same as `level`, from a sheet's fields."""
        paths = [path for path in values if path.startswith(stat_path(""))] if self.is_stats else [pool_path(self.pool)]
        return max([0, *(value for path in paths if isinstance(value := values.get(path), int))])

    def level(self, sheet: Character) -> int:
        return max(self.on(sheet).values(), default=0)


class Price(NamedTuple):
    loses: PricePool
    gains: PricePool

    def can_be_paid_by(self, sheet: Character) -> bool:
        return self.loses.level(sheet) > 0

    def has_fallen(self, sheet: Character) -> bool:
        return bool(self.loses.on(sheet)) and self.loses.level(sheet) == 0


def price_in(game: Game) -> Price | None:
    """The sheet's lasting effect, in the game's words. A roll with dice of its own has none."""
    if game.has_own_dice or (effect := game.sheet.lasting) is None:
        return None

    def end(pool_id: str, dice: int) -> PricePool:
        return PricePool(pool_id, game.pool(pool_id).name, dice, game.sheet.is_filled_by_a_rating(pool_id))

    return Price(end(*effect.loses), end(*effect.gains))


def has_fallen(sheet: Character, game: Game) -> bool:
    price = price_in(game)
    return price is not None and price.has_fallen(sheet)


def is_at_stake(sheet: Character | None, game: Game, settings: Campaign) -> bool:
    """Whether a roll made now can bring a price."""
    if sheet is None or price_in(game) is None:
        return False
    return settings.corruption and not has_fallen(sheet, game)


def giving_in(sheet: Character, price: Price) -> dict[str, int]:
    """How much each number changes when a character gives in.

    A stored value may go below 0, unseen, so that redeeming gives back only what the character had.
    """
    if not price.can_be_paid_by(sheet):
        raise CounterpoolError(f"{sheet.name} has already fallen: there is no {price.loses.name} left to lose.")
    checks.whole(price.gains.level(sheet) + price.gains.dice, price.gains.name)
    return _steps(sheet, price.loses, -price.loses.dice) | _steps(sheet, price.gains, price.gains.dice)


def redeeming(sheet: Character, price: Price) -> dict[str, int]:
    if price.gains.level(sheet) < price.gains.dice:
        raise CounterpoolError(f"{sheet.name} has too little permanent {price.gains.name} to redeem.")
    checks.whole(price.loses.level(sheet) + price.loses.dice, price.loses.name)
    return _steps(sheet, price.loses, price.loses.dice) | _steps(sheet, price.gains, -price.gains.dice)


def _steps(sheet: Character, end: PricePool, step: int) -> dict[str, int]:
    return dict.fromkeys(end.on(sheet) or [pool_path(end.pool)], step)
