"""The game master's hidden dice: throwing those that wait for a word, and showing them to the table."""

from counterpool.app.runtime.actions import action
from counterpool.app.state import App
from counterpool.app.sync import host_tasks
from counterpool.app.sync.session import Session, session_of
from counterpool.play.facts.fact import Threw, roll_subject
from counterpool.play.table import derive
from counterpool.play.table.roll import Roll
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, series


@action
def throw(app: App, roll: str, number: str = "") -> None:
    session, waiting = _at_hand(app, roll)
    if not host_tasks.awaits_hidden_dice(waiting):
        raise CounterpoolError("That roll has its verdict already.")
    foe = host_tasks.foe_of(app, waiting, session.membership)
    size = foe.number if foe else checks.whole(number, series(pool.name for pool in waiting.missing))
    host_tasks.throw_hidden_dice(app, session.membership, waiting, derive.numbered(waiting.game, size).dice or {})


@action
def reveal(app: App, roll: str) -> None:
    _, whole = _at_hand(app, roll)
    if not whole.missing:
        app.ledger.record(Threw(whole.id, next(each for each in reversed(whole.throws) if each.by is None)))
        app.say("The table sees those dice now.")


def _at_hand(app: App, roll_id: str) -> tuple[Session, Roll]:
    session = session_of(app)
    if session and session.membership.is_master and (item := session.feed.items.get(roll_id)):
        subject = roll_subject(roll_id)
        app.ledger.recall(subject, [row for row in item.rows.values() if subject in row["about"]])
        if entry := app.ledger.entry(roll_id):
            return session, entry.roll
    raise CounterpoolError("That roll is no longer in the feed.")
