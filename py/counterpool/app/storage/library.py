"""All that the user has stored, for reading. Services change it."""

from collections.abc import Iterable
from dataclasses import replace

from counterpool.app.runtime.parts import Part
from counterpool.app.storage.campaigns import Campaigns
from counterpool.app.storage.discord import DiscordRecords
from counterpool.app.storage.entities import Entities
from counterpool.app.storage.games import Games
from counterpool.app.storage.logbook import Logbook
from counterpool.app.storage.memberships import Memberships
from counterpool.app.storage.store import Store
from counterpool.formats.entities import CAMPAIGN_CLOCK, CHARACTER, NOTES, OPPONENT, REQUEST, tracks_from_values
from counterpool.formats.records import LINK_PROGRESS, PREFS, RECENT, LastUsed, LinkProgress, Prefs
from counterpool.play.campaign.character import Character, colour_of
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.permissions import may_rule
from counterpool.play.campaign.requests import RollRequest
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.campaign.tracks import CLOCK, HARM, Track, Tracks, with_id
from counterpool.play.campaign.visibility import PublicView
from counterpool.play.campaign.world import World
from counterpool.play.facts.fact import Marked
from counterpool.play.table.rules import belongs
from counterpool.rules.game import Game
from counterpool.rules.sheet import Look
from counterpool.words import tracks as words
from counterpool.words.names import sort_key
from counterpool.words.rolls import HIDDEN_NAME


