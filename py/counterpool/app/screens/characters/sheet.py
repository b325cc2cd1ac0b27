"""One character's sheet. Each field is a fact as it changes, so two tabs can work on the same sheet."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.characters import corruption_history
from counterpool.app.screens.characters.corruption_history import CorruptionPanel
from counterpool.app.screens.characters.sheet_form import SheetForm, parties_for, sheet_form
from counterpool.app.screens.components import debts, notation_fields, saved_rolls, share, share_payload
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.notation_fields import NEW_SAVED_ROLL
from counterpool.app.screens.components.sheet_card import SheetCard, sheet_card
from counterpool.app.services import fallen
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.formats.ids import new_id
from counterpool.formats.talents import read_talent_word
from counterpool.notation.reader import read_notation
from counterpool.play.campaign import corruption
from counterpool.play.campaign.character import (
    MAX_TRAITS,
    Character,
    NamedChoice,
    SavedRoll,
    Trait,
    TraitKind,
    new_line,
)
from counterpool.play.campaign.corruption import Price
from counterpool.play.campaign.examples import sheet_parameters
from counterpool.play.campaign.sheet_values import tracks_of
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import COLOURS
from counterpool.rules.sheet import LineList, NamedRoll
from counterpool.rules.talents import Effect
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words import sheets

DEBTS_ON_A_SHEET = 50
TRAIT_ID_LENGTH = 8  # short for the sake of links, and random so that none ever comes round again


@dataclass(frozen=True)
class AbsentView(View):
    template = "screens/characters/absent.html"
    id: str
    name: str  # of a sheet whose game has gone; empty if the sheet has


@dataclass(frozen=True)
class SheetView(View):
    """A sheet to play from or, if it has a `form`, to edit."""

    template = "screens/characters/sheet.html"
    id: str
    card: SheetCard
    form: SheetForm | None
    notes: str
    corruption: CorruptionPanel | None
    owed: debts.DebtOffers
    rolls: list[Option]  # that are not set up by tapping a rating
    saved_rolls: list[str]
    new_notation: notation_fields.NotationField
    is_ours: bool
    shareable: share_payload.SharePayload | None


@dataclass
class SheetMode:
    editing: set[str] = field(default_factory=set)  # the ids of the characters whose sheets are being edited


def view(ui: Ui, library: Library, current: CurrentTable) -> SheetView | AbsentView:
    sheet = library.character(ui.opened)
    if sheet is None or library.games.find(sheet.game) is None:
        return AbsentView(ui.opened, sheet.name if sheet else "")
    game, is_ours = _game(ui, library), library.memberships.may_change(ui.opened)
    is_editing = is_ours and ui.opened in ui.memory(SheetMode).editing
    return SheetView(
        id=ui.opened,
        card=sheet_card(sheet, game),
        form=sheet_form(library, sheet, game) if is_editing else None,
        notes=library.notes(ui.opened),
        corruption=None if is_editing else corruption_history.shown(ui, library, ui.opened, sheet, game),
        owed=debts.owed(ui, library, current, lambda debt: debt.holder == ui.opened, DEBTS_ON_A_SHEET),
        rolls=[Option(roll.id, roll.name) for roll in game.sheet.rolls if not roll.picks],
        saved_rolls=[saved.name for saved in sheet.rolls],
        new_notation=notation_fields.in_a_form(ui, NEW_SAVED_ROLL),
        shareable=share_payload.ready(ui, library, share.shared_character(library, ui.opened)),
        is_ours=is_ours,
    )


@action
def mode(ui: Ui, editing: bool) -> None:
    ui.memory(SheetMode).editing.discard(ui.opened)
    if editing:
        ui.memory(SheetMode).editing.add(ui.opened)


@action
def colour(ui: Ui, library: Library, character_service: CharacterService, value: str) -> None:
    _save(ui, character_service, replace(_sheet(ui, library), colour=checks.choice(value, "colour", COLOURS)))


@action
def rating(ui: Ui, library: Library, character_service: CharacterService, rating: str, value: str) -> None:
    sheet, game = _sheet(ui, library), _game(ui, library)
    ratings = {each.id: (group, each) for group in game.sheet.groups for each in group.ratings}
    if rating not in ratings:
        raise CounterpoolError("That rating is no longer on the sheet.")
    group, chosen = ratings[rating]
    _save(ui, character_service, sheet.with_rating(group, chosen, _on_the_scale(value, chosen.name, group.scale)))
    character_service.add_declared_tracks(ui.opened, game)


@action
def size(ui: Ui, library: Library, character_service: CharacterService, track: str, value: str) -> None:
    """Set how many boxes one of the sheet's tracks has."""
    game = _game(ui, library)
    character_service.add_declared_tracks(ui.opened, game)
    tracks = tracks_of(_sheet(ui, library), game.sheet)
    old = tracks[checks.choice(track, "track", tracks)]
    boxes = checks.whole(value, f"The number of boxes in {old.name}", 1, checks.MAX_BOXES)
    sheet = _sheet(ui, library)
    resized = tuple(each._replace(size=boxes).checked() if each.id == old.id else each for each in sheet.tracks)
    character_service.save_keeping_levels(ui.opened, replace(sheet, tracks=resized))
    character_service.add_declared_tracks(ui.opened, game)


@action
def add_line(
    ui: Ui, library: Library, character_service: CharacterService, list: str, name: str, number: str = ""
) -> None:
    sheet, listed = _sheet(ui, library), _list(ui, library, list)
    name = checks.text(name, "The line", required=True)
    line = new_line(new_id(TRAIT_ID_LENGTH), listed, name, _on_the_scale(number, name, listed.scale))
    _save(ui, character_service, _with_trait(sheet, line))
    ui.effects.announce(f"Added {name}. {sheets.hint(listed, line.value)}".strip())


