"""The rules of a named roll that has dice of its own, which are written as a small game."""

from counterpool.validation.fields import Data

OWN_RULES_KEYS = "die margin pools numbers tallies outcomes flags again"


def as_a_game(rules: Data, name: str, die: int) -> Data:
    """A named roll's own rules as the data of a whole game."""
    data = {"die": die, **rules, "name": name}
    match data.get("outcomes"):
        case [dict(only)] if only.keys().isdisjoint(["when", "from", "to"]):  # It needs no hits, and has no margin.
            data["outcomes"] = [{"success": True, **only, "when": "1"}]
    return data


def own_rules(game_data: Data) -> Data:
    """As much of a game as a named roll's own rules can hold."""
    return {key: game_data[key] for key in OWN_RULES_KEYS.split() if key in game_data}
