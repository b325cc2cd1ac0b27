"""Campaigns, the slide, and the recap."""

import html
import re
from html.parser import HTMLParser

import pytest

from counterpool.app.screens.components.posts import LANGUAGES
from counterpool.formats.links import packed, plain
from support.controls import press
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS, Table
from support.strategies import AWKWARD_NAMES
from support.tab import BASE


def fallen():
    tab = Table().gather("Ann", "Bo").do("campaign.settings.corruption", value="on").start_scene()
    for order in ("1 1 1", "1 1", "1"):
        press(tab.throws(tab.party[0], WIN_BY_CHAOS | {"order": order, "chaos": "6 6 6"}), "components.debts.take")
    return tab


def test_rolling_and_looking_make_no_campaign():
    tab = Table().roll()
    for view in ("campaign", "master", "settings", "recap"):
        assert (
            'id="nav-campaign" href="#ui.view=campaign" data-do="shell.nav.go" data-view="campaign" aria-current'
            in (tab.open(f"ui.view={view}").regions["nav"])
        )
    assert list(tab.app.library.entities.all_raw()) == []


def test_two_campaigns_of_one_game_keep_all_their_own():
    tab = Table().gather("Ann").do("campaign.opponents.add", name="Guard", number="4").go("table").roll()
    tab.do("campaign.choosing.create", name="Mondays", game="order-chaos")
    mondays = tab.app.current.campaign_id
    tab.do("campaign.settings.setting", value="noir").start_scene().throws(tab.party[0], WIN_BY_3)
    tab.do("campaign.choosing.create", name="Fridays", game="order-chaos").gather("Zed")
    assert (
        tab.app.current.table.scene,
        tab.app.current.game.pool("order").name,
        tab.app.current.setup.game.pool("order").name,
    ) == (
        "",
        "Order",
        "Order",
    )
    assert [sheet.name for sheet in tab.app.current.party.values()] == ["Zed"]
    assert tab.app.current.saved_opponents == {}
    assert "Nothing has been rolled yet" in tab.recap("campaign")
    assert tab.restart().app.current.campaign.name == "Fridays"
    tab.do("campaign.choosing.choose", value=mondays)
    assert [sheet.name for sheet in tab.app.current.party.values()] == ["Ann"]
    assert "Ann made 1 roll" in tab.recap("campaign")
    assert "Good cop" in tab.go("table").text


def test_a_deleted_campaign_leaves_its_characters_and_comes_back_whole():
    tab = fallen().do("campaign.choosing.delete")
    assert "The docks" not in tab.text
    assert tab.names == ["Ann", "Bo"]
    assert list(tab.undo().grid) == [3, 2, 1]


def test_a_house_rule_takes_the_campaign_along():
    tab = fallen().do("games.editor.begin", game="order-chaos").do("games.editor.save")
    assert tab.app.current.game.based_on == "order-chaos"
    assert tab.app.library.campaigns.scene_ids(tab.app.current.campaign_id) == [tab.scene]
    assert "Ann fell in The docks." in tab.recap("campaign")


def test_the_party_is_seen_at_a_glance():
    tab = fallen()
    tab.throws(tab.party[1], LOSE_BY_2).throws(tab.party[1], WIN_BY_CHAOS)
    assert "Ann Fallen Order 0 Chaos 3 Sheet of Bo 1 debt Order 3 Chaos 0" in tab.go("campaign").text


def test_a_sheet_has_each_step_of_its_slide_with_its_roll():
    tab = fallen()
    tab.do("characters.page.show", character=tab.party[0]).do("characters.sheet.redeem")
    lines = ["was redeemed: Order 1, Chaos 2.", "gave in and fell: Order 0, Chaos 3.", "gave in: Order 2, Chaos 1."]
    assert sorted(lines, key=tab.text.index) == lines
    assert "The docks, Boss: Success by 1, Chaos dominates" in tab.text
    assert "The slide so far" in tab.text
    assert press(tab, "log.page.reopen").app.current.roll == tab.rolls[-1]


