"""Writing a game as plain data."""

from copy import deepcopy
from itertools import groupby

from counterpool.rules.formulas.tree import Formula
from counterpool.rules.game import Flag, Game, Outcome, SecondThrow, Tally
from counterpool.rules.pools import HITS, Adds, FaceRule, Keep, Number, Pool
from counterpool.validation.fields import Data, filled

FORMAT = 3


def game_to_data(game: Game) -> Data:
    data: Data = {
        "format": FORMAT,
        "id": game.id,
        "name": game.name,
        "based-on": game.based_on,
        "about": game.about,
        "credit": game.credit,
        "die": game.die,
        "difficulty": game.difficulty,
        "terms": game.terms,
        "push": game.push,
        "pools": [_pool(game, pool) for pool in game.pools],
        "numbers": list(map(_number, game.numbers)),
        "tallies": list(map(_tally, game.tallies)),
        "outcomes": list(map(_outcome, game.outcomes)),
        "against": game.against,
        "margin": _text(game.margin),
        "flags": list(map(_flag, game.flags)),
        "again": _again(game.again) if game.again else None,
    }
    if game.dominance:
        data["dominance"] = {"by": game.dominance.by, "pools": list(game.dominance.pools)}
    if game.corruption:
        data["corruption"] = game.corruption._asdict()
    if game.stats:
        kinds = [{"name": stat.name, "aspects": list(stat.aspects)} for stat in game.stats.kinds]
        data["stats"] = {"pool": game.stats.pool, "spheres": list(game.stats.spheres), "kinds": kinds}
    data["effects"] = {track: formula.text for track, formula in game.effects}
    return filled(data | (deepcopy(game.sheet_source.data) if game.sheet_source else {}))


def _pool(game: Game, pool: Pool) -> Data:
    data: Data = {"id": pool.id, "name": pool.name, "side": pool.side, "colour": pool.colour}
    if pool.symbols:
        data["faces"] = " ".join(side or "-" for side in pool.symbols)
    elif not pool.is_numbered:
        data["faces"] = list(pool.faces)
    elif pool.die != game.die:
        data["die"] = pool.die
    if pool.hits or (game.is_banded and not game.margin):
        data[HITS] = list(pool.hits)
    data |= _adds(pool.adds)
    data |= filled({"explodes": _rule(pool.explodes), "replaces": pool.replaces, "cancels": pool.cancels})
    if pool.keeps is not None:
        data["keeps"] = _rule(pool.keeps)
    if empty := pool.empty:
        keep = {} if empty.keep is Keep.ALL else {"keep": empty.keep.value}
        data["empty"] = {"dice": empty.dice} | keep | _adds(empty.adds)
    data |= filled({"meaning": pool.meaning, "failure-meaning": pool.failure_meaning})
    return data | filled({"size": pool.size, "start": 0 if pool.size else pool.start})


def _adds(adds: Adds) -> Data:
    others = {tally: _rule(rule) for tally, rule in adds}
    hits = {HITS: others.pop(HITS)} if HITS in others else {}
    return hits | filled({"adds": others})


def _rule(rule: FaceRule) -> object:
    if isinstance(rule, Formula):
        return rule.text
    if all(amount == 1 for _, amount in rule):
        return [face for face, _ in rule]
    table = {}
    for (_, amount), run in groupby(enumerate(rule), lambda item: _run_key(item[0], *item[1])):
        first, *rest = (face for _, (face, _) in run)
        table[f"{first}-{rest[-1]}" if rest else str(first)] = amount
    return table


def _run_key(place: int, face: int, amount: int) -> tuple[float, int]:
    """A key shared by neighbouring faces that add the same. A negative face stands alone, as -2-1 reads badly."""
    return face - place if face >= 0 else face - 0.5, amount


def _number(number: Number) -> Data:
    data: Data = {"id": number.id, "name": number.name, "side": number.side}
    data |= {"from": number.low, "to": number.high, "default": number.default}
    return data if number.start == number.default else data | {"start": number.start}


def _tally(tally: Tally) -> Data:
    described = {"id": tally.id, "name": tally.name, "letter": tally.letter, "shape": tally.shape}
    return filled(described | {"is": _text(tally.formula), "shown": tally.is_shown})


def _outcome(outcome: Outcome) -> Data:
    numbers = {"from": outcome.low, "to": outcome.high, "fills": outcome.fills, "harms": outcome.harms}
    given = {key: number for key, number in numbers.items() if number is not None}
    rest = filled({"when": _text(outcome.when), "meaning": outcome.meaning})
    return {"id": outcome.id, "name": outcome.name, "success": outcome.success} | given | rest


def _flag(flag: Flag) -> Data:
    tests = {"id": flag.id, "name": flag.name, "when": flag.when.text, "count": _text(flag.number)}
    return filled(tests | {"first": flag.is_first, "good": flag.is_good, "meaning": flag.meaning})


def _again(again: SecondThrow) -> Data:
    rest = {"picks": again.picks, "adds": dict(again.adds), "unless": list(again.unless)}
    return {"name": again.name, "pools": list(again.pools)} | filled(rest)


def _text(formula: Formula | None) -> str:
    return formula.text if formula else ""
