"""Saves and backups of format 1, turned into facts and records.

Format 1 kept only the current state. So each reading of it is a snapshot, whose facts have the clock 0 and come before
all that has happened since; among themselves, later snapshots come later. Their ids follow from their content, so
reading one twice adds nothing.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from counterpool.formats import entities, records
from counterpool.formats.facts import write_payload
from counterpool.formats.ids import id_of
from counterpool.formats.links.cards import campaign_keys, read_campaign
from counterpool.formats.rolls import read_result, result_from_data, result_keys, result_to_data
from counterpool.formats.rules import rules_id, with_game_format
from counterpool.formats.setups import setup_from_data
from counterpool.play.campaign.character import MAX_TRAITS, Character
from counterpool.play.facts.entity import WHOLE, Values
from counterpool.play.facts.fact import Changed, Declared, Edit, Fact, Noted, Payload, Rolled, subjects
from counterpool.play.table import from_link
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere, Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Owner, Setup
from counterpool.validation import checks, schema
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields
from counterpool.validation.identifiers import check_id
from counterpool.validation.schema import Medium

AUTHOR = "format-1"
# Until format 3, a reply to a challenge was an entity.
REPLY = entities.EntityKind(
    "reply",
    lambda values: result_from_data(values.get(WHOLE)),
    lambda roll: {WHOLE: result_to_data(roll, frozen=True)},
)
_KINDS: dict[str, entities.EntityKind[Any]] = entities.KINDS | {REPLY.name: REPLY}


@dataclass
class Snapshot:
    """The entities and records read from format 1. Records must be added first, since log entries name their rules."""

    entities: dict[str, tuple[str, Values]] = field(default_factory=dict)  # by id: its kind, and its fields
    records: dict[str, Data] = field(default_factory=dict)
    _rules: dict[str, Rules] = field(default_factory=dict)
    _tables: dict[str, Fields] = field(default_factory=dict)

    def add_record(self, item: object) -> None:
        fields = _versioned(item, "id kind format rev data")
        record_id, data = fields.read("id", check_id), fields.data.get("data")
        kind = fields.choice("kind", "kind of record", [*_KINDS, *records.RECORD_KINDS])
        if kind in _KINDS:
            self.entities[record_id] = kind, _values(record_id, kind, data)
        elif kind == records.RULES.name:
            rules = self._rules[record_id] = records.RULES.read(data)
            self.records[rules_id(rules)] = records.RULES.record(rules_id(rules), rules)
        elif kind == records.TABLE.name:
            table = Fields(data, "setup character picks side")
            _table(table, None)
            self._tables[record_id] = table
        else:
            record_kind = records.RECORD_KINDS[kind]
            self.records[record_id] = record_kind.record(record_id, record_kind.read(data))

    def finish_records(self) -> None:
        """Convert the saved tables. They come last, since what their names mean depends on the sheets."""
        for record_id, fields in self._tables.items():
            kind, values = self.entities.get(str(fields.data.get("character")), ("", {}))
            sheet = entities.CHARACTER.read(values) if kind == entities.CHARACTER.name else None
            table = _table(fields, sheet)
            is_kept = entities.GAME.key(table.game.id) in self.entities or isinstance(fields.data["setup"]["game"], str)
            has_settings = entities.CAMPAIGN.key(table.game.id) in self.entities
            is_worded = bool(table.rules.setting.words)
            table = table._replace(linked_game=not is_kept, linked_setting=is_worded and not has_settings)
            self.records[record_id] = records.TABLE.record(record_id, table)

    def read_entry(self, item: object) -> Roll:
        fields = _versioned(item, result_keys("format rules margin odds"))
        if (rules := self._rules.get(fields.read("rules", check_id))) is None:
            raise CounterpoolError("The rules that this roll was made under are missing.")
        return read_result(fields, rules)


def creation(entity_id: str, kind: str, values: Values) -> Changed:
    return Changed(entity_id, kind, tuple(Edit(path, value) for path, value in values.items()))


def roll_payloads(roll: Roll) -> list[Payload]:
    """Split a log entry into payloads: the roll, any announcement, and any note."""
    payloads: list[Payload] = [Rolled(replace(roll, spoken=None, notes=()))]
    if roll.spoken:
        payloads.append(Declared(roll.id, roll.spoken))
    if roll.note:
        payloads.append(Noted(roll.id, roll.note))
    return payloads


def stamped(payload: Payload, seconds: int) -> Fact:
    """Wrap a payload as a fact of the snapshot taken at this time. A roll gets the same id in every snapshot."""
    number = 0 if isinstance(payload, Rolled) else seconds
    return Fact(id_of([subjects(payload), write_payload(payload), number]), AUTHOR, number, 0, "", payload)


def _versioned(item: object, keys: str | list[str]) -> Fields:
    if isinstance(item, dict) and item.get("kind") == records.KEPT:
        raise CounterpoolError("This was found damaged, and set aside.")
    if isinstance(item, dict):
        checks.version(item.get("format"), "this data", 1)
    return Fields(item, keys)


def _values(entity_id: str, kind: str, data: Any) -> Values:
    """Convert a record's data to an entity's fields, checking that they survive a round trip."""
    value: object
    if kind == entities.CHARACTER.name:
        value = schema.read(Character, data, Medium.LINK)
    elif kind == entities.CAMPAIGN.name:
        value = read_campaign(Fields(data, campaign_keys()))
    elif kind == entities.OPPONENT.name:
        value = entities.OPPONENT.read(data)
    else:
        value = _KINDS[kind].read({WHOLE: data})
    values = _KINDS[kind].write(value)
    if kind == entities.GAME.name and entity_id != entities.GAME.key(str(values[WHOLE].get("id"))):
        raise CounterpoolError("This game is stored under another game’s id.")
    if _KINDS[kind].write(_KINDS[kind].read(values)) != values:
        raise CounterpoolError("This would not have been the same after moving it.")
    return _in_format_1(kind, values)


def _in_format_1(kind: str, values: Values) -> Values:
    """The values with any game in them marked as format 1, as it was when these facts first got their ids."""
    if kind == entities.GAME.name:
        return {WHOLE: values[WHOLE] | {"format": 1}}
    return {WHOLE: with_game_format(values[WHOLE], 1)} if WHOLE in values else values


def _table(fields: Fields, sheet: Character | None) -> Table:
    """Convert a format 1 table, which had one set-up for everyone.

    Its player's dice and its terms came on top of those of the character who was rolling.
    """
    setup = fields.read("setup", setup_from_data)
    roller_id = fields.read("character", check_id, BARE_NUMBERS)
    picks = fields.each("picks", MAX_TRAITS, check_id)
    side = fields.member("side", "side", RolledHere, RolledHere.BOTH)
    if sheet is None:
        is_untouched = setup == Setup.starting(setup.rules)
        table = Table(setup.rules) if is_untouched else from_link.with_linked_setup(Table(setup.rules), setup)
        return table._replace(side=side)

    terms = (term._replace(owner=Owner.ROLLER) if term.owner is Owner.DIFFICULTY else term for term in setup.terms)
    saved = setup.name if not setup.challenge and any(saved.name == setup.name for saved in sheet.rolls) else ""
    table = from_link.with_linked_setup(
        Table(setup.rules), replace(setup, terms=tuple(terms), name="" if saved else setup.name)
    )
    roller = table.roller._replace(name="", picks=picks, saved_roll=saved)
    return table._replace(roller_id=roller_id, rollers={roller_id: roller}, side=side)
