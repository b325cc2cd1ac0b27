"""A character sheet in words."""

from counterpool.play.campaign.character import Character, Trait, TraitKind
from counterpool.play.campaign.corruption import Price
from counterpool.play.facts.paths import number_path, pool_path, stat_path, track_path, trait_path
from counterpool.rules.game import Game
from counterpool.words.numbers import plain_number, signed
from counterpool.words.talents import effect_words
from counterpool.words.tracks import level

HUMAN_RANGE = {TraitKind.ATTRIBUTE: (-2, 2), TraitKind.SKILL: (0, 5)}
KIND_HEADINGS = {
    TraitKind.ATTRIBUTE: "Attributes",
    TraitKind.SKILL: "Skills",
    TraitKind.ADVANTAGE: "Advantages",
    TraitKind.DISADVANTAGE: "Disadvantages",
    TraitKind.EQUIPMENT: "Equipment",
    TraitKind.TALENT: "Talents",
}


def worth(trait: Trait, game: Game) -> str:
    if not trait.is_talent:
        return signed(trait.value)
    return effect_words(trait.talent, game) + (", once a scene" if trait.once else "")


def hint(trait: Trait) -> str:
    low, high = HUMAN_RANGE.get(trait.kind, (trait.value, trait.value))
    if not low <= trait.value <= high:
        return f"Beyond an ordinary human’s {signed(low)} to {signed(high)}: fine for a hero or a monster."
    if trait.kind is TraitKind.DISADVANTAGE and trait.value > 0:
        return "A disadvantage is usually negative."
    return ""


def summary(sheet: Character, game: Game) -> list[tuple[str, str]]:
    """Everything on the sheet, as names and values."""
    return list(_entries(sheet, game).values())


def _entries(sheet: Character, game: Game) -> dict[str, tuple[str, str]]:
    """A sheet's names and values by path, since a trait may share its name with a stat or with another trait."""
    pools = [pool for pool in game.pools if pool.id in sheet.pools]
    entries = {pool_path(pool.id): (pool.name, str(sheet.pools[pool.id])) for pool in pools}
    numbers = [number for number in game.numbers if number.id in sheet.numbers]
    entries |= {number_path(number.id): (number.name, plain_number(sheet.numbers[number.id])) for number in numbers}
    entries |= {stat_path(name): (name, str(value)) for name, value in sheet.stats.items()}
    entries |= {trait_path(trait.id, "value"): (trait.name, worth(trait, game)) for trait in sheet.usable(game)}
    return entries | {track_path(track.id, "filled"): (track.name, level(track)) for track in sheet.tracks}


def differences(old: Character, new: Character, game: Game) -> list[str]:
    """What would change if one version of a sheet gave way to another."""
    before, after = _entries(old, game), _entries(new, game)
    lines = [f"Name: {old.name} → {new.name}"] if old.name != new.name else []
    for path, (name, value) in (before | after).items():
        if path not in after:
            lines.append(f"{name} is removed")
        elif path not in before:
            lines.append(f"{name} {value} is new")
        elif before[path] != after[path]:
            lines.append(f"{' '.join(before[path])} → {name} {value}")
    if set(old.rolls) != set(new.rolls):
        lines.append("The saved rolls differ")
    return lines


def cost(price: Price) -> str:
    loses, gains = price
    return f"−{loses.dice} {loses.name}, +{gains.dice} {gains.name}"


def after_step(sheet: Character, price: Price, step: str) -> str:
    """A sentence for a corruption step, and the levels that it leaves the character at."""
    levels = ", ".join(f"{end.name} {end.level(sheet)}" for end in price)
    fall = " and has fallen" if price.has_fallen(sheet) else ""
    return f"{sheet.name} {step}{fall}: {levels}."
