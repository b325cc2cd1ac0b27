"""Posts go out once and in order, whatever happens to the signal, the tab or Discord."""

import random
import re

import pytest

from counterpool.app.discord.status import FAULTS
from counterpool.formats.discord.protocol import DELETED
from counterpool.formats.discord.stored import Failure, Fault
from support.controls import press
from support.discord import ADDRESS, OTHER_ADDRESS
from support.live import connected
from support.tab import event

POST_IT, DISCARD_IT = 0, 1  # the buttons beside posts that are held


def roll_totals(phone, *totals):
    """Make rolls that can be told apart by their totals."""
    for total in totals:
        phone.open(f"roll.dice=d{{0,0}}+{total}").roll()
    return phone


def totals_in(discord):
    return [int(re.search(r"^\*\*(\d+)\.", text, re.M)[1]) for text in discord.texts]


def decide(phone, button):
    press(phone.go("discord"), "campaign.discord.decide", button).network.wait(5)


def test_roll_is_answered_before_discord_is_asked():
    master, discord = connected("Vera")
    master.tap("table.rolling.roll")
    assert (master.is_waiting, len(master.rolls), discord.texts) == (False, 1, [])
    master.network.wait(1)
    assert len(discord.texts) == 1


def test_rolls_made_offline_go_out_in_order_after_a_reload_and_a_rate_limit():
    master, discord = connected()
    roll_totals(master.set_signal(False), *range(1, 13))
    assert master.notices == []
    assert "You are offline. Posts go out when you are back. 12 posts are waiting." in master.go("discord").text
    master.reload().network.wait(10)
    assert totals_in(discord) == list(range(1, 13))
    assert discord.count("POST", 429) == 2  # so it waited for as long as it was told to


def test_a_long_rate_limit_holds_in_every_tab_and_through_a_reload():
    master, discord = connected()
    discord.answers = [(429, {"retry_after": 64.57, "global": False})]
    roll_totals(master, 1)
    roll_totals(master.another_tab(), 2)
    master.reload().network.wait(50)
    assert discord.count("POST") == 0
    master.network.wait(15)
    assert totals_in(discord) == [1, 2]


@pytest.mark.parametrize("seed", range(6))
def test_tabs_that_roll_and_reload_at_random_post_nothing_twice_and_lose_nothing_unsaid(seed):
    master, discord = connected()
    rng, tabs = random.Random(seed), [master, master.another_tab()]
    for total in range(1, 11):
        which = rng.randrange(2)
        tabs[which].run(event("shell.nav.arrive", fragment=f"roll.dice=d{{0,0}}+{total}")).tap("table.rolling.roll")
        master.network.wait(rng.choice([0.01, 0.15, 0.15, 0.7]))
        if rng.random() < 0.3:
            tabs[which] = tabs[which].reload()
    master.network.wait(200)
    assert totals_in(discord) == list(range(1, 11))
    assert {each.failure for each in tabs[0].app.library.discord.queue().values()} <= {Failure(Fault.LOST)}


@pytest.mark.parametrize(("lost", "button", "totals"), [("answer", DISCARD_IT, [1, 2]), ("request", POST_IT, [2, 1])])
def test_a_post_with_no_answer_is_reported_and_sent_again_only_on_request(lost, button, totals):
    master, discord = connected()
    master.loses = lambda method: lost if method == "POST" else ""
    master = roll_totals(roll_totals(master, 1).reload(), 2)
    master.network.wait(60)
    assert totals_in(discord) == ([1, 2] if lost == "answer" else [2])
    assert "1 post may not have reached Discord." in master.text
    decide(master, button)
    assert (totals_in(discord), master.go("table").notices) == (totals, [])


@pytest.mark.parametrize("seconds_away", [0, 3 * 3600])
def test_a_tab_that_closes_in_the_middle_of_a_post_leaves_word_of_it(seconds_away):
    master, discord = connected()
    master.tap("table.rolling.roll").network.wait(0.15)
    master.close()
    master.network.wait(seconds_away)
    master = master.network.phone(storage=master.storage)
    master.network.wait(30)
    assert discord.count("POST") == 1
    assert FAULTS[Fault.LOST] in master.go("discord").text


def test_a_gateways_error_may_hide_a_post_and_an_edit_that_always_fails_is_given_up():
    master, discord = connected("Vera")
    master.start_scene().do("scenes.everyone.roll")
    discord.answers = [(500, None)] * 4 + [(502, None)]
    roll_totals(master.undo(), 1).network.wait(100)
    assert [method for method, status in discord.requests if status >= 500] == ["PATCH"] * 4 + ["POST"]
    assert len(discord.texts) == 1
    assert "Discord keeps failing to do this, with error 500." in master.go("discord").text
    assert FAULTS[Fault.LOST] in master.text


def test_a_change_to_a_post_that_was_never_confirmed_is_offered():
    master, discord = connected("Vera")
    master.loses = lambda method: "answer" if method == "POST" else ""
    master.start_scene().do("scenes.everyone.roll").network.wait(5)
    master.loses = lambda method: ""
    decide(master, DISCARD_IT)
    assert FAULTS[Fault.OUT_OF_DATE] in master.undo().go("discord").text
    decide(master, POST_IT)
    assert ["Undone" in text for text in discord.texts] == [False, True]


