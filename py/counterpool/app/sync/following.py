"""Keeping this phone's table in step with the others: the rules, the scene, calls for a roll, and offers of help."""

from contextlib import suppress
from dataclasses import replace

from counterpool.app.runtime.routes import Route
from counterpool.app.services import fallen, scenes
from counterpool.app.state import App
from counterpool.formats.entities import CHARACTER, GAME, LIVE_SETTINGS
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.setups import read_setup
from counterpool.play.campaign.membership import EVERYONE, MAX_SEEN_EVENTS, Assist, Call, Membership
from counterpool.play.campaign.permissions import live_settings_id
from counterpool.play.table import editing, from_link
from counterpool.play.table.parts import BARE_NUMBERS, HIDDEN, Opposition, RolledHere, Table
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Fields
from counterpool.words.setups import setup_line
from counterpool.words.times import hours_between

CALL_LASTS = 6  # hours
_SCENE, _FACING = "scene", "facing"  # the two cues of a scene
_FREE_TO_LEAVE = (Route.CAMPAIGN, Route.SCENE, Route.CHARACTERS, Route.LOG, Route.RECAP, Route.MORE)


class Following:
    def __init__(self, app: App, membership: Membership) -> None:
        self._app = app
        self._membership = membership
        self._seen_events = list(membership.seen_events)
        self._standing: set[str] = set()  # of the party, who had not fallen when it was last looked at
        self._version = -1  # of the ledger
        self._games: object = None  # on the board, when they were last taken up

    def follow(self) -> None:
        app = self._app
        if self._version == app.ledger.version:
            return
        with suppress(CounterpoolError):  # What cannot be taken up is left as it is on the table.
            if self._membership.is_master:
                self._put_up_games()
            else:
                self._take_up_games()
                self._follow_the_game_master()
            self._take_assist()
        self._watch_for_falls()
        self._version = app.ledger.version

    def _watch_for_falls(self) -> None:
        app = self._app
        party = app.entities.ids_by(CHARACTER, "campaign").get(self._membership.campaign, [])
        standing = {key for key in party if not fallen.is_fallen(app, key)}
        for character_id in self._standing.intersection(party) - standing:
            fallen.hear_of(app, character_id)
        fallen.withdraw_if_untrue(app)
        self._standing = standing

    def _is_at_the_table(self) -> bool:
        return self._app.campaigns.current(self._app.game) == self._membership.campaign

    def _game(self) -> Game | None:
        return self._app.library.find(self._app.campaigns.get(self._membership.campaign).game)

    def _is_new(self, event_id: str) -> bool:
        """A cue that still stands is asked about often, so it is never the one that makes room."""
        is_new = event_id not in self._seen_events
        self._seen_events = [*(each for each in self._seen_events if each != event_id), event_id][-MAX_SEEN_EVENTS:]
        if is_new:
            self._save_seen_events()
        return is_new

    def _save_seen_events(self) -> None:
        if membership := self._app.memberships.at(self._membership.campaign):
            self._app.memberships.save(membership._replace(seen_events=tuple(self._seen_events)))

    def _forget_ended_scenes(self) -> None:
        """One that goes on after all is entered anew."""
        parts = (event_id.partition("-") for event_id in self._seen_events)
        over = {f"{kind}-{key}" for kind, _, key in parts if kind in (_SCENE, _FACING) and not self._is_in_play(key)}
        if over:
            self._seen_events = [event_id for event_id in self._seen_events if event_id not in over]
            self._save_seen_events()

    def _is_in_play(self, scene_id: str) -> bool:
        scene = self._app.campaigns.scene(scene_id)
        return scene is not None and not scene.ended

    def _put_up_games(self) -> None:
        app, game = self._app, self._game()
        needed = [game, app.library.find(game.based_on)] if game else []
        if needed != self._games:
            self._games = needed
            own = tuple(game_to_data(each) for each in needed if each and app.library.is_own(each))
            live_settings = app.memberships.live_settings(self._membership.campaign)
            app.entities.put(
                LIVE_SETTINGS, live_settings_id(self._membership.campaign), live_settings._replace(games=own)
            )

    def _take_up_games(self) -> None:
        """A game of the player's own that has the same id is first kept under another."""
        app, games = self._app, self._app.memberships.live_settings(self._membership.campaign).games
        if games == self._games:
            return
        self._games = games
        for game in map(game_from_data, games):
            mine = app.library.find(game.id)
            if mine == game or (mine and not app.library.is_own(mine)):
                continue
            with app.memberships.unguarded():
                if mine and app.entities.raw(GAME.key(game.id)).value("table") != self._membership.campaign:
                    app.library.keep(replace(mine, name=app.library.free_name(mine.name)))
                app.library.save_game(game)
                app.entities.change(GAME.key(game.id), {"table": self._membership.campaign})

    def _follow_the_game_master(self) -> None:
        app = self._app
        if (game := self._game()) is None:
            return
        if self._is_new("seated"):
            sit_down(app, self._membership)
            if app.route is Route.RECEIVED:
                app.go(Route.TABLE)
        if app.table.campaign == self._membership.campaign and app.game.id != game.id:
            self._change_rules(game)
        self._take_gifts()
        self._forget_ended_scenes()
        calls = app.memberships.live_settings(self._membership.campaign).calls
        mine = [calls[person] for person in (EVERYONE, self._membership.person) if person in calls]
        call = max(filter(self._stands, mine), key=lambda call: call.clock, default=None)
        scene_id, begun = app.campaigns.running_scene(self._membership.campaign)
        if call and (call.clock >= begun or call.scene == scene_id):
            self._answer(call)
        elif scene_id and self._is_at_the_table():
            self._enter(scene_id)

    def _change_rules(self, game: Game) -> None:
        """The campaign has moved to a house rule, and the old game's table is the player's own again."""
        app, before = self._app, self._app.table
        app.set_table(before._replace(campaign=""))
        app.set_table(editing.under_other_rules(before, game, app.library))
        app.set_table(scenes.table_in(app, app.campaigns.running_scene(self._membership.campaign)[0]))
        app.say(f"The game master has changed the rules to {game.name}.")

    def _enter(self, scene_id: str) -> None:
        """Once when it begins, and once more when it first has someone to face."""
        app = self._app
        has_begun = self._is_new(f"{_SCENE}-{scene_id}")
        has_a_first_foe = bool(app.campaigns.foes(scene_id)) and self._is_new(f"{_FACING}-{scene_id}")
        if has_begun or has_a_first_foe:
            app.set_table(scenes.table_in(app, scene_id)._replace(side=RolledHere.BOTH))

    def _take_gifts(self) -> None:
        app = self._app
        for character_id, person in sorted(app.memberships.live_settings(self._membership.campaign).gifts):
            sheet = app.library.character(character_id) if person == self._membership.person else None
            if sheet and self._is_at_the_table() and self._is_new(f"gift-{character_id}"):
                app.set_table(editing.ready(app.table, character_id, app.library))
                app.say(f"The game master has given you {sheet.name} to play.")

    def _stands(self, call: Call) -> bool:
        is_in_play = not call.scene or self._is_in_play(call.scene)
        return is_in_play and hours_between(call.time, self._app.now()) < CALL_LASTS

    def _answer(self, call: Call) -> None:
        app = self._app
        if not self._is_new(f"call-{call.clock}"):
            self._see_the_revealed()
            if call.scene and f"{_SCENE}-{call.scene}" not in self._seen_events and self._is_at_the_table():
                self._enter(call.scene)
            return
        if call.scene:
            self._is_new(f"{_SCENE}-{call.scene}")  # The call takes the table there.
        sit_down(app, self._membership)
        table = editing.with_notation(editing.in_scene(app.table, call.scene, app.library), "")
        side = RolledHere.BOTH if call.against else RolledHere.PLAYER_ONLY
        app.set_table(editing.named(table, "").against(_opposition(call, table))._replace(side=side))
        app.show_roll("")
        if app.route in _FREE_TO_LEAVE and not app.dialog:
            app.go(Route.TABLE)
        against = f" against {app.table.opposition.name}" if app.table.opposition.name else ""
        app.effects.announce(f"The game master calls for a roll{against}.")
        app.effects.reveal("table")

    def _see_the_revealed(self) -> None:
        app, faced = self._app, self._app.table.opposition
        if faced.is_hidden and (foe := app.library.opponent(faced.foe)):
            table = editing.facing(app.table, faced.foe, foe)
            app.set_table(table.against(table.opposition._replace(call=faced.call)))

    def _take_assist(self) -> None:
        app = self._app
        for player in app.memberships.players(self._membership.campaign).values():
            assist = player.assist
            is_for_us = assist and assist.to == self._membership.person and app.game.terms and self._is_at_the_table()
            if assist and is_for_us and self._is_new(f"backing-{assist.participant.id[:40]}"):
                self._join_in(assist)

    def _join_in(self, assist: Assist) -> None:
        app, participant = self._app, assist.participant
        app.set_table(
            editing.opposed(app.table, participant) if assist.opposes else editing.helped(app.table, participant)
        )
        app.say(f"{participant.name} {'opposes' if assist.opposes else 'helps'}: {setup_line(app.setup)}.")


def sit_down(app: App, membership: Membership) -> None:
    """Change to the campaign's table, with a character of this person's if they have one."""
    app.play_campaign(membership.campaign)
    own = app.campaigns.at_the_table(app.game)
    if membership.is_master or app.table.roller_id in own:
        return
    table = editing.with_roller_id(app.table, BARE_NUMBERS, app.library)
    app.set_table(editing.ready(table, own[0], app.library) if own else table)


def _opposition(call: Call, table: Table) -> Opposition:
    if not call.against:
        return Opposition(dice={}, name=HIDDEN, foe=call.foe, call=call.round)
    setup = read_setup(Fields(dict(call.against), None), table.rules)
    return from_link.opposition_in(setup)._replace(foe=call.foe, call=call.round, challenge="")
