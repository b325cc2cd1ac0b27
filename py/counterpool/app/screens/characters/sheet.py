"""One character's sheet. Each field is a fact as it changes, so two tabs can work on the same sheet."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.characters import corruption_history
from counterpool.app.screens.characters.corruption_history import CorruptionPanel
from counterpool.app.screens.components import debts, notation_fields, share, share_payload
from counterpool.app.screens.components.choices import Option, numbered
from counterpool.app.screens.components.notation_fields import NEW_SAVED_ROLL
from counterpool.app.services import fallen
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.formats.ids import new_id
from counterpool.formats.talents import read_talent_word, talent_word
from counterpool.notation.reader import read_notation
from counterpool.play.campaign import corruption
from counterpool.play.campaign.character import MAX_TRAITS, TERM_KINDS, Character, SavedRoll, Trait, TraitKind
from counterpool.play.campaign.corruption import Price
from counterpool.play.campaign.examples import sheet_numbers, sheet_pools
from counterpool.play.campaign.tracks import Tracks
from counterpool.play.table.rules import belongs
from counterpool.rules.game import Game, checked
from counterpool.rules.talents import Effect, Talent, possible_talents
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words import sheets
from counterpool.words.names import campaign_name
from counterpool.words.numbers import plain_number
from counterpool.words.talents import kind_name

DEBTS_ON_A_SHEET = 50
TRAIT_ID_LENGTH = 8  # short for the sake of links, and random so that none ever comes round again


class SheetNumber(NamedTuple):
    key: str
    label: str
    value: int


class TraitLine(NamedTuple):
    trait: Trait
    hint: str
    effect: str
    has_value: bool


class TraitSection(NamedTuple):
    """The traits of one kind. Only talents have `effects` to choose from."""

    kind: TraitKind
    heading: str
    lines: list[TraitLine]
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
    pools: list[SheetNumber]
    numbers: list[SheetNumber]
    stats: list[SheetNumber]
    parties: dict[str, str]
    party: str
    tracks: Tracks
    notes: str
    corruption: CorruptionPanel | None
    owed: debts.PriceOffers
    sections: list[TraitSection]
    saved_rolls: list[Option]
    new_notation: notation_fields.NotationField
    is_ours: bool
    shareable: share_payload.SharePayload | None


def view(ui: Ui, library: Library, current: CurrentTable) -> SheetView | AbsentView:
    sheet = library.character(ui.opened)
    if sheet is None or library.games.find(sheet.game) is None:
        return AbsentView(ui.opened, sheet.name if sheet else "")
    game = _game(ui, library)
    pools = [
        SheetNumber(
            pool.id, f"Permanent {pool.name}" if pool.id == game.push else pool.name, sheet.pools.get(pool.id, 0)
        )
        for pool in sheet_pools(game)
    ]
    stats = game.stats.kinds if game.stats else ()
    return SheetView(
        id=ui.opened,
        name=sheet.name,
        pools=pools,
        numbers=[
            SheetNumber(number.id, number.name, sheet.numbers.get(number.id, number.default))
            for number in sheet_numbers(game)
        ],
        stats=[SheetNumber(stat.name, stat.name, sheet.stats.get(stat.name, 0)) for stat in stats],
        parties=_parties(library, game),
        party=library.campaigns.or_none(sheet.campaign),
        tracks=sheet.tracks,
        notes=library.notes(ui.opened),
        corruption=corruption_history.shown(ui, library, ui.opened, sheet, game),
        owed=debts.owed(ui, library, current, lambda debt: debt.character == ui.opened, DEBTS_ON_A_SHEET),
        sections=[_section(sheet, game, kind) for kind in (*(TERM_KINDS if game.terms else ()), TraitKind.TALENT)],
        saved_rolls=[Option(saved.name, saved.name, note=_choices(sheet, saved, game)) for saved in sheet.rolls],
        new_notation=notation_fields.in_a_form(ui, NEW_SAVED_ROLL),
        shareable=share_payload.ready(ui, library, share.shared_character(library, ui.opened)),
        is_ours=library.memberships.may_change(ui.opened),
    )


def _parties(library: Library, game: Game) -> dict[str, str]:
    """The campaigns that a character of this game can be in."""
    played = ((key, each, library.games.find(each.game)) for key, each in library.campaigns.all().items())
    names = {
        key: campaign_name(each, its_game) for key, each, its_game in played if its_game and belongs(game.id, its_game)
    }
    return numbered(names) | {"": "None"}


def _section(sheet: Character, game: Game, kind: TraitKind) -> TraitSection:
    lines = [
        TraitLine(trait, sheets.hint(trait), _effect_key(trait.talent), trait.effect is not Effect.MISSES)
        for trait in sheet.traits
        if trait.kind is kind
    ]
    talents = possible_talents(game) if kind is TraitKind.TALENT else []
    effects = {_effect_key(talent): kind_name(talent, game) for talent in talents}
    return TraitSection(kind, sheets.KIND_HEADINGS[kind], lines, -1 if kind is TraitKind.DISADVANTAGE else 1, effects)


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
def rename(ui: Ui, library: Library, character_service: CharacterService, value: str) -> None:
    sheet = _sheet(ui, library)
    name = checks.text(value, "The character’s name", required=True)
    _save(ui, character_service, replace(sheet, name=name))


@action
def party(ui: Ui, library: Library, character_service: CharacterService, value: str) -> None:
    label = value and checks.choice(value, "party", _parties(library, _game(ui, library)))
    character_service.enlist(ui.opened, label)


@action
def pool(ui: Ui, library: Library, character_service: CharacterService, pool: str, value: str) -> None:
    sheet, chosen = _sheet(ui, library), _game(ui, library).pool(pool)
    _save(ui, character_service, replace(sheet, pools=sheet.pools | {chosen.id: checks.whole(value, chosen.name)}))


@action
def number(ui: Ui, library: Library, character_service: CharacterService, number: str, value: str) -> None:
    sheet, chosen = _sheet(ui, library), _game(ui, library).parameter(number)
    _save(ui, character_service, replace(sheet, numbers=sheet.numbers | {chosen.id: checked(chosen, value)}))


@action
def stat(ui: Ui, library: Library, character_service: CharacterService, stat: str, value: str) -> None:
    sheet = _sheet(ui, library)
    _save(ui, character_service, replace(sheet, stats=sheet.stats | {stat: checks.whole(value, stat)}))


@action
def give_in(
    ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, ruling_service: RulingService
) -> None:
    """Have the character give in. This pays the oldest price that is owed, if any, so that none is paid twice."""
    if owed := library.world.debts_of(ui.opened):
        debts.pay(ui, library, current, ruling_service, owed[0].roll)
    else:
        _step_corruption(ui, library, character_service, corruption.giving_in, "gives in")
        fallen.announce_fall(ui, library, ui.opened)


@action
def redeem(ui: Ui, library: Library, character_service: CharacterService) -> None:
    _step_corruption(ui, library, character_service, corruption.redeeming, "is redeemed")


@action
def add_trait(
    ui: Ui,
    library: Library,
    character_service: CharacterService,
    kind: TraitKind,
    name: str,
    number: str,
    effect: str = Effect.HITS,
) -> None:
    sheet = _sheet(ui, library)
    if len(sheet.traits) >= MAX_TRAITS:
        raise CounterpoolError(f"A sheet holds at most {MAX_TRAITS} traits. Remove one first.")
    name = checks.text(name, f"The {kind}’s name", required=True)
    trait = Trait(new_id(TRAIT_ID_LENGTH), kind, name, _value(kind, number, name))
    if trait.is_talent:
        trait = _with_effect(trait, effect, _game(ui, library))
    _save(ui, character_service, replace(sheet, traits=(*sheet.traits, trait)))
    ui.effects.announce(f"Added {name}. {sheets.hint(trait)}")


@action
def trait_name(ui: Ui, library: Library, character_service: CharacterService, trait: str, value: str) -> None:
    old = _trait(ui, library, trait)
    name = checks.text(value, f"The {old.kind}’s name", required=True)
    _save_trait(ui, library, character_service, old._replace(name=name))


@action
def trait_value(ui: Ui, library: Library, character_service: CharacterService, trait: str, value: str) -> None:
    old = _trait(ui, library, trait)
    _save_trait(ui, library, character_service, old._replace(value=_value(old.kind, value, old.name)))


@action
def trait_effect(ui: Ui, library: Library, character_service: CharacterService, trait: str, value: str) -> None:
    _save_trait(ui, library, character_service, _with_effect(_trait(ui, library, trait), value, _game(ui, library)))


@action
def trait_once(ui: Ui, library: Library, character_service: CharacterService, trait: str, value: bool) -> None:
    _save_trait(ui, library, character_service, _trait(ui, library, trait)._replace(once=value, spent=False))


@action
def add_notation(ui: Ui, library: Library, character_service: CharacterService, name: str, dice: str) -> None:
    tidy = notation_fields.valid_notation(notation_fields.type_in(ui, NEW_SAVED_ROLL, dice))
    label = read_notation(tidy).label
    is_label_free = label and all(other.name != label for other in _sheet(ui, library).rolls)
    usual_name = label if is_label_free else tidy[: checks.MAX_NAME]
    saved = SavedRoll(checks.text(name, "The roll’s name") or usual_name, notation=tidy)
    _save(ui, character_service, _sheet(ui, library).with_roll(saved))
    notation_fields.forget(ui, NEW_SAVED_ROLL)
    ui.say(f"Saved “{saved.name}”.", undo=True)


@action
def remove_trait(ui: Ui, library: Library, character_service: CharacterService, trait: str) -> None:
    sheet, gone = _sheet(ui, library), _trait(ui, library, trait)
    _save(ui, character_service, replace(sheet, traits=tuple(other for other in sheet.traits if other.id != gone.id)))
    ui.say(f"Removed {gone.name}.", undo=True)


@action
def remove_roll(ui: Ui, library: Library, character_service: CharacterService, name: str) -> None:
    sheet = _sheet(ui, library)
    _save(ui, character_service, replace(sheet, rolls=tuple(saved for saved in sheet.rolls if saved.name != name)))
    ui.say(f"Removed {name}.", undo=True)


def _sheet(ui: Ui, library: Library) -> Character:
    return library.need_character(ui.opened)


def _game(ui: Ui, library: Library) -> Game:
    """The open sheet's game, in the words of the character's own campaign."""
    sheet = _sheet(ui, library)
    game = library.games.need(sheet.game)
    return library.campaigns.rules(sheet.campaign, game).shown


def _trait(ui: Ui, library: Library, trait_id: str) -> Trait:
    for trait in _sheet(ui, library).traits:
        if trait.id == trait_id:
            return trait
    raise CounterpoolError("That trait is no longer on the sheet.")


def _value(kind: TraitKind, value: str, name: str) -> int:
    return checks.whole(value, name) if kind is TraitKind.TALENT else checks.signed_dice(value, name)


def _save(ui: Ui, character_service: CharacterService, sheet: Character) -> None:
    character_service.save(ui.opened, sheet)


def _save_trait(ui: Ui, library: Library, character_service: CharacterService, changed: Trait) -> None:
    sheet = _sheet(ui, library)
    traits = tuple(changed if trait.id == changed.id else trait for trait in sheet.traits)
    _save(ui, character_service, replace(sheet, traits=traits))


def _step_corruption(
    ui: Ui,
    library: Library,
    character_service: CharacterService,
    steps: Callable[[Character, Price], dict[str, int]],
    what: str,
) -> None:
    game = _game(ui, library)
    if (price := corruption.price_in(game)) is None:
        raise CounterpoolError(f"{game.name} has no rule for giving in.")
    character_service.step_corruption(ui.opened, steps(_sheet(ui, library), price))
    ui.say(sheets.after_step(_sheet(ui, library), price, what), undo=True)


SCREEN = Screen(view)
