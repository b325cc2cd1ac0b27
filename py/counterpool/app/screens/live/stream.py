"""The table for a shared screen or a stream. It shows only what every player's phone has."""

from dataclasses import dataclass

from markupsafe import Markup

from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import live_feed, summary_cards
from counterpool.app.screens.components.choices import current_name
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.app.sync.session import session_of
from counterpool.play.campaign.tracks import Track
from counterpool.words.summaries import strengths

IN_THE_FEED = 6


@dataclass(frozen=True)
class StreamView(View):
    template = "screens/live/stream.html"
    title: str
    feed: Markup
    scene_name: str
    clocks: list[Track]
    scene: summary_cards.SceneCard | None
    party: list[summary_cards.MemberSummary]


def view(ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection, settler: Settler) -> StreamView:
    session, rules = session_of(current, connection), current.rules
    scene_id, _ = library.campaigns.running_scene(current.campaign_id)
    scene, foes = library.campaigns.scene(scene_id), library.public.opponents(library.campaigns.foes(scene_id)).values()
    against = [summary_cards.FoeSummary(foe.name, strengths(foe, rules), foe.tracks) for foe in foes]
    members = [summary_cards.member_of(library, key, sheet, rules.shown) for key, sheet in current.party.items()]
    return StreamView(
        title=current_name(current),
        feed=live_feed.for_all_to_see(ui, library, settler, session, IN_THE_FEED) if session else Markup(),
        scene_name=scene.name if scene else "",
        clocks=[each.track for each in library.public.clocks(library.campaigns.clocks(current.campaign_id)).values()],
        scene=summary_cards.SceneCard(scene.about, "", against, scene.tracks, None) if scene else None,
        party=[summary_cards.member_summary(member, rules.shown) for member in members],
    )


SCREEN = Screen(view)
