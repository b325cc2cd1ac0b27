"""Asking a question about the table. The lab has only numbers, so whose dice they are goes into its options."""

from dataclasses import replace

from counterpool.lab import compare, difficulty, longrun
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.play import derive, seating, terms
from counterpool.play.parts import Cast, Table
from counterpool.play.setup import Setup
from counterpool.rules.pools import OPPOSITION, PLAYER

FROM_THE_TABLE = (
    longrun.PERMANENT,
    longrun.SPARE,
    difficulty.BESIDES,
    difficulty.LENT,
    difficulty.OWN,
    difficulty.BONUS,
)


def about_numbers(question: Question, numbers: Setup) -> Query:
    others = {OTHERS[0]: compare.one_more_each(numbers)} if question is Question.COMPARE else {}
    return Query(question, numbers, others=others)


def about_the_roller(question: Question, numbers: Setup, table: Table, cast: Cast) -> Query:
    """The question for numbers that came from this table, however they have been changed in the lab since."""
    options = {}
    if question is Question.LONG_RUN:
        options = _sheets_dice(table, cast)
    elif question is Question.COMPARE:
        options = {longrun.SPARE: _sheets_dice(table, cast).get(longrun.SPARE, 0)}
    elif question is Question.DIFFICULTY:
        options = _without_the_opposition(table, cast)
    params = {key: str(number) for key, number in options.items() if number}
    if question is Question.DIFFICULTY:
        params |= _bonus_for_everyone(numbers, table, cast)
    return replace(about_numbers(question, numbers), params=params)


def _sheets_dice(table: Table, cast: Cast) -> dict[str, int]:
    game, sheet = table.game, derive.sheet_of(table.seat, table.game, cast)
    if sheet is None or game.corruption is None:
        return {}
    setup, pushed, loses = derive.setup_of(table, cast), longrun.pushed_pool(game), game.corruption.loses
    permanent = setup.sizes[pushed.id] - terms.unnamed_in(table, pushed, cast)
    always_there = permanent if loses == pushed.id else setup.sizes[loses]
    return {longrun.PERMANENT: permanent, longrun.SPARE: always_there - sheet.dice(game, setup.stat)[loses]}


def _without_the_opposition(table: Table, cast: Cast) -> dict[str, int]:
    """What the roller would keep if they faced something else, and what they would lose."""
    now = derive.setup_of(table, cast)
    alone = derive.setup_of(table.against(seating.NO_OPPOSITION), cast)
    return {
        difficulty.BESIDES: sum(alone.sizes[pool.id] for pool in table.game.side(OPPOSITION)),
        difficulty.LENT: sum(now.sizes[pool.id] - alone.sizes[pool.id] for pool in table.game.side(PLAYER)),
        difficulty.OWN: now.automatic if derive.sheet_of(table.seat, table.game, cast) else 0,
    }


def _bonus_for_everyone(numbers: Setup, table: Table, cast: Cast) -> dict[str, str]:
    """What is left of the bonus without the seated character's share, or the opposition's."""
    now = derive.setup_of(table, cast)
    added_in_the_lab = difficulty.usual_bonus(replace(numbers, bonus=numbers.bonus - now.bonus))
    bonus = added_in_the_lab + (0 if derive.sheet_of(table.seat, table.game, cast) else now.automatic)
    return {} if bonus == difficulty.usual_bonus(numbers) else {difficulty.BONUS: str(bonus)}
