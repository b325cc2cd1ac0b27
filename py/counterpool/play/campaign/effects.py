"""What a roll does to a sheet: the costs of its options, and its effects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from counterpool.play.campaign.sheet_values import Level
from counterpool.play.campaign.tracks import EFFECT, HELP, Track, find
from counterpool.play.facts.fact import Marked
from counterpool.play.facts.filling import fillings
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.rules.formulas.tree import ReadingSource, readings_in, value_of
from counterpool.rules.game import Game
from counterpool.rules.sheet import Look, RollOption, SheetRules, SheetTrack
from counterpool.validation.checks import MAX_BOXES

Levels = Mapping[str, Level]  # by track


def costs_of(rules: SheetRules, options: Iterable[RollOption]) -> Counter[str]:
    """What some options add to each track."""
    changes = Counter[str]()
    for option in options:
        for track, cost in option.cost:
            changes[track] += rules.track(track).charged(cost)
    return changes


def cost_of_the_second_throw(game: Game) -> dict[str, int]:
    """What the game's second throw adds to each track whatever the dice show."""
    return {
        track: value_of(formula.tree, lambda _: 1) - value_of(formula.tree, lambda _: 0)
        for track, formula in game.effects
        if all(reading.source is ReadingSource.PUSHED for reading in readings_in(formula.tree))
    }


def can_pay(rules: SheetRules, levels: Levels, changes: Mapping[str, int]) -> bool:
    """Whether each counter has enough in it, and each track has room or a rule for when it has none."""
    for track_id, boxes in changes.items():
        track, level = rules.track(track_id), levels[track_id]
        room = level.size - level.filled + (level.size - level.worse if track.worse else 0)
        is_short = -boxes > level.filled if track.look is Look.COUNTER else boxes > room and not track.overflows
        if is_short:
            return False
    return True


def by_hand(track: SheetTrack, level: Level, step: int, *, is_worse: bool) -> dict[str, int]:
    """What one tap changes. A worse mark takes an empty box while there is one, and then a marked one."""
    if is_worse and track.worse:
        if not 0 <= level.worse + step <= level.size:
            return {}
        return {track.worse_id: step} | ({} if step > 0 and level.filled == level.size else {track.id: step})
    if step < 0:
        return {track.id: step} if level.filled > level.worse else {}
    has_room = (level.worse if track.worse else level.filled) < level.size
    return {track.id: step} if has_room or track.overflows else {}


def rollers_changes(setup: Setup, effects: Mapping[str, int], later: Iterable[RollOption] = ()) -> Counter[str]:
    """What a roll with these effects adds to each of its roller's tracks. `later` are options after the throw."""
    changes = costs_of(setup.game.sheet, (option for option in (*setup.options, *later) if not option.by_helper))
    changes.update(effects)
    return changes


def with_spills(rules: SheetRules, levels: Levels, wanted: Mapping[str, int]) -> Counter[str]:
    """These changes and what they would spill into other tracks, with none that clears more than is marked."""
    changes = Counter(wanted)
    for track in (track for track in rules.tracks if track.id in changes):
        level = levels[track.id]
        [after] = fillings(level.filled, level.size, [changes[track.id]], clears=bool(track.overflows))
        changes[track.id] = max(changes[track.id], -level.filled)
        if track.overflows or track.worse:
            changes[track.overflows or track.worse_id] += after.spilled
    return changes


def changes_by_cause(roll: Roll) -> dict[str, int]:
    """The boxes that a roll fills on its roller's sheet and its helper's, by the cause of each mark."""
    own = rollers_changes(roll.setup, {} if roll.missing else roll.result.effects, roll.options_after)
    helpers = costs_of(roll.game.sheet, (option for option in roll.setup.options if option.by_helper))
    changes = {EFFECT + key: boxes for key, boxes in own.items()} | {
        HELP + key: boxes for key, boxes in helpers.items()
    }
    return {cause: max(-MAX_BOXES, min(MAX_BOXES, boxes)) for cause, boxes in changes.items()}


def sheet_marks(roll: Roll, rollers: Sequence[Track] | None, helpers: Sequence[Track] | None) -> Iterator[Marked]:
    """A mark for each of the sheet's tracks, given those that the roller and the helper now have."""
    if roll.game.sheet_source is None:
        return
    changes = changes_by_cause(roll)
    for holder, kind, held in (roll.character, EFFECT, rollers), (roll.setup.use.helper, HELP, helpers):
        for declared in roll.game.sheet.tracks if holder else ():
            if track := find(held or (), declared.id, declared.name):
                yield Marked(holder, track, changes.get(kind + declared.id, 0), roll.id, kind + declared.id)
