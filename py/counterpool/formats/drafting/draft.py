"""A game being edited. It has a game file's shape but need not be valid, so half-made changes are never lost."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from counterpool.formats.drafting import references
from counterpool.formats.drafting.finishing import finished, players_pools
from counterpool.formats.drafting.shape import (
    FOLLOWS,
    HAS_DEFAULT_RANGE,
    KEY,
    DraftPart,
    Rule,
    added_to,
    fits,
    items,
    names,
)
from counterpool.formats.drafting.sheet import spell_out
from counterpool.formats.drafting.written import is_formula, numbers_on, rule_text, unbroken
from counterpool.formats.gamedata.faces import MAX_DIE, read_faces
from counterpool.formats.gamedata.formulas import MAX_NUMBERS, MAX_TALLIES
from counterpool.formats.gamedata.naming import prose
from counterpool.formats.gamedata.outcomes import MAX_FLAGS, MAX_OUTCOMES
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import FORMAT, game_to_data
from counterpool.formats.ids import new_id
from counterpool.formats.rules import read_game, write_game
from counterpool.rules import sheet
from counterpool.rules.game import Game, name_for
from counterpool.rules.pools import COLOURS, HITS, PLAYER
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields
from counterpool.validation.identifiers import identifier

_SWITCHES = ("difficulty", "terms", "success", "shown", "first", "good", "usual", "helper", "after", "again")
_FORMULAS = ("margin", "is", "when", "count", "boxes")
_FROM_AND_TO = ("from", "to")
_PROSE = ("about", "credit")
_BY_ID = ("adds", "sets", "cost", "effects")  # tables whose keys are the user's ids
_MADE_WHEN_NEEDED = (*_BY_ID, "empty")
_LIMITS = {
    DraftPart.POOLS: checks.MAX_POOLS,
    DraftPart.NUMBERS: MAX_NUMBERS,
    DraftPart.TALLIES: MAX_TALLIES,
    DraftPart.OUTCOMES: MAX_OUTCOMES,
    DraftPart.FLAGS: MAX_FLAGS,
    DraftPart.KINDS: 6,
    DraftPart.RATINGS: sheet.MAX_GROUPS,
    DraftPart.LISTS: sheet.MAX_LISTS,
    DraftPart.TRACKS: sheet.MAX_TRACKS,
    DraftPart.ROLLS: sheet.MAX_ROLLS,
    DraftPart.OPTIONS: sheet.MAX_OPTIONS,
}
_GONE = "That part of the game has just been removed."


class Removal(NamedTuple):
    name: str
    lost: list[str]  # the rules that went with it
    broken: list[str]  # the items that still name it


@dataclass
class Draft:
    """With an `outer` draft, this one is of the dice of that one's named roll `roll`."""

    before: Game
    form: Data
    outer: "Draft | None" = None
    roll: str = ""

    @property
    def whole(self) -> "Draft":
        """The draft of the whole game."""
        return self.outer or self

    @classmethod
    def of(cls, game: Game) -> "Draft":
        form = game_to_data(game)
        for pool, original in zip(form["pools"], game.pools, strict=True):
            if original.symbols and original.hits:  # There are no numbers to tap.
                pool[HITS] = rule_text(pool[HITS])
        return cls(game, form)._completed()

    @classmethod
    def from_data(cls, data: object) -> "Draft":
        fields = Fields(data, "before form outer roll")
        form = fields.data.get("form")
        if not isinstance(form, dict) or not fits(form):
            raise fields.error("form", "This is not a draft of a game.")
        outer = fields.optional("outer", cls.from_data)
        return cls(fields.read("before", read_game), form, outer, fields.text("roll", "")).copy()._completed()

    def to_data(self) -> Data:
        outer = {"outer": self.outer.to_data(), "roll": self.roll} if self.outer else {}
        return {"before": write_game(self.before), "form": self.form} | outer

    def copy(self) -> "Draft":
        return Draft(self.before, copy.deepcopy(self.form), self.outer, self.roll)

    def game(self) -> Game:
        return game_from_data(finished(self.form, self.before))

    def set(self, path: str, value: str) -> None:
        """Set the field at a path such as `pools.0.name`. An empty value leaves the key out."""
        parent, _, key = path.rpartition(".")
        if key in _FORMULAS or (key not in _PROSE and is_formula(value)):
            value = unbroken(value)
        table, value = self._at(parent), prose(value)
        part = next((part for part in DraftPart if part.path == parent.rpartition(".")[0]), None)
        if part and key == "id":
            self._set_id(part, table, identifier(value))
        elif key in _SWITCHES and not parent.endswith(_BY_ID):
            table[key] = bool(value)
        elif part is DraftPart.POOLS and key == "die":
            self._set_own_die(table, value)
        elif value or (key == "name" and (part or not parent)):
            table[key] = value
        elif part and key == HITS:
            table[key] = ""
        else:
            table.pop(key, None)
        if part and key == "name":
            self._follow_name(part, table)
        if part is DraftPart.OUTCOMES and key in _FROM_AND_TO:
            table.pop(HAS_DEFAULT_RANGE, None)
        if part is DraftPart.OUTCOMES and key == "when" and value:
            self._drop_default_ranges(table)

    def set_die(self, value: str) -> None:
        with self._hits_following_the_die():
            self.form["die"] = checks.whole(value, "The die", 2, MAX_DIE)

    def set_hit(self, path: str, face: int, hits: bool) -> None:
        """Choose whether a face is a hit in the pool at a path."""
        pool = self._at(path)
        tapped = pool[HITS] if isinstance(pool.get(HITS), list) else []
        faces = [other for other in tapped if isinstance(other, int) and other != face]
        pool[HITS] = sorted([*faces, face]) if hits else faces

    def type_hits(self, path: str, is_typed: bool) -> bool:
        """Switch between typing a pool's hits and tapping them, and return whether the rule survived the switch."""
        pool = self._at(path)
        rule, faces = pool.get(HITS, []), numbers_on(pool, self.form["die"])
        if is_typed:
            tapped = [face for face in rule if face in faces] if isinstance(rule, list) else rule
            pool[HITS] = rule_text(tapped) if tapped else ""
            return True
        pool[HITS] = []
        with suppress(CounterpoolError):
            pool[HITS] = list(read_faces(rule, faces or [0]))
        return bool(pool[HITS] or not rule)

    def tick(self, path: str, item_id: str, is_in: bool) -> None:
        """Put an id in the list at a path, or take it out."""
        parent, _, key = path.rpartition(".")
        table = self._at(parent)
        others = [other for other in table.get(key, []) if other != item_id]
        table[key] = [*others, item_id] if is_in else others

    def move_up(self, path: str, item_id: str) -> None:
        listed = self._at(path)
        ids = [item if isinstance(item, str) else item["id"] for item in listed]
        if item_id in ids[1:]:
            place = ids.index(item_id)
            listed.insert(place - 1, listed.pop(place))

    def add(self, part: DraftPart) -> Data:
        holder = self._at(part.path.rpartition(".")[0])
        listed = holder.setdefault(part.value, [])
        if len(listed) >= _LIMITS[part]:
            plural = "stats" if part is DraftPart.KINDS else part
            raise CounterpoolError(f"A game has at most {_LIMITS[part]} {plural}.")
        item = {"id": "", "name": f"New {part.noun}", KEY: new_id(6), FOLLOWS: True} | self._usual(part)
        item["id"] = references.id_from_name(self.form, part, item)
        is_before_the_last = part is DraftPart.OUTCOMES and listed and _may_take_the_rest(listed[-1])
        listed.insert(-1 if is_before_the_last else len(listed), item)
        if part is DraftPart.POOLS and "dominance" in self.form:
            self.form["dominance"]["pools"].append(item["id"])
        return item

    def describe_hits(self) -> Data:
        """Make hits one of the game's tallies, so that they can be named and shown."""
        if HITS not in names(self.form, DraftPart.TALLIES):
            self.add(DraftPart.TALLIES).update({"id": HITS, "name": "Hits", "shown": True, FOLLOWS: False})
        return next(tally for tally in items(self.form, DraftPart.TALLIES) if tally["id"] == HITS)

    def remove(self, part: DraftPart, item_id: str) -> Removal:
        listed = items(self.form, part)
        item = next((item for item in listed if item["id"] == item_id), None)
        if item is None:
            raise CounterpoolError(_GONE)
        listed.remove(item)
        lost = references.unlink(self.form, part)
        broken = [slot.called for slot in references.formulas_naming(self.form, part, item_id)]
        if letter := item.get("letter"):
            broken += [pool["name"] for pool in self.form["pools"] if letter in str(pool.get("faces", ""))]
        return Removal(item["name"], lost, list(dict.fromkeys(broken)))

    def switch(self, rule: Rule, on: bool) -> None:
        if not on:
            self.form.pop(rule, None)
            return
        pools, mine = self.form["pools"], players_pools(self.form)
        if not mine and rule in (Rule.CORRUPTION, Rule.STATS):
            raise CounterpoolError("This needs a pool whose size the player sets. Add one first.")
        usual: Data
        if rule is Rule.AGAIN:
            usual = {"name": "Second throw", "pools": [pool["id"] for pool in pools if pool["side"] == PLAYER]}
        elif rule is Rule.DOMINANCE:
            usual = {"by": "highest", "pools": [pool["id"] for pool in pools]}
        elif rule is Rule.CORRUPTION:
            usual = {"trigger": mine[-1], "when": "always", "loses": mine[0], "gains": mine[-1]}
        else:
            usual = {"pool": mine[0], "kinds": []}
        self.form.setdefault(rule.value, usual)
        if rule is Rule.STATS and not items(self.form, DraftPart.KINDS):
            self.add(DraftPart.KINDS)

    def _usual(self, part: DraftPart) -> Data:
        """What a new item starts with."""
        pools = self.form["pools"]
        if part is DraftPart.POOLS:
            used = [pool["colour"] for pool in pools]
            colour = next(colour for colour in COLOURS if colour not in used)
            hits = copy.copy(pools[0].get(HITS, [])) if pools else []
            return {"side": PLAYER, "colour": colour, HITS: hits, "start": 1}
        if part is DraftPart.OUTCOMES:
            has_tests = any("when" in outcome for outcome in self.form["outcomes"])
            return {"success": True} if has_tests else {"success": True, "from": 0, "to": 0, HAS_DEFAULT_RANGE: True}
        if part is DraftPart.TRACKS:
            return {"boxes": 6}
        return {"side": PLAYER} if part is DraftPart.NUMBERS else {}

    def _set_own_die(self, pool: Data, sides: str) -> None:
        with self._hits_following_the_die():
            pool["die"] = sides
            if not sides:
                del pool["die"]

    @contextmanager
    def _hits_following_the_die(self) -> Iterator[None]:
        """Lengthen tapped hits that ran up to the top face, so that 4 to 6 on a d6 becomes 4 to 10 on a d10."""
        pools = [pool for pool in self.form["pools"] if "faces" not in pool]
        tops = [len(numbers_on(pool, self.form["die"])) for pool in pools]
        yield
        for pool, top in zip(pools, tops, strict=True):
            if _run_up_to(top, pool.get(HITS)):
                pool[HITS] += range(pool[HITS][-1] + 1, len(numbers_on(pool, self.form["die"])) + 1)

    def _drop_default_ranges(self, tested: Data) -> None:
        """Let a test decide its outcome, and the last outcome take the rest, unless the user gave them margins."""
        last = self.form["outcomes"][-1]
        for outcome in (tested, last) if _may_take_the_rest(last) else (tested,):
            if outcome.pop(HAS_DEFAULT_RANGE, False):
                for end in _FROM_AND_TO:
                    outcome.pop(end, None)

    def _at(self, path: str) -> Any:
        found: Any = self.form
        try:
            for step in filter(None, path.split(".")):
                if step in _MADE_WHEN_NEEDED:
                    found.setdefault(step, {})
                found = found[int(step) if step.isdigit() else step]
        except LookupError:
            raise CounterpoolError(_GONE) from None
        return found

    def _set_id(self, part: DraftPart, item: Data, chosen: str) -> None:
        if chosen == item["id"]:
            return
        if not references.is_free(self.form, part, item, chosen):
            raise CounterpoolError(f"“{chosen}” already means something in a formula. Choose another name.")
        item.setdefault(KEY, item["id"])
        item.pop(FOLLOWS, None)
        references.change_id(self.form, part, item, chosen)

    def _follow_name(self, part: DraftPart, item: Data) -> None:
        """Give something new the id of its name, until a formula uses that id or the game is saved."""
        if item.get(FOLLOWS) and not references.formulas_naming(self.form, part, item["id"]):
            references.change_id(self.form, part, item, references.id_from_name(self.form, part, item))

    def _completed(self) -> "Draft":
        """Fill in what a file leaves unsaid, an earlier editor left for later, or an undo left dangling."""
        form, before = self.form, self.before
        form["format"] = FORMAT
        spell_out(form)
        for tally in dict.fromkeys(added_to(form)):
            if tally not in names(form, DraftPart.TALLIES):
                form.setdefault("tallies", []).append({"id": tally, "name": name_for(tally)})
        for place, kind in enumerate(items(form, DraftPart.KINDS)):
            kind.setdefault("id", f"stat-{place}")
        for part, saved in ((DraftPart.POOLS, before.pools), (DraftPart.OUTCOMES, before.outcomes)):
            for item in form[part]:
                if KEY not in item and item["id"] not in (other.id for other in saved):
                    item |= {KEY: item["id"], FOLLOWS: True}
                    self._follow_name(part, item)
        for part in (DraftPart.POOLS, DraftPart.FLAGS):
            references.unlink(form, part)
        return self


def _may_take_the_rest(outcome: Data) -> bool:
    """Whether an outcome has no test, and no margins but the open end that a new game's Failure starts with."""
    return not outcome.keys() & {"from", "when"} and ("to" not in outcome or HAS_DEFAULT_RANGE in outcome)


def _run_up_to(top: int, hits: object) -> bool:
    """Whether tapped hits are some face above the lowest, and all from there to the top."""
    if not isinstance(hits, list) or not hits or not all(isinstance(face, int) for face in hits):
        return False
    return hits[0] > 1 and hits[-1] >= top and hits == list(range(hits[0], hits[-1] + 1))
