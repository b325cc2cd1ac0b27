"""The game master's changes to recaps, which are otherwise written afresh from the log each time."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from counterpool.validation.aliases import Prose
from counterpool.validation.schema import Split, Stored


class RecapEdits(NamedTuple):
    """By each line's key: the words in its place, and whether it is shown, where that is not as usual."""

    words: Annotated[Mapping[str, Prose], Stored(split=Split.KEYS)] = {}
    shown: Annotated[Mapping[str, bool], Stored(split=Split.KEYS)] = {}
