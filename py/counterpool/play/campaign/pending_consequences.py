"""The consequences that a roll has brought, and that have been neither taken nor waived."""

from typing import NamedTuple

from counterpool.play.campaign.consequences import Bearer, Consequence, When
from counterpool.play.table.roll import Roll


class PendingConsequence(NamedTuple):
    roll: str
    consequence: Consequence
    holder: str  # the character, opponent or scene whose track it is
    who: str  # rolled
    scene: str
    clock: int
    name: str  # the roll's, and its time
    time: str


def consequences_of(roll: Roll, clock: int) -> list[PendingConsequence]:
    context = roll.context
    holders = {Bearer.ROLLER: bearer_for(roll), Bearer.OPPONENT: context.foe, Bearer.SCENE: context.scene}
    return [
        PendingConsequence(
            roll.id, _as_borne(each, roll), holder, roll.setup.who, context.scene, clock, roll.setup.name, roll.time
        )
        for each in context.consequences
        if _strikes(each, roll) and (holder := holders[each.bearer])
    ]


def bearer_for(roll: Roll) -> str:
    """A roller's tracks are on their sheet. The scene keeps those of a roller who has none."""
    return roll.character or roll.context.scene


def rollers_track(roll: Roll, name: str) -> str:
    return name if roll.character or not roll.setup.who else f"{roll.setup.who[:60]}: {name[:58]}".strip()


def _as_borne(consequence: Consequence, roll: Roll) -> Consequence:
    if consequence.bearer is not Bearer.ROLLER:
        return consequence
    return consequence._replace(track=rollers_track(roll, consequence.track))


def _strikes(consequence: Consequence, roll: Roll) -> bool:
    if roll.outcome is None:
        return False
    if consequence.when not in (When.ALWAYS, When.SUCCESS if roll.outcome.success else When.FAILURE):
        return False
    if consequence.is_flag:
        return not roll.missing and consequence.trigger in roll.result.flags
    return roll.dominant is not None and roll.dominant.id == consequence.trigger