class Library(Part):
    def __init__(self, store: Store) -> None:
        self.store = store
        self.records = store.records
        self.entities = Entities(store.ledger)
        self.games = Games(self.entities)
        self.memberships = Memberships(store, self.entities)
        self.campaigns = Campaigns(self.entities, self.games, self.memberships)
        self.discord = DiscordRecords(store.records)
        self.log = Logbook(store, self.memberships.may_witness)

    @property
    def world(self) -> World:
        return self.store.ledger.world

    @property
    def clock(self) -> int:
        """The logical clock of the latest fact."""
        return self.store.ledger.clock

    @property
    def version(self) -> int:
        """A number that rises with every change."""
        return self.store.ledger.version

    @property
    def public(self) -> PublicView:
        return PublicView(self.entities.hidden(), HIDDEN_NAME)

    @property
    def prefs(self) -> Prefs:
        return self.records.get(PREFS, PREFS.name) or Prefs()

    @property
    def recent(self) -> LastUsed:
        return self.records.get(RECENT, RECENT.name) or LastUsed()

    def remember(self, recent: LastUsed) -> None:
        self.records.put(RECENT, RECENT.name, recent)

    def link_progress(self, character_id: str) -> LinkProgress | None:
        return self.records.get(LINK_PROGRESS, LINK_PROGRESS.key(character_id))

    def heard_through(self, character_id: str) -> int:
        """The player's clock up to which this device has every change to their sheet, by its link and by replies."""
        copied_at = (self.link_progress(character_id) or LinkProgress()).copied_at
        return max(copied_at, self.need_character(character_id).heard)

    def note_link_progress(self, character_id: str, progress: LinkProgress) -> None:
        self.records.put(LINK_PROGRESS, LINK_PROGRESS.key(character_id), progress)

    def character(self, character_id: str) -> Character | None:
        sheet = self.entities.get(CHARACTER, character_id)
        if sheet and (game_id := self.games.playable(sheet.game)) != sheet.game:
            return replace(sheet, game=game_id)
        return sheet

    def colour(self, character_id: str) -> str:
        """A character's colour, or nothing for someone who has no sheet here."""
        sheet = self.entities.get(CHARACTER, character_id)
        return colour_of(sheet) if sheet else ""

    def need_character(self, character_id: str) -> Character:
        return self.character(character_id) or self.entities.need(CHARACTER, character_id)

    def sheets(self, character_ids: Iterable[str]) -> dict[str, Character]:
        """These characters, in the order of their names."""
        found = [(key, sheet) for key in character_ids if (sheet := self.character(key))]
        return dict(sorted(found, key=lambda item: sort_key(item[1].name)))

    def characters(self, game: Game | None = None) -> dict[str, Character]:
        """The characters of one game or of all, whatever their campaign."""
        sheets = self.sheets(self.entities.ids(CHARACTER)).items()
        return {key: sheet for key, sheet in sheets if game is None or belongs(sheet.game, game)}

    def with_origin(self, origin: str) -> str:
        """The id of the sheet here that has an origin, if there is one."""
        copies = self.entities.ids_by(CHARACTER, "origin").get(origin, []) if origin else []
        return next((key for key in (origin, *copies) if self.character(key)), "")

    def version_here(self, sheet: Character) -> str:
        """The id of this device's version of a sheet that came by link. One of format 1 has only a name to go by."""
        if sheet.origin:
            return self.with_origin(sheet.origin)
        here = self.characters().items()
        same = [key for key, each in here if each.plays_as(sheet)]
        namesakes = [key for key, each in here if (each.name, each.game) == (sheet.name, sheet.game)]
        return next(iter([*same, *namesakes]), "")

    def was_deleted(self, origin: str) -> bool:
        """Whether a sheet with this origin has been here, and was deleted."""
        gone = ((key, entity) for key, entity in self.world.entities.items() if entity.gone)
        return any(entity.kind == CHARACTER.name and origin == (entity.value("origin") or key) for key, entity in gone)

    def opponent(self, opponent_id: str) -> Opponent | None:
        return self.entities.get(OPPONENT, opponent_id)

    def request(self, request_id: str) -> RollRequest | None:
        return self.entities.get(REQUEST, request_id)

    def name(self, entity_id: str) -> str:
        return str(self.entities.raw(entity_id).value("name") or "")

    def notes(self, entity_id: str) -> str:
        return self.entities.get(NOTES, NOTES.key(entity_id)) or ""

    def is_ours(self, entity_id: str) -> bool:
        """Whether an entity is here, and is not someone else's at a live table."""
        return self.entities.raw(entity_id).exists and self.memberships.may_change(entity_id)

    def may_rule_on(self, roll_id: str) -> bool:
        """Whether this device has the game master's say over a roll that is in memory."""
        entry = self.log.in_memory(roll_id)
        context = entry.roll.context if entry else RollContext()
        return may_rule(self.campaigns.scene(context.scene), self.memberships.at(context.campaign))

    def tracks(self, holder: str) -> Tracks:
        """The tracks of a character, an opponent or a scene."""
        entity = self.entities.raw(holder)
        return tracks_from_values(entity.values) if entity.exists and not self.entities.check(holder).error else ()

    def new_harm_track(self, campaign_id: str) -> Track:
        return Track(HARM, words.HARM_NAME, self.campaigns.get(campaign_id).harm)

    def track_of(self, mark: Marked) -> Track:
        """The track that a mark is on, as it now stands."""
        return with_id(self.tracks(mark.entity), mark.track.id) or mark.track

    def as_filled(self, entry: LogEntry) -> LogEntry:
        """A roll for telling, whose marks on a clock or on harm have only the boxes that there was room for."""
        cut = {
            cause: mark._replace(boxes=self.entities.raw(mark.entity).boxes_filled_by(mark))
            for cause, mark in entry.marks.items()
            if cause in (CLOCK, HARM) and not (mark.track.spills or mark.track.clears)
        }
        return entry._replace(marks={**entry.marks, **cut})

    def has_filled(self, mark: Marked) -> bool:
        """Whether a mark filled its track, given the marks before it as they now stand."""
        return self.entities.raw(mark.entity).was_filled_by(mark)

    def spilled_by(self, mark: Marked) -> list[tuple[Track, int]]:
        """The other tracks that a mark has spilled into, with the boxes."""
        boxes = self.entities.raw(mark.entity).spilled_by(mark) if mark.track.spills else {}
        return [(track, boxes[track.id]) for track in self.tracks(mark.entity) if track.id in boxes] if boxes else []

    def can_revise(self, mark: Marked) -> bool:
        return self.is_ours(mark.entity) and self.entities.raw(mark.entity).can_revise(mark)

    def describe_track(self, mark: Marked) -> str:
        """Where a mark has left its track, in a sentence."""
        holder, track = self.name(mark.entity), self.track_of(mark)
        if self.entities.raw(mark.entity).kind == CAMPAIGN_CLOCK.name:
            return f"{holder}: {'the clock is full' if track.is_full else words.level(track)}."
        if mark.fills and track.clears and (other := with_id(self.tracks(mark.entity), track.spills)):
            return f"{words.whose(holder, track)} fills and is cleared. {other.name}: {words.level(other)}."
        is_full = track.is_full and track.look is not Look.COUNTER
        return words.is_full(holder, track) if is_full else f"{words.whose(holder, track)}: {words.level(track)}."
