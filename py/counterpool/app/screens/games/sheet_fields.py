"""The editor's fields for a game's sheet: its ratings, lists and tracks, and its named rolls with their options."""

from collections.abc import Iterator

from counterpool.app.screens.games.fields import DraftTable, Field, FieldKind, Width
from counterpool.app.screens.games.glossary import Scope
from counterpool.formats.drafting.shape import DraftPart, items, names
from counterpool.formats.drafting.sheet import dice_form
from counterpool.rules.pools import PLAYER
from counterpool.rules.sheet import Look
from counterpool.validation.fields import Data

NONE = {"": "None"}
LOOKS = {"": "Boxes", Look.CLOCK.value: "A clock", Look.COUNTER.value: "A counter"}


def rating_group(group: DraftTable, form: Data) -> Iterator[Field]:
    yield group.text("names", "Its ratings, with commas between", hint="such as Hunt, Study")
    yield group.number("from", "Lowest", 0, Width.SHARED)
    yield group.number("to", "Highest", 5, Width.SHARED)
    yield group.number("start", "Starts at", "nearest to 0", Width.SHARED)
    yield group.formula("is", "The group’s own value", Scope.SHEET, "none").rare()


def line_list(listed: DraftTable, form: Data) -> Iterator[Field]:
    yield listed.number("from", "Lowest", "none", Width.SHARED)
    yield listed.number("to", "Highest", "none", Width.SHARED)
    yield listed.text("ladder", "A name for each rating, with commas between").rare()


def track(track: DraftTable, form: Data) -> Iterator[Field]:
    tracks = names(form, DraftPart.TRACKS)
    later = dict(list(tracks.items())[list(tracks).index(track.data["id"]) + 1 :])
    yield track.select("look", "Shown as", LOOKS)
    yield track.formula("boxes", "Its boxes: a number or a formula", Scope.SHEET, "24 for a counter")
    yield track.number("start", "Starts at", 0, Width.SHARED).rare()
    yield track.select("overflows", "Filling it clears it and marks", NONE | later, Width.LONG).rare()
    yield track.text("worse", "The name of a worse kind of mark", hint="such as Aggravated").rare()
    effects = DraftTable(form).inner("effects")
    yield effects.formula(track.data["id"], "What the game’s roll adds to it", Scope.EFFECT, "nothing").rare()


def named_roll(roll: DraftTable, form: Data) -> Iterator[Field]:
    groups, lists = items(form, DraftPart.RATINGS), items(form, DraftPart.LISTS)
    rated = [*(each for each in groups if each.get("names")), *(each for each in lists if each.keys() & {"from", "to"})]
    for key, label, sources in (
        ("ratings", "The player picks a rating from", rated),
        ("values", "Or picks the own value of", [each for each in groups if "is" in each]),
    ):
        ticked = [each for each in (*groups, *lists) if each in sources or each["id"] in roll.data.get(key, ())]
        if ticked:
            yield roll.ticks(key, label, {each["id"]: each["name"] for each in ticked})
    yield roll.number("picks", "How many are picked", 1, Width.SHARED).rare()
    settable = _settable(form, roll.data)
    for key, name in settable.items():
        yield roll.inner("sets").formula(key, f"{name} comes from", Scope.PICKED, "set by hand")
    yield roll.select("modifier", "A modifier adds to", NONE | settable, Width.LONG).rare()
    yield roll.formula("when", "It can be chosen only if", Scope.SHEET, "always").rare()
    for key, name in names(form, DraftPart.TRACKS).items():
        yield roll.inner("effects").formula(key, f"What it adds to {name}", Scope.EFFECT, "nothing").rare()
    yield roll.text("meaning", "What it is for").rare()
    label = "Edit its own dice and outcomes" if "rules" in roll.data else "Give it its own dice and outcomes"
    yield Field(FieldKind.OWN_DICE, f"{roll.path}rules", label, roll.data["id"])


def roll_option(option: DraftTable, form: Data) -> Iterator[Field]:
    data = option.data
    first_roll = next((roll for roll in items(form, DraftPart.ROLLS) if roll["id"] in data.get("rolls", ())), {})
    yield option.switch("after", "Taken after the throw")
    for key, name in names(form, DraftPart.TRACKS).items():
        yield option.inner("cost").number(key, f"Costs in {name}", "none", Width.SHARED)
    for key, name in _settable(form, first_roll).items():
        yield option.inner("adds").number(key, f"Adds to {name}", "none", Width.SHARED).rare(bool(data.get("after")))
    yield option.number("bonus", "Adds to the margin", "none", Width.SHARED).rare(not data.get("after"))
    yield option.switch("again", "Throws the dice again").rare(not data.get("after"))
    yield option.select("each", "Once for each line of", NONE | names(form, DraftPart.LISTS), Width.LONG).rare()
    yield option.text("group", "Only one of the group called", Width.LONG).rare()
    yield option.switch("usual", "Taken unless another of its group is").rare()
    yield option.switch("helper", "Another character pays").rare()
    yield option.formula("when", "It is allowed only if", Scope.SHEET, "always").rare()
    if rolls := names(form, DraftPart.ROLLS):
        yield option.ticks("rolls", "Only for these rolls", rolls).rare()
    yield option.text("meaning", "What it means").rare()


def _settable(form: Data, roll: Data) -> dict[str, str]:
    dice = dice_form(form, roll)
    parameters = (*items(dice, DraftPart.POOLS), *items(dice, DraftPart.NUMBERS))
    return {
        each["id"]: each["name"]
        for each in parameters
        if "size" not in each and (each["side"] == PLAYER or dice is not form)
    }
