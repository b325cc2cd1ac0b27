"""Who may do what, at a live table or by link.

A device checks its own facts against these rules, and every fact that it receives.
A gift that is taken back still allows the facts from before that, by their clocks.
"""

from typing import NamedTuple

from counterpool.play.campaign.membership import FOR_GOOD, NO_GIFTS, Gifts, Membership, maker_of
from counterpool.play.campaign.scenes import Scene
from counterpool.play.facts.fact import Check, is_heading, roll_in

_WITNESSED = "in:seen:"
_OF_THE_GAME_MASTER = ("spoke", "waived", "struck", "noted", "assigned", "doubted", "suspect")
_LINK = "link"  # in place of a person
_PLAYERS_ENTITIES = ("character", "player", "line")


class Act(NamedTuple):
    """The parts of a fact that decide who is allowed to make it."""

    kind: str
    subjects: tuple[str, ...]
    entity: str = ""  # the kind of entity that it changes
    character: str = ""  # who rolled
    campaign: str = ""  # that a roll is in
    is_second_throw: bool = False
    check: str = ""
    clock: int = FOR_GOOD


class Permissions(NamedTuple):
    campaign: str
    master: str
    person: str
    gifts: Gifts = NO_GIFTS
    links: Gifts = NO_GIFTS

    def has(self, made_id: str, clock: int = FOR_GOOD) -> bool:
        """Whether a character is this person's, now or at an earlier clock."""
        owners = self._same_player(clock)
        return maker_of(made_id) in owners or any(0 < self.gifts.get((made_id, each), 0) >= clock for each in owners)

    def has_rolled(self, roll_id: str, clock: int = FOR_GOOD) -> bool:
        """Whether a roll is this person's. At a live table its id must say so, whatever they were given."""
        return self.has(roll_id) if self.person == _LINK else maker_of(roll_id) in self._same_player(clock)

    def _same_player(self, clock: int) -> set[str]:
        linked = (other for (other, to), until in self.links.items() if to == self.person and 0 < until >= clock)
        return {self.person, *linked}

    def allows(self, act: Act) -> bool:
        first = act.subjects[0]
        if roll_id := witnessed_in(first):
            return len(act.subjects) == 1 and (
                act.kind == "answered" or self.has_rolled(roll_id) or self.person == self.master
            )
        if not all(map(self._is_shared, act.subjects)) or (act.kind == "rolled" and act.campaign != self.campaign):
            return False
        return self.person == self.master or self._allows_a_player(act)

    def _is_shared(self, subject: str) -> bool:
        """Whether a subject can belong to a live table.

        Other ids with a colon are the device's own, such as games and notes.
        """
        if is_heading(subject):
            return ":" not in subject.removeprefix("in:")
        return ":" not in (roll_in(subject) or subject) or subject == live_settings_id(self.campaign)

    def _allows_a_player(self, act: Act) -> bool:
        first, *others = act.subjects
        is_theirs = self.has_rolled(roll_in(first), act.clock) if roll_in(first) else self.has(first, act.clock)
        if act.kind in _OF_THE_GAME_MASTER or is_heading(first) or not is_theirs:
            return False
        match act.kind:
            case "changed":
                return act.entity in _PLAYERS_ENTITIES and not others
            case "rolled":  # It stays in the log even if its character had just been taken back.
                return all(map(is_heading, others)) and (not act.character or self.has(act.character, clock=0))
            case "checked":  # A player may admit a fault in their roll, and no more.
                return act.check in (Check.OTHER_DICE, Check.OTHER_RULES, Check.SECOND_ANSWER) and not others
            case "slid" | "refunded" | "marked" | "retracted":
                return not roll_in(first) and len(others) <= 1 and all(map(roll_in, others))
            case "threw":
                return act.is_second_throw and not others  # The other side's dice are the game master's to throw.
        return not others


FROM_GAME_MASTER = Permissions("", master=_LINK, person=_LINK)  # what their link may do on a player's device


def by_link(campaign_id: str, *own_ids: str) -> Permissions:
    """The permissions of a reply link: those of a player at a live table who owns this sheet and roll."""
    return Permissions(campaign_id, master="", person=_LINK, gifts={(each, _LINK): FOR_GOOD for each in own_ids})


def may_rule(scene: Scene | None, membership: Membership | None) -> bool:
    """Whether this device may waive, overrule, strike or accept a roll made in this scene or at this live table."""
    return membership.is_master if membership else not (scene and scene.is_anothers)


def live_settings_id(campaign_id: str) -> str:
    return f"board:{campaign_id}"


def witness_heading(roll_id: str) -> str:
    """The subject that a roll's pledges and their answers are stored under."""
    return _WITNESSED + roll_id


def witnessed_in(subject: str) -> str:
    return subject.removeprefix(_WITNESSED) if subject.startswith(_WITNESSED) else ""


def removals_heading(campaign_id: str) -> str:
    """The subject of the facts that say what still counts of a removed member's."""
    return f"in:removals-{campaign_id}"


def suspects_heading(campaign_id: str) -> str:
    """The subject of the notes that a roll's witnessing went wrong."""
    return f"in:suspects-{campaign_id}"
