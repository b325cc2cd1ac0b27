"""A campaign at a glance: its scenes, its party, and what has happened lately."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.components import debts, marks, share, share_payload, summary_cards
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.last_answer import last_answer
from counterpool.app.screens.scenes import opponents
from counterpool.app.screens.scenes.page import Status, status
from counterpool.app.screens.sharing.pasting import JOB
from counterpool.app.services import scenes
from counterpool.app.state import App, Screen
from counterpool.app.storage import logbook
from counterpool.formats.entities import CHARACTER
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.table.rules import belongs
from counterpool.validation import checks
from counterpool.words.recap import BETWEEN_SCENES
from counterpool.words.story_rolls import StoryRoll, story_roll
from counterpool.words.summaries import foe_line
from counterpool.words.times import when

SCENES_AT_FIRST = 6
MORE_SCENES = 50
LATEST_ROLLS = 8
MOST_SEARCHED = 200  # rolls, of this campaign or any other


class Listed(NamedTuple):
    id: str
    name: str
    status: Status
    against: str


class Stretch(NamedTuple):
    """Rolls that followed one another in one scene, the latest first."""

    scene: str
    time: str  # of the latest
    rolls: list[StoryRoll]


@dataclass
class Unfolded:
    scenes: int = SCENES_AT_FIRST


@dataclass(frozen=True)
class CampaignView(View):
    template = "screens/campaign/page.html"
    head: choosing.Head
    scenes: list[Listed]
    more_scenes: int
    blank: opponents.Blank
    saved: dict[str, str]
    party: dict[str, summary_cards.MemberSummary]
    more_party: int
    others: list[Option]  # who could join it
    owed: debts.Owed
    pending_consequences: list[marks.ConsequenceOffer]
    filing: Job[None] | None
    history: list[Stretch] | None
    live: Markup  # empty until the campaign has been live
    feed: Markup
    shareable: share_payload.Ready | None
    shareable_party: share_payload.Ready | None
    is_run_here: bool
    changeable: list[str]  # of the party


def view(app: App) -> CampaignView:
    head, game = choosing.head(app), app.library.rules(app.game).shown
    scene_ids, party = _scene_ids(app, head.id), app.campaigns.party(app.game)
    shown = scene_ids[: app.memory(Unfolded).scenes]
    members = {key: summary_cards.member_of(app, key, party[key], game) for key in list(party)[:MAX_PARTY]}
    live, feed = _live(app)
    could_join = {key: sheet for key, sheet in app.library.characters(game).items() if app.memberships.may_change(key)}
    return CampaignView(
        live=live,
        feed=feed,
        shareable=share.campaign_ready(app),
        shareable_party=share_payload.ready(app, share.shared_party(app)) if party else None,
        is_run_here=app.memberships.as_player(head.id) is None,
        changeable=list(filter(app.memberships.may_change, members)),
        head=head,
        scenes=list(filter(None, (_listed(app, scene_id) for scene_id in shown))),
        more_scenes=len(scene_ids) - len(shown),
        blank=opponents.blank(app),
        saved={each.value: f"{each.text}, {each.note}" for each in opponents.saved(app)},
        party={key: summary_cards.member_summary(member, game) for key, member in members.items()},
        more_party=len(party) - len(members),
        others=[Option(key, sheet.name) for key, sheet in could_join.items() if key not in party],
        owed=debts.owed(app, lambda debt: debt.character in party),
        pending_consequences=marks.offers(app, lambda due: due.holder in party or due.scene in scene_ids),
        filing=app.jobs.in_background(JOB),
        history=None if feed else last_answer(app, "lately", head.id, lambda: _lately(app)),
    )


def _live(app: App) -> tuple[Markup, Markup]:
    if (membership := app.membership) is None:
        return Markup(), Markup()
    from counterpool.app.screens.components import live_panel

    return live_panel.panel(app, membership), live_panel.latest_rolls(app)


def _scene_ids(app: App, campaign_id: str) -> list[str]:
    """The one in play, then those that are waiting in the order that they were prepared, then the latest first."""
    ids = app.campaigns.scene_ids(campaign_id)
    waiting = [key for key in ids if not any(map(app.entities.raw(key).value, ("begun", "ended")))]
    return list(dict.fromkeys([*filter(None, [app.table.scene]), *waiting, *reversed(ids)]))


def _listed(app: App, scene_id: str) -> Listed | None:
    if (scene := app.campaigns.scene(scene_id)) is None:
        return None
    rules, foes = app.library.rules(app.game), list(app.campaigns.foes(scene_id).values())
    against = foe_line(foes[0], rules) if len(foes) == 1 else ", ".join(foe.name for foe in foes)
    return Listed(scene_id, scene.name, status(app, scene_id, scene), against)


def _lately(app: App) -> Task[list[Stretch]]:
    rolls: list[StoryRoll] = []
    game = app.game

    def take(place: str, entry: LogEntry) -> bool:
        if app.campaigns.has_roll(entry.roll, game) and not entry.is_struck:
            rolls.append(story_roll(entry, app.marking.name))
        return len(rolls) >= LATEST_ROLLS

    yield from logbook.scan(app.store, take, most=MOST_SEARCHED)
    return [_stretch(app, list(run)) for _, run in groupby(rolls, lambda told_roll: told_roll.scene)]


def _stretch(app: App, rolls: list[StoryRoll]) -> Stretch:
    latest = rolls[0]
    return Stretch(app.marking.name(latest.scene) or BETWEEN_SCENES, when(latest.time, app.device.zone), rolls)


@action
def add_scene(
    app: App,
    title: str = "",
    name: str = "",
    number: str = "",
    clock: str = "",
    saved: str = "",
    fixed: bool = False,
    later: bool = False,
    hidden: bool = False,
) -> None:
    title = checks.text(title, "The scene’s name")
    is_typed = any(field.strip() for field in (name, number, clock))
    foe = opponents.read_for_scene(app, name, number, fixed, clock) if is_typed else None
    scene_id = scenes.add_scene(app, title)
    if foe:
        scenes.add_foe(app, scene_id, foe._replace(is_hidden=hidden))
    if app.library.opponent(saved):
        scenes.bring(app, scene_id, saved, hidden=hidden)
    if not later:
        scenes.enter(app, scene_id)
    app.go(Route.SCENE, scene_id)


@action
def more_scenes(app: App) -> None:
    app.memory(Unfolded).scenes += MORE_SCENES


@action
def enlist(app: App, character: str) -> None:
    sheet = app.entities.need(CHARACTER, character)
    if belongs(sheet.game, app.game):
        app.library.enlist(character, app.campaigns.label(app.game))
        app.say(f"{sheet.name} is in this party now.", undo=True)


SCREEN = Screen(view)
