"""The peer: the same odds from Icepool.

Order/Chaos's joint table is here in two forms. Both take the sizes of Order, Stat, Chaos and Pain, and
count the rolls for each (margin, index of the dominant pool).
"""

from collections import Counter

import icepool

POOLS = ("order", "stat", "chaos", "pain")
PAIN = POOLS.index("pain")
RADIX = 128


def by_pool_id(table):
    return {(margin, POOLS[index]): ways for (margin, index), ways in table.items() if ways}


def tuned(sizes):
    """The fastest way that we know to use Icepool.

    A hand is encoded with one digit for each face's count, so stronger hands are larger numbers. Going through all
    hands from the weakest up, a hand dominates just those rolls in which each other pool has a hand already passed.
    """
    one_die = icepool.Die([RADIX**place for place in range(6)])
    weakest_first = sorted(
        (code, -index, ways) for index, size in enumerate(sizes) for code, ways in (size @ one_die).items()
    )
    passed = [Counter() for _ in sizes]
    table, others, others_of = Counter(), None, None
    for code, negated, ways in weakest_first:
        index = -negated
        twos, ones = divmod(code % RADIX**2, RADIX)
        swing = -(ones + twos) if index == PAIN else ones + twos
        if others_of != index:  # A run of hands from one pool meets the same rivals.
            rivals = [seen for other, seen in enumerate(passed) if other != index]
            others, others_of = list(sum(map(icepool.Die, rivals)).items()) if all(rivals) else [], index
        for rest, count in others:
            table[rest + swing, index] += count * ways
        passed[index][swing] += ways
    return dict(table)


class _Dominance(icepool.MultisetEvaluator):
    """Sees each face from the top, with every pool's count of it."""

    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Descending:
            raise icepool.UnsupportedOrder
        return 0, tuple(range(len(POOLS)))

    def next_state(self, state, order, face, *counts):
        margin, leaders = state
        best = max(counts[index] for index in leaders)
        swing = sum(counts) - 2 * counts[PAIN] if face <= 2 else 0
        return margin + swing, tuple(index for index in leaders if counts[index] == best)

    def final_outcome(self, state, *_):
        margin, leaders = state
        return margin, leaders[0]


def idiomatic(sizes):
    """The way that Icepool's manual suggests."""
    return dict(_Dominance().evaluate(*map(icepool.d6.pool, sizes)).items())


SYMBOLS = {
    "boost": "- - s sa aa a",
    "ability": "- s s ss a a sa aa",
    "proficiency": "- s s ss ss a sa sa sa aa aa sT",
    "setback": "- - f f t t",
    "difficulty": "- f ff t t t tt ft",
    "challenge": "- f f ff ff t t ft ft tt tt fD",
}


def genesys(*sizes):
    """By outcome and then each flag. Independent dice are summed as vectors, Icepool's fastest way that we know."""

    def symbols(side):
        net_successes, net_advantages = side.count("s") - side.count("f"), side.count("a") - side.count("t")
        return icepool.Vector([net_successes, net_advantages, side.count("T"), side.count("D")])

    def reading(successes, advantages, triumphs, despairs):
        return "success" if successes > 0 else "failure", advantages > 0, advantages < 0, triumphs > 0, despairs > 0

    dice = [icepool.Die([symbols(side) for side in sides.split()]) for sides in SYMBOLS.values()]
    first, *rest = (size @ die for size, die in zip(sizes, dice, strict=True) if size)
    return dict(sum(rest, first).map(reading, star=True).items())


def vampire(dice, hunger, difficulty):
    def die(is_hungry):
        def counts(face):
            return icepool.Vector([int(face > 5), int(face == 10), is_hungry * (face == 10), is_hungry * (face == 1)])

        return icepool.d10.map(counts)

    def reading(hits, tens, hungry_tens, hungry_ones):
        if hits + tens // 2 * 2 < difficulty:
            return ("bestial-failure" if hungry_ones else "failure" if hits else "total-failure",)
        return ("success" if tens < 2 else "messy-critical" if hungry_tens else "critical",)

    return dict(((dice - hunger) @ die(0) + hunger @ die(1)).map(reading, star=True).items())


class _HighestLeft(icepool.MultisetEvaluator):
    """Sees each face from the bottom, with how many of it are left. A second 6 makes 7."""

    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder
        return 0

    def next_state(self, highest, order, face, left):
        return face + (face == 6 and left > 1) if left > 0 else highest


def neon_city(action, danger):
    outcomes = ["botch"] * 2 + ["failure"] * 2 + ["partial"] * 2 + ["success"] * 2
    highest = _HighestLeft().evaluate(icepool.d6.pool(action) - icepool.d6.pool(danger))
    return dict(highest.map(lambda face: (outcomes[face], face == 7)).items())


def keep_highest(dice, sides, kept):
    return dict(icepool.d(sides).highest(dice, kept).items())


def total(dice, sides):
    return dict((dice @ icepool.d(sides)).items())


def fringe_margins(success, failure):
    hit = icepool.Die([0, 0, 0, 1, 1, 1])
    return success @ hit - failure @ hit
