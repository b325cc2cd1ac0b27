"""The game master's hidden dice: throwing those that are not thrown automatically, and showing them to the table."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.app.sync.hidden_dice import HiddenDice, awaits_hidden_dice
from counterpool.app.sync.session import Session, session_of
from counterpool.play.facts.fact import roll_subject
from counterpool.play.table.roll import Roll
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, series


@action
def throw(
    library: Library,
    current: CurrentTable,
    connection: LiveConnection,
    settler: Settler,
    hidden_dice: HiddenDice,
    roll: str,
    number: str = "",
) -> None:
    session, waiting = _roll_in_feed(library, current, connection, roll)
    if not awaits_hidden_dice(waiting):
        raise CounterpoolError("That roll has its verdict already.")
    foe = settler.foe_of(waiting)
    size = foe.number if foe else checks.whole(number, series(pool.name for pool in waiting.missing))
    hidden_dice.throw(waiting, size, session.membership)


@action
def reveal(
    ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection, hidden_dice: HiddenDice, roll: str
) -> None:
    _, whole = _roll_in_feed(library, current, connection, roll)
    if not whole.missing:
        hidden_dice.reveal(whole)
        ui.say("The table sees those dice now.")


def _roll_in_feed(
    library: Library, current: CurrentTable, connection: LiveConnection, roll_id: str
) -> tuple[Session, Roll]:
    session = session_of(current, connection)
    if session and session.membership.is_master and (item := session.feed.items.get(roll_id)):
        subject = roll_subject(roll_id)
        library.store.ledger.recall(subject, [row for row in item.rows.values() if subject in row["about"]])
        if entry := library.log.in_memory(roll_id):
            return session, entry.roll
    raise CounterpoolError("That roll is no longer in the feed.")
