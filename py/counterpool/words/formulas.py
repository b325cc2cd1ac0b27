"""A formula in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from counterpool.rules.formulas.tree import (
    COMPARISONS,
    Formula,
    Named,
    Operation,
    Reading,
    ReadingSource,
    Tree,
    is_test,
)
from counterpool.rules.game import MARGIN, Game, counted
from counterpool.rules.pools import HITS, OPPOSITION, TOTAL, Pool
from counterpool.rules.scoring import DiceReadings
from counterpool.validation.errors import series
from counterpool.words.faces import some_faces
from counterpool.words.numbers import plain_number
from counterpool.words.pools import pools_phrase

FEW_FACES = 3
_VERBS = {"=": "is", "!=": "is not", "<": "is less than", "<=": "is at most", ">": "is more than", ">=": "is at least"}
_JOINS = {"+": "plus", "-": "less"}


def margin_name(game: Game) -> str:
    """What to call the margin: "the margin" or, where it is just one tally, that tally's name."""
    if game.margin and isinstance(game.margin.tree, Named):
        return game.tally(game.margin.tree.id).name
    is_only_hits = not game.margin and not game.side(OPPOSITION)
    return game.tally(HITS).name if is_only_hits and game.names_its_hits else "the margin"


def counted_faces(game: Game, tally_id: str, pools: tuple[Pool, ...]) -> list[int]:
    """The faces that a tally counts in these pools, or none if it does more than count a few faces.

    Such a tally is described by its faces, as in "the number of 10s".
    """
    rules = {rule for pool in pools for tally, rule in pool.adds if tally == tally_id}
    is_overridden = any(pool.empty and tally_id in dict(pool.empty.adds) for pool in pools)
    tally = game.tally(tally_id)
    if len(rules) != 1 or is_overridden or tally_id == HITS or tally.is_shown or any(pool.symbols for pool in pools):
        return []
    [rule] = rules
    if isinstance(rule, Formula) or len(rule) > FEW_FACES or any(amount != 1 for _, amount in rule):
        return []
    return [face for face, _ in rule]


