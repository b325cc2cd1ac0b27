"""Turns a draft's form into a game file's data.

Fields that other choices make irrelevant are left out of the data, but stay in the form in case the user changes their
mind.
"""

import copy

from counterpool.formats.drafting.shape import FOLLOWS, HAS_DEFAULT_RANGE, KEY, DraftPart, added_to, face_rules, items
from counterpool.formats.drafting.sheet import keep_rating_ids, shorten
from counterpool.formats.drafting.written import list_data, numbers_on, rule_data
from counterpool.rules.game import Game, name_for
from counterpool.rules.pools import HITS, PLAYER
from counterpool.validation.fields import Data, filled


def players_pools(form: Data) -> list[str]:
    """The ids of the pools whose size the player sets."""
    return [pool["id"] for pool in form["pools"] if pool["side"] == PLAYER and "size" not in pool]


def has_corruption(form: Data) -> bool:
    return "corruption" in form and "dominance" in form


def has_stats(form: Data) -> bool:
    return "stats" in form and form["stats"]["pool"] in players_pools(form)


def finished(form: Data, before: Game) -> Data:
    data = copy.deepcopy(form)
    for part in DraftPart:
        for item in items(data, part):
            for mark in (KEY, FOLLOWS, HAS_DEFAULT_RANGE):
                item.pop(mark, None)
    keep_rating_ids(data, before)
    shorten(data)
    for pool in data["pools"]:
        _finish_pool(pool, data["die"])
    for flag in items(data, DraftPart.FLAGS):
        flag.setdefault("when", "")
    implied = set(added_to(data)) - {tally.id for tally in before.tallies}
    tallies = items(data, DraftPart.TALLIES)
    data["tallies"] = [tally for tally in tallies if tally["id"] not in implied or _says_more(tally)]
    if not has_corruption(data):
        data.pop("corruption", None)
    if has_stats(data):
        _finish_stats(data["stats"])
    else:
        data.pop("stats", None)
    return data


def _finish_pool(pool: Data, die: int) -> None:
    if "faces" in pool:
        pool.pop("die", None)
    if "dice" not in pool.get("empty", {}):
        pool.pop("empty", None)
    tapped, faces = pool.setdefault(HITS, []), numbers_on(pool, die)
    if isinstance(tapped, list):
        pool[HITS] = [face for face in tapped if face in faces]
    for table, key in face_rules(pool):
        table[key] = rule_data(table[key])


def _says_more(tally: Data) -> bool:
    """Whether a tally says more than its id does, so that the game must describe it."""
    described = filled({key: value for key, value in tally.items() if key != "shape"})
    return described != {"id": tally["id"], "name": name_for(tally["id"])}


def _finish_stats(stats: Data) -> None:
    stats["spheres"] = list_data(stats.get("spheres", ""))
    stats["kinds"] = [{"name": kind["name"], "aspects": list_data(kind.get("aspects", ""))} for kind in stats["kinds"]]
