"""Parses one term of like dice: how many, their faces, and the rules that follow them."""

from collections.abc import Iterable, Sequence
from itertools import product

from counterpool.notation.dice import (
    COMPARISONS,
    D6,
    FUDGE_FACES,
    MAX_SIDES,
    Condition,
    Explosion,
    ExplosionStyle,
    KeepRule,
    LikeDice,
    Reroll,
)
from counterpool.notation.tokens import DIE_LETTERS, NotationTokens, is_number
from counterpool.rules.tokens import Token
from counterpool.validation import checks

KEEP_SIGNS = ("k", "kh", "kl", "dh", "dl")
OPENINGS, CLOSINGS = ("(", "{"), (")", "}")
_ENDS_OF_A_SUM = ("", ",", *CLOSINGS)
_REROLLS = ("r", "ro", "rr")
_STYLES = {"!": ExplosionStyle.PLAIN, "!!": ExplosionStyle.COMPOUNDING, "!p": ExplosionStyle.PENETRATING}


class DiceParser(NotationTokens):
    """With `is_literal`, a d66 has 66 sides and a test straight after dice always counts them, as in older rolls."""

    def __init__(self, text: str, dice: str, *, is_literal: bool) -> None:
        super().__init__(text, dice)
        self._is_literal = is_literal

    def _has_dice(self, steps: int = 0) -> bool:
        """Whether dice begin so many tokens ahead."""
        letter = steps + is_number(self._ahead(steps))
        is_polish = self._ahead(letter) == "k" and is_number(self._ahead(letter + 1))
        return self._ahead(letter) in DIE_LETTERS or is_polish

    def _dice(self) -> LikeDice:
        start = self._next
        number = self._number("The number of dice", 0, checks.MAX_DICE) if is_number(start.text) else 1
        if self._next.text == "k" and is_number(start.text) and 1 <= (kept := int(self._ahead(1))) <= number:
            raise self._ambiguity({"d10kh": f"to keep {kept} of {number} d10s", "d": f"for dice with {kept} sides"})
        self._take_as("d")
        dice = self._with_faces(number)
        while True:
            place, ruled = self._next, self._with_next_rule(dice)
            if ruled is None:
                return dice
            dice = ruled
            self._check(dice, place)

    def _with_faces(self, number: int) -> LikeDice:
        if self._next.text == "f":
            self._take_as("F")
            return LikeDice(number, FUDGE_FACES)
        if self._next.text in ("66", "666") and not self._is_literal:
            digits = len(self._take().text)
            faces = tuple(int("".join(face)) for face in product(map(str, D6), repeat=digits))
            return LikeDice(number, faces, digits)
        if self._skip("{"):
            return LikeDice(number, self._listed_faces())
        sides = 100 if self._skip("%") or self._skip("00") else self._number("The number of sides", 1, MAX_SIDES)
        return LikeDice(number, range(1, sides + 1))

    def _listed_faces(self) -> Sequence[int]:
        faces: list[int] = []
        while not faces or self._skip(","):
            start = self._next
            first = self._signed_number("A face", MAX_SIDES)
            last = self._signed_number("A face", MAX_SIDES) if self._skip("..") else first
            if last < first:
                raise self._mistake("A run of faces goes upwards, as in d{1..66}.", start)
            faces += range(first, last + 1)
            if len(faces) > MAX_SIDES:
                raise self._mistake(f"A die may have at most {MAX_SIDES:,} faces.", start)
        if not self._skip("}"):
            raise self._mistake("Expected a comma and another face, or } to end them.")
        run = range(min(faces), max(faces) + 1)
        return run if sorted(faces) == list(run) else tuple(sorted(faces))

    def _with_next_rule(self, dice: LikeDice) -> LikeDice | None:
        """The dice with the rule that comes next, or None if no rule does."""
        sign = self._next.text
        if sign in _STYLES or (sign == "x" and self._is_an_exploding_x(dice)):
            self._refuse_second(dice.explosion)
            return dice._replace(explosion=self._explosion(dice))
        if sign in _REROLLS:
            self._refuse_second(dice.reroll)
            return dice._replace(reroll=self._reroll(dice))
        if self._has_keep:
            self._refuse_second(dice.keep)
            return dice._replace(keep=self._keep(dice.number))
        if sign == "min":
            self._refuse_second(dice.minimum)
            self._take()
            return dice._replace(minimum=self._signed_number("The least that a die counts", MAX_SIDES))
        if sign == "f" and dice.success:
            self._refuse_second(dice.failure)
            self._take()
            return dice._replace(failure=self._faces_meeting(dice, "The face that takes 1 away"))
        if sign in COMPARISONS and not dice.success and self._comparison_counts_dice(dice):
            return dice._replace(success=self._condition("The number to test against"))
        return None

    def _refuse_second(self, rule: object) -> None:
        if rule is not None:
            raise self._mistake("These dice already have a rule of that kind. Keep one.")

    def _check(self, dice: LikeDice, place: Token) -> None:
        """Refuse rules that do not go together."""
        if dice.explosion is None:
            return
        if dice.success and (dice.keep or dice.explosion.style is not ExplosionStyle.PLAIN):
            cause = "Rollers disagree on how to count these exploding dice. Count with a plain ! and keep them all"
            raise self._mistake(f"{cause}, or put the dice in brackets to test their total.", place)
        if min(dice.worth(face, is_extra=True) for face in dice.explosion.faces.among(dice.faces)) < 0:
            raise self._mistake("A face that explodes cannot also take away from the total.", place)

    def _is_an_exploding_x(self, dice: LikeDice) -> bool:
        """Whether the x that comes next makes the dice explode, and does not multiply them."""
        after = self._ahead(1)
        if dice.explosion or dice.is_fudge or self._has_dice(1):
            return False
        if is_number(after) and int(after) in dice.faces:
            raise self._ambiguity({"!": f"to explode on {after}", "*": "to multiply"})
        if after in ("+", "-"):
            raise self._ambiguity({"!": "to explode", "*": "to multiply"})
        if not after and self._text[self._next.position - 1].isspace():  # It may begin a label.
            return False
        return after in (*COMPARISONS, *KEEP_SIGNS, *_ENDS_OF_A_SUM)

    def _explosion(self, dice: LikeDice) -> Explosion:
        sign = self._take_as(self._next.text.replace("x", "!"))
        if dice.is_fudge:
            raise self._mistake("Only numbered dice explode.", sign)
        faces = Condition("=", dice.faces[-1])
        if is_number(self._next.text) or self._condition_picks_what_explodes(dice):
            faces = self._faces_meeting(dice, "The face that explodes")
        if len(faces.among(dice.faces)) == len(dice.faces):
            raise self._mistake("Every face would explode, so the dice would go on for ever.", sign)
        return Explosion(faces, _STYLES[sign.text])

    def _condition_picks_what_explodes(self, dice: LikeDice) -> bool:
        """Whether a condition after ! is about faces. That in `d6!>=8` or `3d6!<10` can only be about the total."""
        condition = self._condition_ahead()
        if condition is None:
            return False
        met = len(condition.among(dice.faces))
        return met > 0 and (met < len(dice.faces) or ">" in condition.comparison)

    def _reroll(self, dice: LikeDice) -> Reroll:
        sign = self._take()
        faces = self._faces_meeting(dice, "The face to throw again")
        if sign.text == "rr" and len(faces.among(dice.faces)) == len(dice.faces):
            raise self._mistake("Every face would be thrown again, so the dice would go on for ever.", sign)
        return Reroll(faces, repeats=sign.text == "rr")

    @property
    def _has_keep(self) -> bool:
        sign, after = self._next.text, self._ahead(1)
        return sign in KEEP_SIGNS or (sign == "d" and is_number(after)) or (sign == "-" and after in ("l", "h"))

    def _keep(self, number: int) -> KeepRule:
        """Read which to keep of so many dice or totals."""
        if self._skip("-"):
            return KeepRule(max(number - 1, 0), highest=self._take_as(self._next.text.upper()).text == "L")
        if self._next.text == "d" and int(self._ahead(1)) >= number:
            raise self._mistake("Join dice with +. To drop some, write dl for the lowest or dh, as in 4d6dl1.")
        sign = self._take_as({"k": "kh", "d": "dl"}.get(self._next.text, self._next.text)).text
        is_keeping, is_highest = sign[0] == "k", sign[1] == "h"
        what = "The number to keep" if is_keeping else "The number to drop"
        count = self._number(what, 0, number) if is_number(self._next.text) else min(1, number)
        return KeepRule(count, is_highest) if is_keeping else KeepRule(number - count, not is_highest)

    def _faces_meeting(self, dice: LikeDice, what: str) -> Condition:
        start, condition = self._next, self._condition(what)
        if not condition.among(dice.faces) and not dice.digits:  # Sheets may hold `d66r7`, saved when it had 66 sides.
            shown = f"{condition.comparison}{condition.number}".removeprefix("=")
            raise self._mistake(f"These dice have no face {shown}.", start)
        return condition

    def _condition(self, what: str) -> Condition:
        comparison = self._take().text if self._next.text in COMPARISONS else "="
        return Condition(comparison, self._signed_number(what))

    def _condition_ahead(self) -> Condition | None:
        """The comparison with a plain number that comes next, if one does."""
        is_negative = self._ahead(1) == "-"
        number = self._ahead(1 + is_negative)
        if self._next.text not in COMPARISONS or not is_number(number):
            return None
        is_a_number_of_dice = self._ahead(2 + is_negative) in DIE_LETTERS
        return None if is_a_number_of_dice else Condition(self._next.text, -int(number) if is_negative else int(number))

    def _comparison_counts_dice(self, dice: LikeDice) -> bool:
        """Whether the comparison that comes next counts these dice. Otherwise it tests a total."""
        condition = self._condition_ahead()
        if condition is None:  # 2d6>=d8
            return False
        if self._is_literal:
            return True
        if len({condition.is_met_by(dice.raised(face)) for face in dice.faces}) == 1:  # 2d6>=7
            return False
        if dice.kept != 1:  # 2d6>=5
            return True
        if dice.explosion and dice.keep:  # 2d6!kh1>=5
            return False
        return not self._is_the_only_test()  # 5+d20>=15 tests the total, and d6>=4+d8>=4 counts

    def _is_the_only_test(self) -> bool:
        """Whether the comparison that comes next is the only test between its brackets or commas."""
        before = reversed(range(self._place))
        after = range(self._place + 1, len(self.tokens))
        return not (self._has_test(before, CLOSINGS, OPENINGS) or self._has_test(after, OPENINGS, CLOSINGS))

    def _has_test(self, places: Iterable[int], inward: Sequence[str], outward: Sequence[str]) -> bool:
        depth = 0
        for place in places:
            sign = self.tokens[place].text
            depth += (sign in inward) - (sign in outward)
            if depth < 0 or (depth == 0 and sign == ","):
                break
            if depth == 0 and sign in COMPARISONS and self.tokens[place - 1].text not in (*_REROLLS, *_STYLES, "f"):
                return True
        return False
