"""Cuts notation into tokens, and steps through them."""

import re
from collections.abc import Mapping

from counterpool.rules.tokens import Token, TokenReader
from counterpool.validation import checks
from counterpool.validation.errors import PositionError, series

MAX_NUMBER = 1_000_000
DIE_LETTERS = ("d", "w", "t", "к", "д")  # English, German, Swedish, Ukrainian and Russian

_SPELLINGS = {
    **dict.fromkeys("×∗·⋅", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys(["≥", "⩾", "≧", "=>"], ">="),
    **dict.fromkeys(["≤", "⩽", "≦", "=<"], "<="),
    "==": "=",
    "\N{CYRILLIC SMALL LETTER HA}": "x",
    "mi": "min",
    "keephighest": "kh",
    "keeplowest": "kl",
    "drophighest": "dh",
    "droplowest": "dl",
}
_TOKEN = re.compile(
    r"[0-9]+|\[[^\[\]]*\]|(?:keep|drop) +(?:the +)?(?:high|low)est|repeat|max|min?"
    r"|[kd] *[hl]|r *[or]|! *[!p]|[<>=] *=|= *[<>]|\.\.|\S"
)


class AmbiguousError(PositionError):
    """Notation that common rollers read in different ways. `spellings` has the whole text, put clearly for each."""

    def __init__(self, text: str, position: int, meanings: Mapping[str, str]) -> None:
        ways = series((f"{spelling} {meaning}" for spelling, meaning in meanings.items()), "or")
        super().__init__(text, position, f"Rollers read this in different ways. Write {ways}.")
        self.spellings = list(meanings)


class NotationTokens(TokenReader):
    """Steps through the tokens of `dice`, which is `text` with all but its expression blanked out."""

    def __init__(self, text: str, dice: str) -> None:
        super().__init__(text, list(map(_token, _TOKEN.finditer(checks.plain_in_place(dice)))))

    def _ahead(self, steps: int) -> str:
        return self.tokens[min(self._place + steps, len(self.tokens) - 1)].text

    def _take_as(self, spelling: str) -> Token:
        """Take the next token, and spell it this way in the tidy text."""
        self.tokens[self._place] = Token(spelling, self._next.position)
        return self._take()

    def _number(self, what: str, low: int, high: int) -> int:
        if not is_number(self._next.text) or not low <= int(self._next.text) <= high:
            raise self._mistake(f"{what} must be a whole number from {low} to {high:,}.")
        return int(self._take().text)

    def _signed_number(self, what: str, most: int = MAX_NUMBER) -> int:
        sign = -1 if self._skip("-") else 1
        return sign * self._number(what, 0, most)

    def _ambiguity(self, meanings: Mapping[str, str]) -> AmbiguousError:
        """The error for the next token, a letter. `meanings` says what each replacement for it would mean."""
        place = self._next.position
        respelled = {(self._text[:place] + sign + self._text[place + 1 :]).strip(): to for sign, to in meanings.items()}
        return AmbiguousError(self._text, place, respelled)


def is_number(token: str) -> bool:
    return token.isascii() and token.isdigit()


def _token(found: re.Match[str]) -> Token:
    word = found[0] if found[0].startswith("[") else found[0].replace("the ", "").replace(" ", "")
    return Token(_SPELLINGS.get(word, word), found.start())
