"""Second throws: choosing dice, seeing what the throw may bring, and taking it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import options_after
from counterpool.app.screens.components.dice import RollDisplay, display_of, with_choices
from counterpool.app.screens.components.options_after import LineChoice
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rolls import RollService
from counterpool.app.storage.library import Library
from counterpool.chances import outlook
from counterpool.play.campaign.character import Trait
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.table.rethrows import Offer, Rethrow, offer_of
from counterpool.play.table.roll import Roll
from counterpool.play.table.throwing import SecondIntent
from counterpool.rules import again
from counterpool.rules.again import Handful, Places, Spot, by_pool, spots_in
from counterpool.rules.scoring import Dice, score
from counterpool.rules.talents import Effect
from counterpool.validation.errors import CounterpoolError, series
from counterpool.words.named_rolls import option_label
from counterpool.words.numbers import count
from counterpool.words.pools import pools_phrase
from counterpool.words.prospects import Stake, stakes


@dataclass
class PickedDice:
    """The dice that are chosen for a second throw. The choice is cleared when the roll or its dice change."""

    throw: object = None  # the roll's id, and how many throws it has had
    spots: set[Spot] = field(default_factory=set)


@dataclass
class LastDisplay:
    roll: Roll | None = None
    display: RollDisplay | None = None


class SecondThrowChoice(NamedTuple):
    """An offer as it is shown. Without a `button`, dice have still to be chosen."""

    kind: Rethrow
    name: str
    button: str
    advice: str
    stakes: list[Stake]
    option: str = ""
    has_dice: bool = True


class SecondThrowPanel(NamedTuple):
    display: RollDisplay
    choices: list[SecondThrowChoice]
    barred: str
    lines: list[LineChoice]


def shown(ui: Ui, library: Library, current: CurrentTable, roll: Roll) -> SecondThrowPanel:
    offers, display = _offers(library, current, roll), _display(ui, roll)
    if free := {spot for offer in offers if offer.picks for spot in spots_in(offer.free.places)}:
        display = with_choices(display, free, _chosen(ui, roll))
    choices = [_choice(ui, library, roll, offer) for offer in offers]
    return SecondThrowPanel(display, choices, _barred(roll), options_after.line_choices(ui, library, roll, offers))


@action
def choose(ui: Ui, library: Library, current: CurrentTable, pool: str, place: int) -> None:
    roll = current.need_roll()
    chosen, most = _chosen(ui, roll), max((offer.picks for offer in _offers(library, current, roll)), default=0)
    if (pool, place) not in chosen and len(chosen) >= most:
        raise CounterpoolError(f"At most {count(most, 'die', 'dice')} can be thrown again. Tap one to put it back.")
    chosen ^= {(pool, place)}
    ui.effects.reveal("result")


@action
def take(
    ui: Ui, library: Library, current: CurrentTable, roll_service: RollService, kind: Rethrow, option: str = ""
) -> None:
    throw(ui, library, current, roll_service, kind, {}, option)


def throw(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    roll_service: RollService,
    kind: Rethrow,
    real: Dice,
    option: str = "",
) -> None:
    roll = current.need_roll()
    offer, handful = picked_up(ui, library, current, kind, option)
    roll_service.throw_again(SecondIntent(roll, offer, handful), real, _picking_talents(library, roll))


def picked_up(
    ui: Ui, library: Library, current: CurrentTable, kind: Rethrow, option: str = ""
) -> tuple[Offer, Handful]:
    roll = current.need_roll()
    offer = options_after.with_line(ui, library, roll, offer_of(kind, _offers(library, current, roll), option))
    return offer, offer.handful(_places(ui, roll, offer))


def _offers(library: Library, current: CurrentTable, roll: Roll) -> list[Offer]:
    return [] if current.guest_roll else offers_for(library, current.entry or LogEntry(roll))


def offers_for(library: Library, entry: LogEntry) -> list[Offer]:
    """The second throws on offer. There are none for someone else's roll, or once a debt is settled."""
    roll, offers = entry.roll, entry.roll.offers
    is_anothers = roll.context.came_by_link or not library.memberships.has_rolled(roll.id, roll.context.campaign)
    if not offers or is_anothers or entry.is_final:
        return []
    is_spent = any(trait.is_spent for trait in _picking_talents(library, roll))
    allowed = (offer for offer in offers if options_after.is_allowed(library, roll, offer))
    return [offer for offer in allowed if not (is_spent and offer.kind is Rethrow.PICKS)]


def _picking_talents(library: Library, roll: Roll) -> list[Trait]:
    """The roll's talents that throw chosen dice, as they now are on its character's sheet."""
    sheet = library.character(roll.character) if roll.character else None
    traits = sheet.traits if sheet else ()
    return [trait for trait in traits if trait.effect is Effect.PICKS and trait.talent in roll.setup.talents]


def _chosen(ui: Ui, roll: Roll) -> set[Spot]:
    memory, throw_key = ui.memory(PickedDice), (roll.id, len(roll.throws))
    if memory.throw != throw_key:
        memory.throw, memory.spots = throw_key, set()
    return memory.spots


def _places(ui: Ui, roll: Roll, offer: Offer) -> Places:
    return by_pool(_chosen(ui, roll)) if offer.picks else offer.free.places


def _choice(ui: Ui, library: Library, roll: Roll, offer: Offer) -> SecondThrowChoice:
    try:
        handful = offer.handful(_places(ui, roll, offer))
    except CounterpoolError:
        pools = [roll.game.pool(pool) for pool, places in offer.free.places.items() if places]
        advice = f"tap up to {offer.picks} of {pools_phrase(roll.game, pools)} to throw again."
        return SecondThrowChoice(offer.kind, offer.name, "", advice, [])
    button = f"{offer.name}: {count(sum(handful.dice.values()), 'die', 'dice')}"
    result, is_the_games = roll.result, offer.kind is Rethrow.GAME
    if offer.option and (option := roll.game.sheet.option(offer.option)):
        button = option_label(roll.game.sheet, option)
        result = score(result.game, result.dice, result.sizes, result.bonus + option.bonus, result.first)
    choice = SecondThrowChoice(offer.kind, offer.name, button, "", [], offer.option, bool(handful.dice))
    if roll.missing or not library.prefs.odds:
        return choice
    key = ("again", roll.id, len(roll.throws), offer.kind, offer.option, *spots_in(handful.places))
    job = ui.jobs.want(key, lambda: outlook.prospect(result, handful, is_the_games=is_the_games))
    if job.value is None:
        return choice._replace(advice=job.error or "Working out the odds…")
    return choice._replace(stakes=stakes(roll.result, job.value, is_priced=bool(offer.option)))


def _barred(roll: Roll) -> str:
    rule, is_taken = roll.game.again, roll.result.first is not None
    flags = again.barring(roll.result)
    return f"{series(flag.name for flag in flags)} bars {rule.name}." if rule and flags and not is_taken else ""


def _display(ui: Ui, roll: Roll) -> RollDisplay:
    """The roll on show as it is drawn, which is worked out once and not at every tap."""
    memory = ui.memory(LastDisplay)
    if memory.display is None or memory.roll is not roll:
        memory.roll, memory.display = roll, display_of(roll)
    return memory.display
