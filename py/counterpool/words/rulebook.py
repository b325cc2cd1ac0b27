"""A game's rules written out in plain language."""

from collections.abc import Iterator

from counterpool.rules.errors import series
from counterpool.rules.formulas.tree import Formula, is_test
from counterpool.rules.game import Flag, Game, Outcome, SecondThrow
from counterpool.rules.pools import HITS, OPPOSITION, PLAYER, Adds, Empty, FaceRule, Keep, Number, Pool
from counterpool.rules.scoring import Result
from counterpool.words.faces import shown_face, some_faces, typed_face
from counterpool.words.formulas import clause_words, value_words
from counterpool.words.numbers import count, plain_number, signed


def band(outcome: Outcome) -> str:
    """An outcome's margins, such as "+1 or more"."""
    low, high = outcome.low, outcome.high
    if low is None:
        return "any size" if high is None else f"{signed(high)} or less"
    if high is None:
        return f"{signed(low)} or more"
    return signed(low) if low == high else f"{signed(low)} to {signed(high)}"


def written_rules(game: Game) -> list[str]:
    parts = _dice, _faces, _counts, _outcomes, _second_throw, _dominance
    return [rule for part in parts for rule in part(game)]


def why_outcome(result: Result) -> str:
    """The tests that a roll met."""
    game, outcome = result.game, result.game.ending(result.outcome)
    reasons = _tests(game, outcome) or ["no outcome before it applies"]
    sentences = [f"It is “{outcome.name}”, because {', and '.join(reasons)}."]
    raised = [flag for flag in game.flags if flag.id in result.flags]
    sentences += [f"There is “{flag.name}”, because {clause_words(game, flag.when.tree)}." for flag in raised]
    margin = [f"The margin is {signed(result.margin)}."] if game.has_margin else []
    return " ".join([*margin, *sentences])


def _tests(game: Game, outcome: Outcome) -> list[str]:
    tests = [f"the margin is {band(outcome)}"] if outcome.has_band else []
    return [*tests, clause_words(game, outcome.when.tree)] if outcome.when else tests


def corruption_rule(game: Game) -> str:
    if not (rule := game.corruption):
        return ""
    trigger, loses, gains = (game.pool(pool).name for pool in (rule.trigger, rule.loses, rule.gains))
    when = "" if rule.when == "always" else f" a {rule.when}"
    return (
        f"when {trigger} dominates{when}, the character loses {rule.lost} {loses} and gains {rule.gained} "
        f"permanent {gains}. At {loses} 0 they have fallen."
    )


def _dice(game: Game) -> Iterator[str]:
    mine, theirs = (series(pool.name for pool in game.side(side)) for side in (PLAYER, OPPOSITION))
    rolls = f"The player rolls {mine}{f' against {theirs}' if game.side(OPPOSITION) else ''}."
    if all(pool.is_numbered and pool.die == game.pools[0].die for pool in game.pools):
        yield f"{rolls} Every die is a d{game.pools[0].die}."
    else:
        yield rolls
        yield from (f"A die of {pool.name} {_die(pool)}." for pool in game.pools)
    if symbols := [f"{tally.letter} is {tally.name}" for tally in game.tallies if tally.letter]:
        yield f"Of the symbols, {series(symbols)}."
    if game.terms:
        yield f"Each positive term adds dice to {mine}, and each negative term to {theirs}. They never cancel."
    yield from map(_number, game.numbers)
    for pool in game.pools:
        if pool.size:
            yield f"{pool.name} always has {count(pool.size, 'die', 'dice')}."
        if pool.replaces:
            yield f"{pool.name} takes the place of as many dice of {game.pool(pool.replaces).name}, or of all of them."


def _die(pool: Pool) -> str:
    if pool.is_numbered:
        return f"is a d{pool.die}"
    written = typed_face if pool.symbols else shown_face
    return f"has the sides {', '.join(written(pool, face) for face in pool.faces)}"


def _number(number: Number) -> str:
    who = "the player" if number.side == PLAYER else "the game master"
    limits = f"from {plain_number(number.low)} to {plain_number(number.high)}"
    return f"{number.name} is a number that {who} sets, {limits}. Unless set, it is {plain_number(number.default)}."


def _faces(game: Game) -> Iterator[str]:
    """Pools that read their faces alike share a sentence."""
    readers: dict[str, list[str]] = {}
    for pool in game.pools:
        clauses = list(_adding(game, pool, pool.adds))
        if pool.hits or game.is_plain:
            clauses.insert(0, f"{some_faces(pool, list(pool.hits))} is a hit")
        if pool.explodes:
            clauses.append(f"{_matching(game, pool, pool.explodes)} also brings another die, without end")
        for clause in clauses:
            readers.setdefault(clause, []).append(pool.name)
    yield from (f"In {series(names)}, {clause}." for clause, names in readers.items())
    for pool in game.pools:
        if pool.cancels:
            other = game.pool(pool.cancels).name
            yield f"Each die of {pool.name} cancels one of {other} with the same face, and neither counts."
        if pool.empty:
            yield _empty(game, pool, pool.empty)


