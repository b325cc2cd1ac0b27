"""The recap of an evening, a scene or the whole campaign."""

from dataclasses import dataclass, field

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.campaign.story import WHOLE_CAMPAIGN, Gathered, evening_in, gather
from counterpool.app.screens.components import posts
from counterpool.app.screens.components.choices import Option
from counterpool.app.state import App, Screen
from counterpool.formats.links.plain import Params
from counterpool.words.recap import recap


@dataclass
class Included:
    """The rolls whose notes go in."""

    rolls: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class RecapView(View):
    template = "screens/campaign/recap.html"
    head: choosing.Head
    spans: dict[str, str]
    span: str
    job: Job[Gathered]
    notes: list[Option]
    post: posts.Post | None
    blocks: list[posts.Drawn]


def enter(app: App, params: Params) -> None:
    if scene := app.campaigns.scene(params.get("ui.id", "")):
        app.play_campaign(scene.campaign)


def view(app: App) -> RecapView:
    head = choosing.head(app)
    is_known = evening_in(app.opened) or app.opened == WHOLE_CAMPAIGN or app.campaigns.scene(app.opened)
    span = app.opened if is_known else ""
    key = ("recap", head.id, span, app.library.rules(app.game), app.ledger.version)
    job = app.jobs.want(key, lambda: gather(app, span))
    spans = _spans(app, span, has_earlier=job.value is not None and job.value.has_earlier)
    if job.value is None:
        return RecapView(head, spans, span, job, [], None, [])
    story, included = job.value.story, app.memory(Included).rolls
    document = recap(story, included)
    notes = [
        Option(told_roll.turn.roll, f"{told_roll.who}: {told_roll.note}", told_roll.turn.roll in included)
        for told_roll in story.rolls
        if told_roll.note
    ]
    return RecapView(head, spans, span, job, notes, posts.post(app, document), list(map(posts.drawn, document)))


def _spans(app: App, span: str, *, has_earlier: bool) -> dict[str, str]:
    spans = {"": "The latest evening"}
    for number in range(max(2, evening_in(span) - 1), evening_in(span) + has_earlier + 1):
        spans[f"evening-{number}"] = "The evening before" if number == 2 else f"{number - 1} evenings before"
    spans[WHOLE_CAMPAIGN] = "The whole campaign"
    for scene_id in reversed(app.campaigns.scene_ids(app.campaigns.current(app.game))):
        if app.entities.raw(scene_id).value("begun") or scene_id == span:
            spans[scene_id] = f"Scene: {app.marking.name(scene_id)}"
    return spans


@action
def show(app: App, span: str = "") -> None:
    app.go(Route.RECAP, span)


@action
def choose(app: App, value: str) -> None:
    app.opened = value


@action
def include(app: App, roll: str, value: bool) -> None:
    included = app.memory(Included).rolls
    included.discard(roll)
    if value:
        included.add(roll)


SCREEN = Screen(view, enter)
