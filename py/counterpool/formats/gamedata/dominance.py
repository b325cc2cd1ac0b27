"""Reading a game's dominance, corruption and stats."""

from counterpool.rules.game import Corruption, Dominance, Stat, Stats
from counterpool.rules.pools import Pool
from counterpool.validation import checks
from counterpool.validation.fields import Fields


def read_dominance(game: Fields, pools: tuple[Pool, ...]) -> Dominance:
    fields = game.table("dominance", "by pools")
    known = tuple(pool.id for pool in pools)
    order = fields.each("pools", checks.MAX_POOLS, lambda value: checks.choice(value, "pool", known))
    if "pools" in fields and not order:
        raise fields.error("pools", "No pool takes part. Name at least one, or do without dominance.")
    if len(set(order)) < len(order):
        raise fields.error("pools", f"The pool “{max(order, key=order.count)}” is listed twice. Keep one.")
    cancelled = [pool.cancels for pool in pools]
    for pool in pools:
        if pool.id in (order or known) and (pool.explodes or pool.empty or pool.cancels or pool.id in cancelled):
            cause = f"{pool.name} explodes, cancels or rolls without dice, so it cannot dominate. Leave it out."
            raise fields.error("pools", cause)
    return Dominance(fields.choice("by", "way to dominate called", ("highest", "lowest"), "highest"), order or known)


def read_corruption(game: Fields, players: list[str], dominance: Dominance | None) -> Corruption:
    fields = game.table("corruption", "trigger when loses lost gains gained")
    if dominance is None:
        raise game.error("corruption", "A dominant pool triggers corruption. Add dominance, or do without corruption.")
    corruption = Corruption(
        trigger=fields.choice("trigger", "pool taking part in dominance called", dominance.pools),
        when=fields.choice("when", "condition", ("always", "success", "failure"), "always"),
        loses=fields.choice("loses", "player's pool", players),
        lost=fields.whole("lost", 1, default=1),
        gains=fields.choice("gains", "player's pool", players),
        gained=fields.whole("gained", default=1),
    )
    if corruption.loses == corruption.gains:
        raise fields.error("gains", f"The pool “{corruption.gains}” cannot both lose and gain. Choose another.")
    return corruption


def read_stats(game: Fields, players: list[str]) -> Stats:
    fields = game.table("stats", "pool spheres kinds")
    spheres = fields.each("spheres", 6, _name)
    kinds: list[Stat] = []
    for kind in fields.tables("kinds", "name aspects", 6):
        stat = Stat(kind.text("name"), kind.each("aspects", 6, _name))
        if len(stat.aspects) != len(spheres):
            raise kind.error("aspects", f"Give one name for each of the {len(spheres)} spheres.")
        if any({stat.name, *stat.aspects} & {other.name, *other.aspects} for other in kinds):
            raise kind.error("name", "Another stat already uses one of these names. Choose another.")
        kinds.append(stat)
    if not kinds:
        raise fields.error("kinds", "Name at least one stat, or do without stats.")
    return Stats(fields.choice("pool", "player's pool", players), spheres, tuple(kinds))


def _name(value: object) -> str:
    return checks.text(value, "A name", required=True)
