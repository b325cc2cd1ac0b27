"""What the game master's phone does about a player's roll: throw any hidden dice, and fill the scene's tracks.

Each can be done twice, or by two tabs at once, and come to the same.
"""

from dataclasses import replace

from counterpool.app.runtime.jobs import Task
from counterpool.app.state import App, Toast
from counterpool.formats.facts import SENDER, Row
from counterpool.play import derive
from counterpool.play.entries import Entry
from counterpool.play.facts import Marked, Spoke, Threw, roll_in, roll_subject
from counterpool.play.opponent import Opponent
from counterpool.play.roll import Roll, Throw, Verdict
from counterpool.play.seats import Seat
from counterpool.play.witness import Derived
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.fields import Data
from counterpool.rules.pools import Sizes
from counterpool.rules.rolling import roll_faces
from counterpool.words import tracks

AT_ONCE = 50


class Duties:
    def __init__(self, app: App, seat: Seat) -> None:
        self.rolls: dict[str, None] = {}  # that wait, in order
        self._app = app
        self._seat = seat

    def consider(self, row: Row, data: Data) -> None:
        if not (self._seat.is_master and SENDER in data and (roll_id := roll_in(row["about"][0]))):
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

    def _settle(self, entry: Entry) -> None:
        app, roll = self._app, entry.roll
        if (foe := foe_of(app, roll, self._seat)) is None or entry.is_struck:
            return
        if not roll.missing:
            say_what_is_full(app, app.marking.follow(entry, counts=not entry.is_withheld))
        elif foe.is_hidden and awaits_hidden_dice(roll) and not roll.offers:
            throw_hidden_dice(app, self._seat, roll, derive.numbered(roll.game, foe.number).dice or {})


def foe_of(app: App, roll: Roll, seat: Seat) -> Opponent | None:
    """A roll can name any id, and counts only against an opponent of its own scene, or one hidden for a call."""
    occasion = roll.occasion
    foe, scene = app.library.opponent(occasion.foe), app.campaigns.scene(occasion.scene)
    is_here = occasion.campaign == seat.campaign and (scene is None or scene.campaign == seat.campaign)
    if foe is None or not is_here:
        return None
    is_in_the_scene = scene is not None and foe.scene == occasion.scene
    return foe if is_in_the_scene or (foe.is_hidden and not foe.scene) else None


def awaits_hidden_dice(roll: Roll) -> bool:
    return bool(roll.missing) and not roll.is_game_masters and roll.spoken is None


def throw_hidden_dice(app: App, seat: Seat, roll: Roll, dice: Sizes) -> None:
    """The faces follow from the game master's key and the roll's id, so every tab of theirs throws the same."""
    sizes = {pool.id: pool.size or dice.get(pool.id, 0) for pool in roll.missing}
    throw = Throw(roll_faces(roll.game, sizes, roll.setup.sizes | sizes, Derived(seat.key, roll.id)))
    whole = roll.after(throw)
    if whole.outcome is None:
        raise CounterpoolError("These dice give no outcome.")
    foe = foe_of(app, roll, seat)
    # The verdict comes first, as it does for the others, so that all have the same roll once the dice are shown.
    app.ledger.record(Spoke(roll.id, Verdict(whole.outcome.id, whole.dominant.id if whole.dominant else "")))
    app.ledger.record(Threw(roll.id, throw, is_hidden=True))
    if foe and (entry := app.ledger.entry(roll.id)):
        # Only this phone knows whether the opponent has a clock.
        occasion = roll.occasion._replace(is_conflict=foe.is_in_conflict)
        say_what_is_full(app, app.marking.follow(entry._replace(roll=replace(entry.roll, occasion=occasion))))


def say_what_is_full(app: App, marks: list[Marked]) -> None:
    """A hidden clock is not announced, as the screen may be shared."""
    shown = [mark for mark in marks if mark.fills and not app.things.raw(mark.thing).value("hidden")]
    if said := " ".join(tracks.is_full(app.marking.name(mark.thing), mark.track) for mark in shown):
        if app.toast.fall is None:
            app.toast = Toast(said)
        app.effects.announce(said)
