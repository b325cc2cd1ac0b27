"""What is posted to Discord, and how later changes edit it."""

import re

import pytest

from counterpool.formats.links import link_content
from support.controls import press
from support.discord import ADDRESS, THREAD
from support.live import Network, connected
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS


def without_link(text):
    return text.partition("\n[Open the result]")[0].split("\n")


def test_connecting_sends_a_test_and_shows_where_posts_go():
    master = Network().phone().open("ui.view=discord").do("campaign.discord.connect", address=ADDRESS)
    assert master.network.discord.texts == ["🎲 Counterpool is connected. Rolls will appear here."]
    assert "Connected." in master.text
    assert 'href="https://discord.com/channels/77/88"' in master.regions["screen"]


def test_a_post_tells_the_whole_roll_and_links_to_it():
    master, discord = connected("Vera")
    master.do("campaign.settings.corruption", value="on").start_scene()
    master.do("scenes.everyone.attempt", character=master.party[0], value="Kick the door")
    master.throws(master.party[0], WIN_BY_CHAOS).do("table.rolling.note", value="A private note")
    [text] = discord.texts
    assert without_link(text) == [
        "🎲 **Vera** · Kick the door against Boss",
        "• Order: **1** **1** **1**",
        "• Stat (Power): 4 4",
        "• Chaos: 6 6",
        "• Pain: 4 4 4 4 4",
        "**Success by 3.** 3 hits against 0. Real dice, typed in.",
        "Chaos dominates. Breaking the rules decided it.",
        "➡️ Boss’s clock +3. Debt: −1 Order, +1 Chaos.",
    ]
    [token] = link_content.find_tokens(text)
    linked = link_content.open_link(token)
    assert (linked.faces, linked.note) == (master.app.current.roll.faces, "")
    press(master, "components.debts.take")
    assert without_link(*discord.texts)[-1] == "➡️ Boss’s clock +3. Vera gave in: −1 Order, +1 Chaos."


def test_a_round_is_one_post_and_undo_and_redo_edit_it():
    master, discord = connected("Vera", "Ann", "Bo")
    master.start_scene().do("scenes.everyone.roll")
    [text] = discord.texts
    assert (text.split("\n")[0], text.count("Open the result")) == ("**Round 1 · The docks**", 3)
    master.undo()
    assert discord.texts[0].count("~~ Undone.") == 3
    master.do("shell.undo.redo")
    assert (discord.texts, discord.count("POST")) == ([text], 1)
    assert len(master.do("scenes.everyone.roll").network.discord.texts) == 2


def test_a_second_throw_edits_the_post():
    master, discord = connected("Scout", game="year-zero")
    master.choose_roller(master.party[0]).type_dice("1 2 3 4 / 2 3 / 4")
    press(master, "components.second_throws.take")
    [text] = discord.texts
    assert "Before Push: Base: 1 2 3 4" in text
    assert "Scout’s harm +" in text
    assert (discord.count("POST"), discord.count("PATCH")) == (1, 1)


def test_a_strike_after_a_restart_edits_a_post_in_its_thread():
    master, discord = connected("Vera", address=f"{ADDRESS}?thread_id={THREAD}")
    scene = master.start_scene().throws(master.party[0], WIN_BY_3).scene
    roll = master.app.current.roll.id
    master.reload().do("scenes.page.show", scene=scene).do("scenes.results.show", roll=roll).do("scenes.results.strike")
    [message] = discord.messages.values()
    assert (message["channel_id"], message["content"][-14:]) == (THREAD, "~~ Struck out.")


def test_a_secret_roll_is_posted_by_the_player_alone_and_follows_its_verdict():
    master, discord = connected("Vera")
    master.do("table.pools.side", value="opposition").roll()
    assert discord.requests == []
    master.do("table.pools.side", value="player").roll()
    assert "Waiting for the verdict" in discord.texts[0]
    for outcome, shown in (("success", "**Success.**"), ("failure", "**Failure.**")):
        master.do("table.secret.ask_verdict").do("table.secret.announce", outcome=outcome, dominant="pain")
        [text] = discord.texts
        assert shown in text


