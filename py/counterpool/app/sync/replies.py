"""Importing replies: each goes to its request, its round and the log, once however often it is pasted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rolls import context_for, for_request
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.app.sync.receive import Receiver
from counterpool.formats.entities import CHARACTER, STORY_LINE
from counterpool.formats.ids import id_of
from counterpool.formats.links.link_content import SharedCharacter
from counterpool.formats.links.replies import INTRODUCED, Reply
from counterpool.formats.records import LinkProgress
from counterpool.play.campaign import effects, rounds
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.corruption import is_at_stake
from counterpool.play.campaign.permissions import Permissions, by_link
from counterpool.play.campaign.sheet_changes import LOCAL_FIELDS, SheetChange, SheetCopy
from counterpool.play.campaign.story import StoryLine
from counterpool.play.campaign.tracks import HARM, is_rollers_own
from counterpool.play.facts.entity import Values, edits_for
from counterpool.play.facts.fact import Changed, Check, Checked, Fact, Marked, Payload, Rolled, Threw
from counterpool.play.facts.paths import read_path
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import belongs
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.errors import CounterpoolError


class Imported(Enum):
    """What became of one link."""

    ADDED = auto()
    JOINED = auto()
    COMPLETED = auto()
    KNOWN = auto()
    TO_COMPARE = auto()
    DELETED = auto()
    DIFFERENT = auto()
    ANOTHERS = auto()
    OTHER_GAME = auto()
    NEWER = auto()
    GARBLED = auto()


@dataclass
class ImportReport:
    tally: Counter[Imported] = field(default_factory=Counter)
    facts: list[Fact] = field(default_factory=list)
    joined: list[str] = field(default_factory=list)  # the ids of characters
    changed: dict[str, None] = field(default_factory=dict)  # the ids of characters, in order
    unusable: int = 0  # changes to a sheet


class ReplyImporter(Part):
    def __init__(self, ui: Ui, library: Library, current: CurrentTable, receiver: Receiver, settler: Settler) -> None:
        self._ui = ui
        self._library = library
        self._current = current
        self._receiver = receiver
        self._settler = settler

    def import_sheet(self, shared: SharedCharacter, report: ImportReport) -> Task[Imported]:
        """Bring a sheet in, or complete one that came with a reply. Only opening its link can replace a sheet."""
        library, sheet = self._library, shared.character
        if not (known_id := library.version_here(sheet)):
            if library.was_deleted(sheet.origin):
                return Imported.DELETED
            if not belongs(sheet.game, self._current.game):
                return Imported.OTHER_GAME
            self._add(replace(sheet, campaign=self._current.campaign_id), shared.stamp, report)
            return Imported.JOINED
        known, progress = library.need_character(known_id), library.link_progress(known_id) or LinkProgress()
        is_partial = progress.is_partial or not (known.traits or known.rolls)
        if is_partial and (lacking := (yield from self._lacking(known_id, shared))):
            self._change(known_id, lacking, report)
            library.note_link_progress(known_id, progress._replace(is_partial=False))
            return Imported.COMPLETED
        is_ours = sheet.origin == known_id and shared.stamp <= progress.acknowledged
        is_old = 0 < shared.stamp <= library.heard_through(known_id)
        return Imported.KNOWN if is_ours or is_old or known.plays_as(sheet) else Imported.TO_COMPARE

    def import_reply(self, reply: Reply, report: ImportReport) -> Task[Imported]:
        library, roll = self._library, reply.roll
        scene, request = library.campaigns.scene(roll.context.scene), library.request(roll.setup.challenge)
        if (roll.context.scene and (scene is None or scene.is_anothers)) or (roll.setup.challenge and not request):
            return Imported.ANOTHERS
        character_id = library.with_origin(reply.origin) or self._introduce(reply, report) or self._by_name(reply)
        known = yield from library.log.recall(roll.id)
        made_here = self._as_made_here(reply, character_id)
        sender = by_link(made_here.context.campaign, character_id, roll.id)
        yield from self._apply(character_id, reply.before, reply.through, report)
        self._add_lines(reply, made_here, report, through=reply.stamp)
        if known is None or known.is_undone:
            self._receive(Rolled(made_here), sender, report)
            self._withhold_marks_already_made(reply, made_here, report)
            if reply.is_repeat and (yield from self._is_the_only_answer(made_here)):
                self._receive(Checked(roll.id, Check.SECOND_ANSWER), sender, report)
            imported = Imported.ADDED
        else:
            imported = self._add_throws(known.roll, roll, sender, report)
        if imported is Imported.ADDED:
            report.facts += yield from self._settler.settle(roll.id)
        yield from self._apply(character_id, reply.after, reply.through, report)
        self._add_lines(reply, made_here, report, through=MAX_CLOCK)
        self._note_as_heard(character_id, reply, report)
        return imported

    def _add_lines(self, reply: Reply, roll: Roll, report: ImportReport, *, through: int) -> None:
        """Add the reply's lines up to a clock of its sender's. One that has been here, even if deleted, is left."""
        library, context = self._library, roll.context
        for line_id, line in reply.lines if context.scene else ():
            if line.clock <= through and not library.entities.raw(line_id).kind:
                scene = library.campaigns.scene(line.scene)
                scene_id = line.scene if scene and scene.campaign == context.campaign else ""
                where = context.campaign, scene_id, roll.character, roll.setup.who, self._ui.now()
                values = STORY_LINE.write(StoryLine(line.text, library.clock + 1, *where))
                edits = edits_for(library.entities.raw(line_id), values, written={})
                self._receive(Changed(line_id, STORY_LINE.name, edits), by_link("", line_id), report)

    def _is_the_only_answer(self, roll: Roll) -> Task[bool]:
        group = yield from self._library.log.group(roll.context.group)
        return len(rounds.answers_beside(roll, group.values())) == 1

    def _receive(self, payload: Payload, sender: Permissions, report: ImportReport, fact_id: str = "") -> None:
        report.facts.append(self._receiver.receive_from_link(payload, sender, fact_id))

    def _change(self, character_id: str, changes: Values, report: ImportReport) -> None:
        edits = edits_for(self._library.entities.raw(character_id), changes, written={})
        self._receive(Changed(character_id, CHARACTER.name, edits), by_link("", character_id), report)

    def _add(self, sheet: Character, copied_at: int, report: ImportReport, *, is_partial: bool = False) -> str:
        library = self._library
        character_id = library.memberships.new_id(sheet.campaign)
        self._change(character_id, CHARACTER.write(sheet), report)
        library.store.ledger.advance_to(copied_at)
        library.note_link_progress(character_id, LinkProgress(library.clock, copied_at, is_partial=is_partial))
        return character_id

    def _introduce(self, reply: Reply, report: ImportReport) -> str:
        """Add someone new to the party, with their numbers and tracks. Their whole sheet comes by its own link."""
        library, scene = self._library, self._library.campaigns.scene(reply.roll.context.scene)
        if not (scene and reply.origin and reply.stamp) or library.was_deleted(reply.origin):
            return ""
        about = {"name": reply.roll.setup.who, "game": library.campaigns.get(scene.campaign).game}
        try:
            sheet = replace(CHARACTER.read({**reply.numbers, **about}), origin=reply.origin, campaign=scene.campaign)
        except CounterpoolError:
            report.unusable += 1
            return ""
        report.joined.append(self._add(sheet, reply.numbers_at, report, is_partial=True))
        return report.joined[-1]

    def _by_name(self, reply: Reply) -> str:
        """For an answer in a scene from a player with no sheet, the one member of the party who has their name."""
        library, scene = self._library, self._library.campaigns.scene(reply.roll.context.scene)
        if reply.origin or scene is None:
            return ""
        party, name = library.campaigns.party_ids(scene.campaign, reply.roll.game), reply.roll.setup.who.casefold()
        namesakes = [key for key in party if library.name(key).casefold() == name]
        return namesakes[0] if len(namesakes) == 1 else ""

    def _lacking(self, character_id: str, shared: SharedCharacter) -> Task[Values]:
        """The fields of a whole sheet that replies do not carry, less any that a later reply has changed."""
        copy = yield from self._copy_of(character_id)
        here, later = self._library.entities.raw(character_id).values, {*LOCAL_FIELDS, *copy.set_after(shared.stamp)}
        linked = CHARACTER.write(shared.character).items()
        wanted = ((path, value) for path, value in linked if path != "name" and read_path(path).group not in INTRODUCED)
        return {path: value for path, value in wanted if path not in later and here.get(path) != value}

    def _copy_of(self, character_id: str) -> Task[SheetCopy]:
        library = self._library
        history = yield from library.log.facts_about(character_id)
        copied_at = (library.link_progress(character_id) or LinkProgress()).copied_at
        heard = library.need_character(character_id).heard
        return SheetCopy(character_id, id_of(character_id), history, copied_at, heard)

    def _apply(
        self, character_id: str, changes: Sequence[SheetChange], through: int, report: ImportReport
    ) -> Task[None]:
        library = self._library
        if not (changes and library.character(character_id)):
            return
        copy = yield from self._copy_of(character_id)
        for change in changes:
            while library.store.ledger.stale:
                yield None
            roll_id = getattr(change.payload, "roll", "")
            entry = (yield from library.log.recall(roll_id)) if roll_id else None
            is_derived = isinstance(change.payload, Marked) and is_rollers_own(change.payload.cause)
            found = copy.facts_for(change, through, library.entities.raw(character_id))
            if found is None or (is_derived and entry and not entry.is_undone):  # It follows from a roll that is here.
                continue
            fact_id, payload = found
            if not self._leaves_a_sheet(character_id, payload):
                report.unusable += 1
                continue
            self._receive(payload, by_link("", character_id), report, fact_id)
            copy = copy._replace(history=[*copy.history, report.facts[-1]])
            report.changed[character_id] = None
            if entry:
                report.facts += yield from self._settler.settle(roll_id)

    def _leaves_a_sheet(self, character_id: str, payload: Payload) -> bool:
        """Whether the sheet could still be read after a change."""
        try:
            CHARACTER.read(self._library.entities.raw(character_id).after(Fact("trial", "", 0, 1, "", payload)).values)
        except CounterpoolError:
            return False
        return True

    def _note_as_heard(self, character_id: str, reply: Reply, report: ImportReport) -> None:
        """Remember how far the player has been heard, and forget the rulings that they have heard of."""
        library = self._library
        sheet, progress = library.character(character_id), library.link_progress(character_id)
        if sheet and reply.through > sheet.heard:
            has_a_gap = 0 < library.heard_through(character_id) < reply.since  # The next link asks for what is missing.
            if not has_a_gap:
                self._change(character_id, {"heard": reply.through}, report)
        if progress:
            unheard = tuple(ruling for ruling in progress.rulings if ruling.clock > reply.seen)
            library.note_link_progress(character_id, progress._replace(rulings=unheard))

    def _add_throws(self, known: Roll, roll: Roll, sender: Permissions, report: ImportReport) -> Imported:
        shared = min(len(known.throws), len(roll.throws))
        if known.throws[:shared] != roll.throws[:shared] or not all(throw.by for throw in roll.throws[shared:]):
            return Imported.DIFFERENT
        for throw in roll.throws[shared:]:
            self._receive(Threw(roll.id, throw), sender, report)
        return Imported.ADDED if roll.throws[shared:] else Imported.KNOWN

    def _withhold_marks_already_made(self, reply: Reply, roll: Roll, report: ImportReport) -> None:
        """Keep a roll from marking a sheet twice. One that came here after the roll was made already has its marks."""
        progress, held = self._library.link_progress(roll.character), self._library.tracks(roll.character)
        if not (progress and 0 < reply.stamp < progress.copied_at):
            return
        marks = [
            Marked(roll.character, track, 0, roll.id, HARM) for track in held if track.id == HARM and roll.context.foe
        ]
        for mark in (*marks, *(each for each in effects.sheet_marks(roll, held, None) if each.boxes)):
            withheld = mark._replace(track=mark.track._replace(filled=0), boxes=0, by_hand=True)
            self._receive(withheld, by_link("", roll.character), report)

    def _as_made_here(self, reply: Reply, character_id: str) -> Roll:
        """A reply's roll, with what is at stake as this device has it, whatever the link says."""
        library, current, roll = self._library, self._current, reply.roll
        linked, request = roll.context, library.request(roll.setup.challenge)
        if request:
            campaign_id = library.campaigns.or_none(request.campaign)
        else:
            campaign_id = current.campaign_id if roll.setup.is_notation or belongs(roll.game.id, current.game) else ""
        foe_id = linked.foe if linked.foe in library.campaigns.foes(linked.scene) else ""
        context = context_for(library, campaign_id, linked.scene, foe_id, linked.call)
        context = for_request(context, roll.setup.challenge)._replace(came_by_link=True, origin=reply.origin)
        sheet, campaign = library.character(character_id), library.campaigns.get(context.campaign)
        stakes = not roll.setup.has_own_dice and is_at_stake(sheet, roll.game, campaign)
        return replace(roll, character=character_id, stakes=stakes, context=context)
