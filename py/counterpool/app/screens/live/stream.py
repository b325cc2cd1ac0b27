"""The table for a shared screen or a stream. It shows only what every player's phone has."""

from dataclasses import dataclass

from markupsafe import Markup

from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components import live_feed, summary_cards
from counterpool.app.screens.components.choices import campaign_name
from counterpool.app.state import App, Screen
from counterpool.app.sync.session import session_of
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.words.summaries import strength

IN_THE_FEED = 6


@dataclass(frozen=True)
class StreamView(View):
    template = "screens/live/stream.html"
    title: str
    feed: Markup
    scene_name: str
    scene: summary_cards.SceneCard | None
    party: list[summary_cards.MemberSummary]


def view(app: App) -> StreamView:
    session, rules = session_of(app), app.library.rules(app.game)
    scene_id, _ = app.campaigns.running_scene(app.campaigns.current(app.game))
    scene, foes = app.campaigns.scene(scene_id), app.campaigns.shown_foes(scene_id).values()
    against = [summary_cards.FoeSummary(foe.name, strength(foe, rules), foe.tracks) for foe in foes]
    sheets = list(app.campaigns.party(app.game).items())[:MAX_PARTY]
    members = [summary_cards.member_of(app, key, sheet, rules.shown) for key, sheet in sheets]
    return StreamView(
        title=campaign_name(app.campaign, app.game),
        feed=live_feed.for_all_to_see(app, session, IN_THE_FEED) if session else Markup(),
        scene_name=scene.name if scene else "",
        scene=summary_cards.SceneCard(scene.about, "", against, scene.tracks, None) if scene else None,
        party=[summary_cards.member_summary(member, rules.shown) for member in members],
    )


SCREEN = Screen(view)
