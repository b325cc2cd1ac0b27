"""Passing the webhook on to players, whose phones post their own rolls once they agree."""

import re

from counterpool.app.discord.status import EXPOSED
from counterpool.formats.links import link_content
from support.controls import press
from support.discord import ADDRESS, OTHER_ADDRESS
from support.live import Network, connected, table_of

AGREE = "sharing.discord_offer.agree"


def pass_it_on(master):
    return master.do("campaign.discord.switch", setting="is_in_invites", value="on")


def live_table(*names):
    """A live table whose players have been asked about its webhook, and have yet to answer."""
    master, *players = table_of(*names)
    pass_it_on(master.connect_discord())
    return master, master.network.discord, *(player.open(master.invite) for player in players)


def rollers_in(discord):
    return re.findall(r"🎲 \*\*(.*?)\*\*", "\n".join(discord.texts))


def test_an_invite_has_the_webhook_only_when_the_game_master_says_so():
    master, _ = connected()
    links = master.go_live().invite, master.shared("components.share.campaign")
    assert [link_content.discord_in(*link_content.find_tokens(link)) for link in links] == [None, None]
    links = pass_it_on(master).invite, master.shared("components.share.campaign")
    assert "Your Discord webhook" in master.text
    assert {link_content.discord_in(*link_content.find_tokens(link)).webhook.address for link in links} == {ADDRESS}


def test_nothing_is_sent_until_a_new_player_has_seen_where_it_goes_and_agreed():
    master, discord = connected()
    ann = master.network.phone().join_table(pass_it_on(master.go_live()).invite, "Ann")
    assert "under the name Dice" in ann.text
    assert 'href="https://discord.com/channels/77/88"' in ann.regions["dialog"]
    ann.do("shell.nav.close").roll().open(master.invite).roll().network.wait(10)
    assert (discord.requests, ann.regions["dialog"]) == ([], "")
    ann.go("discord").do("campaign.discord.switch", setting="is_on", value="on").go("table").roll()
    assert rollers_in(discord) == ["Ann"]


def test_each_roll_at_a_live_table_is_posted_once_and_follows_the_game_masters_rulings():
    master, discord, ann, bo = live_table("Ann", "Bo")
    press(ann, AGREE).another_tab()
    press(bo, AGREE)
    master.start_scene(number="0").call_for()
    ann.type_pools(order="1 1 1", stat="4 4", pain="-")
    bo.roll().network.wait(10)
    assert rollers_in(discord) == ["Ann’s hero", "Bo’s hero"]
    assert "Boss’s clock +3" in discord.texts[1]
    master.show_scene().do("scenes.results.show", roll=ann.app.current.roll.id).do("scenes.results.strike")
    master.network.wait(5)
    assert (discord.texts[1][-11:], discord.count("POST")) == ("Struck out.", 3)


def test_a_reply_by_link_is_posted_by_its_player_and_its_link_reaches_the_scene():
    master, discord = connected()
    ann = master.network.phone().gather("Ann").open(pass_it_on(master).shared("components.share.campaign"))
    press(ann.do("sharing.campaign_links.join"), AGREE)
    ann.join(master.start_scene().call()).roll()
    master.paste(discord.texts[-1]).network.wait(5)
    assert [roll.context.scene for roll in master.rolls] == [master.scene]
    assert rollers_in(discord) == ["Ann"]


def test_removing_a_member_stops_their_posts_and_asks_for_a_new_webhook_until_there_is_one():
    master, discord, ann, bo = live_table("Ann", "Bo")
    old_invite = master.invite
    press(ann, AGREE)
    press(bo, AGREE)
    assert "replace it" in master.do("live.members.ask_to_remove", person=bo.person).text
    master.do("live.members.remove").network.wait(10)
    bo.roll()
    assert discord.requests == []
    assert "nothing is posted" in bo.go("discord").text
    assert link_content.discord_in(*link_content.find_tokens(master.invite)) is None
    master = master.reload()
    assert EXPOSED in master.do("campaign.discord.connect", address=ADDRESS).text
    assert EXPOSED not in master.connect_discord(OTHER_ADDRESS).text

    discord.delete_webhook()
    assert "Ask the game master for a new invite" in ann.roll().go("discord").text
    press(ann.open(master.invite), AGREE).network.wait(5)
    assert rollers_in(discord) == ["Ann’s hero"]
    assert ann.open(old_invite).regions["dialog"] == ""


def test_a_webhook_is_passed_on_only_once_discord_has_said_where_it_leads():
    master = Network().phone().set_signal(False).connect_discord()
    link = pass_it_on(master).shared("components.share.campaign")
    assert link_content.discord_in(*link_content.find_tokens(link)) is None


def test_a_player_who_leaves_the_live_table_can_post_when_they_play_by_link():
    master, discord, ann = live_table("Ann")
    press(ann, AGREE).do("sharing.joining.leave").open(master.shared("components.share.campaign"))
    press(ann.do("sharing.campaign_links.join"), AGREE).go("table").roll()
    assert len(discord.texts) == 1
