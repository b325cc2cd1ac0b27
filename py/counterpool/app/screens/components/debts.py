"""Corruption's price. It follows from a roll, and stays on offer until it is paid or waived."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.services import fallen
from counterpool.app.state import App
from counterpool.formats.entities import CHARACTER
from counterpool.play.campaign.corruption import Debt, giving_in, oldest_first
from counterpool.play.facts.fact import CorruptionStep, Waived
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
class JustSettled:
    """These keep their places until the scene changes, so that a double tap cannot land on the next price."""

    scene: object = None
    debts: dict[str, tuple[Debt, str]] = field(default_factory=dict)


class Owed(NamedTuple):
    offers: list[PriceOffer]
    more: int


def owed(app: App, is_wanted: Callable[[Debt], bool], most: int = AT_THE_TABLE) -> Owed:
    """The newest of the debts wanted, leaving out those of characters who are gone."""

    def wanted(debts: Iterable[Debt]) -> list[Debt]:
        return oldest_first(debt for debt in debts if is_wanted(debt) and app.marking.is_ours(debt.character))

    unsettled = wanted(app.ledger.world.debts.values())
    settled = wanted(debt for debt, _ in _just_settled(app).values())
    offers = (offer_for(app, debt.roll) for debt in oldest_first({*unsettled[-most:], *settled}))
    return Owed([offer for offer in offers if offer], max(0, len(unsettled) - most))


def offer_for(app: App, roll_id: str) -> PriceOffer | None:
    debt, how = app.ledger.world.debts.get(roll_id), ""
    if debt is None and roll_id in _just_settled(app):
        debt, how = _just_settled(app)[roll_id]
    if debt is None or (sheet := app.library.character(debt.character)) is None:
        return None
    if not app.memberships.may_change(debt.character):
        return None
    cost = sheets.cost(debt.price) if debt.price.can_be_paid_by(sheet) else ""
    about = ", ".join(filter(None, [debt.name, when(debt.time, app.device.zone)]))
    return PriceOffer(debt.roll, sheet.name, cost, about, how, can_waive=app.memberships.runs(debt.character))


def _just_settled(app: App) -> dict[str, tuple[Debt, str]]:
    memory, scene = app.memory(JustSettled), (app.route, app.roll.id if app.roll else "")
    if memory.scene != scene:
        memory.scene, memory.debts = scene, {}
    return memory.debts


@action
def pay(app: App, roll: str) -> None:
    debt = _need(app, roll)
    sheet = app.entities.need(CHARACTER, debt.character)
    app.ledger.record(CorruptionStep(debt.character, giving_in(sheet, debt.price), debt.roll))
    _just_settled(app)[roll] = debt, "has paid"
    app.say(sheets.standing(app.entities.need(CHARACTER, debt.character), debt.price, "gives in"), undo=True)
    fallen.proclaim(app, debt.character)


@action
def waive(app: App, roll: str) -> None:
    debt = _need(app, roll)
    sheet = app.entities.need(CHARACTER, debt.character)
    app.ledger.record(Waived(roll))
    _just_settled(app)[roll] = debt, "was let off"
    app.say(f"Let {sheet.name} off.", undo=True)


def _need(app: App, roll_id: str) -> Debt:
    if (debt := app.ledger.world.debts.get(roll_id)) is None:
        raise CounterpoolError("That price has already been paid or waived.")
    return debt
