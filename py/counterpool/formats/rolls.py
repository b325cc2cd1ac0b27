"""A roll to and from plain data: as throws in a fact, or with its dice as they lie in a link."""

from dataclasses import replace
from datetime import datetime

from counterpool.formats.ids import check_id
from counterpool.formats.legacy.ties import with_original_rules
from counterpool.formats.rules import RULES_KEYS, freeze_rules, read_rules, write_rules
from counterpool.formats.scenes import read_context, write_context
from counterpool.formats.setups import SETUP_KEYS, read_setup, write_setup
from counterpool.notation.expression import MAX_SIDES
from counterpool.play.table.rethrows import Rethrow
from counterpool.play.table.roll import Report, Roll, Throw, Verdict, unthrown
from counterpool.play.table.rules import Rules
from counterpool.rules.scoring import Dice, check_faces
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.fields import Data, Fields, filled

RESULT_KEYS = f"{SETUP_KEYS} id time faces typed throws note announced outcome"
MAX_THROWS = 20
MAX_THROWN = 20_000  # faces of one pool in one throw. Notation has just one, for all of its terms.
MAX_HITS = checks.MAX_BONUS + checks.MAX_POOLS * checks.MAX_DICE


def read_roll(fields: Fields, rules: Rules) -> Roll:
    roll = _unthrown(fields, rules, fields.read("character", check_id, ""), stakes=fields.flag("stakes"))
    return _thrown(replace(roll, context=read_context(fields)), _read_throws(fields), fields)


def _unthrown(fields: Fields, rules: Rules, character: str = "", *, stakes: bool = False) -> Roll:
    roll_id, time = fields.read("id", check_id), fields.read("time", _time)
    return unthrown(roll_id, time, read_setup(fields, rules), character, stakes=stakes)


def _read_throws(fields: Fields) -> list[Throw]:
    throws = [read_throw(throw) for throw in fields.tables("throws", "faces real again by", MAX_THROWS)]
    if not throws:
        raise fields.error("throws", "A roll has at least one throw.")
    return throws


def write_roll(roll: Roll) -> Data:
    """The roll as it was made. What was said or noted afterwards has facts of its own."""
    throws = [write_throw(throw) for throw in roll.throws]
    extras = {"character": roll.character, "stakes": roll.stakes, "outcome": _proof(roll)}
    extras |= write_context(roll.context)
    return {"id": roll.id, "time": roll.time, **write_setup(roll.setup), "throws": throws, **filled(extras)}


def read_throw(fields: Fields) -> Throw:
    real = fields.each("real", checks.MAX_POOLS, check_id)
    none: Dice = {}
    by = Rethrow(fields.choice("by", "second throw", Rethrow)) if "by" in fields else None
    return Throw(fields.read("faces", _lists_by_pool), real, fields.read("again", _lists_by_pool, none), by)


def write_throw(throw: Throw) -> Data:
    again = {pool: list(places) for pool, places in throw.again.items()}
    by = throw.by and throw.by.value
    return {"faces": _write_faces(throw.faces), **filled({"real": list(throw.real), "again": again, "by": by})}


def read_spoken(fields: Fields) -> Verdict | Report:
    if "hits" not in fields:
        return Verdict(fields.read("outcome", check_id), fields.read("dominant", check_id, ""))
    faces = fields.each("faces", checks.MAX_DICE, _small_number)
    return Report(fields.whole("hits", -MAX_HITS, MAX_HITS), fields.read("pool", check_id, ""), faces)


def write_spoken(spoken: Verdict | Report) -> Data:
    if isinstance(spoken, Verdict):
        return filled(spoken._asdict())
    return {"hits": spoken.hits, **filled({"pool": spoken.pool, "faces": list(spoken.faces)})}


def read_result(fields: Fields, rules: Rules) -> Roll:
    """A roll as links, replies and the log of format 1 have it: with its `faces`, or else with every throw."""
    note = fields.text("note", "", checks.MAX_PROSE)
    roll = replace(_unthrown(fields, rules), notes=(note,) if note else ())
    roll = _thrown(roll, _read_throws(fields) if "throws" in fields else [_only_throw(fields, rules)], fields)
    if "announced" in fields and roll.missing:
        return roll.hearing(read_spoken(fields.table("announced", "outcome dominant")))
    return roll


def _only_throw(fields: Fields, rules: Rules) -> Throw:
    game = rules.game
    given = fields.read("faces", game.by_id)
    faces = {pool.id: check_faces(game, pool, given[pool.id]) for pool in game.pools if pool.id in given}
    return Throw(faces, fields.each("typed", checks.MAX_POOLS, lambda pool: game.pool(pool).id))


def result_from_data(data: object) -> Roll:
    fields = Fields(data, f"{RULES_KEYS} {RESULT_KEYS}")
    return read_result(fields, read_rules(fields))


def result_to_data(roll: Roll, *, frozen: bool = False) -> Data:
    rules = freeze_rules(roll.setup.rules) if frozen else write_rules(roll.setup.rules)
    announced = write_spoken(roll.spoken) if isinstance(roll.spoken, Verdict) and roll.missing else None
    told = {"id": roll.id, "time": roll.time, **write_setup(roll.setup)}
    if roll.second_throws or roll.setup.is_notation:
        told["throws"] = [write_throw(throw) for throw in roll.throws]
    else:
        told |= {"faces": _write_faces(roll.faces), **filled({"typed": list(roll.real)})}
    return rules | told | filled({"note": roll.note, "announced": announced, "outcome": _proof(roll)})


def _thrown(roll: Roll, throws: list[Throw], fields: Fields) -> Roll:
    """The roll with its throws, if they agree with its sizes and with the outcome that was written down."""
    sizes = roll.setup.sizes
    for throw in throws:
        roll = roll.after(throw)
    if roll.setup.sizes != sizes:
        raise fields.error("faces", "The dice do not match the sizes of the pools.")
    roll = with_original_rules(roll, fields.data.get("outcome"))
    if not roll.missing and fields.data.get("outcome") != _proof(roll):
        raise fields.error("outcome", "This does not match the dice.")
    return roll


def _proof(roll: Roll) -> str:
    """The outcome follows from the dice, and is written down only so that damage to them shows."""
    if roll.total:
        return str(roll.total.total)
    return "" if roll.missing else roll.result.outcome


def _write_faces(faces: Dice) -> Data:
    return {pool: list(dice) for pool, dice in faces.items()}


def _lists_by_pool(data: object) -> Dice:
    fields = Fields(data, None)
    return {check_id(pool): fields.each(pool, MAX_THROWN, _small_number) for pool in fields.data}


def _small_number(value: object) -> int:
    return checks.whole(value, "A face", -MAX_SIDES, MAX_SIDES)


def _time(value: object) -> str:
    try:
        return datetime.fromisoformat(checks.text(value, "A time")).isoformat(timespec="seconds")
    except ValueError:
        raise CounterpoolError(f"{quote(value)} is not a time such as 2026-01-31T20:15:00+01:00.") from None