def test_what_is_undone_before_it_goes_is_posted_only_if_it_is_redone():
    master, discord = connected("Vera")
    master.set_signal(False).start_scene().do("scenes.everyone.roll").undo().set_signal(True).network.wait(35)
    assert discord.texts == []
    assert len(master.do("shell.undo.redo").network.discord.texts) == 1


def test_a_wrong_address_does_not_replace_one_that_works():
    master, _ = connected()
    assert "the one in use stays" in master.go("discord").do("campaign.discord.connect", address=ADDRESS[:-1]).text
    assert totals_in(roll_totals(master, 1).network.discord) == [1]


def test_an_edit_with_no_answer_is_simply_sent_again():
    master, discord = connected("Vera")
    master.start_scene().do("scenes.everyone.roll").loses = lambda method: "request"
    master.undo().loses = lambda method: ""
    master.network.wait(5)
    assert ("Undone" in discord.texts[0], discord.count("POST"), master.notices) == (True, 1, [])


@pytest.mark.parametrize("mishap", ["deleted", "lost"])
def test_a_round_goes_on_in_a_new_post_if_its_own_cannot_be_edited(mishap):
    master, discord = connected("Vera", "Ann")
    master.loses = lambda method: "request" if (mishap, method) == ("lost", "POST") else ""
    vera, ann = master.party
    master.start_scene().do("scenes.everyone.take_part", character=ann, value="").do("scenes.everyone.roll")
    master.loses = lambda method: ""
    discord.messages.clear()
    master.do("scenes.everyone.take_part", character=ann, value="on")
    master.do("scenes.everyone.take_part", character=vera, value="").do("scenes.everyone.roll").network.wait(5)
    [text] = discord.texts
    assert (text.startswith("**Round 1"), "Ann" in text, "Vera" in text) == (True, True, False)


def test_a_blocked_request_is_named_and_nothing_is_lost():
    master, discord = connected()
    master.loses = lambda method: "request"
    assert "a content blocker may be stopping it" in roll_totals(master, 1, 2).text
    master.loses = lambda method: ""
    master.network.wait(35)
    assert (totals_in(discord), master.notices) == ([1, 2], [])
    assert "content blocker" not in master.text


def test_a_deleted_webhook_is_never_tried_again_and_its_posts_go_to_the_next():
    master, discord = connected()
    discord.delete_webhook()
    assert DELETED in roll_totals(master, 1).text
    master = roll_totals(master.reload(), 2)
    master.network.wait(100)
    assert discord.requests == [("GET", 404)]
    master.go("discord").do("campaign.discord.connect", address=OTHER_ADDRESS)
    assert "is connected" in discord.messages.popitem()[1]["content"]
    assert (totals_in(discord), master.go("table").notices) == ([1, 2], [])


def test_a_forum_says_what_its_address_needs():
    master, discord = connected()
    discord.is_a_forum = True
    assert "Add ?thread_id=" in master.roll().text


def test_a_refused_message_gives_discords_reason_and_holds_up_no_other():
    master, discord = connected()
    discord.answers = [(503, None), (400, {"code": 200000, "message": "Message was blocked by automatic moderation"})]
    roll_totals(master, 1, 2).network.wait(5)
    assert totals_in(discord) == [2]
    assert "Discord refused it: Message was blocked by automatic moderation." in master.go("discord").text
    decide(master, POST_IT)
    assert totals_in(discord) == [2, 1]


@pytest.mark.parametrize(("button", "totals"), [(POST_IT, [3, 1, 2]), (DISCARD_IT, [3])])
def test_rolls_that_have_waited_for_hours_are_offered(button, totals):
    master, discord = connected()
    roll_totals(master.set_signal(False), 1, 2).close()
    master.network.wait(3 * 3600)
    master = roll_totals(master.network.phone(storage=master.storage), 3)
    assert totals_in(discord) == [3]
    assert "2 posts did not go to Discord." in master.text
    decide(master, button)
    assert (totals_in(discord), master.app.library.discord.queue()) == (totals, {})


def test_nothing_is_posted_that_storage_could_not_note():
    master, discord = connected()
    master.storage.trouble = "failed"
    roll_totals(master, 1).network.wait(10)
    assert discord.count("POST") == 0
    master.storage.trouble = ""
    master.sync().network.wait(35)
    assert totals_in(discord) == [1]


def test_a_backup_has_the_webhook_but_not_the_queue_and_does_not_undo_a_disconnection():
    master, discord = connected()
    backup = roll_totals(master.set_signal(False), 1).backup()
    new_phone = master.network.phone()
    assert "It has Discord settings" in new_phone.upload("settings.saves.preview", backup).text
    roll_totals(new_phone.restore(backup), 2)
    roll_totals(new_phone.do("campaign.discord.disconnect").restore(backup), 3)
    master.set_signal(True).network.wait(35)
    assert totals_in(discord) == [2, 1]


def test_a_backup_brings_a_later_webhook_and_a_deleted_campaign_leaves_none():
    master, discord = connected()
    laptop = master.network.phone().restore(master.backup())
    backup = master.connect_discord(OTHER_ADDRESS).backup()
    discord.delete_webhook()
    assert totals_in(roll_totals(laptop.restore(backup), 1).network.discord) == [1]
    assert "AnotherSecret" not in str(master.do("campaign.choosing.delete").backup_json())
