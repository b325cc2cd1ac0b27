"""The paste box: each reply in a chat goes to its scene, its round and the log, once however often it is pasted."""

from collections import Counter
from dataclasses import replace
from enum import StrEnum

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.screens.sharing import visitors
from counterpool.app.screens.sharing.hearing import Hearing
from counterpool.app.screens.table.marks import full_tracks
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.chances.work import Progress
from counterpool.formats.links import parcels
from counterpool.formats.links.parcels import SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.formats.things import CHALLENGE
from counterpool.play.corruption import is_at_stake
from counterpool.play.facts import Marked, Rolled, Threw, roll_subject
from counterpool.play.roll import Roll
from counterpool.play.rounds import Turn, turn_of
from counterpool.play.rules import belongs
from counterpool.rules.errors import CounterpoolError, NewerVersionError, series
from counterpool.words.numbers import count

ERRAND = "filing"
MAX_LINKS = 1000
NO_LINK = "There is no result link in that text. Each player rolls, taps Send result, and posts it."


class Filed(StrEnum):
    ADDED = "added"
    JOINED = "with a character for the party"
    KNOWN = "here already"
    TO_COMPARE = "with another version of a sheet (open that link to compare them)"
    DIFFERENT = "with other dice than the same roll has here"
    ANOTHERS = "for a scene or a challenge that is not run from this device"
    OTHER_GAME = "with a character for another game"
    NEWER = "from a newer version"
    GARBLED = "cut short or garbled"


@action
def paste(app: App, chat: str) -> None:
    begin(app, list(dict.fromkeys(parcels.find_tokens(chat))))


def begin(app: App, tokens: list[str]) -> None:
    if not tokens:
        raise CounterpoolError(NO_LINK)
    if len(tokens) > MAX_LINKS:
        raise CounterpoolError(f"That has {len(tokens):,} links, and the limit is {MAX_LINKS:,}. Paste it in parts.")
    if app.jobs.errand(ERRAND):
        raise CounterpoolError("The last paste is still being filed. Try again in a moment.")
    app.jobs.begin(ERRAND, Filing(app).run(tokens))


class Filing:
    def __init__(self, app: App) -> None:
        self._app = app
        self._tally: Counter[Filed] = Counter()
        self._turns: dict[str, list[Turn]] = {}  # by scene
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
            parcel = parcels.open_parcel(token)
        except CounterpoolError as error:
            self._tally[Filed.NEWER if isinstance(error, NewerVersionError) else Filed.GARBLED] += 1
            return None
        if isinstance(parcel, SharedCharacter):
            self._tally[self._welcome(parcel)] += 1
        if isinstance(parcel, Roll):
            return Reply(parcel)
        return parcel if isinstance(parcel, Reply) else None

    def _welcome(self, shared: SharedCharacter) -> Filed:
        """A paste never replaces a sheet. Opening its link shows what differs, and asks."""
        if known := visitors.known_as(self._app, shared):
            return Filed.TO_COMPARE if visitors.is_news(self._app, known, shared) else Filed.KNOWN
        if not belongs(shared.character.game, self._app.game):
            return Filed.OTHER_GAME
        visitors.welcome(self._app, shared)
        return Filed.JOINED

    def _file(self, reply: Reply) -> Task[Filed]:
        app, roll = self._app, reply.roll
        scene_id, scene = roll.occasion.scene, app.campaigns.scene(roll.occasion.scene)
        if scene_id and (scene is None or scene.is_anothers):
            return Filed.ANOTHERS
        if roll.setup.challenge and app.things.get(CHALLENGE, roll.setup.challenge) is None:
            return Filed.ANOTHERS
        if scene_id and scene_id not in self._turns:
            entries = yield from logbook.SceneRolls().read(app.store, scene_id)
            self._turns[scene_id] = [turn_of(entry.roll) for entry in entries.values() if not entry.is_struck]
        character_id = yield from self._hearing.sheet_for(reply)
        subject = roll_subject(roll.id)
        app.ledger.recall(subject, (yield from app.store.database.rows_about([subject]))[subject])
        is_listed = bool(roll.setup.challenge) and app.library.file_reply(roll)
        self._hearing.apply(character_id, reply.origin, reply.before)
        filed = self._log(roll, character_id)
        self._hearing.apply(character_id, reply.origin, reply.after)
        return Filed.ADDED if is_listed else filed

    def _log(self, roll: Roll, character_id: str) -> Filed:
        app, counts = self._app, True
        if known := app.ledger.entry(roll.id):
            shared = min(len(known.roll.throws), len(roll.throws))
            if known.roll.throws[:shared] != roll.throws[:shared]:
                return Filed.DIFFERENT
            if len(roll.throws) == shared:
                return Filed.KNOWN
            for throw in roll.throws[shared:]:
                app.ledger.record(Threw(roll.id, throw))
        else:
            roll = self._as_made_here(roll, character_id)
            app.ledger.record(Rolled(roll), is_retold=True)
            counts = not self._is_a_repeat(roll)
        if entry := app.ledger.entry(roll.id):
            self._marks += app.marking.follow(entry, counts=counts)
        return Filed.ADDED

    def _as_made_here(self, roll: Roll, character_id: str) -> Roll:
        """What is at stake is for this device to say, whatever the link does."""
        app, told = self._app, roll.occasion
        foe_id = told.foe if told.foe in app.campaigns.foes(told.scene) else ""
        game = app.game if roll.setup.is_notation else roll.setup.rules.game
        occasion = app.marking.occasion(game, told.scene, foe_id, told.call)._replace(is_posted=True)
        campaign = app.campaigns.get(occasion.campaign or app.campaigns.current(game))
        stakes = is_at_stake(app.library.character(character_id), roll.game, campaign)
        return replace(roll, character=character_id, stakes=stakes, occasion=occasion)

    def _is_a_repeat(self, roll: Roll) -> bool:
        """Of an answer that is filed already, and has had its effect."""
        if not roll.occasion.scene:
            return False
        turns, turn = self._turns[roll.occasion.scene], turn_of(roll)
        is_a_repeat = any(turn.call and other[1:] == turn[1:] for other in turns)
        turns.append(turn)
        return is_a_repeat
