"""Rolling, and recording what came up."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from counterpool.app.runtime.actions import action, rolling_action
from counterpool.app.runtime.effects import Effect as PageEffect
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components import marks, notation_fields
from counterpool.app.screens.components.tracks import standing
from counterpool.app.state import App, Toast
from counterpool.formats.entities import CHARACTER
from counterpool.formats.ids import new_id
from counterpool.play.campaign.character import Trait
from counterpool.play.campaign.corruption import is_at_stake
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import turn_of
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.facts.entity import replaced_by
from counterpool.play.facts.fact import Noted, Payload, Rolled, Spoke
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere, Table
from counterpool.play.table.roll import Roll, unthrown
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.rules.pools import PLAYER
from counterpool.rules.rolling import RandomSource
from counterpool.rules.scoring import Dice
from counterpool.rules.talents import Effect
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.rolls import meaning, sentence

MAX_NOTE = 500
CURRENT_NOTATION = "in hand"  # the box of the notation that Roll rolls


@dataclass
class NotesWritten:
    """What this tab last wrote."""

    by_roll: dict[str, str] = field(default_factory=dict)


@dataclass
class LatestRoll:
    milliseconds: int = 0


@rolling_action
def roll(app: App) -> None:
    if app.route is not Route.TABLE:
        raise CounterpoolError(app.error or "Nothing was rolled: this link is not a roll.")
    throw(app, {})


def throw(app: App, real: Dice) -> None:
    """Make a roll from the real dice given, rolling this side's other pools."""
    notation_fields.wanted(notation_fields.box(app, CURRENT_NOTATION, app.table.roller.notation))
    intent = intend(app, app.table, context_at(app, app.table))
    cast(app, [intent], real, lambda rolls: land(app, rolls[0]))


def intend(app: App, table: Table, context: RollContext) -> Intent:
    """All of a roll but its dice. Whatever could refuse it does so here, before a witness has heard of it."""
    table = _as_a_player(app, table)
    setup = derive.setup_here(table, app.library).checked()
    if not setup.who and (setup.challenge or (app.scene and app.scene.is_anothers)):
        raise CounterpoolError("Give your name or choose a character first, so the game master knows who rolled.")
    sheet = None if table.side is RolledHere.OPPOSITION_ONLY else app.library.character(table.roller_id)
    stakes = is_at_stake(sheet, setup.game, app.library.campaign(table.game))
    roll_id = app.memberships.new_id(context.campaign, _new_roll_id(app))
    planned = unthrown(roll_id, app.now(), setup, table.roller_id if sheet else "", stakes=stakes)
    if table.opposition.is_hidden and table.side is not RolledHere.PLAYER_ONLY and not setup.is_notation:
        raise CounterpoolError("The game master’s phone rolls the hidden dice. Set “Who rolls here” to Player.")
    return Intent(replace(planned, context=context), derive.pools_here(table))


def _as_a_player(app: App, table: Table) -> Table:
    """At someone else's live table, bare numbers roll under the player's name, and a sheet must be theirs."""
    if (membership := app.membership) is None or membership.is_master:
        return table
    if table.roller_id == BARE_NUMBERS:
        return table.with_roller(table.roller._replace(name=app.memberships.name_of(membership.person, membership)))
    if not app.memberships.permissions(membership).has(table.roller_id):
        name = app.marking.name(table.roller_id)
        raise CounterpoolError(f"{name} is not one of yours at this live table. Bring yours in under Campaign.")
    return table


def cast(app: App, intents: Sequence[Intent | SecondIntent], real: Dice, then: Callable[[list[Roll]], object]) -> None:
    """Throw the dice: at once or, at a live table, when a witness has answered. No tap is heard in between."""

    def throw_from(chances: Sequence[RandomSource]) -> None:
        then([intent.thrown(real, chance) for intent, chance in zip(intents, chances, strict=True)])

    if app.live and not real and _is_for_the_table(app, intents[0], app.live.membership.campaign):
        app.live.witness(intents, throw_from)
    else:
        throw_from([app.rng] * len(intents))


