"""What is wrong with a draft, in the editor's own words: by its labels and the pools' names, never by ids or keys."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from counterpool.app.screens.games.fields import FormSection
from counterpool.app.storage.library import Library
from counterpool.formats.drafting.draft import Draft
from counterpool.formats.drafting.finishing import has_corruption, has_stats, players_pools
from counterpool.formats.drafting.shape import DraftPart, items, names
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER
from counterpool.validation.errors import CounterpoolError, FieldError, PositionError
from counterpool.validation.fields import Data

_FILE_WORDS = {
    "Leave out the “from”": "Clear the From",
    "Leave out the “to”": "Clear the To",
    "formula too. Choose another id.": "formula too. Clear one or the other.",
    "Name a pool,": "Choose a pool,",
    "Name at least one": "Have at least one",
}


class Problem(NamedTuple):
    """A mistake in a draft, at the `path` of a field or a section.

    In a formula, `marked` is the text before, at and after the mistake.
    """

    path: str
    place: str
    cause: str
    marked: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


def whole_game(draft: Draft, library: Library) -> Game:
    """The draft as a game that can be saved, or else an error for `locate`."""
    for path, cause in _with_pools_named(draft.form):
        raise FieldError(path, cause)
    game = draft.game()
    other = library.games.called(game.name)
    if other and not draft.outer and not (other.id == draft.before.id and library.games.is_own(other)):
        raise FieldError("name", f"You already have a game called {other.name}. Give this one another name.")
    return game


def locate(error: CounterpoolError, sections: list[FormSection]) -> Problem:
    if not isinstance(error, FieldError):
        return Problem("", "", str(error))
    path = re.sub(r"\[(\d+)\]", lambda place: f".{int(place[1]) - 1}", error.path)
    cause = error.cause
    for theirs, ours in _FILE_WORDS.items():
        cause = cause.replace(theirs, ours)
    fields = [(group, field) for section in sections for group in section.groups for field in group.fields]
    for group, field in fields:
        if field.path not in (path, f"{path}.dice"):
            continue
        place = f"{group.item.title}, {field.label}" if group.item else field.label
        if not isinstance(within := error.__context__, PositionError):
            return Problem(field.path, place, cause)
        text, position = str(field.value), within.position
        where = f"at character {position + 1}" if text[position:] else "at the end"
        word, rest = re.split(r"(?<=.)(?![\w.])|$", text[position:], maxsplit=1)
        return Problem(field.path, f"{place}, {where}", within.cause, (text[:position], word or "…", rest))
    return Problem(path.partition(".")[0], "", cause)


def dropped_rules(form: Data) -> Iterator[str]:
    """What the draft still holds, but the saved game would not."""
    if "corruption" in form and not has_corruption(form):
        yield "Without dominance there is no corruption."
    if "stats" in form and not has_stats(form):
        yield "The stats go, since their pool is not one that the player sets."


def _with_pools_named(form: Data) -> Iterator[tuple[str, str]]:
    """Find mistakes in references to pools, and word them with names, where the file reader would use ids."""
    called, mine = names(form, DraftPart.POOLS, DraftPart.NUMBERS), players_pools(form)
    parameters = {parameter["id"]: parameter for parameter in (*form["pools"], *items(form, DraftPart.NUMBERS))}

    def unfit(parameter: str, side: str, so: str) -> str:
        why = "has a fixed size" if parameters[parameter]["side"] == side else f"is not the {side}’s"
        return f"{called[parameter]} {why}, so {so}. Choose another."

    if not any(pool["side"] == PLAYER for pool in form["pools"]):
        yield "pools", "A game needs at least one pool on the player’s side. Add one."
    if (pushed := form.get("push", "")) in parameters and pushed not in mine:
        yield "push", unfit(pushed, PLAYER, "players cannot push with it")
    if (against := parameters.get(form.get("against"))) and (against["side"] != OPPOSITION or "size" in against):
        yield "against", unfit(against["id"], OPPOSITION, "an opponent cannot set it")
    if not has_corruption(form):
        return
    trigger, loses, gains = (form["corruption"][key] for key in ("trigger", "loses", "gains"))
    if not {trigger, loses, gains} <= parameters.keys():
        return
    if trigger not in form["dominance"]["pools"]:
        yield "corruption.trigger", f"{called[trigger]} takes no part in dominance. Choose another pool."
    if loses not in mine:
        yield "corruption.loses", unfit(loses, PLAYER, "corruption cannot take its dice")
    if gains not in mine:
        yield "corruption.gains", unfit(gains, PLAYER, "corruption cannot add to it")
    if loses == gains:
        yield "corruption.gains", f"{called[loses]} cannot both lose and gain dice. Choose another pool for one."