def test_the_recap_tells_the_story():
    tab = fallen()
    noted = tab.throws(tab.party[1], WIN_BY_3).do("table.rolling.note", value="With a crowbar").app.current.roll.id
    recap = tab.start_scene("The morning after").recap()
    for display in ("## The docks", "Ann gave in 3 times.", "Ann fell in The docks.", "filled Boss’s clock"):
        assert display in recap
    assert "crowbar" not in recap
    assert "With a crowbar" in tab.do("campaign.recap.include", line=f"note-{noted}", value="on").field("post")
    whole = tab.recap("campaign")
    assert whole.index("## The docks") < whole.index("## The morning after")


def test_an_evening_ends_with_a_long_pause():
    tab = Table().gather("Ann")
    for time in ("2026-03-01T20:00", "2026-03-02T01:00", "2026-03-08T20:00"):
        tab.app.library.store.ledger._now = lambda time=time: f"{time}:00+00:00"
        tab.throws(tab.party[0], WIN_BY_3)
    assert "2026-03-08. Ann made 1 roll" in tab.recap()
    assert "2026-03-01 to 2026-03-02. Ann made 2 rolls" in tab.recap("evening-2")


def test_a_game_masters_notes_go_nowhere():
    tab = fallen()
    for holder in (tab.scene, tab.foe, tab.party[0]):
        tab.do("components.tracks.notes", holder=holder, value="The butler did it")
    assert "The butler did it" in tab.show_scene().text
    display = [tab.recap(span, language) for span in ("", tab.scene, "campaign") for language in LANGUAGES]
    shares = ["scenes.links.scene", *(f"components.share.{what}" for what in ("party", "character", "campaign"))]
    for action in shares:
        link = tab.show_scene().shared(action, character=tab.party[0])
        display += [tab.regions["dialog"], str(packed.unpack(plain.split(link)[packed.KEY]))]
        if action != "components.share.campaign":
            tab.do("embeds.builder.shared")
            display += [tab.do("embeds.builder.shape", value=shape).regions["screen"] for shape in ("table", "picture")]
    assert [text for text in display if "butler" in text] == []


def test_a_party_and_a_scene_embed_as_cards():
    tab = fallen().show_scene()
    for action, text in (
        ("scenes.links.scene", "Boss Pain 5 Clock 6 of 6"),
        ("components.share.party", "Ann Fallen"),
    ):
        card = Table(tab.shared(action), embedded=True).do("embeds.card.wake")
        assert text in card.text
        assert card.app.current.roll is None
    assert "embed.html#cp.link=" in tab.do("embeds.builder.shared").regions["screen"]
    assert "Order 0, Chaos 3, fallen" in tab.do("embeds.builder.shape", value="table").reload().field("embed-code-1")


class Words(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_users_text_stays_text_in_a_recap(name):
    tab = Table().gather(name).start_scene(name, name)
    tab.throws(tab.party[0], WIN_BY_3).throws(tab.party[0], WIN_BY_3)
    page = Words(tab.recap("campaign", "html"))
    assert page.tags == {"h1", "h2", "p", "ul", "li", "table", "tr", "th", "td"}
    assert f"{name}’s roll filled {name}’s clock." in page.text
    plain_tab = Table().gather("Ann").start_scene()
    plain_tab.throws(plain_tab.party[0], WIN_BY_3).throws(plain_tab.party[0], WIN_BY_3)
    assert tab.recap("campaign", "bbcode").count("[") == plain_tab.recap("campaign", "bbcode").count("[")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_finding_copies_as_a_post_with_its_table_and_link(language):
    tab = Table("game=fringe&success=4&failure=3&ui.view=lab&lab.q=conflict&lab.clock=6&lab.harm=3")
    post = tab.do("lab.export.post").do("components.posts.language", value=language)
    post = html.unescape("".join(re.findall('<textarea id="post[^>]*>(.*?)</textarea>', post.regions["dialog"], re.S)))
    assert "60.517" in post
    assert "Mean rounds" in post
    assert f"{BASE}#game=fringe" in post
