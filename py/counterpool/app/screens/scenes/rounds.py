"""A scene's rolls, in a grid of rounds by characters."""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.state import App
from counterpool.app.storage.logbook import SceneRolls
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.membership import maker_of
from counterpool.play.campaign.requests import Departure, departure
from counterpool.play.campaign.rounds import places, turn_of
from counterpool.play.table import derive
from counterpool.play.table.rules import Rules
from counterpool.words.setups import opposition_line


class RoundRoll(NamedTuple):
    entry: LogEntry
    is_repeat: bool


Round = dict[str, list[RoundRoll]]  # by roller


class Rounds(NamedTuple):
    """`names` are the rollers', in the order that they first rolled. Other dice, such as damage, take no round."""

    names: dict[str, str]
    by_number: dict[int, Round]
    others: list[LogEntry]

    @property
    def latest(self) -> int:
        return max(self.by_number, default=0)

    def latest_of(self, roller: str) -> int:
        return max((number for number, rolled in self.by_number.items() if roller in rolled), default=0)


@dataclass
class Read:
    rolls: SceneRolls = field(default_factory=SceneRolls)
    version: int = -1  # of the ledger, when they were read


def of_scene(app: App, scene_id: str) -> Rounds | None:
    """As they were last read, while they are read again. None before the first time."""
    memory, version = app.memory(Read), app.ledger.version

    def read() -> Task[dict[str, LogEntry]]:
        return (yield from memory.rolls.read(app.store, scene_id))

    job = app.jobs.want(("scene", scene_id, version), read)
    if job.done and job.value is not None:
        memory.rolls.scene, memory.rolls.entries, memory.version = scene_id, job.value, version
    return last_read(app, scene_id)


def read_now(app: App, scene_id: str) -> Task[Rounds]:
    entries = yield from app.memory(Read).rolls.read(app.store, scene_id)
    return _arranged(app, list(entries.values()))


def last_read(app: App, scene_id: str) -> Rounds | None:
    rolls = app.memory(Read).rolls
    return _arranged(app, list(rolls.entries.values())) if rolls.scene == scene_id else None


def if_current(app: App, scene_id: str) -> Rounds | None:
    return last_read(app, scene_id) if app.memory(Read).version == app.ledger.version else None


def _arranged(app: App, entries: list[LogEntry]) -> Rounds:
    counting = [entry for entry in entries if not entry.is_struck]
    turns = [(turn_of(entry.roll), entry) for entry in counting if not entry.roll.setup.is_notation]
    placed = places(turn for turn, _ in turns)
    rounds = Rounds({}, {}, [entry for entry in counting if entry.roll.setup.is_notation])
    for turn, entry in turns:
        number, is_repeat = placed[turn.roll]
        rounds.names[turn.roller] = app.marking.name(entry.roll.character) or entry.roll.setup.who or "Unnamed"
        rounds.by_number.setdefault(number, {}).setdefault(turn.roller, []).append(RoundRoll(entry, is_repeat))
    return rounds._replace(by_number=dict(sorted(rounds.by_number.items())))


def warnings(app: App, round_roll: RoundRoll) -> list[str]:
    """Only a roll from another device can have faced something other than what the scene has."""
    roll = round_roll.entry.roll
    found = ["Repeat answer"] if round_roll.is_repeat else []
    membership = app.memberships.at(roll.context.campaign)
    is_a_players = membership is not None and maker_of(roll.id) not in ("", membership.invite.master)
    is_from_elsewhere = (roll.context.is_posted or is_a_players) and not roll.missing
    if is_from_elsewhere and (foe := app.library.opponent(roll.context.foe)):
        as_set = derive.opposition_alone(Rules(app.game), derive.opposed_by(app.game, roll.context.foe, foe))
        match departure(roll.setup, as_set):
            case Departure.RULES:
                found.append("Other rules")
            case Departure.OPPOSITION:
                found.append(f"Faced {opposition_line(roll.setup)}")
    return found
