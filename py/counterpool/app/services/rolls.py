"""Throwing dice, and committing what came up. Every roll made on this device goes through `RollService`."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from counterpool.app.runtime.effects import PageEffect
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.settler import RollSettled, Settler
from counterpool.app.services.undo import UndoService
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.ids import new_id
from counterpool.play.campaign import settlement
from counterpool.play.campaign.character import Trait
from counterpool.play.campaign.consequences import Bearer
from counterpool.play.campaign.corruption import is_at_stake
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.facts.entity import replaced_by
from counterpool.play.facts.fact import Declared, Kept, Noted, Rolled, Threw
from counterpool.play.table import derive, editing, named_rolls, targets
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere, Table
from counterpool.play.table.rethrows import Rethrow
from counterpool.play.table.roll import Roll, unthrown
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.play.table.witness import ThrowSource
from counterpool.rules.pools import PLAYER
from counterpool.rules.scoring import Dice
from counterpool.rules.talents import Effect
from counterpool.validation.errors import CounterpoolError
from counterpool.words import rolls as words
from counterpool.words.named_rolls import why_not


class RollService(Part):
    def __init__(
        self,
        ui: Ui,
        library: Library,
        current: CurrentTable,
        writer: FactWriter,
        characters: CharacterService,
        settler: Settler,
        undo: UndoService,
        connection: LiveConnection,
        rng: random.Random,
    ) -> None:
        self.rng = rng
        self._ui = ui
        self._library = library
        self._current = current
        self._writer = writer
        self._characters = characters
        self._undo = undo
        self._connection = connection
        self._milliseconds = 0  # of the latest roll's id
        self._notes_written: dict[str, str] = {}  # by roll
        self._unsettled: set[str] = set()  # the rolls committed here, whose marks have yet to be announced
        settler.listeners.append(self._announce_settlement)

    def roll(self, real: Dice) -> None:
        """Roll the table's set-up, throwing whichever pools have no real dice given."""
        table = self._current.table
        foe, call = ("", 0) if table.has_own_dice else (table.opposition.foe, table.opposition.call)
        context = context_for(self._library, self._current.campaign_id, table.scene, foe, call)
        if table.has_own_dice:  # Other dice, such as damage, belong to the scene but answer nothing.
            context = context._replace(consequences=(), game="" if context.campaign else table.game.id)
        else:
            context = for_request(context, table.opposition.challenge)
        self._throw([self._intend(table, context)], real, lambda made: self._land(made[0]))

    def roll_for(self, character_ids: list[str], round_number: int) -> None:
        """Roll for several characters at once, as a step that can be undone."""
        library, table = self._library, self._current.table
        foes, intents = library.campaigns.foes(table.scene), []
        for key in character_ids:
            theirs = editing.for_group_roll(targets.facing_their_target(table, key, foes), key, library)
            context = context_for(library, self._current.campaign_id, table.scene, theirs.opposition.foe, round_number)
            intents.append(self._intend(theirs, context))
        self._throw(intents, {}, self._land_together)

    def throw_again(self, intent: SecondIntent, real: Dice, talents: list[Trait]) -> None:
        """Take a second throw, which spends these talents if it is theirs."""

        def land(made: list[Rolled]) -> None:
            self.commit(Threw(intent.roll.id, made[0].roll.throws[-1], seed=made[0].seed))
            if intent.offer.kind is Rethrow.PICKS:
                self._characters.spend(intent.roll.character, talents)

        self._throw([intent], real, land)

    def commit(self, payload: Rolled | Threw | Declared) -> None:
        """Record a roll or its ending, and show it. The page waits until it is stored and settled."""
        ui, roll_id = self._ui, payload.roll.id if isinstance(payload, Rolled) else payload.roll
        self._current.show_roll(roll_id)
        self._library.store.database.awaited.add(self._writer.record(payload).id)
        self._unsettled.add(roll_id)
        shown, prefs = self._current.need_roll(), self._library.prefs
        if shown.dominant and not self._library.recent.first_dominance:
            self._library.remember(self._library.recent._replace(first_dominance=roll_id))
        ui.dialog = None
        ui.effects.announce(f"{words.sentence(shown)} {words.meaning(shown)}".strip())
        ui.effects.reveal("result")
        if not isinstance(payload, Declared):
            dice, success = sum(map(len, shown.faces.values())), shown.succeeded
            ui.effects.add(
                PageEffect.ROLL_FEEDBACK, dice=dice, success=success, sound=prefs.sound, vibration=prefs.vibration
            )

    def keep_dice(self, roll: Roll) -> None:
        """Decline every second throw, so that the game master's phone can throw the other side."""
        self._writer.record(Kept(roll.id))

    def note(self, roll: Roll, text: str) -> None:
        if text != roll.note:
            replaces = replaced_by(text or None, roll.notes, self._notes_written.get(roll.id))
            self._writer.record(Noted(roll.id, text, replaces))
            self._notes_written[roll.id] = text

    def _intend(self, table: Table, context: RollContext) -> Intent:
        """Prepare all of a roll but its dice. Whatever could refuse it does so here, before a witness is asked."""
        library, scene = self._library, self._current.scene
        table = library.public.table_to_roll(self._as_a_player(table), library)
        setup = derive.setup_here(table, library).checked()
        if not setup.who and (setup.challenge or (scene and scene.is_anothers)):
            raise CounterpoolError("Give your name or choose a character first, so the game master knows who rolled.")
        if table.opposition.is_hidden and table.side is not RolledHere.PLAYER_ONLY and not setup.has_own_dice:
            raise CounterpoolError("The game master’s phone rolls the hidden dice. Set “Who rolls here” to Player.")
        is_secret = table.side is RolledHere.OPPOSITION_ONLY and not setup.game.has_own_dice
        sheet = None if is_secret else library.character(table.roller_id)
        if sheet and not setup.is_notation:
            if refused := named_rolls.barred_roll(table.game, table.roller.named, sheet):
                raise CounterpoolError(why_not(refused, table.game, sheet))
            self._characters.add_declared_tracks(table.roller_id, table.game)
        stakes = not setup.has_own_dice and is_at_stake(sheet, table.game, self._current.campaign)
        roll_id = library.memberships.new_id(context.campaign, self._new_roll_id())
        planned = unthrown(roll_id, self._ui.now(), setup, table.roller_id if sheet else "", stakes=stakes)
        return Intent(replace(planned, context=context), derive.pools_here(table))

    def _as_a_player(self, table: Table) -> Table:
        """Apply a player's limits at a live table: bare numbers roll under their name, and a sheet must be theirs."""
        memberships, membership = self._library.memberships, self._current.membership
        if membership is None or membership.is_master:
            return table
        if table.roller_id == BARE_NUMBERS:
            return table.with_roller(table.roller._replace(name=memberships.name_of(membership.person, membership)))
        if not memberships.permissions(membership).has(table.roller_id):
            name = self._library.name(table.roller_id)
            raise CounterpoolError(f"{name} is not one of yours at this live table. Bring yours in under Campaign.")
        return table

    def _throw(
        self, intents: Sequence[Intent | SecondIntent], real: Dice, then: Callable[[list[Rolled]], None]
    ) -> None:
        """Throw the dice: at once or, at a live table, when a witness has answered. Other taps are queued meanwhile."""

        def throw_from(chances: Sequence[ThrowSource]) -> None:
            throws = zip(intents, chances, strict=True)
            then([Rolled(intent.thrown(real, chance.source), chance.seed) for intent, chance in throws])

        session = self._connection.session
        if session and not real and self._can_be_witnessed(intents[0], session.membership.campaign):
            session.witness(intents, throw_from)
        else:
            throw_from([ThrowSource(self.rng)] * len(intents))

    def _can_be_witnessed(self, intent: Intent | SecondIntent, campaign_id: str) -> bool:
        """Whether the live table may know of a throw, since asking for a witness reveals its set-up."""
        context = intent.roll.context
        is_the_games = isinstance(intent, Intent) and not intent.roll.setup.has_own_dice
        is_secret = isinstance(intent, Intent) and is_the_games and all(pool.side != PLAYER for pool in intent.pools)
        return context.campaign == campaign_id and not is_secret and context.foe not in self._library.public.hidden

    def _land(self, rolled: Rolled) -> None:
        """Commit the roll of whoever is at the table, and take off the table what lasted only for it."""
        made = rolled.roll
        current, table, sheet = self._current, self._current.table, self._library.character(made.character)
        self.commit(rolled)
        current.note_as_played(table.game)
        if made.setup.is_notation:
            return
        if sheet:
            current.set(editing.after_roll(table))
            # A talent that throws chosen dice is spent only once it does.
            picked = sheet.picked(table.game, table.roller.picks)
            self._characters.spend(made.character, [trait for trait in picked if trait.effect is not Effect.PICKS])
        if (membership := current.membership) and not made.setup.has_own_dice:
            assist_ids = [assist.participant.id for assist in self._library.memberships.assists(membership)]
            current.set(editing.after_live_roll(current.table, assist_ids))

    def _land_together(self, rolled: list[Rolled]) -> None:
        current, before, made = self._current, self._current.table, [each.roll for each in rolled]
        with self._undo.step():
            for each in rolled:
                current.set(editing.for_group_roll(current.table, each.roll.character, self._library))
                self._land(each)
            current.set(before._replace(rollers=current.table.rollers, attempts=current.table.attempts))
            self._ui.say(f"{made[0].setup.who if len(made) == 1 else 'Everyone'} has rolled.", undo=True)
        self._ui.effects.announce(" ".join(f"{each.setup.who}: {words.sentence(each)}" for each in made))

    def _announce_settlement(self, settled: RollSettled) -> None:
        if settled.entry.roll.id not in self._unsettled:
            return
        self._unsettled.remove(settled.entry.roll.id)
        objection = settlement.objection_to(settled.entry)
        warning = words.WARNINGS_TO_THE_ROLLER.get(objection, "") if objection else ""
        for mark in settled.marks:
            if mark.fills:
                self._ui.add_to_toast(self._library.describe_track(mark))
        if said := " ".join([warning, *map(self._library.describe_track, settled.marks)]).strip():
            self._ui.effects.announce(said)

    def _new_roll_id(self) -> str:
        """Make a roll's id.

        It starts with the time, which orders a scene's rolls and those with equal logical clocks.
        """
        self._milliseconds = max(self._milliseconds + 1, time.time_ns() // 1_000_000)
        return f"{self._milliseconds:011x}{new_id(8)}"


def context_for(library: Library, campaign_id: str, scene_id: str, foe_id: str, call: int) -> RollContext:
    """The context of a roll made now. In a scene that came by link, the roller marks only their own tracks."""
    scene, foe = library.campaigns.scene(scene_id), library.opponent(foe_id)
    campaign_id = scene.campaign if scene else campaign_id
    consequences = library.campaigns.get(campaign_id).consequences
    is_at_anothers_table = library.memberships.as_player(campaign_id) is not None
    if scene and scene.is_anothers and not is_at_anothers_table:
        consequences = tuple(each for each in consequences if each.bearer is Bearer.ROLLER)
    return RollContext(
        campaign=campaign_id,
        scene=scene_id if scene else "",
        foe=foe_id if foe or is_at_anothers_table else "",  # There it may be hidden.
        call=call if scene or is_at_anothers_table else 0,
        is_conflict=foe is not None and foe.is_in_conflict,
        consequences=consequences,
        can_be_held=bool(foe_id or call),
    )


def for_request(context: RollContext, challenge_id: str) -> RollContext:
    """A context that answers a challenge, if there is one."""
    return context._replace(request=challenge_id, can_be_held=True) if challenge_id else context
