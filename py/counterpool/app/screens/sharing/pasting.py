"""The paste box: each reply in a chat goes to its scene, its round and the log, once however often it is pasted."""

from collections import Counter
from dataclasses import replace
from enum import StrEnum

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.screens.components.marks import full_tracks
from counterpool.app.screens.sharing import imported_characters
from counterpool.app.screens.sharing.hearing import Hearing
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.chances.work import Progress
from counterpool.formats.entities import CHALLENGE
from counterpool.formats.links import link_content
from counterpool.formats.links.link_content import SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.play.campaign.corruption import is_at_stake
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import turn_of
from counterpool.play.campaign.tracks import CLOCK, HARM
from counterpool.play.facts.fact import Marked, Rolled, Threw, roll_subject
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import belongs
from counterpool.validation.errors import CounterpoolError, NewerVersionError, series
from counterpool.words.numbers import count

JOB = "filing"
MAX_LINKS = 1000
NO_LINK = "There is no result link in that text. Each player rolls, taps Send result, and posts it."


class Filed(StrEnum):
    ADDED = "added"
    JOINED = "with a character for the party"
    KNOWN = "here already"
    TO_COMPARE = "with another version of a sheet (open that link to compare them)"
    DELETED = "with a character who was deleted here (open that link to have them back)"
    DIFFERENT = "with other dice than the same roll has here"
    ANOTHERS = "for a scene or a challenge that is not run from this device"
    OTHER_GAME = "with a character for another game"
    NEWER = "from a newer version"
    GARBLED = "cut short or garbled"


@action
def paste(app: App, chat: str) -> None:
    begin(app, list(dict.fromkeys(link_content.find_tokens(chat))))


def begin(app: App, tokens: list[str]) -> None:
    if not tokens:
        raise CounterpoolError(NO_LINK)
    if len(tokens) > MAX_LINKS:
        raise CounterpoolError(f"That has {len(tokens):,} links, and the limit is {MAX_LINKS:,}. Paste it in parts.")
    if app.jobs.in_background(JOB):
        raise CounterpoolError("The last paste is still being filed. Try again in a moment.")
    app.jobs.begin(JOB, Filing(app).run(tokens))


