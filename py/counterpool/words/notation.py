"""Notation in words: what an expression will do, and what a roll of it came to."""

from counterpool.notation.dice import Condition, ExplosionStyle, KeepRule, LikeDice
from counterpool.notation.expression import DiceOperation, Expression, KeptTotals, Multiple, Notation, Sum
from counterpool.notation.total import OneResult, Total
from counterpool.validation.errors import series
from counterpool.words.numbers import plain_number

OUTCOMES = ("Success", "Failure")  # of a test
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CONDITIONS = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}", "=": "{}"}
_MOST_FACES_NAMED = 12


def read_back(notation: Notation) -> str:
    """What some notation will do, as a sentence without its full stop."""
    words = _words(notation.expression)
    if notation.times > 1:
        words = f"{_spelled(notation.times)} separate rolls of {words}"
    if notation.label:
        words += f", for “{notation.label}”"
    return words[0].upper() + words[1:]


def die_name(dice: LikeDice) -> str:
    """The kind of die as notation writes it, such as d6."""
    if dice.digits:
        return f"d{dice.faces[-1]}"
    if dice.is_fudge or dice.is_numbered:
        return "dF" if dice.is_fudge else f"d{len(dice.faces)}"
    return f"d{{{','.join(map(plain_number, dice.faces))}}}" if len(dice.faces) <= _MOST_FACES_NAMED else "d{…}"


def term_name(dice: LikeDice) -> str:
    """Such as "2d6 fire"."""
    return f"{dice.number}{die_name(dice)} {dice.label}".strip()


def headline(total: Total) -> str:
    """Such as "12", "Success with 17" or, for separate results, "14, 9, 12" or "2 of 3 succeed"."""
    if len(total.results) > 1 and total.notation.test:
        return f"{total.total} of {len(total.results)} {'succeeds' if total.total == 1 else 'succeed'}"
    return ", ".join(map(result_words, total.results))


def result_words(result: OneResult) -> str:
    if result.tested is None:
        return plain_number(result.total)
    return f"{OUTCOMES[not result.total]} with {plain_number(result.tested)}"


def _words(expression: Expression) -> str:
    match expression:
        case int():
            return plain_number(expression)
        case LikeDice():
            return _dice(expression)
        case Multiple(-1, part):
            return f"minus {_inner(part)}"
        case Multiple(factor, part):
            return f"{_inner(part)} times {plain_number(factor)}"
        case Sum((first, *others)):
            return " ".join([_addend(first), *map(_added, others)])
        case KeptTotals(keep, parts):
            return f"{_kept(keep)} of {series(map(_inner, parts))}"
        case DiceOperation(left, "*", right):
            return f"{_inner(left)} times {_inner(right)}"
        case DiceOperation(left, "/", right):
            return f"{_inner(left)} divided by {_inner(right)}, rounded down"
        case DiceOperation(left, sign, right):
            total = _inner(left) if _is_a_test(left) else _words(left)
            return f"{total}, needing {'exactly ' * (sign == '=')}{_CONDITIONS[sign].format(_inner(right))}"
    raise AssertionError(expression)


def _is_a_test(expression: Expression) -> bool:
    return isinstance(expression, DiceOperation) and expression.is_test


def _inner(part: Expression) -> str:
    """A part of something larger, in brackets unless it is a number or plain dice."""
    if _is_a_test(part):
        return f"(1 for a success with {_words(part)})"
    is_simple = isinstance(part, int) or (isinstance(part, LikeDice) and not part.success)
    return _words(part) if is_simple else f"({_words(part)})"


def _addend(part: Expression) -> str:
    return _words(part) if isinstance(part, Multiple) and part.factor == -1 else _inner(part)


def _added(part: Expression) -> str:
    if isinstance(part, int) and part < 0:
        return f"minus {-part}"
    return _words(part) if isinstance(part, Multiple) and part.factor == -1 else f"plus {_inner(part)}"


def _dice(dice: LikeDice) -> str:
    words = f"{_spelled(dice.number)} {_kind(dice)}"
    if dice.label:
        words += f" for “{dice.label}”"
    if dice.kept > 1 and not dice.success:
        words += " added up"
    if rules := _rules(dice):
        words += f" ({'; '.join(rules)})"
    if dice.success:
        words += f", counting each that shows {_faces(dice.success)}"
    if dice.failure:
        words += f", less one for each that shows {_faces(dice.failure)}"
    return words


def _kind(dice: LikeDice) -> str:
    noun = "die" if dice.number == 1 else "dice"
    if dice.is_fudge:
        return f"Fate {noun}"
    if dice.is_numbered and len(dice.faces) in (66, 666):
        return f"{noun} with {len(dice.faces)} sides"
    return die_name(dice)


def _rules(dice: LikeDice) -> list[str]:
    rules = [f"{_spelled(dice.digits)} d6 read as digits"] if dice.digits else []
    if dice.reroll:
        how_often = "for as long as it shows" if dice.reroll.repeats else "once"
        rules.append(f"throwing {_faces(dice.reroll.faces)} again {how_often}")
    if dice.explosion:
        less = ", with 1 off each extra die" if dice.explosion.style is ExplosionStyle.PENETRATING else ""
        rules.append(f"exploding on {_faces(dice.explosion.faces)}{less}")
    if dice.minimum is not None:
        rules.append(f"no face counting below {plain_number(dice.minimum)}")
    if dice.keep and dice.kept < dice.number:
        rules.append(f"keeping {_kept(dice.keep)}")
    return rules


def _kept(keep: KeepRule) -> str:
    if not keep.number:
        return "none"
    return f"the {'highest' if keep.highest else 'lowest'}{f' {keep.number}' * (keep.number > 1)}"


def _faces(condition: Condition) -> str:
    return _CONDITIONS[condition.comparison].format(plain_number(condition.number))


def _spelled(number: int) -> str:
    return _SMALL_NUMBERS[number] if number < len(_SMALL_NUMBERS) else str(number)
