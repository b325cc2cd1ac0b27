"""The rules about a game's dice, in plain language: what is rolled, what the faces do, and the second throw."""

from collections.abc import Iterable, Iterator

from counterpool.rules.formulas.tree import Formula, Operation, Tree, is_test
from counterpool.rules.game import Game
from counterpool.rules.pools import HITS, OPPOSITION, PLAYER, Adds, Empty, FaceRule, Keep, Number, Pool
from counterpool.validation.errors import series
from counterpool.words.faces import shown_face, some_faces, typed_face
from counterpool.words.formulas import Words, counted_faces
from counterpool.words.numbers import count, plain_number
from counterpool.words.pools import dice_of, is_just_dice, pools_phrase


def dice(game: Game) -> Iterator[str]:
    def rolled(pool: Pool) -> str:
        if pool.size:
            return dice_of(pool, pool.size)
        return "a pool of dice" if is_just_dice(pool) else pool.name

    mine, theirs = (
        series(rolled(pool) for pool in game.side(side) if not pool.replaces) for side in (PLAYER, OPPOSITION)
    )
    rolls = f"The player rolls {mine}{f' against {theirs}' if game.side(OPPOSITION) else ''}."
    if all(pool.is_numbered and pool.die == game.pools[0].die for pool in game.pools):
        yield f"{rolls} Every die is a d{game.pools[0].die}."
    else:
        yield rolls
        yield from (f"Each {dice_of(pool, 1).removeprefix('1 ')} {_die(pool)}." for pool in game.pools)
    if symbols := [f"{tally.letter} is {tally.name}" for tally in game.tallies if tally.letter]:
        yield f"In typing symbols, {series([*symbols, '- is a blank'])}."
    if game.terms:
        yield f"Each positive term adds dice to {mine}, and each negative term to {theirs}. They never cancel."
    for pool in game.pools:
        if pool.replaces:
            whole = pools_phrase(game, [game.pool(pool.replaces)])
            these = dice_of(pool, pool.size) if pool.size else f"Each {pool.name} die"
            yield f"{these} takes the place of one of {whole}, for as long as there are any."
    yield from map(_number, _set_by_hand(game))


def faces(game: Game) -> Iterator[str]:
    def clauses(pool: Pool) -> Iterator[str]:
        if pool.hits or game.compares_hits:
            yield f"{some_faces(pool, list(pool.hits))} {_adds_one(game, HITS)}"
        unspoken = [tally for tally, _ in pool.adds if counted_faces(game, tally, game.pools)]
        yield from _adding(game, pool, tuple((tally, rule) for tally, rule in pool.adds if tally not in unspoken))
        if pool.explodes:
            yield f"{_matching(game, pool, pool.explodes)} also brings another die, without end"

    yield from _by_pool(game, ((pool, clause) for pool in game.pools for clause in clauses(pool)))
    for pool in game.pools:
        if pool.cancels:
            one, other = (dice_of(end, 1).removeprefix("1 ") for end in (pool, game.pool(pool.cancels)))
            yield f"Each {one} cancels one {other} with the same face, and neither counts."
        if pool.empty:
            yield _empty(game, pool, pool.empty)


def second_throw(game: Game) -> Iterator[str]:
    if (again := game.again) is None:
        return
    pools = [game.pool(pool) for pool in again.pools]
    if not pools:
        action = "throw once more"
    elif again.picks:
        action = f"throw up to {again.picks} of {pools_phrase(game, pools)} again, as they choose"
    else:
        action = f"throw {pools_phrase(game, pools)} again"
    kept = [(pool, _matching(game, pool, pool.keeps)) for pool in pools if pool.keeps]
    kept += [(pool, "a hit") for pool in pools if pool.keeps is None and pool.has_hits and not again.picks]
    sentences = [f"{again.name}: once after a roll, the player may {action}."]
    sentences += _by_pool(game, ((pool, f"{staying} stays") for pool, staying in kept))
    if again.adds:
        sentences.append(f"It adds {series(dice_of(game.pool(pool), number) for pool, number in again.adds)}.")
    if barring := [f"“{flag.name}”" for flag in game.flags if flag.id in again.unless]:
        sentences.append(f"It is barred by {series(barring, 'or')}.")
    yield " ".join(sentences)


