"""Characters and opponents at the table: who rolls, with what, and against whom."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import notation_fields, saved_rolls
from counterpool.app.screens.components.notation import CURRENT_NOTATION
from counterpool.app.screens.components.targets import Target, targets_among
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import OPPONENT
from counterpool.play.campaign.character import Character, SavedRoll
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.table import derive, editing, targets
from counterpool.play.table.parts import BARE_NUMBERS
from counterpool.validation import checks


@dataclass(frozen=True)
class OpponentsView(View):
    template = "screens/table/opponents.html"
    game_name: str
    targets: list[Target]
    faced: str  # who can be left


class OpponentsDialog:
    def view(self, library: Library, current: CurrentTable) -> OpponentsView:
        foes = library.campaigns.foes(current.table.scene)
        saved = {} if current.scene and current.scene.is_anothers else current.saved_opponents
        in_the_scene = {foe.name for foe in foes.values()}
        opponents = foes | {key: foe for key, foe in saved.items() if foe.name not in in_the_scene}
        faced = current.table.opposition
        options = targets_among(opponents, current.game, (faced.foe, faced.foes_roll))
        return OpponentsView(current.game.name, options, "" if foes and not faced.is_hidden else faced.name)


@action
def choose(ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, value: str) -> None:
    ui.dialog = None
    if value == BARE_NUMBERS:
        current.set(editing.with_roller_id(current.table, BARE_NUMBERS, library))
    else:
        character_service.choose_roller(value)


@action
def play(ui: Ui, character_service: CharacterService, character: str) -> None:
    character_service.choose_roller(character)
    ui.go(Route.TABLE)


@action
def pick(current: CurrentTable, trait: str, value: bool) -> None:
    current.set(editing.with_pick(current.table, trait, value))


@action
def recall(ui: Ui, library: Library, current: CurrentTable, name: str) -> None:
    """Pick up a saved roll or, if it is in hand, put it down."""
    table, sheet = current.table, library.need_character(current.table.roller_id)
    notation_fields.forget(ui, CURRENT_NOTATION)
    for saved in sheet.rolls:
        if saved.name == name:
            is_in_hand = derive.saved_roll_of(table.roller, sheet) == name
            current.set(editing.without_saved_roll(table) if is_in_hand else editing.recalled(table, saved))


@action
def save_roll(ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, name: str) -> None:
    table, name = current.table, checks.text(name, "The roll’s name", required=True)
    sheet = library.need_character(table.roller_id)
    picks = tuple(trait.id for trait in sheet.traits if trait.id in table.roller.picks)
    named = table.roller.named._replace(options=())
    saved = SavedRoll(name, picks, table.roller.stat, _own_dice(current, sheet), named=named)
    if table.roller.notation:
        saved = SavedRoll(name, notation=table.roller.notation)
    saved_rolls.save(ui, library, current, character_service, table.roller_id, saved)


def _own_dice(current: CurrentTable, sheet: Character) -> tuple[tuple[str, int], ...]:
    """Where the pools and numbers at the table differ from the sheet's, leaving talents' dice aside."""
    roller = current.table.roller
    if current.table.has_own_dice:
        return ()
    on_the_sheet, here = sheet.dice(current.game, roller.stat), derive.sheets_dice(roller, sheet, current.game)
    return tuple((parameter, value) for parameter, value in here.items() if value != on_the_sheet[parameter])


@action
def new_scene(ui: Ui, character_service: CharacterService) -> None:
    character_service.give_talents_back()
    ui.say("A new scene: everyone has their talents back.", undo=True)


@action
def opponents(ui: Ui) -> None:
    ui.dialog = OpponentsDialog()


@action
def face(
    ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService, opponent: str, roll: str = ""
) -> None:
    before, faced = current.table.opposition, library.entities.need(OPPONENT, opponent)
    if current.scene and faced.scene != current.table.scene:
        opponent = _in_the_scene(library, current, scene_service, opponent, faced)
    if current.scene and current.sheet:
        current.set(targets.with_target(current.table, current.table.roller_id, opponent, current.playable_ids, roll))
    current.set(editing.facing(current.table, opponent, library.entities.need(OPPONENT, opponent), roll))
    ui.dialog = None
    if before.modifiers or before.rival or before.challenge:
        ui.say(f"{faced.name} takes the place of the opposition that you had.", undo=True)
    if ui.route is not Route.TABLE:
        ui.go(Route.TABLE)


def _in_the_scene(
    library: Library, current: CurrentTable, scene_service: SceneService, saved_id: str, saved: Opponent
) -> str:
    """Bring a saved opponent into the user's own scene, or leave someone else's scene. Return the id to face."""
    if current.scene and current.scene.is_anothers:
        current.set(editing.in_scene(current.table, "", library))
        return saved_id
    namesakes = [key for key, foe in library.campaigns.foes(current.table.scene).items() if foe.name == saved.name]
    return namesakes[0] if namesakes else scene_service.bring(current.table.scene, saved_id)


@action
def leave(ui: Ui, library: Library, current: CurrentTable) -> None:
    """Stop facing a challenge or a named opponent."""
    name = current.table.opposition.name
    current.set(editing.with_plain_opposition(current.table, library)._replace(linked_setting=False))
    ui.dialog = None
    ui.say(f"Left {name}.", undo=True)
