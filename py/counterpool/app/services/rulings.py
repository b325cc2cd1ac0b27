"""Deciding what becomes of a roll: paying or waiving its costs, overruling its marks, striking it or accepting it."""

from counterpool.app.runtime.parts import Part
from counterpool.app.services.settler import RollSettled, Settler
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.records import LinkProgress
from counterpool.play.campaign.debts import Debt
from counterpool.play.campaign.rulings import MAX_RULINGS, Ruling, ruling_on
from counterpool.play.facts.fact import Check, Checked, CorruptionStep, Marked, Struck, Waived
from counterpool.validation.errors import CounterpoolError


class RulingService(Part):
    def __init__(self, library: Library, writer: FactWriter, settler: Settler) -> None:
        self._library = library
        self._writer = writer
        settler.listeners.append(self._keep_for_the_next_link)

    def take(self, debt: Debt) -> CorruptionStep | Marked:
        taken = debt.taken(self._library.character(debt.holder), self._library.tracks(debt.holder))
        if isinstance(taken, Marked):
            return self._writer.mark(taken)
        self._writer.record(taken)
        return taken

    def waive(self, debt: Debt) -> None:
        self._writer.record(Waived(debt.roll, debt.cause))

    def overrule(self, mark: Marked, boxes: int) -> Marked:
        if not self._library.can_revise(mark):
            raise CounterpoolError(f"{mark.track.name} has been set anew since that roll. Change the track itself.")
        return self._writer.mark(mark._replace(boxes=boxes, by_hand=True))

    def strike(self, roll_id: str) -> None:
        self._writer.record(Struck(roll_id, refunds=True))

    def accept(self, roll_id: str) -> None:
        """Let a roll count, though it is a second answer or faced other dice than were asked for."""
        self._writer.record(Checked(roll_id, Check.ACCEPTED))

    def _keep_for_the_next_link(self, settled: RollSettled) -> None:
        """Keep the ruling on a roll that came by link, until its player acknowledges it."""
        library, roll = self._library, settled.entry.roll
        if not (roll.context.came_by_link and roll.character):
            return
        progress = library.link_progress(roll.character) or LinkProgress()
        ruling = ruling_on(settled.entry)
        earlier = next((each for each in progress.rulings if each.roll == roll.id), Ruling(roll.id))
        if ruling != earlier._replace(clock=0):
            others = [each for each in progress.rulings if each is not earlier]
            rulings = (*others, ruling._replace(clock=library.clock))[-MAX_RULINGS:]
            library.note_link_progress(roll.character, progress._replace(rulings=rulings))
