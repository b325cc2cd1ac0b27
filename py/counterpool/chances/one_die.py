"""The odds of one die of notation, with its rerolls and explosions."""

import math
from collections import Counter
from fractions import Fraction

from counterpool.chances.spreads import Distribution, spread_of
from counterpool.notation.bounds import bounds_of_one_die
from counterpool.notation.dice import LikeDice


def first_faces(dice: LikeDice) -> dict[int, int]:
    """The ways for each face that a die can show after any rerolls, from the lowest face up."""
    sides = Counter(dice.faces)
    if dice.reroll is None:
        return sides
    again = dice.reroll.faces.among(dice.faces)
    is_rerolled = dice.reroll.faces.is_met_by
    if dice.reroll.repeats or not again:
        return {face: ways for face, ways in sides.items() if not is_rerolled(face)}
    return {face: ways * (len(again) + (0 if is_rerolled(face) else len(dice.faces))) for face, ways in sides.items()}


def one_die(dice: LikeDice, room: int) -> Distribution:
    """What one die adds to the total, capped at `room` above the least that it can."""
    cap, first = int(bounds_of_one_die(dice).low) + room, first_faces(dice)
    starts = Counter[int]()
    for face in filter(dice.explodes_on, first):
        starts[dice.worth(face)] += first[face]
    extra = _extra_dice(dice, cap - min(starts)) if starts else Distribution(0, [1])
    scale = extra.all_ways
    ends = [(dice.worth(face), ways * scale) for face, ways in first.items() if not dice.explodes_on(face)]
    for start, ways in starts.items():
        ends += [(start + more, ways * each) for more, each in enumerate(extra.ways, extra.low) if each]
    return spread_of(ends).capped(cap)


def explosions_within(dice: LikeDice, room: int) -> int:
    """The most explosions that add something and still leave a die within so much of its lowest."""
    gains = [dice.worth(face, is_extra=True) for face in filter(dice.explodes_on, dice.faces)]
    return room // min(filter(None, gains)) if any(gains) else 0


def _extra_dice(dice: LikeDice, cap: int) -> Distribution:
    """What an explosion adds, with all that follow from it, up to a cap.

    The next face either ends the run, or adds its worth to a run that is just like this one. So each total follows from
    the lower ones. A face that explodes and adds nothing changes no chance, and is left out.
    """
    ends, gains = Counter[int](), Counter[int]()
    for face in dice.faces:
        (gains if dice.explodes_on(face) else ends)[dice.worth(face, is_extra=True)] += 1
    del gains[0]
    if not gains:
        return spread_of(ends.items())
    low, sides = min(ends), ends.total() + gains.total()
    all_ways = sides ** (explosions_within(dice, max(0, cap - low)) + 1)
    ways: list[int] = []
    for step in range(cap - low):
        after_a_gain = sum(count * ways[step - gain] for gain, count in gains.items() if gain <= step)
        ways.append((ends[low + step] * all_ways + after_a_gain) // sides)
    return Distribution(low, [*ways, all_ways - sum(ways)])


def likely_reach(dice: LikeDice, negligible: Fraction) -> int:
    """A guess at how far above their lowest total some exploding dice go with more than a negligible chance."""
    exploding = list(filter(dice.explodes_on, dice.faces))
    explosions = math.ceil(math.log(2 * dice.number / negligible + 1, len(dice.faces) / len(exploding)))
    worths = list(map(dice.worth, dice.faces))
    return (max(worths) - min(0, *worths)) * dice.kept + max(map(dice.worth, exploding)) * explosions


def mean_of_one_die(dice: LikeDice) -> Fraction:
    first, ending = first_faces(dice), sum(not dice.explodes_on(face) for face in dice.faces)
    extra = Fraction(sum(dice.worth(face, is_extra=True) for face in dice.faces), ending)
    worth = sum(ways * (dice.worth(face) + extra * dice.explodes_on(face)) for face, ways in first.items())
    return Fraction(worth, sum(first.values()))
