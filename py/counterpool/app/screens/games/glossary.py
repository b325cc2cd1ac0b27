"""What a formula may say, in this draft and in this field."""

from enum import Enum, auto
from typing import NamedTuple

from counterpool.formats.drafting.shape import DraftPart, items, names
from counterpool.formats.drafting.sheet import dice_form
from counterpool.formats.drafting.written import list_text
from counterpool.formats.gamedata.naming import rating_ids
from counterpool.rules.pools import HITS
from counterpool.rules.sheet import PICKED
from counterpool.validation.fields import Data


class Scope(Enum):
    FACE = auto()
    TALLY = auto()
    MARGIN = auto()
    RESULT = auto()
    EFFECT = auto()
    SHEET = auto()
    PICKED = auto()  # the sheet, and what the player picked from it


class GlossaryEntry(NamedTuple):
    words: list[str]
    meaning: str


_WAYS_TO_GIVE_FACES = [
    GlossaryEntry(["1, 3-4", "8+", "none"], "faces that each count once"),
    GlossaryEntry(["8-9, 10=2, 1=-1"], "faces with what they count for"),
    GlossaryEntry(["face >= 4"], "a formula, which must name face: the number that a die shows"),
]
_SIGNS = [
    GlossaryEntry(["=", "!=", "<", "<=", ">", ">=", "and", "or", "not"], "tests, worth 1 if met and 0 if not"),
    GlossaryEntry(["+", "-", "*", "/", "%", "( )"], "sums: / rounds down, and % is what is left over"),
    GlossaryEntry(
        ["min(a, b)", "max(a, b)", "abs(a)", "if(test, a, b)"], "the least, the most, without its sign, a choice"
    ),
]


def glossary(form: Data, scope: Scope, path: str) -> list[GlossaryEntry]:
    if scope in (Scope.SHEET, Scope.PICKED):
        return [*_sheet_values(form, scope), *_SIGNS]
    if scope is Scope.EFFECT:
        is_a_rolls = path.startswith(DraftPart.ROLLS)
        roll = items(form, DraftPart.ROLLS)[int(path.split(".")[1])] if is_a_rolls else {}
        dice = dice_form(form, roll)
        results = GlossaryEntry(
            list(names(dice, DraftPart.OUTCOMES, DraftPart.FLAGS)), "1 if the roll has it, or else 0"
        )
        return [results, *glossary(dice, Scope.RESULT, path)]
    pools = list(names(form, DraftPart.POOLS))
    parameters = [GlossaryEntry(pools, "how many dice a pool has")]
    parameters += [GlossaryEntry([number], name) for number, name in names(form, DraftPart.NUMBERS).items()]
    if scope is Scope.FACE:
        return [*_WAYS_TO_GIVE_FACES, *parameters, *_SIGNS]
    tallies = [tally for tally in _in_reach(form, scope, path) if tally["id"] != HITS]
    on_faces = [HITS, "total", *(tally["id"] for tally in tallies if "is" not in tally)]
    first = pools[0] if pools else "player"
    entries = [GlossaryEntry([HITS, "total"], "the player’s hits, and the sum of their faces")]
    entries += [GlossaryEntry([tally["id"]], tally["name"]) for tally in tallies]
    if scope is Scope.RESULT:
        entries.append(GlossaryEntry(["margin"], "the margin, with any bonus"))
    entries += [
        GlossaryEntry(
            [*(f"{first}.{tally}" for tally in on_faces), "opposition.hits"], "in just one pool, or one side"
        ),
        GlossaryEntry([f"highest({first})", f"lowest({first})"], "the highest or lowest face in one or more pools"),
        *parameters,
    ]
    if "again" in form:
        entries.append(GlossaryEntry(["pushed"], "whether the second throw was taken"))
    return [*entries, *_SIGNS]


def _sheet_values(form: Data, scope: Scope) -> list[GlossaryEntry]:
    entries = [GlossaryEntry([PICKED], "the sum of what the player picked")] if scope is Scope.PICKED else []
    for group in items(form, DraftPart.RATINGS):
        called = list(filter(str.strip, list_text(group.get("names", "")).split(",")))
        ids = group["ids"] if len(group.get("ids", ())) == len(called) > 0 else list(rating_ids(group["id"], called))
        entries.append(GlossaryEntry([*ids, group["id"]] if "is" in group else ids, group["name"]))
    tracks = names(form, DraftPart.TRACKS)
    return entries + [GlossaryEntry([key], f"how much of {name} is marked") for key, name in tracks.items()]


def _in_reach(form: Data, scope: Scope, path: str) -> list[Data]:
    """The tallies that a formula may name. A tally's own formula cannot name the formulas that come after it."""
    tallies = items(form, DraftPart.TALLIES)
    place = int(path.split(".")[1]) if scope is Scope.TALLY else len(tallies)
    return [tally for number, tally in enumerate(tallies) if number < place or (number > place and "is" not in tally)]
