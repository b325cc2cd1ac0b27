"""Reads notation as people type it. A mistake is reported with its position."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from counterpool.notation.dice import Condition, KeepRule, LikeDice
from counterpool.notation.expression import Notation, dice_in, with_each_term
from counterpool.notation.parser import ExpressionParser
from counterpool.notation.tokens import AmbiguousError
from counterpool.notation.wrapping import Advantage, bare_label_starts, tidy_label, unwrap
from counterpool.validation.errors import CounterpoolError, PositionError

MAX_LENGTH = 200
MAX_THROWS_OF_A_DIE = 100  # on average, with its rerolls and explosions
MAX_THROWS_IN_ALL = 10_000  # likewise


@lru_cache(maxsize=64)
def read_notation(text: str, *, is_literal: bool = False) -> Notation:
    """Read typed notation. `is_literal` is for the text of a roll that was stored without a version."""
    if len(text) > MAX_LENGTH:
        raise CounterpoolError(f"That expression has {len(text):,} characters, and the limit is {MAX_LENGTH}.")
    dice, label, advantage = unwrap(text)
    notation = _with_any_bare_label(text, dice, is_literal=is_literal)
    if label:
        both = f"{notation.label} {label}"
        notation = replace(notation, label=tidy_label(both, 0, len(both)))
    if advantage:
        notation = _with_advantage(text, notation, advantage)
    if (length := len(notation.id)) > MAX_LENGTH:
        raise CounterpoolError(f"Written in full that has {length} characters, and the limit is {MAX_LENGTH}.")
    _check_the_throws(notation)
    return notation


def _with_any_bare_label(text: str, dice: str, *, is_literal: bool) -> Notation:
    """Read as much as can be read as an expression, and take the words that are left as its label."""
    try:
        return ExpressionParser(text, dice, is_literal=is_literal).notation()
    except AmbiguousError:
        raise
    except PositionError:
        for start in bare_label_starts(dice):
            with suppress(PositionError):
                notation = ExpressionParser(text, dice[:start], is_literal=is_literal).notation()
                return replace(notation, label=tidy_label(dice, start, len(dice)))
        raise


def _with_advantage(text: str, notation: Notation, advantage: Advantage) -> Notation:
    d20s = [dice for dice in dice_in(notation.expression) if dice.faces == range(1, 21)]
    if len(d20s) != 1 or d20s[0].number != 1 or d20s[0].keep or (d20s[0].success and d20s[0].explosion):
        cause = f"“{advantage.word}” needs a roll with just one d20. For other dice, keep one of two, as in 2d12kh1."
        raise PositionError(text, advantage.position, cause)
    twice = d20s[0]._replace(number=2, keep=KeepRule(1, highest=advantage.word == "adv"))
    expression = with_each_term(notation.expression, lambda dice: twice if dice is d20s[0] else dice)
    return replace(notation, name=f"{notation.name} {advantage.word}", expression=expression)


def _check_the_throws(notation: Notation) -> None:
    """Refuse dice that would take too many throws to roll and to store."""
    terms = dice_in(notation.expression)
    each = list(map(_usual_throws, terms))
    if max(each, default=0) > MAX_THROWS_OF_A_DIE:
        raise CounterpoolError(
            f"One of those dice would be thrown about {max(each):,.0f} times, and the limit is {MAX_THROWS_OF_A_DIE}."
        )
    in_all = notation.times * sum(dice.number * throws for dice, throws in zip(terms, each, strict=True))
    if in_all > MAX_THROWS_IN_ALL:
        raise CounterpoolError(f"That would throw about {in_all:,.0f} dice, and the limit is {MAX_THROWS_IN_ALL:,}.")


def _usual_throws(dice: LikeDice) -> float:
    """About how many faces one die shows, with its rerolls and explosions."""

    def share(faces: Condition) -> float:
        return len(faces.among(dice.faces)) / len(dice.faces)

    throws = 1 / (1 - share(dice.explosion.faces)) if dice.explosion else 1
    if dice.reroll:
        again = share(dice.reroll.faces)
        throws += again / (1 - again) if dice.reroll.repeats else again
    return throws * (dice.digits or 1)
