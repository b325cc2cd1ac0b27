"""One scene's screen."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.share_payload import Ready
from counterpool.app.screens.scenes import everyone, opponents, posting, results, rounds
from counterpool.app.screens.scenes.everyone import Everyone
from counterpool.app.screens.sharing.pasting import JOB
from counterpool.app.services import scenes
from counterpool.app.state import App, Screen
from counterpool.formats.entities import SCENE
from counterpool.play.campaign.scenes import Scene
from counterpool.play.campaign.tracks import Tracks
from counterpool.validation import checks
from counterpool.words.summaries import strength


class Status(StrEnum):
    PREPARED = "Prepared"
    BEGUN = "Begun"
    IN_PLAY = "In play"
    OVER = "Over"


class Foe(NamedTuple):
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
    """A scene that is over, or is someone else's, has no `everyone`."""

    template = "screens/scenes/page.html"
    id: str
    scene: Scene
    status: Status
    foes: list[Foe]
    blank: opponents.Blank
    saved: list[Option]
    everyone: Everyone | None
    round: int
    latest: list[results.Result]
    fought: dict[str, Foe]  # in the latest round
    grid: results.Grid | None
    next_call: int
    filing: Job[None] | None
    notes: str
    is_live: bool
    shareable: Ready | None


def status(app: App, scene_id: str, scene: Scene) -> Status:
    if scene.ended:
        return Status.OVER
    if scene_id == app.table.scene:
        return Status.IN_PLAY
    return Status.BEGUN if scene.begun else Status.PREPARED


def view(app: App) -> SceneView | ElsewhereView:
    scene_id, scene = app.opened, app.campaigns.scene(app.opened)
    if scene is None or scene.campaign != app.campaigns.current(app.game):
        return ElsewhereView(scene_id, scene.name if scene else "")
    played, faced = rounds.of_scene(app, scene_id), everyone.table_for(app, scene_id).opposition.foe
    is_run_here, rules = not (scene.ended or scene.is_anothers), app.library.rules(app.game)
    foes = [
        Foe(key, foe.name, strength(foe, rules), foe.tracks, key == faced, app.library.notes(key), foe.is_hidden)
        for key, foe in app.campaigns.foes(scene_id).items()
    ]
    latest = results.latest(app, played) if played and not scene.ended else []
    fought = {result.foe for result in latest}
    return SceneView(
        id=scene_id,
        scene=scene,
        status=status(app, scene_id, scene),
        foes=foes,
        blank=opponents.blank(app),
        saved=opponents.saved(app) if is_run_here else [],
        everyone=everyone.shown(app, scene_id) if is_run_here else None,
        round=played.latest if played else 0,
        latest=latest,
        fought={foe.id: foe for foe in foes if foe.id in fought},
        grid=results.grid(app, scene_id, played) if played else None,
        next_call=posting.next_call(app, scene, played) if played else 0,
        filing=app.jobs.in_background(JOB),
        notes=app.library.notes(scene_id),
        shareable=posting.ready(app) if played and not scene.is_anothers else None,
        is_live=app.membership is not None,
    )


@action
def show(app: App, scene: str) -> None:
    app.play_campaign(app.entities.need(SCENE, scene).campaign)
    app.go(Route.SCENE, scene)


@action
def begin(app: App) -> None:
    scenes.enter(app, app.opened, everyone.table_for(app, app.opened).opposition.foe)
    app.effects.announce("Rolls now go into this scene.")


@action
def at_the_table(app: App) -> None:
    begin(app)
    app.go(Route.TABLE)


@action
def end(app: App) -> None:
    scene = app.entities.need(SCENE, app.opened)
    app.entities.put(SCENE, app.opened, scene._replace(ended=app.ledger.clock + 1))
    app.go(Route.CAMPAIGN)
    app.say(f"{scene.name} is over.", undo=True)


@action
def rename(app: App, value: str) -> None:
    name = checks.text(value, "The scene’s name", required=True)
    app.entities.put(SCENE, app.opened, app.entities.need(SCENE, app.opened)._replace(name=name))


@action
def describe(app: App, value: str) -> None:
    about = checks.text(value, "The description", checks.MAX_PROSE)
    app.entities.put(SCENE, app.opened, app.entities.need(SCENE, app.opened)._replace(about=about))


@action
def delete(app: App) -> None:
    gone = app.entities.need(SCENE, app.opened)
    for entity_id in scenes.everything_in(app, app.opened):
        app.entities.remove(entity_id)
    app.go(Route.CAMPAIGN)
    app.say(f"Deleted {gone.name}. Its rolls stay in the log.", undo=True)


SCREEN = Screen(view)
