"""Keeping this phone's table in step with the others: the rules, the scene, calls for a roll, and offers of help."""

from contextlib import suppress

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Toast, Ui
from counterpool.app.services import fallen
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.members import MemberService
from counterpool.app.services.membership import MembershipService
from counterpool.app.services.scenes import table_in
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.formats.entities import CHARACTER
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.play.campaign import requests
from counterpool.play.campaign.membership import FOR_GOOD, MAX_SEEN_EVENTS, Assist, Membership
from counterpool.play.campaign.requests import RollRequest
from counterpool.play.campaign.tracks import CLOCK
from counterpool.play.table import editing
from counterpool.play.table.parts import RolledHere
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError, series
from counterpool.words.setups import setup_line

_SCENE, _FACING = "scene", "facing"  # the prefixes of a scene's two event ids: it began, it got an opponent
_FREE_TO_LEAVE = (Route.CAMPAIGN, Route.SCENE, Route.CHARACTERS, Route.LOG, Route.RECAP, Route.MORE)


class Following:
    def __init__(
        self,
        ui: Ui,
        library: Library,
        current: CurrentTable,
        game_service: GameService,
        membership_service: MembershipService,
        member_service: MemberService,
        settler: Settler,
        membership: Membership,
    ) -> None:
        self._ui = ui
        self._library = library
        self._current = current
        self._game_service = game_service
        self._membership_service = membership_service
        self._member_service = member_service
        self._settler = settler
        self._membership = membership
        self._seen_events = list(membership.seen_events)
        self._unfallen: set[str] = set()  # of the party, who had not fallen when it was last looked at
        self._version = -1  # of the ledger
        self._scene_settled = ""
        self._games: object = None  # the house rules that were last published or adopted

    def follow(self) -> None:
        if self._version == self._library.version:
            return
        with suppress(CounterpoolError):  # What cannot be taken up is left as it is on the table.
            if self._membership.is_master:
                self._publish_house_rules()
            else:
                self._adopt_house_rules()
                self._follow_the_game_master()
            self._take_assist()
        self._watch_for_falls()
        self._version = self._library.version

    def _watch_for_falls(self) -> None:
        party = self._library.entities.ids_by(CHARACTER, "campaign").get(self._membership.campaign, [])
        unfallen = {key for key in party if not fallen.is_fallen(self._library, key)}
        for character_id in self._unfallen.intersection(party) - unfallen:
            fallen.announce_remote_fall(self._ui, self._library, character_id)
        fallen.withdraw_if_untrue(self._ui, self._library)
        self._unfallen = unfallen

    def _is_at_the_table(self) -> bool:
        return self._current.campaign_id == self._membership.campaign

    def _game(self) -> Game | None:
        return self._library.games.find(self._library.campaigns.get(self._membership.campaign).game)

    def _mark_seen(self, event_id: str) -> bool:
        """Record an event, and return whether it was new. The least recently seen id is dropped first."""
        is_new = event_id not in self._seen_events
        self._seen_events = [*(each for each in self._seen_events if each != event_id), event_id][-MAX_SEEN_EVENTS:]
        if is_new:
            self._save_seen_events()
        return is_new

    def _forget(self, event_id: str) -> bool:
        """Forget an event, so that it can happen again, and return whether it had been seen."""
        if was_seen := event_id in self._seen_events:
            self._seen_events.remove(event_id)
            self._save_seen_events()
        return was_seen

    def _save_seen_events(self) -> None:
        if membership := self._library.memberships.at(self._membership.campaign):
            self._library.memberships.save(membership._replace(seen_events=tuple(self._seen_events)))

    def _forget_ended_scenes(self) -> None:
        """Forget the events of scenes that have ended, so that one that is reopened is entered again."""
        parts = (event_id.partition("-") for event_id in self._seen_events)
        over = {f"{kind}-{key}" for kind, _, key in parts if kind in (_SCENE, _FACING) and not self._is_in_play(key)}
        if over:
            self._seen_events = [event_id for event_id in self._seen_events if event_id not in over]
            self._save_seen_events()

    def _is_in_play(self, scene_id: str) -> bool:
        scene = self._library.campaigns.scene(scene_id)
        return scene is not None and not scene.ended

    def _publish_house_rules(self) -> None:
        game = self._game()
        needed = [game, self._library.games.find(game.based_on)] if game else []
        if needed != self._games:
            self._games = needed
            own = tuple(game_to_data(each) for each in needed if each and self._library.games.is_own(each))
            live_settings = self._library.memberships.live_settings(self._membership.campaign)
            self._member_service.save_settings(self._membership, live_settings._replace(games=own))

    def _adopt_house_rules(self) -> None:
        games = self._library.memberships.live_settings(self._membership.campaign).games
        if games != self._games:
            self._games = games
            for game in map(game_from_data, games):
                self._game_service.take_from_live_table(game, self._membership.campaign)

    def _follow_the_game_master(self) -> None:
        if (game := self._game()) is None:
            return
        if self._mark_seen("seated"):
            self._membership_service.go_to_table(self._membership)
            if self._ui.route is Route.RECEIVED:
                self._ui.go(Route.TABLE)
        if self._current.table.campaign == self._membership.campaign and self._current.game.id != game.id:
            self._change_rules(game)
        self._take_gifts()
        self._take_up_earlier_characters()
        self._forget_ended_scenes()
        call = self._library.campaigns.open_call(self._membership, self._ui.now())
        scene_id, begun = self._library.campaigns.running_scene(self._membership.campaign)
        if call and (call.clock >= begun or call.scene == scene_id):
            self._answer(call)
        elif scene_id and self._is_at_the_table():
            self._enter(scene_id)
        if scene_id and scene_id != self._scene_settled:
            self._scene_settled = scene_id
            self._ui.jobs.begin("live-scene", self._settle_unchecked(scene_id), can_wait=True)

    def _settle_unchecked(self, scene_id: str) -> Task[None]:
        """Settle the scene's rolls that the game master has yet to see, so that its clocks are up to date here."""
        for roll_id, entry in (yield from self._library.log.group(scene_id)).items():
            if entry.roll.context.can_be_held and not entry.check and CLOCK not in entry.marks:
                self._settler.queue_received(roll_id)

    def _change_rules(self, game: Game) -> None:
        """Move the table to the campaign's new rules. The old game's table becomes the player's own again."""
        before = self._current.table
        self._current.set(before._replace(campaign=""))
        self._current.set(editing.under_other_rules(before, game, self._library))
        scene_id, _ = self._library.campaigns.running_scene(self._membership.campaign)
        self._current.set(table_in(self._current.table, self._library, scene_id))
        self._ui.say(f"The game master has changed the rules to {game.name}.")

    def _enter(self, scene_id: str) -> None:
        """Bring the table into a scene: once when it begins, and once more when it first has an opponent."""
        has_begun = self._mark_seen(f"{_SCENE}-{scene_id}")
        has_a_first_foe = bool(self._library.campaigns.foes(scene_id)) and self._mark_seen(f"{_FACING}-{scene_id}")
        if has_begun:
            self._drop_last_scenes_message()
        if has_begun or has_a_first_foe:
            self._current.set(table_in(self._current.table, self._library, scene_id)._replace(side=RolledHere.BOTH))

    def _drop_last_scenes_message(self) -> None:
        if not self._ui.toast.fall:
            self._ui.toast = Toast()

    def _take_gifts(self) -> None:
        """Take up a character that the game master has given, and put down one that they have taken back."""
        library, current, person = self._library, self._current, self._membership.person
        player = library.memberships.player(self._membership.campaign, person)
        gifts = library.memberships.live_settings(self._membership.campaign).gifts
        for (character_id, to), until in sorted(gifts.items()) if self._is_at_the_table() else ():
            sheet = library.character(character_id)
            if sheet is None or to != person or (player and character_id in player.brought):
                continue
            if until == FOR_GOOD and self._mark_seen(f"gift-{character_id}"):
                current.set(editing.with_character_rolling(current.table, character_id, library))
                self._ui.say(f"The game master has given you {sheet.name} to play.")
            elif until < FOR_GOOD and self._forget(f"gift-{character_id}"):
                self._membership_service.go_to_table(self._membership)
                self._ui.say(f"The game master has taken {sheet.name} back.")

    def _take_up_earlier_characters(self) -> None:
        """Bring a character to the table of a new phone, once the game master has said whose phone it is."""
        membership, current = self._membership, self._current
        is_linked = len(self._library.memberships.linked_persons(membership.campaign, membership.person)) > 1
        if is_linked and self._is_at_the_table() and current.playable_ids and self._mark_seen("linked"):
            self._membership_service.go_to_table(membership)
            names = series(map(self._library.name, current.playable_ids))
            self._ui.say(f"The game master has confirmed that this phone is yours. You play {names} here.")

    def _answer(self, call: RollRequest) -> None:
        if not self._mark_seen(f"call-{call.clock}"):
            self._face_revealed_opponent()
            if call.scene and f"{_SCENE}-{call.scene}" not in self._seen_events and self._is_at_the_table():
                self._enter(call.scene)
            return
        if call.scene and self._mark_seen(f"{_SCENE}-{call.scene}"):  # The call takes the table there.
            self._drop_last_scenes_message()
        self._membership_service.go_to_table(self._membership)
        self._current.set(requests.set_up_for(self._current.table, call, self._library))
        self._current.show_roll("")
        if self._ui.route in _FREE_TO_LEAVE and not self._ui.dialog:
            self._ui.go(Route.TABLE)
        against = f" against {self._current.table.opposition.name}" if self._current.table.opposition.name else ""
        self._ui.effects.announce(f"The game master asks for a roll{against}.")
        self._ui.effects.reveal("table")

    def _face_revealed_opponent(self) -> None:
        faced = self._current.table.opposition
        if faced.is_hidden and (foe := self._library.opponent(faced.foe)):
            table = editing.facing(self._current.table, faced.foe, foe)
            self._current.set(table.against(table.opposition._replace(call=faced.call)))

    def _take_assist(self) -> None:
        memberships, membership = self._library.memberships, self._membership
        rules = self._current.game.sheet
        if not ((rules.has_terms or any(each.by_helper for each in rules.options)) and self._is_at_the_table()):
            return
        phones = memberships.linked_persons(membership.campaign, membership.person)
        for assist in memberships.assists(membership):
            if assist.to in phones and self._mark_seen(f"backing-{assist.participant.id[:40]}"):
                self._add_assist(assist)

    def _add_assist(self, assist: Assist) -> None:
        participant = assist.participant
        add = editing.opposed if assist.opposes else editing.helped
        self._current.set(add(self._current.table, participant))
        verb = "opposes" if assist.opposes else "helps"
        self._ui.say(f"{participant.name} {verb}: {setup_line(self._current.setup)}.")
