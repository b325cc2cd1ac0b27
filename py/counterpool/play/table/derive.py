"""Builds a `Setup` from a `Table`'s parts.

The table, the lab, links and the game master's screens all use this, so they agree.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from counterpool.notation.reader import read_notation
from counterpool.play.campaign.character import Character, SavedRoll
from counterpool.play.campaign.opponent import Opponent, is_fixed, opposing_parameter
from counterpool.play.table import named_rolls
from counterpool.play.table.named_rolls import Helper, SheetContribution
from counterpool.play.table.parts import (
    BARE_NUMBERS,
    Lookup,
    Modifier,
    Nobody,
    Opposition,
    Participant,
    RolledHere,
    Roller,
    Table,
)
from counterpool.play.table.rules import Rules, belongs
from counterpool.play.table.setup import Owner, Setup, SheetUse, Term
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER, Number, Pool, Sizes
from counterpool.rules.talents import Effect, Talent
from counterpool.validation import checks


class Share(NamedTuple):
    """What the roller or the opposition contributes to a set-up."""

    dice: Sizes
    terms: list[Term]
    hits: int = 0
    talents: tuple[Talent, ...] = ()


def setup_of(table: Table, lookup: Lookup) -> Setup:
    """The set-up that Roll would roll: the roller's dice notation if they have any, or else the game's dice."""
    if not table.roller.notation:
        return game_dice_setup(table, lookup)
    sheet = sheet_of(table.roller_id, table.game, lookup)
    name = saved_roll_of(table.roller, sheet) or table.circumstances.name
    return notation_setup(table.roller.notation, name, sheet.name if sheet else table.roller.name)


def notation_setup(notation: str, name: str = "", who: str = "") -> Setup:
    """The set-up for some notation. Without another name, it goes by its label."""
    read = read_notation(notation)
    return Setup(Rules.of_notation(read), name=name or read.label, who=who)


def game_dice_setup(table: Table, lookup: Lookup) -> Setup:
    """The set-up of the game's basic roll, or of the named roll that is in hand."""
    sheet, share = sheet_of(table.roller_id, table.game, lookup), sheet_contribution(table, lookup)
    game = table.game.for_roll(share.use.roll if share else table.roller.named.roll)
    table = table._replace(rules=table.rules._replace(game=game))
    setup = (
        _with_own_dice(table, sheet, share)
        if game.has_own_dice
        else _against_the_opposition(table, sheet, share, lookup)
    )
    return _with_sheet_contribution(setup, share) if share else setup


def sheet_contribution(table: Table, lookup: Lookup) -> SheetContribution | None:
    """What the roller's sheet brings, in a game that declares one."""
    game, helper = table.game, None
    if (sheet := sheet_of(table.roller_id, game, lookup)) is None:
        return None
    if table.helpers:
        last = table.helpers[-1]
        theirs = sheet_of(last.character, game, lookup)
        helper = Helper(last, theirs) if theirs or not last.character else None
    return named_rolls.sheet_contribution(game, table.roller.named, sheet, helper)


def _with_sheet_contribution(setup: Setup, share: SheetContribution) -> Setup:
    """Add the modifier and the options, and keep what the sheet has set within each pool's and number's limits."""
    dice = dict(setup.dice)
    for each in setup.rules.game.parameters:
        if each.id in share.fixed or each.id in share.added:
            dice[each.id] = min(max(dice[each.id] + share.added.get(each.id, 0), each.low), each.high)
    bonus, automatic = setup.bonus + share.bonus, setup.automatic + share.bonus
    return replace(setup, dice=dice, bonus=bonus, automatic=automatic, use=share.use)


def _with_own_dice(table: Table, sheet: Character | None, share: SheetContribution | None) -> Setup:
    """A named roll with dice of its own. Whatever the sheet does not set is set by hand."""
    game, roller = table.game, table.roller
    dice = {each.id: roller.instead.get(each.id, each.start) for each in game.parameters} | (
        share.fixed if share else {}
    )
    setup = Setup(table.rules, dice, who=sheet.name if sheet else roller.name, use=SheetUse(game.roll_id))
    usual_name = share.name if share else setup.named_roll.name if setup.named_roll else ""
    return replace(setup, name=_short(table.circumstances.name or saved_roll_of(roller, sheet) or usual_name))


