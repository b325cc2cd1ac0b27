"""One-off terms, for games that build their two pools from them. Each is kept in the part that owns it."""

from collections.abc import Callable

from counterpool.play.table import derive, editing
from counterpool.play.table.parts import BARE_NUMBERS, Lookup, Modifier, Participant, Table
from counterpool.play.table.setup import Owner, Term
from counterpool.rules.pools import Pool
from counterpool.validation.errors import CounterpoolError

# The thief's climb, which a game of terms opens on. Like starting dice, these give way to the user's own terms.
_THIEF = (Modifier("example-1", "Agility", 1), Modifier("example-2", "Acrobatics", 3), Modifier("example-3", "Rope", 2))
_CLIFF = (Modifier("example-4", "Cliff", -3),)


def with_example_terms(table: Table) -> Table:
    table = table.with_roller(table.roller._replace(dice={}, modifiers=_THIEF))
    return table.against(table.opposition._replace(dice={}, modifiers=_CLIFF))


def without_example_difficulty(table: Table) -> Table:
    """The example's cliff is the thief's, and no character of the user's has to climb it."""
    is_untouched = table.opposition.modifiers == _CLIFF
    return table.against(table.opposition._replace(dice=None, modifiers=())) if is_untouched else table


def possible_owners(table: Table) -> list[Owner]:
    """Whom a term typed at the table can be given to."""
    if table.opposition.challenge:
        return [Owner.ROLLER, Owner.CIRCUMSTANCES]
    return [Owner.ROLLER, Owner.DIFFICULTY, Owner.CIRCUMSTANCES]


def is_set_by_challenge(table: Table, term: Term) -> bool:
    return bool(table.opposition.challenge) and term.owner is Owner.DIFFICULTY


def usual_owner(table: Table, value: int) -> Owner:
    """The default owner of a new term, which is the roller.

    With no sheet and nobody to face, a negative term is the difficulty.
    """
    faces_someone = table.opposition.name or table.opposition.rival
    if value < 0 and table.roller_id == BARE_NUMBERS and not faces_someone:
        return Owner.DIFFICULTY
    return Owner.ROLLER


def added(table: Table, modifier: Modifier, owner: Owner, lookup: Lookup) -> Table:
    match owner:
        case Owner.ROLLER:
            return table.with_roller(table.roller._replace(modifiers=(*table.roller.modifiers, modifier)))
        case Owner.DIFFICULTY:
            opposition = editing.editable_opposition(table, lookup)
            return table.against(opposition._replace(modifiers=(*opposition.modifiers, modifier)))
        case Owner.CIRCUMSTANCES:
            modifiers = (*table.circumstances.modifiers, modifier)
            return table._replace(circumstances=table.circumstances._replace(modifiers=modifiers))
    raise CounterpoolError("A helper or an opponent joins through “Help or oppose”.")


def without_starting_dice(table: Table, owner: Owner) -> Table:
    """Drop any untouched starting dice or example terms before a term is added, as they only stand in for terms."""
    roller, opposition, is_bare = table.roller, table.opposition, table.roller_id == BARE_NUMBERS
    if is_bare and (roller.dice is None or roller.modifiers == _THIEF):
        own = tuple(each for each in roller.modifiers if each not in _THIEF)
        table = table.with_roller(roller._replace(dice=roller.dice or {}, modifiers=own))
    if (opposition.dice is None or opposition.modifiers == _CLIFF) and (is_bare or owner is Owner.DIFFICULTY):
        own = tuple(each for each in opposition.modifiers if each not in _CLIFF)
        table = table.against(opposition._replace(dice=opposition.dice or {}, modifiers=own))
    return table


def changed(table: Table, modifier: Modifier) -> Table:
    return _edited(table, modifier.id, lambda _: (modifier,))


def removed(table: Table, term_id: str) -> Table:
    """Remove a term. A helper leaves with theirs, and a contest ends with its last."""
    table = _edited(table, term_id, lambda _: ())
    helpers = (helper for helper in table.helpers if helper.id != term_id and _brings_anything(helper))
    table = table._replace(helpers=tuple(helpers))
    if rival := table.opposition.rival:
        picks = tuple(pick for pick in rival.picks if derive.picked_term_id(rival, pick) != term_id)
        rival = rival._replace(picks=picks)
        table = table.against(table.opposition._replace(rival=rival))
        table = table if _brings_anything(rival) else editing.without_rival(table)
    return table


def one_offs(table: Table) -> set[str]:
    """The ids of the terms that were typed in, and so can be changed here. The others follow a sheet."""
    participants = [*table.helpers, *filter(None, [table.opposition.rival])]
    groups = [table.roller.modifiers, table.circumstances.modifiers]
    groups += [participant.modifiers for participant in participants]
    if not table.opposition.challenge:
        groups.append(table.opposition.modifiers)
    return {modifier.id for modifiers in groups for modifier in modifiers}


def with_total(table: Table, pool: Pool, total: int, lookup: Lookup) -> tuple[Table, list[Term]]:
    """Set a pool's size. Unnamed dice go first, and then one-off terms from the last. Also gives those that shrank."""
    setup = derive.setup_of(table, lookup)
    changeable = one_offs(table)
    terms = [term for term in setup.terms if term.side == pool.side and term.id in changeable]
    in_terms = sum(abs(term.value) for term in terms)
    from_sheets = setup.sizes[pool.id] - in_terms - unnamed_in(table, pool, lookup)
    if total < from_sheets:
        raise CounterpoolError(f"Characters’ sheets put {from_sheets} in {pool.name}. Take a trait away for fewer.")

    excess = from_sheets + in_terms - total
    table = editing.with_size(table, pool, max(0, -excess), lookup)
    shrunk = []
    while excess > 0:
        term = terms.pop()
        left = max(0, abs(term.value) - excess)
        excess -= abs(term.value) - left
        table = changed(table, Modifier(term.id, term.name, left * pool.sign)) if left else removed(table, term.id)
        shrunk.append(term)
    return table, shrunk


def unnamed_in(table: Table, pool: Pool, lookup: Lookup) -> int:
    """The dice in a pool that were set by hand, or are the starting ones."""
    return editing.set_by_hand(table, pool.side, lookup)[pool.id]


def _brings_anything(participant: Participant) -> bool:
    return bool(participant.picks or participant.modifiers)


def _edited(table: Table, term_id: str, edit: Callable[[Modifier], tuple[Modifier, ...]]) -> Table:
    """Swap one modifier for what `edit` returns, in whichever part holds it."""

    def swapped(modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
        kept: list[Modifier] = []
        for modifier in modifiers:
            kept += edit(modifier) if modifier.id == term_id else [modifier]
        return tuple(kept)

    def rejoined(participant: Participant) -> Participant:
        return participant._replace(modifiers=swapped(participant.modifiers))

    opposition, circumstances = table.opposition, table.circumstances
    rival = rejoined(opposition.rival) if opposition.rival else None
    table = table.with_roller(table.roller._replace(modifiers=swapped(table.roller.modifiers)))
    return table._replace(
        helpers=tuple(map(rejoined, table.helpers)),
        opposition=opposition._replace(modifiers=swapped(opposition.modifiers), rival=rival),
        circumstances=circumstances._replace(modifiers=swapped(circumstances.modifiers)),
    )
