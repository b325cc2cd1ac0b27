"""One measurement, in a process of its own so that caches start cold and the peak memory is its own."""

import json
import sys
import time
import zlib
from fractions import Fraction

from benchmarks import peer
from counterpool import list_games, load_game, odds
from counterpool.chances import dominance, notation_odds, outlook  # noqa: F401 (No import is timed, on either side.)
from counterpool.chances.margins import margins
from counterpool.chances.totals import totals
from counterpool.chances.work import finish
from counterpool.notation import reader  # noqa: F401

GAMES = {game_id: load_game(game_id) for game_id in list_games()}
ORDER_CHAOS, FRINGE = GAMES["order-chaos"], GAMES["fringe"]
HEAT_AXES = {"chaos": range(10), "pain": range(1, 16)}
SECONDS_OF_REPEATS = 0.5
# Icepool would remember its own, and ours are compared with those from a cold start.
RUN_ONCE = (
    "tuned, once",
    "idiomatic",
    "keep highest",
    "total",
    "genesys",
    "vampire-5",
    "neon-city",
    "everything",
    "all odds",
    "first call",
)


def our_joint(sizes):
    return finish(dominance.joint(ORDER_CHAOS, dict(zip(peer.POOLS, sizes, strict=True)))).ways


def our_heat_map(sizes):
    return finish(dominance.dominant_grid(ORDER_CHAOS, dict(zip(peer.POOLS, sizes, strict=True)), "chaos", HEAT_AXES))


def our_margins(sizes):
    return margins(FRINGE, dict(zip(FRINGE.pool_ids, sizes, strict=True)))


def our_whole_table(game, sizes):
    """The outcome together with every flag. That is more than the app ever asks, but it is what the peer gives."""
    measures = [outlook.outcome_measure(game), *map(outlook.flag_measure, game.flags)]
    ways = finish(outlook.FormulaOdds(game, dict(zip(game.sized, sizes, strict=True)), 0, measures).ways())
    return {(game.endings[outcome].id, *map(bool, flags)): count for (outcome, *flags), count in ways.items()}


def as_chances(ways):
    return {case: Fraction(count, sum(ways.values())) for case, count in ways.items() if count}


def our_odds(game_id, times):
    """All that `counterpool.odds` gives, with each pool so many times its starting size."""
    game = GAMES[game_id]
    sizes = {
        parameter.id: parameter.start * (times if parameter.id in game.pool_ids else 1) for parameter in game.parameters
    }
    found = odds(game, sizes)
    assert not found.omitted, found.omitted
    return found.outcomes


def our_totals(text):
    return finish(totals(load_game(text).expression)).ways


def our_first_call(game, *sizes):
    """What a program does: ask for the odds, and write them out."""
    named = dict(zip(GAMES[game].sized, sizes, strict=True)) if sizes else {}
    return odds(game, named).to_dict()


# The work that is timed, and how its result is put in the form that is compared.
WORK = {
    "joint": (our_joint, dict),
    "tuned": (peer.tuned, peer.by_pool_id),
    "tuned, once": (peer.tuned, peer.by_pool_id),
    "idiomatic": (peer.idiomatic, peer.by_pool_id),
    "notation": (lambda words: our_totals(*words), dict),
    "keep highest": (lambda numbers: peer.keep_highest(*numbers), dict),
    "total": (lambda numbers: peer.total(*numbers), dict),
    "everything": (lambda given: our_whole_table(GAMES[given[0]], given[1:]), as_chances),
    "genesys": (lambda sizes: peer.genesys(*sizes), as_chances),
    "vampire-5": (lambda sizes: peer.vampire(*sizes), as_chances),
    "neon-city": (lambda sizes: peer.neon_city(*sizes), as_chances),
    "all odds": (lambda given: our_odds(*given), dict),
    "first call": (lambda given: our_first_call(*given), lambda data: {}),
    "heat map": (our_heat_map, dict),
    "margins": (our_margins, lambda found: found.chances()),
    "sum of dice": (
        lambda sizes: peer.fringe_margins(*sizes),
        lambda die: {margin: Fraction(ways, die.denominator()) for margin, ways in die.items()},
    ),
}


def peak_megabytes():
    if sys.platform == "emscripten":
        import pyodide_js

        return pyodide_js._module.HEAP8.length / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(name, sizes):
    """The median of some runs. None of them reuses a cache, but for those in `RUN_ONCE`."""
    work, comparable = WORK[name]
    times = []
    while not times or (name not in RUN_ONCE and sum(times) < SECONDS_OF_REPEATS):
        start = time.perf_counter()
        result = work(tuple(sizes))
        times.append(time.perf_counter() - start)
    digest = zlib.crc32(repr(sorted(comparable(result).items())).encode())
    print(json.dumps({"ms": sorted(times)[len(times) // 2] * 1000, "mb": peak_megabytes(), "digest": digest}))
