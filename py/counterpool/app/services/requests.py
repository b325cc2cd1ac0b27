"""Asking for rolls, by link or at a live table."""

from dataclasses import replace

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
from counterpool.play.campaign.requests import RollRequest
from counterpool.play.campaign.rounds import Rounds
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.campaign.visibility import PublicSetup, opposition_of
from counterpool.play.table import derive
from counterpool.play.table.parts import Opposition


class RequestService(Part):
    def __init__(self, ui: Ui, library: Library, current: CurrentTable, writer: FactWriter) -> None:
        self._ui = ui
        self._library = library
        self._current = current
        self._writer = writer

    def challenge(self, opposition: PublicSetup) -> str:
        """Ask everyone by link for one roll outside any scene."""
        return self._issue(RollRequest(replace(opposition, challenge=new_id(8))))

    def call(self, foe_id: str, foe: Opponent, scene_id: str, number: int, who: str = "", foes_roll: str = "") -> None:
        """Ask for a round's roll, of these people at a live table or else by link."""
        if scene_id and who in ("", EVERYONE):
            scene = self._library.entities.need(SCENE, scene_id)
            self._writer.put(SCENE, scene_id, scene._replace(called=max(scene.called, number)))
        request = RollRequest(self._asked(foe.using(foes_roll)), "", scene_id, foe_id, number, who, foe.is_hidden)
        self._issue(request._replace(foes_roll="" if foe.is_hidden else foes_roll))

    def call_next_round(self, foe_id: str, foe: Opponent, scene_id: str, who: str, foes_roll: str) -> Task[None]:
        """Read the scene's rolls, and call for the next round. Outside a scene, rounds only tell requests apart."""
        if scene_id:
            played = rounds.arranged((yield from self._library.log.group(scene_id)).values())
            number = self.next_round(scene_id, played, who)
        else:
            earlier = self._library.campaigns.requests(self._current.campaign_id).values()
            number = max((each.round for each in earlier if not each.scene), default=0) % MAX_ROUND + 1
        self.call(foe_id, foe, scene_id, number, who, foes_roll)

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
