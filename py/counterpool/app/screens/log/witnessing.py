"""What the log says of witnessing: the rolls that were never shown, and a count for each player."""

from collections import Counter
from typing import NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.witnessing import Witnessed
from counterpool.play.campaign.membership import maker_of
from counterpool.words.members import NO_NAME
from counterpool.words.trust import COLUMNS, LABELS, TrustLabel


class UnshownLine(NamedTuple):
    player: str
    attempt: str
    label: TrustLabel
    display: None = None


class WitnessTally(NamedTuple):
    columns: list[str]
    rows: dict[str, list[int]]  # by player


def unshown_line(library: Library, roll_id: str, witnessed: Witnessed) -> UnshownLine:
    memberships = library.memberships
    names = (memberships.name_of(maker_of(roll_id), membership) for membership in memberships.all_including_left())
    return UnshownLine(
        next((name for name in names if name != NO_NAME), NO_NAME), witnessed.attempt, LABELS[witnessed.trust]
    )


def tally(ui: Ui, library: Library, current: CurrentTable) -> WitnessTally | None:
    """How often each player's witnessing went wrong in this campaign, if anyone's has."""
    if (membership := current.membership) is None:
        return None
    key = ("suspects", membership.campaign, library.version)
    if not (suspects := ui.jobs.want(key, lambda: library.log.suspects(membership.campaign)).value):
        return None
    by_person = Counter((maker_of(roll_id), trust) for roll_id, trust in suspects.items())
    counts = {name: Counter[object]() for name in library.memberships.players(membership).values()}
    for (person, trust), number in by_person.items():
        counts.setdefault(library.memberships.name_of(person, membership), Counter())[trust] += number
    return WitnessTally(
        list(COLUMNS.values()), {name: [each[trust] for trust in COLUMNS] for name, each in counts.items()}
    )
