"""A game being edited. It has a game file's shape but need not be valid, so half-made changes are never lost."""

import copy
from dataclasses import dataclass
from typing import Any, cast

from counterpool.formats.gamedata.faces import MAX_DIE
from counterpool.formats.gamedata.naming import slug
from counterpool.formats.gamedata.outcomes import MAX_OUTCOMES
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.rules import read_game, write_game
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.fields import Data, Fields
from counterpool.rules.game import Game
from counterpool.rules.pools import COLOURS, OPPOSITION, PLAYER

_FLAGS = ("difficulty", "terms", "success")
_POOLS_NAMED_IN = {"corruption": ("trigger", "loses", "gains"), "stats": ("pool",)}
# What the editor relies on finding, whatever else is wrong. A key that ends in ? may be left out.
_SHAPE = {
    "name": str,
    "die": range(2, MAX_DIE + 1),
    "pools": [{"id": str, "name": str, "side": str, "colour": str, "hits": [int]}],
    "outcomes": [{"id": str, "name": str, "success": bool}],
    "dominance?": {"by": str, "pools": [str]},
    "corruption?": {"trigger": str, "when": str, "loses": str, "gains": str},
    "stats?": {},
}


def _fits(value: object, shape: object) -> bool:
    if isinstance(shape, dict) and isinstance(value, dict):
        wanted = {key.rstrip("?"): inner for key, inner in shape.items() if not key.endswith("?") or key[:-1] in value}
        return all(_fits(value.get(key), inner) for key, inner in wanted.items())
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, range):
        return type(value) is int and value in shape
    return type(value) is shape


def blank_game(game_id: str) -> Game:
    """Where a new game starts: one pool against another."""
    pools = [
        {"name": "Player", "side": PLAYER, "colour": "blue", "hits": "4+", "start": 4},
        {"name": "Opposition", "side": OPPOSITION, "colour": "red", "hits": "4+", "start": 3},
    ]
    outcomes = [{"name": "Success", "from": 1}, {"name": "Failure", "to": 0}]
    return game_from_data({"id": game_id, "name": "New game", "die": 6, "pools": pools, "outcomes": outcomes})


