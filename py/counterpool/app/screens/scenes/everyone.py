"""Everyone rolls: each character's chance, the party's, and one tap for the whole row."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.actions import action, rolling_action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import pool_controls
from counterpool.app.screens.components.forecast import outcome_chances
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
from counterpool.rules.pools import PLAYER
from counterpool.validation.errors import CounterpoolError
from counterpool.words.conflicts import length
from counterpool.words.setups import setup_line


class ConflictOdds(NamedTuple):
    """One character's prospects, were they to fight on alone."""

    win: Fraction | None
    text: str
    lab: str = ""


class PartyRoller(NamedTuple):
    id: str
    name: str
    takes_part: bool
    target: str  # the id of their opponent
    picks: str
    chance: Fraction | None
    problem: str
    harm: Track | None
    duel: ConflictOdds | None
    choices: pool_controls.PoolControls | None  # while they are being changed


class GroupRoll(NamedTuple):
    rollers: list[PartyRoller]
    foes: dict[str, str]  # to choose a target from, if there are several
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
    rollers = [_roller(ui, library, current, table, key, sheet) for key, sheet in sheets[:MAX_PARTY]]
    chances = [roller.chance for roller in rollers if roller.takes_part]
    known = [chance for chance in chances if chance is not None]
    foes = {key: f"Against {foe.name}" for key, foe in library.campaigns.foes(scene_id).items()}
    return GroupRoll(
        rollers,
        foes=foes if len(foes) > 1 and current.table.scene == scene_id else {},
        together=together(known) if len(known) == len(chances) > 1 else None,
        left_out=len(sheets[MAX_PARTY:]),
    )


def _table_of(library: Library, table: Table, character_id: str) -> Table:
    facing = targets.facing_their_target(table, character_id, library.campaigns.foes(table.scene))
    return editing.for_group_roll(facing, character_id, library)


def _harm(library: Library, current: CurrentTable, sheet: Character) -> Track:
    return find_or_add(sheet.tracks, library.new_harm_track(current.campaign_id))


def _roller(
    ui: Ui, library: Library, current: CurrentTable, table: Table, character_id: str, sheet: Character
) -> PartyRoller:
    theirs, harm = _table_of(library, table, character_id), _harm(library, current, sheet)
    setup, foe = derive.setup_of(theirs, library), library.opponent(theirs.opposition.foe)
    is_changing = ui.memory(RollerBeingEdited).character == character_id == current.table.roller_id
    chance, problem = _chance(ui, library, setup)
    return PartyRoller(
        id=character_id,
        name=sheet.name,
        takes_part=targets.takes_part(table, character_id, harm),
        target=theirs.opposition.foe,
        picks=_picks(library, theirs, sheet, setup),
        chance=chance,
        problem=problem,
        harm=harm if harm in sheet.tracks or (foe and foe.is_in_conflict) else None,
        duel=_duel(ui, setup, foe, harm) if foe and chance is not None else None,
        choices=_choices(ui, library, current, is_in_scene=current.table.scene == table.scene) if is_changing else None,
    )


def _picks(library: Library, table: Table, sheet: Character, setup: Setup) -> str:
    named = derive.sheet_contribution(table, library)
    names = [
        named.name if named else "",
        setup.stat,
        *(trait.name for trait in sheet.picked(table.game, table.roller.picks)),
    ]
    chosen = derive.saved_roll_of(table.roller, sheet) or ", ".join(filter(None, names))
    return " · ".join(filter(None, [chosen, setup_line(setup)]))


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


def _choices(ui: Ui, library: Library, current: CurrentTable, *, is_in_scene: bool) -> pool_controls.PoolControls:
    """The table's own controls, for the player's side."""
    pools = pool_controls.pools(ui, library, current)
    rows = [row if is_in_scene else row._replace(push=None) for row in pools.rows if row.pool.side == PLAYER]
    named = pools.named and pools.named._replace(
        rolls=[], options=[each for each in pools.named.options if not each.needs_a_helper]
    )
    return pools._replace(rows=rows, given=(), named=named)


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
    ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService, character: str, value: str
) -> None:
    table, foes = _enter(ui, library, current, scene_service), library.campaigns.foes(ui.opened)
    if value not in foes:
        raise CounterpoolError("That opponent is no longer in the scene.")
    table = targets.with_target(table, character, value, current.playable_ids)
    current.set(targets.facing_their_target(table, table.roller_id, foes))


@rolling_action
def roll(
    ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService, roll_service: RollService
) -> None:
    table = table_for(ui, library, current, ui.opened)
    sheets = list(party(library, current).items())[:MAX_PARTY]
    character_ids = [key for key, sheet in sheets if targets.takes_part(table, key, _harm(library, current, sheet))]
    if not character_ids:
        raise CounterpoolError("Nobody is there to roll. Tick a character first.")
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
