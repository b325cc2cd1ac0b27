"""Debts on offer. Each follows from a roll, and stays until it is taken or waived."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.marks import track_label
from counterpool.app.services import fallen
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.consequences import MAX_CONSEQUENCES
from counterpool.play.campaign.corruption import Price
from counterpool.play.campaign.debts import PRICE, Debt, oldest_first
from counterpool.play.campaign.tracks import Track
from counterpool.play.facts.fact import Marked
from counterpool.validation.errors import CounterpoolError
from counterpool.words import sheets
from counterpool.words.numbers import signed
from counterpool.words.times import when

AT_THE_TABLE = 4


class DebtOffer(NamedTuple):
    """A debt's button, which has a `label` and a `cost`. Where there is nothing to tap, there is a `note` instead."""

    roll: str
    cause: str
    label: str
    cost: str
    about: str  # the roll that brought it
    note: str
    is_settled: bool
    can_waive: bool


class DebtOffers(NamedTuple):
    offers: list[DebtOffer]
    more: int


@dataclass
class JustSettled:
    """The debts that were just settled, and whether each was taken.

    They keep their places until the screen or the roll changes, so that a double tap cannot land on the next one.
    """

    shown_on: object = None  # the screen, and the roll on show
    debts: dict[Debt, bool] = field(default_factory=dict)


def owed(
    ui: Ui, library: Library, current: CurrentTable, is_wanted: Callable[[Debt], bool], most: int = AT_THE_TABLE
) -> DebtOffers:
    """The newest of the debts wanted, leaving out those whose holders are gone or are someone else's."""
    settled = _just_settled(ui, current)
    waiting = [debt for debt in library.world.all_debts if is_wanted(debt) and library.is_ours(debt.holder)]
    kept = [debt for debt in settled if debt not in waiting and is_wanted(debt) and library.is_ours(debt.holder)]
    offers = [
        _offer(ui, library, debt, settled[debt] if debt in kept else None)
        for debt in oldest_first([*waiting[-most:], *kept])
    ]
    return DebtOffers(offers, max(0, len(waiting) - most))


def in_the_campaign(ui: Ui, library: Library, current: CurrentTable, but_roll: str = "") -> DebtOffers:
    holders = {*current.playable_ids, current.table.roller_id}

    def is_here(debt: Debt) -> bool:
        if debt.holder in holders or debt.holder in current.saved_opponents:
            return True
        scene = library.campaigns.scene(debt.scene)
        return scene is not None and scene.campaign == current.campaign_id

    return owed(ui, library, current, lambda debt: debt.roll != but_roll and is_here(debt))


def of_a_roll(ui: Ui, library: Library, current: CurrentTable, roll_id: str) -> list[DebtOffer]:
    return owed(ui, library, current, lambda debt: debt.roll == roll_id, MAX_CONSEQUENCES + 1).offers


def _offer(ui: Ui, library: Library, debt: Debt, was_taken: bool | None) -> DebtOffer:
    holder, effect = library.name(debt.holder), debt.effect
    if isinstance(effect, Price):
        label, cost = f"{holder} gives in:", sheets.cost(effect)
        notes = {True: f"{holder} has paid.", False: f"{holder} was let off."}
    else:
        whose = track_label(library, debt.holder, Track(effect.id, effect.track, effect.size), debt.scene)
        label, cost = "Consequence:", f"{whose} {signed(effect.boxes)}"
        notes = {True: f"Taken: {cost}.", False: f"Waived: {cost}."}
    note = "" if debt.can_be_taken_by(library.character(debt.holder)) else f"{holder} has nothing left to pay with."
    is_settled = was_taken is not None
    return DebtOffer(
        debt.roll,
        debt.cause,
        label,
        cost,
        about=", ".join(filter(None, [debt.cause and debt.who, debt.name, when(debt.time, ui.device.zone)])),
        note=notes[bool(was_taken)] if is_settled else note,
        is_settled=is_settled,
        can_waive=library.may_rule_on(debt.roll) and not is_settled,
    )


def _just_settled(ui: Ui, current: CurrentTable) -> dict[Debt, bool]:
    memory, shown_on = ui.memory(JustSettled), (ui.route, current.roll.id if current.roll else "")
    if memory.shown_on != shown_on:
        memory.shown_on, memory.debts = shown_on, {}
    return memory.debts


@action
def take(
    ui: Ui, library: Library, current: CurrentTable, ruling_service: RulingService, roll: str, cause: str = PRICE
) -> None:
    debt = _need(library, roll, cause)
    taken = ruling_service.take(debt)
    _just_settled(ui, current)[debt] = True
    if isinstance(taken, Marked):
        ui.say(library.describe_track(taken), undo=True)
    elif isinstance(debt.effect, Price):
        ui.say(sheets.after_step(library.need_character(debt.holder), debt.effect, "gives in"), undo=True)
        fallen.announce_fall(ui, library, debt.holder)


@action
def waive(
    ui: Ui, library: Library, current: CurrentTable, ruling_service: RulingService, roll: str, cause: str = PRICE
) -> None:
    debt = _need(library, roll, cause)
    ruling_service.waive(debt)
    _just_settled(ui, current)[debt] = False
    ui.say(_offer(ui, library, debt, was_taken=False).note, undo=True)


def _need(library: Library, roll_id: str, cause: str) -> Debt:
    for debt in library.world.debts.get(roll_id, ()):
        if debt.cause == cause and library.entities.raw(debt.holder).exists:
            return debt
    raise CounterpoolError("That has already been paid or waived.")
