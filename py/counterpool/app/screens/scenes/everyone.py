"""Everyone rolls: each character's chance, the party's, and one tap for the whole row."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.actions import action, rolling_action
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import pool_controls
from counterpool.app.screens.components.forecast import outcome_chances
from counterpool.app.screens.components.targets import Target, targets_among
from counterpool.app.screens.scenes import rounds
from counterpool.app.screens.scenes.opponents import FoeInFocus
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rolls import RollService
from counterpool.app.services.scenes import SceneService, table_in
from counterpool.app.storage.library import Library
from counterpool.chances import outlook
from counterpool.chances.conflict import Together, conflict, together
from counterpool.formats.entities import SCENE
from counterpool.formats.links.lab import address_of
from counterpool.lab.query import Query, Question
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.rounds import next_round
from counterpool.play.campaign.tracks import Track, find_or_add
from counterpool.play.table import derive, editing, targets
from counterpool.play.table.parts import Table
from counterpool.play.table.setup import Setup
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.conflicts import length


class ConflictOdds(NamedTuple):
    """One character's prospects, were they to fight on alone."""

    win: Fraction | None
    text: str
    lab: str = ""


class RollerChoices(NamedTuple):
    """What can be changed about a character's next roll."""

    attempt: str
    targets: list[Target]  # if there are several
    pools: pool_controls.PoolControls


class PartyRoller(NamedTuple):
    name: str
    takes_part: bool
    is_out: bool  # as their harm is full
    plan: str  # what they will roll, and against whom
    chance: Fraction | None
    problem: str
    duel: ConflictOdds | None
    choices: RollerChoices | None  # while they are being changed


class GroupRoll(NamedTuple):
    rollers: dict[str, PartyRoller]
    together: Together | None
    left_out: int  # of a party that is too large


@dataclass
class RollerBeingEdited:
    character: str = ""


def table_for(ui: Ui, library: Library, current: CurrentTable, scene_id: str) -> Table:
    foe_id = "" if current.table.scene == scene_id else ui.memory(FoeInFocus).foe
    return table_in(current.table, library, scene_id, foe_id)


def party(library: Library, current: CurrentTable) -> dict[str, Character]:
    return library.sheets(current.playable_ids)


def shown(ui: Ui, library: Library, current: CurrentTable, scene_id: str) -> GroupRoll:
    table, sheets = table_for(ui, library, current, scene_id), list(party(library, current).items())
    rollers = {key: _roller(ui, library, current, table, key, sheet) for key, sheet in sheets[:MAX_PARTY]}
    chances = [roller.chance for roller in rollers.values() if roller.takes_part]
    known = [chance for chance in chances if chance is not None]
    return GroupRoll(rollers, together(known) if len(known) == len(chances) > 1 else None, len(sheets[MAX_PARTY:]))


def _table_of(library: Library, table: Table, character_id: str) -> Table:
    facing = targets.facing_their_target(table, character_id, library.campaigns.foes(table.scene))
    return editing.for_group_roll(facing, character_id, library)


def _harm(library: Library, current: CurrentTable, sheet: Character) -> Track:
    return find_or_add(sheet.tracks, library.new_harm_track(current.campaign_id))


def harms(library: Library, current: CurrentTable) -> dict[str, Track]:
    """The harm of each character who can roll in a round."""
    return {key: _harm(library, current, sheet) for key, sheet in list(party(library, current).items())[:MAX_PARTY]}


def _roller(
    ui: Ui, library: Library, current: CurrentTable, table: Table, character_id: str, sheet: Character
) -> PartyRoller:
    theirs, harm = _table_of(library, table, character_id), _harm(library, current, sheet)
    setup, foe = derive.setup_of(theirs, library), library.opponent(theirs.opposition.foe)
    is_changing = ui.memory(RollerBeingEdited).character == character_id == current.table.roller_id
    chance, problem = _chance(ui, library, setup)
    takes_part = targets.takes_part(table, character_id, harm)
    return PartyRoller(
        name=sheet.name,
        takes_part=takes_part,
        is_out=harm.is_full and not takes_part,
        plan=_plan(library, theirs, sheet, setup),
        chance=chance,
        problem=problem,
        duel=_duel(ui, setup, foe, harm) if foe and chance is not None else None,
        choices=_choices(ui, library, current, theirs) if is_changing else None,
    )


def _plan(library: Library, table: Table, sheet: Character, setup: Setup) -> str:
    named = derive.sheet_contribution(table, library)
    names = [
        named.name if named else "",
        setup.stat,
        *(trait.name for trait in sheet.picked(table.game, table.roller.picks)),
    ]
    chosen = derive.saved_roll_of(table.roller, sheet) or ", ".join(filter(None, names))
    has_a_choice = len(library.campaigns.foes(table.scene)) > 1 or table.opposition.foes_roll
    against = f"vs {table.opposition.name}" if has_a_choice and table.opposition.name else ""
    return " ".join(filter(None, [table.attempts.get(table.roller_id) or chosen, against]))