def _against_the_opposition(
    table: Table, sheet: Character | None, share: SheetContribution | None, lookup: Lookup
) -> Setup:
    game, opposition = table.game, opposition_of(table, lookup)
    mine = _roller_share(table, sheet, share.fixed if share else {})
    theirs = _opposition_share(opposition, game, lookup)
    helping = [term for helper in table.helpers for term in _helper_terms(helper, game, lookup)]
    around = _terms(table.circumstances.modifiers, Owner.CIRCUMSTANCES)
    terms = (*mine.terms, *helping, *theirs.terms, *around)
    is_contest = game.terms and any(term.owner is Owner.RIVAL for term in terms)
    return Setup(
        table.rules,
        dice=mine.dice | theirs.dice,
        terms=terms if game.terms else (),
        bonus=mine.hits + theirs.hits if game.has_margin else 0,
        automatic=mine.hits if game.has_margin else 0,
        name=_roll_name(table, opposition, sheet, share.name if share else ""),
        who=sheet.name if sheet else table.roller.name,
        rival=name_of(opposition.rival, game, lookup) if opposition.rival and is_contest else "",
        stat=table.roller.stat or (group.ratings[0].name if sheet and (group := game.sheet.filling) else ""),
        challenge=opposition.challenge,
        talents=mine.talents,
    )


def setup_here(table: Table, lookup: Lookup) -> Setup:
    """The set-up that this device rolls. In a secret roll, the game master's device leaves out the player's part.

    It also leaves out any bonus or fixed difficulty, since the hits that the player calls out already allow for those.
    """
    if table.side is RolledHere.OPPOSITION_ONLY and not table.has_own_dice:
        table = table._replace(roller_id=BARE_NUMBERS, rollers={BARE_NUMBERS: Roller(dice={})}, helpers=())
        table = table.against(opposition_of(table, lookup)._replace(opponent="", bonus=0))
    return setup_of(table, lookup)


def opposition_alone(rules: Rules, opposition: Opposition) -> Setup:
    """A set-up with only the opposition's part, for a challenge or an opponent that anyone may face."""
    table = Table(rules, rollers={BARE_NUMBERS: Roller(dice={})}, opposition=opposition)
    return setup_of(table, Nobody())


def pools_here(table: Table) -> list[Pool]:
    if (game := table.chosen_game).has_own_dice:
        return list(game.pools)
    return [pool for pool in table.rules.shown.pools if table.side in (RolledHere.BOTH, pool.side)]


def sheet_of(character_id: str, game: Game, lookup: Lookup) -> Character | None:
    sheet = lookup.character(character_id) if character_id else None
    return sheet if sheet and belongs(sheet.game, game) else None


def name_of(participant: Participant, game: Game, lookup: Lookup) -> str:
    sheet = sheet_of(participant.character, game, lookup)
    return sheet.name if sheet else participant.name


def opposition_of_strength(game: Game, number: int, fixed: bool = False) -> Opposition:
    """An opposition of this strength, in the pool or number that the game opposes with, or as a fixed difficulty."""
    parameter = opposing_parameter(game)
    if parameter is None or is_fixed(game, fixed):
        return Opposition(dice={}, bonus=-number if game.has_margin else 0)
    return Opposition(dice={parameter.id: number if isinstance(parameter, Number) else max(0, number)})


def opposition_of(table: Table, lookup: Lookup) -> Opposition:
    """The opposition as it is now: a saved opponent may have been changed since it was faced."""
    faced = table.opposition
    opponent = lookup.opponent(faced.opponent) if faced.opponent else None
    if opponent is None:
        return faced
    return opposed_by(table.game, faced.opponent, opponent, faced.foes_roll)._replace(call=faced.call)


def opposed_by(game: Game, opponent_id: str, opponent: Opponent, foes_roll: str = "") -> Opposition:
    faced, foes_roll = opponent.using(foes_roll), foes_roll if opponent.has_roll(foes_roll) else ""
    opposition = opposition_of_strength(game, faced.number, faced.fixed)
    return opposition._replace(name=faced.name, opponent=opponent_id, foe=opponent_id, foes_roll=foes_roll)


def unnamed_dice(dice: Sizes | None, game: Game, side: str) -> Sizes:
    """A part's dice in each pool of its side, and its numbers."""
    return {
        parameter.id: parameter.start if dice is None else dice.get(parameter.id, parameter.default)
        for parameter in game.parameters_of(side)
    }


def sheets_dice(roller: Roller, sheet: Character, game: Game) -> Sizes:
    """A sheet's pools and numbers, with any overrides from a saved roll or for this one roll."""
    dice, saved = sheet.dice(game, roller.stat), recalled_roll(roller, sheet)
    instead = dict(saved.dice if saved else ()) | dict(roller.instead)
    return {parameter: instead.get(parameter, value) for parameter, value in dice.items()}


def talents_of(roller: Roller, sheet: Character, game: Game) -> list[Talent]:
    return [trait.talent for trait in sheet.picked(game, roller.picks) if trait.is_talent]


def added_by(talents: list[Talent], effect: Effect, pool: str = "") -> int:
    return sum(talent.value for talent in talents if talent.effect is effect and talent.pool == pool)