def _by_pool(game: Game, clauses: Iterable[tuple[Pool, str]]) -> Iterator[str]:
    """One sentence for each distinct clause, naming all the pools that it applies to."""
    pools: dict[str, list[Pool]] = {}
    for pool, clause in clauses:
        pools.setdefault(clause, []).append(pool)
    for clause, alike in pools.items():
        goes_without_saying = len(alike) == len(game.pools) and any(map(is_just_dice, alike))
        if goes_without_saying:
            yield f"{clause[0].upper()}{clause[1:]}."
        else:
            yield f"In {pools_phrase(game, alike)}, {clause}."


def _die(pool: Pool) -> str:
    if pool.is_numbered:
        return f"is a d{pool.die}"
    written = typed_face if pool.symbols else shown_face
    return f"has the sides {' '.join(written(pool, face) for face in pool.faces)}"


def _set_by_hand(game: Game) -> list[Number]:
    """The numbers, without those that a named roll takes from the sheet."""
    roll = game.sheet.roll(game.roll_id) if game.roll_id else None
    return [number for number in game.numbers if roll is None or number.id not in dict(roll.sets)]


def _number(number: Number) -> str:
    who = "The player" if number.side == PLAYER else "The game master"
    if (number.low, number.high) == (0, 1):
        return f"{who} turns {number.name} on or off."
    return f"{who} sets {number.name}, from {plain_number(number.low)} to {plain_number(number.high)}."


def _adds_one(game: Game, tally: str) -> str:
    return "is a hit" if tally == HITS and not game.names_its_hits else f"adds 1 to {game.tally(tally).name}"


def _adding(game: Game, pool: Pool, adds: Adds) -> Iterator[str]:
    for tally, rule in adds:
        name = game.tally(tally).name
        if not isinstance(rule, Formula):
            for amount in dict.fromkeys(amount for _, amount in rule):
                which = some_faces(pool, [face for face, added in rule if added == amount])
                effect = f"adds {amount} to {name}" if amount > 0 else f"takes {-amount} from {name}"
                yield f"{which} {_adds_one(game, tally) if amount == 1 else effect}"
        elif all(map(is_test, tests := _summands(rule.tree))):
            effects = [_adds_one(game, tally), *["counts once more"] * len(tests)]
            yield from (f"{_die_that(game, test)} {effect}" for test, effect in zip(tests, effects, strict=False))
        else:
            yield f"each die adds to {name} {Words(game).phrase(rule.tree)}"


def _summands(tree: Tree) -> list[Tree]:
    if isinstance(tree, Operation) and tree.sign == "+":
        return [summand for part in tree.parts for summand in _summands(part)]
    return [tree]


def _die_that(game: Game, test: Tree) -> str:
    clause = Words(game).clause(test)
    is_one_test = clause.startswith("its face") and isinstance(test, Operation) and test.sign not in ("and", "or")
    if is_one_test:
        return f"a die whose{clause.removeprefix('its')}"
    return f"a die, if {clause},"


def _matching(game: Game, pool: Pool, rule: FaceRule) -> str:
    return _die_that(game, rule.tree) if isinstance(rule, Formula) else some_faces(pool, [face for face, _ in rule])


def _empty(game: Game, pool: Pool, empty: Empty) -> str:
    rule = f"With no {dice_of(pool, 0).removeprefix('0 ')}, roll {count(empty.dice, 'die', 'dice')}"
    if empty.keep is not Keep.ALL:
        rule += f" and keep the {empty.keep}"
    differences = [f"only {clause}" for clause in _adding(game, pool, empty.adds)]
    if pool.explodes:
        differences.append("no face brings another die")
    return f"{rule}. Then {', and '.join(differences)}." if differences else f"{rule}."
