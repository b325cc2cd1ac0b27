"""The dialog in which a live table's game master calls for a roll, which then appears on the players' tables."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import opponent_form
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.scenes import everyone
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.requests import RequestService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import OPPONENT
from counterpool.play.campaign.membership import EVERYONE
from counterpool.play.table import derive
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.setups import opponent_number


@dataclass(frozen=True)
class CallView(View):
    template = "screens/scenes/call.html"
    people: list[Option]
    foes: list[Option]
    blank: opponent_form.OpponentFields | None  # None while one of the scene's opponents is chosen
    can_hide: bool


@dataclass(frozen=True)
class CallDialog:
    scene: str
    foe: str
    who: str = EVERYONE

    def view(self, library: Library, current: CurrentTable) -> CallView:
        names = {EVERYONE: "Everyone"} | library.memberships.players(current.need_own_table())
        foes = [
            Option(key, foe.name, key == self.foe, "hidden" if foe.is_hidden else opponent_number(current.game, foe))
            for key, foe in library.campaigns.foes(self.scene).items()
        ]
        return CallView(
            people=[Option(person, name, person == self.who) for person, name in names.items()],
            foes=[*foes, Option("", "Something else", not self.foe)] if foes else [],
            blank=None if self.foe else opponent_form.blank(current),
            can_hide=_can_be_hidden(current),
        )


@action
def begin(ui: Ui, library: Library, current: CurrentTable) -> None:
    scene_id = ui.opened if ui.route is Route.SCENE else current.table.scene
    faced = everyone.table_for(ui, library, current, scene_id).opposition.foe if scene_id else ""
    ui.dialog = CallDialog(scene_id, faced if faced in library.campaigns.foes(scene_id) else "")


@action
def choose_who(ui: Ui, value: str) -> None:
    dialog = ui.need_dialog(CallDialog)
    ui.dialog = CallDialog(dialog.scene, dialog.foe, value)


@action
def choose_foe(ui: Ui, value: str) -> None:
    dialog = ui.need_dialog(CallDialog)
    ui.dialog = CallDialog(dialog.scene, value, dialog.who)


@action
def call(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    game_service: GameService,
    scene_service: SceneService,
    request_service: RequestService,
    name: str = "",
    number: str = "",
    fixed: bool = False,
    hidden: bool = False,
) -> None:
    dialog, membership = ui.need_dialog(CallDialog), current.need_own_table()
    who = checks.choice(dialog.who, "player", [EVERYONE, *library.memberships.players(membership)])
    foe_id = dialog.foe
    if foe_id:
        foe = library.entities.need(OPPONENT, foe_id)
    else:
        foe = opponent_form.read_for_scene(current, game_service, name, number, fixed, "")._replace(is_hidden=hidden)
    if foe.is_hidden and (foe.fixed or not _can_be_hidden(current)):
        raise CounterpoolError(
            f"In {current.game.name} players roll against dice that they see. Reveal {foe.name} first."
        )

    if foe.is_hidden and not foe_id:
        foe_id = scene_service.add_opponent(foe._replace(is_for_one_call=True))
    if dialog.scene:
        scene_service.enter(dialog.scene, dialog.foe)
    ui.jobs.begin(f"call {who}", request_service.call_next_round(foe_id, foe, dialog.scene, who))
    ui.dialog = None
    called = "everyone" if who == EVERYONE else library.memberships.name_of(who, membership)
    ui.say(f"Called on {called} to roll against {foe.name}.")


def _can_be_hidden(current: CurrentTable) -> bool:
    return derive.can_be_secret(
        derive.opposition_alone(current.table.rules, derive.opposition_of_strength(current.game, 1))
    )
