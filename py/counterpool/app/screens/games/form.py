"""A draft as the editor's fields. Values are as they were typed, and need not make a game."""

from typing import NamedTuple

from counterpool.app.screens.parts.choices import Option
from counterpool.formats.catalog import is_built_in
from counterpool.formats.draft import Draft
from counterpool.formats.gamedata.faces import MAX_DIE
from counterpool.rules.fields import Data
from counterpool.rules.game import Game
from counterpool.rules.pools import COLOURS, OPPOSITION, PLAYER

SIDES = {PLAYER: "Player", OPPOSITION: "Opposition"}
DECIDED_BY = {"highest": "The highest dice", "lowest": "The lowest dice"}
WHEN = {"always": "Any outcome", "success": "A success", "failure": "A failure"}


class Field(NamedTuple):
    """One value at its path in the draft. With `options`, it is chosen among them."""

    path: str
    value: object
    options: dict[str, str] | None = None


class PoolFields(NamedTuple):
    id: str
    name: Field
    start: Field
    side: Field
    colour: Field
    meaning: Field
    faces: list[Option]


class OutcomeFields(NamedTuple):
    id: str
    name: Field
    low: Field
    high: Field
    success: Field


class Contender(NamedTuple):
    id: str
    name: str
    takes_part: bool
    can_rise: bool


class DominanceFields(NamedTuple):
    by: Field
    contenders: list[Contender]


class CorruptionFields(NamedTuple):
    trigger: Field
    when: Field
    loses: Field
    lost: Field
    gains: Field
    gained: Field


class Form(NamedTuple):
    name: Field
    die: Field
    about: Field
    credit: Field
    based_on: Field
    difficulty: Field
    terms: Field
    push: Field
    pools: list[PoolFields]
    outcomes: list[OutcomeFields]
    dominance: DominanceFields | None
    corruption: CorruptionFields | None


class _Table(NamedTuple):
    data: Data
    path: str = ""

    def field(self, key: str, default: object = "", options: dict[str, str] | None = None) -> Field:
        return Field(self.path + key, self.data.get(key, default), options)


def form_of(draft: Draft, games: list[Game]) -> Form:
    data, game = draft.form, _Table(draft.form)
    names = {pool["id"]: pool["name"] for pool in data["pools"]}
    bases = {other.id: other.name for other in games if other.id != draft.before.id or is_built_in(other)}
    if isinstance(base := data.get("based-on"), str):
        bases.setdefault(base, "A game that is not on this device")
    return Form(
        name=game.field("name"),
        die=game.field("die", options={str(faces): f"d{faces}" for faces in range(2, MAX_DIE + 1)}),
        about=game.field("about"),
        credit=game.field("credit"),
        based_on=game.field("based-on", options={"": "No other game"} | bases),
        difficulty=game.field("difficulty"),
        terms=game.field("terms"),
        push=game.field("push", options={"": "None"} | names),
        pools=[_pool(_Table(pool, f"pools.{place}."), data["die"]) for place, pool in enumerate(data["pools"])],
        outcomes=[_outcome(_Table(outcome, f"outcomes.{place}.")) for place, outcome in enumerate(data["outcomes"])],
        dominance=_dominance(_Table(data["dominance"], "dominance."), names) if "dominance" in data else None,
        corruption=_corruption(_Table(data["corruption"], "corruption."), names) if "corruption" in data else None,
    )


def _pool(pool: _Table, die: int) -> PoolFields:
    return PoolFields(
        id=pool.data["id"],
        name=pool.field("name"),
        start=pool.field("start", 0),
        side=pool.field("side", options=SIDES),
        colour=pool.field("colour", options={colour: colour.capitalize() for colour in COLOURS}),
        meaning=pool.field("meaning"),
        faces=[Option(str(face), str(face), face in pool.data["hits"]) for face in range(1, die + 1)],
    )


def _outcome(outcome: _Table) -> OutcomeFields:
    name, low, high, success = map(outcome.field, ("name", "from", "to", "success"))
    return OutcomeFields(outcome.data["id"], name, low, high, success)


def _dominance(rule: _Table, names: dict[str, str]) -> DominanceFields:
    order = rule.data["pools"]
    pools = [*order, *(pool for pool in names if pool not in order)]
    contenders = [Contender(pool, names.get(pool) or pool, pool in order, pool in order[1:]) for pool in pools]
    return DominanceFields(rule.field("by", options=DECIDED_BY), contenders)


def _corruption(rule: _Table, names: dict[str, str]) -> CorruptionFields:
    return CorruptionFields(
        trigger=rule.field("trigger", options=names),
        when=rule.field("when", options=WHEN),
        loses=rule.field("loses", options=names),
        lost=rule.field("lost", 1),
        gains=rule.field("gains", options=names),
        gained=rule.field("gained", 1),
    )