class Filing:
    def __init__(self, app: App) -> None:
        self._app = app
        self._tally: Counter[Filed] = Counter()
        self._scenes: dict[str, dict[str, LogEntry]] = {}  # their rolls, by id
        self._hearing = Hearing(app)
        self._marks: list[Marked] = []

    def run(self, tokens: list[str]) -> Task[None]:
        replies = []
        for number, token in enumerate(tokens):
            if reply := self._open(token):
                replies.append(reply)
            yield Progress(number / len(tokens) / 2)
        replies.sort(key=lambda reply: (reply.roll.id, len(reply.roll.throws), len(reply.after)))
        for number, reply in enumerate(replies):
            self._tally[(yield from self._file(reply))] += 1
            yield Progress((1 + number / len(replies)) / 2)
        self._report()

    def _report(self) -> None:
        tally = self._tally
        if not tally:
            raise CounterpoolError(NO_LINK)
        counts = series(f"{tally[filed]} {filed}" for filed in Filed if tally[filed])
        report = f"{count(tally.total(), 'link')}: {counts}."
        if not (tally[Filed.ADDED] or tally[Filed.JOINED] or tally[Filed.KNOWN]):
            raise CounterpoolError(report)
        self._app.say(" ".join(filter(None, [report, *self._hearing.report(), full_tracks(self._app, self._marks)])))

    def _open(self, token: str) -> Reply | None:
        """The game master's own links are in the chat too, and are passed over."""
        try:
            content = link_content.open_link(token)
        except CounterpoolError as error:
            self._tally[Filed.NEWER if isinstance(error, NewerVersionError) else Filed.GARBLED] += 1
            return None
        if isinstance(content, SharedCharacter):
            self._tally[self._welcome(content)] += 1
        if isinstance(content, Roll):
            return Reply(content)
        return content if isinstance(content, Reply) else None

    def _welcome(self, shared: SharedCharacter) -> Filed:
        """A paste never replaces a sheet. Opening its link shows what differs, and asks."""
        if known := imported_characters.known_as(self._app, shared):
            return Filed.TO_COMPARE if imported_characters.is_news(self._app, known, shared) else Filed.KNOWN
        if imported_characters.was_deleted(self._app, shared.character.origin):
            return Filed.DELETED
        if not belongs(shared.character.game, self._app.game):
            return Filed.OTHER_GAME
        imported_characters.welcome(self._app, shared)
        return Filed.JOINED

    def _file(self, reply: Reply) -> Task[Filed]:
        app, roll = self._app, reply.roll
        scene_id, scene = roll.context.scene, app.campaigns.scene(roll.context.scene)
        if scene_id and (scene is None or scene.is_anothers):
            return Filed.ANOTHERS
        if roll.setup.challenge and app.entities.get(CHALLENGE, roll.setup.challenge) is None:
            return Filed.ANOTHERS
        if scene_id and scene_id not in self._scenes:
            self._scenes[scene_id] = yield from logbook.SceneRolls().read(app.store, scene_id)
        character_id = yield from self._hearing.sheet_for(reply)
        subject = roll_subject(roll.id)
        app.ledger.recall(subject, (yield from app.store.database.rows_about([subject]))[subject])
        is_listed = bool(roll.setup.challenge) and app.library.file_reply(roll)
        self._hearing.apply(character_id, reply.before)
        filed = self._log(reply, character_id)
        self._hearing.apply(character_id, reply.after)
        return Filed.ADDED if is_listed else filed

    def _log(self, reply: Reply, character_id: str) -> Filed:
        app, roll = self._app, reply.roll
        if known := app.ledger.entry(roll.id):
            shared = min(len(known.roll.throws), len(roll.throws))
            if known.roll.throws[:shared] != roll.throws[:shared]:
                return Filed.DIFFERENT
            if len(roll.throws) == shared:
                return Filed.KNOWN
            for throw in roll.throws[shared:]:
                app.ledger.record(Threw(roll.id, throw))
        else:
            app.ledger.record(Rolled(self._as_made_here(roll, character_id)), is_retold=True)
        if (entry := app.ledger.entry(roll.id)) and not entry.is_struck:
            self._mark(entry, harms=not self._hearing.has_harm_of(character_id, reply))
        return Filed.ADDED

    def _mark(self, entry: LogEntry, *, harms: bool) -> None:
        """Of a roller's answers to one call, the first that was rolled counts, whichever is pasted first."""
        roll = entry.roll
        answers = [other for other in self._others(roll) if turn_of(roll).repeats(turn_of(other.roll))]
        is_first = all(roll.id < other.roll.id for other in answers)
        if is_first:
            for other in answers:
                self._withdraw(other)
        self._marks += self._app.marking.follow(entry, counts=is_first, harms=harms)
        if roll.context.scene:
            self._scenes[roll.context.scene][roll.id] = entry

    def _withdraw(self, entry: LogEntry) -> None:
        marking = self._app.marking
        for mark in entry.marks.values():
            if mark.cause in (CLOCK, HARM) and not mark.by_hand and marking.can_revise(mark):
                marking.overrule(mark, 0)

    def _others(self, roll: Roll) -> list[LogEntry]:
        """The other rolls that count in a roll's scene."""
        entries = self._scenes.get(roll.context.scene, {}).values()
        return [entry for entry in entries if entry.roll.id != roll.id and not entry.is_struck]

    def _as_made_here(self, roll: Roll, character_id: str) -> Roll:
        """What is at stake is for this device to say, whatever the link does."""
        app, told = self._app, roll.context
        foe_id = told.foe if told.foe in app.campaigns.foes(told.scene) else ""
        game = app.game if roll.setup.is_notation else roll.setup.rules.game
        context = app.marking.context(game, told.scene, foe_id, told.call)._replace(is_posted=True)
        if foe_id and self._was_fought(roll):
            context = context._replace(is_conflict=True)
        campaign = app.campaigns.get(context.campaign or app.campaigns.current(game))
        stakes = is_at_stake(app.library.character(character_id), roll.game, campaign)
        return replace(roll, character=character_id, stakes=stakes, context=context)

    def _was_fought(self, roll: Roll) -> bool:
        """Whether the conflict was still on in the round that a roll answers, even if the clock has filled since."""
        told = roll.context
        fought = (other.roll.context for other in self._others(roll) if other.roll.context.is_conflict)
        return any(each.foe == told.foe and 0 < told.call <= each.call for each in fought)
