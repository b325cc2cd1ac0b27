"""Seeded small games over every part of the game file, and their odds by going through every roll."""

from collections import Counter
from fractions import Fraction

from counterpool import CounterpoolError
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.rules.talents import Effect, possible_talents

MOST_DICE = 3


def rich_game(rng, *, explodes):
    while True:
        try:
            return game_from_data(_data(rng, explodes))
        except CounterpoolError:
            continue  # Some parts cannot go together.


def small_sizes(rng, game):
    sizes = {parameter.id: rng.randint(parameter.low, min(parameter.high, 2)) for parameter in game.parameters}
    while sum(sizes.get(pool, 0) for pool in game.pool_ids) > MOST_DICE:
        sizes[rng.choice([pool for pool in game.pool_ids if sizes.get(pool)])] -= 1
    return game.sizes(sizes)


def some_talents(rng, game):
    kinds = [talent for talent in possible_talents(game) if talent.effect in (Effect.FACES, Effect.MISSES)]
    return tuple(talent for talent in kinds if rng.random() < 0.25)


class _TooDeep(Exception):
    pass


class _Script:
    """A random source that takes a given path, and then the first turn at every fork."""

    def __init__(self, path, depth):
        self.path, self.forks, self.depth = path, [], depth

    def randrange(self, sides):
        if len(self.forks) == self.depth:
            raise _TooDeep
        self.forks.append(sides)
        if len(self.forks) > len(self.path):
            self.path.append(0)
        return self.path[len(self.forks) - 1]


def every_way(play, depth=30):
    """The chance of each thing that `play(rng)` yields, and of the ways that take more than `depth` dice."""
    chances, unfinished, path = Counter(), Fraction(), []
    while True:
        script = _Script(path, depth)
        try:
            seen = list(play(script))
        except _TooDeep:
            seen = None
        ways = 1
        for sides in script.forks:
            ways *= sides
        if seen is None:
            unfinished += Fraction(1, ways)
        for entity in seen or ():
            chances[entity] += Fraction(1, ways)
        while path and path[-1] == script.forks[len(path) - 1] - 1:
            path.pop()
        if not path:
            return chances, unfinished
        path[-1] += 1


def _data(rng, explodes):
    ids = ["a", "b", "c"][: rng.randint(1, 3)]
    pools = [_pool(rng, pool, ids, explodes) for pool in ids]
    pools[0]["side"] = "player"
    data = {
        "name": "Made up",
        "pools": pools,
        "numbers": [{"id": "n", "from": -1, "to": 3}],
        "tallies": [{"id": "sym", "letter": "s"}, {"id": "marks"}],
    }
    names = ["n", "pushed", "hits", "total", "marks", "sym", *ids]
    for pool in ids:
        names += [f"{pool}.hits", f"{pool}.marks", f"highest({pool})", f"lowest({pool})"]
    names.append(f"highest({', '.join(ids)})")
    data["tallies"].append({"id": "made", "is": _value(rng, names, 2)})
    names.append("made")
    if rng.random() < 0.3:
        data["margin"] = _value(rng, names, 2)
    names += ["margin"] * 3
    data["outcomes"] = [
        {"id": f"o{place}", "when": _test(rng, names, 2), "success": rng.random() < 0.5}
        | ({"from": rng.randint(-1, 1)} if rng.random() < 0.15 else {})
        for place in range(rng.randint(1, 3))
    ]
    if rng.random() < 0.7:
        data["outcomes"].append({"id": "rest"})
    if rng.random() < 0.2:
        data["outcomes"] = [{"id": "win", "from": 1}, {"id": "lose", "to": 0}]
    data["flags"] = [
        {"id": f"f{place}", "when": _test(rng, names, 2), "first": rng.random() < 0.3}
        for place in range(rng.randint(0, 2))
    ]
    if rng.random() < 0.5:
        data["again"] = {"pools": rng.sample(ids, rng.randint(1, len(ids)))}
        if rng.random() < 0.3:
            data["again"]["adds"] = {rng.choice(ids): 1}
        if data["flags"] and rng.random() < 0.5:
            data["again"]["unless"] = ["f0"]
    if rng.random() < 0.3:
        data["dominance"] = {
            "by": rng.choice(["highest", "lowest"]),
            "pools": rng.sample(ids, rng.randint(1, len(ids))),
        }
    return data


def _pool(rng, pool_id, ids, explodes):
    die = rng.choice([2, 3, 3, 4])
    faces = list(range(1, die + 1))
    pool = {"id": pool_id, "side": rng.choice(["player", "opposition"]), "die": die}
    if rng.random() < 0.15:
        pool["faces"] = [rng.choice(["-", "s", "ss"]) for _ in faces]
    elif rng.random() < 0.15:
        pool["faces"] = [rng.randint(-1, 2) for _ in faces]
        faces = sorted(set(pool["faces"]))

    def rule():
        some = rng.sample(faces, rng.randint(1, len(faces)))
        return rng.choice([some, some, {str(face): rng.randint(-2, 2) for face in some}, "face > n", "face - n"])

    pool |= {"hits": rule(), "adds": {"marks": rule()}}
    extras = {
        "keeps": (0.3, rng.sample(faces, 1)),
        "size": (0.1, 1),
        "replaces": (0.15, rng.choice(ids)),
        "cancels": (0.3, rng.choice(ids)),
        "empty": (0.15, {"dice": rng.randint(1, 2), "keep": rng.choice(["all", "lowest", "highest"]), "hits": rule()}),
        "explodes": (0.6 * explodes, rng.sample(faces, min(len(faces), rng.choice([1, 1, 2])))),
    }
    return pool | {key: value for key, (chance, value) in extras.items() if rng.random() < chance}


def _value(rng, names, depth):
    if not depth or rng.random() < 0.35:
        return rng.choice(names) if rng.random() < 0.85 else str(rng.randint(-2, 3))
    one, other = _value(rng, names, depth - 1), _value(rng, names, depth - 1)
    number = rng.choice([-2, 2, 3])
    shapes = [f"{one} + {other}", f"{one} - {other}"] * 3 + [f"{one} * {number}", f"{one} / {number}"]
    shapes += [f"min({one}, {other})", f"max({one}, {other})", f"abs({one})", f"{one} {rng.choice('*/%')} {other}"]
    shapes += [f"if({_test(rng, names, 0)}, {one}, {other})", _test(rng, names, 0)]
    return f"({rng.choice(shapes)})"


def _test(rng, names, depth):
    if depth and rng.random() < 0.35:
        one, other = _test(rng, names, depth - 1), _test(rng, names, depth - 1)
        return rng.choice([f"({one} and {other})", f"({one} or {other})", f"(not {one})"])
    if rng.random() < 0.08:
        return _value(rng, names, depth)
    other = rng.choice([str(rng.randint(-1, 3)), _value(rng, names, 0)])
    return f"{_value(rng, names, depth)} {rng.choice(['=', '!=', '<', '<=', '>', '>='])} {other}"
