"""A player's side of playing by link: applying what the game master's link carries, and writing a reply."""

from collections.abc import Iterable
from dataclasses import replace

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.scenes import SceneService
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.app.sync.receive import Receiver
from counterpool.formats.entities import CHARACTER, OPPONENT, SCENE, tracks_to_values
from counterpool.formats.ids import new_id
from counterpool.formats.links.replies import INTRODUCED, MAX_CHANGES, MAX_LINES, Reply
from counterpool.formats.records import LinkProgress
from counterpool.play.campaign import rulings
from counterpool.play.campaign.corruption import price_in
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.permissions import FROM_GAME_MASTER
from counterpool.play.campaign.rulings import Ruling
from counterpool.play.campaign.shared import Member, NewsForPlayers, SharedScene
from counterpool.play.campaign.sheet_changes import RULING_ID_PREFIX, paths_changed, sheet_changes
from counterpool.play.campaign.story import StoryLine
from counterpool.play.campaign.tracks import MOST_READ
from counterpool.play.campaign.visibility import PublicRoll
from counterpool.play.facts.entity import Values, differences, edits_for, fold_entity
from counterpool.play.facts.fact import Changed, Payload, roll_subject
from counterpool.play.facts.paths import pool_path, read_path


class PlayerLinks(Part):
    def __init__(
        self, library: Library, receiver: Receiver, settler: Settler, campaigns: CampaignService, scenes: SceneService
    ) -> None:
        self._campaigns = campaigns
        self._scenes = scenes
        self._library = library
        self._receiver = receiver
        self._settler = settler

    def keep_scene(self, shared: SharedScene) -> Task[None]:
        """Store a scene as the game master's link has it. Gives the work of following the link's news.

        Their latest link also sets the campaign and the sheets. An earlier one than the copy here changes nothing.
        """
        library, mine = self._library, self._library.campaigns.scene(shared.id)
        if mine and mine.stamp >= shared.scene.stamp and library.campaigns.or_none(mine.campaign):
            return self.apply_news(shared.for_players if mine.stamp == shared.scene.stamp else NewsForPlayers())
        library.entities.check_free(SCENE, shared.id)
        for foe_id, _ in shared.foes:
            library.entities.check_free(OPPONENT, foe_id, scene=shared.id)
        is_the_latest = self._is_the_latest(shared)
        if is_the_latest:
            self._campaigns.join(shared.campaign)
        self._scenes.keep_copy(shared)
        return self._follow_scene(shared) if is_the_latest else self.apply_news(NewsForPlayers())

    def _is_the_latest(self, shared: SharedScene) -> bool:
        """Whether this is the latest of the links that have been opened to any of its campaign's scenes."""
        campaigns, campaign_id = self._library.campaigns, shared.scene.campaign
        scenes = filter(None, map(campaigns.scene, campaigns.scene_ids(campaign_id)))
        return not campaigns.or_none(campaign_id) or all(scene.stamp <= shared.scene.stamp for scene in scenes)

    def _follow_scene(self, shared: SharedScene) -> Task[None]:
        yield from self.apply_news(shared.for_players, shared.party.members)
        # The rulings may have moved the scene's tracks, whose levels in the link already allow for them.
        self._scenes.keep_copy(shared)

    def apply_news(self, link: NewsForPlayers, members: Iterable[Member] = ()) -> Task[None]:
        """Follow the game master's rulings, and set this device's sheets to the levels in their link.

        The latest link says which changes are acknowledged. That may be fewer than before, if its game master has
        undone a paste or runs another campaign.
        """
        library, heard, began = self._library, set(), self._library.clock
        for each in link.news:
            character_id = self._own_sheet(each.origin)
            progress = library.link_progress(character_id) or LinkProgress()
            if not character_id or (link.campaign == progress.seen_from and link.stamp <= progress.seen):
                continue
            for ruling in each.rulings:
                yield from self._follow(ruling, character_id)
            acknowledged = min(each.heard or progress.acknowledged, library.clock)
            progress = progress._replace(acknowledged=acknowledged, seen=link.stamp, seen_from=link.campaign)
            library.note_link_progress(character_id, progress)
            heard.add(each.origin)
        for member in members:
            if character_id := self._own_sheet(member.origin):
                yield from self._set_levels(character_id, member, began, with_pools=member.origin in heard)

    def reply_for(self, entry: LogEntry) -> Task[Reply]:
        """Make the reply for a roll, with every change to its sheet that the game master has not acknowledged."""
        library = self._library
        roll = library.public.roll(replace(entry.roll, notes=()))
        lines = self.unheard_lines(entry.roll.context.scene, entry.roll.character)[-MAX_LINES:]
        if (sheet := library.character(roll.character)) is None:
            return Reply(roll, stamp=entry.clock if lines else 0, is_repeat=entry.is_repeat, lines=lines)
        origin, scene = sheet.origin or roll.character, library.campaigns.scene(roll.context.scene)
        is_known, through = scene is not None and origin in scene.knows, library.clock
        history = yield from library.log.facts_about(roll.character)
        # A sheet that nobody has been given has no earlier changes to send.
        progress = library.link_progress(roll.character) or LinkProgress(0 if is_known else entry.clock)
        since = min(progress.acknowledged, entry.clock)
        changes = sheet_changes(history, since, roll.id)
        if len(changes) > MAX_CHANGES:  # The rest go in a later reply, once these have been acknowledged.
            changes, through = changes[:MAX_CHANGES], changes[MAX_CHANGES].clock - 1
        reply = Reply(
            roll,
            origin,
            before=tuple(change for change in changes if change.clock < entry.clock),
            after=tuple(change for change in changes if change.clock > entry.clock),
            stamp=entry.clock,
            since=since,
            through=through,
            seen=progress.seen,
            is_repeat=entry.is_repeat,
            lines=lines,
        )
        if scene is None or is_known:
            return reply
        values = fold_entity(fact for fact in history if fact.clock <= since).values
        return replace(reply, numbers={path: values[path] for path in values if read_path(path).group in INTRODUCED})

    def unheard_lines(self, scene_id: str, character_id: str) -> tuple[tuple[str, StoryLine], ...]:
        """The lines of story that the game master has not acknowledged. With no sheet, they are all of the scene's."""
        campaigns, progress = self._library.campaigns, self._library.link_progress(character_id)
        scene = campaigns.scene(scene_id)
        if not (scene and scene.is_anothers):
            return ()
        lines = campaigns.lines(scene.campaign) if character_id else campaigns.lines_in(scene_id)
        since = progress.acknowledged if progress and progress.seen else 0
        unheard = ((key, line) for key, line in lines.items() if line.clock > since)
        return tuple((key, line) for key, line in unheard if line.character in ("", character_id))

    def note_as_sent(self, character_id: str, since: int) -> None:
        """Record that a sheet was sent.

        Its replies now carry the changes after `since`, until they are acknowledged.
        """
        if self._library.link_progress(character_id) is None:
            self._library.note_link_progress(character_id, LinkProgress(since))

    def _own_sheet(self, origin: str) -> str:
        """The id of the sheet here that has an origin, unless it is at a live table, which keeps it in step."""
        character_id = self._library.with_origin(origin)
        is_live = self._library.memberships.at(self._library.memberships.live_campaign_of(character_id))
        return "" if is_live else character_id

    def _receive(self, payload: Payload) -> None:
        self._receiver.receive_from_link(payload, FROM_GAME_MASTER, RULING_ID_PREFIX + new_id())

    def _follow(self, ruling: Ruling, character_id: str) -> Task[None]:
        library = self._library
        entry = yield from library.log.recall(ruling.roll)
        if entry is None or entry.roll.character != character_id or entry.roll.context.came_by_link:
            return
        for retraction in rulings.retractions_for_ruling(
            ruling, (yield from library.log.facts_about(roll_subject(ruling.roll)))
        ):
            self._receive(retraction)
        while library.store.ledger.stale:
            yield None
        entry = library.log.in_memory(ruling.roll) or entry
        for payload in rulings.facts_for_ruling(ruling, entry, library.need_character(character_id)):
            self._receive(payload)
        yield from self._settler.settle(ruling.roll)

    def _set_levels(self, character_id: str, member: Member, began: int, *, with_pools: bool) -> Task[None]:
        """Set a sheet's levels to the game master's, but for any with a change that they have yet to hear of.

        What has happened since the clock `began` follows from their own link, and so is no such change.
        """
        library = self._library
        history = yield from library.log.facts_about(character_id)
        acknowledged = (library.link_progress(character_id) or LinkProgress()).acknowledged
        earlier = (fact for fact in history if fact.clock <= began)
        unheard = set(paths_changed(sheet_changes(earlier, acknowledged)))
        sheet, entity = library.need_character(character_id), library.entities.raw(character_id)
        tracks = [track for track in member.tracks if unheard.isdisjoint(tracks_to_values((track,)))]
        wanted = {track.id: track for track in (*sheet.tracks, *tracks)}
        changes = differences(tracks_to_values(sheet.tracks), tracks_to_values(tuple(wanted.values())[:MOST_READ]))
        if with_pools and unheard.isdisjoint(pools := self._pools_in(member, sheet.game)):
            changes |= {path: level for path, level in pools.items() if max(entity.values.get(path, 0), 0) != level}
        if changes:
            self._receive(Changed(character_id, CHARACTER.name, edits_for(entity, changes, written={})))

    def _pools_in(self, member: Member, game_id: str) -> Values:
        """The two pools that corruption moves, as the game master has them."""
        game = self._library.games.find(game_id)
        ends = zip((game and price_in(game)) or (), member.levels or (), strict=False)
        return {pool_path(end.pool): level for end, level in ends if not end.is_stats}


def result_link(library: Library, roll: PublicRoll) -> PublicRoll | Reply:
    """What a roll's link carries. One made in someone else's scene goes as a reply, and so finds its round."""
    scene = library.campaigns.scene(roll.context.scene)
    if scene is None or not scene.is_anothers:
        return roll
    sheet = library.character(roll.character)
    return Reply(roll, (sheet.origin or roll.character) if sheet else "")
