"""A character who arrives by link: someone new, or another version of someone who is here."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.sharing.inbox import received
from counterpool.app.screens.table import party
from counterpool.app.state import App
from counterpool.formats.entities import CHARACTER
from counterpool.formats.links.link_content import SharedCharacter
from counterpool.formats.records import POST, Post
from counterpool.play.campaign.character import Character
from counterpool.play.table.rules import belongs
from counterpool.validation.errors import CounterpoolError, series
from counterpool.words.sheets import differences, summary


class Known(NamedTuple):
    id: str
    sheet: Character


@dataclass(frozen=True)
class CharacterView(View):
    template = "screens/sharing/character.html"
    name: str
    game_name: str
    values: list[tuple[str, str]]
    saved_rolls: str
    updates: str  # the name of the sheet here that this is another version of
    differences: list[str]


def character_view(app: App, shared: SharedCharacter) -> CharacterView:
    sheet, game = shared.character, shared.rules.shown
    known = known_as(app, shared)
    changes = _changes(app, known, shared) if known else []
    return CharacterView(
        name=sheet.name,
        game_name=game.name,
        values=summary(sheet, game),
        saved_rolls=series(saved.name for saved in sheet.rolls) if sheet.rolls else "",
        updates=known.sheet.name if known and changes else "",
        differences=changes,
    )


def _changes(app: App, known: Known, shared: SharedCharacter) -> list[str]:
    changes = []
    if not _is_same(known.sheet, shared.character):
        changes = differences(known.sheet, shared.character, shared.rules.shown) or ["Small details differ"]
    if _has_other_rules(app, known, shared):
        changes.append(f"The rules of {shared.rules.game.name} differ, and are updated too")
    return changes


def _has_other_rules(app: App, known: Known, shared: SharedCharacter) -> bool:
    """Whether the character's game is one of the user's own, of which the link has another version."""
    mine = app.library.find(known.sheet.game)
    return (
        mine is not None and app.library.is_own(mine) and mine.id == shared.rules.game.id and mine != shared.rules.game
    )


@action
def keep(app: App) -> None:
    """Save the character, beside any other version of them."""
    shared = received(app, SharedCharacter)
    sheet, known = _for_this_device(app, shared), known_as(app, shared)
    if known and _is_same(known.sheet, sheet):
        if sheet.origin not in ("", known.id):
            app.entities.put(CHARACTER, known.id, replace(known.sheet, origin=known.sheet.origin or sheet.origin))
        _hear(app, known.id, shared.stamp)
        _membership(app, known.id, f"{sheet.name} was here already.", undo=False)
    else:
        twin = replace(shared, character=replace(sheet, origin="" if known else sheet.origin))
        _membership(app, welcome(app, twin), f"Saved {sheet.name}.", undo=False)


def welcome(app: App, shared: SharedCharacter) -> str:
    """Save a new character, in the party of the campaign that is being played."""
    sheet = shared.character
    game = app.game if belongs(sheet.game, app.game) else app.library.need(sheet.game)
    character_id = app.library.add_character(replace(sheet, campaign=app.campaigns.label(game)))
    _hear(app, character_id, shared.stamp)
    return character_id


def _hear(app: App, character_id: str, stamp: int) -> None:
    """Both devices have the same sheet now, so neither need hear of the other's earlier changes."""
    app.ledger.hear(stamp)
    app.device_records.put(POST, POST.key(character_id), Post(through=app.ledger.clock, heard=stamp))


def with_origin(app: App, origin: str) -> str:
    """The id of the sheet here that has an origin, if there is one."""
    if not origin:
        return ""
    copies = app.entities.ids_by(CHARACTER, "origin").get(origin, [])
    return next((key for key in (origin, *copies) if app.library.character(key)), "")


def was_deleted(app: App, origin: str) -> bool:
    """Whether a sheet with this origin has been here, and was deleted."""
    gone = ((key, entity) for key, entity in app.ledger.world.entities.items() if entity.gone)
    return any(entity.kind == CHARACTER.name and origin == (entity.value("origin") or key) for key, entity in gone)


@action
def update(app: App) -> None:
    shared = received(app, SharedCharacter)
    if (known := known_as(app, shared)) is None:
        raise CounterpoolError("That character is no longer here.")
    if _has_other_rules(app, known, shared):
        app.library.save_game(shared.rules.game)
    sheet = _for_this_device(app, shared)
    origin = known.sheet.origin or sheet.origin
    app.entities.put(CHARACTER, known.id, replace(sheet, origin=origin, campaign=known.sheet.campaign))
    _hear(app, known.id, shared.stamp)
    _membership(app, known.id, f"Updated {sheet.name}.", undo=True)
    # A link of format 1 may use an old trait's id for a new trait, which must not arrive picked.
    before = {trait.id: trait.name for trait in known.sheet.traits}
    unchanged = {trait.id for trait in sheet.traits if before.get(trait.id) == trait.name}
    table = app.table
    picks = tuple(pick for pick in table.roller.picks if pick in unchanged)
    app.set_table(table.with_roller(table.roller._replace(picks=picks)))


def _membership(app: App, character_id: str, message: str, *, undo: bool) -> None:
    party.choose_roller(app, character_id)
    app.go(Route.TABLE)
    app.say(message, undo=undo)


def _for_this_device(app: App, shared: SharedCharacter) -> Character:
    """The sheet, with its game kept here too."""
    sheet, game = shared.character, app.library.keep(shared.rules.game)
    fits = game == shared.rules.game and belongs(sheet.game, game) and app.library.find(sheet.game)
    return sheet if fits else replace(sheet, game=game.id)


def known_as(app: App, shared: SharedCharacter) -> Known | None:
    """The very same sheet; or else one of the same origin; or else, as a link of format 1 has none, a namesake."""
    visitor = shared.character
    here = [Known(key, sheet) for key, sheet in app.library.characters().items()]
    same = [known for known in here if _is_same(known.sheet, visitor)]
    kin = [known for known in here if visitor.origin and visitor.origin == (known.sheet.origin or known.id)]
    namesakes = [known for known in here if (known.sheet.name, known.sheet.game) == (visitor.name, visitor.game)]
    return next(iter([*same, *kin, *namesakes]), None)


def is_news(app: App, known: Known, shared: SharedCharacter) -> bool:
    """Whether a link has a version of a sheet that this device has not had, and did not send."""
    post = app.device_records.get(POST, POST.key(known.id)) or Post()
    is_ours = shared.character.origin == known.id and shared.stamp <= post.through
    return not (is_ours or 0 < shared.stamp <= post.heard or _is_same(known.sheet, shared.character))


def _is_same(one: Character, other: Character) -> bool:
    first, second = (CHARACTER.write(replace(sheet, origin="", campaign="")) for sheet in (one, other))
    return first == second
