"""Making scenes and opponents, and bringing the table into a scene."""

from itertools import chain, count

from counterpool.app.runtime.parts import Part
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import NOTES, OPPONENT, SCENE
from counterpool.formats.ids import SHORT_ID, new_id
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import MAX_FOES, MAX_SCENES, Scene
from counterpool.play.campaign.shared import SharedScene
from counterpool.play.table import editing, targets
from counterpool.play.table.parts import Table
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError


class SceneService(Part):
    def __init__(
        self,
        library: Library,
        current: CurrentTable,
        writer: FactWriter,
        campaigns: CampaignService,
        characters: CharacterService,
    ) -> None:
        self._library = library
        self._current = current
        self._writer = writer
        self._campaigns = campaigns
        self._characters = characters

    def add(self, name: str) -> str:
        campaign_id = self._campaigns.ensure()
        number = len(self._library.campaigns.scene_ids(campaign_id)) + 1
        if number > MAX_SCENES:
            raise CounterpoolError(
                f"A campaign holds at most {MAX_SCENES:,} scenes. Start another for the next season."
            )
        scene = Scene(name or f"Scene {number}", campaign_id, made=self._library.clock + 1)
        return self._writer.put(SCENE, new_id(SHORT_ID), scene)

    def save(self, scene_id: str, scene: Scene) -> None:
        self._writer.put(SCENE, scene_id, scene)

    def delete(self, scene_id: str) -> None:
        for entity_id in (scene_id, *self._library.campaigns.foes(scene_id)):
            self._writer.remove(entity_id)

    def enter(self, scene_id: str, foe_id: str = "") -> None:
        """From now on the table's rolls go into a scene, which begins if it was only prepared."""
        library, current = self._library, self._current
        scene = library.entities.need(SCENE, scene_id)
        current.play_campaign(scene.campaign)
        if not scene.begun:
            self._characters.give_talents_back()
        if library.memberships.is_game_master_of(scene_id):
            self.save(scene_id, scene._replace(begun=scene.begun or library.clock + 1, ended=0))
        if current.table.scene != scene_id:
            current.show_roll("")
        current.set(table_in(current.table, library, scene_id, foe_id)._replace(linked_setting=False))

    def keep_copy(self, shared: SharedScene) -> None:
        """Make this device's copy of the game master's scene match their link."""
        library, foes = self._library, dict(shared.foes)
        mine = library.campaigns.scene(shared.id)
        made, begun = (mine.made, mine.begun) if mine else (library.clock + 1, 0)
        self.save(shared.id, shared.scene._replace(made=made, begun=begun))
        for foe_id in library.campaigns.foes(shared.id).keys() - foes.keys():
            self._writer.remove(foe_id)
        game_id = library.campaigns.get(shared.scene.campaign).game
        for foe_id, foe in foes.items():
            self.save_opponent(foe_id, foe._replace(game=game_id, campaign=shared.scene.campaign))

    def add_opponent(self, opponent: Opponent, notes: str = "") -> str:
        opponent_id = self._writer.put(OPPONENT, new_id(SHORT_ID), opponent)
        if notes:
            self._writer.put(NOTES, NOTES.key(opponent_id), notes)
        return opponent_id

    def save_opponent(self, opponent_id: str, opponent: Opponent) -> None:
        self._writer.put(OPPONENT, opponent_id, opponent)

    def delete_opponent(self, opponent_id: str) -> None:
        library, table = self._library, self._current.table
        if library.entities.need(OPPONENT, opponent_id).scene and table.opposition.foe == opponent_id:
            self._current.set(editing.with_plain_opposition(table, library))
        elif table.opposition.opponent == opponent_id:
            self._current.set(table.against(editing.editable_opposition(table, library)))
        self._writer.remove(opponent_id)

    def add_foe(self, scene_id: str, opponent: Opponent, notes: str = "") -> str:
        """Put an opponent in a scene. A second of the same name is numbered."""
        scene, foes = self._library.entities.need(SCENE, scene_id), self._library.campaigns.foes(scene_id).values()
        if len(foes) >= MAX_FOES:
            raise CounterpoolError(f"A scene holds at most {MAX_FOES} opponents. Remove one first.")
        numbered = (f"{opponent.name[: checks.MAX_NAME - 3]} {number}" for number in count(2))
        name = next(name for name in chain([opponent.name], numbered) if all(foe.name != name for foe in foes))
        foe = opponent._replace(name=name, campaign=scene.campaign, scene=scene_id, place=self._library.clock + 1)
        return self.add_opponent(foe, notes)

    def bring(self, scene_id: str, saved_id: str, *, hidden: bool = False) -> str:
        """Put a copy of a saved opponent in a scene, so that they are fresh for the next scene too."""
        saved = self._library.entities.need(OPPONENT, saved_id)
        foe = saved._replace(is_hidden=hidden or saved.is_hidden)
        return self.add_foe(scene_id, foe, self._library.notes(saved_id))


def table_in(table: Table, library: Library, scene_id: str, foe_id: str = "") -> Table:
    """A table as it would be in a scene: against this foe, or the one it has, or the first who is still standing."""
    table, foes = editing.in_scene(table, scene_id, library), library.campaigns.foes(scene_id)
    if foe_id not in foes:
        unbeaten = targets.still_standing(foes)
        foe_id = table.opposition.foe if table.opposition.foe in foes else next(iter([*unbeaten, *foes]), "")
    return table if foe_id in ("", table.opposition.foe) else editing.facing(table, foe_id, foes[foe_id])
