"""A live table whose people change their minds, come and go, and play for a long time."""

import pytest

from counterpool.app.sync.session import ConnectionState, session_of
from counterpool.play.campaign.membership import MAX_SEEN_EVENTS
from support.live import assert_in_step, table_of
from support.scenes import LOSE_BY_2, WIN_BY_3


def test_a_new_invite_does_not_bring_back_a_deleted_character():
    master, ann = table_of("Ann")
    ann.do("characters.page.delete", character=ann.character)
    master.replace_invite()
    assert master.names == ann.names == []


def test_a_new_invite_does_not_repeat_a_call_that_was_answered():
    master, ann = table_of("Ann")
    master.start_scene().call_for()
    ann.roll()
    master.replace_invite()
    assert ann.app.current.table.opposition.call == 0


@pytest.mark.parametrize("is_called", [False, True])
@pytest.mark.parametrize("is_undone", [False, True])
def test_players_are_back_in_a_scene_that_goes_on_after_it_ended(is_called, is_undone):
    master, ann = table_of("Ann")
    master.start_scene()
    if is_called:
        master.call_for()
    master.show_scene().do("scenes.page.end")
    assert ann.roll().app.current.roll.context.scene == ""
    if is_undone:
        master.undo()
    else:
        master.show_scene().do("scenes.page.begin")
    assert ann.roll().app.current.roll.context[1:3] == (master.scene, master.foe)


def test_a_gift_is_taken_up_once_however_many_calls_follow():
    master, ann = table_of("Ann")
    master.do("live.members.give", character=master.add_example("order-chaos", "Vera"), person=ann.person)
    ann.choose_roller(ann.character)
    for _ in range(MAX_SEEN_EVENTS + 1):
        master.call_for(number="3")
    assert ann.app.current.table.roller_id == ann.character


def test_the_invite_of_a_deleted_campaign_does_not_delete_it_for_the_players():
    master, ann = table_of("Ann")
    invite = master.invite
    master.do("live.hosting.disconnect").do("campaign.choosing.delete").open(invite)
    assert "deleted" in master.app.ui.error
    assert ann.app.current.campaign.name == "Night City"


def test_a_character_who_is_out_of_the_party_is_still_not_another_players_to_change():
    master, ann, bob = table_of("Ann", "Bob")
    ann.edit(ann.character).do("characters.sheet.party", value="none")
    assert "only your own" in bob.do("characters.page.delete", character=ann.character).app.ui.error
    ann.do("campaign.page.enlist", character=ann.character)
    assert_in_step(master, ann, bob)


def hidden_fight():
    master, ann = table_of("Ann")
    master.start_scene(name="Zorblax", number="17", hidden="on").call_for()
    return master, ann


@pytest.mark.parametrize(
    "action",
    ["table.who.leave_scene", "table.party.leave", "scenes.page.end", "scenes.page.delete", "scenes.opponents.remove"],
)
def test_a_hidden_opponents_dice_do_not_stay_for_the_next_open_roll(action):
    master, ann = hidden_fight()
    master.show_scene().do(action, **({"opponent": master.foe} if "remove" in action else {}))
    master.go("table").roll()
    assert ann.rolls[0].setup.sizes["pain"] != 17
    assert "Zorblax" not in "".join(master.network.traffic)


def test_deleting_a_saved_opponent_who_is_hidden_does_not_reveal_them():
    master, ann = table_of("Ann")
    master.do("campaign.opponents.add", name="Zorblax", number="17", hidden="on")
    [foe] = master.app.current.saved_opponents
    master.do("table.party.face", opponent=foe).do("scenes.opponents.remove", opponent=foe).roll()
    assert ann.rolls[0].setup.sizes["pain"] != 17
    assert "Zorblax" not in "".join(master.network.traffic)


def test_a_scenes_link_has_only_the_verdict_of_hidden_dice():
    master, ann = table_of("Ann")
    master.start_scene(hidden="on").throws(ann.character, WIN_BY_3).show_scene()
    visitor = master.network.phone(master.shared("scenes.links.scene"))
    assert "Success, Order dominates" in visitor.text
    assert "Success by 3" not in visitor.text


def test_a_recap_names_no_hidden_opponent():
    master, ann = hidden_fight()
    ann.type_pools(order="1 1 1", stat="1 1")
    master.show_scene().do("scenes.opponents.renumber", opponent=master.foe, value="5")
    master.throws(ann.character, WIN_BY_3).throws(ann.character, WIN_BY_3)
    for span in ("", master.scene):
        recap = master.recap(span)
        assert "| Something hidden | Success, Order dominates" in recap
        assert "Zorblax" not in recap
        assert "%" not in recap
    master.do("scenes.opponents.hide", opponent=master.foe)
    assert "Zorblax’s clock" in master.recap()


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_rolls_that_the_game_master_made_against_an_opponent_come_when_it_is_revealed(is_reloaded):
    master, ann = hidden_fight()
    foe = master.foe
    master.show_scene().do("scenes.everyone.roll").network.wait(25)
    assert ann.rolls == []
    if is_reloaded:
        master = master.reload()
    master.do("scenes.opponents.hide", opponent=foe).network.wait(10)
    assert len(ann.rolls) == 1
    assert_in_step(master, ann)


def test_a_players_character_arrives_whole_in_the_game_masters_next_campaign():
    master, ann = table_of("Ann")
    master.start_scene().call_for()
    ann.type_pools(**LOSE_BY_2)
    master.do("campaign.choosing.create", name="Season two", game="order-chaos")
    master.do("campaign.page.enlist", character=ann.character).go_live()
    bob = master.network.phone().join_table(master.invite, "Bob")
    assert bob.names == ["Ann’s hero"]
    assert bob.levels(ann.character) == {"Harm": 2}
    assert_in_step(master, bob)


def test_no_address_or_set_up_link_has_a_hidden_opponent():
    master, _ = hidden_fight()
    assert "To reveal them" in master.go("table").do("components.share.setup").app.ui.error
    assert "Zorblax" not in master.fragment
    assert "17" not in master.fragment
    master = master.reload()
    assert master.app.current.setup.sizes["pain"] == 17
    assert master.go("stream").fragment == "ui.view=stream"
    assert master.reload().app.current.table.opposition.name == "Zorblax"


def test_a_worker_that_has_stopped_is_not_shown_as_live():
    master, ann = table_of("Ann")
    ann.hear(stopped=True)
    master.network.wait(1)
    assert ann.app.call(session_of).state is ConnectionState.BROKEN
    assert ann.tap("table.rolling.roll").app.current.roll
    ann.do("live.hosting.retry").network.wait(10)
    assert len(master.rolls) == 1
