"""Ask for a roll. At a live table the request appears on the players' phones, and otherwise it is a link to post."""

from dataclasses import dataclass, replace

from counterpool.app.discord.queue import PostQueue
from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import opponent_form, share
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.targets import Target, targets_among
from counterpool.app.screens.scenes import everyone, links, rounds
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.requests import Call, RequestService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import OPPONENT
from counterpool.play.campaign.membership import EVERYONE
from counterpool.play.campaign.opponent import Opponent, opposing_parameter
from counterpool.play.campaign.requests import Assignments, assignments
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.campaign.shared import Challenge, SharedScene
from counterpool.play.campaign.visibility import HOW_TO_REVEAL, PublicSetup, opposition_of
from counterpool.play.table import derive, editing, targets
from counterpool.rules.game import checked
from counterpool.rules.pools import OPPOSITION, Parameter
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError


@dataclass(frozen=True)
class AskView(View):
    template = "screens/scenes/ask.html"
    people: list[Option]  # at a live table
    own_targets: Option | None  # where the party's differ
    targets: list[Target]
    blank: opponent_form.OpponentFields | None  # None while an opponent is chosen
    others: list[Parameter]  # the rest of the opposition, which a link outside any scene can set too
    can_hide: bool
    rounds: list[Option]  # that a link can ask for


@dataclass(frozen=True)
class AskDialog:
    scene: str
    foe: str = ""
    foes_roll: str = ""
    who: str = EVERYONE
    offers_own_targets: bool = False
    has_own_targets: bool = False  # `foe` is then for anyone who is not in the party

    def view(self, ui: Ui, library: Library, current: CurrentTable, request_service: RequestService) -> AskView:
        membership = current.membership
        names = {EVERYONE: "Everyone"} | library.memberships.players(membership) if membership else {}
        foes = library.campaigns.foes(self.scene) if self.scene else current.saved_opponents
        offered = targets_among(foes, current.game, ("", "") if self.has_own_targets else (self.foe, self.foes_roll))
        return AskView(
            people=[Option(person, name, person == self.who) for person, name in names.items()],
            own_targets=Option("", "Each their own target", self.has_own_targets) if self.offers_own_targets else None,
            targets=[
                each._replace(note="hidden") if foes[each.foe].is_hidden else each
                for each in offered
                if not (each.roll and foes[each.foe].is_hidden)
            ],
            blank=None if self.foe else opponent_form.blank(current),
            others=[] if self.foe or self.scene or membership else _other_parameters(current),
            can_hide=membership is not None and _can_be_hidden(current),
            rounds=_rounds(ui, library, request_service, self.scene),
        )


def _rounds(ui: Ui, library: Library, request_service: RequestService, scene_id: str) -> list[Option]:
    """The next round and, for someone who missed its link, the last one that was asked for."""
    scene, played = library.campaigns.scene(scene_id), rounds.of_scene(ui, library, scene_id) if scene_id else None
    if scene is None or played is None:
        return []
    number = request_service.next_round(scene_id, played)
    offered = [Option(str(number), f"Round {number}", chosen=True)]
    if scene.called and scene.called >= played.latest:
        offered.append(Option(str(scene.called), f"Round {scene.called} again"))
    return offered


@action
def begin(ui: Ui, library: Library, current: CurrentTable) -> None:
    scene_id = ui.opened if ui.route is Route.SCENE else current.table.scene
    if (scene := library.campaigns.scene(scene_id)) and scene.is_anothers:
        raise CounterpoolError("Only this scene’s game master can ask for rolls in it.")
    foes, ui.dialog = library.campaigns.foes(scene_id), AskDialog(scene_id)
    if foes:
        table = everyone.table_for(ui, library, current, scene_id)
        each = _assignments(ui, library, current, scene_id, with_targets=True)
        rolling = [theirs for theirs in each if not theirs.is_out]
        foe_id, foes_roll = targets.most_faced(table, [theirs.character for theirs in rolling], foes)
        faced = {(theirs.foe, theirs.foes_roll) for theirs in rolling}
        differ = len(faced) > 1 and all(key in foes and not foes[key].is_hidden for key, _ in faced)
        if foe_id in foes:
            foes_roll = "" if foes[foe_id].is_hidden else foes_roll
            ui.dialog = AskDialog(scene_id, foe_id, foes_roll, offers_own_targets=differ, has_own_targets=differ)


def _assignments(ui: Ui, library: Library, current: CurrentTable, scene_id: str, *, with_targets: bool) -> Assignments:
    if not scene_id:
        return ()
    table, foes = everyone.table_for(ui, library, current, scene_id), library.campaigns.foes(scene_id)
    return assignments(table, everyone.harms(library, current), foes, with_targets=with_targets)


@action
def choose_who(ui: Ui, value: str) -> None:
    ui.dialog = replace(ui.need_dialog(AskDialog), who=value)


@action
def choose_foe(ui: Ui, value: str, roll: str = "") -> None:
    ui.dialog = replace(ui.need_dialog(AskDialog), foe=value, foes_roll=roll, has_own_targets=False)


@action
def choose_own_targets(ui: Ui, library: Library, current: CurrentTable) -> None:
    who = ui.need_dialog(AskDialog).who
    begin(ui, library, current)
    choose_who(ui, who)


