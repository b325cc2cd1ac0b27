"""One scene's screen."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import opponent_form
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.scene_status import Status, status
from counterpool.app.screens.components.share import PASTE_JOB
from counterpool.app.screens.components.share_payload import SharePayload
from counterpool.app.screens.scenes import everyone, links, results, rounds
from counterpool.app.screens.scenes.everyone import GroupRoll
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.requests import RequestService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import SCENE
from counterpool.play.campaign.scenes import Scene
from counterpool.play.campaign.tracks import Tracks
from counterpool.validation import checks
from counterpool.words.summaries import strength


class FoeCard(NamedTuple):
    id: str
    name: str
    strength: str
    tracks: Tracks
    is_faced: bool
    notes: str
    is_hidden: bool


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
    foes: list[FoeCard]
    blank: opponent_form.OpponentFields
    saved: list[Option]
    everyone: GroupRoll | None
    round: int
    latest: list[results.RollDetails]
    fought: dict[str, FoeCard]  # in the latest round
    grid: results.RoundGrid | None
    next_call: int
    paste_job: Job[None] | None
    notes: str
    is_live: bool
    shareable: SharePayload | None


def view(ui: Ui, library: Library, current: CurrentTable, request_service: RequestService) -> SceneView | ElsewhereView:
    scene_id, scene = ui.opened, library.campaigns.scene(ui.opened)
    if scene is None or scene.campaign != current.campaign_id:
        return ElsewhereView(scene_id, scene.name if scene else "")
    played = rounds.of_scene(ui, library, scene_id)
    table = everyone.table_for(ui, library, current, scene_id)
    faced = table.opposition.foe if set(table.targets.values()) <= {table.opposition.foe} else ""  # by everyone
    is_run_here, rules = not (scene.ended or scene.is_anothers), current.rules
    foes = [
        FoeCard(key, foe.name, strength(foe, rules), foe.tracks, key == faced, library.notes(key), foe.is_hidden)
        for key, foe in library.campaigns.foes(scene_id).items()
    ]
    latest = results.latest(ui, library, current, played) if played and not scene.ended else []
    fought = {result.foe for result in latest}
    return SceneView(
        id=scene_id,
        scene=scene,
        status=status(current, scene_id, scene),
        foes=foes,
        blank=opponent_form.blank(current),
        saved=opponent_form.saved(current) if is_run_here else [],
        everyone=everyone.shown(ui, library, current, scene_id) if is_run_here else None,
        round=played.latest if played else 0,
        latest=latest,
        fought={foe.id: foe for foe in foes if foe.id in fought},
        grid=results.grid(ui, library, scene_id, played) if played else None,
        next_call=request_service.next_round(scene_id, played) if played else 0,
        paste_job=ui.jobs.in_background(PASTE_JOB),
        notes=library.notes(scene_id),
        shareable=links.ready(ui, library, current) if played and not scene.is_anothers else None,
        is_live=current.membership is not None,
    )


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
