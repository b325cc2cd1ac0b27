"""A campaign's overview: its scenes, its party, its clocks, and the rolls that have been asked for by link."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from markupsafe import Markup

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.components import debts, opponent_form, share, share_payload, summary_cards
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.last_answer import last_answer
from counterpool.app.screens.components.scene_status import Status, status
from counterpool.app.screens.components.share import PASTE_JOB
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.play.campaign import examples
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.character import colour_of, with_own_colour
from counterpool.play.campaign.story import CampaignClock
from counterpool.play.random_tables.table import KeptTable
from counterpool.play.table.rules import belongs
from counterpool.validation import checks
from counterpool.words.setups import opposition_line
from counterpool.words.summaries import foe_line

SCENES_AT_FIRST = 6
MORE_SCENES = 50


class SceneItem(NamedTuple):
    id: str
    name: str
    status: Status
    against: str


class RequestItem(NamedTuple):
    id: str
    name: str
    line: str
    replies: int


@dataclass
class ScenesShown:
    scenes: int = SCENES_AT_FIRST


@dataclass(frozen=True)
class CampaignView(View):
    template = "screens/campaign/page.html"
    head: choosing.CampaignHeader
    scenes: list[SceneItem]
    more_scenes: int
    blank: opponent_form.OpponentFields
    saved: dict[str, str]
    party: dict[str, summary_cards.MemberSummary]
    more_party: int
    others: list[Option]  # who could join it
    owed: debts.DebtOffers
    paste_job: Job[None] | None
    requests: list[RequestItem]
    clocks: dict[str, CampaignClock]
    colours: dict[str, str]  # of the party
    live: Markup  # empty until the campaign has been live
    feed: Markup
    shareable_party: share_payload.SharePayload | None
    is_in_anothers_scene: bool
    is_run_here: bool
    random_tables: dict[str, KeptTable]


def view(ui: Ui, parts: Parts, library: Library, current: CurrentTable) -> CampaignView:
    head, game = choosing.head(ui, library, current), current.rules.shown
    scene_ids, party = _scene_ids(library, current, head.id), current.party
    shown = scene_ids[: ui.memory(ScenesShown).scenes]
    members = {key: summary_cards.member_of(library, key, party[key], game) for key in list(party)[:MAX_PARTY]}
    live, feed = _live(parts, current)
    could_join = {key: sheet for key, sheet in library.characters(game).items() if library.memberships.may_change(key)}
    return CampaignView(
        live=live,
        feed=feed,
        shareable_party=share_payload.ready(ui, library, share.shared_party(library, current)) if party else None,
        is_run_here=library.memberships.as_player(head.id) is None,
        is_in_anothers_scene=bool(current.scene and current.scene.is_anothers),
        random_tables=library.campaigns.random_tables(head.id),
        head=head,
        scenes=list(filter(None, (_listed(library, current, scene_id) for scene_id in shown))),
        more_scenes=len(scene_ids) - len(shown),
        blank=opponent_form.blank(current),
        saved={each.value: f"{each.text}, {each.note}" for each in opponent_form.saved(current)},
        party={key: summary_cards.member_summary(member, game) for key, member in members.items()},
        more_party=len(party) - len(members),
        others=[Option(key, sheet.name) for key, sheet in could_join.items() if key not in party],
        owed=debts.in_the_campaign(ui, library, current),
        paste_job=ui.jobs.in_background(PASTE_JOB),
        requests=_requests(ui, library, current),
        clocks=library.campaigns.clocks(head.id),
        colours={key: colour_of(party[key]) for key in members},
    )


def _live(parts: Parts, current: CurrentTable) -> tuple[Markup, Markup]:
    if (membership := current.membership) is None:
        return Markup(), Markup()
    from counterpool.app.screens.components import live_panel

    return parts.call(live_panel.panel, membership=membership), parts.call(live_panel.latest_rolls)


def _scene_ids(library: Library, current: CurrentTable, campaign_id: str) -> list[str]:
    """The scenes as they are listed: the one in play, those waiting in the order prepared, then the latest first."""
    ids = library.campaigns.scene_ids(campaign_id)
    waiting = [key for key in ids if not any(map(library.entities.raw(key).value, ("begun", "ended")))]
    return list(dict.fromkeys([*filter(None, [current.table.scene]), *waiting, *reversed(ids)]))


def _listed(library: Library, current: CurrentTable, scene_id: str) -> SceneItem | None:
    if (scene := library.campaigns.scene(scene_id)) is None:
        return None
    rules, foes = current.rules, list(library.campaigns.foes(scene_id).values())
    against = foe_line(foes[0], rules) if len(foes) == 1 else ", ".join(foe.name for foe in foes)
    return SceneItem(scene_id, scene.name, status(current, scene_id, scene), against)


def _requests(ui: Ui, library: Library, current: CurrentTable) -> list[RequestItem]:
    """Those that were sent by link outside any scene, the latest first."""
    issued = library.campaigns.challenges(current.campaign_id, current.game)
    replies = last_answer(ui, library, "reply counts", tuple(issued), lambda: _count_replies(library, list(issued)))
    return [
        RequestItem(key, each.setup.name, opposition_line(each.setup), (replies or {}).get(key, 0))
        for key, each in sorted(issued.items(), key=lambda item: -item[1].clock)
    ]


def _count_replies(library: Library, request_ids: list[str]) -> Task[dict[str, int]]:
    counts = {}
    for request_id in request_ids:
        counts[request_id] = len((yield from library.log.replies_to(request_id)))
    return counts


@action
def add_scene(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    game_service: GameService,
    scene_service: SceneService,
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
    foe = opponent_form.read_for_scene(current, game_service, name, number, fixed, clock) if is_typed else None
    scene_id = scene_service.add(title)
    if foe:
        scene_service.add_foe(scene_id, foe._replace(is_hidden=hidden))
    if library.opponent(saved):
        scene_service.bring(scene_id, saved, hidden=hidden)
    if not later:
        scene_service.enter(scene_id)
    ui.go(Route.SCENE, scene_id)


@action
def more_scenes(ui: Ui) -> None:
    ui.memory(ScenesShown).scenes += MORE_SCENES


@action
def add_character(
    ui: Ui, current: CurrentTable, game_service: GameService, character_service: CharacterService, name: str
) -> None:
    """Add someone to the party, with the game's starting values."""
    sheet = examples.blank(game_service.keep_current(), checks.text(name, "The character’s name", required=True))
    character_service.add(replace(with_own_colour(sheet, current.party.values()), campaign=current.campaign_id))
    is_live = current.membership is not None  # What the other phones have had cannot be taken back.
    ui.say(f"{sheet.name} is in the party. Tap the name to fill in the sheet.", undo=not is_live)


@action
def enlist(
    ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, character: str
) -> None:
    sheet = library.need_character(character)
    if belongs(sheet.game, current.game):
        character_service.enlist(character, current.campaign_id)
        is_live = current.membership is not None  # What the other phones have had cannot be taken back.
        ui.say(f"{sheet.name} is in this party now{', on every phone' * is_live}.", undo=not is_live)


SCREEN = Screen(view)
