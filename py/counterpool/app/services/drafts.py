"""The game editor's drafts, and the one that is open in this tab."""

from typing import TYPE_CHECKING

from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.formats.ids import new_id
from counterpool.formats.records import DRAFT, SavedDraft
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.fields import Data

if TYPE_CHECKING:
    from counterpool.formats.drafting.draft import Draft


class Drafts(Part):
    """Keeps drafts so that no tab can overwrite another's.

    A stored draft never changes. An edit stores a new one, and removes the one that it was made from. So two tabs that
    edit the same draft end with one each.
    """

    def __init__(self, ui: Ui, library: Library) -> None:
        self.open: Draft | None = None  # It stays open here even if another tab removes its record.
        self.open_id = ""
        self._ui = ui
        self._games = library.games
        self._records = library.records

    @property
    def open_as_data(self) -> Data | None:
        return self.open.to_data() if self.open else None

    def fresh(self, game: Game) -> "Draft":
        """A draft of a game, not yet stored. For a game that is not the user's own, it is a house rule."""
        from counterpool.formats.drafting.draft import Draft

        draft = Draft.of(game)
        if not self._games.is_own(game):
            draft.form["name"] = self._games.free_name(f"{game.name[: checks.MAX_NAME - 20]}, house rules")
            draft.set("credit", f"Based on {game.name}. {game.credit}"[: checks.MAX_PROSE])
            draft.form["based-on"] = game.based_on or game.id
        return draft

    def unfinished(self) -> dict[str, SavedDraft]:
        """The stored drafts that differ from how they began, by id, with the latest first."""
        return {key: saved for key, saved in self._stored().items() if not self._is_untouched(saved.draft)}

    def begin(self, draft: "Draft") -> None:
        """Store a draft beside the unfinished ones, and open it."""
        for key in self._stored().keys() - self.unfinished().keys():
            self._records.write(key, None)
        self._store(draft)

    def resume(self, draft_id: str = "") -> None:
        """Open a stored draft. If there is none of that id, keep the open one, or else open the latest."""
        stored = self._stored()
        if draft_id not in stored and self.open is None:
            draft_id = next(iter(stored), "")
        if draft_id in stored:
            self.open, self.open_id = stored[draft_id].draft, draft_id

    def change(self, draft: "Draft") -> None:
        """Replace the open draft with a later version of it."""
        if draft != self.open:
            self.discard()
            self._store(draft)

    def discard(self) -> None:
        if self.open_id:
            self._records.write(self.open_id, None)
        self.open, self.open_id = None, ""

    def _store(self, draft: "Draft") -> None:
        self.open, self.open_id = draft, DRAFT.key(new_id())
        self._records.put(DRAFT, self.open_id, SavedDraft(draft, self._ui.now()))

    def _stored(self) -> dict[str, SavedDraft]:
        ids = [key for key, record in self._records.records.items() if record.get("kind") == DRAFT.name]
        found = [(key, saved) for key in ids if (saved := self._records.get(DRAFT, key))]
        return dict(sorted(found, key=lambda item: item[1].time, reverse=True))

    def _is_untouched(self, draft: "Draft") -> bool:
        from counterpool.formats.drafting.starters import STARTERS, new_draft

        before = draft.before
        beginnings = [self.fresh(before), draft.of(before), *(new_draft(kind, before.name) for kind in STARTERS)]
        return not draft.outer and any(begun.form | {"id": before.id} == draft.form for begun in beginnings)