def _chance(ui: Ui, library: Library, setup: Setup) -> tuple[Fraction | None, str]:
    if problem := setup.problem():
        return None, problem
    if not library.prefs.odds:
        return None, ""
    job = outcome_chances(ui.jobs, setup)
    return (None if job.value is None else outlook.success_in(setup.game, job.value)), job.error


def _duel(ui: Ui, setup: Setup, foe: Opponent, harm: Track) -> ConflictOdds | None:
    clock = foe.clock
    if clock is None or clock.is_full or harm.is_full:
        return None
    key = ("conflict", setup.key, clock.room, harm.room)
    job = ui.jobs.want(key, lambda: conflict(setup.game, setup.sizes, setup.bonus, clock.room, harm.room))
    if job.value is None:
        return ConflictOdds(None, job.error or "Working out the conflict…")
    query = Query(Question.CONFLICT, setup.numbers, {"clock": str(clock.room), "harm": str(harm.room)})
    return ConflictOdds(job.value.win, length(job.value), "" if foe.is_hidden else address_of(query))


def _choices(ui: Ui, library: Library, current: CurrentTable, theirs: Table) -> RollerChoices:
    """The table's own controls for the player's side, with the character's attempt and target."""
    pools, faced = pool_controls.pools(ui, library, current), theirs.opposition
    named = pools.named and pools.named._replace(
        rolls=[], options=[each for each in pools.named.options if not each.needs_a_helper]
    )
    push = pools.push if current.table.scene == theirs.scene else None
    offered = targets_among(library.campaigns.foes(theirs.scene), current.game, (faced.foe, faced.foes_roll))
    attempt = theirs.attempts.get(theirs.roller_id, "")
    return RollerChoices(attempt, offered if len(offered) > 1 else [], pools._replace(named=named, push=push))


@action
def change(ui: Ui, library: Library, current: CurrentTable, character: str) -> None:
    changing = ui.memory(RollerBeingEdited)
    is_open = changing.character == character == current.table.roller_id
    changing.character = "" if is_open else character
    table = editing.with_character_rolling(current.table, character, library)
    current.set(targets.facing_their_target(table, character, library.campaigns.foes(table.scene)))


@action
def take_part(
    ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService, character: str, value: bool
) -> None:
    table = _enter(ui, library, current, scene_service)
    harm = _harm(library, current, library.need_character(character))
    current.set(targets.with_part(table, character, harm, takes_part=value))


@action
def target(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    scene_service: SceneService,
    character: str,
    value: str,
    roll: str = "",
) -> None:
    table, foes = _enter(ui, library, current, scene_service), library.campaigns.foes(ui.opened)
    if value not in foes:
        raise CounterpoolError("That opponent is no longer in the scene.")
    table = targets.with_target(table, character, value, current.playable_ids, roll)
    current.set(targets.facing_their_target(table, table.roller_id, foes))


@action
def attempt(
    ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService, character: str, value: str
) -> None:
    if ui.route is Route.SCENE:  # The field may be left only as the screen changes.
        text = checks.text(value, "What they try")
        current.set(editing.with_attempt(_enter(ui, library, current, scene_service), character, text))


@rolling_action
def roll(
    ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService, roll_service: RollService
) -> None:
    table = table_for(ui, library, current, ui.opened)
    character_ids = [key for key, harm in harms(library, current).items() if targets.takes_part(table, key, harm)]
    if not character_ids:
        raise CounterpoolError("Everyone is out of this round. Tap a name to bring them back in.")
    _roll(ui, library, current, scene_service, roll_service, character_ids, _next_round(ui, library, character_ids))


@rolling_action
def roll_one(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    scene_service: SceneService,
    roll_service: RollService,
    character: str,
) -> None:
    _roll(ui, library, current, scene_service, roll_service, [character], call=0)


def _next_round(ui: Ui, library: Library, character_ids: list[str]) -> int:
    """The next round in which all these characters can roll. If it is not yet known, 0 gives each their own next."""
    played = rounds.if_current(library, ui.opened)
    return next_round(played, character_ids) if played else 0


def _enter(ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService) -> Table:
    library.entities.need(SCENE, ui.opened)
    scene_service.enter(ui.opened, table_for(ui, library, current, ui.opened).opposition.foe)
    return current.table


def _roll(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    scene_service: SceneService,
    roll_service: RollService,
    character_ids: list[str],
    call: int,
) -> None:
    """Roll for these characters at once, so that each is in the conflict even if the first of them ends it."""
    table = table_for(ui, library, current, ui.opened)
    for roller_id in character_ids:
        setup = derive.setup_of(_table_of(library, table, roller_id), library)
        if problem := setup.problem():
            raise CounterpoolError(f"{setup.who}: {problem} Nobody has rolled.")
    table, sheets = _enter(ui, library, current, scene_service), party(library, current)
    still_hurt = (key for key in table.kept_in if key in sheets and _harm(library, current, sheets[key]).is_full)
    current.set(table._replace(kept_in=tuple(still_hurt)))
    ui.memory(RollerBeingEdited).character = ""
    roll_service.roll_for(character_ids, call)
