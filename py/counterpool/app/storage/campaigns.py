"""Reading the user's campaigns, and who and what is in each.

Everything names its campaign by a stored id. What names none, or one that has been deleted, is in no campaign, which
is spelled as the empty id.
"""

from typing import Any

from counterpool.app.storage.entities import Entities
from counterpool.app.storage.games import Games
from counterpool.app.storage.memberships import Memberships
from counterpool.formats.entities import (
    CAMPAIGN,
    CAMPAIGN_CLOCK,
    CHARACTER,
    KEPT_TABLE,
    OPPONENT,
    REQUEST,
    SCENE,
    STORY_LINE,
    EntityKind,
)
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.requests import CALL_LASTS, RollRequest, latest
from counterpool.play.campaign.scenes import Scene
from counterpool.play.campaign.shared import SharedTable
from counterpool.play.campaign.story import CampaignClock, StoryLine
from counterpool.play.random_tables.rolling import finder, with_those_it_names
from counterpool.play.random_tables.table import KeptTable
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules, belongs
from counterpool.rules.game import Game
from counterpool.words.times import hours_between


class Campaigns:
    def __init__(self, entities: Entities, games: Games, memberships: Memberships) -> None:
        self._entities = entities
        self._games = games
        self._memberships = memberships

    def get(self, campaign_id: str) -> Campaign:
        """The campaign with this id, or the default settings if there is none."""
        campaign = self._entities.get(CAMPAIGN, campaign_id)
        return campaign._replace(game=self._games.playable(campaign.game)) if campaign else Campaign()

    def or_none(self, campaign_id: str) -> str:
        return campaign_id if self.get(campaign_id).game else ""

    def all(self) -> dict[str, Campaign]:
        return {key: self.get(key) for key in self._entities.ids(CAMPAIGN) if self.or_none(key)}

    def of_game(self, game: Game) -> dict[str, Campaign]:
        """The campaigns that play a game, with the latest last."""
        return {key: campaign for key, campaign in self.all().items() if campaign.game == game.id}

    def rules(self, campaign_id: str, game: Game) -> Rules:
        """A game in the words of a campaign's setting."""
        return Rules(game, self.get(campaign_id).setting)

    def party_ids(self, campaign_id: str, game: Game) -> list[str]:
        return self._ids(CHARACTER, campaign_id, game)

    def playable_ids(self, campaign_id: str, game: Game) -> list[str]:
        """Who can roll on this device: the party, less other people's characters at a live table."""
        party = self.party_ids(campaign_id, game)
        return list(filter(self._memberships.may_change, party)) if self._memberships.at(campaign_id) else party

    def saved_opponent_ids(self, campaign_id: str, game: Game) -> list[str]:
        """The ids of the saved opponents: those that belong to no scene and no single call."""
        ids = self._ids(OPPONENT, campaign_id, game)
        return [key for key in ids if not any(map(self._entities.raw(key).value, ("scene", "one-call")))]

    def requests(self, campaign_id: str) -> dict[str, RollRequest]:
        return {key: each for key in self._named(REQUEST, campaign_id) if (each := self._entities.get(REQUEST, key))}

    def open_call(self, membership: Membership, now: str) -> RollRequest | None:
        """The latest live call to this player, unless its scene is over or it was made on another evening."""
        phones = self._memberships.linked_persons(membership.campaign, membership.person)

        def is_open(call: RollRequest) -> bool:
            scene = self.scene(call.scene)
            is_in_play = not call.scene or (scene is not None and not scene.ended)
            return call.asks(phones) and is_in_play and hours_between(call.time, now) < CALL_LASTS

        call = latest(filter(is_open, self.requests(membership.campaign).values()))
        if call and any(each.is_out for each in call.each):
            party = self._named(CHARACTER, membership.campaign)
            return None if call.leaves_out(list(filter(self._memberships.may_change, party))) else call
        return call

    def challenges(self, campaign_id: str, game: Game) -> dict[str, RollRequest]:
        """A campaign's challenges. For the empty id, they are this game's challenges that are in no campaign."""
        found = ((key, each) for key, each in self.requests(campaign_id).items() if each.setup.challenge)
        return {key: each for key, each in found if campaign_id or belongs(each.setup.rules.game.id, game)}

    def _named(self, kind: EntityKind[Any], campaign_id: str) -> list[str]:
        """The ids in a campaign, found without reading each entity, as the table asks on every tap."""
        by_campaign = self._entities.ids_by(kind, "campaign")
        if campaign_id:
            return by_campaign.get(campaign_id, [])
        return [key for named, ids in by_campaign.items() if not self.or_none(named) for key in ids]

    def _ids(self, kind: EntityKind[Any], campaign_id: str, game: Game) -> list[str]:
        by_game = self._entities.ids_by(kind, "game").items()
        for_the_game = {key for game_id, ids in by_game if belongs(self._games.playable(game_id), game) for key in ids}
        return [key for key in self._named(kind, campaign_id) if key in for_the_game]

    def has_roll(self, campaign_id: str, game: Game, roll: Roll) -> bool:
        """Whether a roll is in a campaign.

        For the empty id, whether it was made at this game's table in no campaign.
        """
        if campaign_id or self.or_none(roll.context.campaign):
            return roll.context.campaign == campaign_id
        played = roll.context.game if roll.setup.is_notation else roll.game.id
        return not played or belongs(self._games.playable(played), game)

    def scene_ids(self, campaign_id: str) -> list[str]:
        """A campaign's scenes in order, found without reading each."""

        def place(scene_id: str) -> tuple[int, str]:
            entity = self._entities.raw(scene_id)
            clock = entity.value("begun") or entity.value("made")
            return clock if isinstance(clock, int) else 0, scene_id

        return sorted(self._entities.ids_by(SCENE, "campaign").get(campaign_id, []), key=place)

    def scene(self, scene_id: str) -> Scene | None:
        scene = self._entities.get(SCENE, scene_id)
        return scene._replace(stamp=1) if scene and self._memberships.as_player(scene.campaign) else scene

    def running_scene(self, campaign_id: str) -> tuple[str, int]:
        """The scene begun last, unless it is over, and when that began."""
        for scene_id in reversed(self.scene_ids(campaign_id)):
            if (scene := self.scene(scene_id)) and scene.begun:
                return "" if scene.ended else scene_id, scene.begun
        return "", 0

    def lines(self, campaign_id: str) -> dict[str, StoryLine]:
        """A campaign's lines of story, oldest first."""
        return self._lines(self._entities.ids_by(STORY_LINE, "campaign").get(campaign_id, []))

    def lines_in(self, scene_id: str) -> dict[str, StoryLine]:
        return self._lines(self._entities.ids_by(STORY_LINE, "scene").get(scene_id, []) if scene_id else [])

    def _lines(self, ids: list[str]) -> dict[str, StoryLine]:
        found = [(key, line) for key in ids if (line := self._entities.get(STORY_LINE, key))]
        return dict(sorted(found, key=lambda item: (item[1].clock, item[0])))

    def random_tables(self, campaign_id: str) -> dict[str, KeptTable]:
        """A campaign's tables, by name. Those of a deleted campaign are in every other, so that none is lost."""
        ids = dict.fromkeys([*self._named(KEPT_TABLE, campaign_id), *self._named(KEPT_TABLE, "")])
        found = [(key, kept) for key in ids if (kept := self._entities.get(KEPT_TABLE, key))]
        return dict(sorted(found, key=lambda item: (item[1].table.name.casefold(), item[0])))

    def shared_table(self, table_id: str) -> SharedTable:
        """A kept table, with those of its own campaign that a roll on it can reach."""
        kept = self._entities.need(KEPT_TABLE, table_id)
        beside = (each.table for each in self.random_tables(kept.campaign).values() if each.campaign == kept.campaign)
        table, *others = with_those_it_names(kept.table, finder(beside))
        return SharedTable(table, tuple(others))

    def clocks(self, campaign_id: str) -> dict[str, CampaignClock]:
        ids = self._entities.ids_by(CAMPAIGN_CLOCK, "campaign").get(campaign_id, [])
        found = [(key, clock) for key in ids if (clock := self._entities.get(CAMPAIGN_CLOCK, key))]
        return dict(sorted(found, key=lambda item: (item[1].place, item[0])))

    def foes(self, scene_id: str) -> dict[str, Opponent]:
        """A scene's opponents, in the order that they came."""
        ids = self._entities.ids_by(OPPONENT, "scene").get(scene_id, []) if scene_id else []
        found = [(key, foe) for key in ids if (foe := self._entities.get(OPPONENT, key))]
        return dict(sorted(found, key=lambda item: (item[1].place, item[0])))
