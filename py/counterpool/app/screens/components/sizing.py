"""How large a tray's dice can be. The style sheet scales the answer to the tray's own width."""

from collections.abc import Sequence
from math import ceil

# In pixels, on a phone 390 wide.
SIZES = (72, 58, 48, 44, 36, 30, 24, 18, 13, 9)
WIDTH = 366
ROOM = 146  # for dice and their labels, above the pools of a founding game
LABEL_WIDTH, LABEL_HEIGHT = 84, 15
BETWEEN_DICE, BETWEEN_POOLS = 1, 7
TALLNESS = 46 / 40


def die_size(pool_sizes: Sequence[int], room: int = ROOM) -> int:
    """The largest die size at which pools of so many dice fit. Small dice may take more room, to stay readable.

    >>> [die_size(hands) for hands in ([3, 3, 2, 5], [3, 5, 5], [6, 3], [2], [100, 100])]
    [48, 44, 48, 72, 13]
    """
    return next((size for size in SIZES if _height(pool_sizes, size) <= room + 3 * max(0, 30 - size)), SIZES[-1])


def _height(pool_sizes: Sequence[int], size: int) -> float:
    in_a_row = WIDTH // (size + BETWEEN_DICE)
    height, left = 0.0, 0
    for dice in pool_sizes:
        width = max(LABEL_WIDTH, dice * (size + BETWEEN_DICE) - BETWEEN_DICE)
        if width > left:
            height += LABEL_HEIGHT + ceil(dice / in_a_row) * size * TALLNESS
            left = WIDTH
        left -= width + BETWEEN_POOLS
    return height
