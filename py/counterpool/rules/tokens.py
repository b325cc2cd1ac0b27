"""What the readers of formulas and of notation share: going through typed text a token at a time."""

from typing import NamedTuple

from counterpool.validation.errors import PositionError


class Token(NamedTuple):
    text: str  # empty at the end
    position: int


class TokenReader:
    """Steps through a list of tokens. It adds an empty token at the end of the text, and never moves past that."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.tokens = [*tokens, Token("", len(text))]
        self._text = text
        self._place = 0

    @property
    def _next(self) -> Token:
        return self.tokens[self._place]

    def _take(self) -> Token:
        token = self._next
        if token.text:
            self._place += 1
        return token

    def _skip(self, text: str) -> bool:
        """Pass over the next token if it is this one, and say whether it was."""
        if self._next.text != text:
            return False
        self._take()
        return True

    def _mistake(self, cause: str, at: Token | None = None) -> PositionError:
        return PositionError(self._text, (at or self._next).position, cause)
