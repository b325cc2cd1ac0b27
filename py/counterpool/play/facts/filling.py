"""How marks fill a track."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Filling(NamedTuple):
    """A track's level after one mark, and the boxes that the mark spilled out of it."""

    level: int
    spilled: int


def fillings(level: int, size: int, marks: Iterable[int], *, clears: bool) -> Iterator[Filling]:
    """How each mark in turn leaves a track. One that `clears` is emptied when it fills, and spills 1.

    >>> list(fillings(7, 9, [3, -2], clears=False))
    [Filling(level=9, spilled=1), Filling(level=7, spilled=0)]
    >>> list(fillings(7, 9, [5, 2], clears=True))
    [Filling(level=0, spilled=1), Filling(level=2, spilled=0)]
    """
    for boxes in marks:
        wanted = level + boxes
        if clears and boxes > 0 and wanted >= size:
            level, spilled = 0, 1
        else:
            level, spilled = max(0, min(size, wanted)), max(0, min(boxes, wanted - size))
        yield Filling(level, spilled)
