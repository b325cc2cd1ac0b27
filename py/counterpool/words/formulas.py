"""A formula in plain words."""

from counterpool.rules.errors import series
from counterpool.rules.formulas.tree import COMPARISONS, Named, Operation, Reading, Source, Tree, is_test
from counterpool.rules.game import MARGIN, Game, counted
from counterpool.rules.pools import TOTAL
from counterpool.words.numbers import plain_number

_VERBS = {"=": "is", "!=": "is not", "<": "is less than", "<=": "is at most", ">": "is more than", ">=": "is at least"}
_JOINS = {"+": "plus", "-": "less", "*": "times"}
_BARE = {Source.BONUS: "the bonus", Source.FACE: "its face"}


def clause_words(game: Game, tree: Tree) -> str:
    """As a clause, such as "Tens is at least 2"."""
    if isinstance(tree, Reading) and tree.source is Source.PUSHED:
        return "the second throw has been taken"
    if not isinstance(tree, Operation) or not is_test(tree):
        return f"{value_words(game, tree)} is not 0"
    if tree.sign in COMPARISONS:
        left, right = (value_words(game, part) for part in tree.parts)
        return f"{left} {_VERBS[tree.sign]} {right}"
    if tree.sign == "not":
        return f"it is not so that {_clause(game, tree.parts[0])}"
    return series((_clause(game, part) for part in tree.parts), tree.sign)


def value_words(game: Game, tree: Tree) -> str:
    """As a phrase, such as "Hits less Ones"."""
    if isinstance(tree, int):
        return plain_number(tree)
    if isinstance(tree, Named):
        return "the margin" if tree.id == MARGIN else game.tally(tree.id).name
    if is_test(tree):
        return f"1 if {clause_words(game, tree)}"
    if isinstance(tree, Reading):
        return _reading(game, tree)
    first, last = tree.parts[0], tree.parts[-1]
    match tree.sign:
        case "+" | "-":
            return f"{_operand(game, first, '+-*')} {_JOINS[tree.sign]} {_operand(game, last, '*')}"
        case "*":
            return f"{_operand(game, first, '*')} times {_operand(game, last)}"
        case "/" if last == 2:
            return f"half of {_operand(game, first)}, rounded down"
        case "/":
            return f"{_operand(game, first)} divided by {_operand(game, last)}, rounded down"
        case "%":
            return f"the remainder of {_operand(game, first)} divided by {_operand(game, last)}"
        case "abs":
            return f"{_operand(game, first)} without its sign"
        case "if":
            return (
                f"{value_words(game, tree.parts[1])} if {clause_words(game, first)}, or else {value_words(game, last)}"
            )
    return (
        f"the {'lowest' if tree.sign == 'min' else 'highest'} of {series(_operand(game, part) for part in tree.parts)}"
    )


def _clause(game: Game, tree: Tree) -> str:
    words = clause_words(game, tree)
    return f"({words})" if isinstance(tree, Operation) and tree.sign in ("and", "or") else words


def _operand(game: Game, tree: Tree, unbracketed: str = "") -> str:
    words = value_words(game, tree)
    needs_brackets = tree.sign not in unbracketed if isinstance(tree, Operation) else words.startswith("1 if")
    return f"({words})" if needs_brackets else words


def _reading(game: Game, reading: Reading) -> str:
    pools = series(game.pool(pool).name for pool in reading.pools)
    match reading.source:
        case Source.HIGHEST | Source.LOWEST:
            return f"the {reading.source} die in {pools}"
        case Source.SIZE:
            name = game.dial(reading.id).name
            return f"the size of {name}" if reading.id in game.pool_ids else name
        case Source.TALLY if reading.id == TOTAL:
            return f"the sum of the faces in {pools}"
        case Source.TALLY:
            name = game.tally(reading.id).name
            return name if reading == counted(game.pools, reading.id) else f"{name} in {pools}"
    return _BARE[reading.source]
