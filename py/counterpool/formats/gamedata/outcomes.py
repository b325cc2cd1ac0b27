"""Reading a game's outcomes, flags and second throw."""

from functools import partial
from itertools import pairwise

from counterpool.formats.gamedata.formulas import formula
from counterpool.formats.gamedata.naming import id_and_name, prose
from counterpool.rules.formulas.reader import Names
from counterpool.rules.game import NO_OUTCOME, Flag, Outcome, SecondThrow, rising
from counterpool.rules.pools import PLAYER, Pool
from counterpool.validation import checks
from counterpool.validation.errors import FieldError
from counterpool.validation.fields import Fields

MAX_OUTCOMES = 12
MAX_FLAGS = 12
MAX_ADDED = 10


def read_outcomes(game: Fields, names: Names) -> tuple[Outcome, ...]:
    outcomes: list[Outcome] = []
    listed = game.tables("outcomes", "id name from to when success meaning fills harms", MAX_OUTCOMES)
    has_tests = any("when" in fields for fields in listed)
    for number, fields in enumerate(listed, 1):
        taken = [outcome.id for outcome in outcomes]
        outcome_id, name = id_and_name(fields, f"outcome-{number}", [*taken, NO_OUTCOME.id] if has_tests else taken)
        low, high = (
            fields.whole(key, -checks.MAX_BONUS, checks.MAX_BONUS) if key in fields else None for key in ("from", "to")
        )
        if low is not None and high is not None and low > high:
            raise fields.error("from", f"{name} runs from {low} to {high}, so it can't happen. Swap the two.")
        when = fields.optional("when", partial(formula, names=names))
        is_likely_a_success = (low is not None and low >= 0) or (has_tests and outcome_id == "success")
        success, meaning = fields.flag("success", is_likely_a_success), fields.read("meaning", prose, "")
        fills, harms = (fields.whole(key, 0, checks.MAX_BOXES) if key in fields else None for key in ("fills", "harms"))
        outcomes.append(Outcome(outcome_id, name, low, high, success, when, meaning, fills, harms))
    if not has_tests and (fault := _coverage_fault(outcomes)):
        raise FieldError("outcomes", fault)
    return tuple(outcomes)


def read_flags(game: Fields, names: Names) -> tuple[Flag, ...]:
    flags: list[Flag] = []
    read = partial(formula, names=names)
    for number, fields in enumerate(game.tables("flags", "id name when count first good meaning", MAX_FLAGS), 1):
        flags.append(
            Flag(
                *id_and_name(fields, f"flag-{number}", [flag.id for flag in flags]),
                when=fields.read("when", read),
                number=fields.optional("count", read),
                is_first=fields.flag("first"),
                is_good=fields.flag("good"),
                meaning=fields.read("meaning", prose, ""),
            )
        )
    return tuple(flags)


def read_again(game: Fields, pools: tuple[Pool, ...], flags: tuple[Flag, ...]) -> SecondThrow:
    fields, known = game.table("again", "name pools picks adds unless"), [pool.id for pool in pools]
    chosen = fields.one_or_each("pools", checks.MAX_POOLS, lambda value: checks.choice(value, "pool", known))
    if "pools" not in fields:
        chosen = tuple(pool.id for pool in pools if pool.side == PLAYER)
    adds = fields.table("adds", known)
    for pool in pools:
        if pool.id in adds and pool.empty:
            raise adds.error(pool.id, f"{pool.name} has a rule for rolling without dice, so none can be added to it.")
    if not chosen and not adds.data:
        raise fields.error("pools", "No dice are thrown. Name a pool, or do without a second throw.")
    barring = [flag.id for flag in flags]
    return SecondThrow(
        name=fields.text("name", "") or "Second throw",
        pools=tuple(pool for pool in known if pool in chosen),
        picks=fields.whole("picks", default=0),
        adds=tuple((pool, adds.whole(pool, 1, MAX_ADDED)) for pool in known if pool in adds),
        unless=fields.one_or_each("unless", MAX_FLAGS, lambda value: checks.choice(value, "flag", barring)),
    )


def _coverage_fault(outcomes: list[Outcome]) -> str | None:
    """What is wrong, if some margin does not have exactly one outcome."""
    if not outcomes:
        return "A game needs at least one outcome. Add one."
    bands = rising(outcomes)
    for lower, upper in pairwise(bands):
        if upper.low is None or lower.high is None or lower.high >= upper.low:
            shared = upper.low if upper.low is not None else min(lower.high or 0, upper.high or 0)
            return f"A margin of {shared} has two outcomes, {lower.name} and {upper.name}. Narrow one of them."
        if lower.high + 1 < upper.low:
            return f"A margin of {lower.high + 1} has no outcome. Widen {lower.name} or {upper.name}, or add one."
    if (low := bands[0].low) is not None:
        return f"A margin of {low - 1} or less has no outcome. Leave out the “from” of {bands[0].name}, or add one."
    if (high := bands[-1].high) is not None:
        return f"A margin of {high + 1} or more has no outcome. Leave out the “to” of {bands[-1].name}, or add one."
    return None
