"""The recap of an evening, a scene or the whole campaign."""

from dataclasses import dataclass, field

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.campaign.story import WHOLE_CAMPAIGN, LoadedStory, evening_in, gather
from counterpool.app.screens.components import posts
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.links.plain import Params
from counterpool.words.recap import recap


@dataclass
class RecapOptions:
    """The rolls whose notes go in."""

    rolls: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class RecapView(View):
    template = "screens/campaign/recap.html"
    head: choosing.CampaignHeader
    spans: dict[str, str]
    span: str
    job: Job[LoadedStory]
    notes: list[Option]
    post: posts.Post | None
    blocks: list[posts.PreviewBlock]


def enter(library: Library, current: CurrentTable, params: Params) -> None:
    if scene := library.campaigns.scene(params.get("ui.id", "")):
        current.play_campaign(scene.campaign)


def view(ui: Ui, library: Library, current: CurrentTable) -> RecapView:
    head = choosing.head(ui, library, current)
    is_known = evening_in(ui.opened) or ui.opened == WHOLE_CAMPAIGN or library.campaigns.scene(ui.opened)
    span = ui.opened if is_known else ""
    key = ("recap", head.id, span, current.rules, library.version)
    job = ui.jobs.want(key, lambda: gather(ui, library, current, span))
    spans = _spans(library, current, span, has_earlier=job.value is not None and job.value.has_earlier)
    if job.value is None:
        return RecapView(head, spans, span, job, [], None, [])
    story, included = job.value.story, ui.memory(RecapOptions).rolls
    document = recap(story, included)
    notes = [
        Option(each.turn.roll, f"{each.who}: {each.note}", each.turn.roll in included)
        for each in story.rolls
        if each.note
    ]
    return RecapView(head, spans, span, job, notes, posts.post(ui, document), list(map(posts.drawn, document)))


def _spans(library: Library, current: CurrentTable, span: str, *, has_earlier: bool) -> dict[str, str]:
    spans = {"": "The latest evening"}
    for number in range(max(2, evening_in(span) - 1), evening_in(span) + has_earlier + 1):
        spans[f"evening-{number}"] = "The evening before" if number == 2 else f"{number - 1} evenings before"
    spans[WHOLE_CAMPAIGN] = "The whole campaign"
    for scene_id in reversed(library.campaigns.scene_ids(current.campaign_id)):
        if library.entities.raw(scene_id).value("begun") or scene_id == span:
            spans[scene_id] = f"Scene: {library.name(scene_id)}"
    return spans


@action
def show(ui: Ui, span: str = "") -> None:
    ui.go(Route.RECAP, span)


@action
def choose(ui: Ui, value: str) -> None:
    ui.opened = value


@action
def include(ui: Ui, roll: str, value: bool) -> None:
    included = ui.memory(RecapOptions).rolls
    included.discard(roll)
    if value:
        included.add(roll)


SCREEN = Screen(view, enter)