def _adding(game: Game, pool: Pool, adds: Adds) -> Iterator[str]:
    for tally, rule in adds:
        name = game.tally(tally).name
        if isinstance(rule, Formula) and not is_test(rule.tree):
            yield f"each die adds to {name} {value_words(game, rule.tree)}"
        elif isinstance(rule, Formula) or not rule:
            yield f"{_matching(game, pool, rule)} {'is a hit' if tally == HITS else f'adds 1 to {name}'}"
        else:
            for amount in dict.fromkeys(amount for _, amount in rule):
                faces = some_faces(pool, [face for face, added in rule if added == amount])
                yield f"{faces} adds {amount} to {name}" if amount > 0 else f"{faces} takes {-amount} from {name}"


def _matching(game: Game, pool: Pool, rule: FaceRule) -> str:
    if isinstance(rule, Formula):
        return f"a die for which {clause_words(game, rule.tree)}".replace("for which its face", "whose face")
    return some_faces(pool, [face for face, _ in rule])


def _empty(game: Game, pool: Pool, empty: Empty) -> str:
    rule = f"With no dice in {pool.name}, roll {count(empty.dice, 'die', 'dice')}"
    if empty.keep is not Keep.ALL:
        rule += f" and keep the {empty.keep}"
    differences = list(_adding(game, pool, empty.adds))
    if pool.explodes:
        differences.append("nothing explodes")
    return f"{rule}. Then {series(differences)}." if differences else f"{rule}."


def _counts(game: Game) -> Iterator[str]:
    yield from (f"{tally.name} is {value_words(game, tally.formula.tree)}." for tally in game.tallies if tally.formula)
    if not game.has_margin:
        return
    taken = []
    if game.side(OPPOSITION) and not game.margin:
        taken.append("the opposition’s hits")
    if game.difficulty:
        taken.append("any fixed difficulty")
    start = value_words(game, game.margin.tree) if game.margin else "the player’s hits"
    yield f"The margin is {start}{f', less {series(taken)}' if taken else ''}."


def _outcomes(game: Game) -> Iterator[str]:
    if not game.is_banded:
        yield "Of these outcomes, the first that applies wins."
    for outcome in game.outcomes:
        verdict = f"“{outcome.name}”: the action {'works' if outcome.success else 'fails'}. {outcome.meaning}".strip()
        tests = _tests(game, outcome)
        if game.is_banded:
            yield f"A margin of {band(outcome)} is {verdict}"
        else:
            yield f"If {', and '.join(tests)}, it is {verdict}" if tests else f"Otherwise it is {verdict}"
    yield from (_flag(game, flag) for flag in game.flags)


def _flag(game: Game, flag: Flag) -> str:
    sentences = [f"Whatever the outcome, there is “{flag.name}” if {clause_words(game, flag.when.tree)}."]
    if flag.number:
        sentences.append(f"Its count is {value_words(game, flag.number.tree)}.")
    if flag.is_first and game.again:
        sentences.append("It stays as the first throw left it.")
    return " ".join(filter(None, [*sentences, flag.meaning]))


def _second_throw(game: Game) -> Iterator[str]:
    if (again := game.again) is None:
        return
    pools = [game.pool(pool) for pool in again.pools]
    names = series(pool.name for pool in pools)
    if not pools:
        deed = "throw once more"
    elif again.picks:
        deed = f"choose up to {count(again.picks, 'die', 'dice')} of {names} and throw them again"
    else:
        deed = f"throw {names} again"
    sentences = [f"{again.name}: once after a roll, the player may {deed}.", *_keeping(game, again, pools)]
    if again.adds:
        added = (f"{count(dice, 'die', 'dice')} to {game.pool(pool).name}" for pool, dice in again.adds)
        sentences.append(f"It adds {series(added)}.")
    if again.unless:
        sentences.append(
            f"It is barred by {series((flag.name for flag in game.flags if flag.id in again.unless), 'or')}."
        )
    yield " ".join(sentences)


def _keeping(game: Game, again: SecondThrow, pools: list[Pool]) -> Iterator[str]:
    keepers: dict[str, list[str]] = {}
    for pool in pools:
        if pool.keeps:
            keepers.setdefault(_matching(game, pool, pool.keeps), []).append(pool.name)
        elif pool.keeps is None and pool.has_hits and not again.picks:
            keepers.setdefault("a hit", []).append(pool.name)
    yield from (f"In {series(names)}, {faces} stays." for faces, names in keepers.items())


def _dominance(game: Game) -> Iterator[str]:
    if game.dominance:
        contenders = [game.pool(pool) for pool in game.contenders]
        yield (
            f"One of {series((pool.name for pool in contenders), 'or')} dominates. Compare their {game.dominance.by} "
            "dice, then the next, and so on; a pool that runs out loses. A dead heat goes to the first in that list."
        )
        yield from (f"When {pool.name} dominates: {pool.meaning}" for pool in contenders if pool.meaning)
    if game.corruption:
        yield f"Optional corruption: {corruption_rule(game)}"
