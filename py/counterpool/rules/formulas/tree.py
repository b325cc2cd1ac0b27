"""A formula as a tree, and what it comes to. Every value is a whole number, and a test is worth 1 or 0."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class ReadingSource(StrEnum):
    SIZE = "size"  # of a pool, or the value of a number
    TALLY = "tally"
    HIGHEST = "highest"
    LOWEST = "lowest"
    BONUS = "bonus"
    PUSHED = "pushed"
    FACE = "face"


class Reading(NamedTuple):
    """Something that a formula reads from a roll."""

    source: ReadingSource
    id: str = ""
    pools: tuple[str, ...] = ()


class Operation(NamedTuple):
    sign: str
    parts: tuple["Tree", ...]


class Named(NamedTuple):
    """A formula that has a name of its own, such as the margin."""

    id: str
    tree: "Tree"


Tree = int | Reading | Operation | Named


@dataclass(frozen=True)
class Formula:
    text: str
    tree: Tree = field(compare=False)


COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPERATIONS: dict[str, Callable[..., int]] = COMPARISONS | {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda top, bottom: top // bottom if bottom else 0,
    "%": lambda top, bottom: top % bottom if bottom else 0,
    "and": lambda *tests: all(tests),
    "or": lambda *tests: any(tests),
    "not": operator.not_,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "abs": abs,
    "if": lambda test, then, otherwise: then if test else otherwise,
}


def value_of(tree: Tree, read: Callable[[Reading], int]) -> int:
    if isinstance(tree, int):
        return tree
    if isinstance(tree, Reading):
        return read(tree)
    if isinstance(tree, Named):
        return value_of(tree.tree, read)
    return int(OPERATIONS[tree.sign](*[value_of(part, read) for part in tree.parts]))


def is_test(tree: Tree) -> bool:
    """Whether a formula's value can only be 1 or 0."""
    if isinstance(tree, Reading):
        return tree.source is ReadingSource.PUSHED
    if isinstance(tree, Named):
        return is_test(tree.tree)
    return isinstance(tree, Operation) and tree.sign in (*COMPARISONS, "and", "or", "not")


def walk(tree: Tree) -> Iterator[Tree]:
    """A tree and all that is in it."""
    waiting = [tree]
    while waiting:
        part = waiting.pop()
        yield part
        if isinstance(part, Operation):
            waiting += reversed(part.parts)
        elif isinstance(part, Named):
            waiting.append(part.tree)


def readings_in(tree: Tree) -> list[Reading]:
    return [part for part in walk(tree) if isinstance(part, Reading)]
