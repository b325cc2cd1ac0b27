"""The controls that set a roll up, for the table and for an embed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.forecast import Chance, Forecast, Push, forecast, outcome_chances
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.play.campaign.character import Character
from counterpool.play.table import derive, editing, terms
from counterpool.play.table.parts import RolledHere, Table
from counterpool.play.table.setup import Setup, Term
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER, SIDES, Number, Parameter, Pool
from counterpool.rules.sheet import Rating, RatingGroup
from counterpool.words.numbers import plain_number, signed
from counterpool.words.setups import opposition_line, owner_name, setup_line
from counterpool.words.sheets import worth
from counterpool.words.talents import effect_words

if TYPE_CHECKING:
    from counterpool.app.screens.components.named_rolls import NamedRollControls


class FixedPool(NamedTuple):
    """Dice that come from a sheet or a challenge, and are not set here."""

    name: str
    colour: str
    size: int


class StepperRow(NamedTuple):
    pool: Parameter
    label: str
    size: int
    do: str = "table.pools.total"


class TermLine(NamedTuple):
    """One term in a pool's column. If it has an `id`, a tap opens it."""

    name: str
    value: str
    owner: str = ""
    id: str = ""


class PoolColumn(NamedTuple):
    pool: Pool
    size: int
    is_locked: bool
    lines: list[TermLine]


class StatChoice(NamedTuple):
    """A stat's button. A tap chooses it, and each tap after that gives it the `next` of its names."""

    name: str
    value: int
    is_chosen: bool
    other_names: tuple[str, ...]
    next: str


class SheetChoices(NamedTuple):
    saved_rolls: list[Option]
    stats: list[StatChoice]
    stat_colour: str
    traits: list[Option]
    spent: list[str]


class ChallengeLine(NamedTuple):
    name: str
    line: str
    who: str | None  # None when a sheet gives the name


class PoolControls(NamedTuple):
    """All the controls of a set-up. A game of terms has `columns`, and any other has `given` and `rows`."""

    line: str
    challenge: ChallengeLine | None = None
    sheet: SheetChoices | None = None
    given: Sequence[FixedPool] = ()
    rows: Sequence[StepperRow] = ()
    columns: Sequence[PoolColumn] = ()
    against: StepperRow | None = None  # a game of terms' difficulty
    difficulty: int | None = None  # a fixed one
    problem: str = ""
    odds: Forecast | None = None
    odds_note: str = ""
    named: "NamedRollControls | None" = None
    on_the_sheet: str = ""  # the values that have been changed for one roll
    talents: str = ""  # of a roller who has no sheet
    push: Push | None = None


def pools(ui: Ui, library: Library, current: CurrentTable, *, locks_opposition: bool = False) -> PoolControls:
    table, sheet = current.table, current.sheet
    if table.roller.notation:
        saved = _sheet_choices(sheet, table)._replace(stats=[], traits=[], spent=[]) if sheet else None
        return PoolControls(setup_line(current.setup), sheet=saved)
    is_given = locks_opposition or bool(table.opposition.challenge)
    setup, here = derive.setup_here(table, library), derive.pools_here(table)
    game, problem = setup.game, setup.problem()
    has_odds = library.prefs.odds and (table.side is RolledHere.BOTH or game.has_own_dice) and not problem
    odds = forecast(ui.jobs, setup) if has_odds else None
    has_columns = game.sheet.has_terms and not game.has_own_dice
    given, rows = ([], []) if has_columns else _rows(library, current, setup, is_given)
    sets_difficulty = game.difficulty and not is_given and table.side is not RolledHere.OPPOSITION_ONLY
    if locks_opposition and game.difficulty and setup.opposing_bonus < 0:
        given = [dice for dice in given if dice.size]
        given.append(FixedPool("Difficulty", "grey", -setup.opposing_bonus))
    named = _named_roll(ui, library, current)
    return PoolControls(
        line=setup_line(setup),
        challenge=_challenge(table, setup, sheet),
        sheet=_sheet_choices(sheet, table) if sheet and table.side is not RolledHere.OPPOSITION_ONLY else None,
        given=given,
        rows=rows,
        columns=[_column(table, setup, pool, is_given) for pool in here] if has_columns else [],
        against=_against(setup, here) if has_columns and sheet and not is_given else None,
        difficulty=max(0, -setup.opposing_bonus) if sets_difficulty else None,
        problem=problem,
        odds=_with_stake(game, odds, named) if odds and named else odds,
        odds_note=_why_no_odds(ui, setup) if has_odds and not odds else "",
        named=named,
        on_the_sheet=_on_the_sheet(table, sheet) if sheet and not game.has_own_dice else "",
        talents="" if sheet else ", ".join(effect_words(talent, game) for talent in setup.talents),
        push=_push(library, odds, rows) if odds else None,
    )


def _push(library: Library, odds: Forecast, rows: list[StepperRow]) -> Push | None:
    """What one more die would do. That it may dominate means nothing to someone who has yet to see a pool do so."""
    if odds.push is None or all(row.pool.id != odds.push.pool.id for row in rows):
        return None
    return odds.push if library.recent.first_dominance else odds.push._replace(risk=None)


def _named_roll(ui: Ui, library: Library, current: CurrentTable) -> "NamedRollControls | None":
    if current.game.sheet_source is None or current.table.side is RolledHere.OPPOSITION_ONLY:
        return None
    from counterpool.app.screens.components import named_rolls

    return named_rolls.controls(ui, library, current, current.game.sheet)


