"""Making, changing and deleting characters, and choosing who rolls."""

from collections.abc import Mapping
from dataclasses import replace

from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.members import MemberService
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import CHARACTER, NOTES
from counterpool.formats.records import LinkProgress
from counterpool.play.campaign.character import Character, Trait
from counterpool.play.campaign.sheet_values import tracks_of, with_declared_tracks
from counterpool.play.facts.fact import CorruptionStep, Marked
from counterpool.play.facts.paths import track_path
from counterpool.play.table import editing, targets, terms
from counterpool.play.table.rules import belongs
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError

RECENT_CHARACTERS = 24


class CharacterService(Part):
    def __init__(
        self, ui: Ui, library: Library, current: CurrentTable, writer: FactWriter, members: MemberService
    ) -> None:
        self._ui = ui
        self._library = library
        self._memberships = library.memberships
        self._current = current
        self._writer = writer
        self._members = members

    def add(self, sheet: Character, notes: str = "") -> str:
        """Save a new character in the campaign that the sheet names."""
        character_id = self._writer.put(CHARACTER, self._memberships.new_id(sheet.campaign), sheet)
        if notes:
            self._writer.put(NOTES, NOTES.key(character_id), notes)
        return character_id

    def add_here(self, sheet: Character, notes: str = "") -> str:
        """Save a new character in the campaign that is open for their game.

        A live party is on every phone, so the game master's own stay out of it until they are brought in.
        """
        current = self._current
        game = current.game if belongs(sheet.game, current.game) else self._library.games.need(sheet.game)
        campaign_id = current.campaign_for(game)
        membership = self._memberships.at(campaign_id)
        return self.add(replace(sheet, campaign="" if membership and membership.is_master else campaign_id), notes)

    def save(self, character_id: str, sheet: Character) -> None:
        self._writer.put(CHARACTER, character_id, sheet)

    def add_declared_tracks(self, character_id: str, game: Game) -> None:
        """Give a character any track of the game's sheet that they lack, and fit each to their ratings."""
        sheet = self._library.need_character(character_id)
        if game.sheet.tracks and self._memberships.may_change(character_id):
            self.save_keeping_levels(character_id, with_declared_tracks(sheet, game.sheet))

    def save_keeping_levels(self, character_id: str, sheet: Character) -> None:
        """Save a sheet whose tracks may have a new size or rule, under which their earlier marks are counted anew.

        A level is set only if that has changed it, because setting it also overrides marks not yet heard of.
        """
        self.save(character_id, sheet)
        now = {track.id: track.filled for track in self._library.tracks(character_id)}
        moved = {track_path(each.id, "filled"): each.filled for each in sheet.tracks if now[each.id] != each.filled}
        if moved:
            self._writer.change(character_id, {**moved})

    def mark(self, character_id: str, game: Game, changes: Mapping[str, int]) -> list[Marked]:
        """Change some of the sheet's tracks by hand."""
        self.add_declared_tracks(character_id, game)
        sheet = self._library.need_character(character_id)
        tracks = {track.id: track for track in sheet.tracks} | tracks_of(sheet, game.sheet)
        marks = (Marked(character_id, tracks[key], boxes, by_hand=True) for key, boxes in changes.items() if boxes)
        return list(map(self._writer.mark, marks))

    def delete(self, character_id: str) -> None:
        self._writer.remove(character_id)

    def enlist(self, character_id: str, campaign_id: str) -> None:
        """Move a character to a party, or out of any."""
        sheet, membership = self._library.need_character(character_id), self._memberships.as_player(campaign_id)
        was_ours = membership and self._memberships.has_elsewhere(membership, membership.person, character_id)
        if not (was_ours or self._memberships.may_change(character_id)):
            raise CounterpoolError(f"{sheet.name} is someone else’s to play.")
        if membership and not self._memberships.permissions(membership).has(character_id):
            self._members.claim(membership, character_id)
        self._writer.put(CHARACTER, character_id, replace(sheet, campaign=campaign_id))

    def step_corruption(self, character_id: str, steps: dict[str, int]) -> None:
        """Record that a character gives in or is redeemed, with no roll as the cause."""
        self._writer.record(CorruptionStep(character_id, steps))

    def spend(self, character_id: str, used: list[Trait]) -> None:
        """Use up whichever of these talents can be used only once in a scene."""
        if limited := [trait for trait in used if trait.once]:
            self.save(character_id, self._library.need_character(character_id).with_spent(limited))
            self._current.set(self._current.table)

    def give_talents_back(self) -> None:
        """Let everyone at the table use their once-a-scene talents again."""
        current = self._current
        current.set(current.table)  # Any that were spent on another device are unticked first.
        for character_id in {*current.playable_ids, current.table.roller_id}:
            sheet = self._library.character(character_id)
            if sheet and (spent := [trait for trait in sheet.traits if trait.spent]):
                self.save(character_id, sheet.with_spent(spent, spent=False))

    def note_as_copied(self, character_id: str, stamp: int) -> None:
        """Record that two devices now have the same sheet, so neither needs the other's earlier changes."""
        self._library.store.ledger.advance_to(stamp)
        self._library.note_link_progress(character_id, LinkProgress(self._library.clock, copied_at=stamp))

    def choose_roller(self, character_id: str) -> None:
        """Put a character at the table, facing whatever was there, in a game that suits their sheet."""
        library, current = self._library, self._current
        sheet = library.need_character(character_id)
        if not self._memberships.may_change(character_id):
            raise CounterpoolError(f"{sheet.name} is someone else’s to play.")
        if not belongs(sheet.game, current.game):
            current.play(library.games.need(sheet.game))
        is_asked_to_roll = current.table.scene or current.table.opposition.challenge
        if library.campaigns.or_none(sheet.campaign) and not is_asked_to_roll:
            current.play_campaign(sheet.campaign)
        rival = current.setup.rival
        is_new_here = character_id not in current.table.rollers and current.game.sheet.usual_roll
        seat = editing.with_character_rolling if is_new_here else editing.with_roller_id
        foes = library.campaigns.foes(current.table.scene)
        seated = seat(terms.without_example_difficulty(current.table), character_id, library)
        current.set(targets.facing_their_target(seated, character_id, foes))
        if rival and not current.setup.rival:
            self._ui.say(f"{sheet.name} is rolling now, so the contest against them is over.")
        others = [key for key in library.recent.characters if key != character_id]
        library.remember(library.recent._replace(characters=(character_id, *others[:RECENT_CHARACTERS])))