def _is_for_the_table(app: App, intent: Intent | SecondIntent, campaign_id: str) -> bool:
    """A pledge tells the set-up, so the game master's secret dice have none."""
    context = intent.roll.context
    is_the_games_roll = isinstance(intent, Intent) and not intent.roll.setup.is_notation
    is_secret = isinstance(intent, Intent) and is_the_games_roll and all(pool.side != PLAYER for pool in intent.pools)
    return context.campaign == campaign_id and not is_secret and not app.library.is_hidden(context.foe)


def land(app: App, made: Roll) -> LogEntry:
    """Record the roll of whoever is seated, and take off the table what lasted only for it."""
    table, sheet = app.table, app.library.character(made.character)
    is_a_repeat = _answers_again(made, app.roll)
    show(app, made.id, Rolled(made), counts=not is_a_repeat)
    if is_a_repeat:
        app.say(f"This is a second answer for round {made.context.call}, and the game master will see that.")
    app.hand.note_as_played(table.game)
    if sheet:
        app.set_table(editing.after_roll(table))
    if sheet and not made.setup.is_notation:
        # A talent that throws chosen dice is spent only once it does.
        picked = sheet.picked(table.game, table.roller.picks)
        spend(app, table.roller_id, [trait for trait in picked if trait.effect is not Effect.PICKS])
    if (membership := app.membership) and not made.setup.is_notation:
        app.set_table(editing.answered(app.table, app.memberships.assist_ids(membership.campaign)))
    return app.ledger.shown or LogEntry(made)


def context_at(app: App, table: Table) -> RollContext:
    """Other dice, such as damage, belong to the scene but answer nothing."""
    if table.roller.notation:
        return app.marking.context(table.game, table.scene, "")._replace(consequences=())
    return app.marking.context(table.game, table.scene, table.opposition.foe, table.opposition.call)


def _answers_again(roll: Roll, last: Roll | None) -> bool:
    return last is not None and last.context.scene == roll.context.scene and turn_of(roll).repeats(turn_of(last))


def spend(app: App, character_id: str, used: list[Trait]) -> None:
    if limited := [trait for trait in used if trait.once]:
        app.entities.put(CHARACTER, character_id, app.entities.need(CHARACTER, character_id).with_spent(limited))


def show(app: App, roll_id: str, payload: Payload, *, counts: bool = True) -> None:
    """Record a roll or its ending. The page waits until it is stored, so what was seen is never lost."""
    app.show_roll(roll_id)
    fact = app.ledger.record(payload)
    app.store.database.awaited.add(fact.id)
    app.dialog = None
    shown = current(app)
    entry = app.ledger.shown
    made = app.marking.follow(entry, counts=counts and not entry.is_withheld) if entry else []
    if full := marks.full_tracks(app, made):
        app.toast = Toast(full)
    said = sentence(shown), meaning(shown), *(standing(app, mark) for mark in made)
    app.effects.announce(" ".join(filter(None, said)))
    app.effects.reveal("result")
    if not isinstance(payload, Spoke):
        dice, outcome = sum(map(len, shown.faces.values())), shown.outcome
        senses = {"sound": app.prefs.sound, "vibration": app.prefs.vibration}
        app.effects.add(PageEffect.TELL, dice=dice, success=outcome and outcome.success, **senses)


def current(app: App) -> Roll:
    if app.roll is None:
        raise CounterpoolError("Roll first.")
    return app.roll


@action
def note(app: App, value: str) -> None:
    shown, text = current(app), checks.text(value, "The note", MAX_NOTE)
    written = app.memory(NotesWritten).by_roll
    if text != shown.note:
        replaces = replaced_by(text or None, shown.notes, written.get(shown.id))
        app.ledger.record(Noted(shown.id, text, replaces))
        written[shown.id] = text


def _new_roll_id(app: App) -> str:
    """The time in front settles the order of a scene's rolls, and of rolls that no logical clock can tell apart."""
    latest = app.memory(LatestRoll)
    latest.milliseconds = max(latest.milliseconds + 1, time.time_ns() // 1_000_000)
    return f"{latest.milliseconds:011x}{new_id(8)}"
