"""Second throws: choosing dice, seeing what the throw may bring, and taking it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.screens.components.dice import RollDisplay, with_choices
from counterpool.app.screens.table import rolling, tray
from counterpool.app.state import App
from counterpool.chances import outlook
from counterpool.play.campaign.character import Trait
from counterpool.play.facts.fact import Threw
from counterpool.play.table.rethrows import Offer, Rethrow, offer_of
from counterpool.play.table.roll import Roll
from counterpool.play.table.throwing import SecondIntent
from counterpool.rules import again
from counterpool.rules.again import Handful, Places, Spot, by_pool, spots_in
from counterpool.rules.scoring import Dice
from counterpool.rules.talents import Effect
from counterpool.validation.errors import CounterpoolError, series
from counterpool.words.numbers import count
from counterpool.words.pools import pools_phrase
from counterpool.words.prospects import Stake, stakes


@dataclass
class Chosen:
    """The dice that are tapped, for as long as the same dice lie there."""

    lying: object = None
    spots: set[Spot] = field(default_factory=set)


class Choice(NamedTuple):
    """An offer as it is shown. Without a `button`, dice have still to be chosen."""

    kind: Rethrow
    name: str
    button: str
    advice: str
    stakes: list[Stake]


class Again(NamedTuple):
    display: RollDisplay
    choices: list[Choice]
    barred: str


def shown(app: App, roll: Roll) -> Again:
    offers, display = _offers(app, roll), tray.display_for(app, roll)
    if free := {spot for offer in offers if offer.picks for spot in spots_in(offer.free.places)}:
        display = with_choices(display, free, _chosen(app, roll))
    return Again(display, [_choice(app, roll, offer) for offer in offers], _barred(roll))


@action
def choose(app: App, pool: str, place: int) -> None:
    roll = rolling.current(app)
    chosen, most = _chosen(app, roll), max((offer.picks for offer in _offers(app, roll)), default=0)
    if (pool, place) not in chosen and len(chosen) >= most:
        raise CounterpoolError(f"At most {count(most, 'die', 'dice')} can be thrown again. Tap one to put it back.")
    chosen ^= {(pool, place)}
    app.effects.reveal("result")


@action
def take(app: App, kind: Rethrow) -> None:
    throw(app, kind, {})


def throw(app: App, kind: Rethrow, real: Dice) -> None:
    roll = rolling.current(app)
    offer, handful = picked_up(app, kind)

    def land(rolls: list[Roll]) -> None:
        rolling.show(app, roll.id, Threw(roll.id, rolls[0].throws[-1]))
        if kind is Rethrow.PICKS:
            rolling.spend(app, roll.character, _picking_talents(app, roll))

    rolling.cast(app, [SecondIntent(roll, offer, handful)], real, land)


def picked_up(app: App, kind: Rethrow) -> tuple[Offer, Handful]:
    roll = rolling.current(app)
    offer = offer_of(kind, _offers(app, roll))
    return offer, offer.handful(_places(app, roll, offer))


def _offers(app: App, roll: Roll) -> list[Offer]:
    """None for someone else's roll, or once the roll's price or a consequence has been settled."""
    offers, entry = roll.offers, app.ledger.shown
    is_anothers = roll.context.is_posted or not app.memberships.has_rolled(roll.id, roll.context.campaign)
    if not offers or app.guest_roll or is_anothers or (entry and entry.is_final):
        return []
    is_spent = any(trait.is_spent for trait in _picking_talents(app, roll))
    return [offer for offer in offers if not (is_spent and offer.kind is Rethrow.PICKS)]


def _picking_talents(app: App, roll: Roll) -> list[Trait]:
    """The roll's talents that throw chosen dice, as they now are on its character's sheet."""
    sheet = app.library.character(roll.character) if roll.character else None
    traits = sheet.traits if sheet else ()
    return [trait for trait in traits if trait.effect is Effect.PICKS and trait.talent in roll.setup.talents]


def _chosen(app: App, roll: Roll) -> set[Spot]:
    memory, lying = app.memory(Chosen), (roll.id, len(roll.throws))
    if memory.lying != lying:
        memory.lying, memory.spots = lying, set()
    return memory.spots


def _places(app: App, roll: Roll, offer: Offer) -> Places:
    return by_pool(_chosen(app, roll)) if offer.picks else offer.free.places


def _choice(app: App, roll: Roll, offer: Offer) -> Choice:
    try:
        handful = offer.handful(_places(app, roll, offer))
    except CounterpoolError:
        pools = [roll.game.pool(pool) for pool, places in offer.free.places.items() if places]
        advice = f"tap up to {offer.picks} of {pools_phrase(roll.game, pools)} to throw again."
        return Choice(offer.kind, offer.name, "", advice, [])
    choice = Choice(offer.kind, offer.name, f"{offer.name}: {count(sum(handful.dice.values()), 'die', 'dice')}", "", [])
    if roll.missing or not app.prefs.odds:
        return choice
    result, is_the_games = roll.result, offer.kind is Rethrow.GAME
    key = ("again", roll.id, len(roll.throws), offer.kind, *spots_in(handful.places))
    job = app.jobs.want(key, lambda: outlook.prospect(result, handful, is_the_games=is_the_games))
    if job.value is None:
        return choice._replace(advice=job.error or "Working out the odds…")
    return choice._replace(stakes=stakes(result, job.value))


def _barred(roll: Roll) -> str:
    rule, is_taken = roll.game.again, roll.result.first is not None
    flags = again.barring(roll.result)
    return f"{series(flag.name for flag in flags)} bars {rule.name}." if rule and flags and not is_taken else ""
