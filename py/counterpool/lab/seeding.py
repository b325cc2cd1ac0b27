"""Builds lab queries from the table. The lab has only numbers, so what it needs from a sheet goes into options."""

from dataclasses import replace

from counterpool.lab import difficulty, longrun, varying
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.play.table import derive, editing, terms
from counterpool.play.table.parts import Lookup, Table
from counterpool.play.table.setup import Setup
from counterpool.rules.pools import OPPOSITION, PLAYER
from counterpool.rules.talents import Effect, Talent
from counterpool.validation import checks

FROM_THE_TABLE = (
    longrun.PERMANENT,
    longrun.SPARE,
    difficulty.BESIDES,
    difficulty.LENT,
    difficulty.OWN,
    difficulty.BONUS,
)


def about_numbers(question: Question, numbers: Setup, included: tuple[Talent, ...] = ()) -> Query:
    others = {OTHERS[0]: varying.one_more_each(numbers)} if question is Question.COMPARE else {}
    return Query(question, numbers, others=others, included=included)


def about_the_table(question: Question, table: Table, lookup: Lookup) -> Query:
    """Build a query from the table's set-up. It is about the game's own dice, even while notation is selected."""
    picked = _in_the_numbers(table, lookup).values()
    return about_the_roller(
        question, derive.game_dice_setup(table, lookup).checked().numbers, tuple(picked), table, lookup
    )


def about_the_roller(
    question: Question, numbers: Setup, included: tuple[Talent, ...], table: Table, lookup: Lookup
) -> Query:
    """Build a query for numbers that came from this table, however they have been changed in the lab since."""
    table = _using_only(included, table, lookup)
    options = {}
    if question is Question.LONG_RUN:
        options = _sheets_dice(table, lookup)
    elif question in (Question.COMPARE, Question.TALENTS):
        options = {longrun.SPARE: _sheets_dice(table, lookup).get(longrun.SPARE, 0)}
    elif question is Question.DIFFICULTY:
        options = _without_the_opposition(table, lookup)
    params = {key: str(number) for key, number in options.items() if number}
    if question is Question.DIFFICULTY:
        params |= _bonus_for_everyone(numbers, table, lookup)
    return replace(about_numbers(question, numbers, included), params=params)


def without_talent(query: Query, talent: Talent) -> Query:
    """Remove a talent from a query, and its dice or hits from whichever options counted them."""
    game, counted = query.game, []
    if talent.effect is Effect.HITS:
        counted.append(difficulty.OWN)
    if talent.effect is Effect.DICE and game.corruption:
        pools = {longrun.SPARE: longrun.losing_pool(game), longrun.PERMANENT: longrun.pushed_pool(game)}
        counted += [key for key, pool in pools.items() if pool.id == talent.pool]
    most = checks.MAX_BONUS
    fewer = {
        key: str(max(0, query.number(key, 0, -most, most).value - talent.value))
        for key in counted
        if key in query.params
    }
    setup, included = varying.without(query.setup, talent), varying.less(query.included, talent)
    return replace(query, setup=setup, included=included, params={**query.params, **fewer})


def _in_the_numbers(table: Table, lookup: Lookup) -> dict[str, Talent]:
    """The picked talents that are only dice or hits, without their names, by their traits' ids."""
    sheet = derive.sheet_of(table.roller_id, table.game, lookup)
    return {
        trait.id: trait.talent._replace(name="")
        for trait in (sheet.picked(table.game, table.roller.picks) if sheet else [])
        if trait.is_talent and varying.is_in_the_numbers(trait.talent) and not trait.is_spent
    }


def _using_only(included: tuple[Talent, ...], table: Table, lookup: Lookup) -> Table:
    """The table without the talents that have been removed in the lab."""
    picks = list(table.roller.picks)
    for trait, talent in _in_the_numbers(table, lookup).items():
        if talent not in included:
            picks.remove(trait)
        included = varying.less(included, talent)
    return table.with_roller(table.roller._replace(picks=tuple(picks)))


def _sheets_dice(table: Table, lookup: Lookup) -> dict[str, int]:
    game, sheet = table.game, derive.sheet_of(table.roller_id, table.game, lookup)
    if sheet is None or game.corruption is None or table.chosen_game.has_own_dice:
        return {}
    setup, pushed, loses = derive.game_dice_setup(table, lookup), longrun.pushed_pool(game), game.corruption.loses
    permanent = setup.sizes[pushed.id] - terms.unnamed_in(table, pushed, lookup)
    always_there = permanent if loses == pushed.id else setup.sizes[loses]
    return {longrun.PERMANENT: permanent, longrun.SPARE: always_there - sheet.dice(game, setup.stat)[loses]}


def _without_the_opposition(table: Table, lookup: Lookup) -> dict[str, int]:
    """What the roller would keep if they faced something else, and what they would lose."""
    now = derive.game_dice_setup(table, lookup)
    alone = derive.game_dice_setup(table.against(editing.NO_OPPOSITION), lookup)
    return {
        difficulty.BESIDES: sum(alone.sizes[pool.id] for pool in now.game.side(OPPOSITION) if not pool.size),
        difficulty.LENT: sum(now.sizes[pool.id] - alone.sizes[pool.id] for pool in now.game.side(PLAYER)),
        difficulty.OWN: now.automatic if derive.sheet_of(table.roller_id, table.game, lookup) else 0,
    }


def _bonus_for_everyone(numbers: Setup, table: Table, lookup: Lookup) -> dict[str, str]:
    """The bonus option: what is left without the share of the character who is rolling, or the opposition's."""
    now = derive.game_dice_setup(table, lookup)
    added_in_the_lab = difficulty.usual_bonus(replace(numbers, bonus=numbers.bonus - now.bonus))
    bonus = added_in_the_lab + (0 if derive.sheet_of(table.roller_id, table.game, lookup) else now.automatic)
    return {} if bonus == difficulty.usual_bonus(numbers) else {difficulty.BONUS: str(bonus)}
