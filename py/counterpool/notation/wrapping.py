"""Finds what people put around an expression: a chat command, a label, and advantage.

Each of these is replaced by spaces, so that a mistake in what is left keeps its position.
"""

import re
import unicodedata
from typing import NamedTuple

from counterpool.notation.tokens import AmbiguousError
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, PositionError

_COMMAND = r"(?:[/!.$] *r(?:oll)?|roll|dice *:)"  # /r
# What comes before the dice, such as `[[/r
_WRAPPER = re.compile(rf"\s*(`*)\s*(\[\[)?\s*(?:{_COMMAND}(?![a-z]{{2}}))?")
# How dice begin, such as (2d6 or max(
_OPENING = re.compile(r"[\s({+-]*(?:max\b|min\b|repeat\b|[0-9]|[dwtkкд]\s*(?:[0-9%{]|f(?![a-z]{3})))")
_ADVANTAGE = r"(?:with +)?(?:(?:dis)?adv(?:antage)?|dis)(?![^\W\d])"
# Words that were meant as arithmetic or as a rule, as in 2d6 plus STR
_NUMBER_WORD = "(?:one|two|three|four|five|six|ten)"
_NOT_A_LABEL = (
    rf"(?:plus|minus|times|divided|reroll\w*|explod\w*|highest|lowest|x +{_NUMBER_WORD}|{_NUMBER_WORD}(?: +dice)? *$"
    rf"|(?:keep|drop) +(?:the +)?(?:high\w*|low\w*|best|worst|{_NUMBER_WORD}))(?!\w)"
)
_ONLY_TALKS_OF_IT = ("no", "without", "the", "a", "an", "of")  # as in Press the advantage


class Advantage(NamedTuple):
    word: str  # "adv" or "dis"
    position: int


class Unwrapped(NamedTuple):
    """Some text with only its expression left, and perhaps a label that has no # before it."""

    dice: str
    label: str
    advantage: Advantage | None


def looks_like_notation(text: str) -> bool:
    """Whether some text starts as notation does, after any chat command or brackets."""
    folded = checks.plain_in_place(text[: checks.MAX_NAME])
    start = _wrapper(folded).end()
    return bool(_OPENING.match(folded, start) or re.match(rf"\s*{_ADVANTAGE}\s", folded[start:]))


def unwrap(text: str) -> Unwrapped:
    dice, label = _without_wrapper(text), ""
    if (mark := _label_mark(text, dice)) is not None:
        dice, label = _blanked(dice, mark, len(dice)), tidy_label(dice, mark + 1, len(dice))
    advantages = _advantages(dice)
    if len(advantages) > 1:
        raise PositionError(text, advantages[1].start(), "Write adv or dis only once.")
    if advantages:
        [found] = advantages
        word = "dis" if "dis" in found[0] else "adv"
        return Unwrapped(_blanked(dice, *found.span()), label, Advantage(word, found.start()))
    return Unwrapped(dice, label, None)


def bare_label_starts(dice: str) -> list[int]:
    """Where a label without # or brackets could begin, from the last place to the first. It has no digits."""
    folded = checks.plain_in_place(dice)
    last_digit = max(
        (place for place, letter in enumerate(folded) if unicodedata.category(letter)[0] == "N"), default=0
    )
    words = [found.start() for found in re.finditer(r"(?<=\s)\S", folded) if found.start() > last_digit]

    def could_start(place: int) -> bool:
        is_a_word = unicodedata.category(folded[place]) in ("Ll", "Lu", "Lo", "So", "Pi") or folded[place] in "\"'"
        return is_a_word and not (re.match(_NOT_A_LABEL, folded[place:]) or _OPENING.match(folded, place))

    return list(filter(could_start, reversed(words)))


def tidy_label(text: str, start: int, end: int) -> str:
    try:
        return checks.text(" ".join(text[start:end].split()), "A label")
    except CounterpoolError as error:
        raise PositionError(text, start, str(error)) from None


def _wrapper(folded: str) -> re.Match[str]:
    found = _WRAPPER.match(folded)
    assert found  # Every part of it is optional.
    return found


def _without_wrapper(text: str) -> str:
    found = _wrapper(checks.plain_in_place(text))
    ticks, brackets = found.groups()
    dice = _blanked(text, *found.span())
    for closing in filter(None, [ticks, brackets and "]]"]):
        inside, is_closed, after = dice.rpartition(closing)
        if not is_closed or re.match(r"\s*[^\s\w#]|\s*\d", after):
            place = len(text) - len(after.lstrip()) if is_closed else len(text)
            raise PositionError(text, place, f"All of the dice go before the closing {closing}.")
        dice = inside + " " * len(closing) + after
    return dice


def _label_mark(text: str, dice: str) -> int | None:
    """The place of the # that starts a label. That in `6#4d6` does not."""
    folded = _folded_without_term_labels(dice)
    for place, letter in enumerate(folded):
        if letter == "#" and not (folded[:place].strip().isdigit() and _OPENING.match(folded, place + 1)):
            return place
    return _spaced_exclamation(text, dice)


def _spaced_exclamation(text: str, dice: str) -> int | None:
    """The place of a ! that starts a label, as in `d20+5 ! Stealth`. Straight after dice, it could explode them."""
    found = re.search(r"(d\d+)?\s+(!)\s+(?!min|max|keep|drop|adv|dis)[^\W\d]{3}", _folded_without_term_labels(dice))
    if found is None:
        return None
    before, after = text[: found.start(2)].rstrip(), text[found.end(2) :]
    if found[1]:
        meanings = {f"{before} #{after}": "for a label", f"{before}!{after}": "to explode"}
        raise AmbiguousError(text, found.start(2), meanings)
    return found.start(2)


def _advantages(dice: str) -> list[re.Match[str]]:
    """The words for advantage, but for any that are only part of a label."""
    folded = _folded_without_term_labels(dice)
    if "adv" not in folded and "dis" not in folded:
        return []

    def is_meant(word: re.Match[str]) -> bool:
        before = re.findall(r"[^\W\d]*$", folded[: word.start()].rstrip())[0]
        if not before or word[0].startswith("with"):
            return True
        return "20" in folded and before not in _ONLY_TALKS_OF_IT and not folded[word.end() :].strip()

    return list(filter(is_meant, re.finditer(rf"(?<![^\W\d]){_ADVANTAGE}", folded)))


def _folded_without_term_labels(dice: str) -> str:
    folded = checks.plain_in_place(dice)
    return re.sub(r"\[[^\[\]]*\]", lambda label: "]" * len(label[0]), folded) if "[" in folded else folded


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]
