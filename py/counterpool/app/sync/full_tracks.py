"""Announcing the tracks that rolls fill at a live table."""

from counterpool.app.runtime.ui import Ui
from counterpool.app.services.settler import RollSettled
from counterpool.app.storage.library import Library
from counterpool.formats.entities import CAMPAIGN_CLOCK
from counterpool.formats.facts import FactRow, facts_in
from counterpool.formats.live.lines import SignedBatch, compact
from counterpool.play.campaign.membership import Membership
from counterpool.play.facts.fact import Marked
from counterpool.words import tracks


class FullTracks:
    def __init__(self, ui: Ui, library: Library, membership: Membership) -> None:
        self._ui = ui
        self._library = library
        self._campaign_id = membership.campaign

    def on_batch(self, batch: SignedBatch) -> None:
        rows = [FactRow(id="", about=[], place="", text=compact(fact)) for fact in batch.facts if fact.get("fills")]
        payloads = (fact.payload for fact in facts_in(rows, self._library.records.find_rules))
        self._announce([payload for payload in payloads if isinstance(payload, Marked)])

    def on_settled(self, settled: RollSettled) -> None:
        if settled.entry.roll.context.campaign == self._campaign_id:
            self._announce(settled.marks)

    def _announce(self, marks: list[Marked]) -> None:
        """Announce the tracks that these marks filled, but for a hidden one, as the screen may be shared."""
        ui, library = self._ui, self._library
        for mark in filter(library.public.shows, marks):
            holder, is_a_clock = (
                library.name(mark.entity),
                library.entities.raw(mark.entity).kind == CAMPAIGN_CLOCK.name,
            )
            said = library.describe_track(mark) if is_a_clock else tracks.is_full(holder, mark.track)
            if mark.fills and said not in ui.toast.text:
                ui.add_to_toast(said)
                ui.effects.announce(said)
