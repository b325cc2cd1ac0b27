"""Asking for rolls, by link or at a live table."""

from dataclasses import replace
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import REQUEST, SCENE
from counterpool.formats.ids import new_id
from counterpool.play.campaign import rounds
from counterpool.play.campaign.membership import EVERYONE
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.requests import Assignments, RollRequest
from counterpool.play.campaign.rounds import Rounds
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.campaign.visibility import PublicSetup, opposition_of
from counterpool.play.table import derive
from counterpool.play.table.parts import Opposition


class Call(NamedTuple):
    """A roll to ask for, of these people at a live table or else by link."""

    foe_id: str
    foe: Opponent
    foes_roll: str
    scene: str
    each: Assignments
    who: str = ""


class RequestService(Part):
    def __init__(self, ui: Ui, library: Library, current: CurrentTable, writer: FactWriter) -> None:
        self._ui = ui
        self._library = library
        self._current = current
        self._writer = writer

    def challenge(self, opposition: PublicSetup) -> str:
        """Ask everyone by link for one roll outside any scene."""
        return self._issue(RollRequest(replace(opposition, challenge=new_id(8))))

    def call(self, call: Call, number: int) -> None:
        """Ask for a round's roll. By link, each of the party's targets gets a request of its own."""
        library, foe = self._library, call.foe
        if call.scene and call.who in ("", EVERYONE):
            scene = library.entities.need(SCENE, call.scene)
            self._writer.put(SCENE, call.scene, scene._replace(called=max(scene.called, number)))
        asked = self._asked(foe.using(call.foes_roll))
        request = RollRequest(asked, "", call.scene, call.foe_id, number, call.who, foe.is_hidden)
        request = request._replace(foes_roll="" if foe.is_hidden else call.foes_roll)
        self._issue(request._replace(each=call.each) if call.who else request)
        for each in () if call.who else call.each:
            if theirs := library.opponent(each.foe):
                asked = self._asked(theirs.using(each.foes_roll))
                self._issue(request._replace(setup=asked, foe=each.foe, foes_roll=each.foes_roll))
        table = self._current.table
        passed_on = {each.character for each in call.each if each.attempt}
        self._current.set(
            table._replace(attempts={k: text for k, text in table.attempts.items() if k not in passed_on})
        )

    def call_next_round(self, call: Call) -> Task[None]:
        """Read the scene's rolls, and call for the next round. Outside a scene, rounds only tell requests apart."""
        if call.scene:
            played = rounds.arranged((yield from self._library.log.group(call.scene)).values())
            number = self.next_round(call.scene, played, call.who)
        else:
            earlier = self._library.campaigns.requests(self._current.campaign_id).values()
            number = max((each.round for each in earlier if not each.scene), default=0) % MAX_ROUND + 1
        self.call(call, number)

    def next_round(self, scene_id: str, played: Rounds, who: str = "") -> int:
        """The round that a request would be for."""
        membership, rollers = self._current.membership, played.rollers
        if who not in ("", EVERYONE) and membership:
            permissions = self._library.memberships.permissions(membership, who)
            theirs = [key for key, roll in rollers.items() if permissions.has(roll.id) or permissions.has(key)]
            return rounds.next_round(played, theirs)
        has_rolled = self._library.memberships.has_rolled
        elsewhere = [
            key
            for key, roll in rollers.items()
            if roll.context.came_by_link or not has_rolled(roll.id, roll.context.campaign)
        ]
        called = self._library.entities.need(SCENE, scene_id).called
        return rounds.round_to_call(played, self._current.party_ids, elsewhere, called)

    def delete(self, request_id: str) -> None:
        self._writer.remove(request_id)

    def _asked(self, foe: Opponent) -> PublicSetup:
        rules, public = self._current.rules, self._library.public
        if foe.is_hidden:
            return PublicSetup(derive.opposition_alone(rules, Opposition(dice={}, name=public.hidden_name)))
        return opposition_of(public.opponent(foe), rules)

    def _issue(self, request: RollRequest) -> str:
        request.setup.checked()
        request = request._replace(
            campaign=self._current.campaign_id, clock=self._library.clock + 1, time=self._ui.now()
        )
        return self._writer.put(REQUEST, request.entity_id(), request)
