"""An option that another character pays for: choosing who helps, and offering one's own help."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.members import MemberService
from counterpool.app.storage.library import Library
from counterpool.formats.ids import new_id
from counterpool.play.campaign import effects
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.membership import Assist
from counterpool.play.table import named_rolls
from counterpool.play.table.parts import Participant
from counterpool.rules.sheet import RollOption, SheetRules
from counterpool.validation.errors import CounterpoolError
from counterpool.words.named_rolls import cost_words

SOMEONE_ELSE = "another player"


@dataclass(frozen=True)
class HelpingView(View):
    template = "components/helping.html"
    name: str
    cost: str
    helpers: list[Option]  # whose sheets this device can mark
    takes_others: bool  # who pay on their own phones
    roller: str
    players: dict[str, str] | None  # whom the roller could help, at a live table


class HelpingDialog:
    def view(self, library: Library, current: CurrentTable) -> HelpingView:
        rules, option = _helpers_option(current)
        others = library.sheets([key for key in current.playable_ids if key != current.table.roller_id])
        helpers = [
            Option(key, each.name) for key, each in others.items() if named_rolls.can_take(rules, option, each, [])
        ]
        players = _other_players(library, current)
        roller = current.sheet.name if current.sheet else ""
        return HelpingView(option.name, cost_words(rules, option), helpers, players is None, roller, players)


@action
def begin(ui: Ui, current: CurrentTable) -> None:
    _helpers_option(current)
    ui.dialog = HelpingDialog()


@action
def choose(
    ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, character: str
) -> None:
    """Have someone help the next roll. Without a character, they are a player who pays on their own phone."""
    name = library.need_character(character).name if character else SOMEONE_ELSE
    if character:
        character_service.add_declared_tracks(character, current.game)
    current.set(current.table._replace(helpers=(Participant(new_id(8), name, character),)))
    ui.dialog = None


@action
def offer(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    character_service: CharacterService,
    member_service: MemberService,
    person: str,
) -> None:
    """Offer to help another player's next roll at a live table. It is paid for when they make that roll."""
    players, membership = _other_players(library, current), current.membership
    if membership is None or not players or person not in players:
        raise CounterpoolError("That player is no longer at the table.")
    helper = Participant(new_id(8), _able_helper(current).name, current.table.roller_id)
    character_service.add_declared_tracks(helper.character, current.game)
    player = member_service.own_player(membership)
    member_service.save_player(membership, player._replace(assist=Assist(person, helper)))
    ui.dialog = None
    ui.say(f"{helper.name} helps with {players[person]}’s next roll.")


@action
def pay(ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService) -> None:
    """Pay now for helping someone who rolls on a phone that this one is not joined to."""
    (rules, option), helper = _helpers_option(current), _able_helper(current)
    marks = character_service.mark(current.table.roller_id, current.game, effects.costs_of(rules, [option]))
    ui.dialog = None
    ui.say(" ".join([f"{helper.name} helps.", *map(library.describe_track, marks)]), undo=True)


def _helpers_option(current: CurrentTable) -> tuple[SheetRules, RollOption]:
    rules = current.game.sheet
    for option in rules.options:
        if option.by_helper:
            return rules, option
    raise CounterpoolError(f"{current.game.name} has no rule for helping.")


def _able_helper(current: CurrentTable) -> Character:
    (rules, option), character = _helpers_option(current), current.sheet
    if character is None or not named_rolls.can_take(rules, option, character, []):
        raise CounterpoolError(f"{option.name} needs a character who can pay {cost_words(rules, option)}.")
    return character


def _other_players(library: Library, current: CurrentTable) -> dict[str, str] | None:
    """The other players by person, on a player's phone at a live table."""
    if (membership := current.membership) is None or membership.is_master:
        return None
    own_phones = library.memberships.linked_persons(membership.campaign, membership.person)
    return {
        person: name for person, name in library.memberships.players(membership).items() if person not in own_phones
    }
