"""A live table through the relay that `counterpool serve` runs."""

import base64

import pytest
from playwright.sync_api import expect

from counterpool.formats.links import link_content
from support.chromium import go, press, ready, says, start_scene
from support.live_pages import call_for_a_roll, feed_of, go_live, join, join_as_the_detective
from support.processes import free_port, wait_for
from support.relays import Eavesdropper, host_naming, own_server, relay_of

GAME = "#game=order-chaos"


def test_a_scene_with_two_players_tells_the_relay_nothing(visit, origin):
    relay = Eavesdropper(relay_of(origin))
    master = visit.open(f"{origin}/{GAME}")
    invite = go_live(master)
    annabel = join_as_the_detective(visit, invite, "Annabel")
    roberto = join(visit.open(invite), "Roberto")
    says(master, "Annabel and Roberto", "#live-state")

    start_scene(master, "The waterfront", "Vincenzo", "5", "24")
    call_for_a_roll(master)
    for player in (annabel, roberto):
        says(player, "The game master asks for a roll")
        press(player, "Roll")
        says(player, " against ", "#result")
    go(master, "campaign")
    for page in (master, annabel, roberto):
        expect(feed_of(page)).to_contain_text(["Roberto", "Detective Annabel"])
        expect(feed_of(page).locator(".trust")).to_have_text(["Witnessed"] * 2)
    expect(feed_of(annabel)).to_have_text(feed_of(master).all_text_contents()[:2])

    traffic, secret = b"".join(relay.packets), link_content.open_link(invite.partition("=")[2])
    assert len(relay.packets) > 20
    words = ["Annabel", "Roberto", "Vincenzo", "waterfront", "faces", "order", secret.secret, secret.master]
    for word in (*map(str.encode, words), bytes.fromhex(secret.secret), secret.campaign.encode()):
        assert word not in traffic
        assert base64.b64encode(word)[:-4] not in traffic or len(word) < 8

    # Its operator plays everything again, and floods the table with altered copies.
    for packet in list(relay.packets) * 5:
        relay.send(packet)
        relay.send(packet[:-1] + bytes([packet[-1] ^ 1]))
    press(annabel, "Roll")
    expect(feed_of(master)).to_have_count(3)
    relay.close()


@pytest.mark.slow
def test_a_player_who_was_away_during_a_removal_plays_on_with_no_new_link(visit, origin):
    master = visit.open(f"{origin}/{GAME}")
    invite = go_live(master)
    ann, eve = (join(visit.open(invite), name) for name in ("Ann", "Eve"))
    says(master, "Ann and Eve", "#live-state")
    go(ann, "campaign")
    press(ann, "Go offline")
    master.locator("#live-more > summary").click()
    press(master, "Remove Eve")
    master.locator("#dialog").get_by_role("button", name="Remove").click()
    says(eve, "not on this table’s list", "#live-state")
    says(master, "Ann", "#unheard")
    press(eve, "Roll")

    press(ann, "Reconnect")
    says(master, "has heard", "#all-heard")
    go(ann, "table")
    press(ann, "Roll")
    expect(feed_of(master)).to_contain_text(["Ann"])
    expect(feed_of(master).locator(".trust")).to_have_text(["Witnessed"])
    assert master.get_by_label("Invite link").input_value() != invite


@pytest.mark.slow
def test_a_relay_that_restarts_empty_a_reload_and_a_second_tab(visit):
    port = free_port()
    visit.expected.append("WebSocket connection")
    # Any name but loopback's is plain HTTP to the browser, with no `crypto.subtle` and no service worker.
    with host_naming(f"ws://127.0.0.1:{port}/relay", name="cabin.test") as host:
        visit.origins.append(host.origin)
        with own_server(port):
            master = visit.open(host.url + GAME)
            assert master.evaluate("isSecureContext") is False
            player = join(visit.open(go_live(master)), "Ann")
        says(player, "Offline", "#live-state")
        press(player, "Roll")
        says(player, "Not witnessed", "#feed")
        player.reload()
        second_tab = visit.open(host.url, context=ready(player).context)
        press(second_tab, "Roll")
        with own_server(port):
            for page in (master, player, second_tab):
                expect(feed_of(page)).to_have_count(2)


@pytest.mark.slow
def test_nothing_connects_until_the_user_joins_and_an_embed_never_does(visit, origin):
    invite = go_live(visit.open(f"{origin}/{GAME}"))
    visitor = visit.context().new_page()
    workers = []
    visitor.on("worker", lambda worker: workers.append(worker.url))
    visitor.goto(invite)
    says(ready(visitor), relay_of(origin))
    assert not any("live.js" in url for url in workers)
    join(visitor, "Ann")
    wait_for(lambda: any("live.js" in url for url in workers))

    workers.clear()
    visitor.goto(f"{origin}/embed.html{GAME}&order=3&pain=2")
    press(ready(visitor), "Roll")
    says(visitor, " against ", "#result")
    assert not any("live.js" in url for url in workers)
