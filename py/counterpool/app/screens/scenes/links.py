"""A scene going out by link, as it stands."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import share, share_payload
from counterpool.app.screens.scenes import everyone, rounds
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.entities import SCENE
from counterpool.formats.links.cards import ROUNDS_IN_A_LINK
from counterpool.play.campaign.campaign import MAX_PARTY_IN_A_LINK
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import Rounds
from counterpool.play.campaign.shared import LatestRounds, SharedScene
from counterpool.validation import checks
from counterpool.words.story_rolls import outcome_line


@action
def scene(ui: Ui, library: Library, current: CurrentTable, handed: str = "") -> None:
    share.offer(ui, library, shared_scene(ui, library, current), handed)


def ready(ui: Ui, library: Library, current: CurrentTable) -> share_payload.SharePayload | None:
    return share_payload.ready(ui, library, shared_scene(ui, library, current))


def shared_scene(ui: Ui, library: Library, current: CurrentTable) -> SharedScene:
    scene, foes = library.entities.need(SCENE, ui.opened), library.public.opponents(library.campaigns.foes(ui.opened))
    facing = everyone.table_for(ui, library, current, ui.opened).opposition.foe
    clocks = library.public.clocks(library.campaigns.clocks(current.campaign_id))
    played = rounds.of_scene(ui, library, ui.opened)
    return SharedScene(
        party=share.shared_party(library, current),
        id=ui.opened,
        scene=scene._replace(stamp=share.stamp(library)),
        foes=tuple(foes.items()),
        rounds=_latest(library, played) if played else LatestRounds(),
        facing=facing if facing in foes else "",
        clocks=tuple(each.track._replace(id=key) for key, each in clocks.items()),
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
