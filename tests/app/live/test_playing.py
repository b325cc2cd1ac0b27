"""An evening at a live table."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.live.hosting import PUBLIC_RELAYS
from counterpool.app.services.characters import CharacterService
from counterpool.play.campaign.character import Trait, TraitKind
from counterpool.play.table.parts import RolledHere
from counterpool.play.table.witness import Trust
from counterpool.rules.talents import Effect
from support.controls import buttons, press
from support.live import Network, assert_in_step, table_of
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS, text_of
from support.tab import event


def test_everyone_sees_who_is_here_and_each_roll():
    master, ann, bob = table_of("Ann", "Bob")
    assert "Live with Ann and Bob" in master.bar
    ann.roll()
    for phone in (master, ann, bob):
        [item] = phone.feed
        assert item.startswith("Ann’s hero (Ann) · Search the scene Witnessed")
        assert phone.rolls == ann.rolls
    assert_in_step(master, ann, bob)


def test_nothing_connects_before_join_and_the_relays_are_named():
    [master] = table_of()
    visitor = master.network.phone(master.invite)
    assert "wss://relay.example.org/mqtt" in visitor.text
    assert not visitor.secret
    assert visitor.storage.is_empty


def test_an_embed_never_connects():
    master, ann = table_of("Ann")
    embed = master.network.phone(master.invite, storage=ann.storage, embedded=True)
    assert embed.app.connection.session is None
    assert not embed.secret


@pytest.mark.parametrize(("choice", "names"), [("", []), ("new", ["Ann’s character"])])
def test_a_player_makes_a_character_or_uses_bare_numbers(choice, names):
    [master] = table_of()
    ann = master.network.phone().join_table(master.invite, "Ann", choice).go("table").roll()
    assert master.names == names
    assert master.rolls[0].setup.who == [*names, "Ann"][0]
    assert_in_step(master, ann)


def test_a_phone_that_has_joined_goes_straight_back_in():
    master, ann = table_of("Ann")
    ann.do("live.hosting.disconnect").close()
    back = ann.another_tab(master.invite)
    master.network.wait(2)
    assert back.app.ui.route == "table"
    assert back.app.current.table.roller_id == ann.character
    assert "Live with Game master" in back.bar


def test_with_nobody_to_answer_roll_still_rolls_within_a_second():
    master, ann = table_of("Ann")
    master.network.delays = lambda *_: []
    ann.tap("table.rolling.roll")
    assert ann.is_waiting
    master.network.wait(0.95)
    assert ann.app.current.roll
    master.network.wait(4)
    assert "Not witnessed" in ann.feed[0]


def test_alone_at_the_table_there_is_no_wait():
    [master] = table_of()
    assert master.go("table").tap("table.rolling.roll").app.current.roll


def test_a_call_is_set_up_on_the_players_tables_and_fills_the_clock():
    master, ann, bob = table_of("Ann", "Bob")
    master.start_scene(number="5", clock="6")
    bob.go("log")
    master.call_for()
    for player in (ann, bob):
        assert player.app.ui.route == "table"
        assert player.app.current.setup.sizes["pain"] == 5
        assert player.app.current.table.opposition.call
    ann.type_pools(**WIN_BY_3)
    bob.type_pools(**LOSE_BY_2)
    assert not ann.app.current.table.opposition.call
    assert "Real dice" in bob.feed[0]
    for phone in (master, ann, bob):
        assert phone.levels(master.foe) == {"Clock": 3}
        assert phone.levels(bob.character) == {"Harm": 2}
    assert list(master.grid) == [1]
    assert_in_step(master, ann, bob)


def test_a_call_to_one_player_leaves_the_others_alone():
    master, ann, bob = table_of("Ann", "Bob")
    before = bob.sizes
    master.call_for(ann.person, name="The wall", number="9")
    assert ann.app.current.table.opposition.name == "The wall"
    assert ann.app.current.setup.sizes["pain"] == 9
    assert bob.sizes == before


def test_a_price_is_paid_by_its_player_and_waived_only_by_the_game_master():
    master, ann, bob = table_of("Ann", "Bob")
    master.do("campaign.settings.corruption", value="on")
    ann.type_pools(**WIN_BY_CHAOS)
    assert master.debts == bob.debts == ann.debts != []
    assert not buttons(ann, "components.debts.waive")
    assert not buttons(bob, "components.debts.take")
    press(ann, "components.debts.take")
    assert master.debts == bob.debts == []
    assert_in_step(master, ann, bob)


def test_notation_and_second_throws_are_witnessed():
    master, ann = table_of("Ann", game="year-zero")
    ann.do("components.notation.throw", dice="4d6kh3 + d8!")
    assert "Witnessed" in master.feed[0]
    ann.do("components.notation.put_down").do("table.pools.total", pool="base", value="20").roll()
    press(ann, "components.second_throws.take")
    assert "Before Push" in master.feed[0]
    assert "Witnessed" in master.feed[0]
    assert not buttons(master.do("log.page.reopen", roll=ann.app.current.roll.id), "components.second_throws.take")
    assert_in_step(master, ann)


def test_everyone_rolls_on_the_game_masters_phone_with_a_witness():
    master, ann, bob = table_of("Ann", "Bob")
    master.start_scene().do("scenes.everyone.roll")
    assert ["Witnessed" in item for item in ann.feed] == [True, True]
    assert_in_step(master, ann, bob)


def test_house_rules_reach_those_at_the_table_and_those_who_come_later():
    master, ann = table_of("Ann")
    master.do("games.editor.begin", game="order-chaos")
    master.do("games.editor.change", path="name", value="Our way").do("games.editor.save")
    assert master.app.current.game.name == "Our way"
    assert ann.app.current.game == master.app.current.game
    assert ann.app.current.table.roller_id == ann.character

    bob = master.network.phone().join_table(master.invite, "Bob").roll()
    assert bob.app.current.game == master.app.current.game
    assert_in_step(master, ann.roll(), bob)


def test_players_help_and_oppose_from_their_own_phones_for_one_roll():
    master, ann, bob = table_of("Ann", "Bob", game="fringe")
    trait = bob.sheet.terms(bob.app.current.game)[0]
    picks = {f"pick-{trait.id}": "on", "whose": ann.person}
    bob.do("table.assists.begin").do("table.assists.offer", role="help", **picks)
    assert ("Bob’s hero helps", trait.value) in ann.terms
    assert "Witnessed" in ann.roll().feed[0]
    assert ("Bob’s hero helps", trait.value) not in ann.terms

    bob.do("table.assists.begin").do("table.assists.offer", role="oppose", **picks)
    assert ann.roll().app.current.roll.setup.rival == "Bob’s hero"
    assert_in_step(master, ann, bob)


def test_hidden_pain_is_rolled_on_the_game_masters_phone_and_stays_there():
    master, ann = table_of("Ann")
    master.start_scene(name="Zorblax", number="17", hidden="on")
    master.do("components.tracks.notes", holder=master.foe, value="Fears cheese").call_for()
    assert ann.app.current.table.side is RolledHere.PLAYER_ONLY
    ann.roll()

    [whole], [half] = master.rolls, ann.rolls
    assert len(whole.faces["pain"]) == 17
    assert "pain" not in half.faces
    assert (half.outcome, half.dominant) == (whole.outcome, whole.dominant)
    traffic = "".join(master.network.traffic)
    for secret in ("Zorblax", "cheese", '"pain":[', '"pain":17', '"number",17'):
        assert secret not in traffic

    press(master.go("campaign"), "live.hidden.reveal")
    assert ann.rolls[0].faces == whole.faces
    assert "Witnessed" in ann.feed[0]
    master.do("scenes.opponents.hide", opponent=master.foe)
    assert ann.app.current.table.opposition.name == "Zorblax"
    assert ann.app.current.table.side is RolledHere.BOTH
    assert "cheese" not in "".join(master.network.traffic)
    assert_in_step(master, ann)


def test_hidden_pain_can_be_called_on_the_spot():
    master, ann = table_of("Ann")
    master.call_for(name="The trap", number="4", hidden="on")
    assert ann.roll().app.current.roll.outcome == master.rolls[0].outcome
    assert "The trap" not in "".join(master.network.traffic)
    assert master.app.current.saved_opponents == {}
    assert ann.do("table.party.leave").app.current.table.side is RolledHere.BOTH


def test_a_player_cannot_roll_the_hidden_side_themselves():
    master, ann = table_of("Ann")
    master.call_for(number="4", hidden="on")
    assert "hidden dice" in ann.do("table.pools.side", value="both").roll().app.ui.error
    assert ann.rolls == []


def test_a_quick_second_call_is_for_the_next_round():
    master, ann = table_of("Ann")
    master.start_scene().call_for().go("campaign")
    ann.roll()
    master.run(event("scenes.asking.begin"), event("scenes.asking.ask")).network.wait(1)
    assert ann.app.current.table.opposition.call == 2


def test_the_game_master_throws_pain_for_a_roll_that_nobody_called():
    master, ann = table_of("Ann")
    ann.do("table.pools.side", value="player").roll()
    assert "The verdict comes from the game master’s phone" in ann.text
    master.do("live.hidden.throw", roll=ann.app.current.roll.id, number="3")
    assert ann.app.current.roll.outcome == master.rolls[0].outcome


def test_the_big_screen_shows_nothing_hidden_even_on_the_game_masters_device():
    master, ann = table_of("Ann")
    master.start_scene(name="Zorblax", number="17", hidden="on").do("scenes.opponents.add", name="Guard", number="2")
    master.do("scenes.opponents.face", opponent=master.foe).do("scenes.everyone.roll").call_for()
    ann.roll()
    screen = master.another_tab("ui.view=stream")
    master.network.wait(2)
    assert len(screen.feed) == 1
    assert "Guard" in screen.text
    assert "Ann’s hero" in screen.text
    assert "Zorblax" not in screen.text
    assert screen.regions["screen"].count('class="die') == sum(map(len, ann.app.current.roll.faces.values()))
    assert "Zorblax" not in "".join(master.network.traffic)


def test_a_prepared_scene_and_other_campaigns_stay_on_the_device():
    network = Network()
    master = network.phone().gather("Elsewhere", game="fringe").roll()
    master.do("campaign.choosing.create", name="Night City", game="order-chaos")
    master.start_scene(title="The twist", later="on").do(
        "campaign.opponents.add", name="Saved one", number="3"
    ).go_live()
    ann = network.phone().join_table(master.invite, "Ann")
    assert ann.app.current.campaign.name == "Night City"
    for secret in ("Elsewhere", "fringe", "The twist", "Saved one"):
        assert secret not in "".join(network.traffic)
    master.show_scene().do("scenes.page.begin")
    assert ann.app.current.scene.name == "The twist"


def test_a_campaign_goes_live_with_its_past_and_a_character_can_be_given():
    network = Network()
    master = network.phone().gather("Vera").start_scene().do("scenes.everyone.roll").go_live()
    ann = network.phone().join_table(master.invite, "Ann")
    assert len(ann.rolls) == 1
    assert "someone else’s" in ann.choose_roller(master.party[0]).app.ui.error
    master.do("live.members.give", character=master.party[0], person=ann.person)
    assert ann.roll().app.current.roll.setup.who == "Vera"
    ann.edit(master.party[0]).do("characters.sheet.rename", value="Vera Vane")
    assert master.names == ["Vera Vane"]
    assert_in_step(master, ann)


def test_a_player_who_had_the_campaign_by_link_gets_the_tables_version():
    network = Network()
    master = network.phone().gather("Vera").start_scene()
    ann = network.phone().gather("Ann’s hero").join(master.call())
    assert "came by link" in ann.go_live().app.ui.error
    master.show_scene().do("scenes.page.rename", value="The pier").do("campaign.settings.harm", value="5").go_live()
    ann.join_table(master.invite, "Ann", ann.party[0])
    assert ann.app.current.scene.name == "The pier"
    assert_in_step(master, ann.roll())


def test_leaving_and_coming_back_is_the_same_person():
    master, ann, bob = table_of("Ann", "Bob")
    person = ann.roll().person
    ann.do("sharing.joining.leave")
    assert ann.app.connection.session is None
    assert "Bob’s hero" not in ann.names
    master.start_scene()
    assert ann.join_table(master.invite, "Ann").person == person
    assert_in_step(master, ann, bob)


def test_without_a_named_relay_the_game_master_can_type_their_own():
    network = Network()
    network.named_relays = []
    master = network.phone().go_live()
    assert "They promise nothing" in master.text
    assert "WebSocket" in master.do("live.hosting.use_relays", typed="mqtt://example.org").app.ui.error
    assert "wss://" in master.do("live.hosting.use_relays", typed="ws://example.org").app.ui.error
    master.do("live.hosting.use_relays", typed=" WSS://a.example/mqtt, wss://b.example ")
    assert master.app.current.membership.invite.relays == (
        "wss://a.example/mqtt",
        "wss://b.example",
    )


def test_without_a_named_relay_one_button_uses_the_public_ones():
    network = Network()
    network.named_relays = []
    master = network.phone().go_live()
    assert "wss://" not in text_of(master.regions["dialog"])
    press(master, "live.hosting.use_public_relays")
    assert master.app.current.membership.invite.relays == tuple(PUBLIC_RELAYS.values())
    assert master.bar.startswith("Live")


@pytest.mark.parametrize("view", ["sheet", "lab"])
def test_a_call_shows_to_a_player_who_is_busy_elsewhere(view):
    master, ann = table_of("Ann")
    ann.edit(ann.character) if view == "sheet" else ann.go(view)
    master.call_for(name="The wall", number="9")
    assert ann.app.ui.route == view
    assert "asked to roll Against The wall" in ann.bar
    assert 'data-view="table"' in ann.regions["live"]
    assert "call for your roll" not in ann.go("table").roll().go(view).bar


@pytest.mark.parametrize("is_connected", [True, False])
@pytest.mark.parametrize("in_a_scene", [True, False])
def test_last_weeks_call_is_gone(monkeypatch, is_connected, in_a_scene):
    master, ann = table_of("Ann")
    master.start_scene().call_for() if in_a_scene else master.call_for(name="The wall", number="9")
    if not is_connected:
        ann.do("live.hosting.disconnect")
    assert ann.reload().app.current.table.opposition.call
    monkeypatch.setattr(Ui, "now", lambda _: (datetime.now(UTC) + timedelta(days=7)).isoformat(timespec="seconds"))
    faced = ann.another_tab().app.current.table.opposition
    assert (faced.call, faced.name) == (0, "Boss" if in_a_scene else "")


@pytest.mark.parametrize("is_kept", [True, False])
def test_hidden_dice_wait_until_the_player_keeps_their_dice_or_throws_some_again(is_kept):
    master, ann = table_of("Ann")
    talent = Trait("luck", TraitKind.TALENT, "Lucky", 1, effect=Effect.PICKS)
    ann.app.get(CharacterService).save(ann.character, replace(ann.sheet, traits=(talent,), rolls=()))
    master.start_scene(hidden="on").call_for()
    assert ann.pick("luck").roll().app.current.roll.outcome is None
    if is_kept:
        press(ann, "table.rolling.keep")
    else:
        ann.do("components.second_throws.choose", pool="order", place=0).do(
            "components.second_throws.take", kind="picks"
        )
    assert ann.app.current.roll.outcome == master.rolls[0].outcome is not None
    assert not buttons(ann, "table.rolling.keep")
    assert master.trust == [Trust.WITNESSED]


def test_text_from_others_stays_text():
    master, player = table_of("<img src=x>")
    player.do("table.pools.name", value="<script>").roll()
    for view in ("campaign", "table", "stream"):
        page = "".join(master.go(view).regions.values())
        assert "&lt;img src=x&gt;" in page
        assert "<img" not in page
        assert "<script" not in page
