"""Characters and opponents at the table: who rolls, with what, and against whom."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components import notation_fields
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.table.rolling import CURRENT_NOTATION
from counterpool.app.services import scenes
from counterpool.app.state import App
from counterpool.formats.entities import CHARACTER, OPPONENT
from counterpool.play.campaign.campaign import NO_PARTY
from counterpool.play.campaign.character import Character, SavedRoll
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import BARE_NUMBERS
from counterpool.play.table.rules import belongs
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.setups import opponent_number

RECENT_CHARACTERS = 24


@dataclass(frozen=True)
class OpponentsView(View):
    template = "screens/table/opponents.html"
    game_name: str
    opponents: list[Option]


class OpponentsDialog:
    def view(self, app: App) -> OpponentsView:
        foes = app.campaigns.foes(app.table.scene)
        saved = {} if app.scene and app.scene.is_anothers else app.campaigns.opponents(app.game)
        in_the_scene = {foe.name for foe in foes.values()}
        opponents = [*foes.items(), *((key, foe) for key, foe in saved.items() if foe.name not in in_the_scene)]
        options = [Option(key, foe.name, note=opponent_number(app.game, foe)) for key, foe in opponents]
        return OpponentsView(app.game.name, options)


def choose_roller(app: App, character_id: str) -> None:
    """Put a character at the table, facing whatever was there, in a game that suits their sheet."""
    sheet = app.entities.need(CHARACTER, character_id)
    if not app.memberships.may_change(character_id):
        raise CounterpoolError(f"{sheet.name} is someone else’s to play.")
    if not belongs(sheet.game, app.game):
        app.play(app.library.need(sheet.game))
    is_from_elsewhere = character_id not in app.campaigns.at_the_table(app.game) and sheet.campaign != NO_PARTY
    if is_from_elsewhere and not (app.table.scene or app.table.opposition.challenge):
        app.play_campaign(app.campaigns.or_first(sheet.campaign, app.game))
    rival = app.setup.rival
    app.set_table(editing.with_roller_id(app.table, character_id, app.library))
    if rival and not app.setup.rival:
        app.say(f"{sheet.name} is rolling now, so the contest against them is over.")
    others = [key for key in app.recent.characters if key != character_id]
    app.remember(app.recent._replace(characters=(character_id, *others[:RECENT_CHARACTERS])))


@action
def choose(app: App, value: str) -> None:
    if value == BARE_NUMBERS:
        app.set_table(editing.with_roller_id(app.table, BARE_NUMBERS, app.library))
    else:
        choose_roller(app, value)


@action
def play(app: App, character: str) -> None:
    choose_roller(app, character)
    app.go(Route.TABLE)


@action
def pick(app: App, trait: str, value: bool) -> None:
    app.set_table(editing.with_pick(app.table, trait, value))


@action
def recall(app: App, name: str) -> None:
    for saved in app.entities.need(CHARACTER, app.table.roller_id).rolls:
        if saved.name == name:
            notation_fields.forget(app, CURRENT_NOTATION)
            app.set_table(editing.recalled(app.table, saved))


@action
def save_roll(app: App, name: str) -> None:
    table, name = app.table, checks.text(name, "The roll’s name", required=True)
    sheet = app.entities.need(CHARACTER, table.roller_id)
    picks = tuple(trait.id for trait in sheet.traits if trait.id in table.roller.picks)
    saved = SavedRoll(name, picks, table.roller.stat, _own_dice(app, sheet))
    if table.roller.notation:
        saved = SavedRoll(name, notation=table.roller.notation)
    app.entities.put(CHARACTER, table.roller_id, sheet.with_roll(saved))
    if saved.dice or saved.notation:
        app.set_table(editing.recalled(table, saved))
    app.say(f"Saved “{name}” on {sheet.name}’s sheet.", undo=True)


def _own_dice(app: App, sheet: Character) -> tuple[tuple[str, int], ...]:
    """Where the pools and numbers at the table differ from the sheet's, leaving talents' dice aside."""
    roller = app.table.roller
    on_the_sheet, here = sheet.dice(app.game, roller.stat), derive.sheets_dice(roller, sheet, app.game)
    return tuple((parameter, value) for parameter, value in here.items() if value != on_the_sheet[parameter])


@action
def new_scene(app: App) -> None:
    scenes.give_talents_back(app)
    app.say("A new scene: everyone has their talents back.", undo=True)


@action
def opponents(app: App) -> None:
    app.dialog = OpponentsDialog()


@action
def face(app: App, opponent: str) -> None:
    before, faced = app.table.opposition, app.entities.need(OPPONENT, opponent)
    if app.scene and faced.scene != app.table.scene:
        opponent = _in_the_scene(app, opponent, faced)
    app.set_table(editing.facing(app.table, opponent, app.entities.need(OPPONENT, opponent)))
    app.dialog = None
    if before.modifiers or before.rival or before.challenge:
        app.say(f"{faced.name} takes the place of the opposition that you had.", undo=True)
    if app.route is not Route.TABLE:
        app.go(Route.TABLE)


def _in_the_scene(app: App, saved_id: str, saved: Opponent) -> str:
    """A saved opponent joins the user's own scene. Someone else's scene is left for them."""
    if app.scene and app.scene.is_anothers:
        app.set_table(editing.in_scene(app.table, "", app.library))
        return saved_id
    namesakes = [key for key, foe in app.campaigns.foes(app.table.scene).items() if foe.name == saved.name]
    return namesakes[0] if namesakes else scenes.bring(app, app.table.scene, saved_id)


@action
def leave(app: App) -> None:
    """Stop facing a challenge or a named opponent."""
    name = app.table.opposition.name
    app.set_table(editing.unlabelled(app.table, app.library)._replace(linked_setting=False))
    app.say(f"Left {name}.", undo=True)
