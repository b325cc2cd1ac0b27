"""What a roll that is set up may do to its roller's sheet, with the exact chances."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.jobs import Jobs
from counterpool.chances import outlook
from counterpool.chances.counting.count import Ways
from counterpool.chances.outlook import mean_change
from counterpool.play.campaign import effects
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.sheet_values import levels_of
from counterpool.play.table.setup import Setup
from counterpool.words.named_rolls import track_name
from counterpool.words.numbers import decimal, signed


class LikelyEffect(NamedTuple):
    """Such as "Trauma +1" with its chance, or "Stress +1.50 on average" with none."""

    text: str
    chance: Fraction | None = None


def likely_effects(jobs: Jobs, setup: Setup, character: Character | None) -> list[LikelyEffect]:
    game = setup.game
    ways = jobs.want(("effects", setup.key), lambda: outlook.effects(game, setup.sizes, setup.bonus)).value
    found = []
    for key, chances in _changes(setup, ways, character).items() if ways else ():
        name, changes = track_name(game, key), [boxes for boxes in chances if boxes]
        if len(changes) == 1:
            chance = chances[changes[0]]
            found.append(LikelyEffect(f"{name} {signed(changes[0])}", chance if chance < 1 else None))
        elif changes:
            mean = mean_change(chances)
            found.append(LikelyEffect(f"{name} {'+' * (mean > 0)}{decimal(float(mean))} on average"))
    return found


def _changes(setup: Setup, ways: Ways, character: Character | None) -> outlook.TrackChances:
    """The chance of each change to each track."""
    tracks, all_ways = dict(setup.game.effects), sum(ways.values())
    rules = setup.game.sheet
    levels = levels_of(character, rules) if character else {}
    found: outlook.TrackChances = defaultdict(lambda: defaultdict(Fraction))
    for case, count in ways.items():
        changes = effects.rollers_changes(setup, dict(zip(tracks, case, strict=True)))
        for key, boxes in (effects.with_spills(rules, levels, changes) if levels else changes).items():
            found[key][boxes] += Fraction(count, all_ways)
    return found
