"""What the game master's phone does about a player's roll: throw any hidden dice, and fill the scene's tracks.

Each can be done twice, or by two tabs at once, and come to the same.
"""

from dataclasses import replace

from counterpool.app.runtime.jobs import Task
from counterpool.app.state import App, Toast
from counterpool.formats.facts import SENDER, FactRow
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.facts.fact import Marked, Spoke, Threw, roll_in, roll_subject
from counterpool.play.table import derive
from counterpool.play.table.roll import Roll, Throw, Verdict
from counterpool.play.table.witness import Derived
from counterpool.rules.pools import Sizes
from counterpool.rules.rolling import roll_faces
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.words import tracks

AT_ONCE = 50


class HostTasks:
    def __init__(self, app: App, membership: Membership) -> None:
        self.rolls: dict[str, None] = {}  # that wait, in order
        self._app = app
        self._membership = membership

    def consider(self, row: FactRow, data: Data) -> None:
        if not (self._membership.is_master and SENDER in data and (roll_id := roll_in(row["about"][0]))):
            return
        roll = data.get("roll")
        if data.get("kind") == "threw" or (isinstance(roll, dict) and roll.get("foe")):
            self.rolls[roll_id] = None

    def carry_out(self) -> Task[None]:
        app = self._app
        while waiting := list(self.rolls)[:AT_ONCE]:
            histories = yield from app.store.database.rows_about(map(roll_subject, waiting))
            for roll_id in waiting:
                while app.ledger.stale or app.store.sync.is_behind:
                    yield None
                del self.rolls[roll_id]
                app.ledger.recall(roll_subject(roll_id), histories[roll_subject(roll_id)])
                if entry := app.ledger.entry(roll_id):
                    self._settle(entry)
                yield None

    def _settle(self, entry: LogEntry) -> None:
        app, roll = self._app, entry.roll
        if (foe := foe_of(app, roll, self._membership)) is None or entry.is_struck:
            return
        if not roll.missing:
            say_what_is_full(app, app.marking.follow(entry, counts=not entry.is_withheld))
        elif foe.is_hidden and awaits_hidden_dice(roll) and not roll.offers:
            throw_hidden_dice(app, self._membership, roll, derive.numbered(roll.game, foe.number).dice or {})


def foe_of(app: App, roll: Roll, membership: Membership) -> Opponent | None:
    """A roll can name any id, and counts only against an opponent of its own scene, or one hidden for a call."""
    context = roll.context
    foe, scene = app.library.opponent(context.foe), app.campaigns.scene(context.scene)
    is_here = context.campaign == membership.campaign and (scene is None or scene.campaign == membership.campaign)
    if foe is None or not is_here:
        return None
    is_in_the_scene = scene is not None and foe.scene == context.scene
    return foe if is_in_the_scene or (foe.is_hidden and not foe.scene) else None


def awaits_hidden_dice(roll: Roll) -> bool:
    return bool(roll.missing) and not roll.is_game_masters and roll.spoken is None


def throw_hidden_dice(app: App, membership: Membership, roll: Roll, dice: Sizes) -> None:
    """The faces follow from the game master's key and the roll's id, so every tab of theirs throws the same."""
    sizes = {pool.id: pool.size or dice.get(pool.id, 0) for pool in roll.missing}
    throw = Throw(roll_faces(roll.game, sizes, roll.setup.sizes | sizes, Derived(membership.key, roll.id)))
    whole = roll.after(throw)
    if whole.outcome is None:
        raise CounterpoolError("These dice give no outcome.")
    foe = foe_of(app, roll, membership)
    # The verdict comes first, as it does for the others, so that all have the same roll once the dice are shown.
    app.ledger.record(Spoke(roll.id, Verdict(whole.outcome.id, whole.dominant.id if whole.dominant else "")))
    app.ledger.record(Threw(roll.id, throw, is_hidden=True))
    if foe and (entry := app.ledger.entry(roll.id)):
        # Only this phone knows whether the opponent has a clock.
        context = roll.context._replace(is_conflict=foe.is_in_conflict)
        say_what_is_full(app, app.marking.follow(entry._replace(roll=replace(entry.roll, context=context))))


def say_what_is_full(app: App, marks: list[Marked]) -> None:
    """A hidden clock is not announced, as the screen may be shared."""
    shown = [mark for mark in marks if mark.fills and not app.entities.raw(mark.entity).value("hidden")]
    if said := " ".join(tracks.is_full(app.marking.name(mark.entity), mark.track) for mark in shown):
        if app.toast.fall is None:
            app.toast = Toast(said)
        app.effects.announce(said)
