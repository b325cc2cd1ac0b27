"""One scene's screen."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components.opponent_tiles import OpponentTile, opponent_tiles
from counterpool.app.screens.components.scene_status import Status, status
from counterpool.app.screens.components.share import PASTE_JOB
from counterpool.app.screens.components.share_payload import SharePayload
from counterpool.app.screens.scenes import everyone, links, results, rounds, story
from counterpool.app.screens.scenes.everyone import GroupRoll, PartyRoller
from counterpool.app.screens.scenes.story import SceneStory
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import SCENE
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.rounds import Rounds
from counterpool.play.campaign.scenes import Scene
from counterpool.play.campaign.story import CampaignClock
from counterpool.play.campaign.tracks import Track, find
from counterpool.play.random_tables.table import KeptTable
from counterpool.play.table import targets
from counterpool.validation import checks


class PartyRow(NamedTuple):
    """One character with their latest result. Those who cannot be rolled for here have no `next_roll`."""

    id: str
    name: str
    colour: str
    harm: Track | None
    next_roll: PartyRoller | None
    result: results.LatestResult | None


@dataclass(frozen=True)
class ElsewhereView(View):
    template = "screens/scenes/elsewhere.html"
    id: str
    name: str  # of a scene in another campaign; empty if there is no such scene


@dataclass(frozen=True)
class SceneView(View):
    """A scene's screen. One that is over, or is someone else's, has no `everyone`."""

    template = "screens/scenes/page.html"
    id: str
    scene: Scene
    status: Status
    foes: list[OpponentTile]
    is_won: bool  # as every opponent is beaten
    rows: list[PartyRow]
    everyone: GroupRoll | None
    story: SceneStory | None
    clocks: dict[str, CampaignClock]
    random_tables: dict[str, KeptTable]
    paste_job: Job[None] | None
    notes: str
    is_live: bool
    shareable: SharePayload | None


def view(ui: Ui, library: Library, current: CurrentTable) -> SceneView | ElsewhereView:
    scene_id, scene = ui.opened, library.campaigns.scene(ui.opened)
    if scene is None or scene.campaign != current.campaign_id:
        return ElsewhereView(scene_id, scene.name if scene else "")
    played, foes = rounds.of_scene(ui, library, scene_id), library.campaigns.foes(scene_id)
    group = None if scene.ended or scene.is_anothers else everyone.shown(ui, library, current, scene_id)
    return SceneView(
        id=scene_id,
        scene=scene,
        status=status(current, scene_id, scene),
        foes=opponent_tiles(library, foes, current.rules),
        is_won=bool(foes) and not targets.still_standing(foes),
        rows=[] if scene.ended else _rows(ui, library, current, played, group),
        everyone=group,
        story=story.of_scene(ui, library, scene_id, played) if played else None,
        clocks=library.campaigns.clocks(scene.campaign),
        random_tables=library.campaigns.random_tables(scene.campaign),
        paste_job=ui.jobs.in_background(PASTE_JOB),
        notes=library.notes(scene_id),
        shareable=links.ready(ui, library, current) if played and not scene.is_anothers else None,
        is_live=current.membership is not None,
    )


def _rows(
    ui: Ui, library: Library, current: CurrentTable, played: Rounds | None, group: GroupRoll | None
) -> list[PartyRow]:
    """The party, and then anyone else who has rolled."""
    latest, harm = (
        results.latest(ui, library, current, played) if played else {},
        library.new_harm_track(current.campaign_id),
    )
    party = {key: sheet.name for key, sheet in list(current.party.items())[:MAX_PARTY]}
    return [
        PartyRow(
            id=key,
            name=name,
            colour=library.colour(key),
            harm=find(library.tracks(key), harm.id, harm.name),
            next_roll=group.rollers.get(key) if group else None,
            result=latest.get(key),
        )
        for key, name in (party | (rounds.names(library, played) if played else {})).items()
    ]


@action
def show(ui: Ui, library: Library, current: CurrentTable, scene: str) -> None:
    current.play_campaign(library.entities.need(SCENE, scene).campaign)
    ui.go(Route.SCENE, scene)


@action
def begin(ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService) -> None:
    scene_service.enter(ui.opened, everyone.table_for(ui, library, current, ui.opened).opposition.foe)
    ui.effects.announce("Rolls now go into this scene.")


@action
def at_the_table(ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService) -> None:
    begin(ui, library, current, scene_service)
    ui.go(Route.TABLE)


@action
def end(ui: Ui, library: Library, scene_service: SceneService) -> None:
    scene = library.entities.need(SCENE, ui.opened)
    scene_service.save(ui.opened, scene._replace(ended=library.clock + 1))
    ui.go(Route.CAMPAIGN)
    ui.say(f"{scene.name} is over.", undo=True)


@action
def rename(ui: Ui, library: Library, scene_service: SceneService, value: str) -> None:
    name = checks.text(value, "The scene’s name", required=True)
    scene_service.save(ui.opened, library.entities.need(SCENE, ui.opened)._replace(name=name))


@action
def describe(ui: Ui, library: Library, scene_service: SceneService, value: str) -> None:
    about = checks.text(value, "The description", checks.MAX_PROSE)
    scene_service.save(ui.opened, library.entities.need(SCENE, ui.opened)._replace(about=about))


@action
def delete(ui: Ui, library: Library, scene_service: SceneService) -> None:
    gone = library.entities.need(SCENE, ui.opened)
    scene_service.delete(ui.opened)
    ui.go(Route.CAMPAIGN)
    ui.say(f"Deleted {gone.name}. Its rolls stay in the log.", undo=True)


SCREEN = Screen(view)
