"""A game's rules written out in plain language: what a roll comes to. `dicebook.py` has what is rolled."""

from collections.abc import Iterator

from counterpool.rules.formulas.tree import Named, Operation, Reading
from counterpool.rules.game import Flag, Game, Outcome
from counterpool.rules.pools import OPPOSITION
from counterpool.rules.scoring import Result, readings_of
from counterpool.validation.errors import series
from counterpool.words import dicebook
from counterpool.words.conflicts import conflict_rule
from counterpool.words.formulas import Words, margin_name
from counterpool.words.numbers import signed
from counterpool.words.results import meanings


def band(outcome: Outcome) -> str:
    """An outcome's margins, such as "+1 or more"."""
    low, high = outcome.low, outcome.high
    if low is None:
        return "any size" if high is None else f"{signed(high)} or less"
    if high is None:
        return f"{signed(low)} or more"
    return signed(low) if low == high else f"{signed(low)} to {signed(high)}"


def written_rules(game: Game) -> list[str]:
    if game.sheet_source is None or game.roll_id:
        return _dice_rules(game)
    from counterpool.words.sheetbook import sheet_rules

    return [*_dice_rules(game), *sheet_rules(game, game.sheet_source.read(), _dice_rules)]


def _dice_rules(game: Game) -> list[str]:
    parts = dicebook.dice, dicebook.faces, _counts, _outcomes, dicebook.second_throw, _dominance
    return [rule for part in parts for rule in part(game)]


def why_outcome(result: Result) -> str:
    """How a roll's counts came about, and the tests that it met."""
    game, readings = result.game, readings_of(result)
    words, outcome = Words(game, readings), game.ending(result.outcome)
    sums = [(tally.name, tally.formula.tree) for tally in game.tallies if tally.formula]
    if game.margin:
        sums.append(("The margin", game.margin.tree))
    sentences = [
        f"{name} is {signed(readings.value(tree)).lstrip('+')}: {words.phrase(tree)}."
        for name, tree in sums
        if isinstance(tree, Operation)
    ]
    reasons = _tests(words, outcome) or ["none of the other outcomes applies"]
    if not _has_one_ending(game):
        sentences.append(f"It is “{outcome.name}”, because {', and '.join(reasons)}.")
    for flag in game.flags:
        if flag.id in result.flags and flag.is_first and result.first is not None:
            sentences.append(f"“{flag.name}” stays from the first throw.")
        elif flag.id in result.flags:
            sentences.append(f"There is “{flag.name}”, because {words.clause(flag.when.tree)}.")
    return " ".join(sentences)


def corruption_rule(game: Game) -> str:
    if not (rule := game.corruption):
        return ""
    trigger, loses, gains = (game.pool(pool).name for pool in (rule.trigger, rule.loses, rule.gains))
    when = "" if rule.when == "always" else f" a {rule.when}"
    return (
        f"when {trigger} dominates{when}, the character loses {rule.lost} {loses} and gains {rule.gained} "
        f"permanent {gains}. At {loses} 0 they have fallen."
    )


def _has_one_ending(game: Game) -> bool:
    first, *others = game.outcomes
    return not others and first.when is not None and first.when.tree == 1


def _tests(words: Words, outcome: Outcome) -> list[str]:
    tests = [f"{words.phrase(words.game.margin_tree)} is {band(outcome)}"] if outcome.has_band else []
    return [*tests, words.clause(outcome.when.tree)] if outcome.when else tests


def _counts(game: Game) -> Iterator[str]:
    words = Words(game)
    for tally in game.tallies:
        if tally.formula and (meaning := words.phrase(tally.formula.tree)) != f"the {tally.name.lower()}":
            yield f"{tally.name} is {meaning}."
    if not game.has_margin:
        return
    taken = []
    if game.side(OPPOSITION) and not game.margin:
        taken.append("the opposition’s hits")
    if game.difficulty:
        taken.append("any fixed difficulty")
    start = words.phrase(game.margin.tree) if game.margin else "the player’s hits"
    if taken or margin_name(game) == "the margin":
        yield f"The margin is {start}{f', less {series(taken)}' if taken else ''}."


def _outcomes(game: Game) -> Iterator[str]:
    words = Words(game)
    if _has_one_ending(game):
        yield from (_flag(words, flag) for flag in game.flags)
        return
    is_a_list_of_margins = game.compares_hits and game.is_banded
    if not game.is_banded:
        yield "Of these outcomes, the first that applies wins."
    for outcome in game.outcomes:
        tests = _tests(words, outcome)
        if is_a_list_of_margins:
            verb = "works" if outcome.success else "fails"
            rule = f"A margin of {band(outcome)} is “{outcome.name}”: the action {verb}."
        else:
            rule = f"“{outcome.name}” if {', and '.join(tests)}." if tests else f"“{outcome.name}” otherwise."
        yield f"{rule} {outcome.meaning}".strip()
    successes = [f"“{outcome.name}”" for outcome in game.outcomes if outcome.success]
    can_fail = len(successes) < len(game.outcomes)
    if not is_a_list_of_margins and successes and successes != ["“Success”"] and (can_fail or not game.has_own_dice):
        yield f"What counts as succeeding is {series(successes, 'or')}."
    yield from (_flag(words, flag) for flag in game.flags)
    if any((outcome.fills, outcome.harms) != (None, None) for outcome in game.outcomes):
        yield conflict_rule(game)


def _flag(words: Words, flag: Flag) -> str:
    rule = f"“{flag.name}” is reported too if {words.clause(flag.when.tree)}"
    if flag.number and isinstance(flag.number.tree, Reading | Named) and words.phrase(flag.number.tree) == flag.name:
        rule += ", with how many"
    elif flag.number:
        rule += f", with {words.phrase(flag.number.tree)} as its count"
    lasting = "It stays as the first throw left it." if flag.is_first and words.game.again else ""
    return " ".join(filter(None, [f"{rule}.", lasting, flag.meaning]))


def _dominance(game: Game) -> Iterator[str]:
    if game.dominance:
        contenders = [game.pool(pool) for pool in game.contenders]
        yield (
            f"One of {series((pool.name for pool in contenders), 'or')} dominates. Compare their {game.dominance.by} "
            "dice, then the next, and so on; a pool that runs out loses. A dead heat goes to the first in that list."
        )
        yield from (f"When {pool.name} dominates: {meanings(pool)}" for pool in contenders if meanings(pool))
    if game.corruption:
        yield f"Optional corruption: {corruption_rule(game)}"