@dataclass
class Draft:
    before: Game
    form: Data

    @classmethod
    def of(cls, game: Game) -> "Draft":
        return cls(game, game_to_data(game))

    @classmethod
    def from_data(cls, data: object) -> "Draft":
        fields = Fields(data, "before form")
        form = fields.data.get("form")
        if not isinstance(form, dict) or not _fits(form, _SHAPE):
            raise fields.error("form", "This is not a draft of a game.")
        return cls(fields.read("before", read_game), form)

    def to_data(self) -> Data:
        return {"before": write_game(self.before), "form": self.form}

    def copy(self) -> "Draft":
        return Draft(self.before, copy.deepcopy(self.form))

    @property
    def players_pools(self) -> list[str]:
        return [pool["id"] for pool in self.form["pools"] if pool["side"] == PLAYER]

    @property
    def has_corruption(self) -> bool:
        return "corruption" in self.form and "dominance" in self.form

    @property
    def has_stats(self) -> bool:
        return self.form.get("stats", {}).get("pool") in self.players_pools

    def game(self) -> Game:
        """The draft, less what its other choices leave idle. That stays in the draft, for a change of mind."""
        final = self.copy()
        form = final.form
        for part in ("pools", "outcomes"):
            for item in form[part]:
                final._name_if_new(part, item)
        for pool in form["pools"]:
            pool["hits"] = [face for face in pool["hits"] if face <= form["die"]]
        if not final.has_corruption:
            form.pop("corruption", None)
        if not final.has_stats:
            form.pop("stats", None)
        return game_from_data(form)

    def set(self, path: str, value: str) -> None:
        """Set the field at a path such as `pools.0.name`. An empty value leaves the key out."""
        *parents, key = path.split(".")
        table = self._part(*parents)
        value = checks.text(value, "That field", checks.MAX_PROSE)
        if key in _FLAGS:
            table[key] = bool(value)
        elif value or key == "name":
            table[key] = value
        else:
            table.pop(key, None)

    def set_die(self, value: str) -> None:
        self.form["die"] = checks.whole(value, "The die", 2, MAX_DIE)

    def set_hit(self, index: int, face: int, hits: bool) -> None:
        pool = self._part("pools", str(index))
        faces = [other for other in pool["hits"] if other != face]
        pool["hits"] = sorted([*faces, face]) if hits else faces

    def add_outcome(self, new_id: str) -> None:
        self._need_room("outcomes", MAX_OUTCOMES)
        self.form["outcomes"].append({"id": new_id, "name": "New outcome", "success": True, "from": 0, "to": 0})

    def add_pool(self, new_id: str) -> None:
        self._need_room("pools", checks.MAX_POOLS)
        pools = self.form["pools"]
        used = [pool["colour"] for pool in pools]
        colour = next(colour for colour in COLOURS if colour not in used)
        hits = list(pools[0]["hits"]) if pools else []
        pools.append({"id": new_id, "name": "New pool", "side": PLAYER, "colour": colour, "hits": hits, "start": 1})
        if "dominance" in self.form:
            self.form["dominance"]["pools"].append(new_id)

    def remove(self, part: str, item_id: str) -> None:
        self.form[part] = [item for item in self.form[part] if item["id"] != item_id]
        if part == "pools":
            self._follow(item_id, None)

    def switch(self, rule: str, on: bool) -> None:
        """Turn dominance or corruption on or off."""
        if not on:
            self.form.pop(rule, None)
        elif rule == "dominance":
            self.form[rule] = {"by": "highest", "pools": [pool["id"] for pool in self.form["pools"]]}
        else:
            mine = self.players_pools or [""]
            first, last = mine[0], mine[-1]
            self.form[rule] = {"trigger": last, "when": "always", "loses": first, "lost": 1, "gains": last, "gained": 1}

    def contend(self, pool: str, takes_part: bool) -> None:
        dominance = self._part("dominance")
        others = [other for other in dominance["pools"] if other != pool]
        dominance["pools"] = [*others, pool] if takes_part else others

    def promote(self, pool: str) -> None:
        order = self._part("dominance")["pools"]
        if pool in order:
            _move_up(order, order.index(pool))

    def raise_outcome(self, outcome_id: str) -> None:
        ids = [outcome["id"] for outcome in self.form["outcomes"]]
        if outcome_id in ids:
            _move_up(self.form["outcomes"], ids.index(outcome_id))

    def _need_room(self, part: str, limit: int) -> None:
        if len(self.form[part]) >= limit:
            raise CounterpoolError(f"A game has at most {limit} {part}.")

    def _part(self, *path: str) -> Data:
        part: Any = self.form
        try:
            for step in path:
                part = part[int(step) if step.isdigit() else step]
        except LookupError:
            raise CounterpoolError("That part of the game has just been removed.") from None
        return cast(Data, part)

    def _name_if_new(self, part: str, item: Data) -> None:
        """Something just added takes its id from its name. Once saved it keeps that id, which sheets and links name."""
        saved = self.before.pool_ids if part == "pools" else [outcome.id for outcome in self.before.outcomes]
        old_id, new_id = item["id"], slug(item["name"], item["id"])
        taken = {"game", *saved, *(other["id"] for other in self.form[part])}
        if old_id not in saved and new_id not in taken:
            item["id"] = new_id
            if part == "pools":
                self._follow(old_id, new_id)

    def _follow(self, old_id: str, new_id: str | None) -> None:
        """Mend what refers to a pool that has a new id, or take it away with a pool that was removed."""
        form = self.form
        if dominance := form.get("dominance"):
            renamed = (new_id if pool == old_id else pool for pool in dominance["pools"])
            dominance["pools"] = [pool for pool in renamed if pool]
        for rule, keys in _POOLS_NAMED_IN.items():
            naming_it = [key for key in keys if form.get(rule, {}).get(key) == old_id]
            if naming_it and new_id is None:
                del form[rule]
            elif naming_it:
                form[rule] |= dict.fromkeys(naming_it, new_id)
        if form.get("push") == old_id:
            self.set("push", new_id or "")


def _move_up(items: list[Any], place: int) -> None:
    items.insert(max(0, place - 1), items.pop(place))
