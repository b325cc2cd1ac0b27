"""Corruption's price. It follows from a roll, and stays on offer until it is paid or waived."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.services import fallen
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.corruption import Debt, oldest_first
from counterpool.validation.errors import CounterpoolError
from counterpool.words import sheets
from counterpool.words.times import when

AT_THE_TABLE = 4


class PriceOffer(NamedTuple):
    roll: str
    who: str
    cost: str  # empty for someone who cannot pay
    about: str  # the roll that brought it
    settled: str = ""  # how, if it just has been
    can_waive: bool = True


@dataclass
class JustPaidOrWaived:
    """The debts that were just settled.

    They keep their places until the screen or the roll changes, so that a double tap cannot land on the next price.
    """

    shown_on: object = None  # the screen, and the roll on show
    debts: dict[str, tuple[Debt, str]] = field(default_factory=dict)


class PriceOffers(NamedTuple):
    offers: list[PriceOffer]
    more: int


def owed(
    ui: Ui, library: Library, current: CurrentTable, is_wanted: Callable[[Debt], bool], most: int = AT_THE_TABLE
) -> PriceOffers:
    """The newest of the debts wanted, leaving out those of characters who are gone."""

    def wanted(debts: Iterable[Debt]) -> list[Debt]:
        return oldest_first(debt for debt in debts if is_wanted(debt) and library.is_ours(debt.character))

    unsettled = wanted(library.world.debts.values())
    settled = wanted(debt for debt, _ in _just_paid_or_waived(ui, current).values())
    offers = (offer_for(ui, library, current, debt.roll) for debt in oldest_first({*unsettled[-most:], *settled}))
    return PriceOffers([offer for offer in offers if offer], max(0, len(unsettled) - most))


def offer_for(ui: Ui, library: Library, current: CurrentTable, roll_id: str) -> PriceOffer | None:
    debt, how = library.world.debts.get(roll_id), ""
    if debt is None and roll_id in _just_paid_or_waived(ui, current):
        debt, how = _just_paid_or_waived(ui, current)[roll_id]
    if debt is None or (sheet := library.character(debt.character)) is None:
        return None
    if not library.memberships.may_change(debt.character):
        return None
    cost = sheets.cost(debt.price) if debt.price.can_be_paid_by(sheet) else ""
    about = ", ".join(filter(None, [debt.name, when(debt.time, ui.device.zone)]))
    return PriceOffer(debt.roll, sheet.name, cost, about, how, can_waive=library.may_rule_on(debt.roll))


def _just_paid_or_waived(ui: Ui, current: CurrentTable) -> dict[str, tuple[Debt, str]]:
    memory, shown_on = ui.memory(JustPaidOrWaived), (ui.route, current.roll.id if current.roll else "")
    if memory.shown_on != shown_on:
        memory.shown_on, memory.debts = shown_on, {}
    return memory.debts


@action
def pay(ui: Ui, library: Library, current: CurrentTable, ruling_service: RulingService, roll: str) -> None:
    debt = _need(library, roll)
    ruling_service.pay(debt)
    _just_paid_or_waived(ui, current)[roll] = debt, "has paid"
    ui.say(sheets.after_step(library.need_character(debt.character), debt.price, "gives in"), undo=True)
    fallen.announce_fall(ui, library, debt.character)


@action
def waive(ui: Ui, library: Library, current: CurrentTable, ruling_service: RulingService, roll: str) -> None:
    debt = _need(library, roll)
    sheet = library.need_character(debt.character)
    ruling_service.let_off(debt)
    _just_paid_or_waived(ui, current)[roll] = debt, "was let off"
    ui.say(f"Let {sheet.name} off.", undo=True)


def _need(library: Library, roll_id: str) -> Debt:
    if (debt := library.world.debts.get(roll_id)) is None:
        raise CounterpoolError("That price has already been paid or waived.")
    return debt
