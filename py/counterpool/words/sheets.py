"""A character sheet in words."""

from counterpool.play.campaign.character import Character, Trait
from counterpool.play.campaign.corruption import Price
from counterpool.play.campaign.sheet_values import ratings_of
from counterpool.play.campaign.tracks import worth_listing
from counterpool.play.facts.paths import number_path, pool_path, stat_path, track_path, trait_path
from counterpool.rules.game import Game
from counterpool.rules.pools import Parameter
from counterpool.rules.sheet import LineList, SheetRules
from counterpool.words.numbers import plain_number, signed
from counterpool.words.talents import effect_words
from counterpool.words.tracks import level


def worth(trait: Trait, game: Game) -> str:
    if not trait.is_talent:
        return signed(trait.value)
    return effect_words(trait.talent, game) + (", once a scene" if trait.once else "")


def pool_label(game: Game, parameter: Parameter) -> str:
    return f"Permanent {parameter.name}" if parameter.id in game.sheet.repeatable else parameter.name


def hint(listed: LineList, value: int) -> str:
    """A word on a line's rating, if that is unusual."""
    if listed.human and value not in listed.human:
        low, high = signed(listed.human[0]), signed(listed.human[-1])
        return f"Beyond an ordinary human’s {low} to {high}: fine for a hero or a monster."
    return f"{listed.name} are usually negative." if listed.start < 0 < value else ""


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
    entries |= _declared_entries(sheet, game.sheet_source.read()) if game.sheet_source else {}
    entries |= {trait_path(trait.id, "value"): (trait.name, worth(trait, game)) for trait in sheet.usable(game)}
    tracks = worth_listing(sheet.tracks)
    return entries | {track_path(track.id, "filled"): (track.name, level(track)) for track in tracks}


def _declared_entries(sheet: Character, rules: SheetRules) -> dict[str, tuple[str, str]]:
    """The ratings that are not 0, and each line with its rating or else the name of its list."""
    values, entries = ratings_of(sheet, rules), {}
    for rating in (rating for group in rules.groups for rating in group.ratings if values[rating.id]):
        entries[number_path(rating.id)] = rating.name, plain_number(values[rating.id])
    for each in rules.lists:
        for line in sheet.lines(each.id):
            rated = line.name, plain_number(line.value)
            entries[trait_path(line.id, "value")] = rated if each.scale else (f"{each.name}:", line.name)
    return entries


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
