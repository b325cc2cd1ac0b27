"""Reading a game's pools."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from counterpool.formats.gamedata.faces import numbered, read_die, read_face_rule, read_sides
from counterpool.formats.gamedata.formulas import MAX_TALLIES, RESERVED
from counterpool.formats.gamedata.naming import id_and_name, prose
from counterpool.rules.formulas.reader import Names
from counterpool.rules.formulas.tree import Formula
from counterpool.rules.pools import COLOURS, HITS, PLAYER, SIDES, Adds, Empty, FaceRule, Keep, Pool
from counterpool.validation import checks
from counterpool.validation.errors import FieldError
from counterpool.validation.fields import Fields
from counterpool.validation.identifiers import identifier

MAX_EMPTY_DICE = 10
_KEYS = (
    "id name side colour die faces hits adds explodes keeps size replaces cancels empty meaning failure-meaning start"
)


class Context(NamedTuple):
    """What reading a pool needs to know about the rest of the game."""

    die: int | None
    names: Names
    letters: list[str]
    needs_hits: bool  # since nothing else could decide a roll


def listed_pools(game: Fields) -> list[Fields]:
    return game.tables("pools", _KEYS, checks.MAX_POOLS)


def pool_names(game: Fields) -> dict[str, str]:
    names: dict[str, str] = {}
    for place, fields in enumerate(listed_pools(game), 1):
        pool_id, name = id_and_name(fields, f"pool-{place}", ["game", *names])
        names[pool_id] = name
    return names


def read_pools(game: Fields, context: Context) -> tuple[Pool, ...]:
    names, listed = pool_names(game), listed_pools(game)
    pools = tuple(_pool(fields, pool_id, names, context) for fields, pool_id in zip(listed, names, strict=True))
    if not any(pool.side == PLAYER for pool in pools):
        raise game.error("pools", "A game needs at least one pool on the player's side. Add one.")
    for fields, pool in zip(listed, pools, strict=True):
        for key, fault in (("replaces", _replacing_fault), ("cancels", _cancelling_fault)):
            if cause := fault(pool, pools):
                raise fields.error(key, cause)
    return pools


def _pool(fields: Fields, pool_id: str, names: dict[str, str], context: Context) -> Pool:
    side = fields.choice("side", "side", SIDES)
    faces, symbols = _die(fields, context)
    read_rule = partial(read_face_rule, die=faces, names=context.names)
    if context.needs_hits and not any(key in fields for key in ("adds", "faces", "cancels")):
        fields.read(HITS, read_rule)
    adds = dict(_adds(fields, read_rule, context))
    hits = adds.get(HITS, ())
    if isinstance(hits, Formula) or any(amount != 1 for _, amount in hits):
        hits = ()
    else:
        adds.pop(HITS, None)
    size = fields.whole("size", 1) if "size" in fields else None
    others = [other for other in names if other != pool_id]
    pool = Pool(
        pool_id,
        names[pool_id],
        side,
        colour=fields.choice("colour", "colour", COLOURS, COLOURS[list(names).index(pool_id)]),
        faces=faces,
        hits=tuple(face for face, _ in hits),
        meaning=fields.read("meaning", prose, ""),
        failure_meaning=fields.read("failure-meaning", prose, ""),
        start=size or fields.whole("start", default=0),
        symbols=symbols,
        adds=tuple(adds.items()),
        explodes=fields.optional("explodes", read_rule) or (),
        keeps=fields.optional("keeps", read_rule),
        size=size,
        replaces=fields.choice("replaces", "other pool called", others, ""),
        cancels=fields.choice("cancels", "other pool called", others, ""),
        empty=_empty(fields, read_rule, context) if "empty" in fields else None,
    )
    if size and pool.empty:
        raise fields.error("empty", f"The size of {pool.name} is always {size}, so it is never empty. Keep one rule.")
    return pool


def _die(fields: Fields, context: Context) -> tuple[tuple[int, ...], tuple[str, ...]]:
    if "faces" in fields:
        faces, symbols = fields.read("faces", partial(read_sides, letters=context.letters))
        if fields.read("die", read_die, len(faces)) != len(faces):
            raise fields.error("faces", f"There are {len(faces)} sides here, and the pool’s die has another number.")
        return faces, symbols
    if context.die is None and "die" not in fields:
        raise FieldError("", "The key “die” is missing. Add it.")
    return numbered(fields.read("die", read_die, context.die)), ()


def _adds(fields: Fields, read_rule: Callable[[object], FaceRule], context: Context) -> Adds:
    """Read what a pool's faces add to each tally. The key `hits` is the short form of one such rule."""
    table = Fields(fields.data.get("adds", {}), None, fields.at("adds"))
    if len(table.data) > MAX_TALLIES:
        raise fields.error("adds", f"There are {len(table.data):,} tallies here, and the limit is {MAX_TALLIES}.")
    adds = {HITS: fields.read(HITS, read_rule)} if HITS in fields else {}
    for key in table.data:
        tally = Fields({key: key}, None, table.path).read(key, identifier)
        if tally in adds or tally in RESERVED or (tally != HITS and tally in context.names.values):
            raise table.error(key, f"The id “{tally}” is taken. Choose another.")
        adds[tally] = table.read(key, read_rule)
    return tuple(adds.items())


def _empty(pool: Fields, read_rule: Callable[[object], FaceRule], context: Context) -> Empty:
    fields = pool.table("empty", "dice keep hits adds")
    keep = fields.member("keep", "die to keep called", Keep, Keep.ALL)
    return Empty(fields.whole("dice", 1, MAX_EMPTY_DICE), keep, _adds(fields, read_rule, context))


def _replacing_fault(pool: Pool, pools: tuple[Pool, ...]) -> str:
    whole = next((other for other in pools if other.id == pool.replaces), None)
    if whole and whole.replaces:
        return f"{whole.name} itself replaces another pool’s dice, so {pool.name} cannot replace its dice."
    if whole and pool.empty:
        return f"{pool.name} has a rule for rolling without dice, so it cannot replace another pool’s."
    if whole and whole.side != pool.side:
        return f"{pool.name} and {whole.name} are on different sides, so one cannot replace the other’s dice."
    return ""


def _cancelling_fault(pool: Pool, pools: tuple[Pool, ...]) -> str:
    cancelled = next((other for other in pools if other.id == pool.cancels), None)
    if cancelled is None:
        return ""
    if cancelled.cancels or [other.cancels for other in pools].count(cancelled.id) > 1:
        return f"{cancelled.name} already cancels with a pool. A pool can be in only one such pair."
    if any(end.explodes or end.empty for end in (pool, cancelled)):
        return "Dice that cancel cannot explode, or have a rule for rolling without dice. Keep one or the other."
    return ""