@action
def ask(
    ui: Ui,
    parts: Parts,
    library: Library,
    current: CurrentTable,
    game_service: GameService,
    form: Form,
    name: str = "",
    number: str = "",
    fixed: bool = False,
    hidden: bool = False,
    by_link: bool = False,
) -> None:
    dialog = ui.need_dialog(AskDialog)
    if dialog.foe:
        foe = library.entities.need(OPPONENT, dialog.foe)
    else:
        foe = opponent_form.read_for_scene(current, game_service, name, number, fixed, "")._replace(is_hidden=hidden)
    if current.membership and not by_link:
        parts.call(_ask_live, dialog=dialog, foe=foe)
    elif foe.is_hidden:
        raise CounterpoolError("A link cannot ask for a roll against a hidden opponent. " + HOW_TO_REVEAL)
    else:
        parts.call(_ask_in_a_scene if dialog.scene else _ask_outside_scenes, dialog=dialog, foe=foe, form=form)


def _ask_live(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    scene_service: SceneService,
    request_service: RequestService,
    queue: PostQueue,
    dialog: AskDialog,
    foe: Opponent,
) -> None:
    membership = current.need_own_table()
    who = checks.choice(dialog.who, "player", [EVERYONE, *library.memberships.players(membership)])
    if foe.is_hidden and (foe.fixed or not _can_be_hidden(current)):
        raise CounterpoolError(f"In {current.game.name} players roll against dice that they see. {HOW_TO_REVEAL}")
    foe_id = dialog.foe if foe.scene else ""  # The players' phones have no saved opponent.
    if foe.is_hidden and not foe_id:
        foe_id = scene_service.add_opponent(foe._replace(is_for_one_call=True))
    if dialog.scene:
        scene_service.enter(dialog.scene, dialog.foe)
    each = _assignments(ui, library, current, dialog.scene, with_targets=dialog.has_own_targets)
    if who != EVERYONE:  # Someone who is asked by name is not left out.
        permissions = library.memberships.permissions(membership, who)
        each = tuple(theirs._replace(is_out=False) for theirs in each if permissions.has(theirs.character))
    call = Call(foe_id, foe, dialog.foes_roll, dialog.scene, each, who)
    ui.jobs.begin(f"call {who}", request_service.call_next_round(call))
    ui.dialog = None
    asked = "everyone" if who == EVERYONE else library.memberships.name_of(who, membership)
    against = "their own targets" if dialog.has_own_targets else foe.using(dialog.foes_roll).name
    ui.say(f"Asked {asked} to roll against {against}.")
    publicly = library.public.hidden_name.lower() if foe.is_hidden else against
    queue.add_request(current.campaign_id, f"The game master asks {asked} to roll against {publicly}.")


def _offer_link(
    ui: Ui, library: Library, current: CurrentTable, queue: PostQueue, asked: SharedScene | Challenge
) -> None:
    """Show a request's link, and post it to Discord if the campaign does that."""
    share.offer(ui, library, asked)
    dialog = ui.need_dialog(share.ShareDialog)
    ui.dialog = replace(dialog, is_posted=queue.add_request(current.campaign_id, dialog.line, dialog.fragment))


def _ask_in_a_scene(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    scene_service: SceneService,
    request_service: RequestService,
    queue: PostQueue,
    dialog: AskDialog,
    foe: Opponent,
    form: Form,
) -> None:
    number = checks.whole(form.get("round", ""), "The round", 1, MAX_ROUND)
    foe_id = dialog.foe or scene_service.add_foe(dialog.scene, foe)
    scene_service.enter(dialog.scene, foe_id)
    each = _assignments(ui, library, current, dialog.scene, with_targets=dialog.has_own_targets)
    request_service.call(Call(foe_id, foe, dialog.foes_roll, dialog.scene, each), number)
    current.set(editing.facing(current.table, foe_id, library.entities.need(OPPONENT, foe_id), dialog.foes_roll))
    ui.memory(everyone.RollerBeingEdited).character = ""
    if ui.route is not Route.SCENE:
        ui.go(Route.SCENE, dialog.scene)
    shared = links.shared_scene(ui, library, current)
    by_origin = (one._replace(character=library.need_character(one.character).origin or one.character) for one in each)
    asked = replace(shared, facing=foe_id, foes_roll=dialog.foes_roll, call=number, each=tuple(by_origin))
    _offer_link(ui, library, current, queue, asked)


def _ask_outside_scenes(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    request_service: RequestService,
    queue: PostQueue,
    dialog: AskDialog,
    foe: Opponent,
    form: Form,
) -> None:
    others = {
        each.id: checked(each, form.get(f"with-{each.id}") or each.default) for each in _other_parameters(current)
    }
    opposition = opposition_of(library.public.opponent(foe.using(dialog.foes_roll)), current.rules)
    request_id = request_service.challenge(PublicSetup(opposition.with_dice(others)))
    ui.go(Route.CHALLENGE, request_id)
    _offer_link(ui, library, current, queue, share.shared_challenge(library, current, request_id))


def _other_parameters(current: CurrentTable) -> list[Parameter]:
    game = current.table.rules.shown
    return [parameter for parameter in game.parameters_of(OPPOSITION) if parameter != opposing_parameter(game)]


def _can_be_hidden(current: CurrentTable) -> bool:
    opposition = derive.opposition_of_strength(current.game, 1)
    return derive.can_be_secret(derive.opposition_alone(current.table.rules, opposition))
