"""Annotations for the usual stored fields."""

from typing import Annotated

from counterpool.validation import checks, identifiers
from counterpool.validation.checks import MAX_CLOCK, MAX_DICE, MAX_NAME, MAX_PROSE, MAX_SETTING, between
from counterpool.validation.schema import Stored

MAX_NUMBERS = 50

Id = Annotated[str, identifiers.check_id]
OwnId = Annotated[str, identifiers.check_own_id]
GameId = Annotated[str, identifiers.identifier]

Name = Annotated[str, checks.up_to(MAX_NAME, required=True)]
Text = Annotated[str, checks.up_to(MAX_NAME)]  # as long as a name, but it may be empty
Prose = Annotated[str, checks.up_to(MAX_PROSE)]

Clock = Annotated[int, between(0, MAX_CLOCK)]
Count = Annotated[int, between(0, MAX_DICE)]
SignedCount = Annotated[int, between(-MAX_DICE, MAX_DICE)]
Number = Annotated[int, between(-2 * MAX_SETTING, 2 * MAX_SETTING)]  # a game's own, or a change to one
Bonus = Annotated[int, checks.bonus]

Counts = Annotated[dict[Text, Count], Stored(limit=MAX_NUMBERS)]
Numbers = Annotated[dict[Text, Number], Stored(limit=MAX_NUMBERS)]
