"""This device's seats at live tables, and what they keep it from changing, connected or not."""

from collections.abc import Iterator
from contextlib import contextmanager

from counterpool.app.storage.store import Store
from counterpool.app.storage.things import Things
from counterpool.formats.facts import act_in
from counterpool.formats.ids import new_id
from counterpool.formats.records import SEAT
from counterpool.formats.things import BOARD, CAMPAIGN, GAME, OPPONENT, PLAYER
from counterpool.play.facts import roll_in
from counterpool.play.permits import Permit, board_id
from counterpool.play.seats import Board, Player, Seat, maker_of, owned, player_id
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.fields import Data

NOT_YOURS = "At a live table you change only your own characters and rolls. The rest is for the game master."


class Seats:
    def __init__(self, store: Store, things: Things) -> None:
        self._shelf = store.shelf
        self._ledger = store.ledger
        self._things = things
        self._is_guarding = True
        store.ledger.guard = self._guard

    def kept(self, campaign_id: str) -> Seat | None:
        """Even one that was left, so that someone who comes back is the same person."""
        return self._shelf.get(SEAT, SEAT.key(campaign_id))

    def at(self, campaign_id: str) -> Seat | None:
        seat = self.kept(campaign_id)
        return None if seat is None or seat.has_left else seat

    def as_player(self, campaign_id: str) -> Seat | None:
        seat = self.at(campaign_id)
        return None if seat is None or seat.is_master else seat

    def save(self, seat: Seat) -> None:
        self._shelf.put(SEAT, SEAT.key(seat.campaign), seat)

    def campaign_ids(self) -> list[str]:
        start = SEAT.key("")
        return [key.removeprefix(start) for key in self._shelf.records if key.startswith(start)]

    def board(self, campaign_id: str) -> Board:
        return self._things.get(BOARD, board_id(campaign_id)) or Board()

    def players(self, campaign_id: str) -> dict[str, Player]:
        """By person."""
        ids = self._things.ids_by(PLAYER, "campaign").get(campaign_id, [])
        found = ((maker_of(key), self._things.get(PLAYER, player_id(maker_of(key)))) for key in ids)
        return {person: player for person, player in found if player}

    def backers(self, campaign_id: str) -> list[str]:
        """The ids of the parts that players have offered in each other's rolls."""
        return [player.backing.joiner.id for player in self.players(campaign_id).values() if player.backing]

    def name_of(self, person: str, seat: Seat) -> str:
        if person == seat.invite.master:
            return "Game master"
        player = self._things.get(PLAYER, player_id(person))
        return player.name if player else "Someone"

    def permit(self, seat: Seat, person: str = "") -> Permit:
        return Permit(seat.campaign, seat.invite.master, person or seat.person, self.board(seat.campaign).gifts)

    def new_id(self, campaign_id: str, start: str = "") -> str:
        """For a character or a roll in a campaign."""
        seat = self.at(campaign_id)
        return owned(start or new_id(8), seat.person) if seat else start or new_id()

    def may_change(self, thing_id: str) -> bool:
        seat = self.as_player(self._table_of(thing_id))
        return seat is None or self.permit(seat).has(thing_id)

    def runs(self, thing_id: str) -> bool:
        """Whether this person has the game master's say over a thing, as anyone has outside a live table."""
        return self.as_player(self.campaign_of(thing_id)) is None

    def has_rolled(self, roll_id: str, campaign_id: str) -> bool:
        """Whether a roll was made by this person, as any is outside a live table."""
        seat = self.at(campaign_id)
        return seat is None or (maker_of(roll_id) or seat.invite.master) == seat.person

    def campaign_of(self, thing_id: str) -> str:
        """A saved opponent is the device's own, whichever campaign it is for."""
        thing = self._things.raw(thing_id)
        if thing.kind in (CAMPAIGN.name, BOARD.name):
            return thing_id.removeprefix(board_id(""))
        if thing.kind == OPPONENT.name:
            thing = self._things.raw(str(thing.value("scene")))
        return str(thing.value("campaign") or "")

    def _table_of(self, thing_id: str) -> str:
        """A character who is out of the party may come back, so they stay the business of their maker's table."""
        if maker := maker_of(thing_id):
            for seat in filter(None, map(self.as_player, self.campaign_ids())):
                plays_there = self._things.raw(player_id(maker)).value("campaign") == seat.campaign
                is_there = plays_there or maker == seat.invite.master
                if is_there and not self.permit(seat).has(thing_id):
                    return seat.campaign
        return self.campaign_of(thing_id)

    @contextmanager
    def unguarded(self) -> Iterator[None]:
        """For bringing this device's copy in line with the game master's."""
        self._is_guarding = False
        try:
            yield
        finally:
            self._is_guarding = True

    def _guard(self, data: Data) -> None:
        """A change that no other phone would take must not be made on this one."""
        seats = list(filter(None, map(self.as_player, self.campaign_ids())))
        if not (seats and self._is_guarding) or data["kind"] == "noted":
            return
        touched = set(self._campaigns_in(data))
        for seat in seats:
            is_its_game = data["about"][0] == GAME.key(str(self._things.raw(seat.campaign).value("game")))
            if (is_its_game or seat.campaign in touched) and not self.permit(seat).allows(act_in(data)):
                raise CounterpoolError(NOT_YOURS)

    def _campaigns_in(self, data: Data) -> Iterator[str]:
        subject = data["about"][0]
        if data["kind"] == "rolled":
            yield data["roll"].get("campaign", "")
        elif roll_id := roll_in(subject):
            entry = self._ledger.entry(roll_id)
            yield entry.roll.occasion.campaign if entry else ""
        else:
            yield self._table_of(subject)
            edits = {path: value for path, value, *_ in data.get("edits", ())}
            if data.get("thing") == OPPONENT.name:
                yield self.campaign_of(edits.get("scene") or "")
            else:
                yield edits.get("campaign") or ""
