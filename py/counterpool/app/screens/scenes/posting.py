"""A scene going out by link, as it stands or with a call for the next round."""

from counterpool.app.runtime.actions import action
from counterpool.app.screens.components import share, share_payload
from counterpool.app.screens.scenes import everyone, rounds
from counterpool.app.screens.scenes.rounds import Round, Rounds
from counterpool.app.services import scenes
from counterpool.app.state import App
from counterpool.formats.entities import SCENE
from counterpool.formats.links.cards import ROUNDS_IN_A_LINK
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.scenes import MAX_ROUND, Scene
from counterpool.play.campaign.shared import LatestRounds, SharedScene
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.story_rolls import outcome_line, verdict_line


def next_call(app: App, scene: Scene, played: Rounds) -> int:
    """A round that was begun on this device, and that some of the party have yet to roll, is not passed over."""
    rolled = played.by_number.get(played.latest, {})
    has_replies = any(each.entry.roll.context.is_posted for round_rolls in rolled.values() for each in round_rolls)
    is_unfinished = any(key not in rolled for key in app.campaigns.party_ids(app.game)) and not has_replies
    if is_unfinished and played.latest > scene.called:
        return played.latest
    return min(MAX_ROUND, max(played.latest, scene.called) + 1)


@action
def call(app: App, number: int) -> None:
    foe_id = everyone.table_for(app, app.opened).opposition.foe
    if foe_id in app.campaigns.foes(app.opened).keys() - app.campaigns.shown_foes(app.opened).keys():
        raise CounterpoolError("A link cannot call for a roll against a hidden opponent. Reveal them first.")
    if foe_id not in app.campaigns.foes(app.opened):
        raise CounterpoolError("Give the scene an opponent or a task first, for everyone to roll against.")
    scenes.enter(app, app.opened, foe_id)
    scene = app.entities.need(SCENE, app.opened)
    number = checks.whole(number, "The round", 1, MAX_ROUND)
    app.entities.put(SCENE, app.opened, scene._replace(called=max(scene.called, number)))
    share.offer(app, _shared(app, number))


@action
def scene(app: App, handed: str = "") -> None:
    share.offer(app, _shared(app, call=0), handed)


def ready(app: App) -> share_payload.Ready | None:
    return share_payload.ready(app, _shared(app, call=0))


def _shared(app: App, call: int) -> SharedScene:
    scene, foes = app.entities.need(SCENE, app.opened), app.campaigns.shown_foes(app.opened)
    facing, played = everyone.table_for(app, app.opened).opposition.foe, rounds.last_read(app, app.opened)
    return SharedScene(
        party=share.shared_party(app),
        id=app.opened,
        scene=scene._replace(stamp=share.stamp(app)),
        foes=tuple(foes.items()),
        rounds=_latest(app, played) if played else LatestRounds(),
        facing=facing if facing in foes else "",
        call=call,
    )


def _latest(app: App, played: Rounds) -> LatestRounds:
    latest = list(played.by_number.items())[-ROUNDS_IN_A_LINK:]
    rollers = [roller for roller in played.names if any(roller in rolled for _, rolled in latest)][:MAX_PARTY]
    rows = tuple((number, tuple(_result(app, rolled, roller) for roller in rollers)) for number, rolled in latest)
    return LatestRounds(tuple(played.names[roller] for roller in rollers), rows)


def _result(app: App, rolled: Round, roller: str) -> str:
    if roller not in rolled:
        return ""
    entry = rolled[roller][0].entry
    line = verdict_line(entry) if app.library.is_hidden(entry.roll.context.foe) else outcome_line(entry)
    return line[: checks.MAX_PROSE]
