"""Rolling, and recording what came up."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from counterpool.app.runtime.actions import action, rolling_action
from counterpool.app.runtime.effects import Effect as PageEffect
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.parts import boxes
from counterpool.app.screens.parts.tracks import standing
from counterpool.app.screens.table import marks
from counterpool.app.state import App, Toast
from counterpool.formats.ids import new_id
from counterpool.formats.things import CHARACTER
from counterpool.play import derive, seating
from counterpool.play.character import Trait
from counterpool.play.corruption import is_at_stake
from counterpool.play.entries import Entry
from counterpool.play.facts import Deed, Noted, Rolled, Spoke
from counterpool.play.parts import BARE_NUMBERS, RolledHere, Table
from counterpool.play.roll import Roll, unthrown
from counterpool.play.rounds import turn_of
from counterpool.play.scenes import Occasion
from counterpool.play.things import replaced_by
from counterpool.play.throwing import Intent, SecondIntent
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.pools import PLAYER
from counterpool.rules.rolling import Chance
from counterpool.rules.scoring import Dice
from counterpool.rules.talents import Effect
from counterpool.words.rolls import meaning, sentence

MAX_NOTE = 500
IN_HAND = "in hand"  # the box of the notation that Roll rolls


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
    boxes.wanted(boxes.box(app, IN_HAND, app.table.roller.notation))
    intent = intend(app, app.table, occasion_at(app, app.table))
    cast(app, [intent], real, lambda rolls: land(app, rolls[0]))


def intend(app: App, table: Table, occasion: Occasion) -> Intent:
    """All of a roll but its dice. Whatever could refuse it does so here, before a witness has heard of it."""
    table = _as_a_player(app, table)
    setup = derive.setup_here(table, app.library).checked()
    if not setup.who and (setup.challenge or (app.scene and app.scene.is_anothers)):
        raise CounterpoolError("Give your name or choose a character first, so the game master knows who rolled.")
    sheet = None if table.side is RolledHere.OPPOSITION_ONLY else app.library.character(table.seat)
    stakes = is_at_stake(sheet, setup.game, app.library.campaign(table.game))
    roll_id = app.seats.new_id(occasion.campaign, _new_roll_id(app))
    planned = unthrown(roll_id, app.now(), setup, table.seat if sheet else "", stakes=stakes)
    if table.opposition.is_hidden and table.side is not RolledHere.PLAYER_ONLY and not setup.is_notation:
        raise CounterpoolError("The game master’s phone rolls the hidden dice. Set “Who rolls here” to Player.")
    return Intent(replace(planned, occasion=occasion), derive.pools_here(table))


def _as_a_player(app: App, table: Table) -> Table:
    """At someone else's live table, bare numbers roll under the player's name, and a sheet must be theirs."""
    if (seat := app.seat) is None or seat.is_master:
        return table
    if table.seat == BARE_NUMBERS:
        return table.with_roller(table.roller._replace(name=app.seats.name_of(seat.person, seat)))
    if not app.seats.permit(seat).has(table.seat):
        name = app.marking.name(table.seat)
        raise CounterpoolError(f"{name} is not one of yours at this live table. Bring yours in under Campaign.")
    return table


def cast(app: App, intents: Sequence[Intent | SecondIntent], real: Dice, then: Callable[[list[Roll]], object]) -> None:
    """Throw the dice: at once or, at a live table, when a witness has answered. No tap is heard in between."""

    def throw_from(chances: Sequence[Chance]) -> None:
        then([intent.thrown(real, chance) for intent, chance in zip(intents, chances, strict=True)])

    if app.live and not real and _is_for_the_table(app, intents[0], app.live.seat.campaign):
        app.live.witness(intents, throw_from)
    else:
        throw_from([app.rng] * len(intents))


def _is_for_the_table(app: App, intent: Intent | SecondIntent, campaign_id: str) -> bool:
    """A pledge tells the set-up, so the game master's secret dice have none."""
    occasion = intent.roll.occasion
    is_the_games_roll = isinstance(intent, Intent) and not intent.roll.setup.is_notation
    is_secret = isinstance(intent, Intent) and is_the_games_roll and all(pool.side != PLAYER for pool in intent.pools)
    return occasion.campaign == campaign_id and not is_secret and not app.library.is_hidden(occasion.foe)


def land(app: App, made: Roll) -> Entry:
    """Record the roll of whoever is seated, and take off the table what lasted only for it."""
    table, sheet = app.table, app.library.character(made.character)
    is_a_repeat = _answers_again(made, app.roll)
    show(app, made.id, Rolled(made), counts=not is_a_repeat)
    if is_a_repeat:
        app.say(f"This is a second answer for round {made.occasion.call}, and the game master will see that.")
    app.hand.note_as_played(table.game)
    if sheet:
        app.set_table(seating.after_roll(table))
    if sheet and not made.setup.is_notation:
        # A talent that throws chosen dice is spent only once it does.
        picked = sheet.picked(table.game, table.roller.picks)
        spend(app, table.seat, [trait for trait in picked if trait.effect is not Effect.PICKS])
    if (seat := app.seat) and not made.setup.is_notation:
        app.set_table(seating.answered(app.table, app.seats.backers(seat.campaign)))
    return app.ledger.shown or Entry(made)


def occasion_at(app: App, table: Table) -> Occasion:
    """Other dice, such as damage, belong to the scene but answer nothing."""
    if table.roller.notation:
        return app.marking.occasion(table.game, table.scene, "")._replace(consequences=())
    return app.marking.occasion(table.game, table.scene, table.opposition.foe, table.opposition.call)


def _answers_again(roll: Roll, last: Roll | None) -> bool:
    return last is not None and last.occasion.scene == roll.occasion.scene and turn_of(roll).repeats(turn_of(last))


def spend(app: App, character_id: str, used: list[Trait]) -> None:
    if limited := [trait for trait in used if trait.once]:
        app.things.put(CHARACTER, character_id, app.things.need(CHARACTER, character_id).with_spent(limited))


def show(app: App, roll_id: str, deed: Deed, *, counts: bool = True) -> None:
    """Record a roll or its ending. The page waits until it is stored, so what was seen is never lost."""
    app.show_roll(roll_id)
    fact = app.ledger.record(deed)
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
    if not isinstance(deed, Spoke):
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
