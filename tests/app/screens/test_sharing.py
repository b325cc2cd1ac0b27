import html
import re

import pytest

from counterpool.formats.links import brief, packed, plain
from counterpool.formats.links.chat import escape_for_chat
from counterpool.formats.markup.languages import MARKUPS
from support.controls import press
from support.tab import Tab


def typed_text(data, key=""):
    """Every piece of a link's data that a user could have typed."""
    if isinstance(data, dict):
        for inner, value in data.items():
            yield from typed_text(value, inner)
    elif isinstance(data, list):
        for item in data:
            yield from typed_text(item, key)
    elif isinstance(data, str) and key in ("name", "who", "rival", "stat", "note", "meaning"):
        yield data


def test_a_campaign_with_default_settings_still_brings_its_game():
    tab = Tab(Tab("game=fringe").shared("components.share.campaign"))
    assert "Joined." not in tab.text
    assert press(tab, "sharing.campaign_links.join").restart().app.current.game.id == "fringe"


def test_a_note_goes_only_when_asked():
    tab = Tab().roll().do("table.rolling.note", value="He is lying")
    assert "He is lying" not in Tab(tab.shared("components.share.result")).text
    assert "He is lying" in Tab(tab.shared("components.share.note", value="on")).text


@pytest.mark.parametrize("game", ["fringe", "order-chaos"])
@pytest.mark.parametrize("what", ["setup", "result", "note", "character", "campaign"])
def test_the_dialog_shows_all_that_the_link_holds(game, what):
    tab = Tab().play_example(game, "Vex").pick("1").do("table.pools.name", value="The heist")
    tab.do("campaign.settings.pool_meaning", pool=tab.app.current.game.pool_ids[0], value="By the book")
    tab.do("campaign.settings.campaign_name", value="Night shift").do("table.pools.stat", stat="Wits")
    tab.do("table.participants.join", role="oppose", name="Al", number="2").roll().do(
        "table.rolling.note", value="Lies"
    )
    link = tab.shared(f"components.share.{what}", character=tab.character, value="on")
    shown = html.unescape(re.sub("<[^>]*>", "", tab.regions["dialog"]))
    unpack = brief.unpack if what in ("result", "note") else packed.unpack
    held = list(typed_text(unpack(plain.split(link)[packed.KEY])))
    assert held
    assert [text for text in held if text not in shown] == []


@pytest.mark.parametrize("has_a_namesake", [False, True])
def test_keeping_a_challenges_house_rule_keeps_the_challenge(has_a_namesake):
    def with_house_rule(die):
        return Tab().do("games.editor.begin", game="fringe").do("games.editor.die", value=die).do("games.editor.save")

    master = with_house_rule("8").go("master")
    player = with_house_rule("10") if has_a_namesake else Tab()
    player.open(master.challenge_link(name="Cliff", number="3"))
    player.do("sharing.received.table_game").do("sharing.received.keep_game")
    reply = player.restart().do("table.pools.who", value="Ann").roll().do("components.share.result").field("share-line")
    assert len(master.do("shell.nav.close").do("sharing.pasting.paste", chat=reply).rolls) == 1
    assert master.objections == []


def test_replies_show_their_times_in_the_readers_zone():
    master = Tab(zone=60).go("master")
    player = Tab(master.challenge_link(name="Cliff", number="3"))
    player.app.ui.now = lambda: "2026-01-31T14:15:00-05:00"
    reply = player.do("table.pools.who", value="Ann").roll().do("components.share.result").field("share-line")
    assert "2026-01-31 20:15" in master.do("sharing.pasting.paste", chat=reply).text


@pytest.mark.parametrize(
    "pasted",
    [
        "https://example.org/#game=fringe&success=4&failure=2 see you at 8",
        "#game=fringe&success=4&failure=2\nBring dice & snacks",
        "[url=https://example.org/#game=fringe&success=4&failure=2]Roll[/url] then Q&A=fun",
        "In #general: <https://example.org/#game=fringe&success=4&failure=2>, ok?",
        "https://example.org/#roll.name=Old Tom&success=4&failure=2 is next",
    ],
)
def test_a_pasted_link_ends_where_the_words_begin(pasted):
    assert Tab().do("shell.nav.paste", link=pasted).sizes == (4, 2)


def test_a_party_of_25_is_shared_whole():
    tab = Tab()
    for number in range(25):
        tab.add_example("order-chaos", f"Hero {number}")
    shown = Tab(tab.go("campaign").shared("components.share.party")).text
    assert all(f"Hero {number} " in shown for number in range(25))


def test_a_name_can_neither_ping_nor_turn_round_what_follows_it():
    name = "@everyone \u202egnirts \u2067שלום"
    for text in (escape_for_chat(name), MARKUPS["bbcode"].text(name), MARKUPS["bbcode-list"].text(name)):
        assert text.endswith("＠everyone gnirts שלום")
