import html
import re
import xml.etree.ElementTree as ET

import pytest

from counterpool.formats.markup.languages import MARKUPS
from counterpool.formats.markup.wikis import WIKIS
from support.strategies import AWKWARD_NAMES
from support.tab import BASE, Tab


def builder(subject):
    tab = (
        Tab()
        .play_example("order-chaos")
        .roll()
        .go("master")
        .do("campaign.opponents.add", name=AWKWARD_NAMES[1], number="4")
    )
    if subject == "opponents":
        return tab.do("embeds.builder.opponents")
    if subject == "challenge":
        tab.challenge(name=AWKWARD_NAMES[1], number="5")
    elif subject == "heat":
        tab.go("lab").do("lab.page.question", value="heat").do("lab.export.share")
    else:
        tab.do(f"components.share.{subject}", character=tab.character)
    return tab.do("embeds.builder.shared")


@pytest.mark.parametrize("subject", ["setup", "result", "character", "challenge", "heat", "opponents"])
def test_every_subject_comes_in_every_form_for_every_wiki(subject):
    tab = builder(subject)
    for wiki in WIKIS:
        for form in ("frame", "table"):
            code = (
                tab.do("embeds.builder.wiki", value=wiki).do("embeds.builder.shape", value=form).field("embed-code-1")
            )
            assert BASE in code
            assert "<b>" not in code or "<nowiki><b>" in code
    assert ET.fromstring(tab.do("embeds.builder.download", format="svg").downloads[0]).findall("{*}text")


@pytest.mark.parametrize(
    ("markup", "text", "written"),
    [
        ("wikitext", "[[a]] | </nowiki>", "<nowiki>[[a]] | &lt;/nowiki&gt;</nowiki>"),
        ("wikitext", "ISBN 0306406152", "<nowiki>ISBN 0306406152</nowiki>"),
        ("dokuwiki", "**a** </nowiki>|", "<nowiki>**a** </nowiki>%%</nowiki>%%<nowiki>|</nowiki>"),
        ("bbcode", "[img]x[/img]", "［img］x［/img］"),
        ("html", '<a href="x">', "&lt;a href=&quot;x&quot;&gt;"),
        ("markdown", "1. Guard", r"1\. Guard"),
        ("markdown", "1.", r"1\."),
        ("markdown", "1) Guard", r"1\) Guard"),
        ("dokuwiki", "Guard captain", "Guard captain"),
    ],
)
def test_users_text_stays_text(markup, text, written):
    assert MARKUPS[markup].cell(text) == written


def test_the_builders_options_reach_the_embed():
    tab = Tab().go("builder").do("embeds.builder.wiki", value="notion").do("embeds.builder.lock", value="on")
    address = tab.do("embeds.builder.theme", value="dark").field("embed-code-1")
    assert address == f"{BASE}embed.html#game=order-chaos&order=3&stat=3&chaos=2&pain=5&ui.theme=dark&ui.lock=1"
    embed = Tab(address.partition("#")[2], embedded=True)
    assert f'href="{BASE}#game=order-chaos&order=3&stat=3&chaos=2&pain=5"' in html.unescape(embed.regions["screen"])
    embed.do("embeds.card.wake")
    assert embed.app.current.roll is not None
    assert "data-size" not in embed.regions["screen"]


@pytest.mark.parametrize("subject", ["setup", "result", "character", "challenge", "heat", "opponents"])
def test_a_reload_keeps_what_is_being_embedded(subject):
    tab = builder(subject).do("embeds.builder.wiki", value="dokuwiki").do("embeds.builder.theme", value="dark")
    assert tab.reload().regions["screen"] == tab.regions["screen"]


def test_the_builder_knows_each_hosts_limits():
    tab = builder("setup")
    assert 'allow="clipboard-write"' in tab.do("embeds.builder.wiki", value="iframe").field("embed-code-1")
    advice = tab.do("embeds.builder.wiki", value="mediawiki").text
    assert all(word in advice for word in ("Fandom", "Miraheze", "Mobile.js"))
    code = builder("opponents").do("embeds.builder.wiki", value="phpbb").field("embed-code-1")
    assert "; Pain: 4; " in code
    assert set(re.findall(r"\[/?([a-z*]+)", code)) == {"list", "*", "url"}


def opened_from(embed):
    [address] = re.findall('href="([^"]*)"[^>]*data-opens', embed.regions["screen"])
    return Tab(html.unescape(address).partition("#")[2])


@pytest.mark.parametrize("link", ["game=order-chaos&order=3&pain=5", "roll.name=Vinnie&pain=5", "challenge"])
def test_opening_the_app_brings_the_readers_dice_and_result(link):
    if link == "challenge":
        link = Tab().go("master").challenge_link(name="Bridge", number="5")
    embed = Tab(link, embedded=True).do("table.pools.who", value="Ann").do("embeds.card.roll")
    tab = opened_from(embed.do("table.pools.size", pool="chaos", value="4"))
    for each in (tab, tab.reload()):
        assert each.app.current.setup == embed.app.current.setup
        assert each.app.current.roll.faces == embed.app.current.roll.faces
    assert tab.storage.is_empty
    assert "ui.result" not in tab.roll().fragment


@pytest.mark.parametrize(
    ("link", "mine", "theirs"),
    [
        ("roll.name=Vinnie&pain=5", "size-order", "size-pain"),
        ("roll.name=Cliff&failure=3", "size-success", "size-failure"),
        ("game=burning-wheel&roll.name=Wall&roll.bonus=-3", "size-ability", "difficulty"),
    ],
)
def test_locking_an_opponent_leaves_the_reader_their_own_dice(link, mine, theirs):
    screen = Tab(f"{link}&ui.lock=1", embedded=True).regions["screen"]
    assert f'id="{mine}"' in screen
    assert f'id="{theirs}"' not in screen


def test_an_embed_saves_nothing():
    giver = Tab().play_example("fringe")
    embed = Tab(giver.shared("components.share.character", character=giver.character), embedded=True)
    embed.do("table.party.recall", name="Climb with rope").do("embeds.card.roll")
    assert embed.app.current.roll.setup.sizes == {"success": 6, "failure": 2}
    assert embed.storage.is_empty


def test_an_embedded_result_is_never_rerolled():
    embed = Tab(Tab().type_dice("342/163/61 v 21343").shared("components.share.result"), embedded=True)
    assert embed.do("embeds.card.wake").do("embeds.card.roll").app.current.roll.faces["stat"] == (1, 6, 3)
