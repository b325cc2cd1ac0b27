"""Reading what a player says in a secret roll, such as "3 hits; best pool Stat, 6-3-1"."""

import re

from counterpool.formats.typed import MAX_LENGTH, read_pool
from counterpool.play.table.roll import MAX_HITS, Report
from counterpool.play.table.rules import Rules
from counterpool.rules.pools import PLAYER, Pool
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote, series

_HITS = re.compile(r"(?P<hits>[+-]?\d+|no\b)\s*(?:hits?\b|successes\b|success\b)?(?P<rest>.*)", re.S)
_PADDING = " \t.,;:!-\"'“”‘’()"


def read_report(rules: Rules, line: str) -> Report:
    said = _folded(checks.text(line, "What the player said", MAX_LENGTH)).lstrip("\"'“‘")
    if not (found := _HITS.fullmatch(said)):
        raise CounterpoolError(f"{quote(line.strip())} does not start with the hits. {_pattern(rules)}")
    hits = "0" if found["hits"] == "no" else found["hits"]
    rest = re.sub(r"^(and |with )?(my )?best( pool)?( is)?\b", "", found["rest"].strip(_PADDING)).strip(_PADDING)
    if rest == "no dice":
        return Report(read_hits(hits))
    for name, pool in _names(rules):
        if rest.startswith(name):
            return report_of(rules, hits, pool.id, rest.removeprefix(name).strip(_PADDING))
    if rest:
        raise CounterpoolError(f"{quote(rest)} does not name one of the player’s pools. {_pattern(rules)}")
    return report_of(rules, hits, "", "")


def report_of(rules: Rules, hits: str, pool_id: str, faces: str) -> Report:
    """What a player says in a secret roll, from the three fields of a form."""
    number, game = read_hits(hits), rules.shown
    if not contenders(rules):
        return Report(number)
    if not pool_id:
        raise CounterpoolError(f"Dominance needs the player’s best pool and its faces too. {_pattern(rules)}")
    pool = game.pool(pool_id)
    if not (dice := read_pool(game, pool, faces)):
        raise CounterpoolError(f"Give the faces of {pool.name}. {_pattern(rules)}")
    return Report(number, pool.id, dice)


def read_hits(hits: str) -> int:
    return checks.whole(hits, "The player’s hits", -MAX_HITS, MAX_HITS)


def contenders(rules: Rules) -> list[Pool]:
    """The pools that a player can call their best."""
    return [pool for pool in rules.shown.side(PLAYER) if pool.id in rules.game.contenders]


def _names(rules: Rules) -> list[tuple[str, Pool]]:
    """Whatever a pool may be called, longest first. The setting's own words come before the game's."""
    game = rules.game
    names = [(pool.name, pool) for pool in contenders(rules)]
    for pool in contenders(rules):
        names.append((game.pool(pool.id).name, pool))
        if game.stats and game.stats.pool == pool.id:
            names += [(name, pool) for stat in game.stats.kinds for name in (stat.name, *stat.aspects)]
    return sorted(((_folded(name), pool) for name, pool in names), key=lambda named: -len(named[0]))


def _folded(text: str) -> str:
    return " ".join(checks.plain(text).casefold().split())


def _pattern(rules: Rules) -> str:
    if not (pools := contenders(rules)):
        return "Type it as: 3 hits."
    names = series((pool.name for pool in pools), "or")
    return f"Type it as “3 hits; {pools[0].name} 2-1-1”, with {names}; or as “0 hits; no dice”."
