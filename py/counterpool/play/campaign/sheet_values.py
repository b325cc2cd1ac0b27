"""A character's values under a game's sheet: their ratings, what follows from those, and their tracks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from counterpool.play.campaign.character import Character
from counterpool.play.campaign.tracks import Track, find_or_add, with_id
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER, Parameter
from counterpool.rules.sheet import NamedRoll, SheetRules, SheetTrack, worked_out
from counterpool.validation import checks


class Level(NamedTuple):
    """How a track stands. `worse` is how many of its filled boxes have the worse kind of mark."""

    filled: int
    size: int
    worse: int = 0


def ratings_of(character: Character, rules: SheetRules) -> dict[str, int]:
    """Each rating, and the value of each group that has one, by id."""
    values: dict[str, int] = {}
    for group in rules.groups:
        values |= {rating.id: character.rating(group, rating) for rating in group.ratings}
    return values | {group.id: worked_out(group.formula, values) for group in rules.groups if group.formula}


def values_of(character: Character, rules: SheetRules) -> dict[str, int]:
    """All that a formula can read from a sheet, by id."""
    tracks = tracks_of(character, rules)
    return ratings_of(character, rules) | {track_id: track.filled for track_id, track in tracks.items()}


def tracks_of(character: Character, rules: SheetRules) -> dict[str, Track]:
    """The character's track for each that the sheet declares, by the sheet's id for it.

    One that they made by hand under the same name is that track, and a pool of the same id gives its first level.
    """
    ratings, tracks = ratings_of(character, rules), {}
    for declared in rules.tracks:
        size = min(max(worked_out(declared.boxes, ratings), 1), checks.MAX_BOXES)
        start = max(0, (character.pools | character.numbers).get(declared.id, declared.start))
        track = find_or_add(character.tracks, Track(declared.id, declared.name, size, min(start, size)))
        size = track.size if isinstance(declared.boxes.tree, int) else size  # The player may change a plain number.
        tracks[declared.id] = track._replace(size=size, filled=min(track.filled, size), look=declared.look)
    return tracks


def worse_track(held: Sequence[Track], declared: SheetTrack, size: int) -> Track:
    """The track that counts another's worse marks."""
    new = Track(declared.worse_id, f"{declared.name[:60]}, {declared.worse[:58].lower()}", size)
    return (with_id(held, new.id) or new)._replace(size=size).checked()


def levels_of(character: Character, rules: SheetRules) -> dict[str, Level]:
    levels = {}
    for declared, track in zip(rules.tracks, tracks_of(character, rules).values(), strict=True):
        worse = worse_track(character.tracks, declared, track.size).filled if declared.worse else 0
        levels[declared.id] = Level(track.filled, track.size, min(worse, track.filled))
    return levels


def with_declared_tracks(character: Character, rules: SheetRules) -> Character:
    """The character with every track that the sheet declares, at the size that it now gives and with its rule."""
    declared, fitted = tracks_of(character, rules), list[Track]()
    for each in rules.tracks:
        track = declared[each.id]
        worse = [worse_track(character.tracks, each, track.size)] if each.worse else []
        spills = declared[each.overflows].id if each.overflows else each.worse_id if worse else ""
        fitted += [track._replace(spills=spills, clears=bool(each.overflows)), *worse]
    return replace(character, tracks=tuple({track.id: track for track in (*character.tracks, *fitted)}.values()))


def other_tracks(character: Character, rules: SheetRules) -> list[Track]:
    """The character's tracks that the sheet does not declare."""
    declared = {track.id for track in tracks_of(character, rules).values()} | {each.worse_id for each in rules.tracks}
    return [track for track in character.tracks if track.id not in declared]


def bare_dice(character: Character, game: Game) -> list[tuple[Parameter, int]]:
    """The pools and numbers of the game's basic roll that a character keeps a value for, as in "Dice 2"."""
    tracked = [track.id for track in game.sheet.tracks]
    kept = character.pools | character.numbers
    return [(each, kept[each.id]) for each in game.parameters_of(PLAYER) if each.id in kept and each.id not in tracked]


def has_bare_dice(character: Character, game: Game, roll: NamedRoll) -> bool:
    """Whether a character keeps a value for something that a named roll would set, as sheets of bare dice did."""
    return any(parameter.id in dict(roll.sets) for parameter, _ in bare_dice(character, game))