@action
def drop_bare_dice(ui: Ui, library: Library, character_service: CharacterService) -> None:
    """Remove the values that the game's named rolls now work out."""
    game = _game(ui, library)
    character_service.add_declared_tracks(ui.opened, game)
    sheet, wanted = _sheet(ui, library), [each.id for each in sheet_parameters(game)]

    if usual := game.sheet.usual_roll:
        sheet = replace(sheet, rolls=tuple(_without_bare_dice(saved, sheet, usual) for saved in sheet.rolls))

    def kept(values: dict[str, int]) -> dict[str, int]:
        return {key: value for key, value in values.items() if key in wanted or key not in game.sized}

    _save(ui, character_service, replace(sheet, pools=kept(sheet.pools), numbers=kept(sheet.numbers)))
    ui.say(f"{sheet.name} now rolls from their ratings.", undo=True)


def _without_bare_dice(saved: SavedRoll, sheet: Character, usual: NamedRoll) -> SavedRoll:
    """A saved roll that keeps, as a modifier, the bare dice that it had."""
    if saved.notation or saved.named.roll:
        return saved
    dice = sheet.pools | sheet.numbers | dict(saved.dice)
    return saved._replace(named=NamedChoice(usual.id, modifier=dice.get(usual.modifier, 0)))


def _with_effect(trait: Trait, key: str, game: Game) -> Trait:
    talent = read_talent_word(key, game)
    return trait.with_effect(talent.effect, talent.pool)


@action
def rename(ui: Ui, library: Library, character_service: CharacterService, value: str) -> None:
    sheet = _sheet(ui, library)
    name = checks.text(value, "The character’s name", required=True)
    _save(ui, character_service, replace(sheet, name=name))


@action
def party(ui: Ui, library: Library, character_service: CharacterService, value: str) -> None:
    label = value and checks.choice(value, "party", parties_for(library, _game(ui, library)))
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
def give_in(
    ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, ruling_service: RulingService
) -> None:
    """Have the character give in. This pays the oldest price that is owed, if any, so that none is paid twice."""
    if owed := library.world.prices_of(ui.opened):
        debts.take(ui, library, current, ruling_service, owed[0].roll)
    else:
        _step_corruption(ui, library, character_service, corruption.giving_in, "gives in")
        fallen.announce_fall(ui, library, ui.opened)


@action
def redeem(ui: Ui, library: Library, character_service: CharacterService) -> None:
    _step_corruption(ui, library, character_service, corruption.redeeming, "is redeemed")


@action
def add_talent(
    ui: Ui, library: Library, character_service: CharacterService, name: str, number: str, effect: str = Effect.HITS
) -> None:
    name = checks.text(name, "The talent’s name", required=True)
    talent = Trait(new_id(TRAIT_ID_LENGTH), TraitKind.TALENT, name, checks.whole(number, name))
    _save(ui, character_service, _with_trait(_sheet(ui, library), _with_effect(talent, effect, _game(ui, library))))
    ui.effects.announce(f"Added {name}.")


@action
def trait_name(ui: Ui, library: Library, character_service: CharacterService, trait: str, value: str) -> None:
    old = _trait(ui, library, trait)
    name = checks.text(value, f"The {old.kind}’s name", required=True)
    _save_trait(ui, library, character_service, old._replace(name=name))


@action
def trait_value(ui: Ui, library: Library, character_service: CharacterService, trait: str, value: str) -> None:
    old = _trait(ui, library, trait)
    scales = (each.scale for each in _game(ui, library).sheet.lists if old.is_in(each.id))
    number = _on_the_scale(value, old.name, next(scales, range(checks.MAX_DICE + 1)))
    _save_trait(ui, library, character_service, old._replace(value=number))


@action
def trait_effect(ui: Ui, library: Library, character_service: CharacterService, trait: str, value: str) -> None:
    _save_trait(ui, library, character_service, _with_effect(_trait(ui, library, trait), value, _game(ui, library)))


@action
def trait_once(ui: Ui, library: Library, character_service: CharacterService, trait: str, value: bool) -> None:
    _save_trait(ui, library, character_service, _trait(ui, library, trait)._replace(once=value, spent=False))


@action
def add_notation(
    ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, name: str, dice: str
) -> None:
    tidy = notation_fields.valid_notation(notation_fields.type_in(ui, NEW_SAVED_ROLL, dice))
    label = read_notation(tidy).label
    is_label_free = label and all(other.name != label for other in _sheet(ui, library).rolls)
    usual_name = label if is_label_free else tidy[: checks.MAX_NAME]
    saved = SavedRoll(checks.text(name, "The roll’s name") or usual_name, notation=tidy)
    saved_rolls.save(ui, library, current, character_service, ui.opened, saved)
    notation_fields.forget(ui, NEW_SAVED_ROLL)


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


def _with_trait(sheet: Character, trait: Trait) -> Character:
    if len(sheet.traits) >= MAX_TRAITS:
        raise CounterpoolError(f"A sheet holds at most {MAX_TRAITS} traits. Remove one first.")
    return replace(sheet, traits=(*sheet.traits, trait))


def _list(ui: Ui, library: Library, list_id: str) -> LineList:
    lists = {each.id: each for each in _game(ui, library).sheet.lists}
    return lists[checks.choice(list_id, "list", lists)]


def _on_the_scale(value: str, name: str, scale: range | None) -> int:
    return checks.whole(value, name, scale[0], scale[-1]) if scale else 0


def _trait(ui: Ui, library: Library, trait_id: str) -> Trait:
    for trait in _sheet(ui, library).traits:
        if trait.id == trait_id:
            return trait
    raise CounterpoolError("That trait is no longer on the sheet.")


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