def _with_stake(game: Game, odds: Forecast, named: "NamedRollControls") -> Forecast:
    """Where a roll cannot fail, lead with the chance of what it may bring."""
    if not all(outcome.success for outcome in game.endings):
        return odds
    stakes = [*odds.flags, *(Chance(effect.text, "", effect.chance) for effect in named.effects if effect.chance)]
    return odds._replace(success=None, at_stake=next(iter(stakes), None))


def _on_the_sheet(table: Table, sheet: Character) -> str:
    game, roller = table.rules.shown, table.roller
    usual = derive.sheets_dice(roller._replace(instead={}), sheet, game)
    changed = [key for key, value in roller.instead.items() if usual.get(key, value) != value]
    return ", ".join(f"{game.sized[key].name} {plain_number(usual[key])}" for key in changed)


def _why_no_odds(ui: Ui, setup: Setup) -> str:
    return outcome_chances(ui.jobs, setup).error or "Working out the odds…"


def _challenge(table: Table, setup: Setup, sheet: Character | None) -> ChallengeLine | None:
    if not setup.challenge:
        return None
    return ChallengeLine(setup.name, opposition_line(setup), None if sheet else table.roller.name)


def _sheet_choices(sheet: Character, table: Table) -> SheetChoices:
    game, roller = table.rules.shown, table.roller
    spent = [trait for trait in sheet.usable(game) if trait.is_spent]
    recalled, group = derive.saved_roll_of(roller, sheet), game.sheet.filling

    has_talents = not table.chosen_game.has_own_dice
    return SheetChoices(
        saved_rolls=[Option(saved.name, saved.name, saved.name == recalled) for saved in sheet.rolls],
        stats=[_stat(sheet, group, rating, roller.stat) for rating in group.ratings] if group else [],
        stat_colour=game.pool(group.fills).colour if group else "",
        traits=[
            Option(trait.id, trait.name, trait.id in roller.picks, worth(trait, game))
            for trait in sheet.usable(game)
            if trait not in spent and has_talents
        ],
        spent=[trait.name for trait in spent],
    )


def _stat(sheet: Character, group: RatingGroup, rating: Rating, chosen: str) -> StatChoice:
    names, is_chosen = rating.names, rating == group.called(chosen)
    shown = chosen if is_chosen and chosen in names else rating.name
    following = names[(names.index(shown) + 1) % len(names)] if is_chosen else shown
    others = tuple(name for name in names if name != shown)
    return StatChoice(shown, sheet.rating(group, rating), is_chosen, others, following)


def _rows(
    library: Library, current: CurrentTable, setup: Setup, is_given: bool
) -> tuple[list[FixedPool], list[StepperRow]]:
    game, table, has_sheet = setup.game, current.table, current.sheet is not None
    given, rows = [], []
    share = derive.sheet_contribution(table, library)
    sides = [side for side in SIDES if table.side in (RolledHere.BOTH, side) or game.has_own_dice]
    for parameter in (parameter for side in sides for parameter in game.parameters_of(side)):
        is_stat = setup.stat and game.sheet.is_filled_by_a_rating(parameter.id)
        name = setup.stat if is_stat else parameter.name
        size = setup.sizes[parameter.id]
        if share and parameter.id in share.fixed:
            given.append(FixedPool(name, parameter.colour, size))
        elif parameter.side == OPPOSITION and is_given and not game.has_own_dice:
            if size or game.compares_hits:
                given.append(FixedPool(name, parameter.colour, size))
        elif (
            parameter.side == OPPOSITION
            or not has_sheet
            or not game.sheet.gives_the_dice
            or game.has_own_dice
            or isinstance(parameter, Number)
        ):
            rows.append(StepperRow(parameter, name, size))
        elif option := game.sheet.repeatable.get(parameter.id):
            by_hand = editing.set_by_hand(table, PLAYER, library)[parameter.id]
            given.append(FixedPool(name, parameter.colour, size - by_hand))
            rows.append(StepperRow(parameter, option.name, by_hand, "table.pools.size"))
        else:
            given.append(FixedPool(name, parameter.colour, size))
    return given, rows


def _against(setup: Setup, here: list[Pool]) -> StepperRow | None:
    pool = setup.game.side(OPPOSITION)[0]
    if all(other.id != pool.id for other in here):
        return None
    return StepperRow(pool, "Difficulty", setup.difficulty_dice, "table.pools.against")


def _column(table: Table, setup: Setup, pool: Pool, is_given: bool) -> PoolColumn:
    def line(term: Term) -> TermLine:
        is_fixed = terms.is_set_by_challenge(table, term)
        owner = owner_name(term.owner, setup.who)
        return TermLine(term.name or "Other", signed(term.value), owner, "" if is_fixed else term.id)

    in_pool = [term for term in setup.terms if term.side == pool.side]
    lines = [line(term) for term in in_pool if not term.is_picked]
    if picked := [term for term in in_pool if term.is_picked]:
        names = ", ".join(term.name for term in picked)
        lines.insert(0, TermLine(names, signed(sum(term.value for term in picked)), setup.who))
    if unnamed := setup.dice[pool.id]:
        lines.append(
            TermLine(
                "Extra dice" if lines else "Dice" if pool.side == PLAYER else "Difficulty", signed(unnamed * pool.sign)
            )
        )
    is_locked = is_given and pool.side == OPPOSITION
    return PoolColumn(pool, setup.sizes[pool.id], is_locked, lines)