@dataclass(frozen=True)
class Words:
    """Puts a game's formulas into words. Given a roll's `readings`, it follows each name with its value."""

    game: Game
    readings: DiceReadings | None = None
    names: Mapping[str, str] = field(default_factory=dict)  # of a sheet's values, for a formula over those

    def clause(self, tree: Tree) -> str:
        """A formula as a condition, such as "there are 2 or more 10s"."""
        if isinstance(tree, Reading) and tree.source is ReadingSource.PUSHED:
            return f"{self.game.again.name if self.game.again else 'a second throw'} has been taken"
        if isinstance(tree, Named) and (result := self._results.get(tree.id)):
            return result
        if not isinstance(tree, Operation) or not is_test(tree):
            is_a_switch = (
                isinstance(tree, Reading)
                and not self.names
                and tree.source is ReadingSource.SIZE
                and self.game.parameter(tree.id).high == 1
            )
            return f"{self.phrase(tree)} {'is on' if is_a_switch else 'is not 0'}"
        if tree.sign in COMPARISONS:
            left, right = tree.parts
            if self.readings and tree.sign == "=" and isinstance(right, int) and self.readings.value(left) == right:
                return Words(self.game).clause(tree)  # Its value would only repeat the number.
            plain_count = self._there_are(left, tree.sign, right)
            return plain_count or f"{self.phrase(left)} {_VERBS[tree.sign]} {self.phrase(right)}"
        if tree.sign == "not":
            return f"it is not so that {self._inner_clause(tree.parts[0])}"
        return series(map(self._inner_clause, tree.parts), tree.sign)

    def phrase(self, tree: Tree) -> str:
        """A formula as a quantity, such as "the number of hits less the number of 1s"."""
        if isinstance(tree, int):
            return plain_number(tree)
        if isinstance(tree, Named | Reading) and tree.id in self.names:
            return self.names[tree.id]
        if self.is_a_test(tree):
            return f"1 if {self.clause(tree)}"
        if isinstance(tree, Operation):
            return self._worked_out(tree)
        if isinstance(tree, Named):
            name = margin_name(self.game) if tree.id == MARGIN else self.game.tally(tree.id).name
        else:
            name = self._reading(tree)
        return f"{name} ({plain_number(self.readings.value(tree))})" if self.readings else name

    def is_a_test(self, tree: Tree) -> bool:
        return tree.id in self._results if isinstance(tree, Named) else is_test(tree)

    @property
    def _results(self) -> dict[str, str]:
        """The clause for each flag and outcome that an effect can name."""
        game, taken = self.game, (MARGIN, *self.names, *(tally.id for tally in self.game.tallies))
        clauses = {flag.id: f"there is “{flag.name}”" for flag in game.flags}
        clauses |= {outcome.id: f"it is “{outcome.name}”" for outcome in game.outcomes}
        return {key: clause for key, clause in clauses.items() if key not in taken}

    def _worked_out(self, tree: Operation) -> str:
        first, last = tree.parts[0], tree.parts[-1]
        match tree.sign:
            case "+" | "-":
                return f"{self._operand(first, '+-*')} {_JOINS[tree.sign]} {self._operand(last, '*')}"
            case "*" if first == 2 and isinstance(last, Operation) and last.sign == "/" and last.parts[1] == 2:
                return f"2 for each pair in {self._operand(last.parts[0])}"
            case "*":
                return f"{self._operand(first, '*')} times {self._operand(last)}"
            case "/" if last == 2:
                return f"half of {self._operand(first)}, rounded down"
            case "/":
                return f"{self._operand(first)} divided by {self._operand(last)}, rounded down"
            case "%":
                return f"the remainder of {self._operand(first)} divided by {self._operand(last)}"
            case "abs":
                return f"{self._operand(first)} without its sign"
            case "if":
                return f"{self.phrase(tree.parts[1])} if {self.clause(first)}, or else {self.phrase(last)}"
        return f"the {'lowest' if tree.sign == 'min' else 'highest'} of {series(map(self._operand, tree.parts))}"

    def _there_are(self, left: Tree, sign: str, right: Tree) -> str:
        """Word a comparison between a count of faces and a number. Any other comparison gives ""."""
        if not (isinstance(left, Reading) and left.source is ReadingSource.TALLY and isinstance(right, int)):
            return ""
        one, many, where = self._counted(left)
        fewest = {">=": right, ">": right + 1}.get(sign, 0)
        if many and (sign, right) == ("=", 0):
            return f"there are no {many}{where}"
        if many and fewest > 0:
            return f"there is {one}{where}" if fewest == 1 else f"there are {fewest} or more {many}{where}"
        return ""

    def _counted(self, reading: Reading) -> tuple[str, str, str]:
        """The singular and plural for what a tally counts, if it has such words, and a phrase for its pools."""
        game = self.game
        pools = tuple(map(game.pool, reading.pools))
        if faces := counted_faces(game, reading.id, pools):
            holding = [pool for pool in pools if reading.id in dict(pool.adds)]
            several = series(f"{plain_number(face)}s" for face in faces)
            return some_faces(holding[0], faces), several, self._among(holding)
        where = "" if reading == counted(game.pools, reading.id) else self._among(list(pools))
        return ("a hit", "hits", where) if reading.id == HITS and not game.names_its_hits else ("", "", where)

    def _among(self, pools: list[Pool]) -> str:
        return "" if len(pools) == len(self.game.pools) else f" in {pools_phrase(self.game, pools)}"

    def _reading(self, reading: Reading) -> str:
        game = self.game
        pools = list(map(game.pool, reading.pools))
        match reading.source:
            case ReadingSource.HIGHEST | ReadingSource.LOWEST:
                return f"the {reading.source} die{self._among(pools)}"
            case ReadingSource.SIZE if reading.id in game.pool_ids:
                return f"the number of {pools_phrase(game, [game.pool(reading.id)]).replace('the dice', 'dice')}"
            case ReadingSource.SIZE:
                return game.parameter(reading.id).name
            case ReadingSource.TALLY if reading.id == TOTAL:
                return f"the sum of the faces{self._among(pools)}"
            case ReadingSource.TALLY:
                _, many, where = self._counted(reading)
                return f"the number of {many}{where}" if many else game.tally(reading.id).name + where
        return "its face" if reading.source is ReadingSource.FACE else "the bonus"

    def _inner_clause(self, tree: Tree) -> str:
        words = self.clause(tree)
        return f"({words})" if isinstance(tree, Operation) and tree.sign in ("and", "or") else words

    def _operand(self, tree: Tree, unbracketed: str = "") -> str:
        words = self.phrase(tree)
        needs_brackets = tree.sign not in unbracketed if isinstance(tree, Operation) else words.startswith("1 if")
        return f"({words})" if needs_brackets else words
