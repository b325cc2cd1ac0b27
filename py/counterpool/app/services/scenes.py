"""Making scenes, giving them opponents, and bringing the table into one."""

from itertools import chain, count

from counterpool.app.state import App
from counterpool.app.storage.campaigns import ID_LENGTH
from counterpool.formats.entities import CHARACTER, OPPONENT, SCENE
from counterpool.formats.ids import new_id
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import MAX_FOES, MAX_SCENES, Scene
from counterpool.play.table import editing
from counterpool.play.table.parts import Table
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError


def add_scene(app: App, name: str) -> str:
    campaign_id = app.campaigns.found(app.keep_game())
    number = len(app.campaigns.scene_ids(campaign_id)) + 1
    if number > MAX_SCENES:
        raise CounterpoolError(f"A campaign holds at most {MAX_SCENES:,} scenes. Start another for the next season.")
    scene = Scene(name or f"Scene {number}", campaign_id, made=app.ledger.clock + 1)
    return app.entities.put(SCENE, new_id(ID_LENGTH), scene)


def add_foe(app: App, scene_id: str, opponent: Opponent, notes: str = "") -> str:
    """A second of the same name is numbered."""
    foes = app.campaigns.foes(scene_id).values()
    if len(foes) >= MAX_FOES:
        raise CounterpoolError(f"A scene holds at most {MAX_FOES} opponents. Remove one first.")
    numbered = (f"{opponent.name[: checks.MAX_NAME - 3]} {number}" for number in count(2))
    name = next(name for name in chain([opponent.name], numbered) if all(foe.name != name for foe in foes))
    foe = opponent._replace(name=name, campaign="", scene=scene_id, place=app.ledger.clock + 1)
    foe_id = app.entities.put(OPPONENT, new_id(ID_LENGTH), foe)
    app.library.save_notes(foe_id, notes)
    return foe_id


def bring(app: App, scene_id: str, saved_id: str, *, hidden: bool = False) -> str:
    """A saved opponent comes as a copy, so that they are fresh for the next scene too."""
    saved = app.entities.need(OPPONENT, saved_id)
    return add_foe(app, scene_id, saved._replace(is_hidden=hidden or saved.is_hidden), app.library.notes(saved_id))


def table_in(app: App, scene_id: str, foe_id: str = "") -> Table:
    """The table as it would be in a scene: against this foe, or the one it has, or the first who is still standing."""
    table, foes = editing.in_scene(app.table, scene_id, app.library), app.campaigns.foes(scene_id)
    if foe_id not in foes:
        standing = [key for key, foe in foes.items() if foe.clock is None or foe.is_in_conflict]
        foe_id = table.opposition.foe if table.opposition.foe in foes else next(iter([*standing, *foes]), "")
    return table if foe_id in ("", table.opposition.foe) else editing.facing(table, foe_id, foes[foe_id])


def enter(app: App, scene_id: str, foe_id: str = "") -> None:
    """From now on the table's rolls go into a scene, which begins if it was only prepared."""
    scene = app.entities.need(SCENE, scene_id)
    app.play_campaign(scene.campaign)
    if not scene.begun:
        give_talents_back(app)
    if app.memberships.runs(scene_id):
        app.entities.put(SCENE, scene_id, scene._replace(begun=scene.begun or app.ledger.clock + 1, ended=0))
    if app.table.scene != scene_id:
        app.show_roll("")
    app.set_table(table_in(app, scene_id, foe_id)._replace(linked_setting=False))


def give_talents_back(app: App) -> None:
    """Everyone at the table has their once-a-scene talents again, and must pick them anew."""
    unpicked = {}
    for character_id in {*app.campaigns.at_the_table(app.game), app.table.roller_id}:
        sheet = app.library.character(character_id)
        if sheet and (spent := [trait for trait in sheet.traits if trait.spent]):
            app.entities.put(CHARACTER, character_id, sheet.with_spent(spent, spent=False))
            unpicked[character_id] = [trait.id for trait in spent]
    app.set_table(editing.without_picks(app.table, unpicked))


def everything_in(app: App, scene_id: str) -> list[str]:
    return [scene_id, *app.campaigns.foes(scene_id)]
