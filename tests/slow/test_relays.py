"""A scene through each kind of relay, with the game master in Chromium and the players in Firefox and WebKit."""

import contextlib

import pytest
from playwright.sync_api import expect

from support.chromium import go, press, says, start_scene
from support.engines import firefox, webkit
from support.live_pages import call_for_a_roll, feed_of, go_live
from support.processes import wait_for
from support.relays import host_naming, mosquitto, nats_cluster, overheard, own_server, relay_of

pytestmark = pytest.mark.slow

WILDCARDS = ["counterpool/+", "counterpool/#", "#", "+/+", "+/#", "counterpool/+/#", "$share/all/counterpool/+"]
ONLY_THE_PHONE = {"phone": 17} | dict.fromkeys(WILDCARDS, 0)


class Player:
    def __init__(self, engine, invite, name):
        navigate, self._run, _ = engine
        self.name = name
        navigate(invite)
        self.sees("Your name")
        self._run(f"document.getElementById('join-name').value = '{name}'")
        self.tap("#received form button")
        self.sees("Live with", "#live")

    def sees(self, text, where="body"):
        wait_for(lambda: text in self._run(f"return document.querySelector('{where}')?.textContent ?? ''"))

    def tap(self, selector):
        self._run(f"document.querySelector('{selector}').click()")

    def has_in_the_feed(self, rolls):
        wait_for(lambda: self._run("return document.querySelectorAll('[role=log] .entry').length") == rolls)


@contextlib.contextmanager
def table_at(visit, url, folder):
    visit.expected.append("WebSocket connection")
    master = visit.open(f"{url}#game=order-chaos", ignore_https_errors=True)
    invite = go_live(master)
    for name in ("firefox", "webkit"):
        (folder / name).mkdir()
    with firefox(folder / "firefox") as one, webkit(folder / "webkit") as other:
        players = Player(one, invite, "Fox"), Player(other, invite, "Kit")
        start_scene(master, "The docks", "Vinnie", "5", "24")
        go(master, "campaign")
        yield master, players


def play_a_round(master, players, number):
    call_for_a_roll(master)
    for player in players:
        player.sees(f"The docks, round {number}")
        player.tap("#roll")
    expect(feed_of(master)).to_have_count(2 * number)
    for player in players:
        player.has_in_the_feed(2 * number)
        says(master, player.name, "#feed")


def play_until_one_is_witnessed(master, players):
    """A busy machine may miss the second that a witness has."""
    for number in range(1, 6):
        play_a_round(master, players, number)
        witnessed = feed_of(master).filter(has=master.locator(".trust.good"))
        if all(witnessed.filter(has_text=player.name).count() for player in players):
            return number
    pytest.fail("No roll was witnessed.")


def test_no_wildcard_hears_a_table_at_the_relay_of_serve():
    with own_server() as origin:
        assert overheard(relay_of(origin), WILDCARDS) == ONLY_THE_PHONE


def test_no_wildcard_hears_a_table_at_mosquitto(tmp_path):
    with mosquitto(tmp_path) as (address, _):
        assert overheard(address, WILDCARDS) == ONLY_THE_PHONE


def test_nats_refuses_every_wildcard_but_the_one_that_the_docs_warn_of(tmp_path):
    with nats_cluster(tmp_path) as nodes:
        assert overheard(next(iter(nodes)), WILDCARDS) == ONLY_THE_PHONE | {"counterpool/+": 17}


def test_through_the_relay_of_serve(visit, tmp_path):
    with own_server() as origin:
        visit.origins.append(origin)
        with table_at(visit, f"{origin}/", tmp_path) as (master, players):
            play_until_one_is_witnessed(master, players)


def test_through_mosquitto_behind_tls(visit, tmp_path):
    with mosquitto(tmp_path) as (address, _), host_naming(address) as host:
        visit.origins.append(host.origin)
        with table_at(visit, host.url, tmp_path) as (master, players):
            play_until_one_is_witnessed(master, players)


def test_through_a_nats_cluster_that_loses_a_node(visit, tmp_path):
    with nats_cluster(tmp_path) as nodes, host_naming(*nodes) as host:
        visit.origins.append(host.origin)
        with table_at(visit, host.url, tmp_path) as (master, players):
            played = play_until_one_is_witnessed(master, players)
            master.locator("#live-more > summary").click()
            says(master, "3 of 3 relays connected")
            next(iter(nodes.values())).kill()
            says(master, "2 of 3 relays connected")
            play_a_round(master, players, played + 1)
            press(master, "Go offline")
            press(master, "Reconnect")
            says(master, "Live with Fox and Kit", "#live-state")
