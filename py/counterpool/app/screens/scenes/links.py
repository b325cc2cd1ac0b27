"""A scene going out by link, as it stands or with a call for the next round."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import share, share_payload
from counterpool.app.screens.scenes import everyone, rounds
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.requests import RequestService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import SCENE
from counterpool.formats.links.cards import ROUNDS_IN_A_LINK
from counterpool.play.campaign.campaign import MAX_PARTY_IN_A_LINK
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import Rounds
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.campaign.shared import LatestRounds, SharedScene
from counterpool.play.table import targets
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.story_rolls import outcome_line


@action
def call(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    scene_service: SceneService,
    request_service: RequestService,
    number: int,
) -> None:
    foes = library.campaigns.foes(ui.opened)
    foe_id = targets.most_faced(everyone.table_for(ui, library, current, ui.opened), current.playable_ids, foes)
    if (foe := foes.get(foe_id)) is None:
        raise CounterpoolError("Give the scene an opponent or a task first, for everyone to roll against.")
    if foe.is_hidden:
        raise CounterpoolError("A link cannot call for a roll against a hidden opponent. Reveal them first.")
    scene_service.enter(ui.opened, foe_id)
    request_service.call(foe_id, foe, ui.opened, checks.whole(number, "The round", 1, MAX_ROUND))
    share.offer(ui, library, _shared(ui, library, current, number))


@action
def scene(ui: Ui, library: Library, current: CurrentTable, handed: str = "") -> None:
    share.offer(ui, library, _shared(ui, library, current, call=0), handed)


def ready(ui: Ui, library: Library, current: CurrentTable) -> share_payload.SharePayload | None:
    return share_payload.ready(ui, library, _shared(ui, library, current, call=0))


def _shared(ui: Ui, library: Library, current: CurrentTable, call: int) -> SharedScene:
    scene, foes = library.entities.need(SCENE, ui.opened), library.public.opponents(library.campaigns.foes(ui.opened))
    facing = everyone.table_for(ui, library, current, ui.opened).opposition.foe
    played = rounds.of_scene(ui, library, ui.opened)
    return SharedScene(
        party=share.shared_party(library, current),
        id=ui.opened,
        scene=scene._replace(stamp=share.stamp(library)),
        foes=tuple(foes.items()),
        rounds=_latest(library, played) if played else LatestRounds(),
        facing=facing if facing in foes else "",
        call=call,
        news=share.news_for_players(library, current),
    )


def _latest(library: Library, played: Rounds) -> LatestRounds:
    latest = list(played.by_number.items())[-ROUNDS_IN_A_LINK:]
    rollers = [roller for roller in played.rollers if any(roller in rolled for _, rolled in latest)]
    del rollers[MAX_PARTY_IN_A_LINK:]
    rows = tuple((number, tuple(_result(library, rolled, roller) for roller in rollers)) for number, rolled in latest)
    names = rounds.names(library, played)
    return LatestRounds(tuple(names[roller] for roller in rollers), rows)


def _result(library: Library, rolled: dict[str, list[LogEntry]], roller: str) -> str:
    if roller not in rolled:
        return ""
    return outcome_line(library.public.entry(rolled[roller][0]))[: checks.MAX_PROSE]
