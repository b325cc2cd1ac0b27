"""An entity's fields and facts in words, for its history."""

from collections.abc import Iterator

from counterpool.play.facts.entity import WHOLE, Entity, Values
from counterpool.play.facts.fact import Changed, CorruptionStep, Edit, Marked, Payload, Refunded, Removed, Value
from counterpool.play.facts.paths import Group, read_path, track_path, trait_path
from counterpool.rules.game import Game
from counterpool.words.numbers import signed

_TRAIT_PARTS = {"name": "A trait’s name", "kind": "Kind of {}", "pool": "Pool of {}"}
_TRAIT_PARTS |= {"effect": "Effect of {}", "once": "{}, once a scene", "spent": "{}, used this scene"}
_FIELDS = {WHOLE: "Version", "fixed": "Fixed difficulty"}
_FIELDS |= {"text": "Text", "campaign": "Party", "heard": "Replies heard"}
_UNLISTED = ("game", "origin", "campaign", "scene", "place", "heard")
_NAMELESS = {"campaign": "your campaign’s settings", "notes": "some notes", "recap": "a recap"}
_NAMELESS |= {"line": "a line of the story"}
_TRACK_PARTS = {"name": "A track’s name", "size": "Boxes of {}"}


def entity_name(entity: Entity) -> str:
    if entity.kind in _NAMELESS and not entity.value("name"):
        return _NAMELESS[entity.kind]
    whole = entity.values.get(WHOLE)
    name = (whole if isinstance(whole, dict) else entity.values).get("name")
    return str(name or f"a {entity.kind}")


def field_name(path: str, values: Values, game: Game | None) -> str:
    group, name, part = read_path(path)
    match group:
        case Group.POOLS | Group.NUMBERS:
            parameters = game.parameters if game else ()
            ratings = game.sheet.names if game else {}
            return next((parameter.name for parameter in parameters if parameter.id == name), ratings.get(name, name))
        case Group.STATS:
            return name
        case Group.ROLLS:
            return f"Saved roll “{name}”"
        case Group.TRAITS:
            return _TRAIT_PARTS.get(part, "{}").format(_trait_name(name, values))
        case Group.TRACKS:
            return _TRACK_PARTS.get(part, "{}").format(values.get(track_path(name, "name"), "a track"))
        case Group.CONSEQUENCES:
            return "A consequence"
    return _FIELDS.get(path, path.capitalize())


def value_text(path: str, value: Value, values: Values) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int):
        return str(value).replace("-", "−")
    if not isinstance(value, dict):
        return str(value or "none")
    if read_path(path).group is Group.ROLLS and "number" in value:
        return value_text(path, value["number"], values)
    if read_path(path).group is Group.ROLLS:
        traits = [_trait_name(pick, values) for pick in _items(value, "picks")]
        return ", ".join(filter(None, [str(value.get("stat") or value.get("notation", "")), *traits])) or "nothing"
    if path == WHOLE:
        return f"{value.get('name')}, with d{value['die']}s" if "die" in value else str(value.get("name", ""))
    names = [str(wording.get("name")) for wording in _items(value, "words") if isinstance(wording, dict)]
    return ", ".join(names) or str(value.get("setting", "")).capitalize()


def payload_lines(payload: Payload, values: Values, game: Game | None) -> Iterator[str]:
    """What a fact did. `values` gives the names of traits, those since removed too."""
    match payload:
        case Removed():
            yield "Deleted"
        case CorruptionStep() if payload.steps:
            changes = (f"{field_name(path, values, game)} {signed(step)}" for path, step in payload.steps.items())
            steps = ", ".join(changes)
            yield f"Paid a roll’s price: {steps}" if payload.roll else f"Changed by hand: {steps}"
        case Marked():
            how = "overruled to" if payload.revises else "from a roll:" if payload.roll else "by hand:"
            yield f"{payload.track.name} {how} {signed(payload.boxes)}"
        case Refunded():
            yield "Was given a roll’s price back"
        case Changed() if payload.is_whole:
            return
        case Changed() if not payload.edits:
            yield "Brought back"
        case Changed():
            yield from (_edit_line(edit, values, game) for edit in _edits_to_list(payload.edits))


def _edits_to_list(edits: tuple[Edit, ...]) -> Iterator[Edit]:
    """The edits to list in a history. A trait that is added or removed as a whole is listed by its value alone."""
    paths = [read_path(edit.path) for edit in edits]
    whole_traits = {path.name for path in paths if path.part == "kind"}
    for edit, path in zip(edits, paths, strict=True):
        is_a_detail = path.group is Group.TRAITS and path.name in whole_traits and path.part != "value"
        is_a_detail |= path.part in ("look", "spills", "clears")
        if edit.path not in _UNLISTED and not is_a_detail:
            yield edit


def _edit_line(edit: Edit, values: Values, game: Game | None) -> str:
    name = field_name(edit.path, values, game)
    if edit.value is None:
        return f"{name}: removed"
    steps = [value_text(edit.path, value, values) for value in (*edit.replaces[-1:], edit.value)]
    return f"{name}: {' → '.join(dict.fromkeys(steps))}"


def _trait_name(trait_id: object, values: Values) -> str:
    return str(values.get(trait_path(str(trait_id), "name"), "a removed trait"))


def _items(table: Values, key: str) -> list[Value]:
    items = table.get(key)
    return items if isinstance(items, list) else []
