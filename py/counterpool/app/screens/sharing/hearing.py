"""Bringing the game master's copy of a sheet up to date, from the changes that replies tell of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from counterpool.app.runtime.jobs import Task
from counterpool.app.screens.sharing.visitors import was_deleted, with_origin
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.formats.ids import id_of
from counterpool.formats.links.replies import Reply
from counterpool.formats.records import POST, Post
from counterpool.formats.things import CHARACTER
from counterpool.play.facts import Changed, Deed, Edit, Fact, Retracted, subjects
from counterpool.play.tidings import Tiding, Undone
from counterpool.rules.errors import CounterpoolError, series
from counterpool.words.numbers import count


class Hearing:
    """A change becomes a fact whose id is its sheet's and its sender's clock, so that it is heard only once."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._facts: dict[str, dict[str, Fact]] = {}  # by sheet and id
        self._changed: dict[str, None] = {}  # the sheets, in order
        self._joined: list[str] = []
        self._unusable = 0

    def sheet_for(self, reply: Reply) -> Task[str]:
        character_id = with_origin(self._app, reply.origin) or self._introduce(reply)
        if character_id and character_id not in self._facts:
            facts = yield from logbook.facts_about(self._app.store, character_id)
            self._facts[character_id] = {fact.id: fact for fact in facts}
        return character_id

    def _introduce(self, reply: Reply) -> str:
        """Someone new joins the party with their numbers and tracks. Their whole sheet comes by its own link."""
        app, scene = self._app, self._app.campaigns.scene(reply.roll.occasion.scene)
        game = app.library.find(app.campaigns.get(scene.campaign).game) if scene else None
        if not (scene and game and reply.origin) or was_deleted(app, reply.origin):
            return ""
        try:
            sheet = CHARACTER.read({**reply.numbers, "name": reply.roll.setup.who, "game": game.id})
        except CounterpoolError:
            self._unusable += 1
            return ""
        label = "" if scene.campaign == app.campaigns.first(game) else scene.campaign
        character_id = app.library.add_character(replace(sheet, origin=reply.origin, campaign=label))
        heard = max([0, reply.stamp - 1, *(tiding.clock for tiding in reply.before)])
        app.shelf.put(POST, POST.key(character_id), Post(through=app.ledger.clock, heard=heard))
        self._joined.append(sheet.name)
        return character_id

    def has_harm_of(self, character_id: str, reply: Reply) -> bool:
        """Whether the sheet came here after the roll was made, and so with its harm."""
        post = self._app.shelf.get(POST, POST.key(character_id))
        return post is not None and 0 < reply.stamp < post.heard

    def apply(self, character_id: str, tidings: Sequence[Tiding]) -> None:
        if not self._app.library.character(character_id):
            return
        facts, post = self._facts[character_id], self._app.shelf.get(POST, POST.key(character_id)) or Post()
        for tiding in tidings:
            fact_id = _fact_id(character_id, tiding.clock)
            if tiding.clock <= post.heard or fact_id in facts:
                continue
            if deed := self._as_deed(character_id, tiding):
                facts[fact_id] = self._app.ledger.record(deed, fact_id=fact_id)
                self._changed[character_id] = None

    def _as_deed(self, character_id: str, tiding: Tiding) -> Deed | None:
        deed = tiding.deed
        if isinstance(deed, Undone):
            undone = self._facts[character_id].get(_fact_id(character_id, deed.clock))
            return Retracted(undone.id, subjects(undone.deed)) if undone else None
        thing = self._app.things.raw(character_id)
        if isinstance(deed, Changed):
            later = set(self._set_after(character_id, tiding.clock))
            told = (edit for edit in deed.edits if edit.path not in later and edit.value != thing.values.get(edit.path))
            edits = tuple(Edit(edit.path, edit.value, thing.standing.get(edit.path, ())) for edit in told)
            if not edits:
                return None
            deed = Changed(character_id, CHARACTER.name, edits)
        deed = deed._replace(thing=character_id)
        try:
            CHARACTER.read(thing.after(Fact("trial", "", 0, tiding.clock, "", deed)).values)
        except CounterpoolError:
            self._unusable += 1
            return None
        return deed

    def _set_after(self, character_id: str, clock: int) -> Iterator[str]:
        """The fields that the sender has changed again since, where replies are pasted out of order."""
        for fact_id, fact in self._facts[character_id].items():
            sheet, _, sent = fact_id.partition("-")
            is_later = sheet == id_of(character_id) and sent.isdecimal() and int(sent) > clock
            if is_later and isinstance(fact.deed, Changed):
                yield from (edit.path for edit in fact.deed.edits)

    def report(self) -> Iterator[str]:
        if self._joined:
            yield f"{series(self._joined)} joined the party."
        if self._changed:
            yield f"Sheets changed: {series(map(self._app.marking.name, self._changed))}."
        if self._unusable:
            yield f"{count(self._unusable, 'change')} to a sheet could not be used."


def _fact_id(character_id: str, clock: int) -> str:
    return f"{id_of(character_id)}-{clock}"
