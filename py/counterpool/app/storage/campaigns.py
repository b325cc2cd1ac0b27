"""The user's campaigns, and who and what is in each.

Every game has a first campaign without being asked, so nobody need make one. It holds whatever names no other. Its id
is the same on every device, so it is `founded` under an id of its own before a scene or a link names it.
"""

from collections.abc import Callable
from typing import Any

from counterpool.app.storage.entities import Entities
from counterpool.app.storage.memberships import Memberships
from counterpool.formats.entities import CAMPAIGN, CHARACTER, OPPONENT, SCENE, EntityKind
from counterpool.formats.ids import new_id
from counterpool.play.campaign.campaign import MAX_CAMPAIGNS, NO_PARTY, Campaign
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import Scene
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import belongs
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.words.names import sort_key

ID_LENGTH = 10  # of a campaign, a scene or its opponent, which a reply's short link must hold
BECAME = "became"  # the field of a game's first campaign that has the id which it was founded under
BY_LINK = "by-link"  # the field of a campaign that is a copy of someone else's


class Campaigns:
    def __init__(self, entities: Entities, memberships: Memberships) -> None:
        self.memberships = memberships
        self._entities = entities
        self.chosen_for: Callable[[Game], str] = lambda game: ""

    def first(self, game: Game) -> str:
        unfounded = CAMPAIGN.key(game.id)
        founded = str(self._entities.raw(unfounded).value(BECAME))
        return founded if self._is_for(founded, game) else unfounded

    def current(self, game: Game) -> str:
        return self.or_first(self.chosen_for(game), game)

    def or_first(self, campaign_id: str, game: Game) -> str:
        return campaign_id if self._is_for(campaign_id, game) else self.first(game)

    def _is_for(self, campaign_id: str, game: Game) -> bool:
        campaign = self._entities.get(CAMPAIGN, campaign_id)
        return campaign is not None and campaign.game == game.id

    def get(self, campaign_id: str) -> Campaign:
        return self._entities.get(CAMPAIGN, campaign_id) or Campaign()

    def is_founded(self, campaign_id: str) -> bool:
        return bool(self.get(campaign_id).game)

    def came_by_link(self, campaign_id: str) -> bool:
        return bool(self._entities.raw(campaign_id).value(BY_LINK))

    def founded(self) -> dict[str, Campaign]:
        return {key: campaign for key, campaign in self._entities.items(CAMPAIGN).items() if campaign.game}

    def add(self, campaign: Campaign, campaign_id: str = "") -> str:
        if len(self.founded()) >= MAX_CAMPAIGNS:
            raise CounterpoolError(f"This device holds at most {MAX_CAMPAIGNS} campaigns. Delete one first.")
        return self._entities.put(CAMPAIGN, campaign_id or new_id(ID_LENGTH), campaign)

    def found(self, game: Game) -> str:
        """The current campaign, under an id of its own."""
        current = self.current(game)
        return current if self.is_founded(current) else self.found_first(game, self.get(current))

    def found_first(self, game: Game, campaign: Campaign, campaign_id: str = "") -> str:
        campaign_id = self.add(campaign._replace(game=game.id), campaign_id)
        self._point_to(campaign_id, game)
        return campaign_id

    def carry_over(self, original: Game, house_rule: Game) -> None:
        """A house rule takes over the campaign that is being played."""
        current = self.current(original)
        if not self.is_founded(current):
            self._entities.put(CAMPAIGN, self.first(house_rule), self.get(current))
            return
        if self.memberships.as_player(current):
            return
        if current == self.first(original):
            self._point_to(current, house_rule)
        self._entities.put(CAMPAIGN, current, self.get(current)._replace(game=house_rule.id))

    def _point_to(self, campaign_id: str, game: Game) -> None:
        unfounded = self._entities.put(CAMPAIGN, CAMPAIGN.key(game.id), Campaign())
        self._entities.change(unfounded, {BECAME: campaign_id})

    def label(self, game: Game) -> str:
        """What something new says, to be in the current campaign."""
        return self.label_for(self.current(game), game)

    def label_for(self, campaign_id: str, game: Game) -> str:
        """A live campaign is named outright, as it need not be the first on another device."""
        return "" if campaign_id == self.first(game) and not self.memberships.at(campaign_id) else campaign_id

    def party_ids(self, game: Game) -> list[str]:
        """Found without reading each sheet, as the table asks on every tap."""
        return self._ids(CHARACTER, game)

    def at_the_table(self, game: Game) -> list[str]:
        """The party or, until there is one, anybody who could play. At a live table, those who are the user's."""
        if self.memberships.at(self.current(game)):
            return list(filter(self.memberships.may_change, self.party_ids(game)))
        return self.party_ids(game) or self._for_game(CHARACTER, game)

    def party(self, game: Game) -> dict[str, Character]:
        return self.sheets(self.party_ids(game))

    def sheets(self, character_ids: list[str]) -> dict[str, Character]:
        """By name."""
        found = [(key, sheet) for key in character_ids if (sheet := self._entities.get(CHARACTER, key))]
        return dict(sorted(found, key=lambda item: sort_key(item[1].name)))

    def opponent_ids(self, game: Game) -> list[str]:
        """Those that are saved for any scene, and for none."""
        saved = set(self._entities.ids_by(OPPONENT, "scene").get("", []))
        return [key for key in self._ids(OPPONENT, game) if key in saved]

    def opponents(self, game: Game) -> dict[str, Opponent]:
        found = [(key, foe) for key in self.opponent_ids(game) if (foe := self._entities.get(OPPONENT, key))]
        return dict(sorted(found, key=lambda item: sort_key(item[1].name)))

    def _ids(self, kind: EntityKind[Any], game: Game) -> list[str]:
        current, first = self.current(game), self.first(game)
        if kind is CHARACTER and self.memberships.at(first):
            first = ""
        here = {
            entity_id
            for label, ids in self._entities.ids_by(kind, "campaign").items()
            if label != NO_PARTY and (label if self.is_founded(label) else first) == current
            for entity_id in ids
        }
        return [entity_id for entity_id in self._for_game(kind, game) if entity_id in here]

    def _for_game(self, kind: EntityKind[Any], game: Game) -> list[str]:
        by_game = self._entities.ids_by(kind, "game").items()
        return [entity_id for game_id, ids in by_game if belongs(game_id, game) for entity_id in ids]

    def has_roll(self, roll: Roll, game: Game) -> bool:
        """Whether a roll was made in the current campaign."""
        current = self.current(game)
        if roll.context.campaign:
            return roll.context.campaign == current
        return current == self.first(game) and belongs(roll.game.id, game)

    def scene_ids(self, campaign_id: str) -> list[str]:
        """In order, found without reading each."""

        def place(scene_id: str) -> tuple[int, str]:
            entity = self._entities.raw(scene_id)
            clock = entity.value("begun") or entity.value("made")
            return clock if isinstance(clock, int) else 0, scene_id

        return sorted(self._entities.ids_by(SCENE, "campaign").get(campaign_id, []), key=place)

    def scene(self, scene_id: str) -> Scene | None:
        scene = self._entities.get(SCENE, scene_id)
        return scene._replace(stamp=1) if scene and self.memberships.as_player(scene.campaign) else scene

    def running_scene(self, campaign_id: str) -> tuple[str, int]:
        """The one begun last, unless it is over, and when that began."""
        for scene_id in reversed(self.scene_ids(campaign_id)):
            if (scene := self.scene(scene_id)) and scene.begun:
                return "" if scene.ended else scene_id, scene.begun
        return "", 0

    def shown_foes(self, scene_id: str) -> dict[str, Opponent]:
        """Those whom the players may know of."""
        return {key: foe for key, foe in self.foes(scene_id).items() if not foe.is_hidden}

    def foes(self, scene_id: str) -> dict[str, Opponent]:
        ids = self._entities.ids_by(OPPONENT, "scene").get(scene_id, []) if scene_id else []
        found = [(key, foe) for key in ids if (foe := self._entities.get(OPPONENT, key))]
        return dict(sorted(found, key=lambda item: (item[1].place, item[0])))
