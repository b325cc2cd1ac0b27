"""Bringing the game master's copy of a sheet up to date, from the changes that replies tell of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from counterpool.app.runtime.jobs import Task
from counterpool.app.screens.sharing.imported_characters import was_deleted, with_origin
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.formats.entities import CHARACTER
from counterpool.formats.ids import id_of
from counterpool.formats.links.replies import Reply
from counterpool.formats.records import POST, Post
from counterpool.play.campaign.sheet_changes import SheetChange, Undone
from counterpool.play.facts.fact import Changed, Edit, Fact, Payload, Retracted, subjects
from counterpool.validation.errors import CounterpoolError, series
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
        app, scene = self._app, self._app.campaigns.scene(reply.roll.context.scene)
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
        heard = max([0, reply.stamp - 1, *(change.clock for change in reply.before)])
        app.device_records.put(POST, POST.key(character_id), Post(through=app.ledger.clock, heard=heard))
        self._joined.append(sheet.name)
        return character_id

    def has_harm_of(self, character_id: str, reply: Reply) -> bool:
        """Whether the sheet came here after the roll was made, and so with its harm."""
        post = self._app.device_records.get(POST, POST.key(character_id))
        return post is not None and 0 < reply.stamp < post.heard

    def apply(self, character_id: str, sheet_changes: Sequence[SheetChange]) -> None:
        if not self._app.library.character(character_id):
            return
        facts, post = self._facts[character_id], self._app.device_records.get(POST, POST.key(character_id)) or Post()
        for change in sheet_changes:
            fact_id = _fact_id(character_id, change.clock)
            if change.clock <= post.heard or fact_id in facts:
                continue
            if payload := self._as_payload(character_id, change):
                facts[fact_id] = self._app.ledger.record(payload, fact_id=fact_id)
                self._changed[character_id] = None

    def _as_payload(self, character_id: str, change: SheetChange) -> Payload | None:
        payload = change.payload
        if isinstance(payload, Undone):
            undone = self._facts[character_id].get(_fact_id(character_id, payload.clock))
            return Retracted(undone.id, subjects(undone.payload)) if undone else None
        entity = self._app.entities.raw(character_id)
        if isinstance(payload, Changed):
            later = set(self._set_after(character_id, change.clock))
            told = (
                edit for edit in payload.edits if edit.path not in later and edit.value != entity.values.get(edit.path)
            )
            edits = tuple(Edit(edit.path, edit.value, entity.standing.get(edit.path, ())) for edit in told)
            if not edits:
                return None
            payload = Changed(character_id, CHARACTER.name, edits)
        payload = payload._replace(entity=character_id)
        try:
            CHARACTER.read(entity.after(Fact("trial", "", 0, change.clock, "", payload)).values)
        except CounterpoolError:
            self._unusable += 1
            return None
        return payload

    def _set_after(self, character_id: str, clock: int) -> Iterator[str]:
        """The fields that the sender has changed again since, where replies are pasted out of order."""
        for fact_id, fact in self._facts[character_id].items():
            sheet, _, sent = fact_id.partition("-")
            is_later = sheet == id_of(character_id) and sent.isdecimal() and int(sent) > clock
            if is_later and isinstance(fact.payload, Changed):
                yield from (edit.path for edit in fact.payload.edits)

    def report(self) -> Iterator[str]:
        if self._joined:
            yield f"{series(self._joined)} joined the party."
        if self._changed:
            yield f"Sheets changed: {series(map(self._app.marking.name, self._changed))}."
        if self._unusable:
            yield f"{count(self._unusable, 'change')} to a sheet could not be used."


def _fact_id(character_id: str, clock: int) -> str:
    return f"{id_of(character_id)}-{clock}"