def _roller_share(table: Table, sheet: Character | None, fixed: Sizes) -> Share:
    game, roller = table.game, table.roller
    one_offs = _terms(roller.modifiers, Owner.ROLLER)
    if sheet is None:
        talents = tuple(talent for talent in roller.talents if talent.fits(game))
        return Share(unnamed_dice(roller.dice, game, PLAYER), one_offs, roller.bonus, talents)

    dice, temporary, used = sheets_dice(roller, sheet, game), roller.dice or {}, talents_of(roller, sheet, game)
    dice |= fixed
    for pool in game.side(PLAYER):
        if pool.size is None:
            dice[pool.id] = max(0, dice[pool.id] + temporary.get(pool.id, 0) + added_by(used, Effect.DICE, pool.id))
    terms = [Term(trait.name, trait.value) for trait in sheet.picked(game, roller.picks) if not trait.is_talent]
    hits = roller.bonus + added_by(used, Effect.HITS)
    others = tuple(talent for talent in used if talent.effect not in (Effect.DICE, Effect.HITS))
    return Share(dice, terms + one_offs, hits, others)


def _opposition_share(opposition: Opposition, game: Game, lookup: Lookup) -> Share:
    terms = _terms(opposition.modifiers, Owner.DIFFICULTY)
    if opposition.rival:
        terms += _rival_terms(opposition.rival, game, lookup)
    return Share(unnamed_dice(opposition.dice, game, OPPOSITION), terms, opposition.bonus)


def _helper_terms(helper: Participant, game: Game, lookup: Lookup) -> list[Term]:
    """A helper's terms. One with a sheet adds a single term, the sum of their picked traits."""
    if (sheet := sheet_of(helper.character, game, lookup)) is None:
        return _terms(helper.modifiers, Owner.HELPER)
    traits = [trait for trait in sheet.terms(game) if trait.id in helper.picks]
    if not traits:
        return []
    return [Term(helping(sheet.name), sum(trait.value for trait in traits), Owner.HELPER, helper.id)]


def _rival_terms(rival: Participant, game: Game, lookup: Lookup) -> list[Term]:
    """A rival's terms. Those from a sheet have their signs flipped."""
    if (sheet := sheet_of(rival.character, game, lookup)) is None:
        return _terms(rival.modifiers, Owner.RIVAL)
    return [
        Term(_short(f"{sheet.name}: {trait.name}"), -trait.value, Owner.RIVAL, picked_term_id(rival, trait.id))
        for trait in sheet.terms(game)
        if trait.id in rival.picks
    ]


def bare_helper(participant_id: str, name: str, dice: int) -> Participant:
    """A helper who has no sheet here."""
    return Participant(participant_id, name, modifiers=(Modifier(participant_id, helping(name), dice),))


def bare_rival(participant_id: str, name: str, dice: int) -> Participant:
    return Participant(participant_id, name, modifiers=(Modifier(participant_id, name, -dice),))


def can_be_secret(setup: Setup) -> bool:
    """Whether a set-up can be rolled in secret.

    Hiding the opposition's dice leaves something to find out only in a game where a pool dominates.
    """
    game = setup.game
    can_be_said = game.compares_hits and game.is_banded and not game.flags  # in a count of hits and one pool's faces
    return bool(game.dominance and game.side(OPPOSITION)) and can_be_said and not setup.challenge


def helping(name: str) -> str:
    return _short(f"{name} helps")


def picked_term_id(participant: Participant, trait_id: str) -> str:
    return f"{participant.id}:{trait_id}"


def _terms(modifiers: Iterable[Modifier], owner: Owner) -> list[Term]:
    return [Term(modifier.name, modifier.value, owner, modifier.id) for modifier in modifiers]


def recalled_roll(roller: Roller, sheet: Character | None) -> SavedRoll | None:
    """The saved roll that was last recalled, whatever has been chosen since."""
    return next((saved for saved in sheet.rolls if saved.name == roller.saved_roll), None) if sheet else None


def saved_roll_of(roller: Roller, sheet: Character | None) -> str:
    """The name of the recalled saved roll, or "" once the roller's choices no longer match it."""
    if roller.notation:
        return roller.notation_name
    saved = recalled_roll(roller, sheet)
    if sheet is None or saved is None:
        return ""
    differing = (set(saved.picks) ^ set(roller.picks)) - {trait.id for trait in sheet.traits if trait.once}
    is_the_same_roll = (saved.named.roll, {*saved.named.ratings}) == (roller.named.roll, {*roller.named.ratings})
    return saved.name if is_the_same_roll and not differing and saved.stat == roller.stat else ""


def attempt_of(table: Table) -> str:
    """What the roll is for. In a scene, each character has their own attempt."""
    is_their_own = table.scene and table.roller_id != BARE_NUMBERS
    return table.attempts.get(table.roller_id, "") if is_their_own else table.circumstances.name


def _roll_name(table: Table, opposition: Opposition, sheet: Character | None, named: str) -> str:
    if opposition.challenge:
        return opposition.name
    if attempt := attempt_of(table):
        return attempt
    names = saved_roll_of(table.roller, sheet) or named, opposition.name
    return _short(": ".join(name for name in names if name))


def _short(name: str) -> str:
    return name[: checks.MAX_NAME].rstrip()
