"""A roll to and from plain data: as throws in a fact, or with its dice as they lie in a link."""

from dataclasses import replace
from datetime import datetime

from counterpool.formats.legacy.ties import with_original_rules
from counterpool.formats.rules import RULES_KEYS, freeze_rules, read_rules, write_rules
from counterpool.formats.setups import read_setup, setup_keys, write_setup
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.table.roll import MAX_THROWS, Report, Roll, Throw, Verdict, unthrown
from counterpool.play.table.rules import Rules
from counterpool.rules.scoring import check_faces
from counterpool.validation import checks, schema
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.identifiers import check_id
from counterpool.validation.schema import Medium


def read_roll(fields: Fields, rules: Rules) -> Roll:
    roll = _unthrown(fields, rules, fields.read("character", check_id, ""), stakes=fields.flag("stakes"))
    return _thrown(replace(roll, context=schema.read_part(RollContext, fields)), _read_throws(fields), fields)


def _unthrown(fields: Fields, rules: Rules, character: str = "", *, stakes: bool = False) -> Roll:
    roll_id, time = fields.read("id", check_id), fields.read("time", _time)
    return unthrown(roll_id, time, read_setup(fields, rules), character, stakes=stakes)


def _read_throws(fields: Fields) -> list[Throw]:
    throws = [schema.read_part(Throw, throw) for throw in fields.tables("throws", schema.keys(Throw), MAX_THROWS)]
    if not throws:
        raise fields.error("throws", "A roll has at least one throw.")
    return throws


def write_roll(roll: Roll) -> Data:
    """Write a roll as it was first made. Later announcements and notes have facts of their own."""
    throws = [schema.write(throw, Medium.FACT) for throw in roll.throws]
    extras = {"character": roll.character, "stakes": roll.stakes, "outcome": _proof(roll)}
    extras |= schema.write(roll.context, Medium.FACT)
    return {"id": roll.id, "time": roll.time, **write_setup(roll.setup), "throws": throws, **filled(extras)}


def read_spoken(fields: Fields) -> Verdict | Report:
    return schema.read_part(Report, fields) if "hits" in fields else schema.read_part(Verdict, fields)


def result_keys(others: str) -> list[str]:
    """The keys that `read_result` reads, and some others."""
    return [*others.split(), *setup_keys(), "id", "time", "faces", "typed", "throws", "note", "announced", "outcome"]


def read_result(fields: Fields, rules: Rules) -> Roll:
    """A roll as links, replies and the log of format 1 have it: with its `faces`, or else with every throw."""
    note = fields.text("note", "", checks.MAX_PROSE)
    roll = replace(_unthrown(fields, rules), notes=(note,) if note else ())
    roll = _thrown(
        roll, _read_throws(fields) if "throws" in fields else [_only_throw(fields, roll.setup.rules)], fields
    )
    if "announced" in fields and roll.missing:
        return roll.with_verdict(read_spoken(fields.table("announced", schema.keys(Verdict))))
    return roll


def _only_throw(fields: Fields, rules: Rules) -> Throw:
    game = rules.game
    given = fields.read("faces", game.by_id)
    faces = {pool.id: check_faces(game, pool, given[pool.id]) for pool in game.pools if pool.id in given}
    return Throw(faces, fields.each("typed", checks.MAX_POOLS, lambda pool: game.pool(pool).id))


def result_from_data(data: object) -> Roll:
    fields = Fields(data, result_keys(RULES_KEYS))
    return read_result(fields, read_rules(fields))


def result_to_data(roll: Roll, *, frozen: bool = False) -> Data:
    rules = freeze_rules(roll.setup.rules) if frozen else write_rules(roll.setup.rules)
    announced = schema.write(roll.spoken, Medium.LINK) if isinstance(roll.spoken, Verdict) and roll.missing else None
    carried = {"id": roll.id, "time": roll.time, **write_setup(roll.setup, Medium.LINK)}
    if roll.second_throws or roll.setup.is_notation:
        carried["throws"] = [schema.write(throw, Medium.LINK) for throw in roll.throws]
    else:
        carried["faces"] = {pool: list(dice) for pool, dice in roll.faces.items()}
        carried |= filled({"typed": list(roll.real)})
    return rules | carried | filled({"note": roll.note, "announced": announced, "outcome": _proof(roll)})


def _thrown(roll: Roll, throws: list[Throw], fields: Fields) -> Roll:
    """Apply throws to a roll, checking that they agree with its sizes and with its stored outcome."""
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
    """The outcome as it is written down. It follows from the dice, and is stored only so that damage shows."""
    if roll.total:
        return str(roll.total.total)
    return "" if roll.missing else roll.result.outcome


def _time(value: object) -> str:
    try:
        return datetime.fromisoformat(checks.text(value, "A time")).isoformat(timespec="seconds")
    except ValueError:
        raise CounterpoolError(f"{quote(value)} is not a time such as 2026-01-31T20:15:00+01:00.") from None
