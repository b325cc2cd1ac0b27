"""Options that are taken after the throw: whether the sheet now allows one, and which of its lines it is for."""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.play.campaign import effects
from counterpool.play.campaign.sheet_values import levels_of
from counterpool.play.table import named_rolls
from counterpool.play.table.rethrows import Offer, Rethrow
from counterpool.play.table.roll import Roll
from counterpool.rules.sheet import RollOption


@dataclass
class ChosenLines:
    by_list: dict[str, str] = field(default_factory=dict)


class LineChoice(NamedTuple):
    list_id: str
    label: str
    names: dict[str, str]
    chosen: str


def is_allowed(library: Library, roll: Roll, offer: Offer) -> bool:
    """Whether the roller can pay for a second throw or an option as their sheet stands, and has a line left for it."""
    character, rules, option = library.character(roll.character), roll.game.sheet, _option(roll, offer)
    if option is None:
        cost = effects.cost_of_the_second_throw(roll.game) if offer.kind is Rethrow.GAME else {}
        return not cost or character is None or effects.can_pay(rules, levels_of(character, rules), cost)
    if not (character and named_rolls.can_take(rules, option, character, [])):
        return False
    return not option.each or bool(_unused(library, roll, option.each))


def line_choices(ui: Ui, library: Library, roll: Roll, offers: list[Offer]) -> list[LineChoice]:
    options = filter(None, (_option(roll, offer) for offer in offers))
    wanted = {option.each for option in options}
    return [
        LineChoice(
            each.id,
            each.name,
            {name: name for name in _unused(library, roll, each.id)},
            _line(ui, library, roll, each.id),
        )
        for each in roll.game.sheet.lists
        if each.id in wanted
    ]


def with_line(ui: Ui, library: Library, roll: Roll, offer: Offer) -> Offer:
    option = _option(roll, offer)
    return offer._replace(line=_line(ui, library, roll, option.each)) if option and option.each else offer


@action
def choose(ui: Ui, list: str, value: str) -> None:
    ui.memory(ChosenLines).by_list[list] = value


def _option(roll: Roll, offer: Offer) -> RollOption | None:
    return roll.game.sheet.option(offer.option) if offer.option else None


def _unused(library: Library, roll: Roll, list_id: str) -> list[str]:
    character = library.character(roll.character)
    return [line.name for line in character.lines(list_id) if line.name not in roll.lines_used] if character else []


def _line(ui: Ui, library: Library, roll: Roll, list_id: str) -> str:
    """The line that was chosen if it is unused, or else the first that is."""
    unused, chosen = _unused(library, roll, list_id), ui.memory(ChosenLines).by_list.get(list_id, "")
    return chosen if chosen in unused else next(iter(unused), "")
