"""Undoing one step in a plain record, such as the current set-up, while keeping whatever was done since."""

from collections.abc import Collection

from counterpool.play.facts.fact import Value


def take_back(before: Value, after: Value, now: Value, whole: Collection[str] = ()) -> Value:
    """`now`, without the step that led from `before` to `after`. None stands for a value that is absent.

    A table under one of the `whole` keys is never mixed with another that has since replaced it.

    >>> take_back({"dice": 3}, {"dice": 0}, {"dice": 0, "terms": ["Rope"]})
    {'dice': 3, 'terms': ['Rope']}
    >>> take_back({"dice": 3}, {"dice": 0}, {"dice": 5})
    {'dice': 5}
    """
    if now == after:
        return before
    if before == after:
        return now
    present = [value for value in (before, after, now) if value is not None]
    if all(isinstance(value, list) for value in present):
        return _take_back_items(before or [], after or [], now or [], whole)
    if all(isinstance(value, dict) for value in present) and now is not None:
        return _take_back_keys(before or {}, after or {}, now, whole)
    return now


def _take_back_keys(before: Value, after: Value, now: Value, whole: Collection[str]) -> Value:
    merged = {}
    for key in dict.fromkeys([*before, *now]):
        old, new, current = before.get(key), after.get(key), now.get(key)
        if key in whole and _identity(current) != _identity(new):
            merged[key] = current
        else:
            merged[key] = take_back(old, new, current, whole)
    return {key: value for key, value in merged.items() if value is not None}


def _identity(table: Value) -> Value:
    """A table without its lists, for deciding whether two tables are the same one."""
    if not isinstance(table, dict):
        return table
    return {key: _identity(value) for key, value in table.items() if not isinstance(value, list)}


def _take_back_items(before: list[Value], after: list[Value], now: list[Value], whole: Collection[str]) -> list[Value]:
    def by_id(items: list[Value]) -> dict[Value, Value]:
        return {item["id"] if isinstance(item, dict) else item: item for item in items}

    return list(_take_back_keys(by_id(before), by_id(after), by_id(now), whole).values())
