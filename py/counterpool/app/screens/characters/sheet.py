"""One character's sheet. Each field is a fact as it changes, so two tabs can work on the same sheet."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.characters import corruption_history
from counterpool.app.screens.characters.corruption_history import CorruptionPanel
from counterpool.app.screens.components import debts, notation_fields, share, share_payload
from counterpool.app.screens.components.choices import Option, campaign_name
from counterpool.app.services import fallen
from counterpool.app.state import App, Screen
from counterpool.formats.entities import CHARACTER
from counterpool.formats.ids import new_id
from counterpool.formats.talents import read_talent_word, talent_word
from counterpool.play.campaign import corruption
from counterpool.play.campaign.campaign import NO_PARTY
from counterpool.play.campaign.character import MAX_TRAITS, TERM_KINDS, Character, SavedRoll, Trait, TraitKind
from counterpool.play.campaign.corruption import Price
from counterpool.play.campaign.examples import sheet_numbers, sheet_pools
from counterpool.play.campaign.tracks import Tracks
from counterpool.play.facts.fact import CorruptionStep
from counterpool.play.table.rules import Rules, belongs
from counterpool.rules.game import Game, checked
from counterpool.rules.talents import Effect, Talent, possible_talents
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words import sheets
from counterpool.words.numbers import plain_number
from counterpool.words.talents import kind_name

DEBTS_ON_A_SHEET = 50
NEW_NOTATION = "on a sheet"
TRAIT_ID_LENGTH = 8  # short for the sake of links, and random so that none ever comes round again


class Number(NamedTuple):
    key: str
    label: str
    value: int


class Line(NamedTuple):
    trait: Trait
    hint: str
    effect: str
    has_value: bool


class Section(NamedTuple):
    """The traits of one kind. Only talents have `effects` to choose from."""

    kind: TraitKind
    heading: str
    lines: list[Line]
    usual_value: int
    effects: dict[str, str]


@dataclass(frozen=True)
class AbsentView(View):
    template = "screens/characters/absent.html"
    id: str
    name: str  # of a sheet whose game has gone; empty if the sheet has


@dataclass(frozen=True)
class SheetView(View):
    template = "screens/characters/sheet.html"
    id: str
    name: str
    pools: list[Number]
    numbers: list[Number]
    stats: list[Number]
    parties: dict[str, str]
    party: str
    tracks: Tracks
    notes: str
    slide: CorruptionPanel | None
    owed: debts.Owed
    sections: list[Section]
    saved_rolls: list[Option]
    mistake: notation_fields.Mistake | None
    is_ours: bool
    shareable: share_payload.Ready | None


def view(app: App) -> SheetView | AbsentView:
    sheet = app.library.character(app.opened)
    if sheet is None or app.library.find(sheet.game) is None:
        return AbsentView(app.opened, sheet.name if sheet else "")
    game = _game(app)
    pools = [
        Number(pool.id, f"Permanent {pool.name}" if pool.id == game.push else pool.name, sheet.pools.get(pool.id, 0))
        for pool in sheet_pools(game)
    ]
    stats = game.stats.kinds if game.stats else ()
    return SheetView(
        id=app.opened,
        name=sheet.name,
        pools=pools,
        numbers=[
            Number(number.id, number.name, sheet.numbers.get(number.id, number.default))
            for number in sheet_numbers(game)
        ],
        stats=[Number(stat.name, stat.name, sheet.stats.get(stat.name, 0)) for stat in stats],
        parties=_parties(app, game),
        party=sheet.campaign,
        tracks=sheet.tracks,
        notes=app.library.notes(app.opened),
        slide=corruption_history.shown(app, app.opened, sheet, game),
        owed=debts.owed(app, lambda debt: debt.character == app.opened, DEBTS_ON_A_SHEET),
        sections=[_section(sheet, game, kind) for kind in (*(TERM_KINDS if game.terms else ()), TraitKind.TALENT)],
        saved_rolls=[Option(saved.name, saved.name, note=_choices(sheet, saved, game)) for saved in sheet.rolls],
        mistake=notation_fields.refused(app, NEW_NOTATION),
        shareable=share_payload.ready(app, share.shared_character(app, app.opened)),
        is_ours=app.memberships.may_change(app.opened),
    )


def _parties(app: App, game: Game) -> dict[str, str]:
    """The campaigns that a character of this game can be in, by the label that says so."""
    first = app.campaigns.first(game)
    parties = {app.campaigns.label_for(first, game): campaign_name(app.campaigns.get(first), game)}
    for key, campaign in app.campaigns.founded().items():
        played = app.library.find(campaign.game)
        if key != first and played and belongs(game.id, played):
            parties[key] = campaign_name(campaign, played)
    return parties | {NO_PARTY: "None"}


def _section(sheet: Character, game: Game, kind: TraitKind) -> Section:
    lines = [
        Line(trait, sheets.hint(trait), _effect_key(trait.talent), trait.effect is not Effect.MISSES)
        for trait in sheet.traits
        if trait.kind is kind
    ]
    talents = possible_talents(game) if kind is TraitKind.TALENT else []
    effects = {_effect_key(talent): kind_name(talent, game) for talent in talents}
    return Section(kind, sheets.KIND_HEADINGS[kind], lines, -1 if kind is TraitKind.DISADVANTAGE else 1, effects)


def _effect_key(talent: Talent) -> str:
    return talent_word(talent._replace(value=1))


def _with_effect(trait: Trait, key: str, game: Game) -> Trait:
    talent = read_talent_word(key, game)
    return trait.with_effect(talent.effect, talent.pool)


def _choices(sheet: Character, saved: SavedRoll, game: Game) -> str:
    names = [saved.notation, saved.stat, *(trait.name for trait in sheet.traits if trait.id in saved.picks)]
    names += [
        f"{game.sized[parameter].name} {plain_number(value)}"
        for parameter, value in saved.dice
        if parameter in game.sized
    ]
    return ", ".join(name for name in names if name)


@action
def rename(app: App, value: str) -> None:
    _save(app, replace(_sheet(app), name=checks.text(value, "The character’s name", required=True)))


@action
def party(app: App, value: str) -> None:
    label = value and checks.choice(value, "party", _parties(app, _game(app)))
    if (enlisted := app.library.enlist(app.opened, label)) != app.opened:
        app.go(Route.SHEET, enlisted)
        app.say("This copy is the one at the live table. Your own stays as it was.")


@action
def pool(app: App, pool: str, value: str) -> None:
    sheet, chosen = _sheet(app), _game(app).pool(pool)
    _save(app, replace(sheet, pools=sheet.pools | {chosen.id: checks.whole(value, chosen.name)}))


@action
def number(app: App, number: str, value: str) -> None:
    sheet, chosen = _sheet(app), _game(app).parameter(number)
    _save(app, replace(sheet, numbers=sheet.numbers | {chosen.id: checked(chosen, value)}))


@action
def stat(app: App, stat: str, value: str) -> None:
    sheet = _sheet(app)
    _save(app, replace(sheet, stats=sheet.stats | {stat: checks.whole(value, stat)}))


@action
def give_in(app: App) -> None:
    """This pays the oldest price that is owed, if there is one, so that no price is paid twice."""
    if owed := app.ledger.world.debts_of(app.opened):
        debts.pay(app, owed[0].roll)
    else:
        _slide_by(app, corruption.giving_in, "gives in")
        fallen.proclaim(app, app.opened)


@action
def redeem(app: App) -> None:
    _slide_by(app, corruption.redeeming, "is redeemed")


@action
def add_trait(app: App, kind: TraitKind, name: str, number: str, effect: str = Effect.HITS) -> None:
    sheet = _sheet(app)
    if len(sheet.traits) >= MAX_TRAITS:
        raise CounterpoolError(f"A sheet holds at most {MAX_TRAITS} traits. Remove one first.")
    name = checks.text(name, f"The {kind}’s name", required=True)
    trait = Trait(new_id(TRAIT_ID_LENGTH), kind, name, _value(kind, number, name))
    if trait.is_talent:
        trait = _with_effect(trait, effect, _game(app))
    _save(app, replace(sheet, traits=(*sheet.traits, trait)))
    app.effects.announce(f"Added {name}. {sheets.hint(trait)}")


@action
def trait_name(app: App, trait: str, value: str) -> None:
    old = _trait(app, trait)
    _save_trait(app, old._replace(name=checks.text(value, f"The {old.kind}’s name", required=True)))


@action
def trait_value(app: App, trait: str, value: str) -> None:
    old = _trait(app, trait)
    _save_trait(app, old._replace(value=_value(old.kind, value, old.name)))


@action
def trait_effect(app: App, trait: str, value: str) -> None:
    _save_trait(app, _with_effect(_trait(app, trait), value, _game(app)))


@action
def trait_once(app: App, trait: str, value: bool) -> None:
    _save_trait(app, _trait(app, trait)._replace(once=value, spent=False))


@action
def add_notation(app: App, name: str, dice: str) -> None:
    tidy = notation_fields.wanted(notation_fields.type_in(app, NEW_NOTATION, dice))
    saved = SavedRoll(checks.text(name, "The roll’s name") or tidy[: checks.MAX_NAME], notation=tidy)
    _save(app, _sheet(app).with_roll(saved))
    app.say(f"Saved “{saved.name}”.", undo=True)


@action
def remove_trait(app: App, trait: str) -> None:
    sheet, gone = _sheet(app), _trait(app, trait)
    _save(app, replace(sheet, traits=tuple(other for other in sheet.traits if other.id != gone.id)))
    app.say(f"Removed {gone.name}.", undo=True)


@action
def remove_roll(app: App, name: str) -> None:
    sheet = _sheet(app)
    _save(app, replace(sheet, rolls=tuple(saved for saved in sheet.rolls if saved.name != name)))
    app.say(f"Removed {name}.", undo=True)


def _sheet(app: App) -> Character:
    return app.entities.need(CHARACTER, app.opened)


def _game(app: App) -> Game:
    """In the words of the character's own campaign."""
    sheet = _sheet(app)
    game = app.library.need(sheet.game)
    return Rules(game, app.campaigns.get(app.campaigns.or_first(sheet.campaign, game)).setting).shown


def _trait(app: App, trait_id: str) -> Trait:
    for trait in _sheet(app).traits:
        if trait.id == trait_id:
            return trait
    raise CounterpoolError("That trait is no longer on the sheet.")


def _value(kind: TraitKind, value: str, name: str) -> int:
    return checks.whole(value, name) if kind is TraitKind.TALENT else checks.signed_dice(value, name)


def _save(app: App, sheet: Character) -> None:
    app.entities.put(CHARACTER, app.opened, sheet)


def _save_trait(app: App, changed: Trait) -> None:
    sheet = _sheet(app)
    _save(app, replace(sheet, traits=tuple(changed if trait.id == changed.id else trait for trait in sheet.traits)))


def _slide_by(app: App, steps: Callable[[Character, Price], dict[str, int]], what: str) -> None:
    game = _game(app)
    if (price := corruption.price_in(game)) is None:
        raise CounterpoolError(f"{game.name} has no rule for giving in.")
    app.ledger.record(CorruptionStep(app.opened, steps(_sheet(app), price)))
    app.say(sheets.standing(_sheet(app), price, what), undo=True)


SCREEN = Screen(view)