def test_names_ping_nobody_and_a_long_round_is_split_between_rolls():
    names = [f"{number} @everyone <@123> **{'🐉' * 40}_" for number in range(12)]
    master, discord = connected(*names)
    master.start_scene("# @here", name="`Boss").do("scenes.everyone.roll").network.wait(10)
    assert len(discord.texts) > 2
    assert sum(text.count("Open the result") for text in discord.texts) == 12
    assert all(
        text.startswith(("**Round", "🎲")) and not re.search(r"@(everyone|here|1)", text) for text in discord.texts
    )
    before = len(discord.texts)
    master.undo().network.wait(10)
    assert len(discord.texts) < before
    assert sum(text.count("Undone") for text in discord.texts) == 12
    assert discord.pings == []


@pytest.mark.parametrize("dice", ["100d100+100d100+100d100+100d100+100d100+100d100+100d100+100d100", "20#100d6!"])
def test_the_largest_rolls_fit_discords_limits(dice):
    master, discord = connected()
    master.open(f"roll.dice={dice}").roll().network.wait(10)
    assert len(discord.texts) > 1
    assert {status for _, status in discord.requests} <= {200, 429}
    assert master.app.library.discord.queue() == {}


def test_only_the_connected_campaign_is_posted_and_not_while_it_is_off():
    master, discord = connected("Vera")
    first = master.app.current.campaign_id
    master.do("campaign.choosing.create", name="Mondays", game="order-chaos").go("table").roll()
    master.do("campaign.choosing.choose", value=first).do("campaign.discord.switch", setting="is_on", value="")
    master.go("table").roll().do("campaign.discord.switch", setting="is_on", value="on")
    assert discord.requests == []


def test_a_request_by_link_is_posted_with_its_link_unless_that_is_switched_off():
    master, discord = connected("Vera")
    link = master.start_scene().call()
    assert discord.texts == [
        f"📣 Scene: The docks. Round 1: roll against Boss, Pain 5.\n[Open this to roll](<https://example.org/dice/#{link}>)"
    ]
    master.do("campaign.discord.switch", setting="posts_requests", value="").call()
    assert len(discord.texts) == 1


def test_a_table_result_is_posted_only_once_shown_and_undo_takes_it_back():
    master, discord = connected()
    master.go("campaign").do("components.random_tables.edit")
    master.do("components.random_tables.keep", name="Secret plans", text="1-6 A *loud* pedlar")
    press(master, "components.random_tables.roll")
    assert discord.requests == []
    press(master, "components.random_tables.show")
    [shown] = discord.texts
    assert shown.startswith("📜 A ")
    master.undo()
    assert discord.texts == ["*This was taken back.*"]
    master.do("shell.undo.redo")
    assert discord.texts == [shown]


def test_the_story_is_posted_once_in_parts():
    master, discord = connected("Vera")
    master.start_scene().throws(master.party[0], LOSE_BY_2)
    for _ in range(5):
        master.do("components.story_lines.add", text="Rain. " * 150)
    master.go("recap").tap("campaign.recap.post_to_discord").do("campaign.recap.post_to_discord").network.wait(5)
    assert "".join(discord.texts[1:]).count("Rain.") == 750
    assert len(discord.texts) > 3


def test_a_round_that_is_rolled_again_after_undo_is_a_new_post():
    master, discord = connected("Vera")
    master.start_scene().do("scenes.everyone.roll").undo().do("scenes.everyone.roll")
    assert ["Undone" in text for text in discord.texts] == [True, False]


def test_striking_a_roll_corrects_what_a_later_one_filled():
    master, discord = connected("Vera")
    first = master.start_scene(clock="4").throws(master.party[0], WIN_BY_3).app.current.roll.id
    master.throws(master.party[0], WIN_BY_3)
    assert without_link(discord.texts[1])[-1] == "➡️ Boss’s clock +1. That filled Boss’s clock."
    master.show_scene().do("scenes.results.show", roll=first).do("scenes.results.strike").network.wait(3)
    assert without_link(discord.texts[1])[-1] == "➡️ Boss’s clock +3."


def test_a_hidden_opponents_debt_is_not_told():
    master, discord = connected("Vera")
    master.do("campaign.settings.add_consequence", trigger="pool:pain", track="Rage", bearer="opponent")
    master.start_scene(hidden="on").throws(master.party[0], LOSE_BY_2)
    assert [debt.holder for debt in master.app.library.world.all_debts] == [master.foe]
    assert "Rage" not in discord.texts[0]
