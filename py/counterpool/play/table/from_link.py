"""Splits a set-up that came by link back into a `Table`'s parts. The user's characters keep their choices."""

from counterpool.play.campaign.character import NamedChoice
from counterpool.play.table import editing
from counterpool.play.table.derive import unnamed_dice
from counterpool.play.table.parts import (
    BARE_NUMBERS,
    Circumstances,
    Modifier,
    Opposition,
    Participant,
    RolledHere,
    Roller,
    Table,
)
from counterpool.play.table.setup import Owner, Setup
from counterpool.rules.pools import OPPOSITION, PLAYER, Sizes


def with_linked_setup(mine: Table, setup: Setup) -> Table:
    """Put a link's whole set-up on the table, with its roller as bare numbers."""
    if setup.notation:
        return editing.with_notation(mine, setup.notation.id, setup.name)
    named = NamedChoice(setup.game.roll_id)
    if setup.has_own_dice:
        roller = mine.rollers.get(BARE_NUMBERS, Roller())._replace(named=named, instead=setup.dice, notation="")
        return editing.named(mine._replace(roller_id=BARE_NUMBERS).with_roller(roller), setup.name)
    opposition = opposition_in(setup)
    difficulty = min(opposition.bonus, 0) if setup.game.difficulty else 0
    roller = Roller(
        dice=_dice(setup, PLAYER),
        name=setup.who,
        stat=setup.stat,
        modifiers=_modifiers(setup, Owner.ROLLER),
        bonus=setup.bonus - difficulty,
        came_by_link=bool(setup.who or setup.terms or setup.automatic or setup.talents) and not setup.challenge,
        talents=setup.talents,
        named=named,
    )
    helpers = (Participant(term.id, term.name, modifiers=(term,)) for term in _modifiers(setup, Owner.HELPER))
    return mine._replace(
        roller_id=BARE_NUMBERS,
        rollers={**mine.rollers, BARE_NUMBERS: roller},
        helpers=tuple(helpers),
        opposition=opposition._replace(name=setup.name if setup.challenge else "", bonus=difficulty),
        circumstances=Circumstances("" if setup.challenge else setup.name, _modifiers(setup, Owner.CIRCUMSTANCES)),
        side=RolledHere.BOTH,
        scene="",
        before_contest=None,
    )


def with_linked_opposition(mine: Table, setup: Setup) -> Table:
    """Set a link's challenge or opponent against whoever last rolled here, less any dice that they had pushed for."""
    game, roller = mine.game, Roller() if mine.roller.came_by_link else editing.with_notation(mine, "").roller
    pushed = dict.fromkeys(game.sheet.repeatable, 0)
    if pushed and mine.roller_id == BARE_NUMBERS:
        roller = roller._replace(dice=unnamed_dice(roller.dice, game, PLAYER))
    if roller.dice:
        roller = roller._replace(dice={**roller.dice, **pushed})
    if not (mine.opposition.challenge and setup.challenge):
        roller = roller._replace(name="")  # Only a challenge has a field for it.
    return mine.with_roller(roller)._replace(
        helpers=(),
        opposition=opposition_in(setup),
        circumstances=Circumstances(modifiers=_modifiers(setup, Owner.CIRCUMSTANCES)),
        side=RolledHere.BOTH,
        scene="",
        before_contest=None,
    )


def opposition_in(setup: Setup) -> Opposition:
    rivals_terms = _modifiers(setup, Owner.RIVAL)
    return Opposition(
        dice=_dice(setup, OPPOSITION),
        bonus=setup.opposing_bonus,
        modifiers=_modifiers(setup, Owner.DIFFICULTY),
        name=setup.name,
        challenge=setup.challenge,
        rival=Participant("rival", setup.rival, modifiers=rivals_terms) if rivals_terms else None,
    )


def _dice(setup: Setup, side: str) -> Sizes:
    return unnamed_dice(setup.dice, setup.game, side)


def _modifiers(setup: Setup, owner: Owner) -> tuple[Modifier, ...]:
    terms = enumerate(setup.terms)
    return tuple(Modifier(f"linked-{place}", term.name, term.value) for place, term in terms if term.owner is owner)
