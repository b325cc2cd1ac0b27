"""The recap of an evening, a scene or the whole campaign."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.discord.queue import PostQueue
from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.campaign.story import WHOLE_CAMPAIGN, LoadedStory, evening_in, gather
from counterpool.app.screens.components import posts
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.entities import EntityService
from counterpool.app.storage.library import Library
from counterpool.formats.discord.stored import MAX_MESSAGES
from counterpool.formats.entities import RECAP_EDITS, RECAP_EDITS_ID
from counterpool.formats.links.plain import Params
from counterpool.formats.markup import chat
from counterpool.play.campaign.recap_edits import RecapEdits
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import filled
from counterpool.validation.identifiers import check_id
from counterpool.words.documents import Document
from counterpool.words.recap import recap
from counterpool.words.story import Line

SCENES_LISTED = 50  # An earlier one's recap opens from its own page.
PREVIEW_ROLLS = 100  # about an evening's


@dataclass
class RecapMode:
    is_editing: bool = False
    document: Document | None = None  # that is on show
    posted: Document | None = None  # to Discord, most recently


class LineFields(NamedTuple):
    line: Line
    roll: str  # who rolled and how it went, for a line that says what they tried


@dataclass(frozen=True)
class RecapView(View):
    template = "screens/campaign/recap.html"
    head: choosing.CampaignHeader
    spans: dict[str, str]
    span: str
    job: Job[LoadedStory]
    is_a_preview: bool  # of the latest rolls, while the rest are read
    lines: list[LineFields] | None  # while they are being edited
    post: posts.Post | None
    blocks: list[posts.PreviewBlock]
    colours: dict[str, str]
    can_post: bool = False  # to Discord
    is_posted: bool = False


def enter(library: Library, current: CurrentTable, params: Params) -> None:
    if scene := library.campaigns.scene(params.get("ui.id", "")):
        current.play_campaign(scene.campaign)


def view(ui: Ui, library: Library, current: CurrentTable, queue: PostQueue) -> RecapView:
    head = choosing.head(ui, library, current)
    is_known = evening_in(ui.opened) or ui.opened == WHOLE_CAMPAIGN or library.campaigns.scene(ui.opened)
    span = ui.opened if is_known else ""
    key = ("recap", head.id, span, current.rules, library.version)
    job = latest = ui.jobs.want(key, lambda: gather(ui, library, current, span, PREVIEW_ROLLS))
    if latest.value and latest.value.is_cut_short:
        job = ui.jobs.want((*key, "all"), lambda: gather(ui, library, current, span))
    spans = _spans(library, current, span, has_earlier=job.value is not None and job.value.has_earlier)
    if (loaded := job.value or latest.value) is None:
        return RecapView(head, spans, span, job, False, None, None, [], {})
    written, is_whole = recap(loaded.story, _edits(library)), job.value is not None
    rolls = {each.turn.roll: f"{each.who}: {each.result}" for each in loaded.story.rolls}
    mode = ui.memory(RecapMode)
    mode.document, is_editing = written.document if is_whole else None, is_whole and mode.is_editing
    return RecapView(
        head,
        spans,
        span,
        job,
        is_a_preview=not is_whole,
        lines=[LineFields(line, rolls.get(line.key, "")) for line in written.lines] if is_editing else None,
        post=posts.post(ui, written.document) if is_whole else None,
        blocks=list(map(posts.drawn, written.document)),
        colours=loaded.colours,
        can_post=queue.can_post(head.id),
        is_posted=mode.posted == written.document,
    )


def _edits(library: Library) -> RecapEdits:
    return library.entities.get(RECAP_EDITS, RECAP_EDITS_ID) or RecapEdits()


def _spans(library: Library, current: CurrentTable, span: str, *, has_earlier: bool) -> dict[str, str]:
    spans = {"": "The latest evening"}
    for number in range(max(2, evening_in(span) - 1), evening_in(span) + has_earlier + 1):
        spans[f"evening-{number}"] = "The evening before" if number == 2 else f"{number - 1} evenings before"
    spans[WHOLE_CAMPAIGN] = "The whole campaign"
    latest = library.campaigns.scene_ids(current.campaign_id)[-SCENES_LISTED:]
    for scene_id in [*reversed(latest), *[span] * bool(library.campaigns.scene(span))]:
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
def edit(ui: Ui, editing: bool) -> None:
    ui.memory(RecapMode).is_editing = editing


@action
def post_to_discord(ui: Ui, current: CurrentTable, queue: PostQueue) -> None:
    mode = ui.memory(RecapMode)
    if mode.document is None:
        raise CounterpoolError("The story is still being read. Try again in a moment.")
    messages = chat.messages(mode.document)
    if len(messages) > MAX_MESSAGES:
        too_long = f"This story would take {len(messages):,} messages, and the limit is {MAX_MESSAGES}."
        raise CounterpoolError(f"{too_long} Post it a scene at a time.")
    queue.add_text(current.campaign_id, "The story", messages)
    mode.posted = mode.document
    ui.say("The story is on its way to Discord.")


@action
def include(library: Library, entity_service: EntityService, line: str, value: bool) -> None:
    edits = _edits(library)
    entity_service.save_recap_edits(edits._replace(shown={**edits.shown, check_id(line): value}))


@action
def reword(library: Library, entity_service: EntityService, line: str, value: str) -> None:
    """Put the game master's words in a line's place. With none, it goes back to ours."""
    edits, text = _edits(library), checks.text(" ".join(value.split()), "The line", checks.MAX_PROSE)
    words = filled({**edits.words, check_id(line): text})
    entity_service.save_recap_edits(edits._replace(words=words))


SCREEN = Screen(view, enter)
