"""An item of a draft in a few words, for the line that it folds away to."""

from counterpool.formats.drafting.shape import DraftPart
from counterpool.formats.drafting.written import list_text, rule_text
from counterpool.rules.pools import HITS
from counterpool.validation.fields import Data


def summary(form: Data, part: DraftPart, item: Data) -> str:
    if part is DraftPart.POOLS:
        return _pool(item)
    if part is DraftPart.NUMBERS:
        return f"{item.get('from', 0)} to {item.get('to', 100)}"
    if part is DraftPart.TALLIES:
        return _tally(item, form["pools"])
    if part is DraftPart.OUTCOMES:
        return _outcome(item)
    if part is DraftPart.RATINGS:
        return list_text(item.get("names", item.get("is", "")))
    if part is DraftPart.TRACKS:
        return "a counter" if item.get("look") == "counter" else f"{item.get('boxes', '')} boxes"
    return str(item.get("when") or item.get("group", ""))


def _pool(pool: Data) -> str:
    if pool.get(HITS):
        return f"hits on {rule_text(pool[HITS])}"
    return list_text(pool.get("faces", pool["side"]))


def _tally(tally: Data, pools: list[Data]) -> str:
    if "is" in tally:
        return str(tally["is"])
    if "letter" in tally:
        return f"letter {tally['letter']}"
    if tally["id"] == HITS:
        return "the hits"
    rules = [rule_text(pool["adds"][tally["id"]]) for pool in pools if tally["id"] in pool.get("adds", {})]
    return f"counts {' or '.join(dict.fromkeys(rules))}" if rules else ""


def _outcome(outcome: Data) -> str:
    band = " ".join(f"{end} {outcome[end]}" for end in ("from", "to") if end in outcome)
    tests = [band and f"margin {band}", str(outcome.get("when", ""))]
    return ", ".join(filter(None, tests)) or "all the rest"
