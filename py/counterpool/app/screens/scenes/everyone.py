"""Everyone rolls: each character's chance, the party's, and one tap for the whole row."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.actions import action, rolling_action
from counterpool.app.screens.components import marks, pool_controls
from counterpool.app.screens.components.forecast import outcome_chances
from counterpool.app.screens.scenes import rounds
from counterpool.app.screens.scenes.opponents import Considered
from counterpool.app.screens.table import rolling
from counterpool.app.services import scenes
from counterpool.app.state import App, Toast
from counterpool.chances import outlook
from counterpool.chances.conflict import Together, conflict, together
from counterpool.formats.entities import SCENE
from counterpool.formats.links.lab import address_of
from counterpool.lab.query import Query, Question
from counterpool.play.campaign.campaign import MAX_PARTY
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.campaign.tracks import Track
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.rules.pools import PLAYER
from counterpool.validation.errors import CounterpoolError
from counterpool.words import rolls
from counterpool.words.conflicts import length
from counterpool.words.setups import setup_line


class Duel(NamedTuple):
    """One character's prospects, were they to fight on alone."""

    win: Fraction | None
    text: str
    lab: str = ""


class Roller(NamedTuple):
    id: str
    name: str
    takes_part: bool
    picks: str
    chance: Fraction | None
    problem: str
    harm: Track | None
    duel: Duel | None
    choices: pool_controls.Pools | None  # while they are being changed


class Everyone(NamedTuple):
    rollers: list[Roller]
    together: Together | None
    left_out: int  # of a party that is too large


@dataclass
class Changing:
    character: str = ""


def table_for(app: App, scene_id: str) -> Table:
    return scenes.table_in(app, scene_id, "" if app.table.scene == scene_id else app.memory(Considered).foe)


def party(app: App) -> dict[str, Character]:
    return app.campaigns.sheets(app.campaigns.at_the_table(app.game))


def shown(app: App, scene_id: str) -> Everyone:
    table, sheets = table_for(app, scene_id), list(party(app).items())
    rollers = [_roller(app, table, key, sheet) for key, sheet in sheets[:MAX_PARTY]]
    chances = [roller.chance for roller in rollers if roller.takes_part]
    known = [chance for chance in chances if chance is not None]
    return Everyone(rollers, together(known) if len(known) == len(chances) > 1 else None, len(sheets[MAX_PARTY:]))


def _roller(app: App, table: Table, character_id: str, sheet: Character) -> Roller:
    theirs = editing.among_everyone(table, character_id, app.library)
    setup, foe = derive.setup_of(theirs, app.library), app.library.opponent(table.opposition.foe)
    harm = app.marking.harm_of(character_id, app.campaigns.current(app.game))
    is_changing = app.memory(Changing).character == character_id == app.table.roller_id
    chance, problem = _chance(app, setup)
    return Roller(
        id=character_id,
        name=sheet.name,
        takes_part=character_id not in table.resting,
        picks=_picks(theirs, sheet, setup),
        chance=chance,
        problem=problem,
        harm=harm if harm in sheet.tracks or (foe and foe.is_in_conflict) else None,
        duel=_duel(app, setup, foe, harm) if foe and chance is not None else None,
        choices=_choices(app, is_in_scene=app.table.scene == table.scene) if is_changing else None,
    )


def _picks(table: Table, sheet: Character, setup: Setup) -> str:
    names = [setup.stat, *(trait.name for trait in sheet.picked(table.game, table.roller.picks))]
    chosen = derive.saved_roll_of(table.roller, sheet) or ", ".join(filter(None, names))
    return " · ".join(filter(None, [chosen, setup_line(setup)]))


def _chance(app: App, setup: Setup) -> tuple[Fraction | None, str]:
    if problem := setup.problem():
        return None, problem
    if not app.prefs.odds:
        return None, ""
    job = outcome_chances(app.jobs, setup)
    return (None if job.value is None else outlook.success_in(setup.game, job.value)), job.error


def _duel(app: App, setup: Setup, foe: Opponent, harm: Track) -> Duel | None:
    clock = foe.clock
    if clock is None or clock.is_full or harm.is_full:
        return None
    key = ("conflict", setup.key, clock.room, harm.room)
    job = app.jobs.want(key, lambda: conflict(setup.game, setup.sizes, setup.bonus, clock.room, harm.room))
    if job.value is None:
        return Duel(None, job.error or "Working out the conflict…")
    query = Query(Question.CONFLICT, setup.numbers, {"clock": str(clock.room), "harm": str(harm.room)})
    return Duel(job.value.win, length(job.value), address_of(query))


def _choices(app: App, *, is_in_scene: bool) -> pool_controls.Pools:
    """The table's own controls, for the player's side."""
    pools = pool_controls.pools(app)
    rows = [row if is_in_scene else row._replace(push=None) for row in pools.rows if row.pool.side == PLAYER]
    return pools._replace(rows=rows, given=())


@action
def change(app: App, character: str) -> None:
    changing = app.memory(Changing)
    is_open = changing.character == character == app.table.roller_id
    changing.character = "" if is_open else character
    app.set_table(editing.ready(app.table, character, app.library))


@action
def take_part(app: App, character: str, value: bool) -> None:
    table = _enter(app)
    others = tuple(key for key in table.resting if key != character)
    app.set_table(table._replace(resting=others if value else (*others, character)))


@rolling_action
def roll(app: App) -> None:
    table = table_for(app, app.opened)
    memberships = [key for key in list(party(app))[:MAX_PARTY] if key not in table.resting]
    if not memberships:
        raise CounterpoolError("Nobody is there to roll. Tick a character first.")
    _roll(app, memberships, _next_round(app, memberships))


@rolling_action
def roll_one(app: App, character: str) -> None:
    _roll(app, [character], call=0)


def _next_round(app: App, memberships: list[str]) -> int:
    """The one in which they can all stand. Where that is not yet known, each takes their own next."""
    played = rounds.if_current(app, app.opened)
    return min(MAX_ROUND, 1 + max(map(played.latest_of, memberships))) if played else 0


def _enter(app: App) -> Table:
    app.entities.need(SCENE, app.opened)
    scenes.enter(app, app.opened, table_for(app, app.opened).opposition.foe)
    return app.table


def _roll(app: App, memberships: list[str], call: int) -> None:
    """They all roll at once, so each is in the conflict even if the first of them ends it."""
    for roller_id in memberships:
        setup = derive.setup_of(editing.among_everyone(table_for(app, app.opened), roller_id, app.library), app.library)
        if problem := setup.problem():
            raise CounterpoolError(f"{setup.who}: {problem} Nobody has rolled.")
    before = _enter(app)
    context = app.marking.context(before.game, before.scene, before.opposition.foe, call)
    intents = [
        rolling.intend(app, editing.among_everyone(before, roller_id, app.library), context)
        for roller_id in memberships
    ]
    rolling.cast(app, intents, {}, lambda made: _land(app, made))


def _land(app: App, made: list[Roll]) -> None:
    before, entries = app.table, []
    for each in made:
        app.set_table(editing.among_everyone(app.table, each.character, app.library))
        entries.append(rolling.land(app, each))
    app.set_table(before._replace(rollers=app.table.rollers))
    app.memory(rounds.Read).rolls.entries |= {entry.roll.id: entry for entry in entries}
    app.memory(Changing).character = ""
    full = marks.full_tracks(app, (mark for entry in entries for mark in entry.marks.values()))
    app.toast = Toast(full)
    said = (f"{entry.roll.setup.who}: {rolls.sentence(entry.roll)}" for entry in entries)
    app.effects.announce(" ".join([*said, full]).strip())
