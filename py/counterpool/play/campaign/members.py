"""Who is at a live table: its members' phones and names, who was removed, and who has yet to hear of that."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from counterpool.play.campaign.membership import FOR_GOOD, Gifts, LiveSettings, Player


class Members(NamedTuple):
    """The game master's list, with what each person says of themselves.

    A person is one signing key. A player with two phones is two persons, whom the game master has linked.
    """

    master: str
    settings: LiveSettings
    players: Mapping[str, Player]  # by person

    @property
    def everyone(self) -> list[str]:
        """All but the game master, in the order that they joined. Those who are not yet listed come last."""
        listed = self.settings.listed
        people = {*listed, *self.players} - {self.master}
        return sorted(people, key=lambda person: (listed[person].since if person in listed else FOR_GOOD, person))

    @property
    def staying(self) -> list[str]:
        """Those who have neither left nor been removed."""
        return [person for person in self.everyone if person not in self.settings.removed and not self.has_left(person)]

    @property
    def playing(self) -> list[str]:
        """Each player once, by their newest phone."""
        staying = self.staying
        return [person for at, person in enumerate(staying, 1) if self.linked_persons(person).isdisjoint(staying[at:])]

    def has_left(self, person: str) -> bool:
        return person in self.players and bool(self.players[person].left_on)

    def linked_persons(self, person: str) -> set[str]:
        """A person, and those who are the same player on other phones."""
        return {
            person,
            *(other for (other, to), until in self.settings.links.items() if (to, until) == (person, FOR_GOOD)),
        }

    def names(self, masters_name: str, no_name: str) -> dict[str, str]:
        """A name for every person. Namesakes are numbered, and so is a player who takes the game master's name."""
        names, uses = {self.master: masters_name}, Counter([plain_name(masters_name)])
        for person in (*self.playing, *reversed(self.everyone)):
            if person in names:
                continue
            name = self.players[person].name if person in self.players else no_name
            uses[plain_name(name)] += 1
            number = uses[plain_name(name)]
            names |= dict.fromkeys(self.linked_persons(person), name if number == 1 else f"{name} ({number})")
        return names

    def namesakes(self) -> list[tuple[str, str]]:
        """Pairs of a listed player and an earlier one of the same name, who may be one person on a new phone."""
        named = [person for person in self.everyone if person in self.players and person in self.settings.listed]
        newest = [
            person for person in named if self.linked_persons(person).isdisjoint(named[named.index(person) + 1 :])
        ]
        return [
            (later, earlier)
            for earlier, later in combinations(newest, 2)
            if plain_name(self.players[earlier].name) == plain_name(self.players[later].name)
            if later in self.staying and (earlier, later) not in self.settings.links
        ]

    def linked(self, one: str, other: str) -> Gifts:
        """The links after two persons are found to be one player."""
        phones = self.linked_persons(one) | self.linked_persons(other)
        return {**self.settings.links, **{(a, b): FOR_GOOD for a in phones for b in phones if a != b}}

    def unlinked(self, person: str, clock: int) -> Gifts:
        """The links after a person turns out to be someone else."""
        others = self.linked_persons(person) - {person}
        ended = {pair: clock for other in others for pair in ((person, other), (other, person))}
        return {**self.settings.links, **ended}

    def unheard(self, rank: str, since: str) -> list[str]:
        """Those with a device that lacks the latest invite, whose rank is given.

        Of several devices, one that was last live before `since` is passed over.
        """

        def has_heard(person: str) -> bool:
            devices = list(self.players[person].devices.values()) if person in self.players else []
            in_use = [device for device in devices if device.time >= since] or devices
            return bool(in_use) and all(
                (device.edition, device.rank) == (self.settings.edition, rank) for device in in_use
            )

        waiting = [person for person in (*self.staying, self.master) if not has_heard(person)]
        return waiting if self.settings.edition else []


def plain_name(name: str) -> str:
    """A name as it is compared with others: only its letters and digits, in one case.

    >>> plain_name(" GAME-mäster. ")
    'gamemaster'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
