"""Filling tracks: from a roll, by a consequence, or by hand."""

from counterpool.app.storage.entities import Entities
from counterpool.app.storage.ledger import Ledger
from counterpool.app.storage.library import Library
from counterpool.formats.entities import tracks_from_values
from counterpool.play.campaign import tracks
from counterpool.play.campaign.consequences import Bearer
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.pending_consequences import PendingConsequence, bearer_for, rollers_track
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.campaign.tracks import CLOCK, HARM, Track, Tracks
from counterpool.play.facts.fact import Marked
from counterpool.rules.conflict import blow
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError


class Marking:
    """Each method gives the marks that it made."""

    def __init__(self, ledger: Ledger, entities: Entities, library: Library) -> None:
        self._ledger = ledger
        self._entities = entities
        self._library = library

    def tracks(self, holder: str) -> Tracks:
        """Of a character, an opponent or a scene."""
        entity = self._entities.raw(holder)
        return tracks_from_values(entity.values) if entity.exists and not self._entities.check(holder).error else ()

    def name(self, holder: str) -> str:
        return str(self._entities.raw(holder).value("name") or "")

    def is_ours(self, holder: str) -> bool:
        """Whether it is here, and is not someone else's at a live table."""
        return self._entities.raw(holder).exists and self._library.campaigns.memberships.may_change(holder)

    def harm_of(self, holder: str, campaign_id: str, name: str = "Harm") -> Track:
        return tracks.called(self.tracks(holder), name, self._library.campaigns.get(campaign_id).harm)

    def follow(self, entry: LogEntry, *, counts: bool = True, harms: bool = True) -> list[Marked]:
        """Bring the clock and the harm in line with a roll as its dice now lie, unless someone has overruled them.

        A mark that is not to count is made with no boxes, so that the game master can still give it some.
        """
        roll, foe = entry.roll, self._library.opponent(entry.roll.context.foe)
        if not (roll.context.is_conflict and roll.outcome):
            return []
        dealt, bearer = blow(roll.game, roll.outcome, roll.margin), bearer_for(roll)
        campaign_id = self._library.campaigns.or_first(roll.context.campaign, roll.setup.rules.game)
        wanted = []
        if foe and foe.clock:
            wanted.append(Marked(roll.context.foe, foe.clock, dealt.clock, roll.id, CLOCK))
        if self._entities.raw(bearer).exists:
            harm = self.harm_of(bearer, campaign_id, rollers_track(roll, "Harm"))
            wanted.append(Marked(bearer, harm, dealt.harm, roll.id, HARM))
        made = []
        for mark in (mark for mark in wanted if self._library.campaigns.memberships.may_change(mark.entity)):
            earlier = entry.marks.get(mark.cause)
            if earlier is None and mark.boxes:
                is_due = counts and (harms or mark.cause != HARM)
                made.append(self._record(mark if is_due else mark._replace(boxes=0, by_hand=True)))
            elif earlier and earlier.boxes != mark.boxes and not earlier.by_hand and self.can_revise(earlier):
                made.append(self._record(earlier._replace(boxes=mark.boxes, revises=True)))
        return made

    def context(self, game: Game, scene_id: str, foe_id: str, call: int = 0) -> RollContext:
        """What a roll made now has at stake. In a scene that came by link, the roller marks only their own tracks."""
        campaigns, foe = self._library.campaigns, self._library.opponent(foe_id)
        scene = campaigns.scene(scene_id)
        campaign_id = scene.campaign if scene else campaigns.current(game)
        consequences = campaigns.get(campaign_id).consequences
        is_at_anothers_table = campaigns.memberships.as_player(campaign_id) is not None
        if scene and scene.is_anothers and not is_at_anothers_table:
            consequences = tuple(each for each in consequences if each.bearer is Bearer.ROLLER)
        return RollContext(
            campaign=campaign_id if campaigns.is_founded(campaign_id) else "",
            scene=scene_id if scene else "",
            foe=foe_id if foe or is_at_anothers_table else "",  # There it may be hidden.
            call=call if scene else 0,
            is_conflict=foe is not None and foe.is_in_conflict,
            consequences=consequences,
        )

    def can_revise(self, mark: Marked) -> bool:
        return self.is_ours(mark.entity) and self._entities.raw(mark.entity).can_revise(mark)

    def has_filled(self, mark: Marked) -> bool:
        return self._entities.raw(mark.entity).was_filled_by(mark)

    def overrule(self, mark: Marked, boxes: int) -> Marked:
        if not self.can_revise(mark):
            raise CounterpoolError(f"{mark.track.name} has been set anew since that roll. Change the track itself.")
        return self._record(mark._replace(boxes=boxes, revises=True, by_hand=True))

    def take(self, pending: PendingConsequence) -> Marked:
        rule = pending.consequence
        track = tracks.called(self.tracks(pending.holder), rule.track, rule.size)
        return self._record(Marked(pending.holder, track, rule.boxes, pending.roll, rule.id))

    def step(self, holder: str, track: Track, boxes: int) -> Marked:
        return self._record(Marked(holder, track, boxes, by_hand=True))

    def now(self, mark: Marked) -> Track:
        """The track that a mark is on, as it stands."""
        return tracks.with_id(self.tracks(mark.entity), mark.track.id) or mark.track

    def _record(self, mark: Marked) -> Marked:
        """A mark `fills` its track if that was not full without it. Only the track's name and size go with it."""
        mark = mark._replace(track=mark.track._replace(filled=0))
        entity = self._entities.raw(mark.entity)
        without = entity.marked(mark._replace(boxes=0)) if mark.revises else entity
        was_full, is_full = (each.is_full(mark.track.id) for each in (without, entity.marked(mark)))
        mark = mark._replace(fills=is_full and not was_full)
        self._ledger.record(mark)
        return mark
